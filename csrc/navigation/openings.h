// The narrow openings along a path.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/world.h"

// A place where a path passes between two obstacles, or an obstacle and the bounds.
typedef struct {
    ef_vec2 center;      // Midway between the two sides.
    double width;        // From side to side, whatever the disc's radius.
    double distance;     // Along the path, from its start.
    double enter, leave; // The same, for the first and last narrows of a corridor.
} ef_opening;

// The openings narrower than `max_width` that a path passes through, in order. A corridor counts
// once. Writes the first `capacity` and returns how many there are, or SIZE_MAX if memory runs out
// or it is interrupted.
size_t ef_find_openings(const ef_world *world, const ef_vec2 *points, size_t count,
                        double max_width, ef_opening *openings, size_t capacity,
                        ef_interrupt interrupt);
