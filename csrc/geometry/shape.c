#include "geometry/shape.h"

#include "math/trig.h"

ef_shape ef_make_box(ef_vec2 center, ef_vec2 size, double angle) {
    return (ef_shape){center, ef_direction(angle), ef_scale(size, 0.5), 0};
}

ef_shape ef_make_circle(ef_vec2 center, double radius) {
    return (ef_shape){center, {1, 0}, {0, 0}, radius};
}

ef_shape ef_make_wall(ef_vec2 start, ef_vec2 end, double thickness) {
    ef_vec2 along = ef_sub(end, start);
    ef_vec2 center = ef_scale(ef_add(start, end), 0.5);
    return (ef_shape){center, ef_normalize(along), {ef_length(along) / 2, 0}, thickness / 2};
}

ef_bounds ef_shape_bounds(const ef_shape *shape) {
    ef_vec2 axis = {fabs(shape->axis.x), fabs(shape->axis.y)};
    ef_vec2 reach = {axis.x * shape->half.x + axis.y * shape->half.y + shape->radius,
                     axis.y * shape->half.x + axis.x * shape->half.y + shape->radius};
    return (ef_bounds){ef_sub(shape->center, reach), ef_add(shape->center, reach)};
}

ef_vec2 ef_shape_corner(const ef_shape *shape, int corner) {
    ef_vec2 local = {corner == 0 || corner == 3 ? shape->half.x : -shape->half.x,
                     corner < 2 ? shape->half.y : -shape->half.y};
    return ef_add(shape->center, ef_rotate(local, shape->axis));
}

size_t ef_shape_outline(const ef_shape *shape, size_t arc_sides, ef_vec2 *points) {
    size_t count = 0;
    if (shape->radius == 0) {
        int sides = (shape->half.x > 0) + (shape->half.y > 0);
        for (int corner = 0; corner < 4; corner += 4 >> sides) {
            points[count++] = ef_shape_corner(shape, corner);
        }
        return count;
    }
    // A circle's two halves share their ends.
    size_t arc_points = arc_sides + (shape->half.x > 0);
    for (int end = 1; end >= -1; end -= 2) {
        for (size_t i = 0; i < arc_points; i++) {
            ef_vec2 outward = ef_direction(EF_PI * ((double)i / (double)arc_sides - 0.5));
            ef_vec2 local = ef_advance((ef_vec2){shape->half.x, 0}, outward, shape->radius);
            points[count++] = ef_advance(shape->center, ef_rotate(local, shape->axis), end);
        }
    }
    return count;
}

static ef_vec2 to_local(const ef_shape *shape, ef_vec2 point) {
    return ef_unrotate(ef_sub(point, shape->center), shape->axis);
}

double ef_shape_distance(const ef_shape *shape, ef_vec2 point) {
    ef_vec2 local = to_local(shape, point);
    ef_vec2 beyond = {fabs(local.x) - shape->half.x, fabs(local.y) - shape->half.y};
    double outside = ef_length((ef_vec2){ef_max(beyond.x, 0), ef_max(beyond.y, 0)});
    return outside + ef_min(ef_max(beyond.x, beyond.y), 0) - shape->radius;
}

// Shapes are grown by this, which is several times all the rounding in a test, so that rounding
// can only turn a miss into a touch. The floor keeps squares from underflowing.
static double slack_for(const ef_shape *shape, ef_line line) {
    double reach = ef_magnitude(shape->center) + shape->half.x + shape->half.y + shape->radius;
    double scale = ef_max(reach, ef_max(ef_magnitude(line.start), ef_magnitude(line.end)));
    return 0x1p-47 * (scale + line.radius) + 1e-150;
}

// The fractions of a line that lie between two parallel faces.
typedef struct {
    double enter, leave;
} span;

EF_INLINE span cross_slab(double start, double delta, double half) {
    if (fabs(delta) < DBL_MIN) {
        return fabs(start) <= half ? (span){-EF_INF, EF_INF} : (span){EF_INF, -EF_INF};
    }
    double face = copysign(half, delta);
    double inverse = 1 / delta;
    return (span){(-face - start) * inverse, (face - start) * inverse};
}

