// The dogfight's state, which the phases of a tick share.
#pragma once

#include "flight/chase.h"
#include "flight/model.h"
#include "flight/pilot.h"
#include "flight/rocks.h"
#include "math/random.h"
#include "state/simulation.h"

// No ship leaves the cube of this half size.
#define EF_SKY_LIMIT 1e9

enum { EF_PLAYER_TEAM, EF_ENEMY_TEAM, EF_SKY_TEAMS };

// Who flies a ship when the caller does not.
typedef enum { EF_UNFLOWN, EF_ROUTED, EF_TRAILER, EF_HUNTS_PLAYER, EF_HUNTS_FREIGHTER } ef_role;

typedef enum {
    EF_SHIP_IDLE,
    EF_SHIP_MANUAL,
    EF_SHIP_WAYPOINTS,
    EF_SHIP_TRAIL,
    EF_SHIP_CHASE,
    EF_SHIP_ORBIT,
    EF_SHIP_ATTACK,
    EF_SHIP_BREAK_OFF,
    EF_SHIP_DODGE,
    EF_SHIP_DESTROYED,
} ef_ship_behavior;

typedef enum {
    EF_SKY_FIRED,
    EF_SKY_HIT,
    EF_SKY_DESTROYED,
    EF_SKY_COLLISION,
    EF_SKY_WAYPOINT,
    EF_SKY_TARGET_ACQUIRED,
    EF_SKY_TARGET_LOST,
} ef_sky_event;

typedef struct {
    double range; // 0 is unarmed.
    double fire_rate, bullet_speed, damage, spread;
    double cooldown;
    ef_random random;
} ef_machine_gun;

typedef struct {
    double radius, height, angular_velocity, phase;
    double circling_for; // Seconds on its orbit before the next pass.
    bool breaking_off;
    bool keeps_pace; // Its top speed grows with its target's speed.
} ef_orbit;

// Rows `first` to `first + count` of the waypoints. It is finished when `next` is `count`.
typedef struct {
    int32_t first, count, next;
    bool loops;
    double speed, arrival_radius;
} ef_flight_plan;

typedef struct {
    ef_vec3 position, velocity;
    ef_ship_motion motion;
    double heading; // Of the nose, from +x toward +z.
    double radius, health;
    int32_t team; // -1 is scenery, which bullets pass through.
    int32_t role, behavior, target;
    int32_t rock;   // The one being dodged.
    int32_t leader; // The ship that a trailer follows.
    bool alive;
    bool scraping; // It touched a rock in the last tick.
    bool manual;   // The caller flies it, with `input`.
    ef_vec3 goal;
    ef_stick stick, input;
    ef_flight_model model;
    double added_top_speed; // For keeping pace, in this tick.
    ef_orbit orbit;
    ef_machine_gun gun;
    ef_flight_plan route;
    double spacing;
} ef_ship;

// Each gun owns enough of these for all that it can have in the air.
typedef struct {
    ef_vec3 position; // NaN while unused.
    ef_vec3 direction;
    double reach; // How far it has left to go, before its range ends or a rock stops it.
    int32_t owner;
} ef_bullet;

typedef struct {
    ef_vec3 point;
} ef_waypoint;

// One row.
typedef struct {
    int32_t player, freighter; // Ships, or -1.
    bool lead, avoid_rocks;
    double pilot[EF_PILOT_DT]; // The settings that all pilots share.
    double break_off, rejoin;  // As shares of the gun's range; see time_the_passes.
    double circle_time;        // Seconds on the orbit between passes.
    double crash_damage;       // For each unit of speed into a rock.
} ef_sky_rules;

// The player's chase assist. One row.
typedef struct {
    double settings[EF_CHASE_SETTINGS];
    bool match_speed, automatic;
    int32_t target, mode;
} ef_assist;

// The simulation's cache: its tables by name, and the indexes.
typedef struct {
    ef_simulation *simulation;
    double dt;
    ef_ship *ships;
    ef_bullet *bullets;
    const ef_waypoint *waypoints;
    const ef_sky_rules *rules;
    ef_assist *assist;
    size_t ship_count, bullet_count;
    ef_rock_field field;
    struct ef_squadron {
        ef_box_tree tree;
        int32_t *members;            // The ship in each box.
        int32_t fitted_at, built_at; // Ticks.
    } teams[EF_SKY_TEAMS];
    ef_neighborhood *neighborhoods; // For each ship.
    ef_vec3 *earlier_positions;     // Of the ships, before this tick's flight.
    bool casualties;                // In this tick.
} ef_sky;

static inline bool ef_is_flying(const ef_sky *sky, int32_t ship) {
    return ship >= 0 && sky->ships[ship].alive;
}

// Every rock within `reach` of the ship, and perhaps others.
static inline ef_rock_list ef_rocks_near(ef_sky *sky, const ef_ship *ship, double reach) {
    const double ticks_of_slack = 24;
    return ef_find_rocks(&sky->field, &sky->neighborhoods[ship - sky->ships], ship->position, reach,
                         ticks_of_slack * sky->dt * ship->motion.speed);
}

// Logs an event at the ship's position.
static inline void ef_log_ship(ef_sky *sky, ef_sky_event kind, int32_t ship, int32_t other,
                               double value) {
    ef_log_event(sky->simulation,
                 (ef_event){0, (int32_t)kind, ship, other, sky->ships[ship].position, value});
}

static inline double ef_ship_distance(const ef_ship *ship, ef_vec3 point) {
    return ef_vec3_length(ef_vec3_sub(point, ship->position));
}

// The throttle that asks for a speed, as nearly as it can.
static inline double ef_throttle_for(const ef_ship *ship, double speed) {
    return speed > 0 ? ef_min(speed / ship->model.top_speed, 1) : 0;
}

static inline double ef_heading_of(ef_vec3 nose) {
    return ef_atan2(nose.z, nose.x);
}
