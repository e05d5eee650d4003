// Keeps a ship off rocks and other ships. The pilot flies a ghost along its course for about as
// long as a turn takes. If that comes too near anything, it tries ways out, the gentlest first.
// Each rock counts as its true box, in its own moving frame.
#include "ship/brain/ghost.h"

enum { STEPS = 8, GROUP = 4, MOST_ROCKS = 10, MOST_SHIPS = 4 };

// The seconds for which a pilot that presses on keeps its course before it turns away.
#define PRESSING_TIME 0.45

// Positions are measured from the pilot's ship.
typedef struct {
    ef_vec3 center, velocity, acceleration;
    const ef_axes *axes; // NULL for a ship.
    ef_vec3 half_extents;
    double radius;  // Its own and the pilot's together.
    double gap;     // Between the two now.
    double seconds; // How far ahead its path is worth guessing.
    int32_t rock;   // -1 for a ship.
} hazard;

typedef struct {
    const ef_pilot *pilot;
    ef_handling handling;
    double step, margin; // The seconds in a step, and the room that is wanted.
    ef_vec3 wanted;
    double wanted_speed;
    size_t count;
    hazard hazards[MOST_ROCKS + MOST_SHIPS];
} outlook;

typedef struct {
    ef_vec3 direction;
    double speed, delay;
} way_out;

static bool is_passed_over(const ef_rock *rock, double least_rock) {
    return ef_vec3_dot(rock->half_extents, rock->half_extents) <= least_rock * least_rock &&
           least_rock > 0;
}

// Keeps the nearest, in an order that does not depend on how they were found.
static void gather_rocks(outlook *view, double least_rock, double reach) {
    const ef_pilot *pilot = view->pilot;
    ef_sky *sky = pilot->brain->sky;
    double seconds = STEPS * view->step;
    double radius = pilot->design->radius;
    reach += radius + view->margin + sky->field.top_speed * seconds;
    ef_rock_list near = ef_rocks_near(sky, pilot->index, reach);
    // What lies behind counts as farther off.
    ef_vec3 ahead = ef_vec3_step(pilot->ship->position, pilot->ship->velocity, 0.3 * seconds);
    for (size_t i = 0; i < near.count; i++) {
        int32_t index = (int32_t)near.indices[i];
        const ef_rock *rock = &sky->field.rocks[index];
        if (is_passed_over(rock, least_rock)) {
            continue;
        }
        double gap = ef_gap_to_rock(&sky->field, (size_t)index, ahead);
        if (gap > 0.7 * reach ||
            ef_gap_to_rock(&sky->field, (size_t)index, pilot->ship->position) > reach) {
            continue;
        }
        size_t at = view->count;
        for (; at > 0 && (gap < view->hazards[at - 1].gap ||
                          (gap == view->hazards[at - 1].gap && index < view->hazards[at - 1].rock));
             at--) {
            view->hazards[at] = view->hazards[at - 1];
        }
        view->hazards[at] = (hazard){ef_vec3_sub(rock->center, pilot->ship->position),
                                     rock->velocity,
                                     .axes = &sky->field.shapes[index].axes,
                                     rock->half_extents,
                                     radius,
                                     gap,
                                     seconds,
                                     index};
        view->count += view->count < MOST_ROCKS;
    }
}

// The acceleration to expect of another ship. One that is dodging shows which way it will go, so
// that two do not dodge into each other. Only a part of its turn is counted on: it may have to
// bank, or it may drift, and each of two would leave the dodging to the other.
static ef_vec3 intended_turn(const ef_pilot *other) {
    ef_vec3 aside = ef_vec3_across(other->plan->escape, other->axes.nose);
    double rate = 0.6 * other->design->model.turn_rate * ef_vec3_length(other->ship->velocity);
    return other->behavior == EF_SHIP_DODGE ? ef_vec3_scale(aside, rate)
                                            : other->plan->feel.acceleration;
}

