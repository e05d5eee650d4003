// The ways on to a navigation mesh from points beside it or within obstacles.
#pragma once

#include "navigation/ground.h"

// A point of the lattice, strictly inside the open triangle of `edge`. Without one, that is
// EF_NONE.
typedef struct {
    ef_vec2 point;
    uint32_t edge;
    ef_vec2 via; // The way to it from the point that was asked about.
} ef_mesh_point;

// A foothold that the disc can drive to. It is the point itself, but for rounding, unless
// that is off the mesh or between an obstacle and the polygon round it.
ef_mesh_point ef_find_mesh_point(const ef_ground *ground, ef_vec2 point);

// The nearest foothold to a point that is blocked.
ef_mesh_point ef_nearest_mesh_point(const ef_ground *ground, ef_vec2 point);
