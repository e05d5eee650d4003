// Passages: stretches of road too narrow for two lanes. The convoy that reaches one first has it.
// Oncoming convoys wait aside, those that come from another angle wait at the mouth, and those in
// line behind follow. A reservation is read off the agents' paths, so none can be left behind.
#pragma once

#include "crowd/agent.h"
#include "tactics/traffic.h"

// The width that two lanes need.
static inline double ef_two_lanes(const ef_agent *agent) {
    return 6 * agent->radius;
}

// Whether a road that runs along the unit vector `direction` is narrower than `width` at a point.
bool ef_is_narrow(const ef_agent *agent, ef_vec2 point, ef_vec2 direction, double width);

// Whether there is no room for two lanes at a point, for a road that runs in some direction.
bool ef_is_in_lane(const ef_agent *agent, ef_vec2 point);

// Whether the agent must wait for the passage ahead. If so it yields, or has its `waits_for` set.
bool ef_wait_for_passage(ef_agent *agent, const ef_opening_settings *settings);
