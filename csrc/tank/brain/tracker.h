// Learns how targets really move while a shell flies.
//
// This is the guess-factor targeting of Robocode. Each shot, real or imagined, sends out a ring at
// the shell's speed. When the ring passes the target, the crew notes how far the target was from
// where the plain lead put it. It then aims where most targets went in moments like the present
// one.
#pragma once

#include "tank/brain/perception.h"

// A tank has a tracker and some rings. What the trackers observe belongs to the platoon.
extern const ef_layout ef_tracker_layout, ef_ring_layout, ef_observation_layout;

// At each decision. `target` is the contact that it aims at, or NULL, and `mark` the point on it.
void ef_tracker_watch(ef_crew *crew, const ef_contact *target, ef_vec2 mark);

// After that, for a crew that adapts. `aim` is the point that the plain lead gives.
void ef_tracker_adapt(ef_crew *crew, ef_vec2 aim, bool is_about_to_fire);

// The radians to add to the plain lead.
double ef_tracker_correction(const ef_crew *crew);

// As it fires.
void ef_tracker_note_shot(ef_crew *crew, ef_vec2 aim);

// Its recent misses, less two for each hit, or 0.
int ef_tracker_misses(const ef_crew *crew);
