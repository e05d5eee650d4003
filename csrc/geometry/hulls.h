// Hulls: moving boxes that a query adds to a world, and that block whatever is asked about.
#pragma once

#include "geometry/trace.h"

// One with a NaN in it is absent.
typedef struct {
    const ef_shape *shapes;
    size_t count;
} ef_hulls;

#define EF_NO_HULLS ((ef_hulls){NULL, 0})

// Whether a hull hides one end of a line from the other. A hull that holds either end does not,
// so tanks hide neither themselves nor their targets.
bool ef_hull_hides(const ef_shape *hull, ef_line line);
bool ef_any_hull_hides(ef_hulls hulls, ef_line line);

// The first hull that a line touches, of those that do not hold its start, as the touch's `part`.
ef_touch ef_first_hull(ef_hulls hulls, ef_line line);

// The same index as a world has, for hulls that many lines must pass. Start it zeroed.
typedef struct {
    ef_hulls hulls;
    size_t lines_seen;
    ef_part *parts; // NULL until it is built.
    ef_index index;
} ef_hull_index;

// Call this before tracing `lines` more lines past the hulls. It builds the index once testing each
// hull in turn would have cost as much. Hulls at a different address reset the index. Returns false
// if memory runs out.
bool ef_expect_lines(ef_hull_index *index, ef_hulls hulls, size_t lines);
void ef_free_hull_index(ef_hull_index *index);

// The hulls of a batch: each row of `shapes` is `count` ef_shapes. Zeroed, there are none.
typedef struct {
    ef_column shapes;
    size_t count;
    const ef_hull_index *index; // Optional, for hulls that every row shares.
} ef_hull_rows;

EF_INLINE ef_hulls ef_hulls_at(const ef_hull_rows *hulls, size_t row) {
    return (ef_hulls){(const ef_shape *)ef_from_row(hulls->shapes, row).data, hulls->count};
}
