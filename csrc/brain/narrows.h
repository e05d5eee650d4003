// Stretches of road where two files of tanks cannot pass each other. Whoever reaches one first has
// it for that direction, and oncoming teammates wait outside.
#pragma once

#include "brain/crew.h"
#include "brain/way.h"

// The width that two files need.
double ef_two_way_width(const ef_crew *crew);

// Whether there is that much room at a point of a road that runs along the unit `direction`.
bool ef_is_two_way(const ef_crew *crew, ef_vec2 point, ef_vec2 direction);

// Whether there is no such room at a point, whichever way a road runs there.
bool ef_is_in_lane(const ef_crew *crew, ef_vec2 point);

// If it is about to enter a stretch that a tank of another platoon has for the opposite direction,
// returns that tank, and sets `meeting` to the last place where that tank's way opposes its own.
ef_crew *ef_find_oncoming(const ef_crew *crew, ef_milestone *meeting);
