// A platoon's standing orders: its formation, and an objective, a patrol or a post to guard.
#pragma once

#include "tank/brain/crew.h"

// An objective may be in a wall or have a crowd on it. Free ground within this many radii will do.
#define EF_ARRIVAL_SLACK 12.0

// The platoon's rows of the route table must have room. It need not be linked.
void ef_write_orders(ef_simulation *simulation, size_t platoon, const ef_orders *orders);

// Call this at each decision. After a platoon's orders or the ground have changed, it logs the
// first point of the route that the platoon cannot reach.
void ef_check_route(ef_platoon *platoon);
