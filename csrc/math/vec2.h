// Points and vectors in the plane, one at a time and wide.
#pragma once

#include "math/wide.h"

typedef struct {
    double x, y;
} ef_vec2;

// What an absent unit has for a position, and a search without an answer for a result.
#define EF_NOWHERE ((ef_vec2){EF_NAN, EF_NAN})

static inline bool ef_is_absent(ef_vec2 point) {
    return isnan(point.x) || isnan(point.y);
}

static inline bool ef_same_point(ef_vec2 a, ef_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static inline ef_vec2 ef_add(ef_vec2 a, ef_vec2 b) {
    return (ef_vec2){a.x + b.x, a.y + b.y};
}

static inline ef_vec2 ef_sub(ef_vec2 a, ef_vec2 b) {
    return (ef_vec2){a.x - b.x, a.y - b.y};
}

static inline ef_vec2 ef_scale(ef_vec2 v, double factor) {
    return (ef_vec2){v.x * factor, v.y * factor};
}

static inline ef_vec2 ef_advance(ef_vec2 from, ef_vec2 direction, double amount) {
    return ef_add(from, ef_scale(direction, amount));
}

static inline ef_vec2 ef_lerp(ef_vec2 a, ef_vec2 b, double fraction) {
    return ef_advance(a, ef_sub(b, a), fraction);
}

static inline double ef_dot(ef_vec2 a, ef_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double ef_cross(ef_vec2 a, ef_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// Turned by +90 degrees.
static inline ef_vec2 ef_perpendicular(ef_vec2 v) {
    return (ef_vec2){-v.y, v.x};
}

static inline double ef_length(ef_vec2 v) {
    return sqrt(ef_dot(v, v));
}

static inline double ef_distance_squared(ef_vec2 a, ef_vec2 b) {
    return ef_dot(ef_sub(b, a), ef_sub(b, a));
}

static inline double ef_distance(ef_vec2 a, ef_vec2 b) {
    return sqrt(ef_distance_squared(a, b));
}

// The larger of |x| and |y|.
static inline double ef_magnitude(ef_vec2 v) {
    return ef_max(fabs(v.x), fabs(v.y));
}

// A vector too short to have a direction (under 1e-150) gives +x.
static inline ef_vec2 ef_normalize(ef_vec2 v) {
    double length = ef_length(v);
    return length < 1e-150 ? (ef_vec2){1, 0} : (ef_vec2){v.x / length, v.y / length};
}

// From (ahead, aside) of the unit vector `axis` to the world's axes, and back.
static inline ef_vec2 ef_rotate(ef_vec2 v, ef_vec2 axis) {
    return (ef_vec2){axis.x * v.x - axis.y * v.y, axis.y * v.x + axis.x * v.y};
}

static inline ef_vec2 ef_unrotate(ef_vec2 v, ef_vec2 axis) {
    return (ef_vec2){ef_dot(axis, v), ef_cross(axis, v)};
}

typedef struct {
    ef_wide x, y;
} ef_wide2;

EF_INLINE ef_wide2 ef_splat2(ef_vec2 v) {
    return (ef_wide2){ef_splat(v.x), ef_splat(v.y)};
}

EF_INLINE ef_vec2 ef_lane2(ef_wide2 v, size_t lane) {
    return (ef_vec2){ef_lane(v.x, lane), ef_lane(v.y, lane)};
}

EF_INLINE ef_wide2 ef_wide2_sub(ef_wide2 a, ef_wide2 b) {
    return (ef_wide2){a.x - b.x, a.y - b.y};
}

EF_INLINE ef_wide ef_wide2_dot(ef_wide2 a, ef_wide2 b) {
    return a.x * b.x + a.y * b.y;
}

EF_INLINE ef_wide ef_wide2_cross(ef_wide2 a, ef_wide2 b) {
    return a.x * b.y - a.y * b.x;
}

// A pair from each lane's own row, `offset` numbers into it.
EF_INLINE ef_wide2 ef_gather2(const double *const *rows, size_t offset) {
#if EF_WIDTH == 4
    ef_wide even = _mm256_loadu2_m128d(rows[2] + offset, rows[0] + offset);
    ef_wide odd = _mm256_loadu2_m128d(rows[3] + offset, rows[1] + offset);
    return (ef_wide2){_mm256_unpacklo_pd(even, odd), _mm256_unpackhi_pd(even, odd)};
#elif EF_WIDTH == 2
    return (ef_wide2){{rows[0][offset], rows[1][offset]},
                      {rows[0][offset + 1], rows[1][offset + 1]}};
#else
    return (ef_wide2){rows[0][offset], rows[0][offset + 1]};
#endif
}

EF_INLINE ef_wide2 ef_select2(ef_mask mask, ef_wide2 yes, ef_wide2 no) {
    return (ef_wide2){ef_select(mask, yes.x, no.x), ef_select(mask, yes.y, no.y)};
}

// These four are the SIMD forms of the scalar functions with the same names.
EF_INLINE ef_wide2 ef_wide2_advance(ef_wide2 from, ef_wide2 direction, ef_wide amount) {
    return (ef_wide2){from.x + direction.x * amount, from.y + direction.y * amount};
}

EF_INLINE ef_wide ef_wide2_magnitude(ef_wide2 v) {
    return ef_wide_max(ef_wide_abs(v.x), ef_wide_abs(v.y));
}

EF_INLINE ef_wide2 ef_wide2_normalize(ef_wide2 v) {
    ef_wide length = ef_wide_sqrt(ef_wide2_dot(v, v));
    return ef_select2(length < 1e-150, ef_splat2((ef_vec2){1, 0}),
                      (ef_wide2){v.x / length, v.y / length});
}

EF_INLINE ef_wide2 ef_wide2_unrotate(ef_wide2 v, ef_wide2 axis) {
    return (ef_wide2){ef_wide2_dot(axis, v), ef_wide2_cross(axis, v)};
}
