// The outline of the area where a disc's centre may not go. It is the sides of wrap.h's polygons,
// less the stretches that other polygons cover.
//
// A gate may be open or shut, so it never covers another outline. Its own edges are called seams.
#pragma once

#include "navigation/wrap.h"

// In units of the scale: the most by which an edge of the outline may lie inside a polygon.
#define EF_CLEARANCE_OVERHANG 0x1p-39

// A vertex of a polygon, between its neighbours. The outside is on the left.
typedef struct {
    ef_vec2 before, point, after;
} ef_bend;

typedef struct {
    ef_wraps wraps;
    // Edges overlap a little where they meet, so rounding cannot open a crack. Seams come last.
    EF_LIST(ef_edge) edges;
    size_t seam_count;
    EF_LIST(ef_bend) seam_bends;
} ef_clearance;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_trace_clearance(ef_clearance *clearance, const ef_world *world, double radius,
                        ef_interrupt interrupt);
void ef_free_clearance(ef_clearance *clearance);
