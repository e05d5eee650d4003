// Every ship that flies itself and is no fighter goes through the orbit pilot: a waypoint, or the
// car ahead, is an orbit of no radius.
#include "ship/brain/pilot.h"

#include "flight/dodge.h"

enum { BATCH = 64 };

// A trailer closes its gap to the right spacing in about this long.
#define TRAILER_SECONDS 1.0

// A slow ship settles on a circle inside its orbit. It has rejoined at this share of that circle.
#define NEARLY_SETTLED 0.9

const ef_ship_behavior ef_ship_idle = {
    {"Idle", EF_MOOD_STILL, "It has no route to fly, and has found nothing to hunt."}};
const ef_ship_behavior ef_ship_waypoints = {
    {"On its route", EF_MOOD_MOVING, "It flies to its next waypoint."}};
const ef_ship_behavior ef_ship_trail = {
    {"Trailing", EF_MOOD_MOVING, "It follows the ship ahead of it."}};
const ef_ship_behavior ef_ship_orbit = {
    {"Orbiting", EF_MOOD_MOVING,
     "It circles its target until that is in range and a pass is due."}};
const ef_ship_behavior ef_ship_attack = {
    {"Attacking", EF_MOOD_FIGHTING, "A pass is due and its target is in range, so it turns in.",
     EF_PRESSES_ON}};
const ef_ship_behavior ef_ship_break_off = {
    {"Breaking off", EF_MOOD_EVADING, "It came too close, and makes for its orbit."}};

// One row for the orbit pilot.
typedef struct {
    ef_vec3 target, drift;
    double radius, height, angular_velocity, gun_range, blend;
    ef_vec3 rock_center, rock_extents;
    ef_vec3 position;
    ef_quat orientation;
    double phase;
    ef_pilot *pilot;
} order;

static const ef_sky_rules *rules_of(const ef_pilot *pilot) {
    return pilot->brain->sky->rules;
}

// Round a target that is still.
static double cruising_speed(const ef_pilot *pilot) {
    return rules_of(pilot)->pilot[EF_PILOT_THROTTLE] * pilot->design->model.top_speed;
}

static double rejoin_distance(const ef_pilot *pilot) {
    double distance =
        rules_of(pilot)->rejoin * ef_min(pilot->design->gun.range, pilot->orbit.radius);
    double rate = fabs(pilot->orbit.angular_velocity);
    double speed = NEARLY_SETTLED * cruising_speed(pilot);
    return distance * rate > speed ? speed / rate : distance;
}

// An agile pilot that has flown through its target would loop round it for ever, so it breaks off.
// One whose orbit is within its gun's range would then turn straight back in, so it circles first.
static void time_the_passes(ef_pilot *pilot, double distance, double dt) {
    ef_orbit *orbit = &pilot->orbit;
    double clear = rejoin_distance(pilot);
    double too_near = rules_of(pilot)->break_off * pilot->design->gun.range;
    // With a long gun and a tight orbit, it would be too close wherever it flew.
    too_near = too_near < clear ? too_near : clear / 2;
    if (distance < too_near) {
        // A target that keeps brushing past must not put off the next pass for good.
        if (orbit->circling_for == 0) {
            orbit->circling_for = rules_of(pilot)->circle_time;
        }
        orbit->breaking_off = true;
    } else if (distance >= clear) {
        orbit->breaking_off = false;
    }
    if (!orbit->breaking_off) {
        orbit->circling_for = ef_max(orbit->circling_for - dt, 0);
    }
}

// The velocity of its orbit, as far as the ship allows for it.
static ef_vec3 carried_velocity(const ef_pilot *pilot, const ef_ship *prey) {
    return pilot->design->keeps_pace ? prey->velocity : EF_ZERO3;
}

// The same, as ef_orbit_pilot takes it.
static ef_vec3 drift_of(const ef_pilot *pilot, const ef_ship *prey) {
    ef_vec3 carried = carried_velocity(pilot, prey);
    // The floor keeps this finite for a ship with no speed of its own.
    double speed = ef_max(cruising_speed(pilot), 0x1p-20 * ef_vec3_length(carried));
    return ef_vec3_scale(carried, speed > 0 ? 1 / speed : 0);
}

static ef_vec3 lead_point(const ef_pilot *pilot, const ef_ship *prey) {
    const ef_machine_gun *gun = &pilot->design->gun;
    double time = ef_bullet_time(pilot, prey);
    return ef_vec3_step(prey->position, prey->velocity,
                        time * gun->bullet_speed <= gun->range ? time : 0);
}