static void gather_ships(outlook *view, double reach) {
    const ef_pilot *pilot = view->pilot;
    const ef_ship_brain *brain = pilot->brain;
    double seconds = STEPS * view->step;
    int32_t nearest[MOST_SHIPS + 1];
    ef_nearest_query query = {
        ef_vec3_step(pilot->ship->position, pilot->ship->velocity, 0.3 * seconds),
        reach + view->margin + pilot->design->radius, MOST_SHIPS + 1, UINT64_MAX};
    size_t most = view->count + MOST_SHIPS;
    for (size_t i = 0, count = ef_find_nearest_boxes(&brain->tree, query, nearest);
         i < count && view->count < most; i++) {
        const ef_pilot *other = &brain->pilots[nearest[i]];
        if (other != pilot && !(pilot->plan->has_searched && other->index == pilot->target)) {
            // An enemy turns without warning, and to shun all of its path would spoil every shot.
            bool is_enemy = ef_ships_are_hostile(brain->sky, pilot->index, other->index);
            // One that comes head on may swerve the same way, with no time left to put that right.
            double oncoming = is_enemy *
                              ef_max(-ef_vec3_dot(other->ship->velocity, pilot->axes.nose), 0) *
                              ef_max(ef_facing(other, pilot), 0);
            view->hazards[view->count++] =
                (hazard){ef_vec3_sub(other->ship->position, pilot->ship->position),
                         other->ship->velocity,
                         intended_turn(other),
                         .radius = pilot->design->radius + other->design->radius + 0.2 * oncoming,
                         .seconds = is_enemy ? 0.7 * seconds : seconds,
                         .rock = -1};
        }
    }
}

// From the hazard's surface, and negative inside it. A ship may be passed within one step, so for
// that it is the least over the step.
EF_INLINE ef_wide gap_to(const hazard *own, const ef_ghost *ship, double time, double step) {
    double turning = ef_min(time, 0.5);
    ef_vec3 center = ef_vec3_step(own->center, own->velocity, time);
    if (!own->axes) {
        center = ef_vec3_step(center, own->acceleration, turning * (time - 0.5 * turning));
        ef_wide3 offset = ef_wide3_sub(ship->position, ef_splat3(center));
        ef_wide3 back = ef_wide3_sub(
            ef_splat3(ef_vec3_step(own->velocity, own->acceleration, turning)), ship->velocity);
        offset = ef_nearest_offset(offset, back, step);
        return ef_wide_sqrt(ef_wide3_dot(offset, offset)) - own->radius;
    }
    ef_wide3 offset = ef_wide3_sub(ship->position, ef_splat3(center));
    ef_wide x =
        ef_wide_abs(ef_wide3_dot(offset, ef_splat3(own->axes->right))) - own->half_extents.x;
    ef_wide y = ef_wide_abs(ef_wide3_dot(offset, ef_splat3(own->axes->up))) - own->half_extents.y;
    ef_wide z = ef_wide_abs(ef_wide3_dot(offset, ef_splat3(own->axes->nose))) - own->half_extents.z;
    // A game may widen a box by a ship's radius without rounding its edges, as ours does.
    return ef_wide_max(x, ef_wide_max(y, z)) - own->radius;
}

// Gives each way out its danger, which is 0 if it keeps its distance from everything. Returns the
// first hazard that the first way comes near, or NULL.
static const hazard *try_ways(const outlook *view, const way_out *ways, size_t count,
                              double *dangers) {
    const hazard *culprit = NULL;
    const ef_wide3 still = ef_splat3(EF_ZERO3);
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        ef_ghost ship = ef_ghost_of(view->pilot, view->pilot->ship->position);
        ef_wide3 direction = ef_load3(EF_COLUMN(ways, direction), at);
        ef_wide speed = ef_load(EF_COLUMN(ways, speed), at);
        ef_wide delay = ef_load(EF_COLUMN(ways, delay), at);
        ef_wide danger = ef_splat(0);
        for (int step = 1; step <= STEPS; step++) {
            double time = step * view->step;
            ef_mask waits = delay > time - 0.5 * view->step;
            ef_wide3 now = ef_select3(waits, ef_splat3(view->wanted), direction);
            ef_fly_ghost(&ship, &view->handling,
                         ef_steering(&ship, &view->handling, now, still, 1.2 * view->step),
                         ef_select(waits, ef_splat(view->wanted_speed), speed), view->step);
            for (const hazard *own = view->hazards; own < view->hazards + view->count; own++) {
                if (time <= own->seconds) {
                    double room = view->margin * (own->axes ? 1 : 1.5);
                    ef_wide depth = ef_wide_max(
                        1.0 - gap_to(own, &ship, time, view->step) * (1 / room), ef_splat(0));
                    danger += depth * depth * (double)(STEPS + 2 - step);
                    culprit = !culprit && at.row == 0 && ef_lane(depth, 0) > 0 ? own : culprit;
                }
            }
        }
        ef_store(dangers, at, danger);
    }
    return culprit;
}

