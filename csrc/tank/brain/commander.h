// The commander: gives each tank of a platoon the order of the first behaviour that applies to it.
#pragma once

#include "tank/brain/crew.h"

// Returns the layout of table `index` among the behaviours' states, or NULL after the last.
const ef_layout *ef_behavior_layout(size_t index);

// `states` are those tables, in that order.
void ef_command_platoon(ef_platoon *platoon, const ef_table *states);
