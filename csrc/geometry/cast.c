// The tests of one line against one shape, which shape.h declares. Each fills one lane.
#include "geometry/cast.h"

bool ef_line_touches(const ef_shape *shape, ef_line line) {
    return ef_any(ef_wide_touches(ef_splat_shape(shape), ef_splat_line(line)));
}

bool ef_shape_stops(const ef_shape *shape, ef_line line, ef_exemption exempt) {
    return ef_any(ef_wide_stops(ef_splat_shape(shape), ef_splat_line(line), exempt));
}

ef_collision ef_first_collision(const ef_shape *shape, ef_line line) {
    ef_wide_contact collision = ef_wide_first_contact(ef_splat_shape(shape), ef_splat_line(line));
    ef_wide2 normal = ef_select2(collision.touches, collision.normal, ef_splat2((ef_vec2){0, 0}));
    return (ef_collision){ef_lane(collision.fraction, 0), ef_lane2(normal, 0)};
}
