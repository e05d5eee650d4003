// What the functions on groups of tanks share.
#pragma once

#include "batch/function.h"

#include "geometry/world.h"

// Separating this many points takes a fraction of a second, even if all start on one spot.
#define EF_MAX_CROWD 500
#define EF_MAX_CROWD_TEXT "500"

// Small groups skip the check for Ctrl-C, which would take longer than their work.
static inline bool ef_should_stop_crowd(const ef_block *block, size_t count) {
    return count > 16 && ef_should_stop(block);
}

// The Python layer has checked the bounds already.
#define EF_BOUNDS_OPERAND {"bounds", "4", &ef_anything, EF_OPTIONAL | EF_SINGLE}

static inline ef_bounds ef_bounds_of(ef_column column) {
    return column.data ? (ef_bounds){ef_at2(column, 0), ef_at2(ef_offset(column, 2), 0)}
                       : EF_UNBOUNDED;
}

static inline void ef_read_flags(const double *numbers, size_t count, bool *flags) {
    for (size_t i = 0; i < count; i++) {
        flags[i] = numbers[i] != 0;
    }
}
