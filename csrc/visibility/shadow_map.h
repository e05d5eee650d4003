// A shadow map settles most of what can be seen from one eye by a look-up.
//
// It cuts the circle into sectors, and keeps for each a distance beyond which all is surely dark.
// It is filled from near to far, so what is already in the dark is passed over, whole cells of the
// index at a time. It decides only what it can prove, with margins far above any rounding, and
// uses only exactly rounded operations, so every build finds the same casters.
#pragma once

#include "geometry/world.h"

enum { EF_SECTORS = 2048 };

typedef struct {
    ef_vec2 origin;
    double heading, fov, max_range;
    double tolerance; // For an outline: how far a side may stray from the arc that it stands for.
    unsigned against;
} ef_view;

// A part that the eye may see. It lies within its sectors, which go on past EF_SECTORS.
typedef struct {
    uint32_t part;
    uint16_t first_sector, last_sector;
    float lit_within; // At most its squared distance.
} ef_caster;

// Start it with `casters` zeroed, build it for any number of views, and free those at the end.
typedef struct {
    // A point at (x, y) from the eye is dark if (|x| + |y|) * shade > 1.
    float shade[EF_SECTORS];
    EF_LIST(ef_caster) casters;
} ef_shadow_map;

// From 0 to below EF_SECTORS, and growing with the bearing, but cheaper: it is the way round a
// diamond. The whole part is the sector. NaN gives the last one.
EF_INLINE ef_wide ef_sector_position(ef_wide2 offset) {
    ef_wide size = ef_wide_abs(offset.x) + ef_wide_abs(offset.y);
    ef_wide rise = offset.y / ef_wide_max(ef_splat(DBL_MIN), size); // This order keeps a NaN.
    ef_wide quarters = ef_select(offset.x < 0.0, 3.0 - rise, 1.0 + rise);
    return ef_wide_min(quarters * (EF_SECTORS / 4.0), ef_splat(EF_SECTORS - 1e-6));
}

// The eye must be clear of obstacles. The map holds for points within the view, and knows nothing
// of hulls or the world's bounds. Returns false if memory runs out.
bool ef_build_shadow_map(ef_shadow_map *map, const ef_world *world, const ef_view *view);

// For each sector, a squared distance within which all is surely lit.
void ef_find_light(const ef_shadow_map *map, float lit_within[EF_SECTORS]);
