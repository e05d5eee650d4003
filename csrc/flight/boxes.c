#include "flight/boxes.h"

#include "math/random.h"

#include <stdlib.h>

enum { LEAF_SIZE = 4, MAX_DEPTH = 32 };

ef_box_entry ef_enter_box(const ef_box3 *box, double margin, ef_vec3 start, ef_vec3 travel) {
    const ef_box_entry miss = {EF_INF, 0};
    const double from[3] = {start.x, start.y, start.z};
    const double along[3] = {travel.x, travel.y, travel.z};
    ef_box_entry entry = {-EF_INF, 0};
    double leaves = EF_INF;
    for (size_t axis = 0; axis < 3; axis++) {
        double low = (box->low[axis] - margin) - from[axis];
        double high = (box->high[axis] + margin) - from[axis];
        if (along[axis] == 0) {
            if (low >= 0 || high <= 0) {
                return miss;
            }
            continue;
        }
        double enters = (along[axis] > 0 ? low : high) / along[axis];
        leaves = ef_min(leaves, (along[axis] > 0 ? high : low) / along[axis]);
        if (enters > entry.fraction) {
            entry = (ef_box_entry){enters, axis};
        }
    }
    return entry.fraction <= leaves && leaves > 0 ? entry : miss;
}

bool ef_allocate_box_tree(ef_box_tree *tree, size_t count) {
    *tree = (ef_box_tree){.count = count, .leaf_count = 1, .refits = -1};
    while (tree->leaf_count * LEAF_SIZE < count) {
        tree->leaf_count *= 2;
    }
    tree->boxes = calloc(2 * count + 2 * tree->leaf_count, sizeof(ef_box3));
    tree->order = calloc(2 * count + 1, sizeof(uint32_t));
    tree->tags = calloc(count + 2 * tree->leaf_count, sizeof(uint64_t));
    if (!tree->boxes || !tree->order || !tree->tags) {
        return false;
    }
    tree->node_tags = tree->tags + count;
    tree->sorted = tree->boxes + count;
    tree->nodes = tree->sorted + count;
    tree->found = tree->order + count;
    for (size_t i = 0; i < count; i++) {
        tree->order[i] = (uint32_t)i;
    }
    return true;
}

void ef_free_box_tree(ef_box_tree *tree) {
    free(tree->boxes);
    free(tree->order);
    free(tree->tags);
}

// Where in `order` one of `parts` equal parts starts.
static size_t part_start(const ef_box_tree *tree, size_t part, size_t parts) {
    return (size_t)((uint64_t)tree->count * part / parts);
}

static double twice_center(const ef_box_tree *tree, size_t slot, size_t axis) {
    const ef_box3 *box = &tree->boxes[tree->order[slot]];
    return box->low[axis] + box->high[axis];
}

static size_t widest_axis(const ef_box_tree *tree, size_t first, size_t end) {
    size_t widest = 0;
    double widest_spread = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double least = EF_INF;
        double most = -EF_INF;
        for (size_t slot = first; slot < end; slot++) {
            least = ef_min(twice_center(tree, slot, axis), least);
            most = ef_max(twice_center(tree, slot, axis), most);
        }
        if (most - least > widest_spread) {
            widest = axis;
            widest_spread = most - least;
        }
    }
    return widest;
}

// Hoare's selection: afterwards no box before `middle` lies beyond one after it.
static void split(ef_box_tree *tree, size_t first, size_t middle, size_t end) {
    size_t axis = widest_axis(tree, first, end);
    while (end - first > 1) {
        // Any slot but the last, so that both sides shrink. Hashing it avoids the worst case on
        // grids.
        size_t chosen = first + (size_t)(ef_mix_bits(first + end) % (end - first - 1));
        double pivot = twice_center(tree, chosen, axis);
        size_t left = first;
        size_t right = end - 1;
        for (;; left++, right--) {
            while (twice_center(tree, left, axis) < pivot) {
                left++;
            }
            while (twice_center(tree, right, axis) > pivot) {
                right--;
            }
            if (left >= right) {
                break;
            }
            uint32_t swapped = tree->order[left];
            tree->order[left] = tree->order[right];
            tree->order[right] = swapped;
        }
        *(middle <= right ? &end : &first) = right + 1;
    }
}

static void build(ef_box_tree *tree) {
    for (size_t parts = 2; parts <= tree->leaf_count; parts *= 2) {
        for (size_t part = 0; part < parts; part += 2) {
            split(tree, part_start(tree, part, parts), part_start(tree, part + 1, parts),
                  part_start(tree, part + 2, parts));
        }
    }
}

void ef_fit_box_tree(ef_box_tree *tree, int period) {
    tree->refits = (tree->refits + 1) % period;
    if (tree->refits == 0) {
        build(tree);
    }
    size_t leaves = tree->leaf_count;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        ef_box3 bounds = EF_EMPTY_BOX3;
        uint64_t tags = 0;
        size_t end = part_start(tree, leaf + 1, leaves);
        for (size_t slot = part_start(tree, leaf, leaves); slot < end; slot++) {
            tree->sorted[slot] = tree->boxes[tree->order[slot]];
            ef_box3_enclose(&bounds, &tree->sorted[slot]);
            tags |= tree->tags[tree->order[slot]];
        }
        tree->node_tags[leaves + leaf] = tags;
        tree->nodes[leaves + leaf] = bounds;
    }
    for (size_t node = leaves - 1; node > 0; node--) {
        tree->nodes[node] = tree->nodes[2 * node];
        ef_box3_enclose(&tree->nodes[node], &tree->nodes[2 * node + 1]);
        tree->node_tags[node] = tree->node_tags[2 * node] | tree->node_tags[2 * node + 1];
    }
}

