// Boxes along the world's axes, and a tree that finds those near a place.
#pragma once

#include "math/vec3.h"

typedef struct {
    double low[3], high[3];
} ef_box3;

#define EF_EMPTY_BOX3 ((ef_box3){{EF_INF, EF_INF, EF_INF}, {-EF_INF, -EF_INF, -EF_INF}})

// The box that a cube of half size `margin` sweeps from one point to another.
static inline ef_box3 ef_box3_around(ef_vec3 a, ef_vec3 b, double margin) {
    return (ef_box3){
        {ef_min(a.x, b.x) - margin, ef_min(a.y, b.y) - margin, ef_min(a.z, b.z) - margin},
        {ef_max(a.x, b.x) + margin, ef_max(a.y, b.y) + margin, ef_max(a.z, b.z) + margin}};
}

static inline void ef_box3_enclose(ef_box3 *box, const ef_box3 *other) {
    for (size_t axis = 0; axis < 3; axis++) {
        box->low[axis] = ef_min(other->low[axis], box->low[axis]);
        box->high[axis] = ef_max(other->high[axis], box->high[axis]);
    }
}

// Returns 1 or 0. It avoids branches, which the processor could not predict here.
EF_INLINE unsigned ef_boxes_touch(const ef_box3 *a, const ef_box3 *b) {
    unsigned all = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        all &=
            (unsigned)(a->low[axis] <= b->high[axis]) & (unsigned)(b->low[axis] <= a->high[axis]);
    }
    return all;
}

// Where a line enters a box, as a fraction of its travel: negative if it starts inside.
typedef struct {
    double fraction; // Infinite if the line misses the box, or has left it behind.
    size_t axis;     // Of the face.
} ef_box_entry;

// The box is first widened by `margin`. It is open, so a line can slide along a face.
ef_box_entry ef_enter_box(const ef_box3 *box, double margin, ef_vec3 start, ef_vec3 travel);

// A balanced tree, halved at the median of the widest axis, so that clusters and outliers cost
// nothing extra. Fill in `boxes`, then build it.
typedef struct {
    size_t count, leaf_count;
    ef_box3 *boxes;
    ef_box3 *nodes;  // Node 1 is the root, and node i has the children 2i and 2i + 1.
    ef_box3 *sorted; // Copies of the boxes, leaf by leaf, so that a search reads few cache lines.
    uint32_t *order; // Of the boxes, leaf by leaf.
    uint32_t *found; // What the last search found.
} ef_box_tree;

// Returns false if memory runs out. Free it either way.
bool ef_allocate_box_tree(ef_box_tree *tree, size_t count);
void ef_free_box_tree(ef_box_tree *tree);

void ef_build_box_tree(ef_box_tree *tree);

// Much cheaper than building, for boxes that have moved a little. Searches stay right however far
// they move, but get slower.
void ef_refit_box_tree(ef_box_tree *tree);

// Lists in `found` the boxes that touch `region`, in no particular order, and returns how many.
size_t ef_find_boxes(ef_box_tree *tree, ef_box3 region);
