// Rules of engagement: whom a crew may fire at, and whom it prefers. They apply a platoon's stance
// and its enemies' priorities, whose rules are in mind/, to tanks.
#pragma once

#include "tank/brain/crew.h"

// Call this in each frame, once the crews have their reports. It tells each platoon who has just
// hit one of its tanks, or fired toward one.
void ef_note_attacks(ef_brain *brain, const ef_units *units, double dt);

// Whether the crew's orders and stance let it fire at this tank.
bool ef_may_engage(const ef_crew *crew, int32_t tank);

// The best of these contacts, as bits: those of the highest priority among the ones that the crew
// can shoot. A crew that may fire at none of them still keeps its gun on one.
int32_t ef_rank_targets(const ef_crew *crew, int32_t candidates);

// Whether the crew may fire at what it is aiming at.
bool ef_may_shoot(const ef_crew *crew);

// Call this last before firing. It takes a turn at the target, and returns false if none is free.
bool ef_claim_shot(const ef_crew *crew);
