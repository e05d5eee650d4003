// Where a disc's centre may go while every gate is open, as triangles. The outlines of the gates
// divide those into faces, each of which is wholly open or wholly shut in any state of the gates.
#pragma once

#include "navigation/boundary.h"
#include "navigation/clearance.h"
#include "navigation/gates.h"

// The radius of the smallest search for the boundary, in units of the scale.
#define EF_LEAST_REACH 0x1p-20

// The face of every triangle that is never open.
enum { EF_SOLID_FACE = 0 };

typedef struct {
    uint32_t gates; // The list of gates that cover the face.
    bool has_room;  // False if all of its triangles are slivers.
} ef_face;

// An edge of a gate's outline or of a border, and the faces on its two sides.
typedef struct {
    uint32_t edge, left, right;
} ef_seam;

typedef struct {
    double radius;
    double crevice_depth; // The farthest that a free point can be from an open triangle.
    ef_mesh mesh;         // Only the solid walls are marked.
    uint32_t *face_of;    // For each half edge, that of its triangle.
    float *slowness; // The same, of 1 / speed, and infinite if it is solid. NULL without terrain.
    EF_LIST(ef_face) faces;
    EF_LIST(ef_seam) seams;
    ef_gate_lists gates;
    ef_boundary boundary;
} ef_navmesh;

// What a map is prepared from. Without gates, `barriers` is the whole world and `gates` is NULL.
typedef struct {
    const ef_world *barriers, *gates; // From ef_isolate_role.
    double radius;
    ef_clearance clearance;
    ef_interrupt interrupt;
} ef_nav_input;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_build_navmesh(ef_navmesh *navmesh, const ef_nav_input *input);
void ef_free_navmesh(ef_navmesh *navmesh);

static inline bool ef_is_solid(const ef_navmesh *navmesh, uint32_t edge) {
    return navmesh->face_of[edge] == EF_SOLID_FACE;
}

// These two are for a mesh with terrain. A path along an edge takes the faster side.
static inline double ef_edge_slowness(const ef_navmesh *navmesh, uint32_t edge) {
    return ef_min(navmesh->slowness[edge], navmesh->slowness[edge ^ 1]);
}

static inline bool ef_is_border(const ef_navmesh *navmesh, uint32_t edge) {
    return navmesh->slowness[edge] != navmesh->slowness[edge ^ 1] && !ef_is_solid(navmesh, edge) &&
           !ef_is_solid(navmesh, edge ^ 1);
}
