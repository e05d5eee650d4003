// The outline of where a disc's centre may not go.
//
// Each obstacle, grown by the disc's radius, is wrapped in a convex polygon of tangents. Where two
// come close, both get a tangent square to the gap between them. So polygons overlap only if the
// grown obstacles do, and a few sides are enough to keep every gap open.
//
// A changeable obstacle may be there or not, so it covers no other's outline, and its own is kept
// apart, as seams.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/world.h"
#include "math/list.h"

// In units of the scale: the room that the polygons leave for rounding, and the most by which an
// edge of the outline may lie inside a polygon.
#define EF_CLEARANCE_MARGIN 0x1p-35
#define EF_CLEARANCE_OVERHANG 0x1p-39

// One side of a polygon. It ends where the next starts.
typedef struct {
    ef_vec2 start, normal;
} ef_tangent_side;

// A vertex of a polygon, between its neighbours. The outside is on the left.
typedef struct {
    ef_vec2 before, point, after;
} ef_bend;

typedef struct {
    double scale;          // A power of two, above every coordinate involved.
    double largest_radius; // Of any grown obstacle.
    // The polygons' sides, less what other polygons cover. They overhang where they meet, so
    // rounding cannot open a crack between them. The seams come last.
    EF_LIST(ef_edge) edges;
    size_t seam_count;
    EF_LIST(ef_bend) seam_bends;
    // A world of the parts that matter, grown enough to hold their polygons, and for each of them
    // the offset of its sides. The fixed parts come first.
    ef_world grown;
    size_t fixed_count;
    size_t *first_sides;
    EF_LIST(ef_tangent_side) sides;
} ef_clearance;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_trace_clearance(ef_clearance *clearance, const ef_world *world, double radius,
                        ef_interrupt interrupt);
void ef_free_clearance(ef_clearance *clearance);

// Whether a point is inside the polygon of a grown part by more than a mesh's rounding.
bool ef_polygon_covers(const ef_clearance *clearance, size_t part, ef_vec2 point);