static void hunt(ef_pilot *pilot, order *next, double dt) {
    pilot->target = ef_prey_of(pilot->brain->sky, pilot->index);
    if (pilot->target < 0) {
        return;
    }
    const ef_ship *prey = &pilot->brain->sky->ships[pilot->target];
    double distance = ef_distance_to(pilot, prey->position);
    time_the_passes(pilot, distance, dt);

    ef_orbit orbit = pilot->orbit;
    bool attacks =
        distance < pilot->design->gun.range && !orbit.breaking_off && orbit.circling_for == 0;
    pilot->behavior =
        attacks ? EF_SHIP_ATTACK : (orbit.breaking_off ? EF_SHIP_BREAK_OFF : EF_SHIP_ORBIT);
    next->target = attacks && rules_of(pilot)->lead ? lead_point(pilot, prey) : prey->position;
    // A gun points along the nose, so a pass cannot allow for drift.
    next->drift = attacks ? EF_ZERO3 : drift_of(pilot, prey);
    next->radius = orbit.radius;
    next->height = orbit.height;
    next->angular_velocity = orbit.angular_velocity;
    next->gun_range = pilot->design->gun.range;
    next->blend = attacks;
}

static ef_vec3 next_waypoint(const ef_pilot *pilot) {
    const ef_flight_plan *route = &pilot->route;
    return route->next < route->count ? pilot->brain->waypoints[route->first + route->next]
                                      : EF_NOWHERE3;
}

static ef_vec3 follow_route(ef_pilot *pilot, double dt) {
    ef_flight_plan *route = &pilot->route;
    double reach = ef_max(route->arrival_radius, ef_vec3_length(pilot->ship->velocity) * dt);
    if (ef_distance_to(pilot, next_waypoint(pilot)) <= reach) {
        ef_log_ship(pilot->brain->sky, EF_SKY_WAYPOINT, pilot->index, -1, route->next);
        route->next++;
    }
    if (route->loops && route->next >= route->count) {
        route->next = 0;
    }
    pilot->behavior = route->next < route->count ? EF_SHIP_WAYPOINTS : EF_SHIP_IDLE;
    return next_waypoint(pilot);
}

static ef_vec3 trail(ef_pilot *pilot) {
    // Close up over a car that is lost. With the head lost, the train stops.
    if (pilot->leader >= 0 && !ef_flying_pilot(pilot, pilot->leader)) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a brain has its pilots.
        pilot->leader = pilot->brain->pilots[pilot->leader].leader;
    }
    const ef_pilot *leader = ef_flying_pilot(pilot, pilot->leader);
    pilot->behavior = leader ? EF_SHIP_TRAIL : EF_SHIP_IDLE;
    return leader ? leader->ship->position : EF_NOWHERE3;
}

// The orbit pilot's nudge takes a rock for the sphere round it, which says little about a rock
// whose half diagonal is above this. Such a rock is avoided as a fighter would.
static double big_rock(const ef_pilot *pilot) {
    return 0.5 * rules_of(pilot)->pilot[EF_PILOT_AVOID_RANGE];
}

// The small rock that the orbit pilot would pick from them all: of equal threats, the first.
static void find_worst_rock(ef_pilot *pilot, order *next, ef_wide2 edge) {
    ef_sky *sky = pilot->brain->sky;
    const double *set = sky->rules->pilot;
    double range = set[EF_PILOT_AVOID_RANGE];
    ef_rock_list near = ef_rocks_near(sky, pilot->index, range);
    if (near.count == 0) {
        return;
    }
    ef_wide_observer query = {ef_splat3(next->position),
                              ef_wide_axes_of(ef_splat_quat(next->orientation)), edge,
                              ef_splat(range), ef_splat(set[EF_PILOT_AVOID_CLEARANCE])};
    double worst = 0;
    for (ef_lanes at = ef_lanes_at(0, near.count); at.count; at = ef_next_lanes(at, near.count)) {
        const uint32_t *found = near.indices + at.row;
        struct {
            ef_vec3 center, extents;
        } rocks[EF_WIDTH];
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            uint32_t rock = found[lane < at.count ? lane : 0];
            rocks[lane].center = sky->field.rocks[rock].center;
            rocks[lane].extents = sky->field.shapes[rock].extents;
        }
        ef_lanes all = {0, EF_WIDTH};
        ef_wide threats = ef_rock_threat(&query, ef_load3(EF_COLUMN(rocks, center), all),
                                         ef_load3(EF_COLUMN(rocks, extents), all));
        for (size_t lane = 0; lane < at.count; lane++) {
            double threat = ef_lane(threats, lane);
            if ((threat > worst || (threat == worst && (int32_t)found[lane] < pilot->rock)) &&
                ef_vec3_length(sky->field.rocks[found[lane]].half_extents) <= big_rock(pilot) &&
                ef_gap_to_rock(&sky->field, found[lane], next->position) <= range) {
                worst = threat;
                pilot->rock = (int32_t)found[lane];
                next->rock_center = rocks[lane].center;
                next->rock_extents = rocks[lane].extents;
            }
        }
    }
}

