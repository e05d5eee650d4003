#include "navigation/rect_tree.h"

#include "geometry/shape.h"

#include <stdlib.h>

// Below this depth rectangles are halved by count, which bounds the recursion.
enum { DEEPEST_CUT = 64 };

// Half the size of a rectangle, in the frame of another axis.
EF_INLINE ef_vec2 half_along(const ef_rect *rect, ef_vec2 axis) {
    double cosine = fabs(ef_dot(rect->axis, axis));
    double sine = fabs(ef_cross(rect->axis, axis));
    return (ef_vec2){rect->half.x * cosine + rect->half.y * sine,
                     rect->half.x * sine + rect->half.y * cosine};
}

static ef_rect enclose_along(const ef_rect *a, const ef_rect *b, ef_vec2 axis) {
    ef_vec2 offset = ef_unrotate(ef_sub(b->center, a->center), axis);
    ef_vec2 first = half_along(a, axis);
    ef_vec2 second = half_along(b, axis);
    ef_bounds bounds = ef_bounds_union((ef_bounds){ef_scale(first, -1), first},
                                       (ef_bounds){ef_sub(offset, second), ef_add(offset, second)});
    return ef_rect_between(a->center, axis, bounds.low, bounds.high);
}

// Each turn of the frame adds slack, so an upright rectangle is taken unless another is much
// smaller.
static ef_rect enclose(const ef_rect *a, const ef_rect *b) {
    ef_rect upright = enclose_along(a, b, (ef_vec2){1, 0});
    ef_rect turned =
        enclose_along(a, b, ef_magnitude(a->half) > ef_magnitude(b->half) ? a->axis : b->axis);
    return 1.5 * turned.half.x * turned.half.y < upright.half.x * upright.half.y ? turned : upright;
}

// Partitions the rectangles at the middle of their centres, and returns the size of the first half.
// Rectangles that are longer than the spread of their centres are split side by side instead.
static size_t cut(const ef_rect *rects, uint32_t *items, size_t count) {
    const ef_rect *sample = &rects[items[count / 2]];
    ef_vec2 across =
        sample->half.x > sample->half.y ? ef_perpendicular(sample->axis) : sample->axis;
    ef_bounds centers = EF_EMPTY_BOUNDS;
    double least = EF_INF;
    double most = -EF_INF;
    for (size_t i = 0; i < count; i++) {
        ef_vec2 center = rects[items[i]].center;
        centers = ef_bounds_union(centers, (ef_bounds){center, center});
        least = ef_min(ef_dot(center, across), least);
        most = ef_max(ef_dot(center, across), most);
    }
    ef_vec2 extent = ef_sub(centers.high, centers.low);
    double middle = (least + most) / 2;
    if (ef_magnitude(sample->half) < ef_magnitude(extent) || least == most) {
        across = extent.x >= extent.y ? (ef_vec2){1, 0} : (ef_vec2){0, 1};
        middle = ef_dot(ef_lerp(centers.low, centers.high, 0.5), across);
    }
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        items[i] = items[before];
        items[before] = item;
        before += ef_dot(rects[item].center, across) < middle;
    }
    return before;
}

static void build(ef_rect_tree *tree, const ef_rect *rects, uint32_t *items, size_t count,
                  int depth) {
    ef_rect_node *node = &tree->nodes[tree->node_count++];
    if (count == 1) {
        *node = (ef_rect_node){rects[items[0]], tree->node_count, items[0]};
        return;
    }
    size_t before = count > 2 && depth < DEEPEST_CUT ? cut(rects, items, count) : 0;
    before = before == 0 || before == count ? count / 2 : before;
    build(tree, rects, items, before, depth + 1);
    const ef_rect_node *second = &tree->nodes[tree->node_count];
    build(tree, rects, items + before, count - before, depth + 1);
    *node = (ef_rect_node){enclose(&node[1].rect, &second->rect), tree->node_count};
}

bool ef_build_rect_tree(ef_rect_tree *tree, const ef_rect *rects, size_t count) {
    *tree = (ef_rect_tree){count < INT32_MAX ? calloc(2 * count + 1, sizeof *tree->nodes) : NULL};
    uint32_t *items = calloc(count + 1, sizeof *items);
    bool ok = tree->nodes && items;
    for (uint32_t i = 0; ok && i < count; i++) {
        items[i] = i;
    }
    if (ok && count > 0) {
        build(tree, rects, items, count, 0);
    }
    free(items);
    return ok;
}

// Whether one of `a`'s axes is a separating axis.
EF_INLINE bool separates(const ef_rect *a, const ef_rect *b) {
    ef_vec2 offset = ef_unrotate(ef_sub(b->center, a->center), a->axis);
    ef_vec2 reach = ef_add(a->half, half_along(b, a->axis));
    return (fabs(offset.x) > reach.x) | (fabs(offset.y) > reach.y);
}

bool ef_next_overlap(ef_overlaps *search) {
    const ef_rect_tree *tree = search->tree;
    for (uint32_t at = search->node; at < tree->node_count;) {
        const ef_rect_node *node = &tree->nodes[at++];
        if (separates(&node->rect, &search->rect) || separates(&search->rect, &node->rect)) {
            at = node->end;
        } else if (at == node->end) {
            search->node = at;
            search->item = node->item;
            return true;
        }
    }
    return false;
}
