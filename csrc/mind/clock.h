// A brain's clock. A brain runs on time and not on ticks: a game may call it at any rate, and the
// rate may change from one call to the next. All times are in seconds.
#pragma once

#include "state/fields.h"

// Units look and decide this often, or at every call if calls are rarer. They steer and aim at
// every call.
#define EF_DECISION_TIME 0.2

typedef struct {
    double now;
    double dt;         // The last step that took any time, which is the estimate of the next.
    double long_frame; // About the longest of the recent steps.
    double decided_at; // When the units last decided. NaN before the first decision.
    double interval;   // The time between the last two decisions.
    uint64_t seed;     // Every unit's random numbers come from this.
    bool must_replan;  // The world has changed since the last decision.
} ef_clock;

// A table with one row.
extern const ef_layout ef_clock_layout;

#define EF_DT_RULE "dt must be a finite number of seconds, 0 or more"

static inline bool ef_is_valid_dt(double dt) {
    return dt >= 0 && dt < EF_INF;
}

// What a valid `dt` counts for. No setting holds a time above this limit, so a longer pause would
// change nothing more, and would only cost the clock its precision.
static inline double ef_limit_dt(double dt) {
    return ef_min(dt, 1e6);
}

// The date of an event that happens while the clock stands still. It is never subnormal, since a
// game may run with such numbers flushed to zero.
static inline double ef_just_after(double time) {
    return ef_max(nextafter(time, EF_INF), DBL_MIN);
}

// Moves the clock on by a limited `dt`. Returns whether the units decide in this call, and if so
// records that they did.
bool ef_advance_clock(ef_clock *clock, double dt);
