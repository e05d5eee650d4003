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

double ef_shape_distance(const ef_shape *shape, ef_vec2 point) {
    ef_vec2 local = ef_unrotate(ef_sub(point, shape->center), shape->axis);
    ef_vec2 beyond = {fabs(local.x) - shape->half.x, fabs(local.y) - shape->half.y};
    double outside = ef_length((ef_vec2){ef_max(beyond.x, 0), ef_max(beyond.y, 0)});
    return outside + ef_min(ef_max(beyond.x, beyond.y), 0) - shape->radius;
}
