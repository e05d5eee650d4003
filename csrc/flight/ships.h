// What the flight rules take: a ship and its target in each row, and a list of settings.
#pragma once

#include "math/quaternion.h"

// A NaN position or orientation is an absent ship, and a NaN target an absent target.
typedef struct {
    ef_column position, orientation, target;
} ef_pursuits;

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

EF_INLINE void ef_load_settings(ef_wide_settings *settings, ef_lanes at) {
    for (unsigned rest = settings->varying; rest; rest &= rest - 1) {
        unsigned i = ef_lowest_bit(rest);
        settings->value[i] = ef_load(settings->columns[i], at);
    }
}

// The stick of a ship with nothing to do: 0, or NaN if the ship itself is absent.
EF_INLINE ef_wide ef_neutral_stick(ef_wide3 position, const ef_wide_axes *axes) {
    ef_wide any = (position.x + position.y) + (position.z + axes->nose.z);
    return any - any; // NOLINT(misc-redundant-expression)
}
