// Wide (SIMD) numbers, in which the rules are written.
//
// An ef_wide holds EF_WIDTH doubles and takes the ordinary operators, also with a plain number on
// one side. A comparison gives an ef_mask, which takes & | ^ and ef_not. Every operation is
// exactly rounded, lane by lane, so all widths give the same bits.
#pragma once

#include "math/simd.h"

#include <string.h>

#if defined(_MSC_VER) && !defined(EF_GNU_C)
#include <intrin.h>
#endif

#if EF_WIDTH == 1
typedef double ef_wide;
typedef int ef_mask;
#else
// Aligned like a double, so that memory from malloc can hold them.
typedef double ef_wide __attribute__((vector_size(8 * EF_WIDTH), aligned(8), may_alias));
typedef __typeof__((ef_wide){0} < (ef_wide){0}) ef_mask;
#endif

EF_INLINE ef_wide ef_splat(double x) {
#if EF_WIDTH == 4
    return (ef_wide){x, x, x, x};
#elif EF_WIDTH == 2
    return (ef_wide){x, x};
#else
    return x;
#endif
}

// Lane i is data[i * step].
EF_INLINE ef_wide ef_wide_gather(const double *data, ptrdiff_t step) {
#if EF_WIDTH == 4
    return (ef_wide){data[0], data[step], data[2 * step], data[3 * step]};
#elif EF_WIDTH == 2
    return (ef_wide){data[0], data[step]};
#else
    (void)step;
    return data[0];
#endif
}

EF_INLINE double ef_lane(ef_wide x, size_t lane) {
#if EF_WIDTH == 1
    (void)lane;
    return x;
#else
    return x[lane];
#endif
}

// Writes EF_WIDTH adjacent pairs (x, y).
EF_INLINE void ef_wide_zip(double *data, ef_wide x, ef_wide y) {
#if EF_WIDTH == 4
    _mm256_storeu2_m128d(data + 4, data, _mm256_unpacklo_pd(x, y));
    _mm256_storeu2_m128d(data + 6, data + 2, _mm256_unpackhi_pd(x, y));
#else
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        data[2 * lane] = ef_lane(x, lane);
        data[2 * lane + 1] = ef_lane(y, lane);
    }
#endif
}

EF_INLINE ef_mask ef_not(ef_mask mask) {
#if EF_WIDTH == 1
    return !mask;
#else
    return ~mask;
#endif
}

