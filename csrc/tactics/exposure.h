// Exposure: how many observers see each point.
#pragma once

#include "geometry/cone.h"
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
} ef_lookout;

// An absent observer sees nothing, and an absent point is seen by nobody.
void ef_count_observers(const ef_world *world, size_t rows, const ef_lookout *lookout,
                        int64_t *counts);
