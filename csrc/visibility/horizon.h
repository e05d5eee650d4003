// A horizon: of many edges round an eye, the nearest in each direction. Edges may cross.
//
// It is a lower envelope, built as a merge sort is: n edges take O(n log n), up to an inverse
// Ackermann factor, and hidden ones are forgotten on the way.
#pragma once

#include "math/list.h"
#include "math/vec2.h"

// The directions from `low` to `high`, as angles from the facing, in which one edge is nearest.
typedef struct {
    double low, high;
    ef_vec2 from, to; // The whole edge, relative to the eye, with the angle growing.
} ef_stretch;

// Set the first two fields, zero the rest, and free `stretches` at the end.
typedef struct {
    ef_vec2 facing;  // A unit vector.
    double half_fov; // At most pi. What lies outside is dropped.
    EF_LIST(ef_stretch) stretches;
    // Until it is finished, `stretches` holds several horizons, one for each set bit of `added`.
    uint64_t added;
    size_t run_starts[64];
    size_t run_count;
} ef_horizon;

// The ends are relative to the eye. An edge along which the angle does not grow is a back face,
// and is ignored. Both return false if memory runs out.
bool ef_add_to_horizon(ef_horizon *horizon, ef_vec2 from, ef_vec2 to);

// Leaves the stretches in order, with gaps where there is no edge. Add nothing after this.
bool ef_finish_horizon(ef_horizon *horizon);

// The unit vector at an angle from the facing.
ef_vec2 ef_horizon_ray(const ef_horizon *horizon, double angle);

// Where a ray meets a stretch's edge. It is never beyond the edge's ends.
ef_vec2 ef_stretch_point(const ef_stretch *stretch, ef_vec2 ray);
