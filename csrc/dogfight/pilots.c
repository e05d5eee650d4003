#include "dogfight/pilots.h"

#include "flight/dodge.h"
#include "tactics/intercept.h"

enum { BATCH = 64 };

// A trailer closes its gap to the right spacing in about this long.
#define TRAILER_SECONDS 1.0

// A slow ship settles on a circle inside its orbit. It has rejoined at this share of that circle.
#define NEARLY_SETTLED 0.9

static const ef_vec3 nowhere = {EF_NAN, EF_NAN, EF_NAN};

// One row for the orbit pilot.
typedef struct {
    ef_vec3 target, drift;
    double radius, height, angular_velocity, gun_range, blend;
    ef_rock rock;
} order;

static order head_for(ef_vec3 target) {
    return (order){target, .rock = {nowhere}};
}

// Round a target that is still.
static double cruising_speed(const ef_sky *sky, const ef_ship *ship) {
    return sky->rules->pilot[EF_PILOT_THROTTLE] * ship->model.top_speed;
}

static double rejoin_distance(const ef_sky *sky, const ef_ship *ship) {
    double distance = sky->rules->rejoin * ef_min(ship->gun.range, ship->orbit.radius);
    double rate = fabs(ship->orbit.angular_velocity);
    double speed = NEARLY_SETTLED * cruising_speed(sky, ship);
    return distance * rate > speed ? speed / rate : distance;
}

// An agile pilot that has flown through its target would loop round it for ever, so it breaks off.
// One whose orbit is within its gun's range would then turn straight back in, so it circles first.
static void time_the_passes(const ef_sky *sky, ef_ship *ship, double distance) {
    ef_orbit *orbit = &ship->orbit;
    double clear = rejoin_distance(sky, ship);
    double too_near = sky->rules->break_off * ship->gun.range;
    // With a long gun and a tight orbit, it would be too close wherever it flew.
    too_near = too_near < clear ? too_near : clear / 2;
    if (distance < too_near) {
        // A target that keeps brushing past must not put off the next pass for good.
        if (orbit->circling_for == 0) {
            orbit->circling_for = sky->rules->circle_time;
        }
        orbit->breaking_off = true;
    } else if (distance >= clear) {
        orbit->breaking_off = false;
    }
    if (!orbit->breaking_off) {
        orbit->circling_for = ef_max(orbit->circling_for - sky->dt, 0);
    }
}

// The velocity of its orbit, as far as the ship allows for it.
static ef_vec3 carried_velocity(const ef_ship *ship, const ef_ship *prey) {
    return ship->orbit.keeps_pace ? prey->velocity : (ef_vec3){0, 0, 0};
}

// The same, as ef_orbit_pilot takes it.
static ef_vec3 drift_of(const ef_sky *sky, const ef_ship *ship, const ef_ship *prey) {
    ef_vec3 carried = carried_velocity(ship, prey);
    // The floor keeps this finite for a ship with no speed of its own.
    double speed = ef_max(cruising_speed(sky, ship), 0x1p-20 * ef_vec3_length(carried));
    return ef_vec3_scale(carried, speed > 0 ? 1 / speed : 0);
}

static ef_vec3 lead_point(const ef_ship *ship, const ef_ship *prey) {
    ef_wide3 offset = ef_splat3(ef_vec3_sub(prey->position, ship->position));
    ef_wide speed = ef_splat(ship->gun.bullet_speed);
    double time = ef_lane(ef_wide_intercept_time(3, offset, ef_splat3(prey->velocity), speed), 0);
    bool in_reach = time * ship->gun.bullet_speed <= ship->gun.range;
    return ef_vec3_add(prey->position, ef_vec3_scale(prey->velocity, in_reach ? time : 0));
}

static order hunt(const ef_sky *sky, ef_ship *ship) {
    const ef_sky_rules *rules = sky->rules;
    if (!ef_is_flying(sky, rules->player)) {
        return head_for(nowhere);
    }
    bool raids = ship->role == EF_HUNTS_FREIGHTER && ef_is_flying(sky, rules->freighter);
    ship->target = raids ? rules->freighter : rules->player;
    const ef_ship *prey = &sky->ships[ship->target];
    double distance = ef_ship_distance(ship, prey->position);
    time_the_passes(sky, ship, distance);

    ef_orbit orbit = ship->orbit;
    bool attacks = distance < ship->gun.range && !orbit.breaking_off && orbit.circling_for == 0;
    ship->behavior =
        attacks ? EF_SHIP_ATTACK : (orbit.breaking_off ? EF_SHIP_BREAK_OFF : EF_SHIP_ORBIT);
    return (order){
        .target = attacks && rules->lead ? lead_point(ship, prey) : prey->position,
        // A gun points along the nose, so a pass cannot allow for drift.
        .drift = attacks ? (ef_vec3){0, 0, 0} : drift_of(sky, ship, prey),
        .radius = orbit.radius,
        .height = orbit.height,
        .angular_velocity = orbit.angular_velocity,
        .gun_range = ship->gun.range,
        .blend = attacks,
        .rock = {nowhere},
    };
}

