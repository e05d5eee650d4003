// Lines through a world: are they clear, and what do they hit first?
//
// Obstacles are solid and closed, with the guarantee of ef_line_touches. A line with a NaN end is
// neither clear nor hits anything.
#pragma once

#include "geometry/hulls.h"
#include "geometry/world.h"

// `against` is a combination of the EF_BLOCKS flags.
bool ef_is_clear(const ef_world *world, ef_line line, unsigned against);

// Whether a disc touches an obstacle, or for movement reaches beyond the bounds.
bool ef_is_blocked(const ef_world *world, ef_vec2 point, double radius, unsigned against);

// A miss has an infinite fraction, a NaN point and normal, and indices of -1. So has a hit on the
// world's bounds, for the indices.
typedef struct {
    double fraction;
    ef_vec2 point;  // On the line: with a radius, the centre of the disc.
    ef_vec2 normal; // Zero if the line is blocked from its start.
    int64_t obstacle, hull;
} ef_hit;

// Of hits at the same fraction, the obstacle with the lowest index wins.
ef_hit ef_raycast(const ef_world *world, ef_line line, unsigned against);

// One line for each row. Without a radius, leave that zeroed.
typedef struct {
    ef_column start, end, radius;
    ef_hull_rows hulls;
    unsigned against;
} ef_lines;

static inline ef_lines ef_lines_from(ef_lines lines, size_t row) {
    lines.start.data = ef_row(lines.start, row);
    lines.end.data = ef_row(lines.end, row);
    lines.radius = ef_from_row(lines.radius, row);
    lines.hulls.shapes = ef_from_row(lines.hulls.shapes, row);
    return lines;
}

// The batch forms of ef_is_clear and ef_raycast. ef_keep_clear tests only the rows where `clear`
// is true already, so it can follow a cone test. A raycast ignores a hull that holds its start, so
// a shell leaves its own tank. At the same fraction, an obstacle wins over a hull.
void ef_keep_clear(const ef_world *world, size_t rows, const ef_lines *lines, bool *clear);
void ef_raycast_lines(const ef_world *world, size_t rows, const ef_lines *lines, ef_hit *hits);
