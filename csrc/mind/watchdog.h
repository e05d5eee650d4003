// Every goal is watched. A unit always knows what progress would be, such as road covered or a shot
// fired. The watchdog notices when there has been none for too long. The unit then rules that goal
// out for a while, which lets its next choice run.
#pragma once

#include "state/fields.h"

typedef struct {
    double progress_at; // When the unit last made progress.
    double nearest;     // The least distance that it has had left to go. NaN until it is told one.
    int32_t setbacks;   // How often the goal has turned out to be farther off than that.
} ef_watchdog;

// The fields of an ef_watchdog that is a member of a row.
// NOLINTBEGIN(bugprone-macro-parentheses): a member cannot be put in parentheses.
#define EF_WATCHDOG_FIELDS(row, member)                                                            \
    {EF_FIELD(row, member.progress_at, EF_REAL)},                                                  \
        {EF_FIELD(row, member.nearest, EF_REAL), EF_MAYBE_NAN}, {                                  \
        EF_FIELD(row, member.setbacks, EF_INT)                                                     \
    }

// NOLINTEND(bugprone-macro-parentheses)

// For a new goal, or for progress that has no distance, such as a shot.
static inline void ef_note_progress(ef_watchdog *watchdog, double now) {
    *watchdog = (ef_watchdog){now, EF_NAN};
}

// Only coming nearer than ever before, by at least the distance `stride`, counts as progress. So a
// unit that shuttles or circles makes none.
void ef_note_distance_left(ef_watchdog *watchdog, double now, double distance, double stride);

static inline bool ef_has_stalled(const ef_watchdog *watchdog, double now, double patience) {
    return now - watchdog->progress_at > patience;
}

// How long a goal that was given up stays ruled out. Zeroed, the goal has never been given up.
typedef struct {
    double until;
    int32_t count; // How many times.
} ef_ban;

// Rules a goal out for this long the first time, and for twice as long each time after that.
void ef_rule_out(ef_ban *ban, double now, double seconds);

static inline bool ef_is_ruled_out(const ef_ban *ban, double now) {
    return now < ban->until;
}
