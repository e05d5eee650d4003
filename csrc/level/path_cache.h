// Keeps the path maps of the radii that were used last. Any number of threads may use one at once.
#pragma once

#include "navigation/path.h"

typedef struct ef_path_cache ef_path_cache;

// A larger world keeps fewer maps, but always at least eight. Returns NULL if memory runs out.
ef_path_cache *ef_create_path_cache(const ef_world *world);

// Adds an owner. Each owner destroys the cache, and the last to do so frees it.
ef_path_cache *ef_share_path_cache(ef_path_cache *cache);
void ef_destroy_path_cache(ef_path_cache *cache);

// NULL if it has none. Otherwise the caller becomes an owner of the map.
ef_path_map *ef_look_up_path_map(ef_path_cache *cache, double radius);

// The map takes the place of the one with its radius, or in a full cache of the one used least
// recently.
void ef_keep_path_map(ef_path_cache *cache, const ef_path_map *map);
