// Lets a rule whose rows can take long notice Ctrl-C.
#pragma once

#include "batch/function.h"

#include "geometry/interrupt.h"

static inline bool ef_is_block_stopped(void *block) {
    return ef_should_stop(block);
}

static inline ef_interrupt ef_interrupt_of(const ef_block *block) {
    return (ef_interrupt){ef_is_block_stopped, (void *)block};
}
