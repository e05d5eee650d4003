// Wide float32 and int32, for tests that only rule things in or out with a margin. No result may
// depend on how these round: it differs between builds.
//
// The types are structs, so that no compiler takes an operator on them that MSVC would not.
#pragma once

#include "math/wide.h"

#if EF_FLOAT_WIDTH == 1
typedef float ef_float_lanes;
typedef int32_t ef_int_lanes;
#elif EF_FLOAT_WIDTH == 8
typedef __m256 ef_float_lanes;
typedef __m256i ef_int_lanes;
#define EF_X86_INTS(operation) _mm256_##operation##si256
#define EF_AS_FLOATS _mm256_castsi256_ps
#define EF_COMPARE(name, code, a, b) _mm256_castps_si256(_mm256_cmp_ps(a, b, code))
#elif defined(EF_X86)
typedef __m128 ef_float_lanes;
typedef __m128i ef_int_lanes;
#define EF_X86_INTS(operation) _mm_##operation##si128
#define EF_AS_FLOATS _mm_castsi128_ps
#define EF_COMPARE(name, code, a, b) _mm_castps_si128(_mm_cmp##name##_ps(a, b))
#else
typedef float ef_float_lanes __attribute__((vector_size(16)));
typedef int32_t ef_int_lanes __attribute__((vector_size(16)));
#endif

typedef struct {
    ef_float_lanes lanes;
} ef_floats;

typedef struct {
    ef_floats x, y;
} ef_floats2;

// Also the result of a comparison, which is a mask.
typedef struct {
    ef_int_lanes lanes;
} ef_ints;

EF_INLINE ef_floats ef_splat_float(float x) {
    // Subtracting zero changes nothing, and so costs nothing.
    return (ef_floats){EF_X86_OR(EF_X86(set1_ps)(x), x - (ef_float_lanes){0})};
}

EF_INLINE ef_ints ef_splat_int(int32_t x) {
    return (ef_ints){EF_X86_OR(EF_X86(set1_epi32)(x), x - (ef_int_lanes){0})};
}

EF_INLINE ef_floats ef_load_floats(const void *data) {
    ef_floats x;
    EF_X86_OR(x.lanes = EF_X86(loadu_ps)(data), memcpy(&x, data, sizeof x));
    return x;
}

EF_INLINE ef_ints ef_load_ints(const int32_t *data) {
    ef_ints x;
    EF_X86_OR(x.lanes = EF_X86_INTS(loadu_)((const void *)data), memcpy(&x, data, sizeof x));
    return x;
}

EF_INLINE void ef_store_floats(void *out, ef_floats x) {
    EF_X86_OR(EF_X86(storeu_ps)(out, x.lanes), memcpy(out, &x, sizeof x));
}

// ---- Arithmetic and comparisons. Either side may be a plain number. -----------------------------

EF_INLINE ef_floats ef_same_floats(ef_floats x) {
    return x;
}

