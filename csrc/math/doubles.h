// Wide float64 for every compiler, with the few operations that reading a batch's input takes.
#pragma once

#include "math/floats.h"
#include "math/vec2.h"

typedef struct {
#ifndef EF_X86
    ef_wide lanes;
#elif EF_DOUBLE_WIDTH == 4
    __m256d lanes;
#else
    __m128d lanes;
#endif
} ef_doubles;

EF_INLINE ef_doubles ef_splat_double(double x) {
    return (ef_doubles){EF_X86_OR(EF_X86(set1_pd)(x), ef_splat(x))};
}

EF_INLINE ef_doubles ef_load_doubles(const double *data) {
    return (ef_doubles){EF_X86_OR(EF_X86(loadu_pd)(data), *(const ef_wide *)data)};
}

EF_INLINE ef_doubles ef_doubles_plus(ef_doubles a, ef_doubles b) {
    return (ef_doubles){EF_X86_OR(EF_X86(add_pd)(a.lanes, b.lanes), a.lanes + b.lanes)};
}

// These two are as ef_min and ef_max.
EF_INLINE ef_doubles ef_doubles_min(ef_doubles a, ef_doubles b) {
    return (ef_doubles){EF_X86_OR(EF_X86(min_pd), ef_wide_min)(a.lanes, b.lanes)};
}

EF_INLINE ef_doubles ef_doubles_max(ef_doubles a, ef_doubles b) {
    return (ef_doubles){EF_X86_OR(EF_X86(max_pd), ef_wide_max)(a.lanes, b.lanes)};
}

// Whether any lane does. A NaN differs from itself.
EF_INLINE bool ef_doubles_differ(ef_doubles a, ef_doubles b) {
#if EF_DOUBLE_WIDTH == 4
    return _mm256_movemask_pd(_mm256_cmp_pd(a.lanes, b.lanes, _CMP_NEQ_UQ));
#else
    return EF_X86_OR(_mm_movemask_pd(_mm_cmpneq_pd(a.lanes, b.lanes)), ef_any(a.lanes != b.lanes));
#endif
}

#ifdef EF_X86
// Two points as (x, y, x, y).
EF_INLINE __m128 ef_narrow_two(const double *first, const double *second, ef_vec2 origin,
                               double scale) {
    __m128d from = _mm_setr_pd(origin.x, origin.y);
#if EF_DOUBLE_WIDTH == 4
    __m256d both = _mm256_sub_pd(_mm256_loadu2_m128d(second, first), _mm256_set_m128d(from, from));
    return _mm256_cvtpd_ps(_mm256_mul_pd(both, _mm256_set1_pd(scale)));
#else
    __m128d low = _mm_mul_pd(_mm_sub_pd(_mm_loadu_pd(first), from), _mm_set1_pd(scale));
    __m128d high = _mm_mul_pd(_mm_sub_pd(_mm_loadu_pd(second), from), _mm_set1_pd(scale));
    return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
#endif
}
#endif

// (point - origin) * scale for EF_FLOAT_WIDTH points. Only the result is rounded to float32.
EF_INLINE ef_floats2 ef_narrow_points(const double *const *points, ef_vec2 origin, double scale) {
#ifdef EF_X86
    __m128 pairs[EF_FLOAT_WIDTH / 2];
    for (size_t i = 0; i < EF_FLOAT_WIDTH / 2; i++) {
        pairs[i] = ef_narrow_two(points[2 * i], points[2 * i + 1], origin, scale);
    }
#if EF_FLOAT_WIDTH == 8
    __m256 even = _mm256_set_m128(pairs[2], pairs[0]);
    __m256 odd = _mm256_set_m128(pairs[3], pairs[1]);
#else
    __m128 even = pairs[0];
    __m128 odd = pairs[1];
#endif
    return (ef_floats2){{EF_X86(shuffle_ps)(even, odd, _MM_SHUFFLE(2, 0, 2, 0))},
                        {EF_X86(shuffle_ps)(even, odd, _MM_SHUFFLE(3, 1, 3, 1))}};
#else
    float x[EF_FLOAT_WIDTH];
    float y[EF_FLOAT_WIDTH];
    for (size_t lane = 0; lane < EF_FLOAT_WIDTH; lane++) {
        x[lane] = (float)((points[lane][0] - origin.x) * scale);
        y[lane] = (float)((points[lane][1] - origin.y) * scale);
    }
    return (ef_floats2){ef_load_floats(x), ef_load_floats(y)};
#endif
}
