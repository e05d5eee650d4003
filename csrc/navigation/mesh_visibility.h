// Finds the vertices of a mesh that a point sees, by following wedges of view through triangles.
#pragma once

#include "navigation/mesh.h"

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
typedef struct ef_mesh_view {
    const ef_mesh *mesh;
    ef_vec2 eye;
    // Called for each vertex in view, now and then twice. `offset` is from the eye.
    void (*see)(struct ef_mesh_view *view, uint32_t vertex, ef_vec2 offset);
    ef_window *windows; // A queue, with room for one for each vertex.
    size_t first, count;
    size_t budget;    // The triangles that it may still look through. `see` may add to it.
    ef_ellipse range; // Holds the eye. Windows outside it are not followed.
} ef_mesh_view;

static inline bool ef_wedge_holds(ef_wedge wedge, ef_vec2 direction) {
    return ef_turn(wedge.right, direction) >= 0 && ef_turn(direction, wedge.left) >= 0;
}

// The wedge that a half edge fills, seen from its own triangle.
static inline ef_wedge ef_wedge_of(const ef_mesh_view *view, uint32_t edge) {
    return (ef_wedge){ef_sub(ef_tail(view->mesh, edge), view->eye),
                      ef_sub(ef_head(view->mesh, edge), view->eye)};
}

void ef_open_window(ef_mesh_view *view, ef_window window);

// Looks through the open windows, the near before the far, and closes them. Returns false if it had
// to stop because the budget was spent.
bool ef_expand_view(ef_mesh_view *view);
