// The region seen from a point, built from the obstacles' silhouettes.
//
//     ef_visibility seen;
//     bool ok = ef_begin_visibility(&seen, world, view);
//     while (ok && !ef_is_visibility_ready(&seen)) {
//         ok = ef_advance_visibility(&seen);
//     }
//     ok = ok && ef_finish_visibility(&seen);
//
// The work comes in steps so that a caller can give up. Each returns false if memory runs out.
#pragma once

#include "geometry/world.h"
#include "visibility/horizon.h"

// With this many sides, a polygon strays from its circle by 3e-7 of the radius.
enum { EF_MOST_CIRCLE_SIDES = 4096 };

typedef struct {
    ef_vec2 origin;
    double heading, fov, max_range; // The range is finite.
    double tolerance;               // How far a side may stray from the arc that it stands for.
    unsigned against;
} ef_view;

typedef struct {
    // The result: unclosed, with angles growing, and from the origin unless the view is all round.
    // It is empty if the region has no area, or the origin is absent or blocked.
    EF_LIST(ef_vec2) vertices;

    const ef_world *world;
    ef_view view;
    ef_part_list parts; // Those in range.
    size_t next_part;
    ef_horizon horizon;
    double crack; // The widest angle that rounding can open between two shapes that touch.
    size_t edges_tried;
    bool is_blind;
} ef_visibility;

// Free it whatever this returns.
bool ef_begin_visibility(ef_visibility *seen, const ef_world *world, ef_view view);
bool ef_advance_visibility(ef_visibility *seen);
bool ef_is_visibility_ready(const ef_visibility *seen);
bool ef_finish_visibility(ef_visibility *seen);
void ef_free_visibility(ef_visibility *seen);
