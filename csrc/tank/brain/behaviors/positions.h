// Queries about positions that several behaviours share.
#pragma once

#include "tank/brain/behaviors/behavior.h"
#include "tank/brain/firing_spots.h"

// The length of a crew's drive, as the rules of tactics/ ask for it: how far it would get in that
// time if all the ground were as it is at `from`. `crew` is an ef_crew.
double ef_measure_drive(void *crew, ef_vec2 from, ef_vec2 to);

// Whether the tank can drive straight to a spot, clear of obstacles and of the tanks it knows of.
bool ef_is_drive_clear(const ef_crew *crew, ef_vec2 spot);

// Whether a goal is quicker to reverse to than to turn to. The front then stays toward the enemy.
bool ef_lies_behind(const ef_crew *crew, ef_vec2 goal);

// A spot within `reach` hull lengths from which the tank can still shoot at its target, and that
// hides more of it from the guns that it sees. A move to the side counts as `caution` guns more. It
// may be absent.
ef_vec2 ef_find_shelter(const ef_crew *crew, double reach, double caution);
