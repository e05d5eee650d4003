// Each tank's place in its platoon's formation.
#pragma once

#include "brain/crew.h"

// These distances are in radii of the tank.
#define EF_FILE_SPACING 2.5 // Between tanks in single file.
#define EF_LAY_BY 2.5       // How far aside a wingman waits for its guide to pass.

// The tank that this one keeps station on; NULL for the platoon's leader.
const ef_crew *ef_guide_of(const ef_crew *crew);

// Each member's slot round its guide. A tank that has no guide, or is dead, gets its own position.
void ef_assign_slots(const ef_platoon *platoon, double heading, bool mirrored, ef_vec2 *slots);
