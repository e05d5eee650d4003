// The driver: turns an order into a course and a speed, and those into throttle and steering.
#pragma once

#include "tank/brain/crew.h"

extern const ef_layout ef_driver_layout;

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
bool ef_driver_has_settled(const ef_crew *crew, ef_vec2 goal);

// Whether the tank has settled, or is within a few lengths of the goal.
bool ef_driver_is_near(const ef_crew *crew, ef_vec2 goal);
