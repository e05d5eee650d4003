// A tile map's obstacles to sight, as a bit for each tile.
#pragma once

#include "geometry/grid.h"

// Rows of tiles run along y, and follow each other along x.
typedef struct {
    ef_vec2 low, tile; // The corner of the first tile, and the size of each.
    int32_t rows, columns;
    uint32_t *words; // NULL if the world is no tile map.
} ef_raster;

static inline size_t ef_words_in_row(const ef_raster *raster) {
    return (size_t)raster->columns / 32 + 1;
}

static inline uint32_t *ef_raster_row(const ef_raster *raster, int32_t row) {
    return raster->words + (size_t)row * ef_words_in_row(raster);
}

// Fills four zeroed rasters if all that blocks sight is upright boxes on one lattice. Each is the
// one before it turned back by a right angle, so that one sweep serves every quadrant. Returns
// false if memory runs out; free each one's words either way.
bool ef_build_rasters(ef_raster rasters[4], const ef_part *parts, size_t count);
