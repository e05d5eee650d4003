// The region seen from a point, built from the silhouettes of the obstacles that a shadow map
// cannot rule out.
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

#include "visibility/horizon.h"
#include "visibility/shadow_map.h"

// With this many sides, a polygon strays from its circle by 3e-7 of the radius.
enum { EF_MOST_CIRCLE_SIDES = 4096 };

typedef struct {
    // The result: unclosed, with angles growing, and from the origin unless the view is all round.
    // It is empty if the region has no area, or the origin is absent or blocked.
    EF_LIST(ef_vec2) vertices;

    const ef_world *world;
    ef_view view;
    ef_caster *casters; // In order of direction.
    size_t caster_count, next_caster;
    ef_horizon horizon;
    double crack; // The widest diamond angle that rounding can open between two shapes that touch.
    size_t edges_tried;
    bool is_blind;
} ef_visibility;

// The range must be finite. Free it whatever this returns.
bool ef_begin_visibility(ef_visibility *seen, const ef_world *world, ef_view view);
bool ef_advance_visibility(ef_visibility *seen);
bool ef_is_visibility_ready(const ef_visibility *seen);
bool ef_finish_visibility(ef_visibility *seen);
void ef_free_visibility(ef_visibility *seen);
