#include "visibility/visibility.h"

#include <stdlib.h>

#include "geometry/sight.h"
#include "math/trig.h"

// A generous bound on the rounding in a vertex, as a share of the coordinates that made it.
#define ROUNDING 0x1p-46
#define WIDEST_CRACK 1e-7

enum { FEWEST_CIRCLE_SIDES = 16, EDGES_IN_A_STEP = 50000 };

// A chord across an angle a strays from its arc by less than radius * a^2 / 8.
static size_t sides_for_arc(const ef_view *view, double radius, double sweep) {
    double step = ef_clamp(sqrt(8 * view->tolerance / radius), EF_TAU / EF_MOST_CIRCLE_SIDES,
                           EF_TAU / FEWEST_CIRCLE_SIDES);
    return (size_t)ceil(sweep / step);
}

// Adds what is in range of an edge whose ends are relative to the eye.
static bool add_edge(ef_visibility *seen, ef_vec2 from, ef_vec2 to) {
    seen->edges_tried++;
    double range_squared = seen->view.max_range * seen->view.max_range;
    bool from_is_out = ef_dot(from, from) > range_squared;
    bool to_is_out = ef_dot(to, to) > range_squared;
    if (!from_is_out && !to_is_out) {
        return ef_add_to_horizon(&seen->horizon, from, to);
    }
    ef_vec2 along = ef_normalize(ef_sub(to, from));
    ef_vec2 abeam = ef_scale(ef_perpendicular(along), ef_cross(along, from));
    double half_chord = sqrt(ef_max(range_squared - ef_dot(abeam, abeam), 0));
    if (half_chord == 0 || ef_dot(from, along) >= half_chord || ef_dot(to, along) <= -half_chord) {
        return true;
    }
    return ef_add_to_horizon(&seen->horizon,
                             from_is_out ? ef_advance(abeam, along, -half_chord) : from,
                             to_is_out ? ef_advance(abeam, along, half_chord) : to);
}

// The near side, from tangent to tangent, so that the shadow's edges are exact.
static bool add_disc(ef_visibility *seen, ef_vec2 center, double radius) {
    double distance = ef_length(center);
    double tangent = sqrt(ef_max((distance - radius) * (distance + radius), 0));
    double half_sweep = ef_atan2(tangent, radius);
    ef_vec2 to_eye = ef_scale(ef_normalize(center), -1);
    size_t sides = sides_for_arc(&seen->view, radius, 2 * half_sweep);
    ef_vec2 from = ef_advance(center, ef_rotate(ef_direction(half_sweep), to_eye), radius);
    bool ok = true;
    for (size_t i = 1; ok && i <= sides; i++) {
        ef_vec2 outward = ef_direction(half_sweep * (1 - 2 * (double)i / (double)sides));
        ef_vec2 to = ef_advance(center, ef_rotate(outward, to_eye), radius);
        ok = add_edge(seen, from, to);
        from = to;
    }
    return ok;
}

static void allow_for_rounding(ef_visibility *seen, const ef_shape *shape) {
    double scale = ef_magnitude(shape->center) + ef_magnitude(shape->half) + shape->radius;
    double distance = ef_max(ef_shape_distance(shape, seen->view.origin), DBL_MIN);
    seen->crack = ef_clamp(ROUNDING * scale / distance, seen->crack, WIDEST_CRACK);
}

// A round-ended wall is a box and two discs. The horizon drops what they hide of each other.
static bool add_shape(ef_visibility *seen, ef_shape shape) {
    allow_for_rounding(seen, &shape);
    shape.center = ef_sub(shape.center, seen->view.origin);
    bool ok = true;
    if (shape.radius > 0) {
        ok = add_disc(seen, ef_shape_corner(&shape, 0), shape.radius);
        if (shape.half.x == 0) {
            return ok;
        }
        ok = ok && add_disc(seen, ef_shape_corner(&shape, 2), shape.radius);
        shape.half.y += shape.radius;
    }
    for (int corner = 0; ok && corner < 4; corner++) {
        ok = add_edge(seen, ef_shape_corner(&shape, (corner + 1) % 4),
                      ef_shape_corner(&shape, corner));
    }
    return ok;
}

// The bounds' edge is inside, so an eye on it needs it moved out by a hair: one far thicker than
// rounding, or the outline would touch itself along it.
static bool add_bounds(ef_visibility *seen) {
    ef_vec2 eye = seen->view.origin;
    ef_bounds around = {ef_sub(seen->world->bounds.low, eye),
                        ef_sub(seen->world->bounds.high, eye)};
    around = ef_bounds_grow(around, 0x1p-32 * ef_magnitude(ef_sub(around.high, around.low)));
    ef_vec2 corners[] = {
        around.low, {around.high.x, around.low.y}, around.high, {around.low.x, around.high.y}};
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        ok = add_edge(seen, corners[i], corners[(i + 1) % 4]);
    }
    return ok;
}

