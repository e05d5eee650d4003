// The outline of where a disc's centre may not go.
//
// Each obstacle, grown by the disc's radius, is wrapped in a convex polygon of tangents. Where two
// come close, both get a tangent square to the gap between them. So polygons overlap only if the
// grown obstacles do, and a few sides are enough to keep every gap open.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/world.h"
#include "math/list.h"

// In units of the scale: the room that the polygons leave for rounding, and the most by which an
// edge of the outline may lie inside a polygon.
#define EF_CLEARANCE_MARGIN 0x1p-35
#define EF_CLEARANCE_OVERHANG 0x1p-39

typedef struct {
    double scale;          // A power of two, above every coordinate involved.
    double largest_radius; // Of any grown obstacle.
    // The polygons' sides, less what other polygons cover. They overhang where they meet, so
    // rounding cannot open a crack between them.
    EF_LIST(ef_edge) edges;
} ef_clearance;

// Returns false if memory runs out or it is interrupted; free the edges either way.
bool ef_trace_clearance(ef_clearance *clearance, const ef_world *world, double radius,
                        ef_interrupt interrupt);
