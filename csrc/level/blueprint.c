#include "level/blueprint.h"

#include "batch/world.h"

void ef_free_blueprint(ef_blueprint *blueprint) {
    free(blueprint->kinds.items);
    free(blueprint->flags.items);
    free(blueprint->ring_counts.items);
    free(blueprint->ring_sizes.items);
    free(blueprint->values.items);
}

bool ef_append_blueprint(ef_blueprint *blueprint, const ef_blueprint *more) {
#define COPY(list) EF_EXTEND(blueprint->list, more->list.items, more->list.count)
    return COPY(kinds) && COPY(flags) && COPY(ring_counts) && COPY(ring_sizes) && COPY(values);
}

bool ef_add_to_blueprint(ef_blueprint *blueprint, const ef_obstacles *group) {
    bool is_polygon = group->kind == EF_POLYGON;
    size_t obstacles = is_polygon ? 1 : group->rows;
    bool ok =
        EF_EXTEND(blueprint->flags, group->blocks, obstacles) &&
        EF_EXTEND(blueprint->values, group->values, group->rows * ef_values_per_row(group->kind));
    for (size_t i = 0; ok && i < obstacles; i++) {
        ok = EF_APPEND(blueprint->kinds, (uint8_t)group->kind);
    }
    return ok && (!is_polygon ||
                  (EF_APPEND(blueprint->ring_counts, (int32_t)group->ring_count) &&
                   EF_EXTEND(blueprint->ring_sizes, group->ring_sizes, group->ring_count)));
}

static bool take_rings(const ef_blueprint *blueprint, ef_blueprint_place *place,
                       ef_obstacles *group) {
    if (place->polygon == blueprint->ring_counts.count) {
        return false;
    }
    group->ring_count = (size_t)blueprint->ring_counts.items[place->polygon++];
    if (group->ring_count == 0 || group->ring_count > blueprint->ring_sizes.count - place->ring) {
        return false;
    }
    group->ring_sizes = blueprint->ring_sizes.items + place->ring;
    place->ring += group->ring_count;
    for (size_t i = 0; i < group->ring_count; i++) {
        if ((uint64_t)group->ring_sizes[i] > blueprint->values.count - group->rows) {
            return false;
        }
        group->rows += (size_t)group->ring_sizes[i];
    }
    return true;
}

bool ef_next_group(const ef_blueprint *blueprint, ef_blueprint_place *place, ef_obstacles *group) {
    const uint8_t *kinds = blueprint->kinds.items;
    size_t first = place->obstacle;
    if (first == blueprint->kinds.count || kinds[first] > EF_POLYGON) {
        return false;
    }
    *group = (ef_obstacles){(ef_shape_kind)kinds[first], .blocks = blueprint->flags.items + first};
    bool is_polygon = group->kind == EF_POLYGON;
    while (!is_polygon && first + group->rows < blueprint->kinds.count &&
           kinds[first + group->rows] == kinds[first]) {
        group->rows++;
    }
    size_t width = ef_values_per_row(group->kind);
    if ((is_polygon && !take_rings(blueprint, place, group)) || group->rows == 0 ||
        group->rows > (blueprint->values.count - place->value) / width) {
        return false;
    }
    group->values = blueprint->values.items + place->value;
    place->value += group->rows * width;
    place->obstacle += is_polygon ? 1 : group->rows;
    return true;
}

size_t ef_count_parts(const ef_blueprint *blueprint) {
    ef_blueprint_place place = {0};
    size_t parts = 0;
    for (ef_obstacles group; ef_next_group(blueprint, &place, &group);) {
        parts += group.rows;
    }
    return parts;
}

static bool is_unbounded(ef_bounds bounds) {
    return bounds.low.x == -EF_INF && bounds.low.y == -EF_INF && bounds.high.x == EF_INF &&
           bounds.high.y == EF_INF;
}

ef_fault ef_check_blueprint(const ef_blueprint *blueprint) {
    const ef_fault misfit = {"the obstacles do not fit their shapes' numbers"};
    if (!ef_are_bounds(blueprint->bounds) && !is_unbounded(blueprint->bounds)) {
        return (ef_fault){"bounds must be within ±1e9, with each low end below its high one"};
    }
    if (blueprint->flags.count != blueprint->kinds.count) {
        return misfit;
    }
    for (size_t i = 0; i < blueprint->flags.count; i++) {
        if (blueprint->flags.items[i] > (EF_BLOCKS_ALL | EF_CHANGEABLE)) {
            return (ef_fault){"an obstacle has flags that mean nothing"};
        }
    }
    ef_blueprint_place place = {0};
    for (ef_obstacles group; ef_next_group(blueprint, &place, &group);) {
        ef_fault fault = ef_check_shapes(&group);
        if (fault.failure) {
            return fault;
        }
    }
    bool is_whole =
        place.obstacle == blueprint->kinds.count && place.polygon == blueprint->ring_counts.count &&
        place.ring == blueprint->ring_sizes.count && place.value == blueprint->values.count;
    return is_whole ? (ef_fault){0} : misfit;
}

ef_world *ef_build_blueprint(const ef_world *old, const ef_blueprint *blueprint) {
    EF_LIST(ef_obstacles) groups = {0};
    ef_blueprint_place place = {0};
    bool ok = true;
    for (ef_obstacles group; ok && ef_next_group(blueprint, &place, &group);) {
        ok = EF_APPEND(groups, group);
    }
    ef_world *world = ok ? ef_extend_world(old, groups.items, groups.count) : NULL;
    free(groups.items);
    return world;
}
