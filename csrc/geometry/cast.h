// The exact test of a line against a shape, with a pair of them in each lane. shape.h has the same
// test for one pair, and states its guarantee.
#pragma once

#include "geometry/shape.h"

typedef struct {
    ef_wide2 center, axis, half;
    ef_wide radius;
} ef_wide_shape;

typedef struct {
    ef_wide2 start, end;
    ef_wide radius;
} ef_wide_line;

// The fraction and the normal mean nothing in a lane that does not touch.
typedef struct {
    ef_mask touches;
    ef_wide fraction;
    ef_wide2 normal;
} ef_wide_contact;

// Fractions of a line. There are none if enter > leave.
typedef struct {
    ef_wide enter, leave;
} ef_wide_span;

EF_INLINE ef_wide_shape ef_splat_shape(const ef_shape *shape) {
    return (ef_wide_shape){ef_splat2(shape->center), ef_splat2(shape->axis), ef_splat2(shape->half),
                           ef_splat(shape->radius)};
}

// One shape for each lane.
EF_INLINE ef_wide_shape ef_gather_shapes(const ef_shape *const *shapes) {
    const double *rows[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        rows[lane] = (const double *)shapes[lane];
    }
    return (ef_wide_shape){ef_gather2(rows, 0), ef_gather2(rows, 2), ef_gather2(rows, 4),
                           ef_gather2(rows, 5).y};
}

EF_INLINE ef_wide_line ef_splat_line(ef_line line) {
    return (ef_wide_line){ef_splat2(line.start), ef_splat2(line.end), ef_splat(line.radius)};
}

EF_INLINE ef_wide ef_wide_line_magnitude(ef_wide_line line) {
    return ef_wide_max(ef_wide2_magnitude(line.start), ef_wide2_magnitude(line.end));
}

// Shapes are grown by this, which is several times all the rounding in a test, so that rounding
// can only turn a miss into a touch. The floor keeps squares from underflowing.
EF_INLINE ef_wide ef_slack(ef_wide_shape shape, ef_wide_line line) {
    ef_wide reach = ef_wide2_magnitude(shape.center) + shape.half.x + shape.half.y + shape.radius;
    return 0x1p-47 * (ef_wide_max(reach, ef_wide_line_magnitude(line)) + line.radius) + 1e-150;
}

// Where a line lies between two parallel faces.
EF_INLINE ef_wide_span ef_cross_slab(ef_wide start, ef_wide delta, ef_wide half) {
    ef_wide face = ef_wide_copysign(half, delta);
    ef_wide inverse = 1.0 / delta;
    ef_wide_span span = {(-face - start) * inverse, (face - start) * inverse};
    ef_mask parallel = ef_wide_abs(delta) < DBL_MIN;
    if (ef_any(parallel)) {
        ef_wide enter = ef_negate_where(ef_wide_abs(start) <= half, ef_splat(EF_INF));
        span.enter = ef_select(parallel, enter, span.enter);
        span.leave = ef_select(parallel, -enter, span.leave);
    }
    return span;
}

EF_INLINE ef_wide_contact ef_select_contact(ef_mask mask, ef_wide_contact yes, ef_wide_contact no) {
    return (ef_wide_contact){(mask & yes.touches) | (ef_not(mask) & no.touches),
                             ef_select(mask, yes.fraction, no.fraction),
                             ef_select2(mask, yes.normal, no.normal)};
}

// A line from `start`, relative to a circle's centre. Working from the closest approach avoids the
// cancellation that the quadratic formula suffers on long lines.
EF_INLINE ef_wide_contact ef_cast_at_circle(ef_wide2 start, ef_wide2 delta, ef_wide radius,
                                            ef_wide slack) {
    const ef_wide zero = ef_splat(0);
    const ef_wide one = ef_splat(1);
    ef_wide grown_squared = (radius + slack) * (radius + slack);
    ef_wide length_squared = ef_wide2_dot(delta, delta);
    ef_wide closest = -ef_wide2_dot(start, delta) / length_squared;
    ef_wide2 nearest = ef_wide2_advance(start, delta, ef_wide_clamp(closest, zero, one));
    ef_mask reaches =
        (length_squared >= DBL_MIN) & (ef_wide2_dot(nearest, nearest) <= grown_squared);

    ef_wide2 abeam = ef_wide2_advance(start, delta, closest);
    ef_wide depth = ef_wide_max(radius * radius - ef_wide2_dot(abeam, abeam), zero);
    ef_wide half_chord = ef_wide_sqrt(depth / length_squared);
    ef_wide2 outward = ef_select2(radius > slack, ef_wide2_advance(abeam, delta, -half_chord),
                                  (ef_wide2){-delta.x, -delta.y});
    ef_wide_contact on_the_way = {reaches, ef_wide_clamp(closest - half_chord, zero, one),
                                  ef_wide2_normalize(outward)};
    ef_mask inside = ef_wide2_dot(start, start) <= grown_squared;
    return ef_select_contact(inside, (ef_wide_contact){inside, zero, {zero, zero}}, on_the_way);
}