#define EF_LANES(x) _Generic((x), ef_floats: ef_same_floats, default: ef_splat_float)(x).lanes
#define EF_ARITHMETIC(name, sign, a, b)                                                            \
    ((ef_floats){                                                                                  \
        EF_X86_OR(EF_X86(name##_ps)(EF_LANES(a), EF_LANES(b)), EF_LANES(a) sign EF_LANES(b))})
#define EF_COMPARISON(name, code, sign, a, b)                                                      \
    ((ef_ints){EF_X86_OR(EF_COMPARE(name, code, EF_LANES(a), EF_LANES(b)),                         \
                         EF_LANES(a) sign EF_LANES(b))})

#define ef_plus(a, b) EF_ARITHMETIC(add, +, a, b)
#define ef_minus(a, b) EF_ARITHMETIC(sub, -, a, b)
#define ef_times(a, b) EF_ARITHMETIC(mul, *, a, b)
#define ef_over(a, b) EF_ARITHMETIC(div, /, a, b)
#define ef_below(a, b) EF_COMPARISON(lt, _CMP_LT_OQ, <, a, b)
#define ef_at_most(a, b) EF_COMPARISON(le, _CMP_LE_OQ, <=, a, b)
#define ef_equal(a, b) EF_COMPARISON(eq, _CMP_EQ_OQ, ==, a, b)

// With -mfma GCC 12 also fuses rotations in float64, whatever -ffp-contract says. So the builds do
// without it, and the two instructions below are written out.
#if EF_FLOAT_WIDTH == 8 && !defined(__FMA__) && (defined(__GNUC__) || defined(__clang__))
#define EF_FMA_IN_ASSEMBLY
#endif

// sum + a * b and sum - a * b, fused where the build can.
EF_INLINE ef_floats ef_add_product(ef_floats sum, ef_floats a, ef_floats b) {
#ifdef EF_FMA_IN_ASSEMBLY
    __asm__("vfmadd231ps %2, %1, %0" : "+x"(sum.lanes) : "x"(a.lanes), "x"(b.lanes));
    return sum;
#elif EF_FLOAT_WIDTH == 8
    return (ef_floats){_mm256_fmadd_ps(a.lanes, b.lanes, sum.lanes)};
#elif defined(EF_NEON)
    return (ef_floats){vfmaq_f32(sum.lanes, a.lanes, b.lanes)};
#else
    return ef_plus(sum, ef_times(a, b));
#endif
}

EF_INLINE ef_floats ef_sub_product(ef_floats sum, ef_floats a, ef_floats b) {
#ifdef EF_FMA_IN_ASSEMBLY
    __asm__("vfnmadd231ps %2, %1, %0" : "+x"(sum.lanes) : "x"(a.lanes), "x"(b.lanes));
    return sum;
#elif EF_FLOAT_WIDTH == 8
    return (ef_floats){_mm256_fnmadd_ps(a.lanes, b.lanes, sum.lanes)};
#elif defined(EF_NEON)
    return (ef_floats){vfmsq_f32(sum.lanes, a.lanes, b.lanes)};
#else
    return ef_minus(sum, ef_times(a, b));
#endif
}

// Of the vectors (a_x, a_y) and (b_x, b_y).
EF_INLINE ef_floats ef_floats_dot(ef_floats a_x, ef_floats a_y, ef_floats b_x, ef_floats b_y) {
    return ef_add_product(ef_times(a_x, b_x), a_y, b_y);
}

EF_INLINE ef_floats ef_floats_cross(ef_floats a_x, ef_floats a_y, ef_floats b_x, ef_floats b_y) {
    return ef_sub_product(ef_times(a_x, b_y), a_y, b_x);
}

EF_INLINE ef_floats ef_floats_sqrt(ef_floats x) {
#if EF_FLOAT_WIDTH == 1
    return (ef_floats){sqrtf(x.lanes)};
#elif defined(EF_WASM)
    return (ef_floats){(ef_float_lanes)wasm_f32x4_sqrt((v128_t)x.lanes)};
#else
    return (ef_floats){EF_X86_OR(EF_X86(sqrt_ps), vsqrtq_f32)(x.lanes)};
#endif
}

// Neither may be NaN.
EF_INLINE ef_floats ef_floats_min(ef_floats a, ef_floats b) {
#if EF_FLOAT_WIDTH == 1
    return a.lanes < b.lanes ? a : b;
#elif defined(EF_WASM)
    return (ef_floats){(ef_float_lanes)wasm_f32x4_pmin((v128_t)a.lanes, (v128_t)b.lanes)};
#else
    return (ef_floats){EF_X86_OR(EF_X86(min_ps), vminq_f32)(a.lanes, b.lanes)};
#endif
}

EF_INLINE ef_floats ef_floats_max(ef_floats a, ef_floats b) {
#if EF_FLOAT_WIDTH == 1
    return a.lanes > b.lanes ? a : b;
#elif defined(EF_WASM)
    return (ef_floats){(ef_float_lanes)wasm_f32x4_pmax((v128_t)a.lanes, (v128_t)b.lanes)};
#else
    return (ef_floats){EF_X86_OR(EF_X86(max_ps), vmaxq_f32)(a.lanes, b.lanes)};
#endif
}

// ---- Integers, masks and signs ------------------------------------------------------------------

// Lane i holds first + i.
EF_INLINE ef_floats ef_count_from(int32_t first) {
    static const float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return ef_plus(ef_load_floats(numbers), (float)first);
}

// Toward zero. It must be in range.
EF_INLINE ef_ints ef_truncate(ef_floats x) {
#if EF_FLOAT_WIDTH == 1
    return (ef_ints){(int32_t)x.lanes};
#else
    return (ef_ints){
        EF_X86_OR(EF_X86(cvttps_epi32)(x.lanes), __builtin_convertvector(x.lanes, ef_int_lanes))};
#endif
}

EF_INLINE ef_floats ef_to_floats(ef_ints x) {
#if EF_FLOAT_WIDTH == 1
    return (ef_floats){(float)x.lanes};
#else
    return (ef_floats){
        EF_X86_OR(EF_X86(cvtepi32_ps)(x.lanes), __builtin_convertvector(x.lanes, ef_float_lanes))};
#endif
}

// These two keep the bits, and change only the type.
EF_INLINE ef_ints ef_as_ints(ef_floats x) {
    ef_ints bits;
    EF_X86_OR(bits.lanes = EF_X86_INTS(castps_)(x.lanes), memcpy(&bits, &x, sizeof x));
    return bits;
}

EF_INLINE ef_floats ef_as_floats(ef_ints bits) {
    return EF_X86_OR((ef_floats){EF_AS_FLOATS(bits.lanes)}, ef_load_floats(&bits));
}

EF_INLINE ef_ints ef_is_zero(ef_ints x) {
    return (ef_ints){EF_X86_OR(EF_X86(cmpeq_epi32)(x.lanes, ef_splat_int(0).lanes), x.lanes == 0)};
}

EF_INLINE ef_ints ef_is_positive(ef_ints x) {
    return (ef_ints){EF_X86_OR(EF_X86(cmpgt_epi32)(x.lanes, ef_splat_int(0).lanes), x.lanes > 0)};
}

EF_INLINE ef_ints ef_both(ef_ints a, ef_ints b) {
    return (ef_ints){EF_X86_OR(EF_X86_INTS(and_)(a.lanes, b.lanes), a.lanes & b.lanes)};
}

EF_INLINE ef_ints ef_either(ef_ints a, ef_ints b) {
    return (ef_ints){EF_X86_OR(EF_X86_INTS(or_)(a.lanes, b.lanes), a.lanes | b.lanes)};
}

EF_INLINE ef_ints ef_unless(ef_ints a, ef_ints b) {
    return (ef_ints){EF_X86_OR(EF_X86_INTS(andnot_)(b.lanes, a.lanes), a.lanes & ~b.lanes)};
}

// Bit i is set if lane i of the mask is.
EF_INLINE unsigned ef_ints_bits(ef_ints mask) {
#if EF_FLOAT_WIDTH == 1
    return (unsigned)mask.lanes;
#elif defined(EF_WASM)
    return wasm_i32x4_bitmask((v128_t)mask.lanes);
#else
    return (unsigned)EF_X86_OR(EF_X86(movemask_ps)(ef_as_floats(mask).lanes),
                               vaddvq_s32(mask.lanes & (ef_int_lanes){1, 2, 4, 8}));
#endif
}

// Bit i is set if lane i has its sign bit set. Most processors need no comparison for it.
EF_INLINE unsigned ef_sign_bits(ef_floats x) {
    ef_ints signs = ef_as_ints(x);
#if EF_FLOAT_WIDTH == 1 || defined(EF_NEON)
    signs.lanes = signs.lanes < 0;
#endif
    return ef_ints_bits(signs);
}

EF_INLINE unsigned ef_both_negative(ef_floats a, ef_floats b) {
    return ef_sign_bits(ef_as_floats(ef_both(ef_as_ints(a), ef_as_ints(b))));
}

// `x` in the lanes of the mask, and zero in the others.
EF_INLINE ef_floats ef_floats_where(ef_ints mask, ef_floats x) {
#if EF_FLOAT_WIDTH == 1
    return mask.lanes ? x : ef_splat_float(0);
#else
    return ef_as_floats(ef_both(mask, ef_as_ints(x)));
#endif
}

EF_INLINE ef_floats ef_floats_abs(ef_floats x) {
#if EF_FLOAT_WIDTH == 1
    return (ef_floats){fabsf(x.lanes)};
#else
    return ef_floats_where(ef_splat_int(INT32_MAX), x);
#endif
}

// `x`, negated where `sign` has its sign bit set.
EF_INLINE ef_floats ef_floats_times_sign(ef_floats x, ef_floats sign) {
    ef_int_lanes bits = ef_as_ints(x).lanes;
    ef_int_lanes flip = ef_both(ef_as_ints(sign), ef_splat_int(INT32_MIN)).lanes;
    return ef_as_floats((ef_ints){EF_X86_OR(EF_X86_INTS(xor_)(bits, flip), bits ^ flip)});
}

// ---- Packing lanes ------------------------------------------------------------------------------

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

// Writes the chosen lanes, and then anything, to EF_FLOAT_WIDTH floats or int32s.
EF_INLINE void ef_store_packed(void *to, ef_floats x, ef_packing packing) {
#if EF_FLOAT_WIDTH == 8
    __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)packing.lanes));
    _mm256_storeu_ps(to, _mm256_permutevar8x32_ps(x.lanes, order));
#elif defined(EF_WASM)
    v128_t order =
        wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_u64x2_splat(packing.lanes)));
    wasm_v128_store(to, wasm_i8x16_swizzle((v128_t)x.lanes, order * 0x04040404 + 0x03020100));
#else
    uint32_t from[EF_FLOAT_WIDTH];
    ef_store_floats(from, x);
    for (size_t lane = 0; lane < EF_FLOAT_WIDTH; lane++) {
        memcpy((char *)to + 4 * lane, &from[packing.lanes >> (8 * lane) & (EF_FLOAT_WIDTH - 1)], 4);
    }
#endif
}

// `to` may overlap `from`.
EF_INLINE void ef_move_lanes(void *to, const void *from, ef_packing packing) {
    ef_store_packed(to, ef_load_floats(from), packing);
}
