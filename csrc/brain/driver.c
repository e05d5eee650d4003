#include "brain/driver.h"

#include "brain/navigator.h"
#include "brain/traffic.h"

// These distances are in radii of the tank.
#define STOP_DISTANCE 0.25 // It stops this near to its goal,
#define START_DISTANCE 0.9 // and starts again only when it is this far off.
#define LOOKAHEAD 2.5      // It steers round tanks within this.
#define NEAR_ENOUGH 3.0
#define CLOSE 6.0   // Within this of its goal, it may give up if it is crowded out.
#define CREEP 0.025 // A second, while it lines up for an exact move.

// These times are in seconds.
#define ARRIVAL_TIME 1.0  // It drives at the speed that would get it there in this time.
#define STEERING_TIME 0.1 // It turns at the rate that would put it on course in this time.
#define ASK_AFTER 0.8     // Held up this long, it asks for way even if it could still swerve.
#define STUCK_AFTER 4.0   // Held up this long, it backs off at random
#define BACK_OFF_TIME 1.6 // for this long.
#define WAIT_BEHIND 2.0   // How long it waits behind a teammate that is fighting.
#define LONGEST_QUEUE 6.0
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
    double settled_until;
    ef_vec2 anchor;    // Where it was when it last made progress.
    double motionless; // The time since then. Unlike `stalled`, it counts pivots and queues too.
    ef_vec2 circled_goal;
    double closest, circling; // How near it has come to that goal, and how long ago that was.
    double barges_until;      // It has waited its turn for too long.
    ef_vec2 back_off;
    double back_off_until;
} driver;

