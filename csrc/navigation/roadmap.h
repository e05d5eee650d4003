// The graph that paths are searched on. Its vertices are those of a navigation mesh.
//
// A shortest path bends only at corners that jut into the open, and only grazes them. So corners
// are linked if they see each other along a line that grazes both. In a wide and sparse field that
// would link every pair, so each corner looks only so far. If any had to stop, the mesh's own edges
// are linked too, which keeps every path open.
//
// Links run through gates, and are used only while those are open. Shutting gates can only lengthen
// a path, so the landmarks' bounds hold in every state.
//
// With terrain a path may bend at a border too, so each vertex of one is linked to what it sees in
// every direction. A link's length is then its cost, and the graph is thinned.
#pragma once

#include "navigation/corners.h"
#include "navigation/landmarks.h"

typedef struct {
    // For each vertex. They are NaN where there is none, and zero on a border or where outlines
    // share one, so that every line grazes it.
    ef_corner *corners;
    ef_graph graph;
    bool has_mesh_edges;
    uint32_t *link_gates; // For each link, the gates that it touches. NULL if there are no gates.
    ef_gate_lists gates;
    double *landmarks; // A row of `landmark_count` distances for each vertex.
    size_t landmark_count;
} ef_roadmap;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_build_roadmap(ef_roadmap *roadmap, const ef_navmesh *navmesh, const ef_nav_input *input);
void ef_free_roadmap(ef_roadmap *roadmap);

static inline bool ef_is_corner(const ef_roadmap *roadmap, uint32_t vertex) {
    return !isnan(roadmap->corners[vertex].before.x);
}

// Whether a vertex is a corner, and a line through it stays outside its walls.
static inline bool ef_grazes(const ef_roadmap *roadmap, uint32_t vertex, ef_vec2 direction) {
    return ef_grazes_corner(&roadmap->corners[vertex], direction);
}
