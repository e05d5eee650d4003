// Queries about positions that several behaviours share.
#pragma once

#include "tank/brain/behaviors/behavior.h"

// The length of a crew's drive, as the rules of tactics/ ask for it. `crew` is an ef_crew.
double ef_measure_drive(void *crew, ef_vec2 from, ef_vec2 to);

// Whether a point is within `room` of a line, and between its ends.
bool ef_is_beside(ef_line line, ef_vec2 point, double room);

// Whether the crew could see and shoot an enemy from a spot, past obstacles, wrecks and friends.
bool ef_has_line_of_fire(const ef_crew *crew, ef_vec2 spot, ef_vec2 enemy);

// Whether a member of the platoon is at the spot or is going there, or would have its line of fire
// to the enemy blocked.
bool ef_is_taken(const ef_situation *situation, const ef_crew *crew, ef_vec2 spot, ef_vec2 enemy);

// The nearest spot by road, other than the tank's own, that is free and has a line of fire, or
// absent.
ef_vec2 ef_find_firing_spot(const ef_situation *situation, ef_crew *crew, ef_vec2 enemy,
                            double min_range, double max_range);

// Whether the tank can drive straight to a spot, clear of obstacles and of the tanks it knows of.
bool ef_is_drive_clear(const ef_crew *crew, ef_vec2 spot);

// Whether a goal is quicker to reverse to than to turn to. The front then stays toward the enemy.
bool ef_lies_behind(const ef_crew *crew, ef_vec2 goal);
