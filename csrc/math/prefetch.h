// Hints that memory will soon be used. Addresses are integers, since they may lie past the end of
// an array.
#pragma once

#include "math/simd.h"

EF_INLINE void ef_prefetch_address(uintptr_t address) {
#ifdef EF_GNU_C
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
#elif defined(EF_X86)
    _mm_prefetch((const char *)address, _MM_HINT_T1); // NOLINT(performance-no-int-to-ptr)
#else
    (void)address;
#endif
}

// For a result that is written in order: prefetches a little past `next`.
EF_INLINE void ef_prefetch_result(const double *next) {
    enum { BYTES_AHEAD = 1024 };
    ef_prefetch_address((uintptr_t)next + BYTES_AHEAD);
}
