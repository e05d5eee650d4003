// The structs behind the handles of worlds and paths.
#pragma once

#include "api/status.h"
#include "level/level.h"

struct enf_paths {
    ef_path_map *map;
    ef_path_search *search;
    const ef_world *world; // The map keeps it alive.
};

// An enf_world is an ef_level under another name.
static inline const ef_level *ef_level_of(const enf_world *world) {
    return (const ef_level *)world;
}

// Gives the caller a new level, unless it could not be made.
static inline bool ef_hand_over_level(ef_level *level, enf_world **world) {
    *world = (enf_world *)level;
    return level != NULL;
}

// The world inside a handle. NULL passes through, for a batch function to refuse.
static inline const ef_world *ef_built(const enf_world *world) {
    return world ? ef_level_of(world)->world : NULL;
}
