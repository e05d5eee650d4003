// The driver: turns an order into a course and a speed until the next think.
#include "battle/battle_traffic.h"

// In radii. A tank stops this near to its goal, and starts again only when it is this far off.
#define STOP_DISTANCE 0.25
#define START_DISTANCE 0.9
#define LOOKAHEAD 2.5
#define CLOSE 6.0

// In seconds.
#define ARRIVAL_TIME 1.0 // It drives at the speed that would get it there in this time.
#define ASK_AFTER 0.8    // Held up this long, it asks for way even if it could still swerve;
#define STUCK_AFTER 4.0  // and after this long it backs off at random,
#define DODGE_TIME 1.6   // for this long.
#define WAIT_BEHIND 2.0  // How long it waits behind a teammate that is fighting.
#define LONGEST_QUEUE 6.0
#define FOREVER 1e9

#define LINED_UP 0.2 // Radians off its course within which a tank is no longer pivoting.

bool ef_has_settled(const ef_battle *battle, const ef_tank *tank, ef_vec2 goal) {
    return battle->now < tank->settled_until &&
           ef_distance(goal, tank->settled_goal) < 1.5 * ef_radius_of(battle, tank);
}

static void stand(ef_tank *tank, double face) {
    tank->goal = EF_NOWHERE;
    tank->course = face;
    tank->wanted_speed = 0;
    tank->stalled = 0;
    tank->swerve = 0;
    if (tank->behavior == EF_ADVANCING) {
        tank->behavior = EF_HOLDING;
    }
}

static void settle(const ef_battle *battle, ef_tank *tank, ef_order order, double seconds) {
    tank->settled_goal = order.goal;
    tank->settled_until = battle->now + seconds;
    tank->waypoint = -1;
    stand(tank, order.face);
}

// A negative speed backs along `direction`.
static void head_along(ef_tank *tank, ef_vec2 direction, double speed) {
    ef_vec2 nose = speed < 0 ? ef_scale(direction, -1) : direction;
    tank->course = ef_atan2(nose.y, nose.x);
    tank->wanted_speed = speed;
}

// A short move, forward or backward as needs less turning.
static void shuffle(const ef_traffic *traffic, ef_vec2 direction) {
    ef_tank *tank = traffic->tank;
    const ef_tank_design *design = &ef_platoon_of(traffic->battle, tank)->tank;
    tank->behavior = EF_MAKING_WAY;
    tank->waypoint = -1;
    if (ef_is_absent(direction)) {
        stand(tank, tank->heading);
        return;
    }
    bool backs = ef_dot(direction, tank->facing) < 0 && design->reverse_speed > 0;
    head_along(tank, direction, backs ? -design->reverse_speed : 0.7 * design->top_speed);
    tank->travel = direction;
    tank->goal = ef_advance(tank->position, direction, 2 * traffic->radius);
    ef_tank *blocker = ef_find_blocker(traffic, direction, traffic->radius);
    if (blocker) {
        ef_ask_for_way(traffic, blocker);
    }
}

static bool is_fighting(const ef_tank *tank) {
    return tank->behavior == EF_PINNED || tank->behavior == EF_HEDGEHOG ||
           ((tank->behavior == EF_COVERING || tank->behavior == EF_ATTACKING) &&
            ef_is_absent(tank->goal));
}

// Backing off and making way come before its own order. Returns whether it is doing either.
static bool gives_way(ef_battle *battle, ef_tank *tank, bool was_queueing) {
    bool yields = tank->yields_to >= 0 && battle->now < tank->yield_until && !is_fighting(tank);
    bool is_stuck =
        (tank->stalled > STUCK_AFTER && !was_queueing) || tank->motionless > LONGEST_QUEUE + 1;
    if (!yields && !is_stuck && battle->now >= tank->dodge_until) {
        return false;
    }
    ef_traffic traffic;
    ef_look_around(&traffic, battle, tank, ef_free_origin(battle, tank));
    if (is_stuck) {
        ef_vec2 way = ef_way_out(&traffic);
        tank->stalled = tank->motionless = 0;
        tank->swerve = 0;
        tank->dodge = ef_is_absent(way) ? ef_scale(tank->facing, -1) : way;
        tank->dodge_until = battle->now + DODGE_TIME;
    }
    if (battle->now < tank->dodge_until) {
        shuffle(&traffic, tank->dodge);
        return true;
    }
    const ef_tank *asker = &battle->tanks[tank->yields_to];
    ef_vec2 offset = ef_sub(tank->position, asker->position);
    // It stays out of the way until the asker is past.
    if (asker->alive && !ef_is_absent(asker->goal) && asker->speed > 0 &&
        ef_dot(offset, asker->travel) > 0 && ef_length(offset) < 4 * traffic.radius) {
        tank->yield_until = ef_max(tank->yield_until, battle->now + 2 * ef_think_seconds(battle));
    }
    shuffle(&traffic, ef_way_aside(&traffic, asker));
    return true;
}

