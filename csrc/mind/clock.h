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
    double decided_at; // When the present round of decisions began. NaN before the first.
    double interval;   // The time between the last two rounds, and so between a group's turns.
    uint64_t seed;     // Every unit's random numbers come from this.
    double progress;   // How far the present round has got, from 0 to 1: see ef_turns.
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

// The time to log for an event that happens while the clock stands still. It is never subnormal,
// since a game may run with such numbers flushed to zero.
static inline double ef_just_after(double time) {
    return ef_max(nextafter(time, EF_INF), DBL_MIN);
}

// Groups take turns to decide, so that every frame costs about the same. Each has a fixed place in
// the round, from 0 to below 1. In one call, those decide whose places are above `from` and at most
// `to`. If `to` is below `from`, a new round has begun in between.
typedef struct {
    double from, to;
} ef_turns;

#define EF_ALL_TURNS ((ef_turns){-1, 1})

// Moves the clock on by a limited `dt`, and returns whose turn it is.
ef_turns ef_advance_clock(ef_clock *clock, double dt);

// Units decide in batches of about this many. So in a small fight everyone looks in the same call,
// and no side gains from its place in the round.
enum { EF_DECISION_BATCH = 16 };

// Whether it is this group's turn, in a fight of so many units. Neighbouring groups go into
// different batches, since they tend to be busy at the same time.
static inline bool ef_is_turn_of(ef_turns turns, size_t group, size_t unit_count) {
    size_t batches = (unit_count + EF_DECISION_BATCH - 1) / EF_DECISION_BATCH;
    double place = (double)(group % batches) / (double)batches;
    bool is_after = place > turns.from;
    bool is_before = place <= turns.to;
    return turns.to < turns.from ? is_after || is_before : is_after && is_before;
}
