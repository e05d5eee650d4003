// The one shape that the core knows, and the exact test of a line against it.
#pragma once

#include "math/vec2.h"

#define EF_MAX_COORDINATE 1e9

// False for an absent point too.
static inline bool ef_is_in_range(ef_vec2 point) {
    return fabs(point.x) <= EF_MAX_COORDINATE && fabs(point.y) <= EF_MAX_COORDINATE;
}

enum {
    EF_BLOCKS_SIGHT = 1,
    EF_BLOCKS_SHOTS = 2,
    EF_BLOCKS_MOVEMENT = 4,
    EF_BLOCKS_ALL = 7,
};

typedef struct {
    ef_vec2 low, high;
} ef_bounds;

#define EF_EMPTY_BOUNDS ((ef_bounds){{EF_INF, EF_INF}, {-EF_INF, -EF_INF}})

static inline ef_bounds ef_bounds_union(ef_bounds a, ef_bounds b) {
    return (ef_bounds){{ef_min(a.low.x, b.low.x), ef_min(a.low.y, b.low.y)},
                       {ef_max(a.high.x, b.high.x), ef_max(a.high.y, b.high.y)}};
}

static inline ef_bounds ef_bounds_between(ef_vec2 a, ef_vec2 b) {
    return ef_bounds_union((ef_bounds){a, a}, (ef_bounds){b, b});
}

static inline ef_vec2 ef_clamp_to_bounds(ef_vec2 point, ef_bounds bounds) {
    return (ef_vec2){ef_clamp(point.x, bounds.low.x, bounds.high.x),
                     ef_clamp(point.y, bounds.low.y, bounds.high.y)};
}

// A negative margin shrinks them.
static inline ef_bounds ef_bounds_grow(ef_bounds bounds, double margin) {
    return (ef_bounds){{bounds.low.x - margin, bounds.low.y - margin},
                       {bounds.high.x + margin, bounds.high.y + margin}};
}

// Touching counts.
static inline bool ef_bounds_overlap(ef_bounds a, ef_bounds b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) &
           (b.low.y <= a.high.y);
}

static inline bool ef_bounds_enclose(ef_bounds outer, ef_bounds inner) {
    return ef_bounds_overlap(outer, (ef_bounds){inner.high, inner.low});
}

static inline bool ef_bounds_contain(ef_bounds bounds, ef_vec2 point) {
    return ef_bounds_overlap(bounds, (ef_bounds){point, point});
}

// A rotated box grown by a radius, solid and closed. A circle has no half size, a plain box no
// radius, and a wall or a polygon's edge no half width.
typedef struct {
    ef_vec2 center;
    ef_vec2 axis; // The unit vector along its length.
    ef_vec2 half; // Half its length and width, before the radius is added.
    double radius;
} ef_shape;

// `size` is the full length and width.
ef_shape ef_make_box(ef_vec2 center, ef_vec2 size, double angle);
ef_shape ef_make_circle(ef_vec2 center, double radius);
ef_shape ef_make_wall(ef_vec2 start, ef_vec2 end, double thickness);

ef_bounds ef_shape_bounds(const ef_shape *shape);

// Corners 0 to 3 of the box inside the radius, from front left, with angles growing.
ef_vec2 ef_shape_corner(const ef_shape *shape, int corner);

// Points round a box, a circle or a wall, with angles growing. Each half circle has `arc_sides`
// sides. Returns how many there are: at most 2 * arc_sides + 2, and that must be at least 4.
size_t ef_shape_outline(const ef_shape *shape, size_t arc_sides, ef_vec2 *points);

// From the shape's edge to a point: negative inside.
double ef_shape_distance(const ef_shape *shape, ef_vec2 point);

// A segment, or with a radius the disc that moves along it. It may have no length.
typedef struct {
    ef_vec2 start, end;
    double radius;
} ef_line;

// True if they touch in exact arithmetic. It may also be true if they pass within 1e-13 of the
// largest coordinate involved (or within 1e-149). Swapping the ends never changes the answer.
// Neither may hold a NaN.
bool ef_line_touches(const ef_shape *shape, ef_line line);

// Which shapes a line passes freely: none, those that hold its start, or those that hold either
// end.
typedef enum { EF_NONE_EXEMPT, EF_EXEMPT_AT_START, EF_EXEMPT_AT_ENDS } ef_exemption;

// Whether they touch, and the shape is not exempt.
bool ef_shape_stops(const ef_shape *shape, ef_line line, ef_exemption exempt);

typedef struct {
    double fraction; // From 0 to 1 along the line; infinite for a miss.
    ef_vec2 normal;  // Out of the shape. Zero if the line touches it from the start.
} ef_collision;

// Where a line first touches a shape. It never misses if ef_line_touches is true, and is a little
// more generous than that, so ask that too unless the touch is certain.
ef_collision ef_first_collision(const ef_shape *shape, ef_line line);

static inline bool ef_same_shape(const ef_shape *a, const ef_shape *b) {
    return ef_same_point(a->center, b->center) && ef_same_point(a->axis, b->axis) &&
           ef_same_point(a->half, b->half) && a->radius == b->radius;
}