bool ef_begin_visibility(ef_visibility *seen, const ef_world *world, ef_view view) {
    *seen = (ef_visibility){.world = world, .view = view, .crack = ROUNDING};
    ef_line eye = {view.origin, view.origin, 0};
    seen->is_blind = isnan(view.heading) || view.fov == 0 || view.max_range == 0 ||
                     !ef_is_clear(world, eye, view.against, EF_NO_HULLS);
    if (seen->is_blind) {
        return true;
    }
    seen->horizon.facing = ef_direction(view.heading);
    seen->horizon.half_fov = ef_min(view.fov / 2, EF_PI);
    eye.radius = view.max_range;
    bool is_fenced = (view.against & EF_BLOCKS_MOVEMENT) && world->bounds.high.x < EF_INF;
    return ef_find_parts(world, eye, view.against, &seen->parts) &&
           (!is_fenced || add_bounds(seen));
}

bool ef_is_visibility_ready(const ef_visibility *seen) {
    return seen->next_part == seen->parts.count;
}

bool ef_advance_visibility(ef_visibility *seen) {
    size_t enough = seen->edges_tried + EDGES_IN_A_STEP;
    bool ok = true;
    while (ok && !ef_is_visibility_ready(seen) && seen->edges_tried < enough) {
        ok = add_shape(seen, seen->world->parts[seen->parts.items[seen->next_part++]].shape);
    }
    return ok;
}

static bool is_same_vertex(const ef_visibility *seen, ef_vec2 a, ef_vec2 b) {
    double scale = ef_magnitude(seen->view.origin) + ef_magnitude(a);
    return ef_magnitude(ef_sub(a, b)) <= ROUNDING * scale;
}

static bool add_vertex(ef_visibility *seen, ef_vec2 offset) {
    ef_vec2 vertex = ef_add(seen->view.origin, offset);
    if (seen->vertices.count > 0 &&
        is_same_vertex(seen, vertex, seen->vertices.items[seen->vertices.count - 1])) {
        return true;
    }
    return EF_APPEND(seen->vertices, vertex);
}

// Leaving cracks out keeps needles of light from passing between shapes that touch.
static bool is_crack(const ef_visibility *seen, double low, double high) {
    return high - low <= ef_min(seen->crack, seen->horizon.half_fov / 2);
}

static bool trace_rim(ef_visibility *seen, double low, double high) {
    if (is_crack(seen, low, high)) {
        return true;
    }
    double range = seen->view.max_range;
    size_t sides = sides_for_arc(&seen->view, range, high - low);
    bool ok = true;
    for (size_t i = 0; ok && i <= sides; i++) {
        double angle = i < sides ? low + (high - low) * (double)i / (double)sides : high;
        ok = add_vertex(seen, ef_scale(ef_horizon_ray(&seen->horizon, angle), range));
    }
    return ok;
}

static bool is_in_line(const ef_stretch *stretch, ef_vec2 point) {
    ef_vec2 along = ef_normalize(ef_sub(stretch->to, stretch->from));
    double scale = ef_magnitude(stretch->from) + ef_magnitude(stretch->to);
    return fabs(ef_cross(along, ef_sub(point, stretch->from))) <= ROUNDING * scale;
}

// A grazing ray places a point poorly along an edge, so where that edge crosses its neighbour,
// which may be NULL, the neighbour's point stands for both.
static bool add_end(ef_visibility *seen, const ef_stretch *stretch, const ef_stretch *neighbor,
                    double angle) {
    ef_vec2 ray = ef_horizon_ray(&seen->horizon, angle);
    ef_vec2 own = ef_stretch_point(stretch, ray);
    if (neighbor && (neighbor->low == angle || neighbor->high == angle)) {
        ef_vec2 other = ef_stretch_point(neighbor, ray);
        own = is_in_line(stretch, other) && !is_in_line(neighbor, own) ? other : own;
    }
    return add_vertex(seen, own);
}

bool ef_finish_visibility(ef_visibility *seen) {
    if (seen->is_blind) {
        return true;
    }
    const ef_horizon *horizon = &seen->horizon;
    bool ok = ef_finish_horizon(&seen->horizon);
    if (ok && horizon->half_fov < EF_PI - seen->crack) {
        ok = add_vertex(seen, (ef_vec2){0, 0});
    }
    double done = -horizon->half_fov;
    for (size_t i = 0; ok && i < horizon->stretches.count; i++) {
        const ef_stretch *stretch = &horizon->stretches.items[i];
        ok = trace_rim(seen, done, stretch->low);
        if (ok && !is_crack(seen, stretch->low, stretch->high)) {
            ok = add_end(seen, stretch, i > 0 ? stretch - 1 : NULL, stretch->low) &&
                 add_end(seen, stretch, i + 1 < horizon->stretches.count ? stretch + 1 : NULL,
                         stretch->high);
        }
        done = stretch->high;
    }
    ok = ok && trace_rim(seen, done, horizon->half_fov);
    if (seen->vertices.count > 1 &&
        is_same_vertex(seen, seen->vertices.items[0],
                       seen->vertices.items[seen->vertices.count - 1])) {
        seen->vertices.count--;
    }
    seen->vertices.count = seen->vertices.count < 3 ? 0 : seen->vertices.count;
    return ok;
}

void ef_free_visibility(ef_visibility *seen) {
    free(seen->vertices.items);
    free(seen->parts.items);
    free(seen->horizon.stretches.items);
}
