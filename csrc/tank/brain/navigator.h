// The navigator finds the next point to drive at. It plans a path only if a straight line is
// blocked.
#pragma once

#include "tank/brain/crew.h"
#include "tank/brain/polyline.h"

typedef struct {
    ef_vec2 origin; // As from ef_crew_origin.
    ef_vec2 point;  // Absent if the tank is as near to the goal as the ground allows.
} ef_leg;

extern const ef_layout ef_navigator_layout;

// Whether the circle round its hull can go straight between two points.
bool ef_crew_can_drive(const ef_crew *crew, ef_vec2 from, ef_vec2 to);

// Where the tank's paths start: its position or, if it touches a wall, the nearest free spot.
ef_vec2 ef_crew_origin(const ef_crew *crew);

#define EF_PASSING_ROOM 0.12 // Between two tanks, in radii.

// The distance between centres at which it passes another tank.
static inline double ef_lane_between(const ef_crew *crew, const ef_crew *other) {
    return (1 + EF_PASSING_ROOM) * crew->radius + other->radius;
}

// Whether the crew knows where the other tank is. A living enemy must be seen or heard.
bool ef_crew_knows_of(const ef_crew *crew, const ef_crew *other);

// `guide` is optional: a teammate with the same goal, whose path the tank takes if it can join it.
ef_leg ef_navigator_next_leg(ef_crew *crew, ef_vec2 goal, const ef_crew *guide);
void ef_navigator_go_straight(ef_crew *crew, ef_vec2 goal);

// For a tank that has left its path to pass another: skips to the last waypoint that it can drive
// straight to, of those up to the first that is more than `along` ahead.
void ef_navigator_rejoin(ef_crew *crew, ef_vec2 origin, double along);

// Notes that another tank blocks the road, and plans a detour. Returns false if there is none.
// Later plans avoid that tank too, until it is known to have moved.
bool ef_navigator_go_round(ef_crew *crew, const ef_crew *roadblock, ef_vec2 goal);

bool ef_navigator_has_path(const ef_crew *crew);
void ef_navigator_drop_path(ef_crew *crew);
void ef_navigator_forget_roadblocks(ef_crew *crew);

// These two describe what is left of the current leg or path.
ef_polyline ef_remaining_path(const ef_crew *crew);
double ef_remaining_distance(const ef_crew *crew);
