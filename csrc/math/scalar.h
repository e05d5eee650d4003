// Constants and small helpers on plain doubles.
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(FLT_EVAL_METHOD == 0, "x87 excess precision would change results; use SSE2");

// Before 2022, MSVC fuses products under /arch:AVX2 unless it is told this.
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#endif

#define EF_PI 3.14159265358979323846
#define EF_TAU (2 * EF_PI)
#define EF_DEGREES(angle) ((angle) * (EF_PI / 180))
#define EF_INF ((double)INFINITY)
#define EF_NAN ((double)NAN)

#define EF_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Clang has GNU's extensions even where it stands in for MSVC. EF_PLAIN_C does without them, so
// that any compiler can test the code that MSVC gets.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(EF_PLAIN_C)
#define EF_GNU_C
#endif

// For the steps of a hot loop, where a call would push every vector through memory.
#ifdef _MSC_VER
#define EF_INLINE static __forceinline
#elif defined(__GNUC__)
#define EF_INLINE static inline __attribute__((always_inline))
#else
#define EF_INLINE static inline
#endif

// Unlike fmin and fmax, these treat NaN and signed zero alike on every platform: `b` wins
// unless `a` is strictly better.
static inline double ef_min(double a, double b) {
    return a < b ? a : b;
}

static inline double ef_max(double a, double b) {
    return a > b ? a : b;
}

// NaN passes through.
static inline double ef_clamp(double x, double low, double high) {
    return ef_min(high, ef_max(low, x));
}

static inline size_t ef_min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t ef_max_size(size_t a, size_t b) {
    return a > b ? a : b;
}

// Hot code joins tests with & and |, which do not branch. With one lane, a mask is a plain boolean.
#if defined(__clang__) && __clang_major__ >= 14
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#endif
