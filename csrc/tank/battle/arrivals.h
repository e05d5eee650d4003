// Places tanks when they arrive, or when a new obstacle appears on top of them. It reads only the
// physics, so the result is the same whether a crew or a player drives.
#pragma once

#include "tank/battle/parts.h"

// Where a tank could stand: at `wanted` if it fits there, and otherwise on the nearest spot that is
// free of obstacles and of living tanks. Absent if there is none.
ef_vec2 ef_find_room(const ef_battle *battle, size_t tank, ef_vec2 wanted);

// Sets where the referee expects a tank, from its platoon's orders and the ground as it is now.
void ef_mark_objective(ef_battle *battle, size_t tank);
// The same for each tank of a platoon. A lone brain has no referee, and is left as it is.
void ef_mark_objectives(ef_battle *battle, const ef_platoon *platoon);

// Schedules the spawned tanks of a platoon to arrive at this time. If it has come, they enter now.
// During set-up no tank has moved, so the spots that the platoon spawned on are still free.
void ef_book_arrival(ef_battle *battle, const ef_platoon *platoon, double time, bool during_set_up);

// After each tick. A tank that finds no room tries again a second later.
void ef_admit_arrivals(ef_battle *battle);

// After the world has changed: moves the tanks that are in obstacles out of them, and lets shells
// and crews meet the new ground. Returns what is wrong, or NULL.
const char *ef_adapt_to_world(ef_battle *battle, const ef_world *old);