// Four directions round an axis. `turn` says how far round the first is, as a cosine and a sine.
static void fan_out(way_out *ways, const ef_pilot *pilot, ef_vec3 axis, double forward,
                    ef_vec2 turn, double speed, double delay) {
    ef_vec3 up =
        ef_vec3_unit(ef_vec3_across(ef_vec3_step(pilot->axes.up, pilot->axes.nose, 1e-3), axis));
    ef_vec3 right = ef_vec3_cross(axis, up);
    for (size_t i = 0; i < GROUP; i++, turn = (ef_vec2){-turn.y, turn.x}) {
        ef_vec3 aside = ef_vec3_step(ef_vec3_scale(right, turn.x), up, turn.y);
        ways[i] = (way_out){ef_vec3_unit(ef_vec3_step(aside, axis, forward)), speed, delay};
    }
}

static bool has_way_out_later(const outlook *view, double slow) {
    way_out ways[GROUP];
    double dangers[GROUP];
    fan_out(ways, view->pilot, view->wanted, 0, (ef_vec2){1, 0}, slow, PRESSING_TIME);
    try_ways(view, ways, GROUP, dangers);
    return ef_min(ef_min(dangers[0], dangers[1]), ef_min(dangers[2], dangers[3])) == 0;
}

// The way with the least danger, and among safe ones the nearest to what was wanted.
static way_out choose_way_out(const outlook *view, double slow, double danger_ahead) {
    const ef_pilot *pilot = view->pilot;
    const ef_vec2 square = {1, 0}, diagonal = {0.7071, 0.7071};
    ef_vec3 nose = pilot->axes.nose, last = pilot->plan->escape;
    double speed = ef_min(view->wanted_speed, ef_pace(pilot, 1));
    way_out ways[5][GROUP] = {
        [2] = {{ef_vec3_unit(ef_vec3_step(last, nose, 1e-3)), slow},
               {nose, ef_pace(pilot, 1)},
               {view->wanted, slow},
               {ef_vec3_unit(ef_vec3_scale(pilot->ship->velocity, -1)), slow}}};
    fan_out(ways[0], pilot, view->wanted, 2.5, square, speed, 0);
    fan_out(ways[1], pilot, view->wanted, 1, diagonal, speed, 0);
    fan_out(ways[3], pilot, nose, 0.2, square, slow, 0);
    fan_out(ways[4], pilot, nose, -0.2, diagonal, slow, 0);
    way_out best = {view->wanted, view->wanted_speed};
    double least = danger_ahead;
    bool is_safe = false;
    for (size_t group = 0; group < EF_COUNT_OF(ways) && !is_safe; group++) {
        double dangers[GROUP];
        try_ways(view, ways[group], GROUP, dangers);
        for (size_t i = 0; i < GROUP; i++) {
            ef_vec3 direction = ways[group][i].direction;
            // Keeping to the last way out stops a pilot from dithering between two. Of two that
            // meet head on, both go right, which comes first.
            double cost = dangers[i] + 0.2 * (1 - ef_vec3_dot(direction, view->wanted)) +
                          0.1 * (1 - ef_vec3_dot(direction, last)) + 0.01 * (double)i;
            if (cost < least) {
                least = cost;
                best = ways[group][i];
                is_safe = dangers[i] == 0;
            }
        }
    }
    return best;
}

// Long enough to start a turn, and to bring the ship's path a quarter of the way round.
static double seconds_ahead(const ef_handling *handling, double frame) {
    double turn = ef_max(ef_max(handling->pitch_rate, handling->yaw_rate), 0.1);
    double weakness = 1 - ef_min(handling->yaw_rate, handling->pitch_rate) / turn;
    double banking = 0.6 * weakness / ef_max(handling->roll_rate, 0.3);
    return 0.4 + frame + 1.7 / turn + banking + handling->lag + 0.8 * handling->drift;
}

