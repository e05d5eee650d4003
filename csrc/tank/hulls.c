#include "tank/hulls.h"

#include "geometry/sight.h"
#include "tank/design.h"

#define NOSE_TO_NOSE 2.5 // From a tank's centre to a wreck, in radii of the tank.

bool ef_reserve_hulls(ef_hull_set *set, size_t count) {
    size_t room[2] = {set->capacity, set->capacity};
    if (count > set->capacity) {
        set->hulls = ef_enlarge(set->hulls, &room[0], count, sizeof *set->hulls);
        set->sorted = ef_enlarge(set->sorted, &room[1], count, sizeof *set->sorted);
    }
    set->capacity = ef_min_size(room[0], room[1]);
    return count <= set->capacity;
}

void ef_fit_hulls(ef_hull_set *set, ef_simulation *simulation) {
    const ef_table *roster = ef_table_of(simulation, &ef_roster_layout);
    const ef_roster_entry *entries = roster->rows;
    const ef_tank_design *designs = ef_rows_of(simulation, &ef_tank_layout);
    set->relations = ef_table_of(simulation, &ef_relation_layout);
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
}

void ef_free_hull_set(ef_hull_set *set) {
    free(set->hulls);
    free(set->sorted);
}

static bool comes_after(const ef_hull_entry *a, const ef_hull_entry *b) {
    return a->position.x >= b->position.x && (a->position.x > b->position.x || a->tank > b->tank);
}

// Insertion sort, since little changes between calls. Ties go by index, so the order has no
// history. Absent hulls go to infinity, where no search reaches.
void ef_sort_hulls(ef_hull_set *set) {
    ef_hull_entry *sorted = set->sorted;
    for (size_t i = 0; i < set->count; i++) {
        ef_hull_entry entry = sorted[i];
        entry.position = set->hulls[entry.tank].shape.center;
        entry.position.x = ef_min(entry.position.x, EF_INF);
        size_t at = i;
        for (; at > 0 && comes_after(&sorted[at - 1], &entry); at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = entry;
    }
}

// Two binary searches run side by side, with no branch for the processor to guess.
ef_hull_range ef_hulls_near(const ef_hull_set *set, ef_vec2 a, ef_vec2 b, double reach) {
    double left = ef_min(a.x, b.x) - reach;
    double right = ef_max(a.x, b.x) + reach;
    const ef_hull_entry *begin = set->sorted;
    const ef_hull_entry *end = set->sorted;
    for (size_t count = set->count; count > 1; count -= count / 2) {
        const ef_hull_entry *later_begin = begin + count / 2;
        const ef_hull_entry *later_end = end + count / 2;
        begin = later_begin->position.x < left ? later_begin : begin;
        end = later_end->position.x < right ? later_end : end;
    }
    begin += begin->position.x < left;
    end += end->position.x < right;
    return (ef_hull_range){begin, end < begin ? begin : end};
}

static bool is_nose_to(const ef_hull_set *set, const ef_hull_entry *entry, const ef_shape *wreck) {
    const ef_hull *hull = &set->hulls[entry->tank];
    return hull->alive && ef_shape_distance(wreck, entry->position) < NOSE_TO_NOSE * hull->radius;
}

// Whether enemies are nose to nose across a wreck. It then stops neither sight nor shells, because
// in a lane they could otherwise neither fight nor pass.
static bool is_fought_over(const ef_hull_set *set, const ef_shape *wreck) {
    ef_hull_range near =
        ef_hulls_near(set, wreck->center, wreck->center, (1 + NOSE_TO_NOSE) * set->largest_radius);
    for (const ef_hull_entry *one = near.begin; one < near.end; one++) {
        const ef_hull_entry *other = is_nose_to(set, one, wreck) ? one + 1 : near.end;
        for (; other < near.end; other++) {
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
    ef_hull_range near = ef_hulls_maybe_near(set, line.start, line.end, set->largest_radius);
    for (const ef_hull_entry *entry = near.begin; entry < near.end; entry++) {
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
    ef_hull_range near = ef_hulls_near(set, shape->center, shape->center, set->largest_radius);
    for (const ef_hull_entry *entry = near.begin; entry < near.end; entry++) {
        if (set->hulls[entry->tank].alive && ef_shape_distance(shape, entry->position) <= 0) {
            return false;
        }
    }
    return !is_fought_over(set, shape);
}
