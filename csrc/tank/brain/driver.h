// The driver: hands each order to the crowd, and turns its answer into throttle and steering.
#pragma once

#include "crowd/crowd.h"
#include "tank/brain/crew.h"

extern const ef_layout ef_driver_layout;

// Sets up the tank's agent, once the crew and its platoon are linked.
void ef_link_driver(ef_crew *crew);

// Tells the crowd where the tank is.
static inline void ef_update_agent(ef_crew *crew) {
    ef_agent *agent = crew->agent;
    bool is_steered = (!crew->manual || crew->brain->drives_for_players) && ef_crew_can_move(crew);
    ef_agent_kind alive = is_steered ? EF_AGENT_STEERED : EF_AGENT_INDEPENDENT;
    ef_agent_kind dead = crew->present ? EF_AGENT_DEBRIS : EF_AGENT_ABSENT;
    agent->top_speed = crew->design->top_speed;
    agent->velocity = crew->tank.velocity;
    ef_place_agent(agent, crew->tank.position, ef_crew_is_alive(crew) ? alive : dead);
}

// Call this at each decision.
void ef_driver_obey(ef_crew *crew, ef_order order);

// For a manual tank, instead of an order: it drives toward a heading at top speed, whatever is in
// the way. With NaN it stands.
void ef_driver_hold_course(ef_crew *crew, double heading, bool backs);

// At each call: sets the throttle and the steering.
void ef_driver_steer(const ef_crew *crew, ef_controls *controls);

// The way that the driver wants to go, for units that do not steer as tanks do.
ef_vec2 ef_driver_wanted_velocity(const ef_crew *crew);

// Drops the driver's plans, for a tank that the crew no longer drives or that has been teleported.
void ef_driver_let_go(ef_crew *crew);

// Whether the tank has come as near to this goal as it can.
static inline bool ef_driver_has_settled(const ef_crew *crew, ef_vec2 goal) {
    return ef_has_settled(crew->agent, goal);
}

// Whether the tank has settled, or is within a few lengths of the goal.
bool ef_driver_is_near(const ef_crew *crew, ef_vec2 goal);
