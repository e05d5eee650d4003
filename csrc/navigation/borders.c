#include "navigation/borders.h"

#include "geometry/terrain.h"
#include "math/trig.h"

// A piece is at most this share of its region's thickness, and of the level's diagonal.
#define PIECE_OF_THICKNESS 0.5
#define PIECE_OF_LEVEL (1.0 / 24)
// However thin a region is, its outline is cut into only about MOST_PIECES.
enum { MOST_PIECES = 256, FEWEST_ARC_SIDES = 10, MOST_ARC_SIDES = 128 };

typedef struct {
    ef_clearance *clearance;
    const ef_world *world;
    ef_bounds window;     // Nothing beyond it matters.
    double longest_piece; // Of any region.
    double spacing;       // The longest piece of the region at hand.
} border_tracer;

// The fractions of an edge between which it is inside some bounds. The second is less if it is not.
static ef_vec2 clip(ef_bounds bounds, ef_edge edge) {
    ef_wide_span span = ef_clip_to_bounds(bounds, ef_splat(0), ef_splat2(edge.from),
                                          ef_splat2(ef_sub(edge.to, edge.from)));
    return (ef_vec2){ef_lane(span.enter, 0), ef_lane(span.leave, 0)};
}

static ef_vec2 point_along(ef_edge edge, double fraction) {
    return fraction == 1 ? edge.to : ef_lerp(edge.from, edge.to, fraction);
}

// A curve runs between an inner and an outer side, and a straight side is both. Each piece follows
// the one on the faster ground, so that a path along it is on that ground. A piece with the same
// ground on both hands, as between two tiles, is left out.
static bool add_side(border_tracer *own, ef_edge inner, ef_edge outer) {
    ef_clearance *clearance = own->clearance;
    ef_vec2 span = clip(own->window, outer);
    double length = ef_distance(outer.from, outer.to) * (span.y - span.x);
    size_t count = length > 0 ? (size_t)ceil(ef_min(length / own->spacing, MOST_PIECES)) : 0;
    ef_vec2 outward = ef_scale(ef_perpendicular(ef_normalize(ef_sub(inner.from, inner.to))),
                               clearance->wraps.scale * EF_CLEARANCE_MARGIN);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        double from = span.x + (span.y - span.x) * ((double)i / (double)count);
        double to = span.x + (span.y - span.x) * ((double)(i + 1) / (double)count);
        bool is_border = false;
        double gain = 0;
        for (int sample = 1; sample < 8; sample += 3) {
            double at = from + (to - from) * sample / 8;
            double step = ef_speed_at(own->world, ef_add(point_along(outer, at), outward)) -
                          ef_speed_at(own->world, ef_sub(point_along(inner, at), outward));
            is_border |= step != 0;
            gain += step;
        }
        ef_edge side = gain > 0 ? outer : inner;
        ok = !is_border ||
             EF_APPEND(clearance->edges, (ef_edge){point_along(side, from), point_along(side, to)});
        clearance->seam_count += is_border;
    }
    return ok;
}

static void choose_spacing(border_tracer *own, double area, double perimeter) {
    double thickness = 2 * area / perimeter;
    own->spacing =
        ef_min(ef_max(PIECE_OF_THICKNESS * thickness, perimeter / MOST_PIECES), own->longest_piece);
}

static bool add_shape(border_tracer *own, ef_shape shape) {
    double sides = 4 * (shape.half.x + shape.half.y);
    double arcs = EF_TAU * shape.radius;
    choose_spacing(own, 4 * shape.half.x * shape.half.y + (sides + arcs / 2) * shape.radius,
                   sides + arcs);
    double arc_sides = ceil(ef_clamp(arcs / 2 / own->spacing, FEWEST_ARC_SIDES, MOST_ARC_SIDES));
    ef_vec2 inner[2 * MOST_ARC_SIDES + 2];
    ef_vec2 outer[2 * MOST_ARC_SIDES + 2];
    size_t count = ef_shape_outline(&shape, (size_t)arc_sides, inner);
    shape.radius /= ef_direction(EF_PI / 2 / arc_sides).x;
    ef_shape_outline(&shape, (size_t)arc_sides, outer);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        size_t next = (i + 1) % count;
        ok = add_side(own, (ef_edge){inner[i], inner[next]}, (ef_edge){outer[i], outer[next]});
    }
    return ok;
}

static ef_edge edge_of(const ef_part *part) {
    return (ef_edge){ef_shape_corner(&part->shape, 1), ef_shape_corner(&part->shape, 0)};
}

// Holes may wind either way, so the area is only a guide.
static bool add_polygon(border_tracer *own, const ef_part *parts, size_t count) {
    double area = 0;
    double perimeter = 0;
    for (size_t i = 0; i < count; i++) {
        ef_edge edge = edge_of(&parts[i]);
        area += ef_cross(ef_sub(edge.from, parts->shape.center), ef_sub(edge.to, edge.from)) / 2;
        perimeter += 2 * parts[i].shape.half.x;
    }
    choose_spacing(own, fabs(area), perimeter);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_side(own, edge_of(&parts[i]), edge_of(&parts[i]));
    }
    return ok;
}

bool ef_trace_borders(ef_clearance *clearance, const ef_world *world, ef_interrupt interrupt) {
    const ef_world *regions = world->terrain.regions;
    ef_bounds window = ef_terrain_bounds(world);
    // A border must go on past the bounds, or the grounds on its two sides would share a triangle.
    double longest_piece = PIECE_OF_LEVEL * ef_distance(window.low, window.high);
    border_tracer own = {clearance, world, ef_bounds_grow(window, longest_piece), longest_piece};
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < regions->part_count; first = end) {
        const ef_part *part = &regions->parts[first];
        while (end < regions->part_count && regions->parts[end].obstacle == part->obstacle) {
            end++;
        }
        ok = (end - first > 1 ? add_polygon(&own, part, end - first)
                              : add_shape(&own, part->shape)) &&
             ef_may_go_on(interrupt);
    }
    return ok;
}
