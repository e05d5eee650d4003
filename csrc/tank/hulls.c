#include "tank/hulls.h"

#include "geometry/sight.h"
#include "tank/design.h"

#define NOSE_TO_NOSE 2.5 // From a tank's centre to a wreck, in radii of the tank.
#define STRIP_WIDTH 32.0 // In radii of the largest tank.

enum { FEW = 64 }; // So few hulls all share one strip.

bool ef_reserve_hulls(ef_hull_set *set, size_t count) {
    size_t room[2] = {set->capacity, set->capacity + (set->sorted != NULL)};
    if (count > set->capacity) {
        set->hulls = ef_enlarge(set->hulls, &room[0], count, sizeof *set->hulls);
        set->sorted = ef_enlarge(set->sorted, &room[1], count + 1, sizeof *set->sorted);
    }
    set->capacity = ef_min_size(room[0], ef_max_size(room[1], 1) - 1);
    return count <= set->capacity;
}

void ef_fit_hulls(ef_hull_set *set, ef_simulation *simulation) {
    const ef_table *roster = ef_table_of(simulation, &ef_roster_layout);
    const ef_roster_entry *entries = roster->rows;
    const ef_tank_design *designs = ef_rows_of(simulation, &ef_tank_layout);
    set->relations = ef_table_of(simulation, &ef_relation_layout);
    set->is_shuffled |= roster->count > set->count + FEW;
    for (; set->count < roster->count; set->count++) {
        set->hulls[set->count] = (ef_hull){0};
        set->sorted[set->count] = (ef_hull_entry){.tank = (int32_t)set->count};
    }
    set->largest_radius = 0;
    for (size_t i = 0; i < set->count; i++) {
        set->hulls[i].shape.half = (ef_vec2){designs[i].length / 2, designs[i].width / 2};
        set->hulls[i].radius = ef_hull_radius(&designs[i]);
        set->sorted[i].team = entries[set->sorted[i].tank].team;
        set->largest_radius = ef_max(set->largest_radius, set->hulls[i].radius);
    }
    set->sorted[set->count].key = UINT64_MAX;
    double strips = set->count > FEW ? 1 / STRIP_WIDTH : 0;
    set->keys_per_length = ef_scale((ef_vec2){8, strips}, 1 / set->largest_radius);
}

void ef_free_hull_set(ef_hull_set *set) {
    free(set->hulls);
    free(set->sorted);
}

// The offset makes the number positive, so that the cast rounds it down.
static uint32_t cell_of(double coordinate, double keys_per_length) {
    return (uint32_t)ef_min(ef_max(coordinate * keys_per_length + 0x1p30, 0), 0x1p31);
}

static uint64_t key_of(uint32_t strip, uint32_t place) {
    return (uint64_t)strip << 32 | place;
}

// Ties go by index, so the order has no history.
static int compare_entries(const void *first, const void *second) {
    const ef_hull_entry *a = first;
    const ef_hull_entry *b = second;
    return a->key == b->key ? a->tank - b->tank : (a->key > b->key ? 1 : -1);
}

