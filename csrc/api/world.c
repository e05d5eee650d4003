#include "api/world.h"

#include "batch/world.h"

#define OBSTACLE EF_STRUCT(enf_obstacle, ring_count)

_Static_assert((int)ENF_BOX == EF_BOXES && (int)ENF_CIRCLE == EF_CIRCLES &&
                   (int)ENF_WALL == EF_WALLS && (int)ENF_POLYGON == EF_POLYGON &&
                   (int)ENF_BLOCKS_SIGHT == EF_BLOCKS_SIGHT &&
                   (int)ENF_BLOCKS_SHOTS == EF_BLOCKS_SHOTS &&
                   (int)ENF_BLOCKS_MOVEMENT == EF_BLOCKS_MOVEMENT &&
                   (int)ENF_CHANGEABLE == EF_CHANGEABLE,
               "the header's numbers are the core's");

// Where each number of a shape's row is in an enf_obstacle.
#define AT(member) offsetof(enf_obstacle, member)
static const size_t row_members[][5] = {
    [ENF_BOX] = {AT(center.x), AT(center.y), AT(size.x), AT(size.y), AT(angle)},
    [ENF_CIRCLE] = {AT(center.x), AT(center.y), AT(radius)},
    [ENF_WALL] = {AT(start.x), AT(start.y), AT(end.x), AT(end.y), AT(thickness)},
};

static bool are_flags(uint32_t blocks) {
    return blocks <= (ENF_BLOCKS_ALL | ENF_CHANGEABLE) ||
           ef_refuse("blocks must be a combination of ENF_BLOCKS flags and ENF_CHANGEABLE");
}

static bool add_obstacle(ef_blueprint *blueprint, const enf_obstacle *obstacle) {
    if (obstacle->shape < ENF_BOX || obstacle->shape > ENF_POLYGON) {
        return ef_refuse("shape must be ENF_BOX, ENF_CIRCLE, ENF_WALL or ENF_POLYGON");
    }
    uint8_t flags = (uint8_t)obstacle->blocks;
    int64_t outline = obstacle->vertex_count;
    double row[5];
    ef_obstacles group = {(ef_shape_kind)obstacle->shape, row, 1, &flags};
    if (group.kind == EF_POLYGON) {
        group.values = (const double *)obstacle->vertices;
        group.rows = obstacle->vertex_count;
        group.ring_sizes = obstacle->ring_count ? obstacle->ring_sizes : &outline;
        group.ring_count = ef_max_size(obstacle->ring_count, 1);
    } else {
        for (size_t i = 0; i < ef_values_per_row(group.kind); i++) {
            row[i] = *(const double *)((const char *)obstacle + row_members[group.kind][i]);
        }
    }
    return are_flags(obstacle->blocks) && ef_is_given(group.values, "vertices") &&
           ef_is_given(group.ring_sizes || group.ring_count == 0, "ring_sizes") &&
           ef_is_small_count(group.rows, "vertices") &&
           ef_is_small_count(group.ring_count, "ring_sizes") &&
           ef_is_faultless(ef_check_shapes(&group)) &&
           ef_was_allocated(ef_add_to_blueprint(blueprint, &group));
}

// Frees the blueprint if it fails.
static bool add_obstacles(ef_blueprint *blueprint, const enf_obstacle *obstacles, size_t count,
                          size_t stride) {
    bool ok = ef_is_array_of(OBSTACLE, obstacles, count, stride, "obstacles");
    for (size_t i = 0; ok && i < count; i++) {
        enf_obstacle obstacle = {0};
        EF_GET_ITEM(obstacle, obstacles, i, stride);
        ok = add_obstacle(blueprint, &obstacle) || ef_blame("obstacle", i);
    }
    if (!ok || !ef_is_faultless(ef_check_blueprint(blueprint))) {
        ef_free_blueprint(blueprint);
        return false;
    }
    return true;
}

// Takes the blueprint over. `base` may be NULL.
static bool create(const ef_level *base, ef_blueprint *blueprint, const enf_obstacle *obstacles,
                   size_t count, size_t stride, enf_world **world) {
    return add_obstacles(blueprint, obstacles, count, stride) &&
           ef_hand_over_level(ef_create_level(base, blueprint, ef_thread_error()), world);
}

enf_status enf_world_create(const enf_obstacle *obstacles, size_t count, size_t stride,
                            const enf_bounds *bounds, enf_world **world) {
    ef_blueprint blueprint = {EF_UNBOUNDED};
    if (bounds) {
        blueprint.bounds = (ef_bounds){ef_from_c(bounds->low), ef_from_c(bounds->high)};
    }
    return ef_status_of(EF_CLEARED(world) &&
                        create(NULL, &blueprint, obstacles, count, stride, world));
}

