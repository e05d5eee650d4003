// The world of a fight, with a path map for each size of tank. It never changes, so the copies of a
// fight share one.
#pragma once

#include "api/world.h"
#include "state/simulation.h"

typedef struct {
    ef_shared_count owners;
    enf_world *world;
    EF_LIST(ef_path_map *) maps;
} ef_fight_ground;

// It has no maps yet. Returns NULL with the error set.
ef_fight_ground *ef_create_fight_ground(const enf_world *world);
void ef_release_fight_ground(ef_fight_ground *ground);

// Only while it is being made. Adds a map of this radius unless it has one, and derives it from the
// one that `old` has, if any. `old` may be NULL.
bool ef_add_path_map(ef_fight_ground *ground, double radius, const ef_fight_ground *old);
// The same for every tank of a simulation.
bool ef_add_path_maps(ef_fight_ground *ground, ef_simulation *simulation,
                      const ef_fight_ground *old);

// NULL if there is none.
const ef_path_map *ef_find_path_map(const ef_fight_ground *ground, double radius);

static inline ef_terrain ef_terrain_of(const ef_fight_ground *ground) {
    return (ef_terrain){ground->world->built, (const ef_path_map *const *)ground->maps.items,
                        ground->maps.count};
}
