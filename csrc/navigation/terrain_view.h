// The vertices that can be reached from a point of a mesh with terrain in one step, and the costs.
//
// A view stops at a border, since a path can cross at the border's vertices. But for a path's end
// that is close to a border those are too far apart to choose among. So its view passes through one
// near border, and a step to what lies beyond bends there.
#pragma once

#include "navigation/corners.h"

typedef struct {
    uint32_t vertex;
    uint32_t border; // The half edge on which it bends, or EF_NONE.
    double cost;
    ef_vec2 bend;
} ef_step;

// A view through this many triangles finds at most as many steps.
enum { EF_LONGEST_TERRAIN_VIEW = 512 };

typedef struct {
    const ef_navmesh *navmesh;
    const ef_mesh *mesh;      // The navmesh's own, or a copy with shut gates marked.
    const ef_corner *corners; // A step ends only at a corner that it grazes.
    size_t budget;            // Of triangles.
} ef_terrain_view;

// From a lattice point strictly inside the triangle of `edge`. The triangle's own vertices are
// always among the steps, as three beyond the budget. Both return how many there are.
size_t ef_steps_from_point(const ef_terrain_view *view, ef_vec2 point, uint32_t edge,
                           ef_step *steps);
size_t ef_steps_from_vertex(const ef_terrain_view *view, uint32_t vertex, ef_step *steps);
