// What threads need to share something: a count of its owners, and a lock.
#pragma once

#include <stdbool.h>

#ifdef _MSC_VER
#include <intrin.h>

typedef volatile long ef_shared_count;
#define EF_ADD_ATOMICALLY _InterlockedExchangeAdd
#define EF_EXCHANGE_ATOMICALLY _InterlockedExchange
#else
#include <stdatomic.h>

typedef atomic_long ef_shared_count;
#define EF_ADD_ATOMICALLY atomic_fetch_add
#define EF_EXCHANGE_ATOMICALLY atomic_exchange
#endif

static inline void ef_add_owner(ef_shared_count *count) {
    EF_ADD_ATOMICALLY(count, 1);
}

// Returns whether that was the last.
static inline bool ef_drop_owner(ef_shared_count *count) {
    return EF_ADD_ATOMICALLY(count, -1) == 1;
}

// Start it zeroed. A thread spins while it waits, so hold it only to move a few pointers.
typedef ef_shared_count ef_spinlock;

static inline void ef_lock(ef_spinlock *lock) {
    while (EF_EXCHANGE_ATOMICALLY(lock, 1)) {
    }
}

static inline void ef_unlock(ef_spinlock *lock) {
    (void)EF_EXCHANGE_ATOMICALLY(lock, 0);
}