// Casts a line at a shape. The slack decides whether the line touches, and on which face or corner.
// The fraction comes from the true face, so that round inputs give round answers. The normal is in
// the shape's frame.
EF_INLINE ef_wide_contact ef_cast(ef_wide_shape shape, ef_wide_line line, ef_wide slack) {
    const ef_wide zero = ef_splat(0);
    ef_wide2 start = ef_wide2_unrotate(ef_wide2_sub(line.start, shape.center), shape.axis);
    ef_wide2 delta = ef_wide2_unrotate(ef_wide2_sub(line.end, line.start), shape.axis);
    ef_wide radius = shape.radius + line.radius;
    ef_wide2 outer = {shape.half.x + radius, shape.half.y + radius};

    ef_wide_span x = ef_cross_slab(start.x, delta.x, outer.x + slack);
    ef_wide_span y = ef_cross_slab(start.y, delta.y, outer.y + slack);
    ef_wide enter = ef_wide_max(ef_wide_max(x.enter, y.enter), zero);
    ef_wide leave = ef_wide_min(ef_wide_min(x.leave, y.leave), ef_splat(1));
    ef_mask crosses = enter <= leave;

    ef_mask end_on = x.enter >= y.enter;
    ef_wide toward = ef_select(end_on, delta.x, delta.y);
    ef_wide side = ef_wide_copysign(ef_splat(1), -toward);
    ef_wide gap = side * ef_select(end_on, start.x, start.y) - ef_select(end_on, outer.x, outer.y);
    ef_mask outside = enter > 0.0;
    ef_wide_contact collision = {
        crosses,
        ef_select(outside, ef_wide_clamp(gap / ef_wide_abs(toward), enter, leave), zero),
        {ef_select(outside & end_on, side, zero), ef_select(outside & ef_not(end_on), side, zero)},
    };

    // From a corner of the outer box, the only way into the shape is through that corner's circle.
    ef_wide2 entry = ef_wide2_advance(start, delta, enter);
    ef_mask at_corner = crosses & (radius > 0.0) & (ef_wide_abs(entry.x) > shape.half.x) &
                        (ef_wide_abs(entry.y) > shape.half.y);
    if (!ef_any(at_corner)) {
        return collision;
    }
    ef_wide2 corner = {ef_wide_copysign(shape.half.x, entry.x),
                       ef_wide_copysign(shape.half.y, entry.y)};
    ef_wide_contact round =
        ef_cast_at_circle(ef_wide2_sub(start, corner), delta, radius, 2 * slack);
    return ef_select_contact(at_corner, round, collision);
}

// As ef_line_touches. The ends are put in order, so that swapping them changes nothing.
EF_INLINE ef_mask ef_wide_touches(ef_wide_shape shape, ef_wide_line line) {
    ef_mask ascending =
        (line.start.x < line.end.x) | ((line.start.x == line.end.x) & (line.start.y <= line.end.y));
    ef_wide_line ordered = {ef_select2(ascending, line.start, line.end),
                            ef_select2(ascending, line.end, line.start), line.radius};
    return ef_cast(shape, ordered, ef_slack(shape, line)).touches;
}

// Whether a shape holds a point, with the same slack.
EF_INLINE ef_mask ef_wide_holds(ef_wide_shape shape, ef_wide2 point) {
    const ef_wide zero = ef_splat(0);
    ef_wide slack = ef_slack(shape, (ef_wide_line){point, point, zero});
    ef_wide2 local = ef_wide2_unrotate(ef_wide2_sub(point, shape.center), shape.axis);
    ef_wide2 beyond = {ef_wide_max(ef_wide_abs(local.x) - (shape.half.x + slack), zero),
                       ef_wide_max(ef_wide_abs(local.y) - (shape.half.y + slack), zero)};
    return ef_wide2_dot(beyond, beyond) <= shape.radius * shape.radius;
}

// As ef_shape_stops.
EF_INLINE ef_mask ef_wide_stops(ef_wide_shape shape, ef_wide_line line, ef_exemption exempt) {
    ef_mask stops = ef_wide_touches(shape, line);
    if (exempt != EF_NONE_EXEMPT) {
        stops &= ef_not(ef_wide_holds(shape, line.start));
    }
    if (exempt == EF_EXEMPT_AT_ENDS) {
        stops &= ef_not(ef_wide_holds(shape, line.end));
    }
    return stops;
}

// As ef_first_collision: the fraction is infinite where it does not touch.
EF_INLINE ef_wide_contact ef_wide_first_contact(ef_wide_shape shape, ef_wide_line line) {
    ef_wide_contact collision = ef_cast(shape, line, 4 * ef_slack(shape, line));
    ef_wide2 normal = ef_wide2_unrotate(collision.normal, (ef_wide2){shape.axis.x, -shape.axis.y});
    // Adding zero turns -0 into 0.
    return (ef_wide_contact){collision.touches,
                             ef_select(collision.touches, collision.fraction, ef_splat(EF_INF)),
                             {normal.x + 0.0, normal.y + 0.0}};
}
