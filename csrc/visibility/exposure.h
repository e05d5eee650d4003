// Exposure: how many observers see each point.
#pragma once

#include "geometry/cone.h"
#include "geometry/interrupt.h"
#include "geometry/sight.h"

// Each row has a point and a group of observers, which rows may share.
typedef struct {
    ef_column point;
    // A row holds `observer_count` of each. Without a facing they see all round.
    ef_cones observers;
    size_t observer_count;
    ef_hull_rows hulls;
    unsigned against;
    ef_interrupt interrupt; // Optional. Once it is requested, the counts are unfinished.
} ef_exposure_query;

// Rows that share their observers are answered faster the more come together, up to this many.
enum { EF_EXPOSURE_ROWS = 32768 };

// An absent observer sees nothing, and an absent point is seen by nobody. There may be at most
// EF_EXPOSURE_ROWS rows. Returns false if memory runs out.
bool ef_count_observers(const ef_world *world, size_t rows, const ef_exposure_query *query,
                        int64_t *counts);
