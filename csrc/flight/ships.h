// What the flight rules take: a ship and its target in each row, and a list of settings.
#pragma once

#include "math/quaternion.h"

// A NaN position or orientation is an absent ship, and a NaN target an absent target.
typedef struct {
    ef_column position, orientation, target;
} ef_pursuits;

// Each rule is one long chain of dependent steps. Taking this many SIMD groups through one short
// stage at a time lets the processor overlap their chains.
enum { EF_RUN = 16 };

// A long batch comes in blocks. Asking for the next block's rows hides the wait for memory behind
// this one's arithmetic.
EF_INLINE void ef_prefetch_pursuits(const ef_pursuits *pursuits, size_t row) {
    for (size_t ahead = row; ahead < row + EF_WIDTH; ahead += 2) {
        ef_prefetch_row(pursuits->position, ahead);
        ef_prefetch_row(pursuits->orientation, ahead);
        ef_prefetch_row(pursuits->target, ahead);
    }
}

enum { EF_MAX_SETTINGS = 24 };

// Most settings are one number for a whole batch, so only the others are loaded for each row.
typedef struct {
    ef_wide value[EF_MAX_SETTINGS];
    const ef_column *columns;
    unsigned varying; // A bit for each setting.
} ef_wide_settings;

EF_INLINE void ef_open_settings(ef_wide_settings *settings, const ef_column *columns,
                                unsigned count) {
    settings->columns = columns;
    settings->varying = 0;
    for (unsigned i = 0; i < count; i++) {
        settings->value[i] = ef_splat(columns[i].data[0]);
        settings->varying |= (unsigned)(columns[i].step != 0) << i;
    }
}

// Loads the settings of SIMD group `index` of a run that starts at `row`, and returns its rows.
EF_INLINE ef_lanes ef_load_settings(ef_wide_settings *settings, size_t row, size_t index,
                                    size_t lanes) {
    ef_lanes at = {row + index * EF_WIDTH, lanes};
    for (unsigned rest = settings->varying; rest; rest &= rest - 1) {
        unsigned i = ef_lowest_bit(rest);
        settings->value[i] = ef_load(settings->columns[i], at);
    }
    return at;
}

// The stick of a ship with nothing to do: 0, or NaN if the ship itself is absent.
EF_INLINE ef_wide ef_neutral_stick(ef_wide3 position, const ef_wide_axes *axes) {
    ef_wide any = (position.x + position.y) + (position.z + axes->nose.z);
    return any - any; // NOLINT(misc-redundant-expression)
}
