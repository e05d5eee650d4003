// A way to stop a long computation from outside.
#pragma once

#include <stdbool.h>

// A callback that is polled often, so it should be cheap. Once it returns true it must keep doing
// so. A zeroed one never interrupts.
typedef struct {
    bool (*requested)(void *context);
    void *context;
} ef_interrupt;

static inline bool ef_may_go_on(ef_interrupt interrupt) {
    return !interrupt.requested || !interrupt.requested(interrupt.context);
}
