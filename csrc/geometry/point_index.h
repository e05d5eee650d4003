// An index over points that finds those near a place.
#pragma once

#include "math/column.h"

enum { EF_POINT_INDEX_SIZE = 1024, EF_POINT_INDEX_STRIPS = 32 };

// One axis, cut into equal strips. Set k has a bit for each member that lies before strip k.
typedef struct {
    double low, strips_per_unit;
    uint32_t before[EF_POINT_INDEX_STRIPS + 1][EF_POINT_INDEX_SIZE / 32];
} ef_strips;

typedef struct {
    size_t count;
    ef_column points;
    bool has_strips;
    ef_strips x, y;
} ef_point_index;

typedef struct {
    size_t count;
    uint16_t members[EF_POINT_INDEX_SIZE]; // In no particular order.
    ef_vec2 points[EF_POINT_INDEX_SIZE];
} ef_neighbors;

// Borrows at most EF_POINT_INDEX_SIZE points. It indexes them only if `searches` makes that
// worthwhile.
void ef_index_points(size_t count, ef_column points, size_t searches, ef_point_index *index);

// Finds every member within `reach` of `center`, and perhaps some others.
void ef_find_neighbors(const ef_point_index *index, ef_vec2 center, double reach,
                       ef_neighbors *near);
