#include "geometry/hulls.h"

#include <stdlib.h>

// Indexing a hull costs about as much as trying it against this many lines.
enum { LINES_THAT_REPAY_AN_INDEX = 256, FEWEST_INDEXED = 4 };

// What the quick test needs of a line.
typedef struct {
    ef_wide2 middle, half, run;
    ef_wide radius;
} corridor;

EF_INLINE corridor corridor_of(ef_line line) {
    ef_vec2 half = ef_scale(ef_sub(line.end, line.start), 0.5);
    double fuzz = EF_INDEX_FUZZ * (ef_magnitude(line.start) + ef_magnitude(line.end));
    return (corridor){ef_splat2(ef_add(line.start, half)), ef_splat2(half),
                      ef_splat2((ef_vec2){fabs(half.x), fabs(half.y)}),
                      ef_splat(line.radius + fuzz + 1e-140)};
}

// Has a bit for each of the EF_WIDTH hulls from `first` on that stops the line.
EF_INLINE unsigned try_hulls(ef_hulls hulls, size_t first, const ef_line *line, corridor path,
                             ef_exemption exempt) {
    const ef_shape *shapes[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        shapes[lane] = &hulls.shapes[ef_min_size(first + lane, hulls.count - 1)];
    }
    ef_wide_shape hull = ef_gather_shapes(shapes);
    ef_wide2 offset = ef_wide2_sub(hull.center, path.middle);
    ef_wide reach = (hull.half.x + hull.half.y + hull.radius + path.radius) * (1 + EF_INDEX_FUZZ);
    ef_mask near =
        (ef_wide_abs(ef_wide2_cross(path.half, offset)) <= reach * (path.run.x + path.run.y)) &
        (ef_wide_abs(offset.x) <= reach + path.run.x) &
        (ef_wide_abs(offset.y) <= reach + path.run.y);
    if (!ef_any(near)) {
        return 0;
    }
    near &= ef_not(ef_wide_isnan(hull.axis.x));
    return ef_mask_bits(near & ef_wide_stops(hull, ef_splat_line(*line), exempt));
}

bool ef_any_hull_hides(ef_hulls hulls, ef_line line) {
    const corridor path = corridor_of(line);
    for (size_t first = 0; first < hulls.count; first += EF_WIDTH) {
        if (try_hulls(hulls, first, &line, path, EF_EXEMPT_AT_ENDS)) {
            return true;
        }
    }
    return false;
}

bool ef_hull_hides(const ef_shape *hull, ef_line line) {
    return ef_any_hull_hides((ef_hulls){hull, 1}, line);
}

ef_touch ef_first_hull(ef_hulls hulls, ef_line line) {
    const corridor path = corridor_of(line);
    ef_touch touch = EF_NO_TOUCH;
    for (size_t first = 0; first < hulls.count; first += EF_WIDTH) {
        unsigned stops = try_hulls(hulls, first, &line, path, EF_EXEMPT_AT_START);
        for (; stops; stops &= stops - 1) {
            size_t hull = ef_min_size(first + ef_lowest_bit(stops), hulls.count - 1);
            ef_collision collision = ef_first_collision(&hulls.shapes[hull], line);
            if (ef_comes_first(collision.fraction, (uint32_t)hull, &touch)) {
                touch = (ef_touch){collision, (uint32_t)hull};
            }
        }
    }
    return touch;
}

// False for a hull with a NaN, or one so far out that no line within the limits can touch it.
static bool is_present(const ef_shape *hull) {
    double size = hull->half.x + hull->half.y + hull->radius;
    return fabs(hull->center.x) + fabs(hull->center.y) + fabs(hull->axis.x) + fabs(hull->axis.y) +
               size <=
           8 * EF_MAX_COORDINATE;
}

bool ef_expect_lines(ef_hull_index *index, ef_hulls hulls, size_t lines) {
    if (hulls.shapes != index->hulls.shapes || hulls.count != index->hulls.count) {
        ef_free_hull_index(index);
        *index = (ef_hull_index){hulls};
    }
    index->lines_seen += lines;
    if (index->parts || hulls.count < FEWEST_INDEXED ||
        index->lines_seen < LINES_THAT_REPAY_AN_INDEX) {
        return true;
    }
    index->parts = malloc(hulls.count * sizeof *index->parts);
    for (uint32_t i = 0; index->parts && i < hulls.count; i++) {
        const ef_shape *hull = &hulls.shapes[i];
        index->parts[i] = (ef_part){*hull, i, is_present(hull) ? EF_BLOCKS_ALL : 0};
    }
    return index->parts && ef_build_index(&index->index, index->parts, hulls.count);
}

void ef_free_hull_index(ef_hull_index *index) {
    ef_free_index(&index->index);
    free(index->parts);
}
