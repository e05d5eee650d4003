// The brain is told the state of every tank, works out what each crew can perceive, and gives the
// controls that a player would. It counts seconds, not ticks, and never reads the physics.
#pragma once

#include "tank/brain/crew.h"

// Returns the layout of the brain's table `index`, or NULL after the last. The roster is table 0.
const ef_layout *ef_brain_layout(size_t index);

// Checks that the tables fit together, and links them. Returns what is wrong, or NULL. If memory
// runs out it sets the simulation's out_of_memory. Close it either way.
const char *ef_open_brain(ef_brain *brain, ef_simulation *simulation, const ef_site *site);
void ef_close_brain(ef_brain *brain);
// Redoes only the links, for an open brain whose rows have been overwritten or have moved.
const char *ef_link_brain(ef_brain *brain, const ef_site *site);
// The same for one platoon and its tanks, which may be in new rows. They must fit together.
void ef_link_platoon(ef_brain *brain, size_t row, const ef_site *site);
// Gives a crew the path map for its design, and returns false if there is none.
bool ef_link_map(ef_crew *crew, const ef_site *site);

// Tanks join a brain while it is open, so all working memory that has a place for each tank must be
// allocated here. Returns false if memory runs out.
bool ef_reserve_brain(ef_brain *brain, size_t tank_count);

// Resets every crew's plans. A game saved by another release loads without them.
void ef_brain_start_over(ef_brain *brain);

void ef_seed_brain(ef_brain *brain, uint64_t seed);
// Seeds a platoon that joins later. The seed depends on the tick, so a tank that reuses a removed
// tank's row does not repeat its random numbers.
void ef_seed_platoon(ef_platoon *platoon);

// `dt` is the time since the last call, from ef_limit_dt, and the units have passed
// ef_check_units. `manual` marks the tanks that players drive. It writes controls for every tank,
// which are neutral for the dead, the absent and the manual.
void ef_think(ef_brain *brain, double dt, const ef_units *units, const bool *manual,
              ef_controls *controls);

// The three stages of ef_think, for a caller that acts between them. If a decision is due,
// ef_take_in has the crews look and returns true, and ef_decide must follow. Without
// `commands_players`, ef_decide skips each platoon whose first tank is manual.
bool ef_take_in(ef_brain *brain, double dt, const ef_units *units, const bool *manual);
void ef_decide(ef_brain *brain, bool commands_players);
void ef_give_controls(ef_brain *brain, bool may_fire, const ef_units *units, ef_controls *controls);

// These show a tank as destroyed now, or as in action. The next call to ef_think would do the same.
void ef_brain_note_wreck(ef_brain *brain, size_t tank);
void ef_brain_note_arrival(ef_brain *brain, size_t tank);

// The tank is absent from now on.
void ef_brain_remove(ef_brain *brain, size_t tank);
