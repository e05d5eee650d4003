#include "geometry/gap.h"

ef_vec2 ef_nearest_in_core(const ef_shape *shape, ef_vec2 point) {
    ef_vec2 local = ef_unrotate(ef_sub(point, shape->center), shape->axis);
    ef_vec2 inside = ef_clamp_to_bounds(local, (ef_bounds){ef_scale(shape->half, -1), shape->half});
    return ef_add(shape->center, ef_rotate(inside, shape->axis));
}

size_t ef_bridge_cores(const ef_shape *a, const ef_shape *b, ef_edge bridges[EF_BRIDGE_COUNT]) {
    for (int corner = 0; corner < 4; corner++) {
        ef_vec2 from = ef_shape_corner(a, corner);
        ef_vec2 to = ef_shape_corner(b, corner);
        bridges[corner] = (ef_edge){from, ef_nearest_in_core(b, from)};
        bridges[corner + 4] = (ef_edge){ef_nearest_in_core(a, to), to};
    }
    size_t shortest = 0;
    double least = EF_INF;
    for (size_t i = 0; i < EF_BRIDGE_COUNT; i++) {
        double squared = ef_distance_squared(bridges[i].from, bridges[i].to);
        shortest = squared < least ? i : shortest;
        least = ef_min(squared, least);
    }
    return shortest;
}

ef_line ef_line_over(const ef_shape *shape) {
    ef_vec2 along = shape->half.x >= shape->half.y ? shape->axis : ef_perpendicular(shape->axis);
    double half_long = ef_max(shape->half.x, shape->half.y);
    return (ef_line){ef_advance(shape->center, along, -half_long),
                     ef_advance(shape->center, along, half_long),
                     ef_min(shape->half.x, shape->half.y) + shape->radius};
}

size_t ef_border_walls(const ef_world *world, ef_shape walls[4]) {
    ef_vec2 low = world->bounds.low;
    ef_vec2 high = world->bounds.high;
    if (isinf(low.x)) {
        return 0;
    }
    const ef_vec2 corners[] = {low, {high.x, low.y}, high, {low.x, high.y}, low};
    for (int i = 0; i < 4; i++) {
        walls[i] = ef_make_wall(corners[i], corners[i + 1], 0);
    }
    return 4;
}
