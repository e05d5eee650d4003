// Which enemy each gunner takes, and where its turret watches when it has none.
#pragma once

#include "tank/brain/perception.h"

// Call this at each decision. `wanted` is optional, and has an enemy or -1 for each tank of the
// roster. With it, the gunners of manual tanks work too, and each takes that enemy if it is in
// view.
void ef_choose_targets(ef_platoon *platoon, const ef_threats *threats, const int32_t *wanted);
