// Snell's law. Slowness is 1 / speed: the cost of a unit of length.
#pragma once

#include "math/vec2.h"

// One end of a leg, and the slowness of the ground that the leg runs over.
typedef struct {
    ef_vec2 point;
    double slowness;
} ef_leg_end;

static inline double ef_cost_via(ef_leg_end a, ef_vec2 point, ef_leg_end b) {
    return a.slowness * ef_distance(a.point, point) + b.slowness * ef_distance(point, b.point);
}

// Where the quickest way from one end to the other touches a line, as a distance from `origin`
// along the unit vector `tangent`.
//
// Let t be the tangent of the faster leg's angle from the normal, and k the ratio of the speeds. By
// Snell's law the slower leg's is k t / sqrt(1 + (1 - k²) t²). Together the legs must cover the gap
// between the ends. What they cover is concave in t, so Newton's method converges from below. One
// step is near enough to compare costs, and four give the point.
static inline double ef_refract(ef_leg_end a, ef_leg_end b, ef_vec2 origin, ef_vec2 tangent,
                                int steps) {
    bool is_a_slower = a.slowness > b.slowness;
    ef_vec2 slow = ef_unrotate(ef_sub(is_a_slower ? a.point : b.point, origin), tangent);
    ef_vec2 fast = ef_unrotate(ef_sub(is_a_slower ? b.point : a.point, origin), tangent);
    double gap = fabs(fast.x - slow.x);
    if (gap == 0) {
        return slow.x;
    }
    double k = is_a_slower ? b.slowness / a.slowness : a.slowness / b.slowness;
    double bend = ef_max(1 - k * k, 0x1p-60);
    double slow_depth = k * fabs(slow.y);
    double fast_depth = ef_max(fabs(fast.y), 0x1p-30 * gap);
    double t =
        ef_max(gap / (fast_depth + slow_depth), (gap - slow_depth / sqrt(bend)) / fast_depth);
    double damping = 1 / sqrt(1 + bend * t * t);
    for (int i = 0; i < steps; i++) {
        t += (gap - t * (fast_depth + slow_depth * damping)) /
             (fast_depth + slow_depth * damping * damping * damping);
        damping = 1 / sqrt(1 + bend * t * t);
    }
    return slow.x + copysign(slow_depth * t * damping, fast.x - slow.x);
}
