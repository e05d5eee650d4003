// A navigation mesh with each gate open or shut as in one world. Two points are connected if they
// share a region. It is worked out from the world's flags alone, so it cannot depend on earlier
// changes.
#pragma once

#include "navigation/navmesh.h"

// The region of every triangle that is not open.
#define EF_CLOSED EF_NONE

typedef struct {
    const ef_world *world;
    const ef_navmesh *navmesh;
    ef_mesh mesh;      // A copy of the navmesh's, in which shut gates are marked as walls too.
    uint32_t *regions; // For each face.
} ef_ground;

// Returns false if memory runs out; free it either way.
bool ef_build_ground(ef_ground *ground, const ef_navmesh *navmesh, const ef_world *world);
void ef_free_ground(ef_ground *ground);

static inline uint32_t ef_region(const ef_ground *ground, uint32_t edge) {
    return ground->regions[ground->navmesh->face_of[edge]];
}

bool ef_can_drive(const ef_ground *ground, ef_vec2 from, ef_vec2 to);
