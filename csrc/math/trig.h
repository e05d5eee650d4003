// Angles. The C library's sin, cos and atan2 differ between platforms and are not wide, so these
// replace them. They are accurate to a few ulp for |angle| <= EF_MAX_ANGLE.
#pragma once

#include "math/vec2.h"

#define EF_MAX_ANGLE 1e9

// Coefficients run from the highest power down. Even and odd ones form two chains, which halves
// the latency of Horner's rule.
EF_INLINE ef_wide ef_polynomial(ef_wide x, const double *coefficients, size_t count) {
    ef_wide squared = x * x;
    ef_wide chains[2] = {ef_splat(coefficients[0]), ef_splat(coefficients[1])};
    for (size_t i = 2; i < count; i++) {
        chains[i % 2] = chains[i % 2] * squared + coefficients[i];
    }
    return chains[count % 2] * x + chains[(count - 1) % 2];
}

// (cos, sin): the unit vector along a heading.
EF_INLINE ef_wide2 ef_wide_direction(ef_wide angle) {
    // Minimax fits on [-pi/4, pi/4], in powers of x^2.
    static const double sine_terms[] = {1.5918115263265974e-10, -2.505113165023518e-08,
                                        2.7557316101617874e-06, -0.00019841269836756774,
                                        0.008333333333330948,   -0.16666666666666666};
    static const double cosine_terms[] = {-1.1382623647474604e-11, 2.087614614655861e-09,
                                          -2.7557317271145144e-07, 2.480158729876456e-05,
                                          -0.0013888888888887398,  0.041666666666666664};

    // pi/2 comes in parts short enough that their products with `quarters` are exact.
    ef_wide in_quarters = angle * (2 / EF_PI);
    ef_wide quarters = ef_wide_round(in_quarters);
    ef_wide x = angle - quarters * 0x1.921fb4p+0 - quarters * 0x1.4442dp-24 -
                quarters * 0x1.846988p-48 - quarters * 0x1.8cc51701b839ap-72;
    ef_wide z = x * x;
    ef_wide sine = x + x * z * ef_polynomial(z, sine_terms, EF_COUNT_OF(sine_terms));
    ef_wide cosine =
        1.0 - (0.5 * z - z * z * ef_polynomial(z, cosine_terms, EF_COUNT_OF(cosine_terms)));

    ef_mask quarter_turn = ef_rounded_bit(in_quarters, 0);
    ef_mask half_turn = ef_rounded_bit(in_quarters, 1);
    return (ef_wide2){
        ef_negate_where(half_turn ^ quarter_turn, ef_select(quarter_turn, sine, cosine)),
        ef_negate_where(half_turn, ef_select(quarter_turn, cosine, sine)),
    };
}

// In (-pi, pi], whatever the sign of a zero. The zero vector gives 0. Both must be finite or NaN.
EF_INLINE ef_wide ef_wide_atan2(ef_wide y, ef_wide x) {
    // A minimax fit for |t| <= tan(pi/8), in powers of t^2.
    static const double terms[] = {
        -0.019175404711104935, 0.03923044778479309, -0.050854078345894844, 0.05858140904866328,
        -0.06664510525508936,  0.07692183125376892, -0.0909090457530649,   0.11111111015187018,
        -0.14285714284665682,  0.19999999999995516, -0.3333333333333333};
    const double tan_pi_8 = 0.41421356237309503;

    ef_wide run = ef_wide_abs(x);
    ef_wide rise = ef_wide_abs(y);
    // The operands' order lets a NaN in either one through.
    ef_wide low = ef_wide_min(run, rise);
    ef_wide high = ef_wide_max(rise, run);

    // Past pi/8, measure from the diagonal instead.
    ef_mask diagonal = low > tan_pi_8 * high;
    ef_wide divisor = ef_select(high == 0.0, ef_splat(1), high); // (0, 0) has the angle 0.
    ef_wide t = ef_select(diagonal, low - high, low) / ef_select(diagonal, low + high, divisor);
    ef_wide z = t * t;
    ef_wide angle = t + t * z * ef_polynomial(z, terms, EF_COUNT_OF(terms));

    angle += ef_select(diagonal, ef_splat(EF_PI / 4), ef_splat(0));
    angle = ef_select(rise > run, EF_PI / 2 - angle, angle);
    angle = ef_select(x < 0.0, EF_PI - angle, angle);
    return ef_negate_where((y < 0.0) & (angle < EF_PI), angle);
}

// The exact remainder by EF_TAU, in (-pi, pi]. An angle already there is unchanged.
EF_INLINE ef_wide ef_wide_wrap_angle(ef_wide angle) {
    ef_wide turns = ef_wide_round(angle * (1 / EF_TAU));
    ef_wide rest = angle - turns * 0x1.921fb4p+2 - turns * 0x1.4442dp-22 - turns * 0x1.8p-46;
    rest = ef_select(rest > EF_PI, rest - EF_TAU, rest);
    return ef_select(rest <= -EF_PI, rest + EF_TAU, rest);
}

// The same, and quicker for angles that are seldom out of range.
EF_INLINE ef_wide ef_wide_rewrap_angle(ef_wide angle) {
    return ef_any(ef_wide_abs(angle) >= EF_PI) ? ef_wide_wrap_angle(angle) : angle;
}

EF_INLINE ef_wide ef_wide_bearing(ef_wide2 origin, ef_wide2 target) {
    return ef_wide_atan2(target.y - origin.y, target.x - origin.x);
}

// The new heading after turning the short way by at most `max_turn`. A goal dead astern is
// reached by turning toward +y.
EF_INLINE ef_wide ef_wide_turn_toward(ef_wide heading, ef_wide goal, ef_wide max_turn) {
    ef_wide from = ef_wide_rewrap_angle(heading);
    ef_wide to = ef_wide_rewrap_angle(goal);
    ef_wide turn = ef_wide_rewrap_angle(to - from);
    ef_wide partway = ef_wide_rewrap_angle(from + ef_wide_clamp(turn, -max_turn, max_turn));
    return ef_select(ef_wide_abs(turn) <= max_turn, to, partway);
}

// The same rules for one value.
ef_vec2 ef_direction(double angle);
double ef_atan2(double y, double x);
double ef_bearing(ef_vec2 origin, ef_vec2 target);
double ef_turn_toward(double heading, double goal, double max_turn);

static inline double ef_wrap_angle(double angle) {
    return fabs(angle) < EF_PI ? angle : ef_lane(ef_wide_wrap_angle(ef_splat(angle)), 0);
}
