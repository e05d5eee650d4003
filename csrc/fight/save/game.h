// Saved games: a fight as bytes, with its level, its teams and its events.
#pragma once

#include "fight/fight.h"

// Returns how many bytes it takes, and writes them unless `bytes` is NULL.
size_t ef_save_fight(const ef_fight *fight, char *bytes);

// Any bytes are safe to give. Damaged ones are EF_BAD_DATA.
bool ef_load_fight(ef_fight *fight, const char *bytes, size_t size, ef_interrupt interrupt,
                   ef_error *error);
