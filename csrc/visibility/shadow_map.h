// A shadow map settles most sight lines from one eye by a look-up.
//
// It cuts the circle into sectors, and keeps for each a distance within which all is surely lit and
// one beyond which all is surely dark. It decides only what it can prove, with margins far above
// any rounding, so tracing the lines in between gives the same answers as tracing them all.
#pragma once

#include "geometry/world.h"

enum { EF_SECTORS = 4096 };

// Squared distances. Neither is infinite.
typedef struct {
    float lit_within, dark_beyond;
} ef_sector;

typedef struct {
    ef_sector sectors[EF_SECTORS];
} ef_shadow_map;

// From 0 to below EF_SECTORS, and growing with the bearing, but cheaper: it is the way round a
// diamond. The whole part is the sector. NaN gives the last one.
EF_INLINE ef_wide ef_sector_position(ef_wide2 offset) {
    ef_wide size = ef_wide_abs(offset.x) + ef_wide_abs(offset.y);
    ef_wide rise = offset.y / ef_wide_max(ef_splat(DBL_MIN), size); // This order keeps a NaN.
    ef_wide quarters = ef_select(offset.x < 0.0, 3.0 - rise, 1.0 + rise);
    return ef_wide_min(quarters * (EF_SECTORS / 4.0), ef_splat(EF_SECTORS - 1e-6));
}

// The map holds for points within `max_range`, and knows nothing of hulls or the world's bounds.
// Returns false if memory runs out.
bool ef_build_shadow_map(ef_shadow_map *map, const ef_world *world, ef_vec2 eye, double max_range,
                         unsigned against);