static ef_vec3 next_waypoint(const ef_sky *sky, const ef_flight_plan *route) {
    return route->next < route->count ? sky->waypoints[route->first + route->next].point : nowhere;
}

static order follow_route(ef_sky *sky, ef_ship *ship) {
    ef_flight_plan *route = &ship->route;
    double reach = ef_max(route->arrival_radius, ship->motion.speed * sky->dt);
    if (ef_ship_distance(ship, next_waypoint(sky, route)) <= reach) {
        ef_log_ship(sky, EF_SKY_WAYPOINT, (int32_t)(ship - sky->ships), -1, route->next);
        route->next++;
    }
    if (route->loops && route->next >= route->count) {
        route->next = 0;
    }
    ship->behavior = route->next < route->count ? EF_SHIP_WAYPOINTS : EF_SHIP_IDLE;
    return head_for(next_waypoint(sky, route));
}

static order trail(const ef_sky *sky, ef_ship *ship) {
    // Close up over a car that is lost. With the head lost, the train stops.
    if (ship->leader >= 0 && !ef_is_flying(sky, ship->leader)) {
        ship->leader = sky->ships[ship->leader].leader;
    }
    if (!ef_is_flying(sky, ship->leader)) {
        return head_for(nowhere);
    }
    ship->behavior = EF_SHIP_TRAIL;
    return head_for(sky->ships[ship->leader].position);
}

// The rock that the pilot would pick from them all: of equal threats, the first.
static int32_t find_worst_rock(ef_sky *sky, const ef_ship *ship, ef_wide2 edge) {
    const double *set = sky->rules->pilot;
    double range = set[EF_PILOT_AVOID_RANGE];
    ef_rock_list near = ef_rocks_near(sky, ship, range);
    size_t count = near.count;
    if (count == 0) {
        return -1;
    }
    ef_wide_observer query = {ef_splat3(ship->position),
                              ef_wide_axes_of(ef_splat_quat(ship->motion.orientation)), edge,
                              ef_splat(range), ef_splat(set[EF_PILOT_AVOID_CLEARANCE])};
    ef_column rocks = {(const double *)near.rocks, sizeof(ef_rock) / sizeof(double)};
    double worst = 0;
    int32_t worst_rock = -1;
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        const uint32_t *found = near.indices + at.row;
        ef_wide threats =
            ef_rock_threat(&query, ef_load3(rocks, at), ef_load3(ef_offset(rocks, 3), at));
        for (size_t lane = 0; lane < at.count; lane++) {
            double threat = ef_lane(threats, lane);
            if (threat > worst || (threat == worst && (int32_t)found[lane] < worst_rock)) {
                worst = threat;
                worst_rock = (int32_t)found[lane];
            }
        }
    }
    return worst_rock;
}

static order decide(ef_sky *sky, ef_ship *ship, ef_wide2 avoid_edge) {
    ship->target = -1;
    ship->rock = -1;
    ship->added_top_speed = 0;
    ship->behavior = ship->alive ? EF_SHIP_IDLE : EF_SHIP_DESTROYED;
    if (!ship->alive || ship->role == EF_UNFLOWN) {
        return head_for(nowhere);
    }
    order next = ship->role == EF_ROUTED    ? follow_route(sky, ship)
                 : ship->role == EF_TRAILER ? trail(sky, ship)
                                            : hunt(sky, ship);
    if (sky->rules->avoid_rocks && ship->behavior != EF_SHIP_IDLE && !ship->manual) {
        ship->rock = find_worst_rock(sky, ship, avoid_edge);
    }
    if (ship->rock >= 0) {
        next.rock = sky->field.rocks[ship->rock];
    }
    return next;
}

// Slows a ship whose goal is inside its turning circle, where it would be circled for ever.
static double speed_for_turn(const ef_ship *ship, double speed) {
    double turn = ef_max(fabs(ship->stick.yaw), fabs(ship->stick.pitch));
    double fastest = 0.5 * ship->model.turn_rate * ef_ship_distance(ship, ship->goal);
    return speed * turn > fastest ? fastest / turn : speed;
}

// The speed that a ship on a route or in a train wants, before it slows for a rock.
static double travel_speed(const ef_sky *sky, const ef_ship *ship) {
    if (ship->role == EF_TRAILER) {
        double gap = ef_ship_distance(ship, ship->goal) - ship->spacing;
        return ef_vec3_length(sky->ships[ship->leader].velocity) + gap / TRAILER_SECONDS;
    }
    return speed_for_turn(ship, ship->route.speed);
}

