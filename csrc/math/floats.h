// Wide float32 and int32, twice as many lanes as in wide.h, for tests that only rule things in or
// out with a margin. No result may depend on how these round: it differs between builds.
#pragma once

#include "math/wide.h"

// A comparison of ef_floats gives an ef_ints, which takes & and |, and serves ef_floats_select
// and ef_ints_bits.
#if EF_WIDTH == 1
#define EF_FLOAT_WIDTH 1
typedef float ef_floats;
typedef int32_t ef_ints;
#else
#define EF_FLOAT_WIDTH (2 * EF_WIDTH)
typedef float ef_floats __attribute__((vector_size(8 * EF_WIDTH), aligned(4), may_alias));
typedef int32_t ef_ints __attribute__((vector_size(8 * EF_WIDTH), aligned(4), may_alias));
#endif

EF_INLINE ef_floats ef_splat_float(float x) {
    return x - (ef_floats){0}; // Subtracting zero changes nothing, and so costs nothing.
}

EF_INLINE ef_floats ef_load_floats(const float *data) {
    return *(const ef_floats *)data;
}

EF_INLINE ef_ints ef_load_ints(const int32_t *data) {
    return *(const ef_ints *)data;
}

EF_INLINE void ef_store_floats(float *out, ef_floats x) {
    *(ef_floats *)out = x;
}

EF_INLINE void ef_store_ints(int32_t *out, ef_ints x) {
    *(ef_ints *)out = x;
}

// Writes EF_WIDTH floats.
EF_INLINE void ef_store_as_floats(float *out, ef_wide x) {
#if EF_WIDTH == 1
    *out = (float)x;
#else
    typedef float narrow __attribute__((vector_size(4 * EF_WIDTH), aligned(4), may_alias));
    *(narrow *)out = __builtin_convertvector(x, narrow);
#endif
}

// Toward zero. It must be in range.
EF_INLINE ef_ints ef_truncate(ef_floats x) {
#if EF_WIDTH == 1
    return (int32_t)x;
#else
    return __builtin_convertvector(x, ef_ints);
#endif
}

EF_INLINE ef_floats ef_to_floats(ef_ints x) {
#if EF_WIDTH == 1
    return (float)x;
#else
    return __builtin_convertvector(x, ef_floats);
#endif
}

EF_INLINE ef_floats ef_floats_select(ef_ints mask, ef_floats yes, ef_floats no) {
#if EF_WIDTH == 1
    return mask ? yes : no;
#elif EF_WIDTH == 4
    return _mm256_blendv_ps(no, yes, (ef_floats)mask);
#else
    return (ef_floats)((mask & (ef_ints)yes) | (~mask & (ef_ints)no));
#endif
}

EF_INLINE ef_floats ef_floats_abs(ef_floats x) {
#if EF_WIDTH == 1
    return fabsf(x);
#else
    return (ef_floats)((ef_ints)x & INT32_MAX);
#endif
}

EF_INLINE ef_floats ef_floats_sqrt(ef_floats x) {
#if EF_WIDTH == 1
    return sqrtf(x);
#elif defined(EF_X86)
    return EF_X86(sqrt_ps)(x);
#else
    return vsqrtq_f32(x);
#endif
}

// Neither may be NaN.
EF_INLINE ef_floats ef_floats_min(ef_floats a, ef_floats b) {
#if EF_WIDTH == 1
    return a < b ? a : b;
#elif defined(EF_X86)
    return EF_X86(min_ps)(a, b);
#else
    return vminq_f32(a, b);
#endif
}

EF_INLINE ef_floats ef_floats_max(ef_floats a, ef_floats b) {
#if EF_WIDTH == 1
    return a > b ? a : b;
#elif defined(EF_X86)
    return EF_X86(max_ps)(a, b);
#else
    return vmaxq_f32(a, b);
#endif
}

// Bit i is set if lane i is.
EF_INLINE unsigned ef_ints_bits(ef_ints mask) {
#if EF_WIDTH == 1
    return (unsigned)mask;
#elif defined(EF_X86)
    return (unsigned)EF_X86(movemask_ps)((ef_floats)mask);
#else
    return (unsigned)vaddvq_s32(mask & (ef_ints){1, 2, 4, 8});
#endif
}

// How to move some lanes to the front, in order.
typedef struct {
    uint64_t lanes; // A byte for each: where it comes from.
    size_t count;
} ef_packing;

EF_INLINE ef_packing ef_pack_lanes(unsigned bits) {
    static const uint32_t of_four[16] = {0,      0,        0x01,     0x0100,    0x02,   0x0200,
                                         0x0201, 0x020100, 0x03,     0x0300,    0x0301, 0x030100,
                                         0x0302, 0x030200, 0x030201, 0x03020100};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    ef_packing packing = {of_four[bits & 15], counts[bits & 15]};
    if (EF_FLOAT_WIDTH > 4) {
        packing.lanes |= (uint64_t)(of_four[bits >> 4] + 0x04040404) << (8 * packing.count);
        packing.count += counts[bits >> 4];
    }
    return packing;
}

// Packs EF_FLOAT_WIDTH floats or int32s, and may write as many. `to` may overlap `from` from below.
EF_INLINE void ef_move_lanes(void *to, const void *from, ef_packing packing) {
#if EF_WIDTH == 4
    __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)packing.lanes));
    _mm256_storeu_ps(to, _mm256_permutevar8x32_ps(_mm256_loadu_ps(from), order));
#else
    for (size_t lane = 0; lane < EF_FLOAT_WIDTH; lane++) {
        memmove((char *)to + 4 * lane, (const char *)from + 4 * (packing.lanes >> (8 * lane) & 3),
                4);
    }
#endif
}