// Returns the direction to take, or absent to stop where it is.
static ef_vec2 get_past(const ef_traffic *traffic, ef_tank *blocker, ef_order order) {
    ef_battle *battle = traffic->battle;
    ef_tank *tank = traffic->tank;
    double apart = traffic->radius + ef_radius_of(battle, blocker);
    // It can see an enemy's speed, but not its orders.
    bool is_enemy = blocker->team != tank->team;
    bool is_parked = blocker->speed == 0 && (is_enemy || ef_is_absent(blocker->goal));
    bool near_goal = ef_distance(tank->position, order.goal) < 2.5 * apart + order.standoff;
    if (is_parked && (ef_distance(blocker->position, order.goal) < apart ||
                      (near_goal && tank->stalled > STUCK_AFTER / 2))) {
        if (ef_distance(tank->position, blocker->position) < apart + traffic->radius) {
            settle(battle, tank, order, order.behavior == EF_ATTACKING ? WAIT_BEHIND : FOREVER);
            return EF_NOWHERE;
        }
        return tank->travel;
    }
    ef_vec2 direction = ef_swerve(traffic, tank->travel, blocker);
    bool is_fixed = ef_platoon_of(battle, blocker)->tank.top_speed == 0;
    if (is_enemy || is_fixed || is_fighting(blocker) || blocker->manual) {
        if (ef_is_absent(direction) && tank->stalled > ASK_AFTER) {
            settle(battle, tank, order, WAIT_BEHIND);
        }
    } else if (ef_is_absent(direction) || tank->stalled > ASK_AFTER) {
        ef_ask_for_way(traffic, blocker);
    }
    return direction;
}

// Nobody queues in a crossfire, for long under fire, or for ever.
static bool takes_turns(const ef_battle *battle, ef_tank *tank, bool was_queueing) {
    bool in_action = tank->behavior == EF_ATTACKING || tank->behavior == EF_HOOKING;
    if (was_queueing && tank->stalled > (in_action ? WAIT_BEHIND : LONGEST_QUEUE)) {
        tank->barges_until = battle->now + 2 * WAIT_BEHIND;
    }
    return battle->now >= tank->barges_until && tank->behavior != EF_ESCAPING &&
           tank->behavior != EF_COVERING;
}

static void travel(ef_battle *battle, ef_tank *tank, ef_order order, ef_leg leg,
                   bool was_queueing) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    ef_traffic traffic;
    ef_look_around(&traffic, battle, tank, leg.origin);
    double distance = ef_distance(tank->position, leg.point);
    double way_left = leg.is_last ? distance : ef_distance(tank->position, order.goal) + distance;
    double speed = ef_max((way_left - order.standoff) / ARRIVAL_TIME + order.pace, traffic.radius);
    speed = ef_min(ef_min(speed, order.speed_limit), design->top_speed);
    tank->goal = order.goal;
    tank->travel = ef_normalize(ef_sub(leg.point, leg.origin));

    bool queues = takes_turns(battle, tank, was_queueing) && ef_must_wait(&traffic, leg.point);
    ef_vec2 direction = queues ? EF_NOWHERE : tank->travel;
    double reach = ef_min(LOOKAHEAD * traffic.radius, way_left - order.standoff + order.pace);
    ef_tank *blocker = queues ? NULL : ef_find_blocker(&traffic, direction, reach);
    if (blocker) {
        direction = get_past(&traffic, blocker, order);
    } else if (!ef_find_blocker(&traffic, tank->travel, 2 * reach)) {
        tank->swerve = 0;
    }
    if (ef_is_absent(tank->goal)) {
        return;
    }
    if (ef_is_absent(direction)) {
        head_along(tank, tank->travel, 0);
    } else {
        head_along(tank, direction, ef_speed_in_traffic(&traffic, direction, speed, &queues));
    }
    if (queues) {
        tank->behavior = EF_QUEUEING;
    } else if (was_queueing) {
        tank->stalled = 0;
    }
}

