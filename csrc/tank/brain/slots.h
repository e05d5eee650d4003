// Each tank's place in its platoon's formation.
#pragma once

#include "tank/brain/crew.h"

// These distances are in radii of the tank.
#define EF_FILE_SPACING 2.5 // Between tanks in single file.
#define EF_LAY_BY 2.5       // How far aside a wingman waits for its leader to pass.

// The tank that leads the platoon; NULL if none is alive.
const ef_crew *ef_leader_of(const ef_platoon *platoon);

// Each member's slot, with the leader's at `anchor`. If a player leads Bravo, it forms on that
// tank. A dead tank gets its own position.
void ef_assign_slots(const ef_platoon *platoon, ef_vec2 anchor, double heading, bool mirrored,
                     ef_vec2 *slots);
