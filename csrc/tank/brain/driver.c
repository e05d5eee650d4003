#include "tank/brain/driver.h"

#include "navigation/shortcuts.h"
#include "tank/brain/navigator.h"
#include "tank/brain/slots.h"
#include "tank/brain/traffic.h"
#include "tank/brain/yielding.h"

// These distances are in radii of the tank.
#define STOP_DISTANCE 0.25 // It stops this near to its goal,
#define START_DISTANCE 0.9 // and starts again only when it is this far off.
#define LOOKAHEAD 2.5      // It steers round tanks within this.
#define CLOSED_UP 0.75     // It is held up by a tank when it has no more room than this.
#define NEAR_ENOUGH 3.0    // Within this, it counts as being at a place.
#define SHORT_MOVE 4.0     // It backs to a refuge that is behind it and within this.
#define CROWD 12.0 // It does not push through a crowd to a goal that is taken and within this.
#define LONGEST_PASS 16.0 // How far it may drive round tanks without getting any nearer.
#define CREEP 0.025       // How far it goes in a second, while it lines up for an exact move.

// These times are in seconds.
#define ARRIVAL_TIME 1.0  // It drives at the speed that would get it there in this time.
#define STEERING_TIME 0.1 // It turns at the rate that would put it on course in this time.
#define STALL_TIME 1.0    // If it drives for this long and does not move, it is against something.
#define RETRY_TIME 1.0    // Between looks for a way past a tank that will not move.
#define FOREVER 1e9

// These angles are in radians off its course.
#define ON_COURSE 1e-4  // It stops steering.
#define LINED_UP 0.2    // It keeps its speed.
#define PIVOT_ERROR 0.9 // It pivots on the spot.

typedef struct ef_driver {
    double course, speed; // What it wants until the next decision. The speed may be negative.
    ef_vec2 wanted_velocity;
    double run; // How far it may drive on that course.
    bool is_exact;

    ef_vec2 settled_goal, settled_at; // A goal that it has come as near to as it can, and where.
    double retry_at;
    ef_vec2 passing_goal;      // The goal for which it last went round a tank,
    double least_left, passed; // the nearest that it has come, and how far it has gone round since.
    ef_vec2 anchor;            // Where it was when it last made progress.
} driver;

