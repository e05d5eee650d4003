// Wraps each part of an obstacle, grown by a disc's radius, in a convex polygon of tangents.
//
// Where two come close, both get a tangent square to the gap between them. So polygons overlap only
// if the grown parts do, and a few sides are enough to keep every gap open.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/world.h"
#include "navigation/rect_tree.h"

// In units of the scale: the room that the polygons leave for rounding.
#define EF_CLEARANCE_MARGIN 0x1p-35

// The `obstacle` of every part that does not belong to a gate.
#define EF_FIXED UINT32_MAX

// One side of a polygon. It ends where the next starts.
typedef struct {
    ef_vec2 start, normal;
} ef_tangent_side;

typedef struct {
    ef_shape shape; // With the disc's radius and the margin added.
    uint32_t obstacle;
    // A short wall in a smooth run of them needs no round ends, since the parts before and after it
    // cover those. It is mitred instead, so that it overlaps just these two and not hundreds.
    bool is_mitred;
    size_t first_side, end_side;
} ef_wrap;

typedef struct {
    double scale;          // A power of two, above every coordinate involved.
    double largest_radius; // Of any grown part.
    ef_wrap *parts;        // The gates' come last.
    size_t part_count;
    EF_LIST(ef_tangent_side) sides;
    ef_rect *rects; // Round each part's polygon.
    ef_rect_tree tree;
} ef_wraps;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_wrap_world(ef_wraps *wraps, const ef_world *world, double radius, ef_interrupt interrupt);
void ef_free_wraps(ef_wraps *wraps);

// Finds the next part whose polygon has a point inside, by more than a mesh's rounding.
bool ef_next_cover(const ef_wraps *wraps, ef_overlaps *search);

static inline ef_overlaps ef_covers_of(const ef_wraps *wraps, ef_vec2 point) {
    return (ef_overlaps){&wraps->tree, {point, {1, 0}}};
}
