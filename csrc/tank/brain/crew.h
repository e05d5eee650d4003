// Crews and platoons: the state that every part of the brain shares. Each part keeps the rest of
// its state in a table of its own. Times are in seconds, and a deadline holds while the clock is
// before it.
#pragma once

#include "crowd/agent.h"
#include "math/random.h"
#include "math/trig.h"
#include "mind/clock.h"
#include "mind/contacts.h"
#include "mind/priorities.h"
#include "mind/stance.h"
#include "mind/suspicion.h"
#include "tank/brain/order.h"
#include "tank/design.h"
#include "tank/events.h"
#include "tank/hulls.h"
#include "tank/units.h"

enum { EF_PLATOON_SIZE = 8, EF_SECTION_SIZE = 4, EF_ALPHA = 0, EF_BRAVO = 1 };

typedef struct ef_crew ef_crew;

typedef struct {
    ef_simulation *simulation;
    const ef_world *world;
    ef_clock *clock;
    size_t crew_count, platoon_count;
    ef_crew *crews;
    struct ef_platoon *platoons;
    ef_hull_set hulls; // Read it through ef_brain_hulls.
    bool hulls_are_current;
    ef_crowd crowd;
    bool has_news; // Some platoon has.
    bool has_dodgers;
    double longest_range;            // Of any gun.
    bool decides_together;           // No platoon waits for its turn. An arena steps so.
    bool drives_for_players;         // Manual tanks are given goals, and so take part in traffic.
    ef_path_search **searches;       // One for each of the site's path maps.
    size_t deciders;                 // The tanks whose turn it is in this call.
    const ef_table *behavior_states; // The first of the behaviours' tables.
    const ef_table *relations;
    const ef_table *waypoints; // Of every platoon's route.
    ef_priority *priorities;   // One for each tank.
} ef_brain;

typedef struct ef_platoon {
    // Settings. With no tanks, the row is free.
    int32_t count, members[EF_PLATOON_SIZE]; // Alpha's tanks come first.
    int32_t alpha_count;
    int32_t formation;
    double spacing;
    ef_vec2 post;
    double post_heading;

    ef_random random;
    int32_t leaders[2];    // Of Alpha and Bravo, or -1.
    double deployed_until; // Until then, the tanks fight singly, and not in formation.
    ef_vec2 last_contact;  // Absent until the platoon has met an enemy.
    bool is_recalled;      // It has been called off a fight, and goes back to its post.
    ef_route route;
    bool has_news;    // It was watching an enemy at its last decision.
    bool must_replan; // The world has changed since its last decision.
    bool missed_turn; // Its last turn to decide fell in a busy call.

    // Links, which are made when the brain is opened.
    bool is_deciding; // In this call.
    const ef_tactics *tactics;
    const ef_doctrine *doctrine;
    const ef_vec2 *waypoints; // Of its route.
    ef_stance *stance;
    ef_crew *crews[EF_PLATOON_SIZE];
    ef_memory memory;
    struct ef_observation *observations;
} ef_platoon;

struct ef_crew {
    ef_unit tank;       // As last reported, with what was left out inferred.
    double fired_at;    // When its last shell left, or NaN.
    double searched_at; // The time of the notes of its last search for cover, or NaN.
    bool present, manual;
    bool removed; // The tank is absent whatever the game reports, and its row is free.
    ef_vec2 post; // The spot to guard, for a tank given its own position. Otherwise absent.
    ef_random random;

    // Whether the tank answers its controls. A game may have thrown its track, or pinned it in
    // rubble.
    bool is_stuck;
    double throttle, steer; // As last given.
    ef_vec2 moved_to;       // Where it last moved or turned to,
    double turned_to;
    ef_watchdog motion;  // and when.
    ef_watchdog pursuit; // Of its part in going after the enemy.

    int32_t assignment; // The activity that the commander last ordered.
    int32_t behavior;   // The same, unless the tank is queueing or making way.
    int32_t target;     // The tank that it aims at, or -1.
    ef_vec2 goal;       // Where it is driving to, or absent.
    ef_vec2 claim;      // The spot that it means to fight from, or absent.

    // Links, which are made when the brain is opened.
    ef_brain *brain;
    ef_platoon *platoon;
    int32_t index, member, section, team; // `member` counts within its platoon.
    double radius;                        // Of the circle round its hull.
    ef_vec2 turret_edge, hull_edge;       // Of its cones of sight, as in ef_wide_cone.
    const ef_tank_design *design; // As `built`, but with the speeds that its present ground allows.
    const ef_tank_design *built;
    const ef_skill *skill;
    const ef_path_map *map;
    ef_path_search *search;
    struct ef_senses *senses;
    ef_suspicions *suspicions;
    ef_agent *agent;
    struct ef_driver *driver;
    struct ef_gunner *gunner;
    struct ef_tracker *tracker;
    struct ef_ring *rings;
    struct ef_reflex *reflex;
    ef_tank_design on_this_ground; // What `design` points to in a world with terrain.
};