static order decide(ef_pilot *pilot, ef_wide2 avoid_edge, double dt) {
    order next = {EF_NOWHERE3,
                  .rock_center = EF_NOWHERE3,
                  .position = pilot->ship->position,
                  pilot->ship->orientation,
                  pilot->orbit.phase,
                  pilot};
    int32_t role = pilot->design->role;
    pilot->target = pilot->rock = -1;
    pilot->behavior = EF_SHIP_IDLE;
    if (role == EF_ROUTED || role == EF_TRAILER) {
        next.target = role == EF_ROUTED ? follow_route(pilot, dt) : trail(pilot);
    } else if (role != EF_UNFLOWN) {
        hunt(pilot, &next, dt);
    }
    if (rules_of(pilot)->avoid_rocks && pilot->behavior != EF_SHIP_IDLE) {
        find_worst_rock(pilot, &next, avoid_edge);
    }
    return next;
}

// Slows a ship whose goal is inside its turning circle, where it would be circled for ever.
static double speed_for_turn(const ef_pilot *pilot, double speed) {
    double turn = ef_max(fabs(pilot->stick.yaw), fabs(pilot->stick.pitch));
    double fastest = 0.5 * pilot->design->model.turn_rate * ef_distance_to(pilot, pilot->goal);
    return speed * turn > fastest ? fastest / turn : speed;
}

// The speed that a ship on a route or in a train wants, before it slows for a rock.
static double travel_speed(const ef_pilot *pilot) {
    if (pilot->design->role == EF_TRAILER) {
        double gap = ef_distance_to(pilot, pilot->goal) - pilot->spacing;
        return ef_vec3_length(pilot->brain->sky->ships[pilot->leader].velocity) +
               gap / TRAILER_SECONDS;
    }
    return speed_for_turn(pilot, pilot->route.speed);
}

// Seen from its target, a hunter that keeps pace flies at its usual speed. The physics raises its
// top speed to suit the target's, and it eases the throttle when it needs less.
static void set_hunting_speed(ef_pilot *pilot) {
    const ef_ship *prey = &pilot->brain->sky->ships[pilot->target];
    bool attacks = pilot->behavior == EF_SHIP_ATTACK;
    ef_vec3 carried = carried_velocity(pilot, prey);
    double own = cruising_speed(pilot);
    double added = ef_vec3_length(carried);
    double wanted = own;
    if (added > 0) {
        ef_vec3 way = ef_direction_to(pilot, pilot->goal);
        wanted = attacks ? own + ef_max(ef_vec3_dot(carried, way), 0)
                         : ef_vec3_length(ef_vec3_step(carried, way, own));
    }
    wanted = attacks ? speed_for_turn(pilot, wanted) : wanted;
    if (wanted < own + added) {
        pilot->stick.throttle *= wanted / (own + added);
    }
    // One with a fixed top speed opens the throttle when its target gets away from its orbit.
    if (!pilot->design->keeps_pace &&
        ef_distance_to(pilot, prey->position) > pilot->orbit.radius + fabs(pilot->orbit.height)) {
        double more = ef_throttle_for(pilot->design, ef_receding(pilot, prey));
        pilot->stick.throttle = ef_min(pilot->stick.throttle + more, 1);
    }
}

// Returns whether it took the stick.
static bool avoid_big_rocks(ef_pilot *pilot) {
    if (pilot->brain->sky->field.biggest <= big_rock(pilot) || !rules_of(pilot)->avoid_rocks ||
        isnan(pilot->goal.x)) {
        return false;
    }
    pilot->axes = ef_axes_of(pilot->ship->orientation);
    ef_vec3 way = ef_way_round(pilot, big_rock(pilot), pilot->goal);
    ef_vec3 direction = ef_direction_to(pilot, way);
    const ef_pilot *prey = pilot->design->keeps_pace ? ef_flying_pilot(pilot, pilot->target) : NULL;
    double throttle = pilot->stick.throttle;
    double added =
        prey ? ef_vec3_length(prey->ship->velocity) / rules_of(pilot)->pilot[EF_PILOT_THROTTLE] : 0;
    double wanted = throttle * (pilot->design->model.top_speed + added);
    double speed = wanted;
    if (!ef_avoid(pilot, big_rock(pilot), &direction, &speed) &&
        ef_vec3_distance_squared(way, pilot->goal) == 0) {
        return false;
    }
    bool fires = pilot->stick.fire;
    ef_steer(pilot, direction, EF_ZERO3, 0);
    pilot->stick.throttle = speed < wanted ? throttle * speed / wanted : throttle;
    pilot->stick.fire = fires;
    return true;
}

