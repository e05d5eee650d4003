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
// nothing extra. Fill in `boxes`, then fit it.
typedef struct {
    size_t count, leaf_count;
    ef_box3 *boxes;
    ef_box3 *nodes;  // Node 1 is the root, and node i has the children 2i and 2i + 1.
    ef_box3 *sorted; // Copies of the boxes, leaf by leaf, so that a search reads few cache lines.
    uint32_t *order; // Of the boxes, leaf by leaf.
    uint32_t *found; // What the last search found.
    uint64_t *tags;  // Bits for each box, such as its team. They start as 0.
    uint64_t *node_tags; // All the bits of the boxes below each node.
    int refits;          // Since it was last built, or -1 if it never was.
} ef_box_tree;

// Returns false if memory runs out. Free it either way.
bool ef_allocate_box_tree(ef_box_tree *tree, size_t count);
void ef_free_box_tree(ef_box_tree *tree);

// Brings the tree up to date with its boxes. It is built afresh once in `period` calls. The others
// only refit it, which is much cheaper. Searches stay right however far the boxes move, but get
// slower.
void ef_fit_box_tree(ef_box_tree *tree, int period);

// Lists in `found` the boxes that touch `region`, in no particular order, and returns how many.
size_t ef_find_boxes(ef_box_tree *tree, ef_box3 region);

// The same for the boxes that a segment passes within `margin` of, and perhaps a few others.
size_t ef_find_boxes_along(ef_box_tree *tree, ef_vec3 start, ef_vec3 end, double margin);

enum { EF_MOST_NEAREST = 8 };

typedef struct {
    ef_vec3 point;
    double range;
    size_t most;                                        // Up to EF_MOST_NEAREST.
    uint64_t tags;                                      // A box must have one of these bits,
    bool (*accepts)(const void *context, uint32_t box); // and pass this test, if there is one.
    const void *context;
} ef_nearest_query;

// Lists the nearest boxes, nearest first and then by index, and returns how many.
size_t ef_find_nearest_boxes(const ef_box_tree *tree, ef_nearest_query query, int32_t *nearest);
