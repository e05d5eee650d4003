// The spatial index: a binary tree whose leaves are uniform grids.
//
// An evenly filled level is one grid. Where parts clump, one grid would put them all in a few
// cells, so they are halved until each share is even.
#pragma once

#include "geometry/cast.h"
#include "geometry/grid.h"

typedef struct ef_index {
    ef_grid grid;            // In a branch, only `bounds` and `walkable` count.
    struct ef_index *halves; // Two of them, or NULL in a leaf.
} ef_index;

// Parts that block nothing are left out. Returns false if memory runs out; free it either way.
bool ef_build_index(ef_index *index, const ef_part *parts, size_t count);
void ef_free_index(ef_index *index);

// A search for the parts near one line. Put it first in a struct with the visitor's own state.
typedef struct ef_search {
    ef_line line;
    unsigned against;
    // Called for every part that touches the line before `limit`, and for some that do not, often
    // more than once. `touched` means that it surely touches. Returning false ends the search.
    bool (*visit)(struct ef_search *search, uint32_t part, bool touched);
    double limit;       // A fraction of the line: 1 at first, and a visitor may lower it.
    bool ends_at_touch; // Whether a part that surely touches may end the search without a visit.
} ef_search;

// Returns false if the visitor ended it. The line may not hold a NaN.
bool ef_search_index(const ef_index *index, ef_search *search);

EF_INLINE ef_wide_span ef_clip_axis(ef_wide_span span, ef_wide start, ef_wide delta, ef_wide low,
                                    ef_wide high) {
    // A tiny stand-in for zero keeps 0 * inf out of it.
    ef_wide inverse = 1.0 / ef_select(ef_wide_abs(delta) < 1e-200, ef_splat(1e-200), delta);
    ef_wide at_low = (low - start) * inverse;
    ef_wide at_high = (high - start) * inverse;
    return (ef_wide_span){ef_wide_max(span.enter, ef_wide_min(at_low, at_high)),
                          ef_wide_min(span.leave, ef_wide_max(at_low, at_high))};
}

// Where each line is inside `bounds` grown by a margin.
EF_INLINE ef_wide_span ef_clip_to_bounds(ef_bounds bounds, ef_wide margin, ef_wide2 start,
                                         ef_wide2 delta) {
    ef_wide_span span = {ef_splat(0), ef_splat(1)};
    span = ef_clip_axis(span, start.x, delta.x, bounds.low.x - margin, bounds.high.x + margin);
    return ef_clip_axis(span, start.y, delta.y, bounds.low.y - margin, bounds.high.y + margin);
}
