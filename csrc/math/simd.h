// Chooses the SIMD instructions, from what the compiler is allowed to use.
//
// They come in two forms. floats.h and doubles.h are functions, which every compiler can give SIMD,
// and the kernels that trace lines are written in them. wide.h takes the ordinary operators, which
// need GNU's vector types, and has one lane without them. Defining EF_WIDTH as 1 turns SIMD off.
#pragma once

#include "math/scalar.h"

#if defined(EF_WIDTH) && EF_WIDTH == 1
#define EF_ISA "portable"
#define EF_FLOAT_WIDTH 1
#elif defined(__AVX2__) && (defined(__x86_64__) || defined(_M_X64))
#define EF_ISA "AVX2"
#define EF_FLOAT_WIDTH 8
#define EF_X86(operation) _mm256_##operation
#include "math/avx2.h"
#elif defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define EF_ISA "SSE2"
#define EF_FLOAT_WIDTH 4
#define EF_X86(operation) _mm_##operation
#include <emmintrin.h>
#elif defined(EF_GNU_C) && defined(__aarch64__)
#define EF_ISA "NEON"
#define EF_FLOAT_WIDTH 4
#define EF_NEON
#include <arm_neon.h>
#elif defined(EF_GNU_C) && defined(__wasm_simd128__)
#define EF_ISA "SIMD128"
#define EF_FLOAT_WIDTH 4
#define EF_WASM
#include <wasm_simd128.h>
#else
#define EF_ISA "portable"
#define EF_FLOAT_WIDTH 1
#endif

#define EF_DOUBLE_WIDTH ((EF_FLOAT_WIDTH + 1) / 2)

#if !defined(EF_WIDTH) && defined(EF_GNU_C)
#define EF_WIDTH EF_DOUBLE_WIDTH
#elif !defined(EF_WIDTH)
#define EF_WIDTH 1
#endif

// An expression in x86's intrinsics, and one for elsewhere, where a lane takes the operators
// whether it is alone or in a vector.
#ifdef EF_X86
#define EF_X86_OR(intrinsics, operators) intrinsics
#else
#define EF_X86_OR(intrinsics, operators) operators
#endif
