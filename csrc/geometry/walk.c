// A walk follows its line as float32 has it, which is within 2^-11 of a cell of the true one in the
// largest grid. EF_CELL_PADDING covers that.
#include "geometry/walk.h"

// Far below a packet's margin, and enough to give every line a direction.
#define LEAST_TRAVEL 0x1p-40

// Moves the chosen lanes of the walks from `slot` on down to `kept`. Returns the new `kept`.
EF_INLINE size_t keep_walks(ef_walks *walks, size_t slot, size_t count, ef_ints chosen,
                            size_t kept) {
    unsigned in_use = (1U << ef_min_size(count - slot, EF_FLOAT_WIDTH)) - 1;
    ef_packing packing = ef_pack_lanes(ef_ints_bits(chosen) & in_use);
    float *fields[] = {walks->middle_x,    walks->middle_y, walks->direction_x, walks->direction_y,
                       walks->half_length, walks->stop,     walks->column,      walks->row};
    for (size_t i = 0; i < EF_COUNT_OF(fields); i++) {
        ef_move_lanes(fields[i] + kept, fields[i] + slot, packing);
    }
    ef_move_lanes(walks->line + kept, walks->line + slot, packing);
    ef_move_lanes(walks->packet + kept, walks->packet + slot, packing);
    return kept + packing.count;
}

EF_INLINE ef_floats cell_at(ef_floats coordinate, float cells) {
    ef_floats inside = ef_floats_max(coordinate, ef_splat_float(0));
    return ef_to_floats(ef_truncate(ef_floats_min(inside, ef_splat_float(cells - 1))));
}

// On entry the directions hold half of each line, and a walk that is over has a negative stop.
static void enter_first_cells(const ef_grid *grid, ef_walks *walks, size_t count) {
    const float columns = (float)grid->columns;
    const float rows = (float)grid->rows;
    size_t kept = 0;
    for (size_t slot = 0; slot < count; slot += EF_FLOAT_WIDTH) {
        ef_floats half_x = ef_load_floats(walks->direction_x + slot);
        ef_floats half_y = ef_load_floats(walks->direction_y + slot);
        ef_floats half_length = ef_floats_sqrt(half_x * half_x + half_y * half_y);
        ef_floats column = cell_at(ef_load_floats(walks->middle_x + slot) - half_x, columns);
        ef_floats row = cell_at(ef_load_floats(walks->middle_y + slot) - half_y, rows);
        ef_ints crosses = ef_load_floats(walks->stop + slot) >= 0.0F;
        ef_store_floats(walks->direction_x + slot, half_x / half_length);
        ef_store_floats(walks->direction_y + slot, half_y / half_length);
        ef_store_floats(walks->half_length + slot, half_length);
        ef_store_floats(walks->stop + slot, half_length);
        ef_store_floats(walks->column + slot, column);
        ef_store_floats(walks->row + slot, row);
        ef_store_ints(walks->packet + slot, ef_truncate(row * columns + column));
        bool all_stay = kept == slot && ef_ints_bits(crosses) == (1U << EF_FLOAT_WIDTH) - 1;
        kept = all_stay ? ef_min_size(slot + EF_FLOAT_WIDTH, count)
                        : keep_walks(walks, slot, count, crosses, kept);
    }
    walks->count = kept;
}

EF_INLINE ef_wide half_travel(ef_wide start, ef_wide end, double scale) {
    ef_wide half = (end - start) * (0.5 * scale);
    return ef_select(ef_wide_abs(half) < LEAST_TRAVEL, ef_splat(LEAST_TRAVEL), half);
}

