// How to follow a path over terrain, where a clear straight line need not be the quickest. Without
// terrain, every shortcut is worth taking. None of these looks for obstacles.
#pragma once

#include "geometry/terrain.h"

// Whether it is as quick to leave out a waypoint.
static inline bool ef_is_shortcut(const ef_world *world, ef_vec2 from, ef_vec2 via, ef_vec2 to) {
    return !world->terrain.regions ||
           ef_line_cost(world, from, to) <=
               1.001 * (ef_line_cost(world, from, via) + ef_line_cost(world, via, to));
}

// Whether a drive needs no path. One within `near` needs none unless it crosses slower ground.
static inline bool ef_needs_no_path(const ef_world *world, ef_vec2 from, ef_vec2 to, double near) {
    if (!world->terrain.regions) {
        return true;
    }
    double distance = ef_distance(from, to);
    double speed = ef_max(ef_speed_at(world, from), ef_speed_at(world, to));
    return (distance < near && ef_line_cost(world, from, to) * speed <= 1.1 * distance) ||
           ef_is_even_near(world, from, to);
}

// The point to steer at. The quickest path runs along the very edge of faster ground, where the
// least error would put a disc on the slower. So beside a border it aims a little inside.
static inline ef_vec2 ef_lean_from_border(const ef_world *world, ef_vec2 from, ef_vec2 to,
                                          double radius) {
    if (!world->terrain.regions) {
        return to;
    }
    ef_vec2 step =
        ef_scale(ef_normalize(ef_sub(to, from)), ef_min(ef_distance(from, to), 3 * radius));
    ef_vec2 aside = ef_scale(ef_perpendicular(step), 0.125);
    ef_vec2 left = ef_add(ef_add(from, step), aside);
    ef_vec2 right = ef_sub(ef_add(from, step), aside);
    double gain = ef_speed_at(world, left) - ef_speed_at(world, right);
    return gain == 0 ? to : (gain > 0 ? left : right);
}
