// Noticing an enemy takes time. A unit's suspicion of one grows from 0 while that is in view or in
// earshot, and fades when it is not. At 1 the enemy becomes a contact.
#pragma once

#include "mind/contacts.h"

enum { EF_SUSPECTS = 4 }; // The most that one unit wonders about at a time.

// From this much, a unit turns to look. An unexplained noise is worth as much.
#define EF_SUSPICIOUS 0.3

typedef struct {
    int32_t units[EF_SUSPECTS];
    double levels[EF_SUSPECTS]; // 0 for an empty slot.
    double glimpsed_at[EF_SUSPECTS];
} ef_suspicions;

// For a table with a row for each unit. `table` is the name of the table of units.
#define EF_SUSPICION_FIELDS(table)                                                                 \
    {EF_FIELD(ef_suspicions, units, EF_INT), 0, -1, .indexes = (table), .since = 3},               \
        {EF_FIELD(ef_suspicions, levels, EF_REAL), 0, 0, 1, .since = 3},                           \
        {EF_FIELD(ef_suspicions, glimpsed_at, EF_REAL), .since = 3}

// What one glimpse of an enemy has led to. Below EF_SUSPICIOUS a unit is unsure, and does nothing.
typedef enum { EF_UNSURE, EF_GREW_SUSPICIOUS, EF_STILL_SUSPICIOUS, EF_NOTICED } ef_glimpse;

// Call this at each look, for each enemy that is perceived and is not yet a contact. `share` is its
// distance, as a share of the farthest at which it could be perceived.
ef_glimpse ef_take_glimpse(ef_suspicions *own, const ef_clock *clock, int32_t enemy, double share,
                           double notice_time);

// Call this after each look. Returns the highest suspicion that is left.
double ef_fade_suspicions(ef_suspicions *own, const ef_clock *clock);

// How aware a group is of its contacts: 1 while it perceives an enemy, and less as it forgets.
double ef_awareness_of_contacts(ef_memory memory, double now, double memory_time);
