// The meetings are the roots of the quartic (|offset(t)|^2 - (speed t)^2) / 2. Its closed form is
// unstable. But it is monotonic between the roots of its derivative, and so is each derivative in
// turn, so working up from the third brackets every root without a tolerance.
//
// That is slow, so Newton's method is tried first, in all lanes at once. Its root stands only if
// the signs of the derivatives prove it to be the one that is wanted.
#include "tactics/ballistics.h"

#include <string.h>

enum { DEGREE = 4, PATIENCE = 12, QUICK_STEPS = 8 };

typedef struct {
    ef_relative_motion motion;
    ef_wide speed;
} quartic;

// Expanding these into powers of t would cancel where the target comes close.
EF_INLINE ef_wide wide_derivative(const quartic *curve, int order, ef_wide time) {
    ef_wide3 acceleration = curve->motion.acceleration;
    ef_wide3 velocity = ef_wide3_step(curve->motion.velocity, acceleration, time);
    ef_wide3 offset = ef_offset_at(&curve->motion, time);
    ef_wide speed = curve->speed;
    switch (order) {
    case 0:
        return 0.5 * (ef_wide3_dot(offset, offset) - (speed * time) * (speed * time));
    case 1:
        return ef_wide3_dot(offset, velocity) - speed * speed * time;
    case 2:
        return ef_wide3_dot(velocity, velocity) - speed * speed +
               ef_wide3_dot(offset, acceleration);
    case 3:
        return 3.0 * ef_wide3_dot(velocity, acceleration);
    default:
        return 3.0 * ef_wide3_dot(acceleration, acceleration);
    }
}

// The bracketing search has one shot in every lane.
static double derivative(const quartic *curve, int order, double time) {
    return ef_lane(wide_derivative(curve, order, ef_splat(time)), 0);
}

EF_INLINE double length_of(ef_wide3 v) {
    return ef_vec3_length(ef_lane3(v, 0));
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
    double rate = length_of(motion->velocity) + time * length_of(motion->acceleration);
    double rounding = 0x1p-50 * (length_of(motion->offset) + time * rate);
    return length_of(ef_offset_at(motion, ef_splat(time))) - ef_lane(curve->speed, 0) * time <=
           rounding;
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

static double bracket_meeting(const quartic *curve, bool latest) {
    double distance = length_of(curve->motion.offset);
    double closing = length_of(curve->motion.velocity) + ef_lane(curve->speed, 0);
    double pull = length_of(curve->motion.acceleration);
    if (isnan(distance + closing + pull)) {
        return EF_NAN;
    }
    // Well before this, the acceleration has carried the target out of reach for good.
    double horizon = ef_min(4 * (closing / pull + sqrt(distance / pull)), 1e100);
    roots found = {{0}, 0};
    for (int order = DEGREE - 1; order >= 0; order--) {
        found = roots_between(curve, order, found, horizon);
    }
    return found.count == 0 ? EF_NAN : found.times[latest ? found.count - 1 : 0];
}

// How often the sign changes along `value` and the derivatives. By the Budan-Fourier theorem, this
// falls between two times by at least the number of roots there.
EF_INLINE ef_wide sign_changes(const quartic *curve, ef_wide time, ef_wide value) {
    ef_wide changes = ef_splat(0);
    ef_mask was_negative = value < 0.0;
    for (int order = 1; order <= DEGREE; order++) {
        ef_mask is_negative = wide_derivative(curve, order, time) < 0.0;
        changes += ef_select(is_negative ^ was_negative, ef_splat(1), ef_splat(0));
        was_negative = is_negative;
    }
    return changes;
}

// NaN where it proves nothing. It starts from the root for a target that stands still.
EF_INLINE ef_wide try_newton(const quartic *curve, bool latest) {
    const ef_wide zero = ef_splat(0);
    ef_wide at_start = wide_derivative(curve, 0, zero);
    ef_wide bend = wide_derivative(curve, 2, zero);
    ef_wide pull = wide_derivative(curve, DEGREE, zero) * (1.0 / 6);
    ef_wide sum = ef_wide_sqrt(bend * bend - 4.0 * pull * at_start) - bend;
    ef_wide time = ef_wide_sqrt(latest ? sum / pull : 4.0 * at_start / sum);
    ef_wide slope = zero;
    ef_mask is_moving = time > 0.0;
    for (int i = 0; i < QUICK_STEPS && ef_any(is_moving); i++) {
        slope = ef_select(is_moving, wide_derivative(curve, 1, time), slope);
        ef_wide step = wide_derivative(curve, 0, time) / slope;
        time = ef_select(is_moving, time - step, time);
        is_moving &= ef_not(ef_wide_abs(step) <= 0x1p-36 * time);
    }
    // Where the curve is nearly level, a small step does not show that a root is near.
    ef_wide rate =
        ef_wide3_dot(curve->motion.velocity, curve->motion.velocity) + curve->speed * curve->speed;
    ef_mask is_root = ef_not(is_moving) & (ef_wide_abs(slope) > 0x1p-10 * rate * time) &
                      (time > 1e-50) & (time < 1e50) & (at_start > 1e-100) & (pull > 1e-100);
    ef_wide later = sign_changes(curve, time, slope); // Just after a root, the sign is the slope's.
    ef_mask is_wanted = latest ? later == 0.0 : sign_changes(curve, zero, at_start) - later == 1.0;
    return ef_select(is_root & is_wanted, time, ef_splat(EF_NAN));
}

ef_wide ef_meeting_time(const ef_relative_motion *motion, ef_wide speed, bool latest,
                        unsigned lanes) {
    ef_wide quick = try_newton(&(quartic){*motion, speed}, latest);
    lanes &= ef_mask_bits(ef_wide_isnan(quick));
    double times[EF_WIDTH];
    memcpy(times, &quick, sizeof times);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = ef_lowest_bit(lanes) % EF_WIDTH;
        quartic one = {{ef_splat3(ef_lane3(motion->offset, lane)),
                        ef_splat3(ef_lane3(motion->velocity, lane)),
                        ef_splat3(ef_lane3(motion->acceleration, lane))},
                       ef_splat(ef_lane(speed, lane))};
        times[lane] = bracket_meeting(&one, latest);
    }
    return ef_wide_gather(times, 1);
}
