// Where to aim at a moving target.
#pragma once

#include "math/column.h"

// In the plane the third terms are left out, since a compiler may not drop products of zeros.
EF_INLINE ef_wide ef_wide_dot_in(size_t dimensions, ef_wide3 a, ef_wide3 b) {
    if (dimensions == 2) {
        return a.x * b.x + a.y * b.y;
    }
    return ef_wide3_dot(a, b);
}

// The earliest time at which a shell fired now can meet a target at `offset` that keeps its
// velocity, or NaN. It solves |offset + velocity t| = speed t, with no tolerance: a t^2 + 2 b t +
// c = 0, in whichever form has no cancellation.
EF_INLINE ef_wide ef_wide_intercept_time(size_t dimensions, ef_wide3 offset, ef_wide3 velocity,
                                         ef_wide speed) {
    ef_wide a = ef_wide_dot_in(dimensions, velocity, velocity) - speed * speed;
    ef_wide b = ef_wide_dot_in(dimensions, offset, velocity);
    ef_wide c = ef_wide_dot_in(dimensions, offset, offset);
    ef_wide3 sweep = ef_wide3_cross(offset, velocity);
    ef_wide swept = sweep.z * sweep.z;
    if (dimensions == 3) {
        swept = ef_wide3_dot(sweep, sweep);
    }
    ef_wide root = ef_wide_sqrt(ef_select(a <= 0.0, b * b - a * c, speed * speed * c - swept));
    ef_mask closing = b < 0.0;
    ef_wide time = ef_select(closing, c, b + root) / ef_select(closing, root - b, -a);
    ef_mask meets = (closing | (a < 0.0)) & (time < EF_INF);
    // A target at the muzzle is met at once, unless a NaN says that it is absent.
    ef_wide otherwise = ef_select(c + 0.0 * a == 0.0, ef_splat(0), ef_splat(EF_NAN));
    return ef_select(meets, time, otherwise);
}

// A shot for each row, in 2 or 3 dimensions.
typedef struct {
    size_t dimensions;
    ef_column shooter, target, target_velocity, shell_speed;
    // Optional, and for ef_intercept only. The shell inherits the shooter's velocity, and gravity
    // pulls on the shell alone.
    ef_column shooter_velocity, target_acceleration, gravity;
    bool high_arc; // Take the latest meeting, if shell and target accelerate differently.
} ef_shots;

// Points and directions have `dimensions` numbers. Where nothing is found, all are NaN. A target
// at the muzzle gives time 0 and the direction +x.
typedef struct {
    bool *found;
    double *time, *point, *direction;
} ef_intercepts;

void ef_intercept(size_t rows, const ef_shots *shots, ef_intercepts intercepts);

// The same for one shot, with none of the optional columns.
void ef_intercept_one(size_t dimensions, const double *shooter, const double *target,
                      const double *target_velocity, double shell_speed, ef_intercepts intercept);

// The target, moved on by `lead` times its travel in the shell's flight time. That time is the
// present distance over the shell's speed or, if `exact`, the intercept's where there is one.
void ef_lead_point(size_t rows, const ef_shots *shots, ef_column lead, bool exact, double *points);
