// The meetings are the roots of the quartic (|offset(t)|^2 - (speed t)^2) / 2. Its closed form is
// unstable. But it is monotonic between the roots of its derivative, and so is each derivative in
// turn, so working up from the third brackets every root without a tolerance.
#include "tactics/ballistics.h"

#include <string.h>

enum { DEGREE = 4, PATIENCE = 12 };

typedef struct {
    ef_relative_motion motion;
    double speed;
} quartic;

static ef_vec3 offset_at(ef_relative_motion motion, double time) {
    ef_vec3 mean = ef_vec3_add(motion.velocity, ef_vec3_scale(motion.acceleration, 0.5 * time));
    return ef_vec3_add(motion.offset, ef_vec3_scale(mean, time));
}

// Expanding these into powers of t would cancel where the target comes close.
static double derivative(const quartic *curve, int order, double time) {
    ef_vec3 acceleration = curve->motion.acceleration;
    ef_vec3 velocity = ef_vec3_add(curve->motion.velocity, ef_vec3_scale(acceleration, time));
    ef_vec3 offset = offset_at(curve->motion, time);
    double speed = curve->speed;
    switch (order) {
    case 0:
        return 0.5 * (ef_vec3_dot(offset, offset) - (speed * time) * (speed * time));
    case 1:
        return ef_vec3_dot(offset, velocity) - speed * speed * time;
    case 2:
        return ef_vec3_dot(velocity, velocity) - speed * speed + ef_vec3_dot(offset, acceleration);
    case 3:
        return 3 * ef_vec3_dot(velocity, acceleration);
    default:
        return 3 * ef_vec3_dot(acceleration, acceleration);
    }
}

// Halves the count of doubles between two that are not negative, so 64 steps close any bracket.
static double halfway(double low, double high) {
    uint64_t bits[2];
    memcpy(bits, (double[]){low, high}, sizeof bits);
    uint64_t middle = bits[0] + (bits[1] - bits[0]) / 2;
    memcpy(&low, &middle, sizeof low);
    return low;
}

// Newton's method inside a bracket. If it is slow, every other step bisects.
static double refine(const quartic *curve, int order, double low, double high, bool rising) {
    double time = 0.5 * (low + high);
    for (int step = 0; low < time && time < high; step++) {
        double value = derivative(curve, order, time);
        double next = time - value / derivative(curve, order + 1, time);
        if (value == 0 || fabs(next - time) <= DBL_EPSILON * time) {
            return time;
        }
        *((value > 0) == rising ? &high : &low) = time;
        if (!(low < next && next < high)) {
            next = 0.5 * (low + high);
        }
        time = step < PATIENCE || step % 2 ? next : halfway(low, high);
    }
    return time;
}

// Whether the shell is short of the target by no more than the rounding in that difference.
static bool grazes(const quartic *curve, double time) {
    const ef_relative_motion *motion = &curve->motion;
    double rate = ef_vec3_length(motion->velocity) + time * ef_vec3_length(motion->acceleration);
    double rounding = 0x1p-50 * (ef_vec3_length(motion->offset) + time * rate);
    return ef_vec3_length(offset_at(*motion, time)) - curve->speed * time <= rounding;
}

// In ascending order. There is at most one from each knot up to the next.
typedef struct {
    double times[DEGREE + 1];
    int count;
} roots;

static roots roots_between(const quartic *curve, int order, roots turns, double horizon) {
    roots found = {{0}, 0};
    double start = 0;
    double before = derivative(curve, order, 0);
    for (int i = 0; i <= turns.count; i++) {
        double end = i < turns.count ? turns.times[i] : horizon;
        double after = derivative(curve, order, end);
        if (before * copysign(1, after) < 0 && after != 0) {
            found.times[found.count++] = refine(curve, order, start, end, after > 0);
        } else if (before == 0 || (order == 0 && before > 0 && grazes(curve, start))) {
            found.times[found.count++] = start;
        }
        start = end;
        before = after;
    }
    return found;
}

double ef_meeting_time(ef_relative_motion motion, double speed, bool latest) {
    double distance = ef_vec3_length(motion.offset);
    double closing = ef_vec3_length(motion.velocity) + speed;
    double pull = ef_vec3_length(motion.acceleration);
    if (isnan(distance + closing + pull)) {
        return EF_NAN;
    }
    // Well before this, the acceleration has carried the target out of reach for good.
    double horizon = ef_min(4 * (closing / pull + sqrt(distance / pull)), 1e100);
    quartic curve = {motion, speed};
    roots found = {{0}, 0};
    for (int order = DEGREE - 1; order >= 0; order--) {
        found = roots_between(&curve, order, found, horizon);
    }
    return found.count == 0 ? EF_NAN : found.times[latest ? found.count - 1 : 0];
}
