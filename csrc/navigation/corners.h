// The corners that jut into the open: the only places where a shortest path bends.
#pragma once

#include "navigation/navmesh.h"

// The offsets from a corner to its neighbours along its outline, which has the open on its left.
typedef struct {
    ef_vec2 before, after;
} ef_corner;

// Whether a line through a corner stays outside its walls.
static inline bool ef_grazes_corner(const ef_corner *corner, ef_vec2 direction) {
    return ef_turn(direction, corner->before) * ef_turn(direction, corner->after) >= 0;
}

// A corner, and the first of the half edges that leave it through the open.
typedef struct {
    ef_corner corner;
    uint32_t spoke;
} ef_viewpoint;

typedef EF_LIST(ef_viewpoint) ef_viewpoints;

// Adds the corners of the solid walls, and those of the gates that stand clear of them. Several
// outlines may have a corner at one vertex. Returns false if memory runs out.
bool ef_find_corners(ef_viewpoints *found, const ef_navmesh *navmesh,
                     const ef_clearance *clearance);