void ef_start_walks(const ef_grid *grid, const ef_ray_batch *batch, const ef_selection *near,
                    ef_walks *walks, ef_selection *too_large) {
    const ef_wide2 origin = ef_splat2(grid->bounds.low);
    const ef_bounds local = {{0, 0}, ef_sub(grid->bounds.high, grid->bounds.low)};
    const double scale = grid->cells_per_unit;
    const size_t count = near->count;
    memcpy(walks->line, near->lines, (count + EF_PACKET_SIZE) * sizeof *near->lines);
    too_large->count = 0;
    for (size_t slot = 0; slot < count || slot % EF_FLOAT_WIDTH; slot += EF_WIDTH) {
        ef_wide_line line = ef_load_lines(batch, near->lines + slot);
        ef_wide2 start = ef_wide2_sub(line.start, origin);
        ef_wide2 end = ef_wide2_sub(line.end, origin);
        ef_wide stop = ef_splat(0);
        if (ef_any((ef_wide_min(ef_wide_min(start.x, end.x), ef_wide_min(start.y, end.y)) < 0.0) |
                   (ef_wide_max(start.x, end.x) > local.high.x) |
                   (ef_wide_max(start.y, end.y) > local.high.y))) {
            ef_mask large = ef_wide_line_magnitude(line) > grid->walkable;
            for (unsigned lanes = ef_mask_bits(large); lanes; lanes &= lanes - 1) {
                size_t place = slot + ef_lowest_bit(lanes);
                too_large->lines[too_large->count] = near->lines[place];
                too_large->count += place < count;
            }
            ef_wide2 delta = ef_wide2_sub(end, start);
            ef_wide_span span = ef_clip_to_bounds(local, start, delta);
            end = ef_wide2_advance(start, delta, ef_wide_max(span.leave, ef_splat(0)));
            start = ef_wide2_advance(start, delta, ef_wide_min(span.enter, ef_splat(1)));
            stop = ef_select(large | (span.enter > span.leave), ef_splat(-1), stop);
        }
        ef_store_as_floats(walks->middle_x + slot, (start.x + end.x) * (0.5 * scale));
        ef_store_as_floats(walks->middle_y + slot, (start.y + end.y) * (0.5 * scale));
        ef_store_as_floats(walks->direction_x + slot, half_travel(start.x, end.x, scale));
        ef_store_as_floats(walks->direction_y + slot, half_travel(start.y, end.y, scale));
        ef_store_as_floats(walks->stop + slot, stop);
    }
    enter_first_cells(grid, walks, count);
}

// The next cell along one axis, and how far past its middle the line enters that.
typedef struct {
    ef_floats cell, distance;
} crossing;

EF_INLINE crossing next_crossing(ef_floats cell, ef_floats middle, ef_floats direction,
                                 float cells) {
    ef_floats next = ef_floats_select(direction > 0.0F, cell + 1.0F, cell - 1.0F);
    ef_floats distance = (ef_floats_max(cell, next) - middle) / direction;
    ef_ints in_grid = (next >= 0.0F) & (next < cells);
    return (crossing){next, ef_floats_select(in_grid, distance, ef_splat_float(INFINITY))};
}

void ef_advance_walks(const ef_grid *grid, ef_walks *walks) {
    const float columns = (float)grid->columns;
    const float rows = (float)grid->rows;
    const size_t count = walks->count;
    size_t kept = 0;
    for (size_t slot = 0; slot < count; slot += EF_FLOAT_WIDTH) {
        ef_floats column = ef_load_floats(walks->column + slot);
        ef_floats row = ef_load_floats(walks->row + slot);
        crossing x = next_crossing(column, ef_load_floats(walks->middle_x + slot),
                                   ef_load_floats(walks->direction_x + slot), columns);
        crossing y = next_crossing(row, ef_load_floats(walks->middle_y + slot),
                                   ef_load_floats(walks->direction_y + slot), rows);
        ef_ints packet = ef_load_ints(walks->packet + slot);
        ef_ints moves = (packet == 0) & (ef_floats_min(x.distance, y.distance) <
                                         ef_load_floats(walks->stop + slot));
        column = ef_floats_select(moves & (x.distance < y.distance), x.cell, column);
        row = ef_floats_select(moves & (x.distance >= y.distance), y.cell, row);
        ef_floats cell = ef_floats_select(moves, row * columns + column, ef_splat_float(0));
        ef_store_floats(walks->column + slot, column);
        ef_store_floats(walks->row + slot, row);
        ef_store_ints(walks->packet + slot, packet + ef_truncate(cell));
        kept = keep_walks(walks, slot, count, moves | (packet > 0), kept);
    }
    walks->count = kept;
}