static bool is_same_stick(ef_stick a, ef_stick b) {
    return a.yaw == b.yaw && a.pitch == b.pitch && a.roll == b.roll && a.throttle == b.throttle;
}

static void take_controls(ef_pilot *pilot, ef_stick stick) {
    ef_stick given = pilot->stick;
    pilot->stick = stick;
    if (pilot->behavior == EF_SHIP_WAYPOINTS || pilot->behavior == EF_SHIP_TRAIL) {
        double cruise = rules_of(pilot)->pilot[EF_PILOT_THROTTLE];
        double unbraked = cruise > 0 ? stick.throttle / cruise : 1;
        pilot->stick.throttle = ef_throttle_for(pilot->design, travel_speed(pilot) * unbraked);
    }
    if (pilot->target >= 0) {
        set_hunting_speed(pilot);
    }
    bool dodges = avoid_big_rocks(pilot) || pilot->rock >= 0;
    pilot->behavior = dodges ? EF_SHIP_DODGE : pilot->behavior;
    if (pilot->manual) {
        // Chase assist leaves a dodge alone, so a caller that makes the very same one is dodging.
        dodges =
            dodges && pilot->index == rules_of(pilot)->player && is_same_stick(given, pilot->stick);
        pilot->stick = given;
        pilot->behavior = dodges ? EF_SHIP_DODGE : EF_SHIP_MANUAL;
        pilot->goal = EF_NOWHERE3;
        pilot->rock = -1;
    }
}

static void run_batch(const ef_sky_rules *rules, order *orders, size_t count, double dt) {
    ef_column settings[EF_PILOT_SETTINGS] = {
        [EF_PILOT_DT] = ef_shared(&dt),
        [EF_PILOT_ORBIT_RADIUS] = EF_COLUMN(orders, radius),
        [EF_PILOT_ORBIT_HEIGHT] = EF_COLUMN(orders, height),
        [EF_PILOT_ANGULAR_VELOCITY] = EF_COLUMN(orders, angular_velocity),
        [EF_PILOT_GUN_RANGE] = EF_COLUMN(orders, gun_range),
        [EF_PILOT_BLEND] = EF_COLUMN(orders, blend),
    };
    for (size_t i = 0; i < EF_COUNT_OF(rules->pilot); i++) {
        settings[i] = ef_shared(&rules->pilot[i]);
    }
    ef_pursuits pursuits = {EF_COLUMN(orders, position), EF_COLUMN(orders, orientation),
                            EF_COLUMN(orders, target)};
    ef_rock_groups rocks = {0, EF_COLUMN(orders, rock_center), EF_COLUMN(orders, rock_extents)};
    for (size_t i = 0; i < count; i++) {
        rocks.count |= orders[i].pilot->rock >= 0;
    }
    double yaw[BATCH], pitch[BATCH], roll[BATCH], throttle[BATCH], phase[BATCH], goal[3 * BATCH];
    bool fire[BATCH];
    ef_orbit_pilot(count, &pursuits, EF_COLUMN(orders, phase), EF_COLUMN(orders, drift), &rocks,
                   settings, (ef_piloting){yaw, pitch, roll, throttle, fire, phase, goal});
    for (size_t i = 0; i < count; i++) {
        ef_pilot *pilot = orders[i].pilot;
        pilot->orbit.phase = fabs(phase[i]) < EF_PI ? phase[i] : ef_wrap_angle(phase[i]);
        pilot->goal = ef_at3((ef_column){goal, 3}, i);
        take_controls(
            pilot, (ef_stick){yaw[i], pitch[i], roll[i], throttle[i], .fire = fire[i] && dt > 0});
    }
}

void ef_run_autopilots(ef_ship_brain *brain, double dt) {
    const ef_sky *sky = brain->sky;
    ef_wide2 avoid_edge = ef_wide_direction(ef_splat(sky->rules->pilot[EF_PILOT_AVOID_ANGLE]));
    order orders[BATCH];
    size_t count = 0;
    for (size_t i = 0; i < sky->ship_count; i++) {
        if (sky->ships[i].alive && sky->designs[i].role != EF_FIGHTER) {
            orders[count++] = decide(&brain->pilots[i], avoid_edge, dt);
        }
        if (count == BATCH || (count > 0 && i + 1 == sky->ship_count)) {
            run_batch(sky->rules, orders, count, dt);
            count = 0;
        }
    }
}
