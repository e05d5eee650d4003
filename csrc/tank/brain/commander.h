// The commander: gives each tank of a platoon the order of the first behaviour that applies to it.
#pragma once

#include "tank/brain/crew.h"

// The tables of the behaviours that keep state, from 0, and then NULL.
const ef_layout *ef_behavior_layout(size_t index);

// `states` are those tables, in that order.
void ef_command_platoon(ef_platoon *platoon, const ef_table *states);
