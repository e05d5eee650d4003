// The navigator finds the next point to drive at. It plans a path only if a straight line is
// blocked.
#pragma once

#include "crowd/agent.h"
#include "crowd/polyline.h"

typedef struct {
    ef_vec2 origin;  // Its position or, if it touches a wall, the nearest free spot.
    ef_vec2 point;   // Absent if the agent is as near to the goal as the ground allows.
    bool is_pending; // It has yet to get a path.
} ef_leg;

extern const ef_layout ef_navigator_layout;

// `guide` is optional: a partner with the same goal, whose path the agent takes if it can join it.
ef_leg ef_next_leg(ef_agent *agent, ef_vec2 goal, const ef_agent *guide);
void ef_go_straight(ef_agent *agent, ef_vec2 goal);

// For an agent that has left its path to pass another: skips to the last waypoint that it can drive
// straight to, of those up to the first that is more than `along` ahead.
void ef_rejoin_path(ef_agent *agent, ef_vec2 origin, double along);

// Notes that another agent blocks the road, and plans a detour round it and the busy partners near
// by. Returns false if there is none. Later plans avoid each until it is known to have moved.
bool ef_plan_detour(ef_agent *agent, const ef_agent *roadblock, ef_vec2 goal);

bool ef_has_path(const ef_agent *agent);
void ef_drop_path(ef_agent *agent);
// Has the agent check, at its next move, that its path is still open and still the best.
void ef_doubt_path(ef_agent *agent);
void ef_forget_roadblocks(ef_agent *agent);
// Replaces the roadblocks that it knows of with a partner's.
void ef_learn_roadblocks(ef_agent *agent, const ef_agent *partner);

// These two describe what is left of the current leg or path.
ef_polyline ef_remaining_path(const ef_agent *agent);
double ef_remaining_distance(const ef_agent *agent);
