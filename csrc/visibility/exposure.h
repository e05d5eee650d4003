// Exposure: how many observers see each point.
#pragma once

#include "geometry/cone.h"
#include "geometry/interrupt.h"
#include "geometry/sight.h"

// Each row has a point and a group of observers, which rows may share.
typedef struct {
    ef_column point;
    ef_cones
        observers; // A row holds `observer_count` of each. Without a facing they see all round.
    size_t observer_count;
    ef_column hulls; // As in ef_lines.
    size_t hull_count;
    unsigned against;
    ef_interrupt interrupt; // Optional. Once it is requested, the counts are unfinished.
} ef_exposure_query;

// What calls that differ only in their points remember, to answer faster: a shadow map for each of
// the first few hundred observers. Zero this many bytes first. Observers are known by their
// address, so new ones elsewhere in memory start it afresh.
typedef struct ef_exposure_cache ef_exposure_cache;
size_t ef_exposure_cache_bytes(size_t observer_count);

// An absent observer sees nothing, and an absent point is seen by nobody. The cache may be NULL,
// and never changes the counts. Returns false if memory runs out.
bool ef_count_observers(const ef_world *world, size_t rows, const ef_exposure_query *query,
                        ef_exposure_cache *cache, int64_t *counts);
