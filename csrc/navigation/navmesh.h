// Where a disc's centre may go, as triangles. Two points are connected if they share a region.
#pragma once

#include "geometry/world.h"
#include "navigation/mesh.h"

// The region of every triangle that is not open.
#define EF_CLOSED EF_NONE

typedef struct {
    const ef_world *world;
    double radius;
    double crevice_depth; // The farthest that a free point can be from an open triangle.
    ef_mesh mesh;
    uint32_t *regions; // For each half edge, that of its triangle.
    // The walls of the open regions, as parts whose `obstacle` is the half edge.
    EF_LIST(ef_part) shore;
    ef_index shore_index;
} ef_navmesh;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_build_navmesh(ef_navmesh *navmesh, const ef_world *world, double radius,
                      ef_interrupt interrupt);
void ef_free_navmesh(ef_navmesh *navmesh);

static inline uint32_t ef_region(const ef_navmesh *navmesh, uint32_t edge) {
    return navmesh->regions[edge];
}

bool ef_can_drive(const ef_navmesh *navmesh, ef_vec2 from, ef_vec2 to);

// A point of the lattice, strictly inside the open triangle of `edge`. Without one, that is
// EF_NONE.
typedef struct {
    ef_vec2 point;
    uint32_t edge;
    ef_vec2 via; // The way to it from the point that was asked about.
} ef_foothold;

// A foothold that the disc can drive to. It is the point itself, but for rounding, unless
// that is off the mesh or between an obstacle and the polygon round it.
ef_foothold ef_find_foothold(const ef_navmesh *navmesh, ef_vec2 point);

// The nearest foothold to a point that is blocked.
ef_foothold ef_nearest_foothold(const ef_navmesh *navmesh, ef_vec2 point);
