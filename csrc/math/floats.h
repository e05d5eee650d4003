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

// Lane i holds i.
EF_INLINE ef_ints ef_lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return ef_load_ints(numbers);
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

// `x` in the lanes of the mask, and zero in the others.
EF_INLINE ef_floats ef_floats_where(ef_ints mask, ef_floats x) {
#if EF_WIDTH == 1
    return mask ? x : 0;
#else
    return (ef_floats)(mask & (ef_ints)x);
#endif
}

// `x`, negated where `sign` has its sign bit set.
EF_INLINE ef_floats ef_floats_times_sign(ef_floats x, ef_floats sign) {
#if EF_WIDTH == 1
    return signbit(sign) ? -x : x;
#else
    return (ef_floats)((ef_ints)x ^ ((ef_ints)sign & INT32_MIN));
#endif
}

// sum + a * b and sum - a * b, fused where the build can. On x86 they are written out, because with
// -mfma GCC 12 also fuses rotations in float64, whatever -ffp-contract says.
EF_INLINE ef_floats ef_add_product(ef_floats sum, ef_floats a, ef_floats b) {
#if EF_WIDTH == 4
    __asm__("vfmadd231ps %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
    return sum;
#elif EF_WIDTH == 2 && !defined(EF_X86)
    return vfmaq_f32(sum, a, b);
#else
    return sum + a * b;
#endif
}

EF_INLINE ef_floats ef_sub_product(ef_floats sum, ef_floats a, ef_floats b) {
#if EF_WIDTH == 4
    __asm__("vfnmadd231ps %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
    return sum;
#elif EF_WIDTH == 2 && !defined(EF_X86)
    return vfmsq_f32(sum, a, b);
#else
    return sum - a * b;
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

// Bit i is set if lane i of both has its sign bit set. That takes no comparison.
EF_INLINE unsigned ef_both_negative(ef_floats a, ef_floats b) {
#if EF_WIDTH == 1
    return signbit(a) && signbit(b);
#elif defined(EF_X86)
    return ef_ints_bits((ef_ints)a & (ef_ints)b);
#else
    return ef_ints_bits(((ef_ints)a & (ef_ints)b) < 0);
#endif
}

// A bit for each lane that holds one of the `left` last items of a list.
EF_INLINE unsigned ef_lanes_in_use(size_t left) {
    return (1U << ef_min_size(left, EF_FLOAT_WIDTH)) - 1;
}

// How to move some lanes to the front, in order.
typedef struct {
    uint64_t lanes; // A byte for each: where it comes from.
    size_t count;
} ef_packing;

// A table of packings for every set of eight lanes. Each bit doubles it, from the highest down:
// where that lane is chosen, it goes in front of those above it.
#define EF_PACK_1(lanes, count) {lanes, count}, {(lanes) << 8, (count) + 1}
#define EF_PACK_2(lanes, count) EF_PACK_1(lanes, count), EF_PACK_1((lanes) << 8 | 1, (count) + 1)
#define EF_PACK_3(lanes, count) EF_PACK_2(lanes, count), EF_PACK_2((lanes) << 8 | 2, (count) + 1)
#define EF_PACK_4(lanes, count) EF_PACK_3(lanes, count), EF_PACK_3((lanes) << 8 | 3, (count) + 1)
#define EF_PACK_5(lanes, count) EF_PACK_4(lanes, count), EF_PACK_4((lanes) << 8 | 4, (count) + 1)
#define EF_PACK_6(lanes, count) EF_PACK_5(lanes, count), EF_PACK_5((lanes) << 8 | 5, (count) + 1)
#define EF_PACK_7(lanes, count) EF_PACK_6(lanes, count), EF_PACK_6((lanes) << 8 | 6, (count) + 1)
#define EF_PACK_8(lanes, count) EF_PACK_7(lanes, count), EF_PACK_7((lanes) << 8 | 7, (count) + 1)

EF_INLINE ef_packing ef_pack_lanes(unsigned bits) {
    static const ef_packing packings[256] = {EF_PACK_8(UINT64_C(0), 0)};
    return packings[bits & ((1U << EF_FLOAT_WIDTH) - 1)];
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