// Bit i is set if lane i is.
EF_INLINE unsigned ef_mask_bits(ef_mask mask) {
#if EF_WIDTH == 1
    return (unsigned)mask;
#elif defined(EF_X86)
    return (unsigned)EF_X86(movemask_pd)((ef_wide)mask);
#elif defined(EF_WASM)
    return wasm_i64x2_bitmask((v128_t)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

EF_INLINE bool ef_any(ef_mask mask) {
    return ef_mask_bits(mask) != 0;
}

EF_INLINE ef_wide ef_select(ef_mask mask, ef_wide yes, ef_wide no) {
#if EF_WIDTH == 1
    return mask ? yes : no;
#elif EF_WIDTH == 4
    return _mm256_blendv_pd(no, yes, (ef_wide)mask);
#elif defined(EF_X86)
    return _mm_or_pd(_mm_and_pd((ef_wide)mask, yes), _mm_andnot_pd((ef_wide)mask, no));
#elif defined(EF_WASM)
    return (ef_wide)wasm_v128_bitselect((v128_t)yes, (v128_t)no, (v128_t)mask);
#else
    return vbslq_f64((uint64x2_t)mask, yes, no);
#endif
}

EF_INLINE ef_wide ef_negate_where(ef_mask mask, ef_wide x) {
#if EF_WIDTH == 1
    return mask ? -x : x;
#else
    return (ef_wide)((ef_mask)x ^ (mask & (ef_mask)ef_splat(-0.0)));
#endif
}

EF_INLINE ef_wide ef_wide_abs(ef_wide x) {
#if EF_WIDTH == 1
    return fabs(x);
#else
    return (ef_wide)((ef_mask)x & ~(ef_mask)ef_splat(-0.0));
#endif
}

EF_INLINE ef_wide ef_wide_copysign(ef_wide size, ef_wide sign) {
#if EF_WIDTH == 1
    return copysign(size, sign);
#else
    return (ef_wide)((ef_mask)ef_wide_abs(size) | ((ef_mask)sign & (ef_mask)ef_splat(-0.0)));
#endif
}

EF_INLINE ef_wide ef_wide_sqrt(ef_wide x) {
#if EF_WIDTH == 1
    return sqrt(x);
#elif defined(EF_X86)
    return EF_X86(sqrt_pd)(x);
#elif defined(EF_WASM)
    return (ef_wide)wasm_f64x2_sqrt((v128_t)x);
#else
    return vsqrtq_f64(x);
#endif
}

// As ef_min and ef_max, which is what the x86 instructions do.
EF_INLINE ef_wide ef_wide_min(ef_wide a, ef_wide b) {
#if EF_WIDTH > 1 && defined(EF_X86)
    return EF_X86(min_pd)(a, b);
#elif defined(EF_WASM)
    return (ef_wide)wasm_f64x2_pmin((v128_t)b, (v128_t)a);
#else
    return ef_select(a < b, a, b);
#endif
}

EF_INLINE ef_wide ef_wide_max(ef_wide a, ef_wide b) {
#if EF_WIDTH > 1 && defined(EF_X86)
    return EF_X86(max_pd)(a, b);
#elif defined(EF_WASM)
    return (ef_wide)wasm_f64x2_pmax((v128_t)b, (v128_t)a);
#else
    return ef_select(a > b, a, b);
#endif
}

// Of all the lanes, none of which may be NaN.
EF_INLINE double ef_highest_lane(ef_wide x) {
    double highest = ef_lane(x, 0);
    for (size_t lane = 1; lane < EF_WIDTH; lane++) {
        highest = ef_max(ef_lane(x, lane), highest);
    }
    return highest;
}

// NaN passes through.
EF_INLINE ef_wide ef_wide_clamp(ef_wide x, ef_wide low, ef_wide high) {
    return ef_wide_min(high, ef_wide_max(low, x));
}

EF_INLINE ef_mask ef_wide_isnan(ef_wide x) {
    return x != x; // NOLINT(misc-redundant-expression)
}

// Adding this to a number below 2^51 rounds it, and leaves it in the lowest bits of the sum.
#define EF_DROPS_FRACTION 0x1.8p52

// To the nearest whole number, ties to even, for |x| < 2^51.
EF_INLINE ef_wide ef_wide_round(ef_wide x) {
    return (x + EF_DROPS_FRACTION) - EF_DROPS_FRACTION;
}

// Whether ef_wide_round(x) has a bit set, in two's complement.
EF_INLINE ef_mask ef_rounded_bit(ef_wide x, int bit) {
    ef_wide sum = x + EF_DROPS_FRACTION;
#if EF_WIDTH == 1
    uint64_t bits = 0;
    memcpy(&bits, &sum, sizeof bits);
    return (ef_mask)(bits >> bit & 1);
#else
    typedef uint64_t wide_bits __attribute__((vector_size(sizeof(ef_wide))));
    return -(ef_mask)((wide_bits)sum >> bit & 1);
#endif
}

// The index of the lowest set bit, of which there must be one.
EF_INLINE unsigned ef_lowest_bit(unsigned bits) {
#ifdef EF_GNU_C
    return (unsigned)__builtin_ctz(bits);
#elif defined(_MSC_VER)
    unsigned long index = 0;
    _BitScanForward(&index, bits);
    return index;
#else
    // Each power of two gives this product, a de Bruijn sequence, different top bits.
    static const uint8_t places[32] = {0,  1,  28, 2,  29, 14, 24, 3,  30, 22, 20,
                                       15, 25, 17, 4,  8,  31, 27, 13, 23, 21, 19,
                                       16, 7,  26, 12, 18, 6,  11, 5,  10, 9};
    return places[(uint32_t)((bits & (0 - bits)) * 0x077CB531U) >> 27];
#endif
}
