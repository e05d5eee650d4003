#include "geometry/raster.h"

#include <stdlib.h>

// Among fewer boxes, or more open tiles for each, a sweep gains nothing.
enum { FEWEST_BOXES = 16, MOST_TILES_PER_BOX = 512, LONGEST_SIDE = 1 << 14 };

// The nearest line of the lattice, or -1 if that is farther off than rounding explains.
static int32_t line_at(double place, double low, double tile) {
    int32_t line = (int32_t)((place - low) / tile + 0.5);
    return fabs(low + line * tile - place) <= 0x1p-49 * (fabs(low) + fabs(place)) ? line : -1;
}

static void fill(const ef_raster *raster, const int32_t *sides) {
    for (int32_t row = sides[0]; row < sides[2]; row++) {
        for (int32_t column = sides[1]; column < sides[3]; column = (column | 31) + 1) {
            uint32_t below_end = sides[3] > (column | 31) ? ~0U : (1U << sides[3] % 32) - 1;
            ef_raster_row(raster, row)[column / 32] |= ~0U << column % 32 & below_end;
        }
    }
}

// Returns false if the box is off the lattice.
static bool draw(const ef_raster *rasters, const ef_shape *box) {
    const ef_vec2 low = rasters->low;
    const ef_vec2 tile = rasters->tile;
    int32_t sides[] = {line_at(box->center.x - box->half.x, low.x, tile.x),
                       line_at(box->center.y - box->half.y, low.y, tile.y),
                       line_at(box->center.x + box->half.x, low.x, tile.x),
                       line_at(box->center.y + box->half.y, low.y, tile.y)};
    bool fits = (sides[0] | sides[1] | sides[2] | sides[3]) >= 0;
    for (const ef_raster *raster = rasters; fits && raster < rasters + 4; raster++) {
        fill(raster, sides);
        int32_t turned[] = {sides[1], raster->rows - sides[2], sides[3], raster->rows - sides[0]};
        memcpy(sides, turned, sizeof sides);
    }
    return fits;
}

bool ef_build_rasters(ef_raster rasters[4], const ef_part *parts, size_t count) {
    ef_bounds bounds = EF_EMPTY_BOUNDS;
    ef_vec2 tile = {EF_INF, EF_INF};
    double boxes = 0;
    double area = 0;
    for (const ef_part *part = parts; part < parts + count; part++) {
        const ef_shape *box = &part->shape;
        if (part->blocks & EF_BLOCKS_SIGHT) {
            if (box->radius > 0 || box->axis.y != 0 || ef_min(box->half.x, box->half.y) < 1e-9) {
                return true;
            }
            bounds = ef_bounds_union(bounds, (ef_bounds){ef_sub(box->center, box->half),
                                                         ef_add(box->center, box->half)});
            tile = (ef_vec2){ef_min(tile.x, 2 * box->half.x), ef_min(tile.y, 2 * box->half.y)};
            area += 4 * box->half.x * box->half.y;
            boxes++;
        }
    }
    const ef_vec2 extent = ef_sub(bounds.high, bounds.low);
    ef_vec2 size = {floor(extent.x / tile.x + 0.5), floor(extent.y / tile.y + 0.5)};
    // The limit on area keeps boxes that overlap from taking quadratic time.
    if (boxes < FEWEST_BOXES || ef_magnitude(size) > LONGEST_SIDE ||
        size.x * size.y > MOST_TILES_PER_BOX * boxes || area > 4 * extent.x * extent.y) {
        return true;
    }
    tile = (ef_vec2){extent.x / size.x, extent.y / size.y}; // This has the least rounding.
    for (ef_raster *raster = rasters; raster < rasters + 4; raster++) {
        *raster = (ef_raster){bounds.low, tile, (int32_t)size.x, (int32_t)size.y};
        raster->words = calloc((size_t)raster->rows * ef_words_in_row(raster), sizeof(uint32_t));
        if (!raster->words) {
            return false;
        }
        bounds = ef_bounds_between((ef_vec2){bounds.low.y, -bounds.low.x},
                                   (ef_vec2){bounds.high.y, -bounds.high.x});
        tile = (ef_vec2){tile.y, tile.x};
        size = (ef_vec2){size.y, size.x};
    }
    for (const ef_part *part = parts; rasters->words && part < parts + count; part++) {
        if ((part->blocks & EF_BLOCKS_SIGHT) && !draw(rasters, &part->shape)) {
            free(rasters->words);
            rasters->words = NULL;
        }
    }
    return true;
}
