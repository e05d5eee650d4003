// Agents: discs that share roads. This is the state that every part of the crowd reads.
#pragma once

#include "crowd/grid.h"
#include "mind/watchdog.h"
#include "navigation/path.h"

typedef struct ef_agent ef_agent;

typedef enum {
    EF_AGENT_ABSENT,
    EF_AGENT_DEBRIS,      // Others go round it if they can, and otherwise try to drive over it.
    EF_AGENT_INDEPENDENT, // The crowd does not move it, so it cannot be asked to make way.
    EF_AGENT_STEERED,
} ef_agent_kind;

// What one agent is to another.
typedef enum {
    EF_UNNOTICED,
    EF_STRANGER, // It is driven round.
    EF_PARTNER,  // The two share roads: they know each other's paths, take turns and make way.
} ef_regard;

typedef enum {
    EF_AGENT_STANDS,
    EF_AGENT_DRIVES,
    EF_AGENT_QUEUES,    // It waits for partners to go by.
    EF_AGENT_MAKES_WAY, // It drives off a partner's path.
} ef_agent_status;

typedef struct {
    ef_agent *agents;
    size_t count;
    const ef_world *world;
    // Who shares roads with whom. It is not asked about two of one convoy, which always do.
    ef_regard (*regard)(const ef_agent *agent, const ef_agent *other);
    // Is told each waypoint of a new path, with its number.
    void (*note_waypoint)(const ef_agent *agent, ef_vec2 point, int32_t number);
    double now, interval; // The time, and the seconds between two moves of one agent.
    int64_t
        searches_left; // Once these are spent, an agent that needs a path waits for its next move.
    ef_point_grid grid;
    bool grid_is_current;
    double largest_radius;
} ef_crowd;

// What an agent that makes way is waiting for.
typedef struct {
    int32_t to; // The agent that goes first, or -1.
    ef_vec2 refuge;
    bool is_safe;       // Otherwise the refuge is only a stage of a long retreat.
    ef_vec2 mark, flow; // The other must pass this point, in this direction.
} ef_yield;

struct ef_agent {
    // The owner keeps these up to date.
    ef_vec2 position, velocity;
    ef_agent_kind kind;
    double top_speed; // On the ground that it is on.
    double stalled;   // Seconds for which it has tried and failed to move.

    // What it signals to partners.
    ef_vec2 goal;      // Absent unless it wants to move.
    ef_vec2 travel;    // The unit vector toward its next waypoint.
    int32_t waits_for; // The agent that holds it up, or -1.
    int32_t status;    // An ef_agent_status.
    bool in_file, has_slot, is_exact;
    bool is_busy; // It makes way only for an agent that has no other road.

    // The owner sets these once.
    double radius;
    double margin;         // The room that a path leaves beyond the radius.
    const int32_t *convoy; // The agents that travel with it, and itself. They share the array.
    int32_t convoy_size, index;
    ef_crowd *crowd;
    void *owner;
    const ef_path_map *map;
    ef_path_search *search;
    struct ef_navigator *navigator;

    ef_yield yield;
    double promoted_at;   // When its convoy last had no refuge. The latest outranks all others.
    ef_vec2 jam, retreat; // What it backs off from, and to.
    double backs_off_until;
    ef_ban patience; // While this is ruled out, it does not wait for a partner that has no refuge.
    ef_vec2 settled_goal, settled_at; // A goal that it has come as near to as it can, and where.
    double retry_at;
    ef_vec2 wide_to;           // Its road is known to have no passage before this point.
    ef_vec2 passing_goal;      // The goal for which it last went round an agent,
    double least_left, passed; // the nearest that it has come, and how far it has gone round since.
};

#define EF_AGENT_OR_NONE .low = -1, .indexes = "roster"

// A table with a row for each agent.
extern const ef_layout ef_agent_layout;

#define EF_PASSING_ROOM 0.12 // Between two agents, in radii.

// The distance between centres at which an agent passes another.
static inline double ef_lane_between(const ef_agent *agent, const ef_agent *other) {
    return (1 + EF_PASSING_ROOM) * agent->radius + other->radius;
}

// Returns NULL for -1.
static inline ef_agent *ef_agent_at(const ef_agent *any, int32_t index) {
    return index < 0 ? NULL : &any->crowd->agents[index];
}

static inline ef_regard ef_regard_of(const ef_agent *agent, const ef_agent *other) {
    if (other->kind <= EF_AGENT_DEBRIS) {
        return other->kind == EF_AGENT_DEBRIS ? EF_STRANGER : EF_UNNOTICED;
    }
    return agent->convoy == other->convoy ? EF_PARTNER : agent->crowd->regard(agent, other);
}

// Whether `other` tells `agent` where it is going, and can be asked to move.
static inline bool ef_cooperates(const ef_agent *other, const ef_agent *agent) {
    return other->kind == EF_AGENT_STEERED && ef_regard_of(agent, other) == EF_PARTNER;
}

static inline bool ef_has_goal(const ef_agent *agent) {
    return !ef_is_absent(agent->goal);
}

static inline bool ef_is_yielding(const ef_agent *agent) {
    return agent->yield.to >= 0;
}

static inline bool ef_is_backing_off(const ef_agent *agent) {
    return agent->crowd->now < agent->backs_off_until;
}

// Whether it has put its own goal aside for now.
static inline bool ef_gives_way(const ef_agent *agent) {
    return ef_is_yielding(agent) || ef_is_backing_off(agent);
}

// A game's physics may never bring an agent quite to rest.
static inline bool ef_is_still(const ef_agent *agent) {
    return ef_magnitude(agent->velocity) <= 0.02 * ef_min(agent->radius, agent->top_speed);
}

// Whether it can go straight between two points.
bool ef_can_go(const ef_agent *agent, ef_vec2 from, ef_vec2 to);

// The point itself if the agent fits there, and otherwise a free spot near it.
ef_vec2 ef_free_spot(const ef_agent *agent, ef_vec2 point);

#define EF_STRIDE 1.5 // Between the points at which a road is measured, in radii.

// The width that two lanes need.
static inline double ef_two_lanes(const ef_agent *agent) {
    return 6 * agent->radius;
}

// Whether a road that runs along the unit vector `direction` is narrower than `width` at a point.
bool ef_is_narrow(const ef_agent *agent, ef_vec2 point, ef_vec2 direction, double width);

// Whether there is no room for two lanes at a point, for a road that runs in some direction.
bool ef_is_in_lane(const ef_agent *agent, ef_vec2 point);

// Agents that are placed one by one, each clear of the last, do not have the grid made afresh.
static inline void ef_place_agent(ef_agent *agent, ef_vec2 position, ef_agent_kind kind) {
    ef_crowd *crowd = agent->crowd;
    agent->position = position;
    agent->kind = kind;
    if (crowd->grid_is_current && kind != EF_AGENT_ABSENT) {
        crowd->grid_is_current = agent->radius <= crowd->largest_radius &&
                                 ef_add_to_grid(&crowd->grid, agent->index, position);
    }
}

// Starts a search that finds every agent whose rim is within `reach` of a point, noticed or not.
ef_grid_search ef_agents_near(ef_crowd *crowd, ef_vec2 point, double reach);

enum { EF_MAX_NEIGHBORS = 32 };

typedef struct {
    size_t count;
    ef_agent *items[EF_MAX_NEIGHBORS];
} ef_nearby_agents;

// The nearest of those that it notices within `reach` of its rim.
void ef_gather_neighbors(const ef_agent *agent, double reach, ef_nearby_agents *neighbors);
