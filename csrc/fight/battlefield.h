// What a fight is fought on: a level, and its path map for each size of tank. A simulation only
// borrows these, as its ef_site, so the fight keeps them alive here.
#pragma once

#include "level/level.h"
#include "tank/physics/bodies.h"

// Start one with only `level` set, from ef_share_level.
typedef struct {
    ef_level *level; // NULL in a dogfight.
    EF_LIST(ef_path_map *) maps;
} ef_battlefield;

bool ef_has_maps_for(const ef_battlefield *field, const ef_tank_design *tanks, size_t count);

// Adds the path maps that these tanks need and it lacks. If `old` has a map of the same radius, the
// new one is derived from that where it can be. `old` may be NULL.
bool ef_prepare_battlefield(ef_battlefield *field, const ef_tank_design *tanks, size_t count,
                            const ef_battlefield *old, ef_interrupt interrupt, ef_error *error);

// Destructibles are the obstacles that shells wear down. Returns the level with them marked as
// changeable, so that losing one need not prepare its paths afresh. The caller becomes an owner.
ef_level *ef_mark_destructibles(const ef_level *level, const ef_destructible *destructibles,
                                size_t count, ef_error *error);

// The copy shares the level and the maps. Free it whether or not this succeeds.
bool ef_copy_battlefield(ef_battlefield *copy, const ef_battlefield *original, ef_error *error);
void ef_free_battlefield(ef_battlefield *field);

static inline ef_site ef_site_of(const ef_battlefield *field) {
    return (ef_site){field->level ? field->level->world : NULL,
                     (const ef_path_map *const *)field->maps.items, field->maps.count};
}
