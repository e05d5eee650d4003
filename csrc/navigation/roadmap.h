// The graph that paths are searched on. Its vertices are those of a navigation mesh.
//
// A shortest path bends only at corners that jut into the open, and only grazes them. So corners
// are linked if they see each other along a line that grazes both. In a wide and sparse field that
// would link every pair, so each corner looks only so far. If any had to stop, the mesh's own edges
// are linked too, which keeps every path open.
//
// Links run through gates, and are used only while those are open. Shutting gates can only lengthen
// a path, so the landmarks' bounds hold in every state.
#pragma once

#include "navigation/navmesh.h"

enum { EF_LANDMARKS = 8 };

// The offsets from a corner to its neighbours along its outline. They are NaN for other vertices,
// and zero where outlines share a corner, so that every line grazes it.
typedef struct {
    ef_vec2 before, after;
} ef_corner;

typedef struct {
    ef_corner *corners;
    size_t *first_links; // Offsets into `links`, for each vertex and one more.
    uint32_t *links;
    bool has_mesh_edges;
    uint32_t *link_gates; // For each link, the gates that it touches. NULL if there are no gates.
    ef_gate_lists gates;
    // Each vertex's distances from a few far-flung ones that it is connected to. By the triangle
    // inequality they bound the distance between any two.
    double (*landmarks)[EF_LANDMARKS];
} ef_roadmap;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_build_roadmap(ef_roadmap *roadmap, const ef_navmesh *navmesh, const ef_survey *survey);
void ef_free_roadmap(ef_roadmap *roadmap);

static inline bool ef_is_corner(const ef_roadmap *roadmap, uint32_t vertex) {
    return !isnan(roadmap->corners[vertex].before.x);
}

// Whether a vertex is a corner, and a line through it stays outside its walls.
static inline bool ef_grazes(const ef_roadmap *roadmap, uint32_t vertex, ef_vec2 direction) {
    const ef_corner *corner = &roadmap->corners[vertex];
    return ef_turn(direction, corner->before) * ef_turn(direction, corner->after) >= 0;
}
