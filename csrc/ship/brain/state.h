// What a ship's brain keeps: its squadrons, and each pilot's plan.
#pragma once

#include "flight/chase.h"
#include "mind/behavior.h"
#include "mind/priorities.h"
#include "mind/stance.h"
#include "mind/targeting.h"
#include "ship/brain/behaviors/list.h"
#include "ship/design.h"

enum { EF_SQUADRON_SIZE = 8 };

// Between neighbours in a formation, in ship radii.
#define EF_WING_SPACING 7.0

// Seconds for which a squadron remembers an enemy that it no longer sees.
#define EF_SHIP_MEMORY_TIME 10.0

typedef struct {
    int32_t count, members[EF_SQUADRON_SIZE];
    int32_t formation; // An ef_formation_kind.
    bool teamwork;
    ef_route route;
    ef_vec3 post; // Where it was when it got its orders. It circles this if they lead nowhere.
    // The rest is not state.
    ef_memory memory;
    ef_stance *stance;
} ef_squadron;

// The way to fly until the next decision. The nose goes along `pursuit` times the direction to
// shoot in, which follows the target from call to call, plus `bias`.
typedef struct {
    double pursuit;
    ef_vec3 bias;
    double speed;
} ef_course;

// A way to fly for a while in a fight. Its direction is made of the way to the target, and two at
// right angles to that: the way that the ship is moving across that line, and out of the plane.
typedef struct {
    double pursuit, across, out;
    double pace;    // As a share of the top speed.
    double seconds; // After this it turns on its target.
} ef_maneuver;

// How a ship is moving, and what that has shown of how it answers its stick. Rates are in radians
// a second, as x for yaw, y for pitch and z for roll.
typedef struct {
    ef_vec3 nose, up, velocity; // At the last call. The nose is NaN before the first.
    ef_vec3 rates, acceleration;
    ef_vec3 commanded;       // The rates that the last stick asked for.
    double lag[2], drift[2]; // Running sums, whose ratios are times in seconds.
} ef_ship_feel;

// What a pilot has in mind. All of it can be worked out again.
typedef struct {
    int32_t intent; // Its behaviour, whether or not it is dodging.
    double since;   // When it took that up.
    ef_course course;
    ef_vec3 escape;       // The direction in which it is dodging, or zero.
    ef_vec3 side;         // The way that it last chose to swerve.
    ef_maneuver maneuver; // The one that its last search chose.
    bool has_searched;    // It did so at its last decision, and so is clear of its target already.
    ef_vec3 aim_error;    // Added to the direction to shoot in.
    double ready_at;      // When it may fire at its target.
    double settled;       // From 0 to 1: how well its aim has settled on that target.
    ef_watchdog duel;     // Progress is a shot, or being too far off for one.
    ef_watchdog chase;    // Progress is getting nearer to its target, or having that in range.
    double hit_at;        // NaN if it never was.
    ef_vec3 hit_from;     // The direction of that shooter.
    double menaced_since; // When it came under threat, or NaN if it is not.
    bool has_withdrawn;
    ef_ship_feel feel;
} ef_pilot_plan;

typedef struct {
    double radius, height, angular_velocity, phase;
    double circling_for; // Seconds on its orbit before the next pass.
    bool breaking_off;
} ef_orbit;

// Rows `first` to `first + count` of the waypoints. It is finished when `next` is `count`.
typedef struct {
    int32_t first, count, next;
    bool loops;
    double speed, arrival_radius;
} ef_flight_plan;

typedef struct {
    int32_t behavior, target;
    int32_t threat; // The enemy that has its guns nearest to bearing on this ship, or -1.
    int32_t rock;   // The one being dodged, or -1.
    ef_vec3 goal;
    double awareness; // From 0 to 1: how fresh its squadron's latest news of an enemy is.
    bool manual;      // The caller flies it.
    ef_random random;
    // For an autopilot.
    ef_orbit orbit;
    ef_flight_plan route;
    int32_t leader; // The ship that a trailer follows.
    double spacing;
    // The rest is not state.
    ef_stick stick;
    ef_axes axes; // A fighter's, or those of any ship in a fight that has fighters.
    int32_t index;
    struct ef_ship_brain *brain;
    const ef_ship_design *design;
    const ef_ship *ship;
    const ef_skill *skill;
    ef_pilot_plan *plan;
    ef_squadron *squadron; // NULL if it is no fighter.
} ef_pilot;

// The player's chase assist. One row.
typedef struct {
    double settings[EF_CHASE_SETTINGS];
    bool match_speed, automatic;
    int32_t target, mode;
} ef_assist;

typedef struct ef_ship_brain {
    ef_sky *sky;
    ef_clock *clock;
    ef_pilot *pilots;
    ef_squadron *squadrons;
    size_t squadron_count;
    ef_priority *priorities;
    ef_table *route;          // The points of the squadrons' orders.
    const ef_vec3 *waypoints; // Of the autopilots.
    ef_assist *assist;
    ef_box_tree tree; // Of the ships, tagged by team. It is kept up only if there are squadrons.
    double top_speed; // The speed of the fastest ship in that tree.
} ef_ship_brain;

extern const ef_layout ef_pilot_layout, ef_pilot_plan_layout, ef_squadron_layout,
    ef_ship_contact_layout, ef_squadron_route_layout, ef_waypoint_layout, ef_assist_layout,
    ef_ship_stance_layout, ef_ship_priority_layout;

// Returns what is wrong, or ef_out_of_memory, or NULL. Close it either way.
const char *ef_open_ship_brain(ef_ship_brain *brain, ef_sky *sky);
void ef_close_ship_brain(ef_ship_brain *brain);

// Points each pilot at its squadron again, after the squadrons have changed or moved. Returns what
// is wrong with them, or NULL.
const char *ef_link_squadrons(ef_ship_brain *brain);

// Gives a pilot its random numbers, from the clock's seed.
void ef_seed_pilot(ef_pilot *pilot);

// Makes the squadron hold where its leader is, or start its orders from there.
void ef_take_squadron_post(const ef_ship_brain *brain, ef_squadron *squadron);

// The pilot of a ship that is no longer flying does nothing, and shows why.
void ef_stand_down(ef_pilot *pilot);

typedef struct {
    ef_behavior_info info;
    // If the behaviour applies, this sets the pilot's course and goal, and returns what the pilot
    // shows as doing. Otherwise it returns EF_SHIP_IDLE. NULL for one that is never chosen so.
    ef_ship_activity (*choose)(ef_pilot *pilot);
} ef_ship_behavior;

// Both are indexed by ef_ship_activity, and end with NULL.
extern const char *const ef_ship_behavior_names[];
extern const ef_ship_behavior *const ef_ship_behaviors[];

#define EF_DECLARE_SHIP_BEHAVIOR(name, constant, number)                                           \
    extern const ef_ship_behavior ef_ship_##name;
EF_EACH_SHIP_BEHAVIOR(EF_DECLARE_SHIP_BEHAVIOR)
