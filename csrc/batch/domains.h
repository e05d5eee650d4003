// Domains: which values an operand accepts, and how to say so.
#pragma once

#include "math/column.h"

typedef struct {
    const char *expected; // Completes "<name> must be ...".
    double low, high;     // Inclusive.
    bool allows_nan;      // NaN marks an absent unit. Settings refuse it.
    bool whole;
    bool nonzero; // A row's numbers may not all be zero.
} ef_domain;

extern const ef_domain ef_anything;    // For values that are checked elsewhere.
extern const ef_domain ef_coordinate;  // Points and velocities outside a world, or NaN.
extern const ef_domain ef_world_point; // Points in a world, or NaN.
extern const ef_domain ef_fixed_point; // Points in a world that cannot be absent.
extern const ef_domain ef_orientation; // A direction or quaternion: not zero, or NaN.
extern const ef_domain ef_heading;     // Any angle, or NaN.
extern const ef_domain ef_fixed_angle; // Any angle.
extern const ef_domain ef_arc;         // An angle from 0 to a full turn: a field of view.
extern const ef_domain ef_acute_angle; // An angle from 0 to a quarter turn.
extern const ef_domain ef_number;      // A finite setting of either sign.
extern const ef_domain ef_size;        // A length, speed or factor from 0 to 1e9.
extern const ef_domain ef_positive;    // The same, above 0.
extern const ef_domain ef_limit;       // A range or cap from 0 to infinity.
extern const ef_domain ef_flag;        // True or False.
extern const ef_domain ef_block_flags; // A combination of Blocks.

// This leaves out `nonzero`, which is about a whole row.
static inline bool ef_is_within(const ef_domain *domain, double x) {
    if (x >= domain->low && x <= domain->high) {
        return !domain->whole || fabs(x) >= 0x1p52 || x == (double)(int64_t)x;
    }
    return isnan(x) && domain->allows_nan;
}

// The first number among `rows` rows of `size` numbers that is outside the domain, or NULL.
const double *ef_find_outside(const ef_domain *domain, ef_column column, size_t rows, size_t size);
