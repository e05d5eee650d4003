// The graph that paths are searched on. Its vertices are those of a navigation mesh.
//
// A shortest path bends only at corners that jut into the open, and only grazes them. So corners
// are linked if they see each other along a line that grazes both. In a wide and sparse field that
// would link every pair, so each corner looks only so far. If any had to stop, the mesh's own edges
// are linked too, which keeps every path open.
#pragma once

#include "navigation/navmesh.h"

enum { EF_LANDMARKS = 8 };

// A corner's neighbours along its walls. Other vertices have EF_NONE.
typedef struct {
    uint32_t before, after;
} ef_corner;

typedef struct {
    ef_corner *corners;
    size_t *first_links; // Offsets into `links`, for each vertex and one more.
    uint32_t *links;
    // Each vertex's distances from a few far-flung ones that it is connected to. By the triangle
    // inequality they bound the distance between any two.
    double (*landmarks)[EF_LANDMARKS];
} ef_roadmap;

// Returns false if memory runs out or it is interrupted; free it either way.
bool ef_build_roadmap(ef_roadmap *roadmap, const ef_navmesh *navmesh, ef_interrupt interrupt);
void ef_free_roadmap(ef_roadmap *roadmap);

// Whether a vertex is a corner, and a line through it stays outside its walls.
static inline bool ef_grazes(const ef_roadmap *roadmap, const ef_mesh *mesh, uint32_t vertex,
                             ef_vec2 direction) {
    ef_corner corner = roadmap->corners[vertex];
    if (corner.before == EF_NONE) {
        return false;
    }
    ef_vec2 point = ef_vertex_point(mesh, vertex);
    double before = ef_turn(direction, ef_sub(ef_vertex_point(mesh, corner.before), point));
    double after = ef_turn(direction, ef_sub(ef_vertex_point(mesh, corner.after), point));
    return before * after >= 0;
}