// The hedgehog's legs are short and straight, and end hard by an obstacle.
static void back_up(const ef_battle *battle, ef_tank *tank, ef_order order) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    ef_vec2 offset = ef_sub(order.goal, tank->position);
    double speed = 2 * ef_length(offset) / ARRIVAL_TIME + 1;
    tank->goal = order.goal;
    tank->travel = ef_normalize(offset);
    tank->waypoint = -1;
    head_along(tank, tank->travel,
               order.reverses ? -ef_min(speed, design->reverse_speed)
                              : ef_min(speed, design->top_speed));
    // It only creeps until it is lined up, or it would swing wide of so near a goal.
    if (fabs(ef_wrap_angle(tank->course - tank->heading)) > LINED_UP) {
        tank->wanted_speed = ef_clamp(tank->wanted_speed, -1, 1);
    }
}

static void watch_progress(const ef_battle *battle, ef_tank *tank) {
    // A slow tank is not stuck, so the yardstick is its own speed if that is less.
    double stride =
        ef_min(ef_radius_of(battle, tank) / 2, ef_platoon_of(battle, tank)->tank.top_speed / 4);
    if (ef_is_absent(tank->goal) || ef_distance(tank->position, tank->anchor) >= stride) {
        tank->anchor = tank->position;
        tank->stalled = tank->motionless = 0;
    } else {
        bool pivots =
            tank->wanted_speed != 0 && fabs(ef_wrap_angle(tank->course - tank->heading)) > LINED_UP;
        tank->stalled += pivots ? 0 : ef_think_seconds(battle);
        tank->motionless += ef_think_seconds(battle);
    }
}

// Whether it has jostled for long enough round a goal that is not moving.
static bool is_crowded_out(const ef_battle *battle, ef_tank *tank, ef_order order, ef_leg leg) {
    double radius = ef_radius_of(battle, tank);
    double top_speed = ef_platoon_of(battle, tank)->tank.top_speed;
    bool is_close =
        leg.is_last && ef_distance(tank->position, order.goal) < CLOSE * radius + order.standoff;
    if (!is_close || ef_distance(order.goal, tank->circled_goal) > radius) {
        tank->circled_goal = order.goal;
        tank->circling = 0;
    }
    tank->circling += ef_think_seconds(battle);
    return order.behavior != EF_ATTACKING &&
           tank->circling > STUCK_AFTER + 2 * CLOSE * radius / top_speed;
}

void ef_drive(ef_battle *battle, ef_tank *tank, ef_order order) {
    bool was_queueing = tank->behavior == EF_QUEUEING;
    watch_progress(battle, tank);
    tank->behavior = order.behavior;
    if (ef_platoon_of(battle, tank)->tank.top_speed == 0) {
        stand(tank, order.face);
        return;
    }
    if (gives_way(battle, tank, was_queueing)) {
        return;
    }
    // Once it leaves for another goal, the one that it settled short of is worth a new try.
    if (!ef_is_absent(order.goal) && !ef_has_settled(battle, tank, order.goal)) {
        tank->settled_until = 0;
    }
    if (order.behavior == EF_HEDGEHOG && !ef_is_absent(order.goal)) {
        back_up(battle, tank, order);
        return;
    }
    double slack = ef_is_absent(tank->goal) ? START_DISTANCE : STOP_DISTANCE;
    double way_left =
        ef_distance(tank->position, order.goal) - order.standoff + order.pace * ARRIVAL_TIME;
    if (!(way_left > slack * ef_radius_of(battle, tank)) ||
        ef_has_settled(battle, tank, order.goal)) {
        tank->waypoint = -1;
        tank->circling = 0;
        stand(tank, order.face);
        return;
    }
    ef_leg leg = ef_next_leg(battle, tank, order.goal);
    if (ef_is_absent(leg.point) || is_crowded_out(battle, tank, order, leg)) {
        settle(battle, tank, order, FOREVER);
    } else {
        travel(battle, tank, order, leg, was_queueing);
    }
}
