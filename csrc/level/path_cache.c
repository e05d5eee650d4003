#include "level/path_cache.h"

// The maps of one cache cover about CACHED_OBSTACLES in all, which is a few hundred megabytes.
enum { CACHED_OBSTACLES = 1 << 16, FEWEST_MAPS = 8, MOST_MAPS = 64 };

struct ef_path_cache {
    ef_shared_count owners;
    ef_spinlock lock;
    size_t capacity;
    ef_path_map *maps[MOST_MAPS]; // The most recently used first, and then NULL.
};

ef_path_cache *ef_create_path_cache(const ef_world *world) {
    ef_path_cache *cache = calloc(1, sizeof *cache);
    if (!cache) {
        return NULL;
    }
    size_t fitting = CACHED_OBSTACLES / (world->obstacle_count + 1);
    cache->capacity = ef_min_size(ef_max_size(fitting, FEWEST_MAPS), MOST_MAPS);
    return ef_share_path_cache(cache);
}

ef_path_cache *ef_share_path_cache(ef_path_cache *cache) {
    ef_add_owner(&cache->owners);
    return cache;
}

void ef_destroy_path_cache(ef_path_cache *cache) {
    if (cache && ef_drop_owner(&cache->owners)) {
        for (size_t i = 0; i < cache->capacity; i++) {
            ef_destroy_path_map(cache->maps[i]);
        }
        free(cache);
    }
}

// The place of the map with this radius, or else the first empty place, or else the last.
static size_t place_for(const ef_path_cache *cache, double radius) {
    size_t i = 0;
    while (i + 1 < cache->capacity && cache->maps[i] &&
           ef_path_map_radius(cache->maps[i]) != radius) {
        i++;
    }
    return i;
}

// Puts a map first. Those before `place` move down, over what was there.
static void put_first(ef_path_cache *cache, size_t place, ef_path_map *map) {
    for (; place > 0; place--) {
        cache->maps[place] = cache->maps[place - 1];
    }
    cache->maps[0] = map;
}

ef_path_map *ef_look_up_path_map(ef_path_cache *cache, double radius) {
    ef_lock(&cache->lock);
    size_t place = place_for(cache, radius);
    ef_path_map *map = cache->maps[place];
    bool is_found = map && ef_path_map_radius(map) == radius;
    if (is_found) {
        put_first(cache, place, ef_share_path_map(map));
    }
    ef_unlock(&cache->lock);
    return is_found ? map : NULL;
}

void ef_keep_path_map(ef_path_cache *cache, const ef_path_map *map) {
    ef_lock(&cache->lock);
    size_t place = place_for(cache, ef_path_map_radius(map));
    ef_path_map *dropped = cache->maps[place];
    put_first(cache, place, ef_share_path_map(map));
    ef_unlock(&cache->lock);
    ef_destroy_path_map(dropped);
}
