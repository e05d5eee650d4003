// What a group of units knows of its enemies. A contact is its record of one enemy, or of one
// noise. Units decide from their contacts and never from the truth, so they cannot cheat.
//
// A group, such as a platoon, shares one memory. How its members sense is not this file's concern:
// they report what they find, and the memory decides what to keep. A "look" is one such round of
// sensing, which comes before each decision (see clock.h).
#pragma once

#include "math/vec3.h"
#include "mind/clock.h"
#include "mind/watchdog.h"

enum { EF_CONTACTS = 16 }; // The most that one group can keep in mind.

// Whether a contact is worth going after. A group gives up on an enemy if it can neither reach nor
// shoot it, or has tried and got nowhere. It looks again when something changes.
typedef struct {
    double known_since; // When the group first learnt of it, or last took it up again.
    ef_vec3 judged_at;  // Where the enemy was when the group last judged it. NaN if it never has.
    ef_ban ban;         // Rules the enemy out for a while, after a try that got nowhere.
    bool is_cut_off;    // There is no way to it, nor to a place to shoot it from.
    bool is_given_up;   // For either reason. It is then no threat, but may still be shot at.
} ef_judgement;

typedef struct {
    double time;     // When it was last perceived. NaN for an empty row.
    int32_t unit;    // Who it is, or -1 if the group does not know.
    bool is_watched; // A member saw it, or heard its engine, at the last look.
    bool is_rough;   // The position is only a guess, from gunfire, a hit or a noise.
    ef_vec3 position, velocity;
    double heading;
    double turret_heading; // Only a member that sees the enemy may use this.
    double loaded_at;      // When it can fire again, judging by the last shot that was noticed.
    bool is_reported;      // A friendly group told of it. Such news is not passed on.
    ef_judgement judgement;
} ef_contact;

#define EF_NO_CONTACT ((ef_contact){.time = EF_NAN, .unit = -1})

typedef struct {
    ef_contact *contacts; // EF_CONTACTS rows. A contact keeps its row until it is forgotten.
    int32_t row_count;    // The rows past this many are always empty.
} ef_memory;

// NULL if the group knows nothing of this enemy.
const ef_contact *ef_find_contact(ef_memory memory, int32_t unit);

// Whether the group has this enemy in view or in earshot now.
bool ef_is_watching(ef_memory memory, int32_t unit);

// Of those that are not given up, the contact that was perceived last. NULL if there is none.
const ef_contact *ef_latest_contact(ef_memory memory);

// Whether it was perceived within the last `span` seconds. An empty row never was.
static inline bool ef_is_recent(const ef_contact *contact, double now, double span) {
    return now - contact->time <= span;
}

// Whether the group should act on it: it is recent, and not given up.
static inline bool ef_is_threat(const ef_contact *contact, double now, double span) {
    return ef_is_recent(contact, now, span) && !contact->judgement.is_given_up;
}

// Whether the group has given up on any enemy that it remembers.
bool ef_has_given_up(ef_memory memory);

// The row in which to keep a report from a member at `observer`, or -1 if it is not worth keeping.
// That is the enemy's own row, or else an empty one. Noises share one row. A full memory gives up a
// contact that was not perceived at the last look, or one that is much farther off.
int ef_choose_contact_row(ef_memory memory, const ef_clock *clock, ef_vec3 observer,
                          const ef_contact *report);

// A contact as a game is shown it.
typedef struct {
    ef_vec3 position;
    int32_t unit;
    bool is_seen, is_heard; // By the member that was asked, at its last look.
} ef_contact_summary;

// Writes up to EF_CONTACTS summaries, and returns how many. Bit i of `sees` and of `hears` says
// whether the member perceived the contact in row i.
size_t ef_summarize_contacts(ef_memory memory, int32_t sees, int32_t hears,
                             ef_contact_summary *summaries);
