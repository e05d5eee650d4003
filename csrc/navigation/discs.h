// Discs that a moving centre must keep out of, such as those round parked tanks.
#pragma once

#include "math/vec2.h"

typedef struct {
    ef_vec2 center;
    double radius;
} ef_disc;

typedef struct {
    const ef_disc *items;
    size_t count;
} ef_discs;

// The share of the way along a segment at which it is nearest to a point.
static inline double ef_nearest_share(ef_vec2 from, ef_vec2 to, ef_vec2 point) {
    ef_vec2 along = ef_sub(to, from);
    double ahead = ef_dot(ef_sub(point, from), along);
    return ahead > 0 ? ef_min(ahead / ef_dot(along, along), 1) : 0;
}

static inline bool ef_misses_discs(ef_discs discs, ef_vec2 from, ef_vec2 to) {
    for (size_t i = 0; i < discs.count; i++) {
        ef_disc disc = discs.items[i];
        double share = ef_nearest_share(from, to, disc.center);
        if (ef_distance_squared(ef_lerp(from, to, share), disc.center) <
            disc.radius * disc.radius) {
            return false;
        }
    }
    return true;
}
