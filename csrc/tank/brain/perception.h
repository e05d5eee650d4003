// What a platoon perceives and remembers. Every decision about an enemy is made from its contacts.
#pragma once

#include "tank/brain/crew.h"

enum { EF_CONTACTS = 16 }; // The enemies that a platoon can keep in mind.

// What a platoon last knew of an enemy. From gunfire, a hit or a noise it knows only a rough place.
typedef struct ef_contact {
    double time;  // NaN for an empty row.
    int32_t tank; // -1 if it does not know who is there.
    ef_vec2 position, velocity;
    double heading;
    bool is_watched; // Someone saw it, or heard its engine, at the last look.
    bool is_rough;
    double turret_heading; // Only a crew that sees the enemy may use it.
    double loaded_at;      // Reckoned from the last shot that the platoon noticed.
} ef_contact;

typedef struct ef_senses {
    int32_t sees, hears; // Bit i is about its platoon's contact i.
    // The widest gap between the threats round it; NaN if there are none.
    double escape_heading, escape_gap;
    bool in_crossfire;
} ef_senses;

// The contacts that are fresh enough to act on.
typedef struct {
    size_t count;
    ef_vec2 positions[EF_CONTACTS];
} ef_threats;

// Holds ef_escape_scratch_bytes(EF_CONTACTS).
typedef struct {
    ef_wide room[3 * (EF_CONTACTS + 1)];
} ef_escape_scratch;

extern const ef_layout ef_contact_layout, ef_senses_layout;

// Every crew of the platoon looks and listens.
void ef_perceive(ef_platoon *platoon);

// Gives the crew's platoon a place to go and look.
void ef_note_noise(ef_crew *crew, ef_vec2 position);

// Drops its contacts with the tanks that have been removed.
void ef_forget_removed(const ef_platoon *platoon);

// For a small thing such as a shell, which hulls are not taken to hide.
bool ef_crew_can_see(const ef_crew *crew, ef_vec2 point);

ef_threats ef_fresh_threats(const ef_platoon *platoon);

ef_threats ef_watched_threats(const ef_platoon *platoon);

// Absent if there are none.
ef_vec2 ef_nearest_threat(const ef_threats *threats, ef_vec2 position);

// Where the enemies are that this crew sees for itself.
ef_threats ef_threats_in_sight(const ef_crew *crew);

// NULL if the platoon knows nothing of this enemy.
const ef_contact *ef_find_contact(const ef_platoon *platoon, int32_t enemy);

// Whether the platoon has this enemy in view or in earshot now.
bool ef_platoon_is_watching(const ef_platoon *platoon, int32_t enemy);

// How far it can go along a unit vector, up to `reach`, before it meets an obstacle or a tank that
// it knows of.
double ef_crew_free_run(const ef_crew *crew, ef_vec2 direction, double reach);
