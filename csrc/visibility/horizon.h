// A horizon: of many edges round an eye, the nearest in each direction. Edges may cross.
//
// It is a lower envelope, built as a merge sort is: n edges take O(n log n), up to an inverse
// Ackermann factor, and hidden ones are forgotten on the way. Edges that come roughly in order of
// direction are merged only where they overlap.
//
// Directions are diamond angles, which need no trigonometry: the way round the square |x| + |y| =
// 1, from -2 through 0 at the facing to 2. A unit is a quarter turn, and a small step of it is from
// 1 to 2 times as many radians.
#pragma once

#include "math/list.h"
#include "math/vec2.h"

// The directions from `low` to `high`, in which one edge is nearest.
typedef struct {
    double low, high;
    ef_vec2 from, to; // The whole edge, relative to the eye, with the angle growing.
} ef_stretch;

// Set the first two fields, zero the rest, and free `stretches` at the end.
typedef struct {
    ef_vec2 facing;  // A unit vector.
    double half_fov; // At most 2. What lies outside is dropped.
    EF_LIST(ef_stretch) stretches;
    // Until it is finished, `stretches` holds several horizons: the one that is growing, and one
    // for each set bit of `closed`.
    uint64_t closed;
    size_t run_starts[65];
    size_t run_count;
} ef_horizon;

// Adds the edges between each point and the next, which are relative to the eye. An edge along
// which the angle does not grow is a back face, and is ignored. Both return false if memory runs
// out.
bool ef_add_to_horizon(ef_horizon *horizon, const ef_vec2 *points, size_t count);

// Leaves the stretches in order, with gaps where there is no edge. Add nothing after this.
bool ef_finish_horizon(ef_horizon *horizon);

// The diamond angle of a vector that is given as (ahead, aside). Dead astern is 2.
static inline double ef_diamond_angle(ef_vec2 local) {
    double rise = local.y / ef_max(fabs(local.x) + fabs(local.y), DBL_MIN);
    return local.x < 0 ? copysign(2, local.y + 0.0) - rise : rise; // Adding zero turns -0 into 0.
}

// The inverse, which is a point of the diamond.
static inline ef_vec2 ef_diamond_point(double angle) {
    return (ef_vec2){1 - fabs(angle), copysign(ef_min(fabs(angle), 2 - fabs(angle)), angle)};
}

// Where a stretch's edge lies in a direction. It is never beyond the edge's ends.
EF_INLINE ef_vec2 ef_stretch_point(const ef_horizon *horizon, const ef_stretch *stretch,
                                   double angle) {
    ef_vec2 ray = ef_rotate(ef_diamond_point(angle), horizon->facing);
    double before = ef_cross(stretch->from, ray);
    double after = ef_cross(ray, stretch->to);
    // Measuring from the nearer end gives the ends themselves exactly.
    const ef_vec2 *end = before <= after ? &stretch->from : &stretch->to;
    double share = ef_max(ef_min(before, after), 0) / ef_max(before + after, DBL_MIN);
    return ef_advance(*end, ef_sub(stretch->to, stretch->from), copysign(share, after - before));
}
