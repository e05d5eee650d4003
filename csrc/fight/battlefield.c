#include "fight/battlefield.h"

static const ef_path_map *find_map(const ef_battlefield *field, double radius) {
    for (size_t i = 0; field && i < field->maps.count; i++) {
        if (ef_path_map_radius(field->maps.items[i]) == radius) {
            return field->maps.items[i];
        }
    }
    return NULL;
}

bool ef_has_maps_for(const ef_battlefield *field, const ef_tank_design *tanks, size_t count) {
    bool has_all = true;
    for (size_t i = 0; i < count; i++) {
        has_all &= find_map(field, ef_path_radius(&tanks[i])) != NULL;
    }
    return has_all;
}

// Takes over the map, which is NULL if it could not be made.
static bool add_map(ef_battlefield *field, ef_path_map *map, ef_error *error) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    bool is_added = ef_check_memory(error, map && EF_APPEND(field->maps, map));
    ef_destroy_path_map(is_added ? NULL : map);
    return is_added;
}

bool ef_prepare_battlefield(ef_battlefield *field, const ef_tank_design *tanks, size_t count,
                            const ef_battlefield *old, ef_interrupt interrupt, ef_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        double radius = ef_path_radius(&tanks[i]);
        if (!find_map(field, radius)) {
            const ef_path_map *known = find_map(old, radius);
            // A fight may have more sizes of tank than its level keeps maps for.
            bool is_reusable = known && old->level == field->level;
            ok = add_map(field,
                         is_reusable ? ef_share_path_map(known)
                                     : ef_prepare_paths(field->level, radius, known, interrupt),
                         error);
        }
    }
    return ok;
}

ef_level *ef_mark_destructibles(const ef_level *level, const ef_destructible *destructibles,
                                size_t count, ef_error *error) {
    const ef_world *world = level->world;
    EF_LIST(ef_change) changes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t obstacle = (uint32_t)destructibles[i].obstacle;
        if (obstacle < world->obstacle_count && !(world->flags[obstacle] & EF_CHANGEABLE)) {
            ok = EF_APPEND(changes, (ef_change){obstacle, world->flags[obstacle] | EF_CHANGEABLE});
        }
    }
    ef_level *marked = ef_check_memory(error, ok)
                           ? ef_change_level(level, changes.items, changes.count, error)
                           : NULL;
    free(changes.items);
    return marked;
}

bool ef_copy_battlefield(ef_battlefield *copy, const ef_battlefield *original, ef_error *error) {
    *copy = (ef_battlefield){original->level ? ef_share_level(original->level) : NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < original->maps.count; i++) {
        ok = add_map(copy, ef_share_path_map(original->maps.items[i]), error);
    }
    return ok;
}

void ef_free_battlefield(ef_battlefield *field) {
    for (size_t i = 0; i < field->maps.count; i++) {
        ef_destroy_path_map(field->maps.items[i]);
    }
    free((void *)field->maps.items);
    ef_destroy_level(field->level);
}