static const ef_contact miss = {EF_INF, {0, 0}};
static const ef_contact from_start = {0, {0, 0}};

// A line from `start`, relative to a circle's centre. Working from the closest approach avoids the
// cancellation that the quadratic formula suffers on long lines.
EF_INLINE ef_contact cast_at_circle(ef_vec2 start, ef_vec2 delta, double radius, double slack) {
    double grown_squared = (radius + slack) * (radius + slack);
    double length_squared = ef_dot(delta, delta);
    if (ef_dot(start, start) <= grown_squared) {
        return from_start;
    }
    if (length_squared < DBL_MIN) {
        return miss;
    }
    double closest = -ef_dot(start, delta) / length_squared;
    ef_vec2 nearest = ef_advance(start, delta, ef_clamp(closest, 0, 1));
    if (ef_dot(nearest, nearest) > grown_squared) {
        return miss;
    }
    ef_vec2 abeam = ef_advance(start, delta, closest);
    double half_chord = sqrt(ef_max(radius * radius - ef_dot(abeam, abeam), 0) / length_squared);
    ef_vec2 outward = radius > slack ? ef_advance(abeam, delta, -half_chord) : ef_scale(delta, -1);
    return (ef_contact){ef_clamp(closest - half_chord, 0, 1), ef_normalize(outward)};
}

// The slack decides whether and on which face or corner the line touches. The fraction is then
// taken from the true face, so that round figures give round answers. The normal is local.
EF_INLINE ef_contact cast(const ef_shape *shape, ef_line line, double slack) {
    ef_vec2 start = to_local(shape, line.start);
    ef_vec2 delta = ef_unrotate(ef_sub(line.end, line.start), shape->axis);
    double radius = shape->radius + line.radius;
    ef_vec2 outer = {shape->half.x + radius, shape->half.y + radius};

    span x = cross_slab(start.x, delta.x, outer.x + slack);
    span y = cross_slab(start.y, delta.y, outer.y + slack);
    double enter = ef_max(ef_max(x.enter, y.enter), 0);
    double leave = ef_min(ef_min(x.leave, y.leave), 1);
    if (enter > leave) {
        return miss;
    }

    // From a corner of the outer box, the only way into the shape is through that corner's circle.
    ef_vec2 entry = ef_advance(start, delta, enter);
    if ((radius > 0) & (fabs(entry.x) > shape->half.x) & (fabs(entry.y) > shape->half.y)) {
        ef_vec2 corner = {copysign(shape->half.x, entry.x), copysign(shape->half.y, entry.y)};
        return cast_at_circle(ef_sub(start, corner), delta, radius, 2 * slack);
    }
    if (enter == 0) {
        return from_start;
    }
    ef_vec2 normal = {x.enter >= y.enter ? -copysign(1, delta.x) : 0,
                      x.enter >= y.enter ? 0 : -copysign(1, delta.y)};
    double face = fabs(normal.x) * outer.x + fabs(normal.y) * outer.y;
    double fraction = (face - ef_dot(start, normal)) / ef_dot(delta, normal);
    return (ef_contact){ef_clamp(fraction, enter, leave), normal};
}

bool ef_line_touches(const ef_shape *shape, ef_line line) {
    bool ascending =
        line.start.x < line.end.x || (line.start.x == line.end.x && line.start.y <= line.end.y);
    ef_line ordered = ascending ? line : (ef_line){line.end, line.start, line.radius};
    return cast(shape, ordered, slack_for(shape, line)).fraction < EF_INF;
}

ef_contact ef_first_contact(const ef_shape *shape, ef_line line) {
    ef_contact contact = cast(shape, line, 4 * slack_for(shape, line));
    // Adding zero turns -0 into 0.
    contact.normal = ef_add(ef_rotate(contact.normal, shape->axis), (ef_vec2){0, 0});
    return contact;
}
