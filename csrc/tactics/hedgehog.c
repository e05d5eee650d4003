#include "tactics/hedgehog.h"

#include "math/trig.h"
#include "tactics/armor.h"

// How far the box inside `b` lies beyond that inside `a`, along the better of a's two axes.
static double axis_gap(const ef_shape *a, const ef_shape *b) {
    ef_vec2 offset = ef_unrotate(ef_sub(b->center, a->center), a->axis);
    ef_vec2 axis = ef_unrotate(b->axis, a->axis);
    double along = fabs(axis.x) * b->half.x + fabs(axis.y) * b->half.y;
    double across = fabs(axis.y) * b->half.x + fabs(axis.x) * b->half.y;
    return ef_max(fabs(offset.x) - a->half.x - along, fabs(offset.y) - a->half.y - across);
}

// Zero or less if they touch. Two boxes that do not are nearest at a corner of one.
static double distance_between(const ef_shape *hull, const ef_shape *part) {
    if (axis_gap(hull, part) <= 0 && axis_gap(part, hull) <= 0) {
        return 0;
    }
    double least = EF_INF;
    for (int corner = 0; corner < 4; corner++) {
        least = ef_min(least, ef_shape_distance(part, ef_shape_corner(hull, corner)));
        least =
            ef_min(least, ef_shape_distance(hull, ef_shape_corner(part, corner)) - part->radius);
    }
    return least;
}

typedef struct {
    ef_search search;
    const ef_part *parts;
    const ef_shape *hull;
    double clearance;
} clearance_query;

static bool measure_part(ef_search *search, uint32_t part, bool touched) {
    (void)touched;
    clearance_query *state = (clearance_query *)search;
    double distance = distance_between(state->hull, &state->parts[part].shape);
    state->clearance = ef_min(distance, state->clearance);
    return state->clearance > 0;
}

typedef struct {
    const ef_world *world;
    const ef_hedgehog_settings *settings;
    ef_vec2 attacker;
    double offset; // Negative for the side that is the larger turn.
    double swing;  // From the hull's centre to a corner.
    double margin; // The clearance that a pivot keeps.
} manoeuvre;

// From a hull to the nearest thing that blocks movement, or `limit` if that is less. After an
// interrupt there is no room anywhere, which soon ends every search.
static double clearance(const manoeuvre *plan, ef_shape hull, double limit) {
    if (!ef_may_go_on(plan->settings->interrupt)) {
        return 0;
    }
    const ef_world *world = plan->world;
    ef_bounds extent = ef_shape_bounds(&hull);
    ef_vec2 below = ef_sub(extent.low, world->bounds.low);
    ef_vec2 above = ef_sub(world->bounds.high, extent.high);
    double to_border = ef_min(ef_min(below.x, below.y), ef_min(above.x, above.y));
    ef_line spine = {ef_advance(hull.center, hull.axis, -hull.half.x),
                     ef_advance(hull.center, hull.axis, hull.half.x), hull.half.y + limit};
    clearance_query state = {{spine, EF_BLOCKS_MOVEMENT, measure_part, 1},
                             world->parts,
                             &hull,
                             ef_min(to_border, limit)};
    ef_search_index(&world->index, &state.search);
    return state.clearance;
}

static double clearance_at(const manoeuvre *plan, ef_vec2 position, double heading, double limit) {
    return clearance(plan, ef_make_box(position, plan->settings->size, heading), limit);
}

static bool is_against_obstacle(const manoeuvre *plan, ef_vec2 position, double heading) {
    double gap = plan->settings->gap;
    return clearance_at(plan, position, heading, 2 * gap) <= gap;
}

// A hull that drives along its own axis sweeps a longer box.
static bool can_reverse(const manoeuvre *plan, ef_vec2 from, double heading, double distance) {
    ef_shape swept = ef_make_box(from, plan->settings->size, heading);
    swept.center = ef_advance(from, swept.axis, -distance / 2);
    swept.half.x += fabs(distance) / 2;
    return clearance(plan, swept, plan->margin) > 0;
}

// How far the hull can reverse, to a fraction of the margin; infinite if nothing is within reach.
static double room_behind(const manoeuvre *plan, ef_vec2 from, double heading) {
    double clear = 0;
    double blocked = plan->settings->reach;
    if (can_reverse(plan, from, heading, blocked)) {
        return EF_INF;
    }
    for (int halvings = 0; halvings < 64 && blocked - clear > plan->margin / 8; halvings++) {
        double middle = (clear + blocked) / 2;
        *(can_reverse(plan, from, heading, middle) ? &clear : &blocked) = middle;
    }
    return clear;
}

// No point of the hull moves farther in a step than the clearance, so none can skip an obstacle.
static bool can_pivot(const manoeuvre *plan, ef_vec2 position, double from, double to) {
    double turn = ef_wrap_angle(to - from);
    for (double turned = 0;;) {
        double room = clearance_at(plan, position, from + copysign(turned, turn), plan->swing / 2);
        if (room < plan->margin || turned == fabs(turn)) {
            return room >= plan->margin;
        }
        turned = ef_min(turned + room / plan->swing, fabs(turn));
    }
}

