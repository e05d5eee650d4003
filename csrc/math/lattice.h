// Exact orientation tests for points on a lattice.
//
// If coordinates are multiples of a power of two, and under 2^52 of them, their differences are
// exact. The sign of a cross product then comes down to comparing two products.
#pragma once

#include "math/vec2.h"

static inline ef_vec2 ef_snap(ef_vec2 point, double spacing) {
    return (ef_vec2){floor(point.x / spacing + 0.5) * spacing,
                     floor(point.y / spacing + 0.5) * spacing};
}

// The upper 26 bits of a number.
static inline double ef_upper_half(double x) {
    double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

// What rounding drops from a * b, by Dekker's method.
static inline double ef_product_error(double a, double b) {
    double a_high = ef_upper_half(a);
    double b_high = ef_upper_half(b);
    double a_low = a - a_high;
    double b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

// The cross product, with the right sign: positive if `b` points to the left of `a`. Rounding
// keeps order, so only products that round alike need a second look.
EF_INLINE double ef_turn(ef_vec2 a, ef_vec2 b) {
    double rounded = ef_cross(a, b);
    return rounded != 0 ? rounded : ef_product_error(a.x, b.y) - ef_product_error(a.y, b.x);
}

// Positive if `point` is left of the line, and zero exactly on it.
EF_INLINE double ef_side(ef_vec2 from, ef_vec2 to, ef_vec2 point) {
    return ef_turn(ef_sub(to, from), ef_sub(point, from));
}
