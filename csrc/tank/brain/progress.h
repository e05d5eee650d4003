// What counts as progress for a tank and for a platoon, and what they do without any. The watchdog
// itself is in mind/.
#pragma once

#include "tank/brain/crew.h"

// At each decision. A tank that is driven, and neither moves nor turns, is stuck until it moves
// again.
void ef_watch_motion(ef_crew *crew);

// Whether the tank can drive to the free ground that is nearest to this place.
bool ef_has_way_to(const ef_crew *crew, ef_vec2 place);

// At each decision. The platoon gives up the enemies that it can neither reach nor shoot, and all
// of them if none of its tanks has fired or got any nearer for a while. It takes one up again when
// that moves, a way to it opens, a gunner gets a shot at it, or enough time has passed.
void ef_watch_pursuit(ef_platoon *platoon, ef_crew *leader);

// After the world has changed.
void ef_judge_contacts_again(ef_platoon *platoon);
