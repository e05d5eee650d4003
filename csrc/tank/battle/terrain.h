// The ground as the shells have left it: the terrain that a battle was given, less the
// destructibles that are down. It follows from the state, and so is a cache.
#pragma once

#include "tank/physics/bodies.h"

// Start it zeroed. It owns nothing until something is demolished.
typedef struct {
    ef_terrain now;
    ef_world *world;
    ef_path_map **path_maps;
} ef_damaged_terrain;

// `destructibles` is their table. Returns false if memory runs out; free it either way.
bool ef_wear_terrain(ef_damaged_terrain *worn, ef_terrain given, const ef_table *destructibles);
void ef_free_worn_terrain(ef_damaged_terrain *worn);

// Whether both worlds have this obstacle, with the same shape.
bool ef_is_same_obstacle(const ef_world *a, const ef_world *b, uint32_t obstacle);

// Whether the same things block movement in both.
bool ef_is_same_to_drive(const ef_world *a, const ef_world *b);
