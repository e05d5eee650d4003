// Traffic: how teammates keep out of each other's way.
#pragma once

#include "geometry/shape.h"

// Moves destinations, in place, until no two are closer than `separation`. Each in turn is pulled
// inside the bounds, and then to the nearest point there that is far enough from all earlier ones;
// if the bounds have no such point, it is left. Absent ones become EF_NOWHERE. The time is
// quadratic in `count`, and cubic if all of them crowd together.
void ef_separate_destinations(ef_vec2 *points, size_t count, double separation, ef_bounds bounds);

// Distances run from centre to centre.
typedef struct {
    double slow_distance;  // A follower starts to slow here,
    double match_distance; // and has matched the teammate's speed here.
    double lane;           // A teammate farther than this to one side is not in the way.
} ef_following_settings;

// The speed of a tank that wants `speed` along the unit vector `facing`, given one teammate. Take
// the least over all teammates; the tank itself may be among them. An oncoming teammate counts as
// standing still.
double ef_following_speed(ef_vec2 position, ef_vec2 facing, double speed, ef_vec2 teammate,
                          ef_vec2 teammate_velocity, const ef_following_settings *settings);

// Distances run from the middle of the opening.
typedef struct {
    double narrow_width;   // An opening this wide or wider needs no turns.
    double wait_distance;  // Tanks drive up to here, and wait.
    double clear_distance; // A tank that is through holds the opening until it is this far off.
} ef_opening_settings;

// A tank has yet to pass if the opening lies between it and its goal. Of those, and of those still
// driving clear, the nearest goes first, and of equals the lowest. Returns its index, or -1 if
// there is none or the opening is wide. Fills `wait` for every tank.
int64_t ef_right_of_way(const ef_vec2 *positions, const ef_vec2 *goals, size_t count,
                        ef_vec2 opening, double width, const ef_opening_settings *settings,
                        bool *wait);
