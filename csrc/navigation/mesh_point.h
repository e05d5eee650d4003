// Finds where a point joins the navigation mesh, even from beside it or within an obstacle.
#pragma once

#include "navigation/ground.h"

// A lattice point strictly inside the open triangle of `edge`. If none was found, `edge` is
// EF_NONE.
typedef struct {
    ef_vec2 point;
    uint32_t edge;
    ef_vec2 via; // The waypoint between the queried point and `point`.
} ef_mesh_point;

// A mesh point that the disc can drive to. It is the point itself, but for rounding, unless that is
// off the mesh or between an obstacle and the polygon round it.
ef_mesh_point ef_find_mesh_point(const ef_ground *ground, ef_vec2 point);

// The nearest mesh point of a region to a point outside it. EF_NONE stands for all open regions.
ef_mesh_point ef_nearest_mesh_point(const ef_ground *ground, ef_vec2 point, uint32_t region);
