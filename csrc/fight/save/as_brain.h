// Opens a saved battle as a brain, for a game that has its own physics.
#pragma once

#include "fight/fight.h"

// Drops the physics and the verdict of a battle, and leaves any other fight as it is. After a
// failure, the fight can only be freed.
bool ef_keep_only_brain(ef_fight *fight, ef_interrupt interrupt, ef_error *error);
