// Any-angle paths for a disc, clear of all that blocks movement and of the world's bounds.
//
// A map is built in four steps: wrap.h grows the obstacles, clearance.h outlines where the disc may
// not go, navmesh.h cuts the rest into triangles, and roadmap.h links its corners. That preparation
// holds for any state of the changeable obstacles, and ground.h applies one world's. search.h
// searches it. With terrain, borders.h adds to the outline and tightening.h finishes each path.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/world.h"
#include "navigation/discs.h"

// What is prepared for one world and one radius. It never changes, so any number of threads may
// use it. It keeps its world alive.
typedef struct ef_path_map ef_path_map;

// Returns NULL if memory runs out or it is interrupted.
ef_path_map *ef_create_path_map(const ef_world *world, double radius, ef_interrupt interrupt);

// Adds an owner. Each owner destroys the map, and the last to do so frees it.
ef_path_map *ef_share_path_map(const ef_path_map *map);
void ef_destroy_path_map(ef_path_map *map);

// Whether one preparation serves two worlds. It does if they differ only in what their changeable
// obstacles block, and in obstacles that neither block movement nor are changeable.
bool ef_can_share_paths(const ef_world *a, const ef_world *b);

// The map that ef_create_path_map gives for `world`, at another map's radius. If their worlds can
// share paths it takes a small part of the time, and one search serves both maps. Threads may
// derive from one map at once. The new map needs neither the old one nor its world afterward.
ef_path_map *ef_derive_path_map(const ef_path_map *map, const ef_world *world,
                                ef_interrupt interrupt);

double ef_path_map_radius(const ef_path_map *map);

// The same for two maps only if they share one preparation.
const void *ef_preparation_of(const ef_path_map *map);

// One thread's working memory for one map: this many bytes, zeroed before the first query and
// aligned as malloc does. Queries allocate nothing, and no answer depends on an earlier query.
typedef struct ef_path_search ef_path_search;
size_t ef_path_search_bytes(const ef_path_map *map);

// Clearing a new search costs more than a short query, so a map keeps one to lend. A second
// borrower gets a new one, or NULL if memory runs out.
ef_path_search *ef_borrow_search(ef_path_map *map);
void ef_return_search(ef_path_map *map, ef_path_search *search);

// Without a path, `count` is 0 and the rest infinite.
typedef struct {
    size_t count; // Of points, with both ends: at least 2.
    double length;
    double cost; // The sum of length / speed, which is what a path minimises.
} ef_path;

// As ef_find_path, but no leg enters the discs. It does not bend round them, so this is for discs
// that close a passage: it finds another passage. Its work is bounded, so it may miss a very long
// way round.
ef_path ef_find_detour(const ef_path_map *map, ef_path_search *search, ef_vec2 start, ef_vec2 goal,
                       ef_discs avoided, ef_vec2 *points, size_t capacity);

// Every leg passes ef_is_clear. There is no path if either end is blocked or absent, so pass an
// end that may be blocked through ef_nearest_free first. Only the first `capacity` points are
// written, however many the path has.
static inline ef_path ef_find_path(const ef_path_map *map, ef_path_search *search, ef_vec2 start,
                                   ef_vec2 goal, ef_vec2 *points, size_t capacity) {
    return ef_find_detour(map, search, start, goal, (ef_discs){0}, points, capacity);
}

static inline double ef_path_length(const ef_path_map *map, ef_path_search *search, ef_vec2 start,
                                    ef_vec2 goal) {
    return ef_find_path(map, search, start, goal, NULL, 0).length;
}

// Whether ef_find_path would find a path. It does not search.
bool ef_are_connected(const ef_path_map *map, ef_vec2 start, ef_vec2 goal);

// The point itself if the disc is free there. Otherwise the nearest free spot within `reach`,
// which may be infinite, or EF_NOWHERE.
ef_vec2 ef_nearest_free(const ef_path_map *map, ef_vec2 point, double reach);

// For a goal that `start` is not connected to: the nearest point to it that is, or EF_NOWHERE.
ef_vec2 ef_nearest_reachable(const ef_path_map *map, ef_vec2 start, ef_vec2 goal);