static const ef_field fields[] = {
    {EF_FIELD(driver, course, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(driver, speed, EF_REAL)},
    {EF_FIELD(driver, wanted_velocity, EF_REAL)},
    {EF_FIELD(driver, run, EF_REAL)},
    {EF_FIELD(driver, is_exact, EF_FLAG)},
    {EF_FIELD(driver, settled_goal, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(driver, settled_at, EF_REAL)},
    {EF_FIELD(driver, settled_until, EF_REAL)},
    {EF_FIELD(driver, anchor, EF_REAL)},
    {EF_FIELD(driver, motionless, EF_REAL)},
    {EF_FIELD(driver, circled_goal, EF_REAL)},
    {EF_FIELD(driver, closest, EF_REAL)},
    {EF_FIELD(driver, circling, EF_REAL)},
    {EF_FIELD(driver, barges_until, EF_REAL)},
    {EF_FIELD(driver, back_off, EF_REAL), 0, EF_UNIT_LENGTH},
    {EF_FIELD(driver, back_off_until, EF_REAL)},
};

const ef_layout ef_driver_layout = EF_TANK_LAYOUT("drivers", driver, fields);

bool ef_driver_has_settled(const ef_crew *crew, ef_vec2 goal) {
    const driver *own = crew->driver;
    return ef_crew_time(crew) < own->settled_until &&
           ef_distance(goal, own->settled_goal) < 1.5 * crew->radius &&
           ef_distance(crew->tank.position, own->settled_at) < CLOSE * crew->radius;
}

bool ef_driver_is_near(const ef_crew *crew, ef_vec2 goal) {
    return ef_distance(crew->tank.position, goal) < NEAR_ENOUGH * crew->radius ||
           ef_driver_has_settled(crew, goal);
}

static void stand(ef_crew *crew, double face) {
    driver *own = crew->driver;
    own->course = isnan(face) ? crew->tank.heading : face;
    own->speed = 0;
    own->wanted_velocity = (ef_vec2){0, 0};
    crew->goal = EF_NOWHERE;
    crew->stalled = 0;
    ef_traffic_end_swerve(crew);
    if (crew->behavior == EF_ADVANCING) {
        crew->behavior = EF_HOLDING;
    }
}

void ef_driver_let_go(ef_crew *crew) {
    crew->driver->settled_until = crew->driver->back_off_until = 0;
    ef_navigator_drop_path(crew);
    stand(crew, EF_NAN);
}

static void settle(ef_crew *crew, ef_order order, double seconds) {
    crew->driver->settled_goal = order.goal;
    crew->driver->settled_at = crew->tank.position;
    crew->driver->settled_until = ef_crew_time(crew) + seconds;
    ef_navigator_drop_path(crew);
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

// A short move, forward or backward as needs less turning.
static void shuffle(const ef_traffic *traffic, ef_vec2 direction) {
    ef_crew *crew = traffic->crew;
    crew->behavior = EF_MAKING_WAY;
    ef_navigator_drop_path(crew);
    if (ef_is_absent(direction)) {
        stand(crew, EF_NAN);
        return;
    }
    bool backs = ef_dot(direction, ef_crew_facing(crew)) < 0 && crew->design->reverse_speed > 0;
    double run = 2 * crew->radius;
    head_along(crew, direction, backs ? EF_INF : 0.7 * crew->design->top_speed, run, backs);
    crew->travel = direction;
    crew->goal = ef_advance(crew->tank.position, direction, run);
    ef_crew *blocker = ef_traffic_find_blocker(traffic, direction, crew->radius);
    if (blocker) {
        ef_traffic_ask_for_way(traffic, blocker);
    }
}

static bool is_fighting(const ef_crew *crew) {
    return crew->behavior == EF_PINNED || crew->behavior == EF_HEDGEHOG ||
           ((crew->behavior == EF_COVERING || crew->behavior == EF_ATTACKING) &&
            ef_is_absent(crew->goal));
}

// Backing off and making way come before its own order. Returns whether it is doing either.
static bool gives_way(ef_crew *crew, bool was_queueing) {
    driver *own = crew->driver;
    double now = ef_crew_time(crew);
    bool yields = ef_traffic_is_yielding(crew) && !is_fighting(crew);
    bool is_stuck =
        (crew->stalled > STUCK_AFTER && !was_queueing) || own->motionless > LONGEST_QUEUE + 1;
    if (!yields && !is_stuck && now >= own->back_off_until) {
        return false;
    }
    ef_traffic traffic;
    ef_traffic_survey(&traffic, crew, ef_crew_origin(crew));
    if (is_stuck) {
        ef_vec2 way = ef_traffic_way_out(&traffic);
        crew->stalled = own->motionless = 0;
        ef_traffic_end_swerve(crew);
        own->back_off = ef_is_absent(way) ? ef_scale(ef_crew_facing(crew), -1) : way;
        own->back_off_until = now + BACK_OFF_TIME;
    }
    shuffle(&traffic, now < own->back_off_until ? own->back_off : ef_traffic_way_aside(&traffic));
    return true;
}

// Returns the direction to take, or absent to stop where it is.
static ef_vec2 get_past(const ef_traffic *traffic, ef_crew *blocker, ef_order order) {
    ef_crew *crew = traffic->crew;
    double apart = traffic->radius + blocker->radius;
    // It can see an enemy's speed, but not its orders.
    bool is_enemy = blocker->team != crew->team;
    bool is_parked = ef_crew_is_still(blocker) && (is_enemy || ef_is_absent(blocker->goal));
    bool near_goal = ef_distance(crew->tank.position, order.goal) < 2.5 * apart + order.standoff;
    if (is_parked && (ef_distance(blocker->tank.position, order.goal) < apart ||
                      (near_goal && crew->stalled > STUCK_AFTER / 2))) {
        if (ef_distance(crew->tank.position, blocker->tank.position) < apart + traffic->radius) {
            settle(crew, order, order.activity == EF_ATTACKING ? WAIT_BEHIND : FOREVER);
            return EF_NOWHERE;
        }
        return crew->travel;
    }
    ef_vec2 direction = ef_traffic_swerve(traffic, crew->travel, blocker);
    bool is_fixed = blocker->design->top_speed == 0;
    if (is_enemy || is_fixed || is_fighting(blocker) || blocker->manual) {
        if (ef_is_absent(direction) && crew->stalled > ASK_AFTER) {
            settle(crew, order, WAIT_BEHIND);
        }
    } else if (ef_is_absent(direction) || crew->stalled > ASK_AFTER) {
        ef_traffic_ask_for_way(traffic, blocker);
    }
    return direction;
}

// Nobody queues in a crossfire, for long under fire, or for ever.
static bool takes_turns(ef_crew *crew, bool was_queueing) {
    bool in_action = crew->behavior == EF_ATTACKING || crew->behavior == EF_HOOKING;
    if (was_queueing && crew->stalled > (in_action ? WAIT_BEHIND : LONGEST_QUEUE)) {
        crew->driver->barges_until = ef_crew_time(crew) + 2 * WAIT_BEHIND;
    }
    return ef_crew_time(crew) >= crew->driver->barges_until && crew->behavior != EF_ESCAPING &&
           crew->behavior != EF_COVERING;
}

// A game's wrecks may be solid, so it goes round one if there is room, and over it if not.
static ef_vec2 avoid_wrecks(const ef_traffic *traffic, ef_vec2 goal, double reach) {
    ef_crew *crew = traffic->crew;
    const ef_crew *wreck = ef_traffic_find_wreck(traffic, crew->travel, reach);
    if (wreck && ef_distance(wreck->tank.position, goal) > crew->radius + wreck->radius) {
        ef_vec2 direction = ef_traffic_swerve(traffic, crew->travel, wreck);
        return ef_is_absent(direction) ? crew->travel : direction;
    }
    if (!ef_traffic_find_blocker(traffic, crew->travel, 2 * reach)) {
        ef_traffic_end_swerve(crew);
    }
    return crew->travel;
}

// A tank that is too near to a wall, or in it, makes for its leg at a slant.
static ef_vec2 direction_of(const ef_crew *crew, ef_leg leg) {
    ef_vec2 along = ef_normalize(ef_sub(leg.point, leg.origin));
    if (ef_distance(crew->tank.position, leg.origin) <= 2 * ef_path_margin(crew->design)) {
        return along;
    }
    double ahead = ef_min(ef_distance(leg.origin, leg.point), crew->radius);
    return ef_normalize(ef_sub(ef_advance(leg.origin, along, ahead), crew->tank.position));
}

static void travel(ef_crew *crew, ef_order order, ef_leg leg, bool was_queueing) {
    ef_traffic traffic;
    ef_traffic_survey(&traffic, crew, leg.origin);
    ef_vec2 at = crew->tank.position;
    double distance = ef_distance(at, leg.point);
    double way_left = (leg.is_last ? 0 : ef_distance(at, order.goal)) + distance - order.standoff;
    double speed = ef_max(way_left / ARRIVAL_TIME + order.pace, crew->radius / ARRIVAL_TIME);
    speed = ef_min(ef_min(speed, order.speed_limit), crew->design->top_speed);
    crew->goal = order.goal;
    crew->travel = direction_of(crew, leg);

    bool queues = takes_turns(crew, was_queueing) && ef_traffic_must_wait(&traffic, leg.point);
    ef_vec2 direction = EF_NOWHERE;
    if (!queues) {
        double reach = ef_min(LOOKAHEAD * crew->radius, way_left + order.pace * ARRIVAL_TIME);
        ef_crew *blocker = ef_traffic_find_blocker(&traffic, crew->travel, reach);
        direction = blocker ? get_past(&traffic, blocker, order)
                            : avoid_wrecks(&traffic, order.goal, reach);
    }
    if (ef_is_absent(crew->goal)) {
        return;
    }
    if (ef_is_absent(direction)) {
        head_along(crew, crew->travel, 0, 0, order.reverses);
    } else {
        speed = ef_traffic_speed(&traffic, direction, speed, &queues);
        head_along(crew, direction, speed, distance + order.pace * ARRIVAL_TIME, order.reverses);
    }
    if (queues) {
        crew->behavior = EF_QUEUEING;
    } else if (was_queueing) {
        crew->stalled = 0;
    }
}

static void move_exactly(ef_crew *crew, ef_order order) {
    ef_vec2 offset = ef_sub(order.goal, crew->tank.position);
    double distance = ef_length(offset);
    crew->goal = order.goal;
    crew->travel = ef_normalize(offset);
    ef_navigator_drop_path(crew);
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
        crew->stalled = own->motionless = 0;
    } else {
        double interval = crew->brain->clock->interval;
        bool pivots =
            own->speed != 0 && fabs(ef_wrap_angle(own->course - crew->tank.heading)) > LINED_UP;
        crew->stalled += pivots ? 0 : interval;
        own->motionless += interval;
    }
}

// Whether it has jostled for long enough round a goal that is not moving.
static bool is_crowded_out(ef_crew *crew, ef_order order, ef_leg leg) {
    driver *own = crew->driver;
    double distance = ef_distance(crew->tank.position, order.goal);
    bool is_close = leg.is_last && distance < CLOSE * crew->radius + order.standoff;
    if (!is_close || ef_distance(order.goal, own->circled_goal) > crew->radius ||
        distance < own->closest - STOP_DISTANCE * crew->radius) {
        own->circled_goal = order.goal;
        own->closest = distance;
        own->circling = 0;
    }
    own->circling += crew->brain->clock->interval;
    return order.activity != EF_ATTACKING &&
           own->circling > STUCK_AFTER + ef_crew_driving_time(crew, CLOSE * crew->radius);
}

void ef_driver_obey(ef_crew *crew, ef_order order) {
    driver *own = crew->driver;
    bool was_queueing = crew->behavior == EF_QUEUEING;
    watch_progress(crew);
    crew->behavior = order.activity;
    crew->in_file = order.in_file;
    order.reverses &= crew->design->reverse_speed > 0;
    own->is_exact = false;
    if (crew->design->top_speed == 0) {
        stand(crew, order.face);
        return;
    }
    if (gives_way(crew, was_queueing)) {
        return;
    }
    // Once it leaves for another goal, the one that it settled short of is worth a new try.
    bool has_settled = ef_driver_has_settled(crew, order.goal);
    if (!ef_is_absent(order.goal) && !has_settled) {
        own->settled_until = 0;
    }
    if (order.is_exact) {
        own->is_exact = true;
        move_exactly(crew, order);
        return;
    }
    double slack = ef_is_absent(crew->goal) ? START_DISTANCE : STOP_DISTANCE;
    double way_left =
        ef_distance(crew->tank.position, order.goal) - order.standoff + order.pace * ARRIVAL_TIME;
    if (!(way_left > slack * crew->radius) || has_settled) {
        ef_navigator_drop_path(crew);
        own->circling = 0;
        stand(crew, order.face);
        return;
    }
    ef_leg leg = ef_navigator_next_leg(crew, order.goal);
    if (ef_is_absent(leg.point) || is_crowded_out(crew, order, leg)) {
        settle(crew, order, FOREVER);
    } else {
        travel(crew, order, leg, was_queueing);
    }
}

void ef_driver_steer(const ef_crew *crew, ef_controls *controls) {
    const driver *own = crew->driver;
    const ef_tank_design *design = crew->design;
    // It must not overshoot even if the next frame is a long one.
    double horizon = ef_max(STEERING_TIME, crew->brain->clock->long_frame);
    double error = own->course - crew->tank.heading;
    error = fabs(error) > EF_PI ? ef_wrap_angle(error) : error;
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
