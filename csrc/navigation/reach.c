#include "navigation/reach.h"

#include "geometry/gap.h"
#include "geometry/sight.h"

// A gap of this share of its coordinates is a crack left by rounding, and is shut.
#define CRACK 0x1p-40

enum { PARTS_BETWEEN_INTERRUPTS = 64, MOST_NUDGES = 32, NO_SIDE = -1 };

// The marks of a part.
enum {
    CROSSED = 1,  // The line touches it.
    FOLLOWED = 2, // All that touches it has been found.
    SWAPPED = 4,  // It was on a side that came to an end, so it now counts with the other side.
    ON_SIDE = 8,  // Shifted by the side that has reached it, in this round.
};

typedef struct {
    ef_search near; // For what touches the part that is being followed.
    const ef_world *world;
    ef_reach *reach;
    ef_line line;
    ef_vec2 direction; // Of the line.
    uint32_t part;
    int side;         // Of that part.
    int outside;      // The side that has reached beyond the bounds, or NO_SIDE.
    double clearance; // By which parts are grown.
    ef_reach_status status;
} ring_search;

void ef_free_reach(ef_reach *reach) {
    free(reach->marks);
    free(reach->crossed.items);
    free(reach->marked.items);
    free(reach->sides[0].items);
    free(reach->sides[1].items);
}

static double extent_of(const ef_shape *shape) {
    return ef_magnitude(shape->center) + ef_magnitude(shape->half) + shape->radius;
}

// Whether two shapes touch once each has grown. If so it can give a point that is in both.
static bool find_contact(const ef_shape *a, const ef_shape *b, double growth, ef_vec2 *contact) {
    int edges = a->half.x > 0 && a->half.y > 0 ? 4 : 1;
    for (int i = 0; i < edges; i++) {
        ef_line edge = {ef_shape_corner(a, i), ef_shape_corner(a, edges == 1 ? 2 : (i + 1) % 4),
                        a->radius + 2 * growth};
        if (!ef_line_touches(b, edge)) {
            continue;
        }
        if (contact) {
            ef_vec2 from = ef_lerp(edge.start, edge.end, ef_first_collision(b, edge).fraction);
            *contact = ef_lerp(from, ef_nearest_in_core(b, from),
                               (a->radius + growth) / (edge.radius + b->radius));
        }
        return true;
    }
    if (contact) {
        *contact = b->center;
    }
    return edges > 1 && ef_line_touches(a, (ef_line){b->center, b->center, 0});
}

static int side_of(ef_line line, ef_vec2 point) {
    return ef_cross(ef_sub(line.end, line.start), ef_sub(point, line.start)) > 0;
}

static bool add_to_side(ring_search *own, uint32_t part, int side) {
    ef_reach *reach = own->reach;
    if ((!reach->marks[part] && !EF_APPEND(reach->marked, part)) ||
        !EF_APPEND(reach->sides[side], part)) {
        own->status = EF_REACH_FAILED;
        return false;
    }
    reach->marks[part] |= (uint8_t)(ON_SIDE << side);
    return true;
}

// A part keeps the side of the one that it was reached from. Parts on the line all count as being
// to its right, so a step between one of them and any other changes side if they touch to its left.
static bool visit_neighbor(ef_search *search, uint32_t part, bool touched) {
    (void)touched;
    ring_search *own = (ring_search *)search;
    uint8_t marks = own->reach->marks[part];
    uint8_t differences = marks ^ own->reach->marks[own->part];
    int side = own->side ^ !!(differences & SWAPPED);
    ef_vec2 point;
    ef_vec2 *contact = differences & CROSSED ? &point : NULL;
    // Finding where they touch is slow, and needless if the one off the line is all to one side.
    const ef_shape *off = &own->world->parts[marks & CROSSED ? own->part : part].shape;
    if (contact && fabs(ef_cross(own->direction, ef_sub(off->center, own->line.start))) >
                       off->half.x + off->half.y + off->radius + own->clearance) {
        side ^= side_of(own->line, off->center);
        contact = NULL;
    }
    if ((!contact && marks & ON_SIDE << side) ||
        !find_contact(&own->world->parts[own->part].shape, &own->world->parts[part].shape,
                      own->clearance, contact)) {
        return true;
    }
    side ^= contact && side_of(own->line, point);
    if (marks & ON_SIDE << !side) {
        own->status = EF_REACH_BLOCKED;
        return false;
    }
    return marks & ON_SIDE << side || add_to_side(own, part, side);
}

// All that lies beyond the bounds is one obstacle, which is never followed.
static void visit_outside(ring_search *own, const ef_shape *shape) {
    ef_bounds room = ef_bounds_grow(own->world->bounds, -own->clearance);
    ef_bounds own_bounds = ef_bounds_grow(ef_shape_bounds(shape), own->clearance);
    const bool reaches[] = {own_bounds.high.x >= room.high.x, own_bounds.high.y >= room.high.y,
                            own_bounds.low.x <= room.low.x, own_bounds.low.y <= room.low.y};
    uint8_t marks = own->reach->marks[own->part];
    ef_vec2 outward = {1, 0};
    for (int i = 0; i < 4; i++, outward = ef_perpendicular(outward)) {
        if (reaches[i]) {
            ef_vec2 local = ef_unrotate(outward, shape->axis);
            ef_vec2 corner = {copysign(shape->half.x, local.x), copysign(shape->half.y, local.y)};
            ef_vec2 tip = ef_advance(ef_add(shape->center, ef_rotate(corner, shape->axis)), outward,
                                     shape->radius + own->clearance);
            int side =
                own->side ^ !!(marks & SWAPPED) ^ (marks & CROSSED && side_of(own->line, tip));
            own->status = own->outside == !side ? EF_REACH_BLOCKED : own->status;
            own->outside = side;
        }
    }
}

