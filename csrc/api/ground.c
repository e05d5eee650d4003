#include "api/ground.h"

#include "tank/design.h"

ef_fight_ground *ef_create_fight_ground(const enf_world *world) {
    ef_fight_ground *ground = calloc(1, sizeof *ground);
    if (ef_was_allocated(ground)) {
        ef_add_owner(&ground->owners);
        ground->world = ef_share_world(world);
    }
    return ground;
}

void ef_release_fight_ground(ef_fight_ground *ground) {
    if (ground && ef_drop_owner(&ground->owners)) {
        for (size_t i = 0; i < ground->maps.count; i++) {
            ef_destroy_path_map(ground->maps.items[i]);
        }
        free((void *)ground->maps.items);
        enf_world_destroy(ground->world);
        free(ground);
    }
}

const ef_path_map *ef_find_path_map(const ef_fight_ground *ground, double radius) {
    for (size_t i = 0; ground && i < ground->maps.count; i++) {
        if (ef_path_map_radius(ground->maps.items[i]) == radius) {
            return ground->maps.items[i];
        }
    }
    return NULL;
}

bool ef_add_path_map(ef_fight_ground *ground, double radius, const ef_fight_ground *old) {
    if (ef_find_path_map(ground, radius)) {
        return true;
    }
    const ef_world *world = ground->world->built;
    const ef_path_map *earlier = ef_find_path_map(old, radius);
    ef_path_map *map = earlier ? ef_derive_path_map(earlier, world, (ef_interrupt){0})
                               : ef_create_path_map(world, radius, (ef_interrupt){0});
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers.
    if (!ef_was_allocated(map && EF_APPEND(ground->maps, map))) {
        ef_destroy_path_map(map);
        return false;
    }
    return true;
}

bool ef_add_path_maps(ef_fight_ground *ground, ef_simulation *simulation,
                      const ef_fight_ground *old) {
    const ef_table *designs = ef_table_of(simulation, &ef_tank_layout);
    bool ok = true;
    for (size_t i = 0; ok && i < designs->count; i++) {
        ok = ef_add_path_map(ground, ef_path_radius(ef_table_row(designs, i)), old);
    }
    return ok;
}
