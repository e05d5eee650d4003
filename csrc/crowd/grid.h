// A spatial hash of numbered points, which finds those near a place in constant time.
#pragma once

#include "math/vec2.h"

typedef struct {
    ef_vec2 point;
    int32_t next; // The next item in the same bucket, or -1.
} ef_grid_item;

typedef struct {
    double cells_per_length;
    uint32_t side; // The cells wrap round a square of this many buckets a side, a power of two.
    size_t capacity;
    int32_t *buckets;
    ef_grid_item *items;
} ef_point_grid;

// Makes room for items numbered below `count`. Returns false if memory runs out.
bool ef_reserve_point_grid(ef_point_grid *grid, size_t count);
void ef_free_point_grid(ef_point_grid *grid);

// Empties the grid. It is quickest for searches that reach about as far as a cell is wide.
void ef_reset_point_grid(ef_point_grid *grid, size_t count, double cell);

// Returns false, and changes nothing, if the item is in the grid already.
bool ef_add_to_grid(ef_point_grid *grid, int32_t item, ef_vec2 point);

typedef struct {
    const ef_point_grid *grid;
    ef_vec2 center;
    double reach;
    uint32_t left, bottom, columns, rows, column, row;
    int32_t item; // The result of ef_next_in_grid.
} ef_grid_search;

ef_grid_search ef_search_grid(const ef_point_grid *grid, ef_vec2 center, double reach);

// Moves on to the next item within reach. Returns false after the last.
static inline bool ef_next_in_grid(ef_grid_search *search) {
    const ef_point_grid *grid = search->grid;
    uint32_t mask = grid->side - 1;
    int32_t item = search->item < 0 ? -1 : grid->items[search->item].next;
    for (;;) {
        for (; item >= 0; item = grid->items[item].next) {
            if (ef_distance_squared(grid->items[item].point, search->center) <
                search->reach * search->reach) {
                search->item = item;
                return true;
            }
        }
        if (search->row == search->rows) {
            return false;
        }
        item = grid->buckets[((search->bottom + search->row) & mask) * grid->side +
                             ((search->left + search->column) & mask)];
        search->column = search->column + 1 < search->columns ? search->column + 1 : 0;
        search->row += search->column == 0;
    }
}
