// The brain: it is told the state of every tank, works out what each crew can perceive, and gives
// the controls that a player would. It runs on time, not on ticks, and trusts only what it is told.
#pragma once

#include "tank/brain/crew.h"

// Its tables from 0, the roster first, and then NULL.
const ef_layout *ef_brain_layout(size_t index);

// Checks that the tables fit together, and links them. Returns what is wrong, or NULL. If memory
// runs out it sets the simulation's out_of_memory. Close it either way.
const char *ef_open_brain(ef_brain *brain, ef_simulation *simulation, const ef_terrain *terrain);
void ef_close_brain(ef_brain *brain);
// The links alone, for an open brain whose rows have been overwritten.
const char *ef_link_brain(ef_brain *brain, const ef_terrain *terrain);

// For crews that have lost their plans, as those of a game saved by another release have.
void ef_brain_start_over(ef_brain *brain);

void ef_seed_brain(ef_brain *brain, uint64_t seed);
// For one that joins later. Its random numbers depend on the tick, so a tank that takes over a
// removed one's row does not repeat its luck.
void ef_seed_platoon(ef_platoon *platoon);

// `dt` is the time since the last call, from ef_limit_dt, and the units have passed
// ef_check_units. `manual` marks the tanks that players drive. It writes controls for every tank,
// which are neutral for the dead, the absent and the manual.
void ef_think(ef_brain *brain, double dt, const ef_units *units, const bool *manual,
              ef_controls *controls);

// The three stages of ef_think, for a caller that acts between them. If a decision is due, the
// first has the crews look and returns true, and the second must follow. Without
// `commands_players`, that leaves out each platoon whose first tank is manual.
bool ef_take_in(ef_brain *brain, double dt, const ef_units *units, const bool *manual);
void ef_decide(ef_brain *brain, bool commands_players);
void ef_give_controls(ef_brain *brain, bool may_fire, const ef_units *units, ef_controls *controls);

// These show a tank as destroyed now, or as in action. The next call to ef_think would do the same.
void ef_brain_note_wreck(ef_brain *brain, size_t tank);
void ef_brain_note_arrival(ef_brain *brain, size_t tank);

// The tank is absent from now on.
void ef_brain_remove(ef_brain *brain, size_t tank);
