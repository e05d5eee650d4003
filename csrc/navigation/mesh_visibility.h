// Finds the vertices of a mesh that a point sees, by following wedges of view through triangles.
//
// A wedge's next triangle is unpredictable, so following one at a time would stall the processor.
// All wedges, from any number of eyes, advance one triangle in each round, without branching.
#pragma once

#include "navigation/mesh.h"

// The directions between two others, which are less than half a turn apart.
typedef struct {
    ef_vec2 right, left;
} ef_wedge;

// A wedge that looks out of a triangle through one of its half edges.
typedef struct {
    ef_wedge wedge;
    uint32_t edge, eye;
} ef_window;

// Where a path of limited length between two points can go. Zeroed, it is the whole plane.
typedef struct {
    ef_vec2 center;
    ef_vec2 along, across; // Its axes, each divided by its length squared.
} ef_ellipse;

// `length` must exceed the distance between the foci, and may be infinite.
ef_ellipse ef_make_ellipse(ef_vec2 focus, ef_vec2 other_focus, double length);

typedef struct {
    ef_vec2 point;
    int64_t budget; // The triangles that it may still look through. Negative if it had to stop.
} ef_eye;

typedef struct {
    uint32_t vertex, eye;
} ef_sighting;

typedef struct {
    const ef_mesh *mesh;
    ef_eye *eyes;
    // A round needs room in both of these for one more than the windows that are open, and those
    // that it splits. No eye ever has more windows than the mesh has vertices.
    ef_window *windows;
    ef_sighting *sightings; // Those of the last round. Now and then a vertex is seen twice.
    size_t window_count, sighting_count;
} ef_mesh_view;

static inline bool ef_wedge_holds(ef_wedge wedge, ef_vec2 direction) {
    return ef_turn(wedge.right, direction) >= 0 && ef_turn(direction, wedge.left) >= 0;
}

// The wedge that a half edge fills, seen from its own triangle.
static inline ef_wedge ef_wedge_of(const ef_mesh *mesh, ef_vec2 eye, uint32_t edge) {
    return (ef_wedge){ef_sub(ef_tail(mesh, edge), eye), ef_sub(ef_head(mesh, edge), eye)};
}

static inline void ef_open_window(ef_mesh_view *view, ef_window window) {
    view->windows[view->window_count] = window;
    view->window_count += !ef_is_wall(view->mesh, window.edge);
}

// One round. The view is complete when no window is left.
void ef_advance_view(ef_mesh_view *view);

// Closes the windows that lie outside an ellipse, which must hold their eyes.
void ef_limit_view(ef_mesh_view *view, const ef_ellipse *range);
