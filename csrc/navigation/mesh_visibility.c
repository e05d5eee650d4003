#include "navigation/mesh_visibility.h"

#include <string.h>

ef_ellipse ef_make_ellipse(ef_vec2 focus, ef_vec2 other_focus, double length) {
    ef_vec2 axis = ef_normalize(ef_sub(other_focus, focus));
    double width = sqrt(length * length - ef_distance_squared(focus, other_focus));
    return (ef_ellipse){ef_lerp(focus, other_focus, 0.5), ef_scale(axis, 2 / length),
                        ef_scale(ef_perpendicular(axis), 2 / width)};
}

// Into the frame where the ellipse is the unit circle.
static ef_vec2 to_unit_circle(const ef_ellipse *ellipse, ef_vec2 point) {
    ef_vec2 offset = ef_sub(point, ellipse->center);
    return (ef_vec2){ef_dot(offset, ellipse->along), ef_dot(offset, ellipse->across)};
}

EF_INLINE bool is_in_range(const ef_mesh *mesh, const ef_ellipse *range, uint32_t edge) {
    ef_vec2 a = to_unit_circle(range, ef_tail(mesh, edge));
    ef_vec2 b = to_unit_circle(range, ef_head(mesh, edge));
    double nearer_end = ef_min(ef_dot(a, a), ef_dot(b, b));
    bool passes_by = ef_dot(a, b) < nearer_end;
    return (nearer_end <= 1) |
           (passes_by & (ef_cross(a, b) * ef_cross(a, b) <= ef_distance_squared(a, b)));
}

void ef_limit_view(ef_mesh_view *view, const ef_ellipse *range) {
    size_t kept = 0;
    for (size_t i = 0; i < view->window_count; i++) {
        ef_window window = view->windows[i];
        view->windows[kept] = window;
        kept += is_in_range(view->mesh, range, window.edge);
    }
    view->window_count = kept;
}

// A vertex inside a window splits it. The right half stays in place, and the left is appended.
void ef_advance_view(ef_mesh_view *view) {
    const ef_mesh mesh = *view->mesh; // A copy, which the stores below cannot alias.
    ef_eye *eyes = view->eyes;
    ef_sighting *sighting = view->sightings;
    ef_window *kept = view->windows;
    ef_window *end = kept + view->window_count;
    ef_window *added = end;
    ef_window spare;
    for (const ef_window *at = kept; at < end; at++) {
        const ef_half_edge *entry = &mesh.edges.items[at->edge ^ 1];
        ef_eye *eye = &eyes[at->eye];
        ef_vec2 offset = ef_sub(ef_vertex_point(&mesh, entry->apex), eye->point);
        double room_right = ef_cross(at->wedge.right, offset);
        double room_left = ef_cross(offset, at->wedge.left);
        if (!(fabs(room_right * room_left) > 0)) {
            room_right = ef_turn(at->wedge.right, offset);
            room_left = ef_turn(offset, at->wedge.left);
        }
        double room = ef_min(room_right, room_left);
        size_t goes_on = --eye->budget >= 0;
        size_t splits = room > 0;
        uint32_t exit = entry->previous + (room_right > 0) * (entry->next - entry->previous);
        sighting->vertex = entry->apex;
        sighting->eye = at->eye;
        sighting += room >= 0;

        *added = *at;
        *kept = *at;
        added->edge = entry->previous;
        added->wedge.right = offset;
        kept->edge = exit;
        ef_window *const narrowed[] = {&spare, kept};
        narrowed[splits]->wedge.left = offset;
        added += goes_on & splits & !ef_is_wall(&mesh, entry->previous);
        kept += goes_on & !ef_is_wall(&mesh, exit);
    }
    memmove(kept, end, (size_t)(added - end) * sizeof *kept);
    view->window_count = (size_t)(kept - view->windows) + (size_t)(added - end);
    view->sighting_count = (size_t)(sighting - view->sightings);
}