void enf_world_destroy(enf_world *world) {
    ef_destroy_level((ef_level *)world);
}

enf_status enf_world_with_obstacles(const enf_world *world, const enf_obstacle *obstacles,
                                    size_t count, size_t stride, enf_world **changed) {
    ef_blueprint blueprint = {EF_UNBOUNDED};
    return ef_status_of(EF_CLEARED(changed) && EF_GIVEN(world) &&
                        create(ef_level_of(world), &blueprint, obstacles, count, stride, changed));
}

enf_status enf_world_with_terrain(const enf_world *world, const enf_obstacle *shapes, size_t count,
                                  size_t stride, const double *speeds, enf_world **changed) {
    ef_blueprint regions = {EF_UNBOUNDED};
    return ef_status_of(
        EF_CLEARED(changed) && EF_GIVEN(world) && ef_is_given(speeds || count == 0, "speeds") &&
        add_obstacles(&regions, shapes, count, stride) &&
        ef_hand_over_level(ef_add_terrain(ef_level_of(world), &regions, speeds, ef_thread_error()),
                           changed));
}

enf_status enf_world_with_blocks(const enf_world *world, const int32_t *obstacles, size_t count,
                                 uint32_t blocks, enf_world **changed) {
    if (!(EF_CLEARED(changed) && EF_GIVEN(world) && are_flags(blocks) &&
          ef_are_indices(obstacles, count, ef_built(world)->obstacle_count, "obstacles"))) {
        return ef_last_status();
    }
    ef_change *changes = calloc(count + 1, sizeof *changes);
    for (size_t i = 0; changes && i < count; i++) {
        changes[i] = (ef_change){(uint32_t)obstacles[i], blocks};
    }
    bool ok = ef_was_allocated(changes) &&
              ef_hand_over_level(
                  ef_change_level(ef_level_of(world), changes, count, ef_thread_error()), changed);
    free(changes);
    return ef_status_of(ok);
}

static enf_obstacle describe(const ef_obstacles *group, size_t row) {
    enf_obstacle obstacle = {(int32_t)group->kind, group->blocks[row]};
    size_t width = ef_values_per_row(group->kind);
    if (group->kind == EF_POLYGON) {
        obstacle.vertices = (const enf_vec2 *)group->values;
        obstacle.vertex_count = (uint32_t)group->rows;
        obstacle.ring_sizes = group->ring_sizes;
        obstacle.ring_count = (uint32_t)group->ring_count;
    } else {
        for (size_t i = 0; i < width; i++) {
            *(double *)((char *)&obstacle + row_members[group->kind][i]) =
                group->values[row * width + i];
        }
    }
    return obstacle;
}

enf_status enf_world_obstacles(const enf_world *world, enf_obstacle *obstacles, size_t capacity,
                               size_t stride, size_t *count) {
    if (!EF_GIVEN(world) || !ef_can_list(OBSTACLE, ef_built(world)->obstacle_count, obstacles,
                                         capacity, stride, count)) {
        return ef_last_status();
    }
    const ef_blueprint blueprint = ef_blueprint_of(ef_level_of(world));
    ef_blueprint_place place = {0};
    ef_obstacles group;
    for (size_t first = 0; obstacles && ef_next_group(&blueprint, &place, &group);
         first = place.obstacle) {
        for (size_t i = first; i < place.obstacle; i++) {
            enf_obstacle obstacle = describe(&group, i - first);
            EF_PUT_ITEM(obstacle, obstacles, i, stride);
        }
    }
    return ENF_OK;
}

enf_status enf_world_terrain(const enf_world *world, enf_obstacle *shapes, size_t capacity,
                             size_t stride, double *speeds, size_t *count) {
    if (!EF_GIVEN(world)) {
        return ef_last_status();
    }
    const ef_level *regions = ef_level_of(world)->regions;
    if (!regions) {
        return ef_status_of(ef_can_list(OBSTACLE, 0, shapes, capacity, stride, count));
    }
    enf_status status =
        enf_world_obstacles((const enf_world *)regions, shapes, capacity, stride, count);
    if (status == ENF_OK && shapes && speeds) {
        memcpy(speeds, ef_built(world)->terrain.speeds, *count * sizeof *speeds);
    }
    return status;
}

enf_status enf_world_bounds(const enf_world *world, enf_bounds *bounds) {
    if (!EF_GIVEN(world) || !EF_GIVEN(bounds)) {
        return ef_last_status();
    }
    *bounds =
        (enf_bounds){ef_to_c(ef_built(world)->bounds.low), ef_to_c(ef_built(world)->bounds.high)};
    return ENF_OK;
}
