#include "geometry/tiles.h"

#include <string.h>

static size_t run_length(const uint8_t *cells, uint8_t blocks, size_t most) {
    size_t length = 0;
    while (length < most && cells[length] == blocks) {
        length++;
    }
    return length;
}

// Each rectangle is as wide as it can be, and then as tall. The time is linear in the cells.
size_t ef_merge_tiles(uint8_t *cells, size_t columns, size_t rows, ef_tile_rectangle *rectangles,
                      size_t capacity) {
    size_t count = 0;
    for (size_t y = 0; y < rows; y++) {
        for (size_t x = 0; x < columns; x++) {
            uint8_t *corner = cells + y * columns + x;
            uint8_t blocks = *corner;
            if (!blocks) {
                continue;
            }
            size_t width = run_length(corner, blocks, columns - x);
            size_t height = 0;
            do {
                memset(corner + height++ * columns, 0, width);
            } while (y + height < rows &&
                     run_length(corner + height * columns, blocks, width) == width);
            if (count < capacity) {
                rectangles[count] = (ef_tile_rectangle){(int32_t)x, (int32_t)y, (int32_t)width,
                                                        (int32_t)height, blocks};
            }
            count++;
        }
    }
    return count;
}
