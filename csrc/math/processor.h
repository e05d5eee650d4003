// Asks the processor whether it can run the AVX2 build. Python and the C library both choose by it.
#pragma once

#include "math/scalar.h"

#if (defined(__GNUC__) || defined(__clang__)) && defined(__x86_64__)
// Clang's <cpuid.h> cannot be used beside <intrin.h>, which its builds for Windows include.
#define EF_CPUID(leaf, words)                                                                      \
    __asm__ volatile("cpuid"                                                                       \
                     : "=a"((words)[0]), "=b"((words)[1]), "=c"((words)[2]), "=d"((words)[3])      \
                     : "a"(leaf), "c"(0))

static inline uint32_t ef_saved_registers(void) {
    uint32_t low = 0;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}
#elif defined(_M_X64) && defined(_MSC_VER) && !defined(_M_ARM64EC)
#include <intrin.h>
#define EF_CPUID(leaf, words) __cpuidex((int *)(words), leaf, 0)

static inline uint32_t ef_saved_registers(void) {
    return (uint32_t)_xgetbv(0);
}
#endif

// This takes microseconds in a virtual machine, so keep the answer.
static inline bool ef_has_avx2(void) {
#ifdef EF_CPUID
    // Bits of CPUID's leaves 1 and 7. MSVC takes AVX2 to include both BMI sets.
    enum { FMA = 1 << 12, OSXSAVE = 1 << 27, AVX = 1 << 28, BASIC = FMA | OSXSAVE | AVX };
    enum { BMI1 = 1 << 3, AVX2 = 1 << 5, BMI2 = 1 << 8, EXTENDED = BMI1 | AVX2 | BMI2 };
    enum { XMM_AND_YMM = 6 }; // The system must save these registers when it switches threads.
    uint32_t leaves[4];
    uint32_t basic[4];
    uint32_t extended[4];
    EF_CPUID(0, leaves);
    EF_CPUID(1, basic);
    EF_CPUID(7, extended);
    return leaves[0] >= 7 && (basic[2] & BASIC) == BASIC && (extended[1] & EXTENDED) == EXTENDED &&
           (ef_saved_registers() & XMM_AND_YMM) == XMM_AND_YMM;
#else
    return false;
#endif
}