extern const ef_layout ef_platoon_layout, ef_route_layout, ef_crew_layout;
extern const ef_layout ef_stance_layout, ef_priority_layout;

// Returns every hull as last reported. They are updated lazily, as most calls need none.
const ef_hull_set *ef_brain_hulls(ef_brain *brain);

// Fits `design` to the ground, so that what a crew plans from its top speed holds in mud too.
void ef_feel_ground(ef_crew *crew);

// Finds every tank that could have hit this one, and some more. A shooter may have driven off
// since.
static inline ef_hull_search ef_hulls_in_gun_range(const ef_crew *crew) {
    ef_vec2 at = crew->tank.position;
    return ef_hulls_near(ef_brain_hulls(crew->brain), at, at, 2 * crew->brain->longest_range);
}

static inline bool ef_could_have_hit(const ef_crew *shooter, const ef_crew *victim) {
    double reach = 2 * shooter->design->gun_range;
    return ef_distance_squared(shooter->tank.position, victim->tank.position) < reach * reach;
}

static inline double ef_crew_time(const ef_crew *crew) {
    return crew->brain->clock->now;
}

static inline bool ef_crew_is_alive(const ef_crew *crew) {
    return crew->present && crew->tank.health > 0;
}

static inline bool ef_crew_can_move(const ef_crew *crew) {
    return crew->design->top_speed > 0 && !crew->is_stuck;
}

static inline bool ef_crew_is_armed(const ef_crew *crew) {
    return crew->design->gun_range > 0;
}

// The farthest from which the crew can be sure to see and hit an enemy.
static inline double ef_longest_shot(const ef_crew *crew) {
    return 0.9 * ef_min(crew->design->gun_range, crew->design->sight_range);
}

// Whether the tank is destroyed or removed. One that has yet to arrive is not gone.
static inline bool ef_crew_is_gone(const ef_crew *crew) {
    return crew->removed || (crew->present && crew->tank.health <= 0);
}

static inline ef_relation ef_crew_relation(const ef_crew *crew, int32_t team) {
    return ef_relation_between(crew->brain->relations, crew->team, team);
}

// Whether the crew shares roads and contacts with the tanks of a team.
static inline bool ef_crew_is_friend(const ef_crew *crew, int32_t team) {
    return ef_crew_relation(crew, team) == EF_FRIENDLY;
}

// Whether the crew treats a tank of this team as an enemy. Any other it keeps out of its fire.
static inline bool ef_crew_is_enemy(const ef_crew *crew, int32_t tank, int32_t team) {
    return ef_is_enemy(&crew->platoon->route, tank, ef_crew_relation(crew, team));
}

static inline double ef_chase_range(const ef_doctrine *doctrine) {
    return isnan(doctrine->chase_range) ? doctrine->threat_range : doctrine->chase_range;
}

// Whether a point is within chase_range of the unit that the platoon escorts, or else of its posts
// or its road.
bool ef_is_within_chase(const ef_platoon *platoon, ef_vec2 point);

static inline ef_vec2 ef_crew_facing(const ef_crew *crew) {
    return ef_brain_hulls(crew->brain)->hulls[crew->index].shape.axis;
}

static inline bool ef_crew_is_still(const ef_crew *crew) {
    return ef_is_still(crew->agent);
}

// Whether the circle round its hull can go straight between two points.
static inline bool ef_crew_can_drive(const ef_crew *crew, ef_vec2 from, ef_vec2 to) {
    return ef_can_go(crew->agent, from, to);
}

// Where the tank's paths start: its position or, if it touches a wall, the nearest free spot.
static inline ef_vec2 ef_crew_origin(const ef_crew *crew) {
    return ef_free_spot(crew->agent, crew->tank.position);
}

// The seconds that a drive takes at top speed. A fixed gun is counted as crawling.
static inline double ef_crew_driving_time(const ef_crew *crew, double distance) {
    return distance / ef_max(crew->design->top_speed, crew->radius / 32);
}

// Whether the crew could react to a shell, and then drive half a hull's length from rest.
static inline bool ef_has_time_to_dodge(const ef_crew *crew, double flight_time) {
    double time = flight_time - crew->skill->reaction_time;
    return crew->design->acceleration * time * fabs(time) > crew->design->length;
}

static inline void ef_crew_log(const ef_crew *crew, ef_tank_event kind, int32_t other,
                               ef_vec2 point, double value) {
    ef_log_tank_event(crew->brain->simulation, kind, crew->index, other, point, value);
}

// How far it turns its hull from an enemy, to make its armour thicker.
static inline double ef_crew_hull_offset(const ef_crew *crew) {
    return crew->design->flat_damage ? 0 : crew->platoon->doctrine->hull_offset;
}