// Pivots where it stands, if there is room.
static ef_hedgehog_stance angle_at(const manoeuvre *plan, ef_vec2 position, double heading) {
    double goal = ef_hull_angle(position, heading, plan->attacker, plan->offset);
    bool angled = can_pivot(plan, position, heading, goal);
    return (ef_hedgehog_stance){false, angled, position, position,
                                angled ? goal : ef_wrap_angle(heading)};
}

// A hull that has pivoted side on stands too far out. Like a car that parks, it reverses in again
// partway through the pivot, which is known to be clear. The shortest such move wins.
static ef_hedgehog_stance park(const manoeuvre *plan, ef_hedgehog_stance stance,
                               double first_heading) {
    enum { HEADINGS = 16, STOPS = 32 };
    double turn = ef_wrap_angle(stance.heading - first_heading);
    bool blocked[HEADINGS] = {false};
    for (int stop = 1; stop <= STOPS; stop++) {
        double distance = 3 * plan->swing * stop / STOPS;
        for (int i = 0; i < HEADINGS; i++) {
            double heading = first_heading + turn * (i + 1) / HEADINGS;
            blocked[i] = blocked[i] || !can_reverse(plan, stance.via, heading, distance);
            ef_vec2 end = ef_advance(stance.via, ef_direction(heading), -distance);
            double goal = ef_hull_angle(end, heading, plan->attacker, plan->offset);
            if (!blocked[i] && is_against_obstacle(plan, end, goal) &&
                can_pivot(plan, end, heading, goal)) {
                return (ef_hedgehog_stance){true, true, stance.via, end, goal};
            }
        }
    }
    return stance;
}

// Looks for a place to pivot and, if need be, to park from: first next to the obstacle that is
// `room` behind, then ever farther out. If no stance is both against the obstacle and angled, it
// returns the first that is angled and close by, or else `fallback`.
static ef_hedgehog_stance back_up(const manoeuvre *plan, ef_vec2 from, double heading, double room,
                                  ef_hedgehog_stance fallback) {
    ef_vec2 rearward = ef_scale(ef_direction(heading), -1);
    for (double short_by = plan->margin; short_by <= 6 * plan->swing;) {
        double distance = room - short_by;
        if (distance < 0 && !can_reverse(plan, from, heading, distance)) {
            break;
        }
        bool is_close = short_by <= 2 * plan->swing;
        ef_hedgehog_stance stance = angle_at(plan, ef_advance(from, rearward, distance), heading);
        if (stance.angled) {
            stance.found = is_against_obstacle(plan, stance.position, stance.heading);
            stance = stance.found ? stance : park(plan, stance, heading);
            if (stance.found) {
                return stance;
            }
            fallback = is_close && !fallback.angled ? stance : fallback;
        }
        short_by += is_close && !stance.angled ? plan->margin : plan->swing / 4;
    }
    return fallback;
}

static ef_hedgehog_stance make_a_stand(const manoeuvre *plan, ef_vec2 position, double heading) {
    manoeuvre other_side = *plan;
    other_side.offset = -plan->offset;
    double room = room_behind(plan, position, heading);
    if (room == EF_INF) {
        ef_hedgehog_stance stance = angle_at(plan, position, heading);
        return stance.angled ? stance : angle_at(&other_side, position, heading);
    }
    ef_vec2 snug =
        ef_advance(position, ef_direction(heading), -ef_max(room - plan->settings->gap / 2, 0));
    ef_hedgehog_stance stance = {is_against_obstacle(plan, snug, heading), false, snug, snug,
                                 ef_wrap_angle(heading)};
    stance = back_up(plan, position, heading, room, stance);
    return stance.found && stance.angled ? stance
                                         : back_up(&other_side, position, heading, room, stance);
}

// One at the tank's own position has no bearing, and is ignored.
static ef_vec2 nearest_attacker(ef_vec2 position, const ef_vec2 *attackers, size_t count) {
    ef_vec2 nearest = EF_NOWHERE;
    double least = EF_INF;
    for (size_t i = 0; i < count; i++) {
        double distance = ef_distance_squared(position, attackers[i]);
        if (distance > 0 && distance < least) {
            nearest = attackers[i];
            least = distance;
        }
    }
    return nearest;
}

ef_hedgehog_stance ef_hedgehog(const ef_world *world, ef_vec2 position, double heading,
                               const ef_vec2 *attackers, size_t attacker_count,
                               const ef_hedgehog_settings *settings) {
    if (ef_is_absent(position) || isnan(heading)) {
        return (ef_hedgehog_stance){false, false, EF_NOWHERE, EF_NOWHERE, EF_NAN};
    }
    double swing = ef_length(settings->size) / 2;
    manoeuvre plan = {world,
                      settings,
                      nearest_attacker(position, attackers, attacker_count),
                      settings->offset,
                      swing,
                      ef_clamp(settings->gap / 8, swing / 256, swing / 8)};
    if (ef_is_absent(plan.attacker) || !can_reverse(&plan, position, heading, 0) ||
        ef_enclosing_obstacle(world, position, EF_BLOCKS_MOVEMENT) >= 0) {
        return (ef_hedgehog_stance){false, false, position, position, ef_wrap_angle(heading)};
    }
    return make_a_stand(&plan, position, heading);
}
