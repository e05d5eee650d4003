// Finds a tank the next point to drive at, planning a path only when a straight line will not do.
#pragma once

#include "tank/brain/crew.h"
#include "tank/brain/polyline.h"

typedef struct {
    ef_vec2 origin; // As from ef_crew_origin.
    ef_vec2 point;  // Absent if it is as near to the goal as the ground allows.
} ef_leg;

extern const ef_layout ef_navigator_layout;

// Whether the circle round its hull can go straight between two points.
bool ef_crew_can_drive(const ef_crew *crew, ef_vec2 from, ef_vec2 to);

// Where its paths start: its position or, if it is scraping a wall or in one, the nearest free
// spot.
ef_vec2 ef_crew_origin(const ef_crew *crew);

#define EF_PASSING_ROOM 0.12 // Between two tanks, in radii.

// The distance between centres at which it passes another tank.
static inline double ef_lane_between(const ef_crew *crew, const ef_crew *other) {
    return (1 + EF_PASSING_ROOM) * crew->radius + other->radius;
}

// Whether it may act on where the other is. An enemy must be seen or heard.
bool ef_crew_knows_of(const ef_crew *crew, const ef_crew *other);

// `guide` is optional: a teammate whose path to the same goal it takes, if it can join that.
ef_leg ef_navigator_next_leg(ef_crew *crew, ef_vec2 goal, const ef_crew *guide);
void ef_navigator_go_straight(ef_crew *crew, ef_vec2 goal);

// For a tank that has left its path to pass another: skips to the last waypoint that it can drive
// straight to, of those up to the first that is more than `along` ahead.
void ef_navigator_rejoin(ef_crew *crew, ef_vec2 origin, double along);

// Notes that a tank closes its road, and plans another. Returns false if there is none. Later plans
// avoid that tank too, until it is known to have moved.
bool ef_navigator_go_round(ef_crew *crew, const ef_crew *roadblock, ef_vec2 goal);

bool ef_navigator_has_path(const ef_crew *crew);
void ef_navigator_drop_path(ef_crew *crew);
void ef_navigator_forget_roadblocks(ef_crew *crew);

// These two describe its latest leg or path. The distance is by road.
ef_polyline ef_remaining_path(const ef_crew *crew);
double ef_remaining_distance(const ef_crew *crew);
