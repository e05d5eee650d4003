// Prefetching. Many fights do not fit in the cache together, so each step would stall on cache
// misses. A footprint lists the cache lines that a step reads most, to be fetched one fight ahead.
#pragma once

#include "tank/battle/battle.h"

enum { EF_FOOTPRINT_LINES = 768 };

// The addresses are only hints, so it does no harm if some are out of date.
typedef struct {
    size_t count;
    uintptr_t lines[EF_FOOTPRINT_LINES];
} ef_footprint;

// Lists the footprint of a battle on its current map.
void ef_find_footprint(const ef_battle *battle, ef_footprint *footprint);

// Prefetches one of `parts` equal parts, since too many prefetches at once stall the processor. The
// footprint may be NULL.
void ef_prefetch_footprint(const ef_footprint *footprint, size_t part, size_t parts);
