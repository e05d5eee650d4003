// Tells a search for cover or a firing position whether its unit can reach a spot, and how far it
// is.
#pragma once

#include "batch/function.h"

#include "navigation/path.h"
#include "navigation/reach.h"

// A kernel's scratch starts with one of these. Give each row's unit to ef_begin_reachability.
typedef struct {
    const ef_block *block;
    const ef_world *world;
    const ef_path_map *map; // Optional.
    ef_vec2 position;
    double radius;
    bool has_start;
    ef_vec2 start; // From ef_step_clear, once it is needed.
    ef_reach reach;
    ef_vec2 cut_off;       // The last spot that proved out of reach.
    size_t cut_off_effort; // The effort of that proof, or 0 if there is no such spot.
    bool gave_up;          // Memory ran out, or the call was interrupted.
    double search[];
} ef_reachability;

// A multiple of the size of a double. The map may be NULL.
size_t ef_reachability_bytes(const ef_path_map *map);
void ef_release_reachability(void *scratch);

ef_reachability *ef_begin_reachability(const ef_block *block, const ef_world *world,
                                       const ef_path_map *map, ef_vec2 position, double radius);

// The `allows` and `drive` of a search, for a spot where the disc is free. `drive` needs the map.
bool ef_can_reach(void *reachability, ef_vec2 spot);
double ef_drive_distance(void *reachability, ef_vec2 position, ef_vec2 spot);

// What a kernel returns after its rows.
ef_failure ef_reachability_failure(const ef_block *block);
