// A count of the owners of something that threads share.
#pragma once

#include <stdbool.h>

#ifdef _MSC_VER
#include <intrin.h>

typedef volatile long ef_shared_count;
#define EF_ADD_ATOMICALLY _InterlockedExchangeAdd
#else
#include <stdatomic.h>

typedef atomic_long ef_shared_count;
#define EF_ADD_ATOMICALLY atomic_fetch_add
#endif

static inline void ef_add_owner(ef_shared_count *count) {
    EF_ADD_ATOMICALLY(count, 1);
}

// Returns whether that was the last.
static inline bool ef_drop_owner(ef_shared_count *count) {
    return EF_ADD_ATOMICALLY(count, -1) == 1;
}