static void follow(ring_search *own, uint32_t part, int side) {
    const ef_shape *shape = &own->world->parts[part].shape;
    own->part = part;
    own->side = side;
    own->clearance = own->line.radius + CRACK * (extent_of(shape) + own->line.radius) + 0x1p-500;
    own->reach->marks[part] |= FOLLOWED;
    own->near = (ef_search){ef_line_over(shape), EF_BLOCKS_MOVEMENT, visit_neighbor, 1};
    own->near.line.radius += 2 * own->clearance;
    if (ef_search_index(&own->world->index, &own->near)) {
        visit_outside(own, shape);
    }
}

// Follows the two sides of a part in turn, so that the time depends on the smaller side.
static void go_round(ring_search *own, uint32_t first, size_t most_effort, ef_interrupt interrupt) {
    ef_part_list *sides = own->reach->sides;
    size_t followed[2] = {0, 0};
    bool goes_on[2] = {true, true};
    own->outside = NO_SIDE;
    add_to_side(own, first, 0);
    for (int side = 0; own->status == EF_REACH_OPEN && goes_on[0] && goes_on[1]; side = !side) {
        side = followed[side] < sides[side].count ? side : !side;
        follow(own, sides[side].items[followed[side]++], side);
        for (int i = 0; i < 2; i++) {
            goes_on[i] = followed[i] < sides[i].count || own->outside == i;
        }
        if (++own->reach->effort > most_effort && own->status == EF_REACH_OPEN) {
            own->status = EF_REACH_OVER_BUDGET;
        } else if (own->reach->effort % PARTS_BETWEEN_INTERRUPTS == 0 && !ef_may_go_on(interrupt)) {
            own->status = EF_REACH_FAILED;
        }
    }
    // The disc can pass round the side that ended, which is as if the line had been moved there.
    int ended = !goes_on[1];
    for (int side = 0; side < 2; side++) {
        for (; sides[side].count > 0; sides[side].count--) {
            uint8_t *marks = &own->reach->marks[sides[side].items[sides[side].count - 1]];
            *marks ^= (uint8_t)(ON_SIDE << side | (side == ended ? SWAPPED : 0));
        }
    }
}

ef_reach_status ef_test_reach(const ef_world *world, ef_reach *reach, ef_line line,
                              size_t most_effort, ef_interrupt interrupt) {
    const ef_part_list *crossed = &reach->crossed;
    reach->effort = 0;
    reach->marks = reach->marks ? reach->marks : calloc(world->part_count + 1, 1);
    if (!reach->marks || !ef_find_parts(world, line, EF_BLOCKS_MOVEMENT, &reach->crossed)) {
        return EF_REACH_FAILED;
    }
    for (size_t i = 0; i < crossed->count; i++) {
        reach->marks[crossed->items[i]] = CROSSED;
    }
    ef_vec2 direction = ef_normalize(ef_sub(line.end, line.start));
    ring_search own = {.world = world, reach, line, direction, .status = EF_REACH_OPEN};
    for (size_t i = 0; own.status == EF_REACH_OPEN && i < crossed->count; i++) {
        if (!(reach->marks[crossed->items[i]] & FOLLOWED)) {
            go_round(&own, crossed->items[i], most_effort, interrupt);
        }
    }
    for (size_t i = 0; i < crossed->count; i++) {
        reach->marks[crossed->items[i]] = 0;
    }
    while (reach->marked.count > 0) {
        reach->marks[reach->marked.items[--reach->marked.count]] = 0;
    }
    return own.status;
}

typedef struct {
    ef_search near;
    const ef_part *parts;
    ef_vec2 nudge; // Out of the part that the disc is deepest in.
    double depth;
} push_out_query;

static bool weigh_overlap(ef_search *search, uint32_t part, bool touched) {
    (void)touched;
    push_out_query *own = (push_out_query *)search;
    const ef_shape *shape = &own->parts[part].shape;
    ef_vec2 away = ef_sub(search->line.start, ef_nearest_in_core(shape, search->line.start));
    double depth = search->line.radius + shape->radius - ef_length(away);
    ef_vec2 nudge = ef_scale(ef_normalize(away), depth);
    // The index may visit parts in any order, so that must not settle a tie.
    bool wins_tie = nudge.x != own->nudge.x ? nudge.x > own->nudge.x : nudge.y > own->nudge.y;
    if (depth > own->depth || (depth == own->depth && wins_tie)) {
        own->depth = depth;
        own->nudge = nudge;
    }
    return true;
}

ef_vec2 ef_step_clear(const ef_world *world, ef_vec2 center, double radius) {
    ef_vec2 point = center;
    // The room to spare grows with each try, so that a disc works its way out of a sharp corner.
    double spare = radius / 4096;
    for (int i = 0; ef_is_blocked(world, point, radius, EF_BLOCKS_MOVEMENT); i++, spare *= 1.25) {
        push_out_query own = {
            {{point, point, radius + spare}, EF_BLOCKS_MOVEMENT, weigh_overlap, 1}, world->parts};
        ef_search_index(&world->index, &own.near);
        ef_bounds room = ef_bounds_grow(world->bounds, -radius - spare);
        ef_vec2 next = ef_clamp_to_bounds(ef_add(point, own.nudge), room);
        if (i == MOST_NUDGES ||
            !ef_is_clear(world, (ef_line){point, next, 0}, EF_BLOCKS_MOVEMENT)) {
            return EF_NOWHERE;
        }
        point = next;
    }
    return point;
}
