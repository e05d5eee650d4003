#include "mind/clock.h"

#define LATEST_TIME 1e15
// A longer step is a hitch, such as a dragged window, and says nothing about the next frame.
#define LONGEST_FRAME 1.0
#define FRAME_MEMORY 0.8 // The share of a long frame that is still expected one call later.

static const ef_field fields[] = {
    {EF_FIELD(ef_clock, now, EF_REAL), 0, 0, LATEST_TIME},
    {EF_FIELD(ef_clock, dt, EF_REAL), 0, 0, LONGEST_FRAME},
    {EF_FIELD(ef_clock, long_frame, EF_REAL), 0, 0, LONGEST_FRAME},
    {EF_FIELD(ef_clock, decided_at, EF_REAL), EF_MAYBE_NAN, 0, LATEST_TIME},
    {EF_FIELD(ef_clock, interval, EF_REAL)},
    {EF_FIELD(ef_clock, seed, EF_BITS)},
    {EF_FIELD(ef_clock, progress, EF_REAL), 0, 0, 1},
    {EF_FIELD(ef_clock, must_replan, EF_FLAG)},
};

const ef_layout ef_clock_layout = EF_CHILD_LAYOUT("clock", ef_clock, fields, "match", 1);

ef_turns ef_advance_clock(ef_clock *clock, double dt) {
    clock->now = ef_min(clock->now + dt, LATEST_TIME);
    if (dt > 0) {
        clock->dt = ef_min(dt, LONGEST_FRAME);
        clock->long_frame = ef_max(clock->dt, FRAME_MEMORY * clock->long_frame);
    }
    // A turn goes to the call that is nearest to when it is due.
    double horizon = clock->now + dt / 2;
    bool is_first = isnan(clock->decided_at);
    bool begins_round = !(horizon < clock->decided_at + EF_DECISION_TIME);
    if (begins_round) {
        // A game may not have moved its units during a hitch, and they must not count as stuck.
        double interval = ef_min(clock->now - clock->decided_at, LONGEST_FRAME + EF_DECISION_TIME);
        clock->interval = is_first ? EF_DECISION_TIME : interval;
        clock->decided_at = clock->now;
    }
    double from = is_first ? -1 : clock->progress;
    double to = ef_min((horizon - clock->decided_at) / EF_DECISION_TIME, 1);
    clock->progress = begins_round ? to : ef_max(to, from);
    return begins_round && !is_first && to >= from ? EF_ALL_TURNS
                                                   : (ef_turns){from, clock->progress};
}
