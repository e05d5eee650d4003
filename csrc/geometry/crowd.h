// A crowd of points, and which of them are near a place.
#pragma once

#include "math/column.h"

enum { EF_CROWD_SIZE = 1024, EF_CROWD_STRIPS = 32 };

// One axis, cut into equal strips. Set k has a bit for each member that lies before strip k.
typedef struct {
    double low, strips_per_unit;
    uint32_t before[EF_CROWD_STRIPS + 1][EF_CROWD_SIZE / 32];
} ef_crowd_axis;

typedef struct {
    size_t count;
    ef_column points;
    bool has_strips;
    ef_crowd_axis x, y;
} ef_crowd;

typedef struct {
    size_t count;
    uint16_t members[EF_CROWD_SIZE]; // In no particular order.
    ef_vec2 points[EF_CROWD_SIZE];
} ef_neighbors;

// Borrows at most EF_CROWD_SIZE points, and indexes them if `searches` will repay that.
void ef_gather_crowd(size_t count, ef_column points, size_t searches, ef_crowd *crowd);

// Finds every member within `reach` of `center`, and perhaps some others.
void ef_find_neighbors(const ef_crowd *crowd, ef_vec2 center, double reach, ef_neighbors *near);
