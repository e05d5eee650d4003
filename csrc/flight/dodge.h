// How much a rock threatens a ship. Rocks are boxes along the world's axes.
#pragma once

#include "math/quaternion.h"

typedef struct {
    ef_wide3 position;
    ef_wide_axes axes;
    ef_wide2 edge; // The direction of the cone's half angle.
    ef_wide range, clearance;
} ef_wide_observer;

// From 0 to 1, and 0 for an absent rock. It is the product of two ramps: nearness, which is 0 when
// the box is `range` away and 1 when it is touched; and centrality, which is 0 when the sphere
// round the box, widened by the clearance, just meets the cone and 1 when it is dead ahead.
EF_INLINE ef_wide ef_rock_threat(const ef_wide_observer *query, ef_wide3 center, ef_wide3 half) {
    ef_wide zero = ef_splat(0);
    ef_wide3 offset = ef_wide3_sub(center, query->position);
    ef_wide3 gaps = {ef_wide_max(zero, ef_wide_abs(offset.x) - half.x),
                     ef_wide_max(zero, ef_wide_abs(offset.y) - half.y),
                     ef_wide_max(zero, ef_wide_abs(offset.z) - half.z)};
    ef_wide gap_squared = ef_wide3_dot(gaps, gaps);
    ef_wide along = ef_wide3_dot(query->axes.nose, offset);
    ef_mask near = (gap_squared < query->range * query->range) & (along > 0.0);
    if (!ef_any(near)) {
        return zero;
    }
    ef_wide3 local = ef_wide_to_local(&query->axes, offset);
    ef_wide aside = ef_wide_sqrt(local.x * local.x + local.y * local.y);
    ef_wide radius = ef_wide_sqrt(ef_wide3_dot(half, half)) + query->clearance;
    ef_wide centrality = 1.0 - aside * query->edge.x / (radius + along * query->edge.y);
    // A half angle rounded up past pi/2 has a negative cosine.
    centrality = ef_wide_min(ef_splat(1), centrality);
    ef_wide nearness = 1.0 - ef_wide_sqrt(gap_squared) / query->range;
    return ef_select(near & (centrality > 0.0), centrality * nearness, zero);
}
