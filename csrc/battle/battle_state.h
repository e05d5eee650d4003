// The tables of a tank battle. The settings mirror the Python classes of the same names, which
// document them. Times are in seconds, and a deadline holds while the clock is before it.
#pragma once

#include "math/random.h"
#include "math/vec2.h"

enum {
    EF_MAX_TANKS = 4096,
    EF_PLATOON_SIZE = 8,
    EF_SECTION_SIZE = 4,
    EF_CONTACTS = 16, // The enemies that a platoon can keep in mind.
    EF_WAYPOINTS = 12,
    EF_COVER_STEPS = 12,
};

// The tables after "match".
enum { EF_TANKS = 1, EF_PLATOONS, EF_CONTACT_ROWS, EF_SHELLS, EF_ROUTE };

typedef struct {
    double length, width, health;
    double top_speed, reverse_speed, acceleration, turn_rate, turret_rate;
    double front_armor, side_armor, rear_armor, armor_slope, ricochet_angle;
    double engine_share, engine_multiplier;
    double damage, penetration, reload_time, shell_speed, gun_range;
    double fov, sight_range, hull_fov, hull_range, hearing_range, gunfire_range;
} ef_tank_design;

typedef struct {
    double lead, reaction_time, aim_error;
} ef_skill;

typedef struct {
    bool escape, cover, hedgehog;
    bool lead, weakpoint, hull_angling, hold_fire;
    bool formation, leash, separation, following, right_of_way;
    bool hook, pinning, saturation;
    bool search, commitment;
} ef_tactics;

typedef struct {
    double threat_range, crossfire_span, probe_length, probe_angle;
    double cover_rings[EF_COVER_STEPS], cover_angles[EF_COVER_STEPS]; // Padded with NaN.
    double hidden_weight, distance_weight, hedgehog_gap, hedgehog_reach, shelter_time;
    double hull_offset, weakpoint_setback, off_nose;
    double spacing, wedge_depth, stray_distance, formed_distance, waiting_speed, separation;
    double slow_at, match_at, narrow_width, wait_distance, clear_distance;
    double engaged_time, memory_time, pin_range, standoff, flank_angle, slot_angle;
    double overkill_penalty;
    int32_t max_guns;
} ef_doctrine;

typedef enum {
    EF_HOLDING,
    EF_ADVANCING,
    EF_PATROLLING,
    EF_FOLLOWING,
    EF_QUEUEING,
    EF_MAKING_WAY,
    EF_ATTACKING,
    EF_PINNED,
    EF_HOOKING,
    EF_SEARCHING,
    EF_ESCAPING,
    EF_COVERING,
    EF_HEDGEHOG,
    EF_MANUAL,
    EF_WRECKED,
} ef_behavior;

typedef enum {
    EF_SPOTTED,
    EF_HEARD,
    EF_CROSSFIRE,
    EF_TOOK_PIN,
    EF_BEGAN_HOOK,
    EF_NEW_LEADER,
    EF_REACHED_OBJECTIVE,
    EF_FIRED,
    EF_HELD_FIRE,
    EF_RICOCHET,
    EF_STOPPED,
    EF_HIT,
    EF_ENGINE_HIT,
    EF_DESTROYED,
    EF_NOTE_PATH,  // One for each waypoint of a new path; the value is its index.
    EF_NOTE_COVER, // One for each candidate of a search; the value is its score, or NaN.
} ef_battle_event;

typedef struct {
    int32_t team, platoon;
    ef_random random;

    // The machine.
    bool alive;
    double health;
    ef_vec2 position, velocity;
    ef_vec2 facing; // Along the heading.
    double heading, speed, turret_heading;
    double free_run; // How far it can drive before it must look for obstacles again.

    // The caller's controls, which override the crew while `manual` is set.
    bool manual, trigger;
    double throttle, steer, turret_control;

    // What it knows: bit i is about its platoon's contact i.
    int32_t sees, hears;
    double escape_heading, escape_gap;

    // The commander.
    int32_t behavior;
    ef_vec2 goal;   // Absent unless it wants to move.
    int32_t reflex; // Escaping, covering, hedgehog, or else holding for none.
    int32_t stage;  // How many legs of the reflex are done.
    ef_vec2 refuge, via;
    double stance, reflex_until;
    double pinned_until, restless_until;
    ef_vec2 firing_spot;
    double spot_until;
    ef_vec2 hook_slot; // Absent unless it is on its way there.
    ef_vec2 detour;    // Absent unless it is going round by this point.
    double formation_heading, in_file_until;

    // The driver.
    double course, wanted_speed; // The heading that it wants, and a speed that may be negative.
    ef_vec2 travel;              // The unit vector toward the next waypoint.
    ef_vec2 path[EF_WAYPOINTS], path_goal;
    int32_t path_count, waypoint; // With -1 it drives straight at the goal.
    double replan_at;
    ef_vec2 settled_goal; // A goal that it has come as near to as it can.
    double settled_until;
    ef_vec2 anchor; // It has been near here, wanting to move, for `stalled` seconds.
    double stalled;
    double motionless; // The same, but it counts pivots too, and outlasts a queue.
    ef_vec2 circled_goal;
    double circling;     // How long it has been close to that goal without getting there.
    double barges_until; // It has waited its turn for too long.
    int32_t swerve;      // The side on which it is passing another tank, or 0.
    int32_t yields_to, yield_rank;
    double yield_until;
    ef_vec2 dodge;
    double dodge_until;

    // The gunner. The mark is where the target is reckoned to be, or its weakpoint.
    int32_t target;
    ef_vec2 mark, mark_velocity, aim;
    bool aims_high, holds_fire;
    double watch_heading, ready_at, loaded_at, fired_at;
    double shotless; // How long its aim has been blocked, or out of range while it is pinned.
} ef_tank;

typedef struct {
    ef_tank_design tank;
    ef_skill skill;
    ef_tactics tactics;
    ef_doctrine doctrine;
    int32_t formation;
    int32_t first, count;             // Its tanks.
    int32_t route_first, route_count; // Its objective, or the points of its patrol.
    bool patrols;
    ef_vec2 post;
    double post_heading;

    ef_random random;
    int32_t leaders[2]; // Of Alpha and Bravo.
    int32_t next_stop;
    bool arrived, waiting;
    bool mirrored; // Left and right are exchanged in its formation.
    double marched_at;
    double engaged_until[2], fighting_until;
    ef_vec2 hook_center; // Absent unless Bravo has been sent round.
    double hook_until;
    ef_vec2 last_contact, search_point;
    int32_t searches_left;
    double search_until;
} ef_platoon;

// What a platoon last knew of an enemy. Each has EF_CONTACTS adjacent rows.
typedef struct {
    int32_t tank; // -1 for an empty row.
    ef_vec2 position, velocity;
    double heading, time;
} ef_known_enemy;

// Each tank has the same number of adjacent rows.
typedef struct {
    ef_vec2 position; // Absent unless it is in flight.
    ef_vec2 direction;
    double range_left; // To the first obstacle, or the end of the gun's range.
    bool high;
} ef_shell;

typedef struct {
    ef_vec2 point;
} ef_route_stop;
