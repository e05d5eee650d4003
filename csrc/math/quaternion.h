// Orientations. A ship faces -z, with +y up and +x right, and quaternions are (x, y, z, w).
#pragma once

#include "math/column.h"
#include "math/trig.h"

typedef struct {
    double x, y, z, w;
} ef_quat;

typedef struct {
    ef_wide x, y, z, w;
} ef_wide_quat;

// A ship's own axes, as unit vectors in the world.
typedef struct {
    ef_wide3 right, up, nose;
} ef_wide_axes;

EF_INLINE ef_wide_quat ef_splat_quat(ef_quat q) {
    return (ef_wide_quat){ef_splat(q.x), ef_splat(q.y), ef_splat(q.z), ef_splat(q.w)};
}

EF_INLINE ef_wide_quat ef_load_quat(ef_column column, ef_lanes at) {
    ef_wide2 xy = ef_load2(column, at);
    ef_wide2 zw = ef_load2(ef_offset(column, 2), at);
    return (ef_wide_quat){xy.x, xy.y, zw.x, zw.y};
}

// The squared length of `*q`, which is first enlarged if that would underflow.
EF_INLINE ef_wide ef_wide_quat_norm(ef_wide_quat *q) {
    ef_wide norm = (q->x * q->x + q->y * q->y) + (q->z * q->z + q->w * q->w);
    ef_mask tiny = norm < 0x1p-600;
    if (ef_any(tiny)) {
        ef_wide scale = ef_select(tiny, ef_splat(0x1p700), ef_splat(1));
        *q = (ef_wide_quat){q->x * scale, q->y * scale, q->z * scale, q->w * scale};
        norm = (q->x * q->x + q->y * q->y) + (q->z * q->z + q->w * q->w);
    }
    return norm;
}

// `q` may have any length but zero.
EF_INLINE ef_wide_axes ef_wide_axes_of(ef_wide_quat q) {
    ef_wide scale = 2.0 / ef_wide_quat_norm(&q);
    ef_wide3 s = {q.x * scale, q.y * scale, q.z * scale};
    ef_wide xx = q.x * s.x, yy = q.y * s.y, zz = q.z * s.z;
    ef_wide xy = q.x * s.y, xz = q.x * s.z, yz = q.y * s.z;
    ef_wide wx = q.w * s.x, wy = q.w * s.y, wz = q.w * s.z;
    return (ef_wide_axes){
        .right = {1.0 - (yy + zz), xy + wz, xz - wy},
        .up = {xy - wz, 1.0 - (xx + zz), yz + wx},
        .nose = {-(xz + wy), wx - yz, (xx + yy) - 1.0},
    };
}

// A vector of the world in the ship's own frame, where -z is ahead.
EF_INLINE ef_wide3 ef_wide_to_local(const ef_wide_axes *axes, ef_wide3 v) {
    return (ef_wide3){ef_wide3_dot(axes->right, v), ef_wide3_dot(axes->up, v),
                      -ef_wide3_dot(axes->nose, v)};
}

typedef struct {
    ef_vec3 right, up, nose;
} ef_axes;

static inline ef_axes ef_axes_of(ef_quat q) {
    ef_wide_axes axes = ef_wide_axes_of(ef_splat_quat(q));
    return (ef_axes){ef_lane3(axes.right, 0), ef_lane3(axes.up, 0), ef_lane3(axes.nose, 0)};
}

static inline ef_vec3 ef_to_local(const ef_axes *axes, ef_vec3 v) {
    return (ef_vec3){ef_vec3_dot(axes->right, v), ef_vec3_dot(axes->up, v),
                     -ef_vec3_dot(axes->nose, v)};
}

static inline ef_vec3 ef_to_world(const ef_axes *axes, ef_vec3 v) {
    return ef_vec3_step(ef_vec3_step(ef_vec3_scale(axes->right, v.x), axes->up, v.y), axes->nose,
                        -v.z);
}

#define EF_ORIENTATION_RULE "orientation must be a quaternion within ±1e9 that is not all zero"

static inline bool ef_is_orientation(ef_quat q) {
    return ef_vec3_is_within((ef_vec3){q.x, q.y, q.z}, 1e9) & (fabs(q.w) <= 1e9) &
           (fabs(q.x) + fabs(q.y) + fabs(q.z) + fabs(q.w) > 0);
}

static inline ef_quat ef_quat_normalize(ef_quat q) {
    ef_wide_quat wide = ef_splat_quat(q);
    double length = sqrt(ef_lane(ef_wide_quat_norm(&wide), 0));
    return (ef_quat){ef_lane(wide.x, 0) / length, ef_lane(wide.y, 0) / length,
                     ef_lane(wide.z, 0) / length, ef_lane(wide.w, 0) / length};
}

// `q` turned about an axis of its own frame, by the length of `turn`. The result has unit length.
static inline ef_quat ef_quat_turn(ef_quat q, ef_vec3 turn) {
    double angle = ef_vec3_length(turn);
    if (angle == 0) {
        return q;
    }
    ef_vec2 half = ef_direction(0.5 * angle);
    ef_vec3 v = ef_vec3_scale(turn, half.y / angle);
    return ef_quat_normalize((ef_quat){
        q.w * v.x + q.x * half.x + q.y * v.z - q.z * v.y,
        q.w * v.y + q.y * half.x + q.z * v.x - q.x * v.z,
        q.w * v.z + q.z * half.x + q.x * v.y - q.y * v.x,
        q.w * half.x - q.x * v.x - q.y * v.y - q.z * v.z,
    });
}
