// A battle's site, less the destructible obstacles that have been demolished. It is derived from
// the state, and so is only a cache.
#pragma once

#include "tank/physics/bodies.h"

// Start it zeroed. It owns nothing until something is demolished.
typedef struct {
    ef_site now;
    ef_world *world;
    ef_path_map **path_maps;
} ef_damaged_site;

// `destructibles` is their table. Returns false if memory runs out; free it either way.
bool ef_build_damaged_site(ef_damaged_site *damaged, ef_site given, const ef_table *destructibles);
void ef_free_damaged_site(ef_damaged_site *damaged);

// Whether both worlds have this obstacle, with the same shape.
bool ef_is_same_obstacle(const ef_world *a, const ef_world *b, uint32_t obstacle);

// Whether the same things block movement in both.
bool ef_is_same_to_drive(const ef_world *a, const ef_world *b);
