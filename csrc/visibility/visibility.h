// The region seen from a point, built from the silhouettes of the obstacles that a shadow map
// cannot rule out, or on a tile map from the faces that a sweep finds.
#pragma once

#include "geometry/interrupt.h"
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
    ef_horizon horizon;
    double crack; // The widest diamond angle that rounding can open between two shapes that touch.
} ef_visibility;

// The range must be finite. Returns false if memory runs out or it is interrupted; free it either
// way.
bool ef_find_visibility(ef_visibility *seen, const ef_world *world, ef_view view,
                        ef_interrupt interrupt);
void ef_free_visibility(ef_visibility *seen);