bool ef_avoid(ef_pilot *pilot, double least_rock, ef_vec3 *direction, double *speed) {
    outlook view;
    view.pilot = pilot;
    view.handling = ef_handling_of(pilot, pilot);
    view.wanted = *direction;
    view.wanted_speed = *speed;
    view.count = 0;
    double seconds = seconds_ahead(&view.handling, pilot->brain->clock->long_frame);
    double present = ef_vec3_length(pilot->ship->velocity);
    double fastest =
        ef_max(present, ef_min(*speed, present + view.handling.acceleration * seconds));
    view.step = seconds / STEPS;
    // The room is enough that no thin rock can lie unseen between two steps.
    view.margin = ef_max(1.5 * pilot->design->radius, 0.55 * fastest * view.step);
    gather_rocks(&view, least_rock, fastest * seconds);
    if (pilot->squadron) {
        gather_ships(&view, ef_max(fastest, ef_pace(pilot, 1)) * seconds);
    }
    double danger = 0;
    const hazard *culprit =
        view.count ? try_ways(&view, &(way_out){*direction, *speed}, 1, &danger) : NULL;
    double slow = ef_max(ef_min(*speed, ef_pace(pilot, 0.45)), ef_pace(pilot, 0.1));
    bool presses_on = ef_ship_behaviors[pilot->behavior]->info.traits & EF_PRESSES_ON;
    // Two that turned back on each other between dodges would use up their room.
    presses_on &= !culprit || culprit->axes || ef_vec3_length(pilot->plan->escape) == 0;
    way_out way = {*direction, *speed};
    if (culprit && !(presses_on && has_way_out_later(&view, slow))) {
        way = choose_way_out(&view, slow, danger);
    }
    bool turns_aside =
        way.speed != *speed || ef_vec3_distance_squared(way.direction, *direction) > 0;
    pilot->plan->escape = turns_aside ? way.direction : EF_ZERO3;
    pilot->rock = turns_aside && culprit ? culprit->rock : pilot->rock;
    *direction = way.direction;
    *speed = way.speed;
    return turns_aside;
}

// The farthest that a point is outside a box along any axis.
static double outside_by(const ef_box3 *box, ef_vec3 point) {
    return ef_max(ef_max(ef_max(box->low[0] - point.x, point.x - box->high[0]),
                         ef_max(box->low[1] - point.y, point.y - box->high[1])),
                  ef_max(box->low[2] - point.z, point.z - box->high[2]));
}

// A line meets the face that `axis` is normal to. Returns the point beside one of that face's four
// edges from which the way on is shortest.
static ef_vec3 best_edge(const ef_box3 *box, size_t axis, ef_vec3 from, ef_vec3 to, ef_vec3 met,
                         double room) {
    ef_vec3 best = to;
    double least = EF_INF;
    for (size_t edge = 0; edge < 4; edge++) {
        size_t across = (axis + 1 + edge / 2) % 3;
        double near[3] = {met.x, met.y, met.z};
        near[across] = edge % 2 ? box->low[across] - room : box->high[across] + room;
        double far[3] = {near[0], near[1], near[2]};
        far[axis] = ef_clamp((double[]){to.x, to.y, to.z}[axis], box->low[axis], box->high[axis]);
        ef_vec3 first = {near[0], near[1], near[2]}, second = {far[0], far[1], far[2]};
        double length = ef_vec3_distance(from, first) + ef_vec3_distance(first, second) +
                        ef_vec3_distance(second, to);
        if (length < least) {
            least = length;
            best = first;
        }
    }
    return best;
}

ef_vec3 ef_way_round(ef_pilot *pilot, double least_rock, ef_vec3 goal) {
    ef_sky *sky = pilot->brain->sky;
    ef_vec3 position = pilot->ship->position;
    double speed = ef_vec3_length(pilot->ship->velocity);
    double room = 3 * pilot->design->radius + 0.2 * speed;
    double reach = 2 * room + 2 * speed;
    ef_rock_list near = ef_rocks_near(sky, pilot->index, reach);
    ef_vec3 way = goal;
    double first = 1;
    uint32_t nearest = 0;
    for (size_t i = 0; i < near.count; i++) {
        uint32_t rock = near.indices[i];
        // Turning aside is enough for a rock that is no bigger than a turn.
        if (is_passed_over(&sky->field.rocks[rock], ef_max(least_rock, room)) ||
            ef_gap_to_rock(&sky->field, rock, position) > reach) {
            continue;
        }
        const ef_axes *axes = &sky->field.shapes[rock].axes;
        ef_box3 box = ef_local_box(&sky->field, rock);
        ef_vec3 from = ef_to_local(axes, position), to = ef_to_local(axes, goal);
        double clear = ef_min(outside_by(&box, from), outside_by(&box, to));
        ef_box_entry entry =
            ef_enter_box(&box, ef_min(room, 0.9 * clear), from, ef_vec3_sub(to, from));
        if (clear > 0 && (entry.fraction < first || (entry.fraction == first && rock < nearest))) {
            ef_vec3 met = ef_vec3_step(from, ef_vec3_sub(to, from), entry.fraction);
            way = ef_to_world(axes, best_edge(&box, entry.axis, from, to, met, 1.5 * room));
            first = entry.fraction;
            nearest = rock;
        }
    }
    return way;
}