// Insertion sort, since little changes between calls.
void ef_sort_hulls(ef_hull_set *set) {
    ef_hull_entry *sorted = set->sorted;
    for (size_t i = 0; i < set->count; i++) {
        ef_hull_entry entry = sorted[i];
        ef_vec2 center = entry.position = set->hulls[entry.tank].shape.center;
        entry.key = ef_is_absent(center) ? UINT64_MAX
                                         : key_of(cell_of(center.y, set->keys_per_length.y),
                                                  cell_of(center.x, set->keys_per_length.x));
        size_t at = i;
        for (; at > 0 && !set->is_shuffled && compare_entries(&sorted[at - 1], &entry) > 0; at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = entry;
    }
    if (set->is_shuffled) {
        qsort(sorted, set->count, sizeof *sorted, compare_entries);
        set->is_shuffled = false;
    }
}

// A binary search, with no branch for the processor to guess.
static void seek(ef_hull_search *search, uint32_t strip, uint32_t right) {
    uint64_t first = key_of(strip, search->left);
    const ef_hull_entry *at = search->next;
    for (size_t count = (size_t)(search->set->sorted + search->set->count - at); count > 1;
         count -= count / 2) {
        at = at[count / 2].key < first ? at + count / 2 : at;
    }
    search->next = at + (at->key < first);
    search->last = key_of(strip, right);
}

ef_hull_search ef_search_hulls(const ef_hull_set *set, ef_vec2 a, ef_vec2 b, double reach) {
    ef_bounds box = ef_bounds_grow(ef_bounds_between(a, b), reach);
    ef_vec2 scale = set->keys_per_length;
    ef_hull_search search = {set, set->sorted, .left = cell_of(box.low.x, scale.x),
                             .top = cell_of(box.high.y, scale.y)};
    seek(&search, cell_of(box.low.y, scale.y), cell_of(box.high.x, scale.x));
    return search;
}

bool ef_next_strip(ef_hull_search *search) {
    while (search->next->key > search->last) {
        // Strips that are empty are passed over at once.
        uint64_t strip = search->next->key >> 32;
        strip += strip == search->last >> 32;
        if (strip > search->top) {
            return false;
        }
        seek(search, (uint32_t)strip, (uint32_t)search->last);
    }
    return true;
}

static bool is_nose_to(const ef_hull_set *set, const ef_hull_entry *entry, const ef_shape *wreck) {
    const ef_hull *hull = &set->hulls[entry->tank];
    return hull->alive && ef_shape_distance(wreck, entry->position) < NOSE_TO_NOSE * hull->radius;
}

// Whether enemies are nose to nose across a wreck. It then stops neither sight nor shells, because
// in a lane they could otherwise neither fight nor pass.
static bool is_fought_over(const ef_hull_set *set, const ef_shape *wreck) {
    ef_hull_search near =
        ef_hulls_near(set, wreck->center, wreck->center, (1 + NOSE_TO_NOSE) * set->largest_radius);
    for (const ef_hull_entry *one; (one = ef_next_hull(&near));) {
        if (!is_nose_to(set, one, wreck)) {
            continue;
        }
        ef_hull_search rest = near;
        for (const ef_hull_entry *other; (other = ef_next_hull(&rest));) {
            if (ef_relation_between(set->relations, one->team, other->team) == EF_HOSTILE &&
                is_nose_to(set, other, wreck)) {
                return true;
            }
        }
    }
    return false;
}

bool ef_hulls_block_sight(const ef_hull_set *set, ef_line line) {
    ef_vec2 delta = ef_sub(line.end, line.start);
    double band = set->largest_radius * ef_length(delta);
    double length_squared = ef_dot(delta, delta);
    ef_hull_search near = ef_hulls_near(set, line.start, line.end, set->largest_radius);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        // The exact test is kept for hulls near the line, other than those centred on its ends.
        ef_vec2 offset = ef_sub(entry->position, line.start);
        double along = ef_dot(delta, offset);
        double aside = fabs(ef_cross(delta, offset));
        const ef_hull *hull = &set->hulls[entry->tank];
        bool is_near = (aside <= band) & (along >= -band) & (along <= length_squared + band);
        bool is_an_end = (aside == 0) & ((along == 0) | (along == length_squared));
        if (is_near & !is_an_end && ef_hull_hides(&hull->shape, line) &&
            (hull->alive || !is_fought_over(set, &hull->shape))) {
            return true;
        }
    }
    return false;
}

// A wreck does not hide a tank that is on top of it, so it must not shield that tank either.
bool ef_wreck_stops_shell(const ef_hull_set *set, const ef_hull *wreck, ef_line line) {
    const ef_shape *shape = &wreck->shape;
    if (!ef_line_touches(shape, line)) {
        return false;
    }
    ef_hull_search near = ef_hulls_near(set, shape->center, shape->center, set->largest_radius);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        if (set->hulls[entry->tank].alive && ef_shape_distance(shape, entry->position) <= 0) {
            return false;
        }
    }
    return !is_fought_over(set, shape);
}
