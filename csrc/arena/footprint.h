// The memory that a fight's step reads most. Many fights do not fit in the cache together, so each
// would wait for its own, line by line. Instead it is fetched while the fight before it is stepped.
#pragma once

#include "tank/battle/battle.h"

enum { EF_FOOTPRINT_LINES = 768 };

// The addresses are only hints, so it does no harm if some are out of date.
typedef struct {
    size_t count;
    uintptr_t lines[EF_FOOTPRINT_LINES];
} ef_footprint;

// For a battle on its present map.
void ef_find_footprint(const ef_battle *battle, ef_footprint *footprint);

// Asks for one of `parts` equal parts, since a processor stalls if it is asked for much at once.
// The footprint may be NULL.
void ef_prefetch_footprint(const ef_footprint *footprint, size_t part, size_t parts);
