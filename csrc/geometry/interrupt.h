// A way to stop a long computation from outside.
#pragma once

#include <stdbool.h>

// Asked often whether to give up, so it should be cheap. Once it says yes it must go on saying
// so. Zeroed, it never does.
typedef struct {
    bool (*requested)(void *context);
    void *context;
} ef_interrupt;

static inline bool ef_may_go_on(ef_interrupt interrupt) {
    return !interrupt.requested || !interrupt.requested(interrupt.context);
}
