// A ray sweeps the disc from one edge to the other. Wherever it is blocked, it skips to the end of
// the blocking shape's shadow, so a disc behind one obstacle takes one ray. The work is done with
// the eye at the origin and the disc on the +x axis, where a ray is known by its slope.
#include "tactics/concealment.h"

// The ray lands this far past the end of a shadow, as a share of the disc's radius, so that it
// crosses the seam between two shapes that meet.
#define SEAM 0x1p-20

typedef struct {
    ef_search search;
    const ef_part *parts;
    ef_vec2 eye, center, axis;
    double distance, radius;
    double slope, last_slope; // Of the ray, and of the disc's far edge.
    double shadow_end;        // The greatest slope up to which every ray is known to be blocked.
} sweep;

static ef_vec2 seen_from_eye(const sweep *view, ef_vec2 point) {
    return ef_unrotate(ef_sub(point, view->eye), view->axis);
}

// The slope at which the ray leaves a shape that it touches now.
static double silhouette_slope(const sweep *view, const ef_shape *shape) {
    int corners = shape->half.x > 0 || shape->half.y > 0 ? 4 : 1;
    ef_vec2 edge = {0, 0};
    for (int i = 0; i < corners; i++) {
        ef_vec2 tangent = seen_from_eye(view, ef_shape_corner(shape, i));
        if (shape->radius > 0) {
            double squared = ef_dot(tangent, tangent) - shape->radius * shape->radius;
            tangent = ef_rotate(tangent, (ef_vec2){sqrt(ef_max(squared, 0)), shape->radius});
        }
        edge = i == 0 || ef_cross(edge, tangent) > 0 ? tangent : edge;
    }
    return edge.x > 0 ? edge.y / edge.x : EF_INF;
}

// The next slope at which the disc's rim crosses the line that lies `offset` from its centre along
// the unit vector `normal`.
static double next_crossing(const sweep *view, ef_vec2 normal, double offset) {
    double next = EF_INF;
    double squared = view->radius * view->radius - offset * offset;
    for (int side = -1; side <= 1 && squared >= 0; side += 2) {
        ef_vec2 rim = ef_rotate((ef_vec2){offset, side * sqrt(squared)}, normal);
        double slope = rim.y / (view->distance + rim.x);
        next = slope > view->slope ? ef_min(slope, next) : next;
    }
    return next;
}

// A disc that overlaps a shape may stick out of it toward the eye. That can begin only where its
// rim crosses the line of a side or the circle round a corner.
static double next_overlap_slope(const sweep *view, const ef_shape *shape) {
    ef_vec2 middle = ef_unrotate(ef_sub(shape->center, view->center), view->axis);
    ef_vec2 normal = ef_unrotate(shape->axis, view->axis);
    double next = EF_INF;
    for (int i = 0; i < 4; i++, normal = ef_perpendicular(normal)) {
        double side = (i % 2 ? shape->half.y : shape->half.x) + shape->radius;
        next = ef_min(next_crossing(view, normal, ef_dot(middle, normal) + side), next);
        ef_vec2 corner = ef_unrotate(ef_sub(ef_shape_corner(shape, i), view->center), view->axis);
        double apart = ef_length(corner);
        if (shape->radius > 0 && apart > 0) {
            double excess = view->radius * view->radius - shape->radius * shape->radius;
            double chord = (apart + excess / apart) / 2;
            next = ef_min(next_crossing(view, ef_normalize(corner), chord), next);
        }
    }
    return next;
}

static bool extend_shadow(ef_search *search, uint32_t part, bool touched) {
    sweep *view = (sweep *)search;
    const ef_shape *shape = &view->parts[part].shape;
    if (touched || ef_line_touches(shape, search->line)) {
        double end = silhouette_slope(view, shape);
        if (ef_shape_distance(shape, view->center) <= view->radius) {
            end = ef_min(next_overlap_slope(view, shape), end);
        }
        bool holds_eye = ef_shape_distance(shape, view->eye) <= 0;
        view->shadow_end = holds_eye ? EF_INF : ef_max(end, view->shadow_end);
    }
    return view->shadow_end < view->last_slope;
}

// Where the ray meets the disc.
static ef_vec2 near_rim(const sweep *view) {
    ef_vec2 ray = ef_normalize((ef_vec2){1, view->slope});
    double miss = view->distance * ray.y;
    double half_chord = sqrt(ef_max(view->radius * view->radius - miss * miss, 0));
    return ef_advance(view->eye, ef_rotate(ray, view->axis), view->distance * ray.x - half_chord);
}

static bool is_in_shadow(const ef_world *world, ef_line line, unsigned against) {
    double distance = ef_distance(line.start, line.end);
    double tangent_squared = distance * distance - line.radius * line.radius;
    if (tangent_squared <= 0) {
        return ef_is_blocked(world, line.start, 0, against);
    }
    double last_slope = line.radius / sqrt(tangent_squared);
    sweep view = {
        .parts = world->parts,
        .eye = line.start,
        .center = line.end,
        .axis = ef_normalize(ef_sub(line.end, line.start)),
        .distance = distance,
        .radius = line.radius,
        .slope = -last_slope,
        .last_slope = last_slope,
    };
    do {
        view.search = (ef_search){{view.eye, near_rim(&view), 0}, against, extend_shadow, 1};
        view.shadow_end = view.slope;
        ef_search_index(&world->index, &view.search);
        if (view.shadow_end == view.slope) {
            return false;
        }
        view.slope = view.shadow_end + SEAM * line.radius / distance;
    } while (view.slope < last_slope);
    return true;
}

bool ef_is_disc_hidden(const ef_world *world, ef_vec2 eye, ef_vec2 center, double radius,
                       unsigned against) {
    if (ef_is_absent(eye) || ef_is_absent(center)) {
        return false;
    }
    if (radius == 0) {
        return !ef_is_clear(world, (ef_line){eye, center, 0}, against);
    }
    // A ray from inside a polygon may touch none of its edges.
    return is_in_shadow(world, (ef_line){eye, center, radius}, against) ||
           ef_enclosing_obstacle(world, eye, against) >= 0;
}
