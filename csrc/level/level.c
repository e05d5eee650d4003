#include "level/level.h"

// Beyond these, ground is as good as a wall, or a tank would leap through one.
#define LEAST_SPEED 0.01
#define MOST_SPEED 100.0

// Levels that differ only in their obstacles' flags share a blueprint, so its flags may be out of
// date.
typedef struct ef_shared_blueprint {
    ef_shared_count owners;
    ef_blueprint blueprint;
} shared_blueprint;

bool ef_check_part_count(size_t count, ef_error *error) {
    return count <= EF_MAX_PARTS ||
           ef_reject(error, "a world holds at most %d shapes and polygon vertices, not %zu",
                     EF_MAX_PARTS, count);
}

static void release_blueprint(shared_blueprint *shared) {
    if (shared && ef_drop_owner(&shared->owners)) {
        ef_free_blueprint(&shared->blueprint);
        free(shared);
    }
}

// Takes over the world, which is NULL if memory ran out, and one share of the blueprint. `base` is
// the level that it was made from, or NULL.
static ef_level *assemble(ef_world *world, shared_blueprint *blueprint, const ef_level *base,
                          ef_error *error) {
    ef_level *level = world ? calloc(1, sizeof *level) : NULL;
    if (!ef_check_memory(error, level)) {
        ef_destroy_world(world);
        release_blueprint(blueprint);
        return NULL;
    }
    ef_add_owner(&level->owners);
    level->world = world;
    level->blueprint = blueprint;
    level->regions = base && base->regions ? ef_share_level(base->regions) : NULL;
    level->paths = ef_create_path_cache(world);
    level->related_paths = base && ef_can_share_paths(base->world, world)
                               ? ef_share_path_cache(base->related_paths)
                               : ef_create_path_cache(world);
    if (!ef_check_memory(error, level->paths && level->related_paths)) {
        ef_destroy_level(level);
        return NULL;
    }
    return level;
}

// Puts the obstacles of `base` before the blueprint's. Returns false if memory runs out.
static bool prepend_level(const ef_level *base, ef_blueprint *blueprint) {
    ef_blueprint first = ef_blueprint_of(base), second = *blueprint;
    *blueprint = (ef_blueprint){first.bounds, first.y_down};
    bool ok = ef_append_blueprint(blueprint, &first) && ef_append_blueprint(blueprint, &second);
    ef_free_blueprint(&second);
    return ok;
}

ef_level *ef_create_level(const ef_level *base, ef_blueprint *blueprint, ef_error *error) {
    const ef_world *old = base ? base->world : &(ef_world){.bounds = blueprint->bounds};
    shared_blueprint *shared = calloc(1, sizeof *shared);
    if (!ef_check_part_count(old->part_count + ef_count_parts(blueprint), error) ||
        !ef_check_memory(error, shared)) {
        ef_free_blueprint(blueprint);
        free(shared);
        return NULL;
    }
    ef_world *world = ef_build_blueprint(old, blueprint);
    if (base && !prepend_level(base, blueprint)) {
        ef_destroy_world(world);
        world = NULL;
    }
    shared->blueprint = *blueprint;
    ef_add_owner(&shared->owners);
    return assemble(world, shared, base, error);
}

static bool check_regions(const ef_blueprint *shapes, const double *speeds, ef_error *error) {
    for (size_t i = 0; i < shapes->kinds.count; i++) {
        if (!(speeds[i] >= LEAST_SPEED && speeds[i] <= MOST_SPEED)) {
            return ef_reject(error, "speed must be a factor from 0.01 to 100, not %g%s", speeds[i],
                             speeds[i] == 0 ? "; ground that stops tanks is an obstacle" : "");
        }
    }
    ef_blueprint_place place = {0};
    for (ef_obstacles group; ef_next_group(shapes, &place, &group);) {
        for (size_t row = 0; group.kind != EF_POLYGON && row < group.rows; row++) {
            ef_shape shape =
                ef_read_shape(group.kind, group.values + row * ef_values_per_row(group.kind));
            if (shape.radius == 0 && (shape.half.x == 0 || shape.half.y == 0)) {
                return ef_reject(error, "shape %zu covers no ground%s",
                                 place.obstacle - group.rows + row,
                                 group.kind == EF_WALLS ? "; give the wall a thickness" : "");
            }
        }
    }
    return true;
}

ef_level *ef_add_terrain(const ef_level *level, ef_blueprint *shapes, const double *speeds,
                         ef_error *error) {
    size_t added = shapes->kinds.count;
    bool ok = check_regions(shapes, speeds, error);
    if (!ok || added == 0) {
        ef_free_blueprint(shapes);
        return ok ? ef_share_level(level) : NULL;
    }
    memset(shapes->flags.items, EF_BLOCKS_ALL, added); // An index leaves out what blocks nothing.
    shapes->bounds = EF_UNBOUNDED;
    ef_level *regions = ef_create_level(level->regions, shapes, error);
    if (!regions) {
        return NULL;
    }
    EF_LIST(double) all = {0};
    ok = EF_EXTEND(all, level->world->terrain.speeds, regions->world->obstacle_count - added) &&
         EF_EXTEND(all, speeds, added);
    ef_world *world = ok ? ef_lay_terrain(level->world, regions->world, all.items) : NULL;
    free(all.items);
    ef_add_owner(&level->blueprint->owners);
    ef_level *laid = assemble(world, level->blueprint, NULL, error);
    if (laid) {
        laid->regions = ef_share_level(regions);
    }
    ef_destroy_level(regions);
    return laid;
}

ef_level *ef_change_level(const ef_level *level, const ef_change *changes, size_t count,
                          ef_error *error) {
    if (count == 0) {
        return ef_share_level(level);
    }
    ef_add_owner(&level->blueprint->owners);
    return assemble(ef_change_world(level->world, changes, count), level->blueprint, level, error);
}

ef_level *ef_share_level(const ef_level *level) {
    ef_level *shared = (ef_level *)level;
    ef_add_owner(&shared->owners);
    return shared;
}

void ef_destroy_level(ef_level *level) {
    if (level && ef_drop_owner(&level->owners)) {
        ef_destroy_path_cache(level->paths);
        ef_destroy_path_cache(level->related_paths);
        ef_destroy_world(level->world);
        ef_destroy_level(level->regions);
        release_blueprint(level->blueprint);
        free(level);
    }
}

ef_blueprint ef_blueprint_of(const ef_level *level) {
    ef_blueprint blueprint = level->blueprint->blueprint;
    blueprint.flags.items = level->world->flags;
    return blueprint;
}

// Two threads may prepare the same map at once. Both maps are alike, and the cache keeps the later.
ef_path_map *ef_prepare_paths(const ef_level *level, double radius, const ef_path_map *similar,
                              ef_interrupt interrupt) {
    ef_path_map *map = ef_look_up_path_map(level->paths, radius);
    if (map) {
        return map;
    }
    ef_path_map *related = ef_look_up_path_map(level->related_paths, radius);
    const ef_path_map *source = related ? related : similar;
    map = source ? ef_derive_path_map(source, level->world, interrupt)
                 : ef_create_path_map(level->world, radius, interrupt);
    ef_destroy_path_map(related);
    if (map) {
        ef_keep_path_map(level->paths, map);
        ef_keep_path_map(level->related_paths, map);
    }
    return map;
}
