// A level is what Python's World and the C library's enf_world hold: a world to query, the
// blueprint that it was built from, and the path maps that have been prepared for it. Its obstacles
// never change, so a change makes a new level. Any number of threads may use one at once.
//
// A function that makes a level returns NULL with the error set if it fails.
#pragma once

#include "level/blueprint.h"
#include "level/path_cache.h"

typedef struct ef_level {
    ef_shared_count owners;
    ef_world *world;
    struct ef_shared_blueprint *blueprint; // Read it through ef_blueprint_of.
    struct ef_level *regions; // A level whose obstacles are the terrain's regions, or NULL.
    ef_path_cache *paths;
    // The latest maps of all levels that differ from this one only in doors, smoke and the like.
    // Deriving a map from one of these is much quicker than preparing it afresh.
    ef_path_cache *related_paths;
} ef_level;

// Whether a level may have this many shapes and polygon vertices.
bool ef_check_part_count(size_t count, ef_error *error);

// A level with the blueprint's obstacles, numbered after those of `base` if that is not NULL. It
// then has the bounds of `base` too. The blueprint's shapes must have been checked, and it is taken
// over even if this fails.
ef_level *ef_create_level(const ef_level *base, ef_blueprint *blueprint, ef_error *error);

// A level with more terrain, over what it has: the blueprint's shapes, which must have been
// checked, with a speed for each. The blueprint is taken over even if this fails.
ef_level *ef_add_terrain(const ef_level *level, ef_blueprint *shapes, const double *speeds,
                         ef_error *error);

// A level in which some obstacles have other flags. With no changes, it is the same level.
ef_level *ef_change_level(const ef_level *level, const ef_change *changes, size_t count,
                          ef_error *error);

// Adds an owner. Each owner destroys the level, and the last to do so frees it.
ef_level *ef_share_level(const ef_level *level);
void ef_destroy_level(ef_level *level);

// It points into the level, so do not free it.
ef_blueprint ef_blueprint_of(const ef_level *level);

// The level's path map for a radius, of which the caller becomes an owner. If the level has none
// yet it derives one, from a related level's or from `similar`, which may be NULL. Returns NULL if
// memory runs out or it is interrupted.
ef_path_map *ef_prepare_paths(const ef_level *level, double radius, const ef_path_map *similar,
                              ef_interrupt interrupt);
