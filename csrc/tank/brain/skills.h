// The skills that users ask for by name.
#pragma once

#include "tank/brain/doctrine.h"

// Writes the skill with this index, from the least to the best, and returns its name. NULL past the
// last.
const char *ef_named_skill(size_t index, ef_skill *skill);