// Seen from its target, a hunter that keeps pace flies at its usual speed. So its top speed rises
// to suit the target's, and it eases the throttle when it needs less.
static void set_hunting_speed(const ef_sky *sky, ef_ship *ship) {
    bool attacks = ship->behavior == EF_SHIP_ATTACK;
    ef_vec3 carried = carried_velocity(ship, &sky->ships[ship->target]);
    double own = cruising_speed(sky, ship);
    double added = ef_vec3_length(carried);
    double wanted = own;
    if (added > 0) {
        double top_speed = ship->model.top_speed + added / sky->rules->pilot[EF_PILOT_THROTTLE];
        ship->added_top_speed = ef_min(top_speed, EF_SKY_LIMIT) - ship->model.top_speed;
        ef_vec3 way = ef_vec3_sub(ship->goal, ship->position);
        double length = ef_vec3_length(way);
        way = ef_vec3_scale(way, length > 0 ? 1 / length : 0);
        wanted = attacks ? own + ef_max(ef_vec3_dot(carried, way), 0)
                         : ef_vec3_length(ef_vec3_add(carried, ef_vec3_scale(way, own)));
    }
    wanted = attacks ? speed_for_turn(ship, wanted) : wanted;
    if (wanted < own + added) {
        ship->stick.throttle *= wanted / (own + added);
    }
}

static void take_controls(const ef_sky *sky, ef_ship *ship) {
    if (ship->manual && ship->alive) {
        ship->stick = ship->input;
        ship->behavior = EF_SHIP_MANUAL;
        ship->goal = nowhere;
        return;
    }
    if (ship->behavior == EF_SHIP_WAYPOINTS || ship->behavior == EF_SHIP_TRAIL) {
        double cruise = sky->rules->pilot[EF_PILOT_THROTTLE];
        double unbraked = cruise > 0 ? ship->stick.throttle / cruise : 1;
        ship->stick.throttle = ef_throttle_for(ship, travel_speed(sky, ship) * unbraked);
    }
    if (ship->target >= 0) {
        set_hunting_speed(sky, ship);
    }
    if (ship->rock >= 0) {
        ship->behavior = EF_SHIP_DODGE;
    }
}

static void run_batch(ef_sky *sky, ef_ship *ships, size_t count, ef_wide2 avoid_edge) {
    order orders[BATCH];
    bool dodging = false;
    for (size_t i = 0; i < count; i++) {
        size_t index = (size_t)(ships + i - sky->ships);
        ef_prefetch_neighborhoods(&sky->neighborhoods[index], sky->ship_count - index);
        orders[i] = decide(sky, &ships[i], avoid_edge);
        dodging = dodging || ships[i].rock >= 0;
    }
    ef_column settings[EF_PILOT_SETTINGS] = {
        [EF_PILOT_DT] = ef_shared(&sky->dt),
        [EF_PILOT_ORBIT_RADIUS] = EF_COLUMN(orders, radius),
        [EF_PILOT_ORBIT_HEIGHT] = EF_COLUMN(orders, height),
        [EF_PILOT_ANGULAR_VELOCITY] = EF_COLUMN(orders, angular_velocity),
        [EF_PILOT_GUN_RANGE] = EF_COLUMN(orders, gun_range),
        [EF_PILOT_BLEND] = EF_COLUMN(orders, blend),
    };
    for (size_t i = 0; i < EF_COUNT_OF(sky->rules->pilot); i++) {
        settings[i] = ef_shared(&sky->rules->pilot[i]);
    }
    ef_pursuits pursuits = {EF_COLUMN(ships, position), EF_COLUMN(ships, motion.orientation),
                            EF_COLUMN(orders, target)};
    ef_rock_groups rocks = {dodging, EF_COLUMN(orders, rock.center),
                            EF_COLUMN(orders, rock.half_extents)};
    double yaw[BATCH], pitch[BATCH], roll[BATCH], throttle[BATCH], phase[BATCH], goal[3 * BATCH];
    bool fire[BATCH];
    ef_orbit_pilot(count, &pursuits, EF_COLUMN(ships, orbit.phase), EF_COLUMN(orders, drift),
                   &rocks, settings, (ef_piloting){yaw, pitch, roll, throttle, fire, phase, goal});
    for (size_t i = 0; i < count; i++) {
        ef_ship *ship = &ships[i];
        ship->stick = (ef_stick){yaw[i], pitch[i], roll[i], throttle[i], .fire = fire[i]};
        ship->orbit.phase = fabs(phase[i]) < EF_PI ? phase[i] : ef_wrap_angle(phase[i]);
        ship->goal = ef_at3((ef_column){goal, 3}, i);
        take_controls(sky, ship);
    }
}

void ef_run_pilots(ef_sky *sky) {
    ef_wide2 avoid_edge = ef_wide_direction(ef_splat(sky->rules->pilot[EF_PILOT_AVOID_ANGLE]));
    for (size_t first = 0; first < sky->ship_count; first += BATCH) {
        run_batch(sky, sky->ships + first, ef_min_size(BATCH, sky->ship_count - first), avoid_edge);
    }
}
