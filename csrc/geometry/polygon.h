// The inside of a polygon. Its edges are parts of the world like any wall; this finds the points
// and lines that are wholly within them.
#pragma once

#include "geometry/shape.h"

typedef struct {
    ef_vec2 from, to;
} ef_edge;

// Edges are sorted into horizontal bands, so that a test reads only a few of them.
typedef struct {
    ef_bounds bounds;
    uint32_t obstacle;
    uint32_t band_count;
    double bands_per_unit;
    uint32_t *band_starts; // band_count + 1 offsets into `edges`.
    ef_edge *edges;
} ef_polygon;

// `edges` holds every ring, in any order and winding, and at least one edge. Both return false
// if memory runs out; free it either way.
bool ef_build_polygon(ef_polygon *polygon, const ef_edge *edges, size_t count);
bool ef_copy_polygon(ef_polygon *copy, const ef_polygon *polygon);
void ef_free_polygon(ef_polygon *polygon);

// By the even-odd rule. Within rounding of an edge the answer can be either.
bool ef_polygon_encloses(const ef_polygon *polygon, ef_vec2 point);
