#include "crowd/grid.h"

#include <stdlib.h>

enum { UNUSED = -2 };
enum { FEW = 16 }; // So few items are quicker to test one by one.

static size_t side_for(size_t count) {
    size_t side = 1;
    while (count > FEW && side * side < 2 * count) {
        side *= 2;
    }
    return side;
}

bool ef_reserve_point_grid(ef_point_grid *grid, size_t count) {
    if (count <= grid->capacity) {
        return true;
    }
    size_t side = side_for(count);
    int32_t *buckets = realloc(grid->buckets, side * side * sizeof *buckets);
    grid->buckets = buckets ? buckets : grid->buckets;
    ef_grid_item *items = buckets ? realloc(grid->items, count * sizeof *items) : NULL;
    grid->items = items ? items : grid->items;
    grid->capacity = items ? count : grid->capacity;
    return items != NULL;
}

void ef_free_point_grid(ef_point_grid *grid) {
    free(grid->buckets);
    free(grid->items);
}

void ef_reset_point_grid(ef_point_grid *grid, size_t count, double cell) {
    grid->side = (uint32_t)side_for(count);
    for (size_t i = 0; i < count; i++) {
        grid->items[i].next = UNUSED;
    }
    grid->cells_per_length = 1 / cell;
    for (size_t i = 0; i < (size_t)grid->side * grid->side; i++) {
        grid->buckets[i] = -1;
    }
}

// The offset makes the number positive, so that the cast rounds it down.
static uint32_t cell_of(const ef_point_grid *grid, double coordinate) {
    return (uint32_t)ef_min(ef_max(coordinate * grid->cells_per_length + 0x1p30, 0), 0x1p31);
}

bool ef_add_to_grid(ef_point_grid *grid, int32_t item, ef_vec2 point) {
    if (grid->items[item].next != UNUSED) {
        return false;
    }
    uint32_t mask = grid->side - 1;
    int32_t *bucket = &grid->buckets[(cell_of(grid, point.y) & mask) * grid->side +
                                     (cell_of(grid, point.x) & mask)];
    grid->items[item] = (ef_grid_item){point, *bucket};
    *bucket = item;
    return true;
}

ef_grid_search ef_search_grid(const ef_point_grid *grid, ef_vec2 center, double reach) {
    uint32_t left = cell_of(grid, center.x - reach);
    uint32_t bottom = cell_of(grid, center.y - reach);
    size_t columns = ef_min_size(cell_of(grid, center.x + reach) - left + 1, grid->side);
    size_t rows = ef_min_size(cell_of(grid, center.y + reach) - bottom + 1, grid->side);
    return (ef_grid_search){grid,           center,    reach, left, bottom, (uint32_t)columns,
                            (uint32_t)rows, .item = -1};
}
