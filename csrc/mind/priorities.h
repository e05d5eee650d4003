// Which units are shot first, and how many may fire at one of them at a time.
//
// A shooter needs a turn to fire at a unit that limits its attackers. Turns go to those that have
// waited longest, so that every shooter gets one.
#pragma once

#include "mind/clock.h"

// One for each unit.
typedef struct {
    // As a target.
    double priority;      // A higher one is shot first. 0 is never shot, unless by order.
    double max_attackers; // A whole number, or infinity.
    // As a shooter.
    int32_t turn_at;                  // The unit that it last had a turn to fire at, or -1,
    double turn_until;                // and when that turn ends.
    int32_t waits_for;                // The unit that it was last refused a turn at, or -1,
    double waiting_since, refused_at; // and when it was first and last refused.
} ef_priority;

#define EF_MAX_PRIORITY 1e9

// For a table with a row for each unit. `units` is the name of the table of units.
// clang-format off
#define EF_PRIORITY_FIELDS(units)                                                                  \
    {EF_FIELD(ef_priority, priority, EF_REAL), 0, 0, EF_MAX_PRIORITY, EF_INITIALLY(1),             \
     .since = 3, .before = 1},                                                                     \
    {EF_FIELD(ef_priority, max_attackers, EF_REAL), 0, 0, EF_INF, EF_INITIALLY(EF_INF),            \
     .since = 3, .before = EF_INF},                                                                \
    {EF_FIELD(ef_priority, turn_at, EF_INT), 0, EF_LATER_INDEX(units)},                            \
    {EF_FIELD(ef_priority, turn_until, EF_REAL), .since = 3},                                      \
    {EF_FIELD(ef_priority, waits_for, EF_INT), 0, -1, .indexes = (units)},                         \
    {EF_FIELD(ef_priority, waiting_since, EF_REAL)},                                               \
    {EF_FIELD(ef_priority, refused_at, EF_REAL)}
// clang-format on

// In both of these, NULL leaves that value as it is. The first returns what is wrong, or NULL.
const char *ef_check_priority(const double *priority, const double *max_attackers);
void ef_write_priority(ef_priority *unit, const double *priority, const double *max_attackers);

typedef struct {
    ef_priority *units;
    size_t count;
    const ef_clock *clock;
} ef_firing_turns;

// Whether the shooter would get a turn at the target if it asked now.
bool ef_is_turn_free(ef_firing_turns turns, int32_t shooter, int32_t target);

// Asks for a turn of this many seconds, and returns whether the shooter got it. One that is refused
// keeps its place in the queue for as long as it asks again at each decision.
bool ef_take_turn(ef_firing_turns turns, int32_t shooter, int32_t target, double seconds);

// Whether the shooter is in the middle of a turn at the target, as in a burst of fire.
static inline bool ef_holds_turn(ef_firing_turns turns, int32_t shooter, int32_t target) {
    const ef_priority *own = &turns.units[shooter];
    return own->turn_at == target && turns.clock->now < own->turn_until;
}
