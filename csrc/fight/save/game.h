// Saved games: a fight as bytes, with its level, its teams and its events.
#pragma once

#include "fight/fight.h"

// Returns how many bytes it takes, and writes them unless `bytes` is NULL.
size_t ef_save_fight(const ef_fight *fight, char *bytes);

// Any bytes are safe to give. Damaged ones are EF_BAD_DATA.
bool ef_load_fight(ef_fight *fight, const char *bytes, size_t size, ef_interrupt interrupt,
                   ef_error *error);

// Drops the physics and the verdict of a battle or a dogfight, and leaves a brain as it is. After a
// failure, the fight can only be freed.
bool ef_keep_only_brain(ef_fight *fight, ef_interrupt interrupt, ef_error *error);
