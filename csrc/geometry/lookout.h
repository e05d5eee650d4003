// Finds the vertices of a mesh that a point sees, by following wedges of view through triangles.
#pragma once

#include "geometry/mesh.h"

// The directions between two others, which are less than half a turn apart.
typedef struct {
    ef_vec2 right, left;
} ef_wedge;

// A wedge that looks out of a triangle through one of its half edges.
typedef struct {
    ef_wedge wedge;
    uint32_t edge;
} ef_window;

// Where a path of limited length between two points can go. Zeroed, it is the whole plane.
typedef struct {
    ef_vec2 center;
    ef_vec2 along, across; // Its axes, each divided by its length squared.
} ef_ellipse;

// `length` must exceed the distance between the foci, and may be infinite.
ef_ellipse ef_make_ellipse(ef_vec2 focus, ef_vec2 other_focus, double length);

// Put it first in a struct with the viewer's own state.
typedef struct ef_lookout {
    const ef_mesh *mesh;
    ef_vec2 eye;
    // Called for each vertex in view, now and then twice. `offset` is from the eye.
    void (*see)(struct ef_lookout *lookout, uint32_t vertex, ef_vec2 offset);
    ef_window *windows; // A queue, with room for one for each vertex.
    size_t first, count;
    ef_ellipse range; // Holds the eye. Windows outside it are not followed.
} ef_lookout;

static inline bool ef_wedge_holds(ef_wedge wedge, ef_vec2 direction) {
    return ef_turn(wedge.right, direction) >= 0 && ef_turn(direction, wedge.left) >= 0;
}

// The wedge that a half edge fills, seen from its own triangle.
static inline ef_wedge ef_wedge_of(const ef_lookout *lookout, uint32_t edge) {
    return (ef_wedge){ef_sub(ef_tail(lookout->mesh, edge), lookout->eye),
                      ef_sub(ef_head(lookout->mesh, edge), lookout->eye)};
}

void ef_open_window(ef_lookout *lookout, ef_window window);

// Looks through the open windows, the near before the far, and closes them. Returns false if it had
// to stop after `budget` triangles.
bool ef_look_out(ef_lookout *lookout, size_t budget);
