// A tree of rotated rectangles, for finding those that overlap another.
//
// The world's grid would do for evenly scattered shapes. But long walls side by side, or the edges
// of a fine outline once they are grown, would all share a few cells. Here they stay apart.
#pragma once

#include "math/vec2.h"

typedef struct {
    ef_vec2 center;
    ef_vec2 axis; // The unit vector along x of its own frame.
    ef_vec2 half;
} ef_rect;

typedef struct {
    ef_rect rect;
    uint32_t end;  // The next node that is not below this one.
    uint32_t item; // In a leaf, the index of its rectangle.
} ef_rect_node;

typedef struct {
    ef_rect_node *nodes; // Each before its children.
    uint32_t node_count;
} ef_rect_tree;

// Returns false if memory runs out. Free `nodes` either way.
bool ef_build_rect_tree(ef_rect_tree *tree, const ef_rect *rects, size_t count);

// The rectangle in the frame of `axis` that has these corners there, measured from `origin`.
static inline ef_rect ef_rect_between(ef_vec2 origin, ef_vec2 axis, ef_vec2 low, ef_vec2 high) {
    return (ef_rect){ef_add(origin, ef_rotate(ef_lerp(low, high, 0.5), axis)), axis,
                     ef_scale(ef_sub(high, low), 0.5)};
}

// Start one with just the tree and the rectangle. The rectangle may shrink on the way.
typedef struct {
    const ef_rect_tree *tree;
    ef_rect rect;
    uint32_t node;
    uint32_t item; // The last one found.
} ef_overlaps;

// Finds the next rectangle that overlaps, if there is one. Within rounding of a touch, it may be
// either way.
bool ef_next_overlap(ef_overlaps *search);
