// A hint that memory will soon be read.
#pragma once

#include "math/scalar.h"

// The address is an integer, since it may lie past the end of an array.
EF_INLINE void ef_prefetch_address(uintptr_t address) {
#ifdef __GNUC__
    __builtin_prefetch((const void *)address, 0, 2); // NOLINT(performance-no-int-to-ptr)
#else
    (void)address;
#endif
}
