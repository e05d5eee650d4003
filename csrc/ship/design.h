// What a ship's brain and its physics both know: each ship's design and state, the rocks, and the
// rules of the scene.
#pragma once

#include "flight/model.h"
#include "flight/pilot.h"
#include "flight/rocks.h"
#include "mind/relations.h"

// No ship leaves the cube of this half size.
#define EF_SKY_LIMIT 1e9
#define EF_NOWHERE3 ((ef_vec3){EF_NAN, EF_NAN, EF_NAN})
#define EF_ZERO3 ((ef_vec3){0, 0, 0})

enum { EF_MAX_SHIPS = 20000, EF_MAX_ROCKS = 100000, EF_MAX_BULLETS = 1000000 };

typedef struct {
    double range; // 0 is unarmed.
    double fire_rate, bullet_speed, damage, spread;
} ef_machine_gun;

// Who flies a ship when the caller does not. A fighter belongs to a squadron, and the others have
// an autopilot.
typedef enum {
    EF_UNFLOWN,
    EF_ROUTED,
    EF_TRAILER,
    EF_HUNTS_PLAYER,
    EF_HUNTS_FREIGHTER,
    EF_FIGHTER,
} ef_role;

typedef struct {
    int32_t team; // -1 is scenery, which bullets pass through.
    int32_t role;
    double radius, full_health;
    double sensor_range; // NaN for four times its gun's range.
    ef_flight_model model;
    ef_machine_gun gun;
    bool collides;      // With other ships that do.
    bool hurts_friends; // Its bullets hit ships that are not its enemies too.
    bool keeps_pace;    // An orbiting pilot whose top speed grows with its target's speed.
} ef_ship_design;

// A ship as the physics has it, or as a game last told a brain of it. This is all that a brain
// knows of the world, besides the rocks.
typedef struct {
    ef_vec3 position, velocity;
    ef_quat orientation; // Of any length but zero.
    double heading;      // Of the nose, from +x toward +z.
    double health;
    ef_vec3 hit_from; // The direction toward whoever hit it in the last frame, or NaN.
    bool alive;       // It is present, and has health.
    bool absent;      // It has yet to arrive, or has been removed. Its position is the last known.
    bool removed;     // Its row is free.
} ef_ship;

// One row.
typedef struct {
    int32_t player, freighter; // Ships, or -1.
    double crash_damage;       // For each unit of speed into a rock or a ship.
    // The rest is for autopilots.
    bool lead, avoid_rocks;
    double pilot[EF_PILOT_DT]; // The settings that they all share.
    double break_off, rejoin;  // As shares of the gun's range; see time_the_passes.
    double circle_time;        // Seconds on the orbit between passes.
} ef_sky_rules;

extern const ef_layout ef_ship_design_layout, ef_ship_layout, ef_rock_layout, ef_sky_rules_layout;

// The members of an ef_ship_design that a game gives. It is no table.
extern const ef_layout ef_fighter_layout;

// For field tables.
#define EF_IN_SKY -EF_SKY_LIMIT, EF_SKY_LIMIT
#define EF_SIZE_SETTING EF_SETTING, 0, 1e9
#define EF_SHIP_OR_NONE .low = -1, .indexes = "roster"
#define EF_SHIP_LAYOUT(name, row, fields, parent, rows_each)                                       \
    {name, sizeof(row), fields, EF_COUNT_OF(fields), parent, rows_each, .is_persistent = true}

typedef enum {
    EF_SKY_FIRED,
    EF_SKY_HIT,
    EF_SKY_DESTROYED,
    EF_SKY_COLLISION,
    EF_SKY_WAYPOINT,
    EF_SKY_TARGET_ACQUIRED,
    EF_SKY_TARGET_LOST,
    EF_SKY_SPOTTED,
    EF_SKY_ARRIVED,
    EF_SKY_JOINED,
} ef_sky_event;

extern const char *const ef_sky_event_kinds[];

// The tables above, as a brain and the physics share them.
typedef struct {
    ef_simulation *simulation;
    size_t ship_count;
    ef_ship_design *designs;
    ef_ship *ships;
    const ef_sky_rules *rules;
    const ef_table *relations;
    ef_rock_field field;
    ef_neighborhood *neighborhoods; // For each ship.
} ef_sky;

// Returns what is wrong, or ef_out_of_memory, or NULL. Close it either way.
const char *ef_open_sky(ef_sky *sky, ef_simulation *simulation);
void ef_close_sky(ef_sky *sky);

static inline bool ef_is_flying(const ef_sky *sky, int32_t ship) {
    return ship >= 0 && sky->ships[ship].alive;
}

// Whom an orbiting pilot hunts, or -1.
int32_t ef_prey_of(const ef_sky *sky, int32_t ship);

// Every rock within `reach` of the ship, and perhaps others.
static inline ef_rock_list ef_rocks_near(ef_sky *sky, int32_t ship, double reach) {
    const double seconds_of_slack = 0.8;
    const ef_ship *own = &sky->ships[ship];
    return ef_find_rocks(&sky->field, &sky->neighborhoods[ship], own->position, reach,
                         seconds_of_slack * ef_vec3_length(own->velocity));
}

// Logs an event at the ship's position.
static inline void ef_log_ship(ef_sky *sky, ef_sky_event kind, int32_t ship, int32_t other,
                               double value) {
    ef_log_event(sky->simulation,
                 (ef_event){0, (int32_t)kind, ship, other, sky->ships[ship].position, value});
}

// The throttle that asks for a speed, as nearly as it can.
static inline double ef_throttle_for(const ef_ship_design *design, double speed) {
    return speed > 0 ? ef_min(speed / design->model.top_speed, 1) : 0;
}

static inline double ef_heading_of(ef_vec3 nose) {
    return ef_atan2(nose.z, nose.x);
}

// A team's bit in a box tree of ships. Teams may share one, so it only narrows a search.
static inline uint64_t ef_team_tag(int32_t team) {
    return (uint64_t)1 << ((uint32_t)team & 63);
}

// Scenery is neutral.
static inline ef_relation ef_relation_of_ships(const ef_sky *sky, int32_t ship, int32_t other) {
    int32_t a = sky->designs[ship].team, b = sky->designs[other].team;
    return a < 0 || b < 0 ? EF_NEUTRAL : ef_relation_between(sky->relations, a, b);
}

static inline bool ef_ships_are_hostile(const ef_sky *sky, int32_t ship, int32_t other) {
    return ef_relation_of_ships(sky, ship, other) == EF_HOSTILE;
}
