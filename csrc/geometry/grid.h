// A uniform grid with about one packet of shapes in each cell: a leaf of the spatial index.
#pragma once

#include "geometry/packet.h"

// One convex piece of an obstacle: all of it, or an edge of a polygon.
typedef struct {
    ef_shape shape;
    uint32_t obstacle;
    uint32_t blocks;
} ef_part;

enum { EF_MAX_PARTS = 1 << 24, EF_MAX_GRID_SIDE = 1024 };

// A part is listed in every cell that it comes this close to, in cells. A walk along a line may
// therefore be a little off without missing anything.
#define EF_CELL_PADDING 0x1p-8

// Times the largest coordinate involved, this is far above both float64 rounding and the slack
// of the exact test.
#define EF_INDEX_FUZZ 0x1p-40

typedef struct {
    ef_bounds bounds; // Holds every part, with room to spare. Cell (0, 0) is at its low corner.
    double cells_per_unit;
    double margin; // In cells, for packet tests of a thin line that lies within the bounds.
    // The slack of the exact test grows with a line's coordinates. The spare room and the margin
    // allow for coordinates up to this; a search must add its own fuzz for larger ones.
    double walkable;
    int32_t columns, rows;
    ef_packet *packets; // Cell (x, y) has packet y * columns + x. Overflow packets follow.
    void *memory;
} ef_grid;

// Chooses a grid's cells for at least one part, without filling them. Returns false if the best
// cell size would need more cells than a grid can have.
bool ef_plan_grid(ef_grid *grid, const ef_part *parts, const uint32_t *members, size_t count,
                  double least_walkable);

// Returns false if memory runs out.
bool ef_fill_grid(ef_grid *grid, const ef_part *parts, const uint32_t *members, size_t count);

static inline size_t ef_cell_count(const ef_grid *grid) {
    return (size_t)grid->columns * (size_t)grid->rows;
}

static inline uint32_t ef_part_in(const ef_grid *grid, int32_t packet, unsigned lane) {
    return grid->packets[packet].parts[lane];
}

static inline ef_vec2 ef_to_cells(const ef_grid *grid, ef_vec2 point) {
    return ef_scale(ef_sub(point, grid->bounds.low), grid->cells_per_unit);
}

// The column or row, of `count`, that holds a coordinate in cells, or the nearest one.
static inline int32_t ef_cell_at(double coordinate, int32_t count) {
    return (int32_t)ef_clamp(coordinate, 0, count - 1);
}

// An upright rectangle moved along a segment, in cells. It is covered row by row.
typedef struct {
    ef_vec2 start, delta;
    ef_vec2 reach; // Half the rectangle's size.
} ef_sweep;

// Inclusive, and in the direction of travel.
typedef struct {
    int32_t first, last, step;
} ef_cell_range;

static inline ef_cell_range ef_cells_between(double from, double to, double reach, int32_t count) {
    double lead = to >= from ? reach : -reach;
    return (ef_cell_range){ef_cell_at(from - lead, count), ef_cell_at(to + lead, count),
                           to >= from ? 1 : -1};
}

// Only the part of the sweep up to the fraction `limit` counts.
static inline ef_cell_range ef_sweep_rows(const ef_grid *grid, const ef_sweep *sweep,
                                          double limit) {
    return ef_cells_between(sweep->start.y, sweep->start.y + sweep->delta.y * limit, sweep->reach.y,
                            grid->rows);
}

static inline ef_cell_range ef_sweep_columns(const ef_grid *grid, const ef_sweep *sweep,
                                             int32_t row, double limit) {
    double enter = 0;
    double leave = limit;
    if (fabs(sweep->delta.y) > DBL_MIN) {
        double to_middle = row + 0.5 - sweep->start.y;
        double half_band = copysign(0.5 + sweep->reach.y, sweep->delta.y);
        double inverse = 1 / sweep->delta.y;
        enter = ef_clamp((to_middle - half_band) * inverse, 0, limit);
        leave = ef_clamp((to_middle + half_band) * inverse, 0, limit);
    }
    return ef_cells_between(sweep->start.x + sweep->delta.x * enter,
                            sweep->start.x + sweep->delta.x * leave, sweep->reach.x, grid->columns);
}
