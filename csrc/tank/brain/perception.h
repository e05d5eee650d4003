// How crews see and hear. What they find goes into their platoon's memory of contacts.
#pragma once

#include "tank/brain/crew.h"

typedef struct ef_senses {
    int32_t sees, hears; // Bit i is for the platoon's contact i.
    // The widest gap between the threats round it; NaN if there are none.
    double escape_heading, escape_gap;
    bool in_crossfire;
    double awareness; // From 0 to 1: the most that it suspects of any enemy.
    ef_vec2 glimpse;  // Where it saw or heard something suspicious at its last look, or absent.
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

extern const ef_layout ef_contact_layout, ef_senses_layout, ef_suspicion_layout;

// Every crew of the platoon looks and listens.
void ef_perceive(ef_platoon *platoon);

// Adds an unidentified contact, which the crew's platoon will go and look at.
void ef_note_noise(ef_crew *crew, ef_vec2 position);

// Drops the platoon's contacts with tanks that have been removed, or are no longer its enemies.
// Returns whether there were any of the second kind.
bool ef_forget_former_enemies(const ef_platoon *platoon);

// Whether the crew sees a small thing such as a shell. Hulls do not hide it.
bool ef_crew_can_see(const ef_crew *crew, ef_vec2 point);

ef_threats ef_fresh_threats(const ef_platoon *platoon);

ef_threats ef_watched_threats(const ef_platoon *platoon);

// Absent if there are none.
ef_vec2 ef_nearest_threat(const ef_threats *threats, ef_vec2 position);

// Where the enemies are that this crew sees for itself.
ef_threats ef_threats_in_sight(const ef_crew *crew);

// How far the tank can go along a unit vector, up to `reach`, before it meets an obstacle or a tank
// that it knows of.
double ef_crew_free_run(const ef_crew *crew, ef_vec2 direction, double reach);
