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
    *tree = (ef_box_tree){.count = count, .leaf_count = 1};
    while (tree->leaf_count * LEAF_SIZE < count) {
        tree->leaf_count *= 2;
    }
    tree->boxes = calloc(2 * count + 2 * tree->leaf_count, sizeof(ef_box3));
    tree->order = calloc(2 * count + 1, sizeof(uint32_t));
    if (!tree->boxes || !tree->order) {
        return false;
    }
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

void ef_build_box_tree(ef_box_tree *tree) {
    for (size_t parts = 2; parts <= tree->leaf_count; parts *= 2) {
        for (size_t part = 0; part < parts; part += 2) {
            split(tree, part_start(tree, part, parts), part_start(tree, part + 1, parts),
                  part_start(tree, part + 2, parts));
        }
    }
    ef_refit_box_tree(tree);
}

void ef_refit_box_tree(ef_box_tree *tree) {
    size_t leaves = tree->leaf_count;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        ef_box3 bounds = EF_EMPTY_BOX3;
        size_t end = part_start(tree, leaf + 1, leaves);
        for (size_t slot = part_start(tree, leaf, leaves); slot < end; slot++) {
            tree->sorted[slot] = tree->boxes[tree->order[slot]];
            ef_box3_enclose(&bounds, &tree->sorted[slot]);
        }
        tree->nodes[leaves + leaf] = bounds;
    }
    for (size_t node = leaves - 1; node > 0; node--) {
        tree->nodes[node] = tree->nodes[2 * node];
        ef_box3_enclose(&tree->nodes[node], &tree->nodes[2 * node + 1]);
    }
}

size_t ef_find_boxes(ef_box_tree *tree, ef_box3 region) {
    size_t leaves = tree->leaf_count;
    size_t found = 0;
    size_t pending[2 * MAX_DEPTH];
    pending[0] = 1;
    for (size_t depth = ef_boxes_touch(&tree->nodes[1], &region); depth > 0;) {
        size_t node = pending[--depth];
        if (node >= leaves) {
            size_t end = part_start(tree, node - leaves + 1, leaves);
            for (size_t slot = part_start(tree, node - leaves, leaves); slot < end; slot++) {
                tree->found[found] = tree->order[slot];
                found += ef_boxes_touch(&tree->sorted[slot], &region);
            }
            continue;
        }
        // Two levels at a time: the four grandchildren lie side by side.
        size_t fan = 2 * node < leaves ? 4 : 2;
        unsigned touching = 0;
        for (size_t i = 0; i < fan; i++) {
            touching |= ef_boxes_touch(&tree->nodes[fan * node + i], &region) << i;
        }
        for (; touching; touching &= touching - 1) {
            pending[depth++] = fan * node + ef_lowest_bit(touching);
        }
    }
    return found;
}
