#include "navigation/mesh_visibility.h"

ef_ellipse ef_make_ellipse(ef_vec2 focus, ef_vec2 other_focus, double length) {
    ef_vec2 axis = ef_normalize(ef_sub(other_focus, focus));
    double width = sqrt(length * length - ef_distance_squared(focus, other_focus));
    return (ef_ellipse){ef_lerp(focus, other_focus, 0.5), ef_scale(axis, 2 / length),
                        ef_scale(ef_perpendicular(axis), 2 / width)};
}

// Into the frame where the ellipse is the unit circle.
static ef_vec2 squash(const ef_ellipse *ellipse, ef_vec2 point) {
    ef_vec2 offset = ef_sub(point, ellipse->center);
    return (ef_vec2){ef_dot(offset, ellipse->along), ef_dot(offset, ellipse->across)};
}

EF_INLINE bool is_in_range(const ef_mesh_view *view, uint32_t edge) {
    ef_vec2 a = squash(&view->range, ef_tail(view->mesh, edge));
    ef_vec2 b = squash(&view->range, ef_head(view->mesh, edge));
    double nearer_end = ef_min(ef_dot(a, a), ef_dot(b, b));
    bool passes_by = ef_dot(a, b) < nearer_end;
    return (nearer_end <= 1) |
           (passes_by & (ef_cross(a, b) * ef_cross(a, b) <= ef_distance_squared(a, b)));
}

void ef_open_window(ef_mesh_view *view, ef_window window) {
    size_t capacity = view->mesh->vertices.count;
    size_t place = view->first + view->count;
    view->windows[place < capacity ? place : place - capacity] = window;
    view->count += !ef_is_wall(view->mesh, window.edge);
}

// Follows a window until a wall ends it, a vertex splits it or the budget is spent.
static void follow(ef_mesh_view *view, ef_window window) {
    const ef_mesh *mesh = view->mesh;
    do {
        view->budget--;
        ef_half_edge entry = mesh->edges.items[window.edge ^ 1];
        ef_vec2 offset = ef_sub(ef_vertex_point(mesh, entry.apex), view->eye);
        double room_right = ef_turn(window.wedge.right, offset);
        double room_left = ef_turn(offset, window.wedge.left);
        if (ef_min(room_right, room_left) >= 0) {
            view->see(view, entry.apex, offset);
        }
        if (ef_min(room_right, room_left) > 0) {
            ef_open_window(view, (ef_window){{window.wedge.right, offset}, entry.next});
            ef_open_window(view, (ef_window){{offset, window.wedge.left}, entry.previous});
            return;
        }
        window.edge = room_right > 0 ? entry.next : entry.previous;
    } while (view->budget > 0 && !ef_is_wall(mesh, window.edge));
}

bool ef_expand_view(ef_mesh_view *view) {
    size_t capacity = view->mesh->vertices.count;
    while (view->count > 0 && view->budget > 0) {
        ef_window window = view->windows[view->first];
        view->first = view->first + 1 < capacity ? view->first + 1 : 0;
        view->count--;
        if (is_in_range(view, window.edge)) {
            follow(view, window);
        }
    }
    view->first = view->count = 0;
    return view->budget > 0;
}