static const ef_field fields[] = {
    {EF_FIELD(driver, course, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(driver, speed, EF_REAL)},
    {EF_FIELD(driver, wanted_velocity, EF_REAL)},
    {EF_FIELD(driver, run, EF_REAL)},
    {EF_FIELD(driver, is_exact, EF_FLAG)},
    {EF_FIELD(driver, settled_goal, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(driver, settled_at, EF_REAL)},
    {EF_FIELD(driver, retry_at, EF_REAL)},
    {EF_FIELD(driver, passing_goal, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(driver, least_left, EF_REAL)},
    {EF_FIELD(driver, passed, EF_REAL)},
    {EF_FIELD(driver, anchor, EF_REAL)},
};

const ef_layout ef_driver_layout = EF_TANK_LAYOUT("drivers", driver, fields);

bool ef_driver_has_settled(const ef_crew *crew, ef_vec2 goal) {
    const driver *own = crew->driver;
    return ef_distance(goal, own->settled_goal) < 1.5 * crew->radius &&
           ef_distance(crew->tank.position, own->settled_at) < NEAR_ENOUGH * crew->radius;
}

bool ef_driver_is_near(const ef_crew *crew, ef_vec2 goal) {
    double near = NEAR_ENOUGH * crew->radius;
    bool is_behind_a_wall =
        ef_distance(crew->goal, goal) < near && ef_remaining_distance(crew) > 2 * near;
    return (ef_distance(crew->tank.position, goal) < near && !is_behind_a_wall) ||
           ef_driver_has_settled(crew, goal);
}

static void stand(ef_crew *crew, double face) {
    driver *own = crew->driver;
    own->course = isnan(face) ? crew->tank.heading : face;
    own->speed = 0;
    own->wanted_velocity = (ef_vec2){0, 0};
    crew->goal = EF_NOWHERE;
    crew->stalled = 0;
    ef_navigator_drop_path(crew);
    if (ef_has_trait(crew->behavior, EF_ENDS_AT_ITS_GOAL)) {
        crew->behavior = EF_HOLDING;
    }
}

ef_vec2 ef_driver_wanted_velocity(const ef_crew *crew) {
    return crew->driver->wanted_velocity;
}

void ef_driver_let_go(ef_crew *crew) {
    crew->driver->settled_goal = crew->driver->passing_goal = EF_NOWHERE;
    crew->waits_for = -1;
    ef_stop_yielding(crew);
    ef_navigator_forget_roadblocks(crew);
    stand(crew, EF_NAN);
}

static void settle(ef_crew *crew, ef_order order, double seconds) {
    crew->driver->settled_goal = order.goal;
    crew->driver->settled_at = crew->tank.position;
    crew->driver->retry_at = ef_crew_time(crew) + seconds;
    stand(crew, order.face);
}

// It goes at most `run` along the unit vector `direction`, forward or backward.
static void head_along(ef_crew *crew, ef_vec2 direction, double speed, double run, bool backs) {
    driver *own = crew->driver;
    ef_vec2 nose = backs ? ef_scale(direction, -1) : direction;
    speed = ef_min(speed, backs ? crew->design->reverse_speed : crew->design->top_speed);
    own->course = ef_atan2(nose.y, nose.x);
    own->speed = backs ? -speed : speed;
    own->wanted_velocity = ef_scale(direction, speed);
    own->run = run;
}

// A tank that is too near to a wall, or in it, makes for its leg at a slant.
static ef_vec2 direction_of(const ef_crew *crew, ef_leg leg) {
    ef_vec2 aim = ef_lean_from_border(crew->brain->world, leg.origin, leg.point, crew->radius);
    bool leans = !ef_same_point(aim, leg.point) && ef_crew_can_drive(crew, leg.origin, aim);
    ef_vec2 along = ef_normalize(ef_sub(leans ? aim : leg.point, leg.origin));
    if (ef_distance(crew->tank.position, leg.origin) <= 2 * ef_path_margin(crew->design)) {
        return along;
    }
    double ahead = ef_min(ef_distance(leg.origin, leg.point), crew->radius);
    return ef_normalize(ef_sub(ef_advance(leg.origin, along, ahead), crew->tank.position));
}

// It can see an enemy's speed, but not its orders.
static bool is_parked(const ef_crew *other, const ef_crew *crew) {
    return ef_crew_is_friend(crew, other->team) && !other->manual ? ef_is_absent(other->goal)
                                                                  : ef_crew_is_still(other);
}

// Whether `other` will not move if asked. A tank that has stopped behind a roadblock is one too,
// except to tanks that are going the other way.
static bool is_roadblock(const ef_crew *other, const ef_crew *crew) {
    if (!ef_can_be_asked(other, crew)) {
        return ef_crew_is_still(other) || other->driver->is_exact;
    }
    return !ef_is_absent(other->driver->settled_goal) && other->waits_for >= 0 &&
           !ef_waits_on(other, crew) && !ef_is_yielding(other) &&
           (ef_dot(other->travel, crew->travel) > 0 ||
            ef_distance(other->driver->settled_goal, crew->goal) < NEAR_ENOUGH * crew->radius);
}

// Whether it is nearly there, and another tank is parked on its goal.
static bool is_crowded_out(const ef_crew *crew, ef_order order) {
    double near = ef_navigator_has_path(crew) ? SHORT_MOVE : CROWD;
    if (ef_is_yielding(crew) ||
        ef_remaining_distance(crew) > near * crew->radius + order.standoff) {
        return false;
    }
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    double reach = 2 * crew->radius + hulls->largest_radius;
    ef_hull_range range = ef_hulls_near(hulls, order.goal, order.goal, reach);
    for (const ef_hull_entry *entry = range.begin; entry < range.end; entry++) {
        const ef_crew *other = &crew->brain->crews[entry->tank];
        if (ef_distance(entry->position, order.goal) < ef_lane_between(crew, other) &&
            other != crew && ef_crew_is_alive(other) && ef_crew_knows_of(crew, other) &&
            is_parked(other, crew) &&
            !(ef_crew_is_friend(crew, other->team) && ef_is_yielding(other))) {
            return true;
        }
    }
    return false;
}

// For a tank that can neither drive on nor get round `blocker` where it is.
static void deal_with(ef_crew *crew, ef_crew *blocker, ef_order order) {
    if (is_parked(blocker, crew) && is_crowded_out(crew, order)) {
        settle(crew, order, RETRY_TIME);
        return;
    }
    crew->waits_for = blocker->index;
    if (!is_roadblock(blocker, crew) &&
        (!ef_can_be_asked(blocker, crew) || ef_negotiate(crew, blocker))) {
        return;
    }
    if (ef_is_yielding(crew)) {
        ef_seek_other_refuge(crew, blocker);
    } else if (ef_navigator_go_round(crew, blocker, order.goal)) {
        crew->waits_for = -1;
        crew->stalled = 0;
        crew->driver->passing_goal = EF_NOWHERE;
    } else {
        settle(crew, order, RETRY_TIME);
    }
}

// A teammate that is crossing its way is let by. Anything else is driven round, if there is room.
static bool lets_by(const ef_crew *crew, const ef_crew *other) {
    double closing = ef_dot(other->travel, crew->travel);
    return ef_crew_is_friend(crew, other->team) && !ef_is_absent(other->goal) &&
           fabs(closing) < 0.6 && other->waits_for < 0 && !ef_holds_its_ground(other);
}

// Nobody waits its turn in a fight.
static bool takes_turns(const ef_crew *crew) {
    return crew->platoon->tactics->right_of_way && !ef_is_yielding(crew) &&
           ef_crew_time(crew) >= crew->platoon->deployed_until;
}

// Passing must bring it nearer in the end, or it could circle a crowd for ever.
static ef_vec2 try_passing(const ef_traffic *traffic, const ef_crew *blocker) {
    const ef_crew *crew = traffic->crew;
    driver *own = crew->driver;
    double left = ef_remaining_distance(crew);
    if (!(ef_distance(crew->goal, own->passing_goal) < crew->radius) ||
        left < own->least_left - STOP_DISTANCE * crew->radius) {
        own->passing_goal = crew->goal;
        own->least_left = left;
        own->passed = 0;
    }
    if (own->passed > LONGEST_PASS * crew->radius) {
        return EF_NOWHERE;
    }
    own->passed += fabs(own->speed) * crew->brain->clock->interval;
    ef_vec2 course = own->speed == 0 ? ef_crew_facing(crew) : ef_normalize(own->wanted_velocity);
    return ef_traffic_pass(traffic, blocker, course);
}

// Returns the direction to drive in, and lowers `speed` or sets `holder` as the traffic demands.
static ef_vec2 find_gap(const ef_traffic *traffic, double reach, double *speed, ef_crew **holder) {
    const ef_crew *crew = traffic->crew;
    ef_blocker ahead = ef_traffic_find_blocker(traffic, crew->travel, reach);
    ef_vec2 direction = crew->travel;
    if (ahead.other) {
        ef_vec2 round = lets_by(crew, ahead.other) ? EF_NOWHERE : try_passing(traffic, ahead.other);
        // A game's wrecks may be solid. It finds out by driving at one that it cannot go round.
        if (!ef_is_absent(round)) {
            direction = round;
        } else if (ef_crew_is_alive(ahead.other)) {
            *speed = ef_min(*speed, 2 * ef_max(ahead.run - crew->radius / 4, 0) / ARRIVAL_TIME);
            *holder = ahead.run < CLOSED_UP * crew->radius ? ahead.other : NULL;
        }
    }
    *speed = ef_traffic_speed(traffic, direction, *speed, holder);
    if (!*holder && crew->stalled > STALL_TIME) {
        *holder = ef_traffic_find_contact(traffic, direction);
    }
    return direction;
}

static void travel(ef_crew *crew, ef_order order, ef_leg leg) {
    ef_traffic traffic;
    ef_traffic_find_neighbors(&traffic, crew, leg.origin);
    ef_crew *first = takes_turns(crew) ? ef_traffic_whose_turn(&traffic, leg.point) : NULL;
    if (first && !ef_waits_on(first, crew)) {
        crew->waits_for = first->index;
        crew->behavior = EF_QUEUEING;
        head_along(crew, crew->travel, 0, 0, order.reverses);
        return;
    }
    double run = ef_distance(crew->tank.position, leg.point) + order.pace * ARRIVAL_TIME;
    double remaining = ef_remaining_distance(crew) - order.standoff + order.pace * ARRIVAL_TIME;
    double speed = ef_min(ef_max(remaining, crew->radius) / ARRIVAL_TIME,
                          ef_min(order.speed_limit, crew->design->top_speed));
    double reach = ef_min(ef_min(LOOKAHEAD * crew->radius, remaining), run + crew->radius);
    ef_crew *holder = NULL;
    ef_vec2 direction = find_gap(&traffic, reach, &speed, &holder);
    bool backs_aside = ef_is_yielding(crew) && crew->design->reverse_speed > 0 &&
                       remaining < SHORT_MOVE * crew->radius &&
                       ef_dot(direction, ef_crew_facing(crew)) < 0;
    head_along(crew, direction, speed, run, order.reverses || backs_aside);
    if (holder) {
        bool queues = ef_has_trait(holder->behavior, EF_WAITS_IN_LINE) && !ef_is_yielding(crew);
        crew->behavior = queues ? EF_QUEUEING : crew->behavior;
        deal_with(crew, holder, order);
    }
}

static void move_exactly(ef_crew *crew, ef_order order) {
    ef_vec2 offset = ef_sub(order.goal, crew->tank.position);
    double distance = ef_length(offset);
    crew->goal = order.goal;
    crew->travel = ef_normalize(offset);
    ef_navigator_go_straight(crew, order.goal);
    head_along(crew, crew->travel, 2 * distance / ARRIVAL_TIME + CREEP * crew->radius, distance,
               order.reverses);
}

static void watch_progress(ef_crew *crew) {
    driver *own = crew->driver;
    // A slow tank is not stuck, nor one that is easing up to its goal.
    double pace = ef_min(ef_max(own->run / ARRIVAL_TIME, crew->radius), crew->design->top_speed);
    double stride =
        ef_min(crew->radius / 2, (own->speed == 0 ? crew->design->top_speed : pace) / 4);
    if (ef_is_absent(crew->goal) || ef_distance(crew->tank.position, own->anchor) >= stride) {
        own->anchor = crew->tank.position;
        crew->stalled = 0;
    } else {
        double interval = crew->brain->clock->interval;
        bool pivots =
            own->speed != 0 && fabs(ef_wrap_angle(own->course - crew->tank.heading)) > LINED_UP;
        crew->stalled += pivots ? 0 : interval;
    }
}

// Returns whether it is on its way. Otherwise it stands.
static bool set_out(ef_crew *crew, ef_order order, ef_leg *leg) {
    driver *own = crew->driver;
    if (ef_driver_has_settled(crew, order.goal) && ef_crew_time(crew) < own->retry_at) {
        stand(crew, order.face);
        return false;
    }
    // Once it leaves for another goal, the one that it settled short of is worth a new try.
    own->settled_goal = ef_is_absent(order.goal) ? own->settled_goal : EF_NOWHERE;
    crew->waits_for = -1;
    double slack = ef_is_absent(crew->goal) ? START_DISTANCE : STOP_DISTANCE;
    double remaining =
        ef_distance(crew->tank.position, order.goal) - order.standoff + order.pace * ARRIVAL_TIME;
    if (!(remaining > slack * crew->radius)) {
        ef_navigator_forget_roadblocks(crew);
        own->passing_goal = EF_NOWHERE;
        stand(crew, order.face);
        return false;
    }
    *leg =
        ef_navigator_next_leg(crew, order.goal, order.in_file ? ef_leader_of(crew->platoon) : NULL);
    if (ef_is_absent(leg->point)) {
        settle(crew, order, FOREVER);
        return false;
    }
    crew->goal = order.goal;
    crew->travel = direction_of(crew, *leg);
    return true;
}

static void take_refuge(ef_crew *crew, ef_vec2 refuge) {
    ef_order order = ef_order_to_drive(EF_MAKING_WAY, refuge);
    crew->behavior = EF_MAKING_WAY;
    ef_leg leg;
    if (set_out(crew, order, &leg)) {
        travel(crew, order, leg);
    } else {
        crew->behavior = EF_QUEUEING;
    }
}

void ef_driver_obey(ef_crew *crew, ef_order order) {
    watch_progress(crew);
    crew->behavior = order.activity;
    // A path to the leader's goal and one to a slot are no use for each other.
    if (crew->in_file != order.in_file && !ef_is_yielding(crew)) {
        ef_navigator_drop_path(crew);
    }
    crew->in_file = order.in_file;
    order.reverses &= crew->design->reverse_speed > 0;
    crew->driver->is_exact = false;
    ef_vec2 refuge = ef_review_yield(crew);
    ef_leg leg;
    if (crew->design->top_speed == 0) {
        stand(crew, order.face);
    } else if (!ef_is_absent(refuge)) {
        take_refuge(crew, refuge);
    } else if (order.is_exact) {
        crew->driver->is_exact = true;
        crew->waits_for = -1;
        move_exactly(crew, order);
    } else if (set_out(crew, order, &leg)) {
        if (takes_turns(crew) && ef_yield_to_oncoming(crew)) {
            take_refuge(crew, crew->goal);
        } else {
            travel(crew, order, leg);
        }
    }
}

void ef_driver_hold_course(ef_crew *crew, double heading, bool backs) {
    driver *own = crew->driver;
    const ef_tank_design *design = crew->design;
    backs &= design->reverse_speed > 0;
    own->course = isnan(heading) ? crew->tank.heading : ef_wrap_angle(heading + backs * EF_PI);
    own->speed = isnan(heading) ? 0 : (backs ? -design->reverse_speed : design->top_speed);
    own->run = EF_MAX_COORDINATE;
}

void ef_driver_steer(const ef_crew *crew, ef_controls *controls) {
    const driver *own = crew->driver;
    const ef_tank_design *design = crew->design;
    // It must not overshoot even if the next frame is a long one.
    double horizon = ef_max(STEERING_TIME, crew->brain->clock->long_frame);
    double error = ef_wrap_angle(own->course - crew->tank.heading);
    controls->steer =
        fabs(error) > ON_COURSE ? ef_clamp(error / (design->turn_rate * horizon), -1, 1) : 0;
    if (own->speed == 0) {
        return;
    }
    double share = ef_clamp((PIVOT_ERROR - fabs(error)) * (1 / (PIVOT_ERROR - LINED_UP)), 0, 1);
    double speed = ef_min(fabs(own->speed), own->run / horizon) * share;
    // It would swing wide of so near a goal if it drove before it was lined up.
    if (own->is_exact && fabs(error) > LINED_UP) {
        speed = ef_min(speed, CREEP * crew->radius);
    }
    controls->throttle = ef_clamp(
        own->speed < 0 ? -speed / design->reverse_speed : speed / design->top_speed, -1, 1);
}
