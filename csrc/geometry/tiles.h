// Merges a grid's solid cells into few rectangles.
#pragma once

#include "math/scalar.h"

typedef struct {
    int32_t x, y, width, height;
    int32_t blocks;
} ef_tile_rectangle;

// `cells` holds what each cell blocks, row by row, and is cleared. Only cells that block the same
// things merge. Returns the number of rectangles, and writes the first `capacity` of them.
size_t ef_merge_tiles(uint8_t *cells, size_t columns, size_t rows, ef_tile_rectangle *rectangles,
                      size_t capacity);