// A region to search. With `is_segment`, only the part of it that is near its diagonal counts.
typedef struct {
    ef_box3 bounds;
    bool is_segment;
    double middle[3], half_travel[3], margin;
} region;

// A segment misses a box that its bounds touch only if the cross product of its direction and an
// axis separates the two.
EF_INLINE unsigned touches(const ef_box3 *box, const region *own) {
    unsigned all = ef_boxes_touch(box, &own->bounds);
    if (!own->is_segment || !all) {
        return all;
    }
    double offset[3], half[3];
    for (size_t axis = 0; axis < 3; axis++) {
        offset[axis] = 0.5 * (box->low[axis] + box->high[axis]) - own->middle[axis];
        half[axis] = 0.5 * (box->high[axis] - box->low[axis]) + own->margin;
    }
    const double *travel = own->half_travel;
    for (size_t a = 0, b = 2; a < 3; b = a++) {
        all &= fabs(offset[a] * travel[b] - offset[b] * travel[a]) <=
               half[a] * fabs(travel[b]) + half[b] * fabs(travel[a]);
    }
    return all;
}

EF_INLINE size_t search(ef_box_tree *tree, const region *own) {
    size_t leaves = tree->leaf_count;
    size_t found = 0;
    size_t pending[2 * MAX_DEPTH];
    pending[0] = 1;
    for (size_t depth = touches(&tree->nodes[1], own); depth > 0;) {
        size_t node = pending[--depth];
        if (node >= leaves) {
            size_t end = part_start(tree, node - leaves + 1, leaves);
            for (size_t slot = part_start(tree, node - leaves, leaves); slot < end; slot++) {
                tree->found[found] = tree->order[slot];
                found += touches(&tree->sorted[slot], own);
            }
            continue;
        }
        // Two levels at a time: the four grandchildren lie side by side.
        size_t fan = 2 * node < leaves ? 4 : 2;
        unsigned touching = 0;
        for (size_t i = 0; i < fan; i++) {
            touching |= touches(&tree->nodes[fan * node + i], own) << i;
        }
        for (; touching; touching &= touching - 1) {
            pending[depth++] = fan * node + ef_lowest_bit(touching);
        }
    }
    return found;
}

size_t ef_find_boxes(ef_box_tree *tree, ef_box3 bounds) {
    return search(tree, &(region){bounds});
}

size_t ef_find_boxes_along(ef_box_tree *tree, ef_vec3 start, ef_vec3 end, double margin) {
    ef_vec3 half = ef_vec3_scale(ef_vec3_sub(end, start), 0.5);
    ef_vec3 middle = ef_vec3_add(start, half);
    return search(tree, &(region){ef_box3_around(start, end, margin),
                                  true,
                                  {middle.x, middle.y, middle.z},
                                  {half.x, half.y, half.z},
                                  margin});
}

EF_INLINE double squared_gap(const ef_box3 *box, const double point[3]) {
    double sum = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double gap = point[axis] - ef_clamp(point[axis], box->low[axis], box->high[axis]);
        sum += gap * gap;
    }
    return sum;
}

size_t ef_find_nearest_boxes(const ef_box_tree *tree, ef_nearest_query query, int32_t *nearest) {
    const double point[3] = {query.point.x, query.point.y, query.point.z};
    struct visit {
        double gap;
        size_t index;
    } best[EF_MOST_NEAREST + 1], pending[2 * MAX_DEPTH];
    double limit = query.range * query.range;
    size_t leaves = tree->leaf_count;
    size_t count = 0;
    pending[0] = (struct visit){0, 1};
    for (size_t depth = 1; depth > 0;) {
        struct visit node = pending[--depth];
        if (node.gap > limit || !(tree->node_tags[node.index] & query.tags)) {
            continue;
        }
        if (node.index < leaves) { // The nearer child goes on top.
            size_t child = 2 * node.index;
            double gaps[] = {squared_gap(&tree->nodes[child], point),
                             squared_gap(&tree->nodes[child + 1], point)};
            size_t nearer = gaps[1] < gaps[0];
            pending[depth++] = (struct visit){gaps[1 - nearer], child + 1 - nearer};
            pending[depth++] = (struct visit){gaps[nearer], child + nearer};
            continue;
        }
        size_t end = part_start(tree, node.index - leaves + 1, leaves);
        for (size_t slot = part_start(tree, node.index - leaves, leaves); slot < end; slot++) {
            uint32_t box = tree->order[slot];
            double gap = squared_gap(&tree->sorted[slot], point);
            if (gap > limit || !(tree->tags[box] & query.tags) ||
                (query.accepts && !query.accepts(query.context, box))) {
                continue;
            }
            size_t at = count;
            for (; at > 0 && (gap < best[at - 1].gap ||
                              (gap == best[at - 1].gap && box < best[at - 1].index));
                 at--) {
                best[at] = best[at - 1];
            }
            best[at] = (struct visit){gap, box};
            count += count < query.most;
            limit = count == query.most ? best[count - 1].gap : limit;
        }
    }
    for (size_t i = 0; i < count; i++) {
        nearest[i] = (int32_t)best[i].index;
    }
    return count;
}
