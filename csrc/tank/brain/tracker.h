// Learns how targets really move while a shell flies. This is the guess-factor targeting of
// Robocode.
//
// Each shot, real or virtual, sends out a ring (Robocode's "wave") at the shell's speed. When the
// ring passes the target, the crew notes how far the target was from where the plain lead put it.
// It then aims where most targets went when they were moving as this one is.
#pragma once

#include "tank/brain/perception.h"

// A tank has a tracker and some rings. What the trackers observe belongs to the platoon.
extern const ef_layout ef_tracker_layout, ef_ring_layout, ef_observation_layout;

// Call this at each decision. `target` is the contact aimed at, or NULL, and `mark` the point on
// it.
void ef_tracker_watch(ef_crew *crew, const ef_contact *target, ef_vec2 mark);

// Call this next, for a crew that adapts. `aim` is the point that the plain lead gives.
void ef_tracker_adapt(ef_crew *crew, ef_vec2 aim, bool is_about_to_fire);

// The radians to add to the plain lead.
double ef_tracker_correction(const ef_crew *crew);

// Call this when the gun fires.
void ef_tracker_note_shot(ef_crew *crew, ef_vec2 aim);

// The crew's recent misses, less two for each hit, and at least 0.
int ef_tracker_misses(const ef_crew *crew);
