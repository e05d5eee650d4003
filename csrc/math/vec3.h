// Points and vectors in space, one at a time and wide.
#pragma once

#include "math/vec2.h"

typedef struct {
    double x, y, z;
} ef_vec3;

static inline ef_vec3 ef_vec3_add(ef_vec3 a, ef_vec3 b) {
    return (ef_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ef_vec3 ef_vec3_sub(ef_vec3 a, ef_vec3 b) {
    return (ef_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ef_vec3 ef_vec3_scale(ef_vec3 v, double factor) {
    return (ef_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double ef_vec3_dot(ef_vec3 a, ef_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double ef_vec3_length(ef_vec3 v) {
    return sqrt(ef_vec3_dot(v, v));
}

static inline double ef_vec3_distance_squared(ef_vec3 a, ef_vec3 b) {
    return ef_vec3_dot(ef_vec3_sub(b, a), ef_vec3_sub(b, a));
}

// a + b * factor.
static inline ef_vec3 ef_vec3_step(ef_vec3 a, ef_vec3 b, double factor) {
    return ef_vec3_add(a, ef_vec3_scale(b, factor));
}

static inline ef_vec3 ef_vec3_cross(ef_vec3 a, ef_vec3 b) {
    return (ef_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double ef_vec3_distance(ef_vec3 a, ef_vec3 b) {
    return ef_vec3_length(ef_vec3_sub(b, a));
}

// Zero stays zero.
static inline ef_vec3 ef_vec3_unit(ef_vec3 v) {
    return ef_vec3_scale(v, 1 / sqrt(ef_vec3_dot(v, v) + DBL_MIN));
}

// What is left of `v` at right angles to a unit vector.
static inline ef_vec3 ef_vec3_across(ef_vec3 v, ef_vec3 unit) {
    return ef_vec3_step(v, unit, -ef_vec3_dot(v, unit));
}

// Whether each coordinate is within ±`most`. NaN is not.
static inline bool ef_vec3_is_within(ef_vec3 v, double most) {
    return (fabs(v.x) <= most) & (fabs(v.y) <= most) & (fabs(v.z) <= most);
}

// Limits each coordinate to ±`most`.
static inline ef_vec3 ef_vec3_limit(ef_vec3 v, double most) {
    return (ef_vec3){ef_clamp(v.x, -most, most), ef_clamp(v.y, -most, most),
                     ef_clamp(v.z, -most, most)};
}

// Code that serves both tanks and ships works in space, where the ground is the plane z = 0.
static inline ef_vec3 ef_xyz(ef_vec2 v) {
    return (ef_vec3){v.x, v.y, 0};
}

static inline ef_vec2 ef_xy(ef_vec3 v) {
    return (ef_vec2){v.x, v.y};
}

typedef struct {
    ef_wide x, y, z;
} ef_wide3;

EF_INLINE ef_wide3 ef_splat3(ef_vec3 v) {
    return (ef_wide3){ef_splat(v.x), ef_splat(v.y), ef_splat(v.z)};
}

EF_INLINE ef_vec3 ef_lane3(ef_wide3 v, size_t lane) {
    return (ef_vec3){ef_lane(v.x, lane), ef_lane(v.y, lane), ef_lane(v.z, lane)};
}

EF_INLINE ef_wide3 ef_wide3_add(ef_wide3 a, ef_wide3 b) {
    return (ef_wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

EF_INLINE ef_wide3 ef_wide3_sub(ef_wide3 a, ef_wide3 b) {
    return (ef_wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

EF_INLINE ef_wide3 ef_wide3_scale(ef_wide3 v, ef_wide factor) {
    return (ef_wide3){v.x * factor, v.y * factor, v.z * factor};
}

EF_INLINE ef_wide ef_wide3_dot(ef_wide3 a, ef_wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

EF_INLINE ef_wide3 ef_wide3_cross(ef_wide3 a, ef_wide3 b) {
    return (ef_wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

EF_INLINE ef_wide3 ef_wide3_step(ef_wide3 a, ef_wide3 b, ef_wide factor) {
    return ef_wide3_add(a, ef_wide3_scale(b, factor));
}

EF_INLINE ef_wide3 ef_wide3_unit(ef_wide3 v) {
    return ef_wide3_scale(v, 1.0 / ef_wide_sqrt(ef_wide3_dot(v, v) + DBL_MIN));
}

EF_INLINE ef_wide3 ef_select3(ef_mask mask, ef_wide3 yes, ef_wide3 no) {
    return (ef_wide3){ef_select(mask, yes.x, no.x), ef_select(mask, yes.y, no.y),
                      ef_select(mask, yes.z, no.z)};
}
