// Cones of sight. They are closed: the apex, the edges and the far rim are inside.
#pragma once

#include "math/column.h"
#include "math/trig.h"

// A cone's width and reach, in the form that the test needs.
typedef struct {
    ef_wide2 edge; // The direction of half the field of view.
    ef_wide range_squared;
} ef_wide_cone;

// `fov` is the full width, from 0 to 2 pi.
EF_INLINE ef_wide_cone ef_make_cone(ef_wide fov, ef_wide max_range) {
    return (ef_wide_cone){ef_wide_direction(ef_wide_min(0.5 * fov, ef_splat(EF_PI))),
                          max_range * max_range};
}

// The same edge, for a caller that keeps it.
static inline ef_vec2 ef_cone_edge(double fov) {
    return ef_lane2(ef_make_cone(ef_splat(fov), ef_splat(0)).edge, 0);
}

// The angle test for a point `along` the axis and `aside` (>= 0) of it, at any common scale. It is
// the sign of sin(half width - angle): comparing cosines would lose narrow cones to rounding.
EF_INLINE ef_mask ef_within_cone_angle(ef_wide_cone cone, ef_wide along, ef_wide aside) {
    ef_wide rounding = -0x1p-49 * (ef_wide_abs(along) + aside);
    // The sine is also zero directly behind a cone of zero width, so rule that out.
    ef_mask not_astern = (along >= 0.0) | (cone.edge.x < 0.5);
    return (along * cone.edge.y - aside * cone.edge.x >= rounding) & not_astern;
}

// `facing` is a unit vector, and `offset` runs from the apex to the target.
EF_INLINE ef_mask ef_wide_in_cone(ef_wide_cone cone, ef_wide2 facing, ef_wide2 offset) {
    ef_wide aside = ef_wide_abs(ef_wide2_cross(facing, offset));
    return ef_within_cone_angle(cone, ef_wide2_dot(facing, offset), aside) &
           (ef_wide2_dot(offset, offset) <= cone.range_squared);
}

// `facing` has a length of about 1.
EF_INLINE ef_mask ef_wide_in_cone_3d(ef_wide_cone cone, ef_wide3 facing, ef_wide3 offset) {
    ef_wide3 normal = ef_wide3_cross(facing, offset);
    ef_wide aside = ef_wide_sqrt(ef_wide3_dot(normal, normal));
    return ef_within_cone_angle(cone, ef_wide3_dot(facing, offset), aside) &
           (ef_wide3_dot(offset, offset) <= cone.range_squared);
}

// One cone for each row. `facing` is a heading in the plane, and a non-zero vector in space.
typedef struct {
    ef_column origin, facing, fov, max_range;
} ef_cones;

// A row with a NaN is outside.
void ef_in_cone(size_t rows, const ef_cones *cones, ef_column target, bool *inside);
void ef_in_cone_3d(size_t rows, const ef_cones *cones, ef_column target, bool *inside);
