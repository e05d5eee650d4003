// A walk covers its line row by row, in the way of travel. It follows the line as float32 has it,
// which is within 2^-10 of a cell of the true one in the largest grid. EF_CELL_PADDING covers that.
//
// A walk may stray off the grid. It then tests some other cell's shapes, which does no harm and
// costs less than keeping it in.
#include "geometry/walk.h"

// The state of one SIMD group of walks.
typedef struct {
    ef_floats exit_x, exit_y, cell;
    ef_ints packet;
} progress;

// Moves the chosen walks from `slot` on down to `kept`. Returns the new `kept`.
EF_INLINE size_t keep_walks(ef_walks *walks, size_t slot, progress now, unsigned chosen,
                            size_t kept, bool have_radius) {
    ef_packing packing = ef_pack_lanes(chosen);
    float *fields[] = {walks->middle_x,    walks->middle_y, walks->direction_x, walks->direction_y,
                       walks->half_length, walks->stop,     walks->radius};
    for (size_t i = 0; i < EF_COUNT_OF(fields) - !have_radius; i++) {
        ef_move_lanes(fields[i] + kept, fields[i] + slot, packing);
    }
    ef_move_lanes(walks->row + kept, walks->row + slot, packing);
    ef_move_lanes(walks->exit_x + kept, &now.exit_x, packing);
    ef_move_lanes(walks->exit_y + kept, &now.exit_y, packing);
    ef_move_lanes(walks->cell + kept, &now.cell, packing);
    ef_move_lanes(walks->packet + kept, &now.packet, packing);
    return kept + packing.count;
}

EF_INLINE ef_floats clamp_below(ef_floats x, float count) {
    return ef_floats_min(ef_floats_max(x, ef_splat_float(0)), ef_splat_float(count - 1));
}

// Where a walk starts along one axis.
typedef struct {
    ef_floats cell, exit;
} entry;

EF_INLINE entry enter(ef_floats middle, ef_floats half, ef_floats radius, float cells) {
    ef_floats cell = clamp_below(middle - half - ef_floats_times_sign(radius, half), cells);
    cell = ef_to_floats(ef_truncate(cell));
    return (entry){cell, ef_floats_times_sign(cell + 0.5F - middle, half) + 0.5F};
}

EF_INLINE ef_floats never_zero(ef_floats x) {
    return ef_floats_times_sign(
        ef_floats_max(ef_floats_abs(x), ef_splat_float((float)EF_LEAST_TRAVEL)), x);
}

// On entry the directions hold half of each line, and a walk that is over has a negative stop.
static void enter_first_cells(const ef_grid *grid, ef_walks *walks, size_t count) {
    const float columns = (float)grid->columns;
    const float rows = (float)grid->rows;
    size_t kept = 0;
    for (size_t slot = 0; slot < count; slot += EF_FLOAT_WIDTH) {
        ef_floats half_x = never_zero(ef_load_floats(walks->direction_x + slot));
        ef_floats half_y = never_zero(ef_load_floats(walks->direction_y + slot));
        ef_floats half_length = ef_floats_sqrt(half_x * half_x + half_y * half_y);
        ef_floats inverse = 1.0F / half_length;
        ef_floats radius =
            walks->have_radius ? ef_load_floats(walks->radius + slot) : ef_splat_float(0);
        entry x = enter(ef_load_floats(walks->middle_x + slot), half_x, radius, columns);
        entry y = enter(ef_load_floats(walks->middle_y + slot), half_y, radius, rows);
        ef_floats cell = y.cell * columns + x.cell;
        unsigned crossing = ef_ints_bits(ef_load_floats(walks->stop + slot) >= 0.0F) &
                            ef_lanes_in_use(count - slot);
        ef_store_floats(walks->direction_x + slot, half_x * inverse);
        ef_store_floats(walks->direction_y + slot, half_y * inverse);
        ef_store_floats(walks->half_length + slot, half_length);
        ef_store_floats(walks->stop + slot, half_length);
        if (kept == slot && crossing == ef_lanes_in_use(EF_FLOAT_WIDTH)) {
            ef_store_floats(walks->exit_x + slot, x.exit);
            ef_store_floats(walks->exit_y + slot, y.exit);
            ef_store_floats(walks->cell + slot, cell);
            ef_store_ints(walks->packet + slot, ef_truncate(cell));
            kept += EF_FLOAT_WIDTH;
        } else {
            progress now = {x.exit, y.exit, cell, ef_truncate(cell)};
            kept = keep_walks(walks, slot, now, crossing, kept, walks->have_radius);
        }
    }
    walks->count = kept;
}

// Clips lines to where they can touch the grid's parts. Returns a mask of those that will not walk.
EF_INLINE ef_mask clip_lines(const ef_grid *grid, ef_wide_line *line, const int32_t *rows,
                             size_t count, ef_selection *too_large) {
    ef_mask large = (ef_wide_line_magnitude(*line) > grid->walkable) |
                    (line->radius * grid->cells_per_unit > EF_WIDEST_WALK);
    for (unsigned lanes = ef_mask_bits(large); lanes; lanes &= lanes - 1) {
        too_large->rows[too_large->count] = rows[ef_lowest_bit(lanes)];
        too_large->count += ef_lowest_bit(lanes) < count;
    }
    ef_wide2 delta = ef_wide2_sub(line->end, line->start);
    ef_wide_span span = ef_clip_to_bounds(grid->bounds, line->radius, line->start, delta);
    line->end = ef_wide2_advance(line->start, delta, ef_wide_max(span.leave, ef_splat(0)));
    line->start = ef_wide2_advance(line->start, delta, ef_wide_min(span.enter, ef_splat(1)));
    return large | (span.enter > span.leave);
}

EF_INLINE void read_lines(const ef_grid *grid, const ef_rays rays, const ef_selection *near,
                          ef_walks *walks, ef_selection *too_large) {
    const ef_bounds bounds = grid->bounds;
    const double scale = grid->cells_per_unit;
    const size_t count = near->count;
    for (size_t slot = 0; slot < count || slot % EF_FLOAT_WIDTH; slot += EF_WIDTH) {
        ef_wide_line line = ef_gather_rays(&rays, near->rows + slot);
        ef_mask unusual = (ef_wide_min(line.start.x, line.end.x) < bounds.low.x) |
                          (ef_wide_min(line.start.y, line.end.y) < bounds.low.y) |
                          (ef_wide_max(line.start.x, line.end.x) > bounds.high.x) |
                          (ef_wide_max(line.start.y, line.end.y) > bounds.high.y);
        if (rays.radius.data) {
            unusual |= line.radius * scale > EF_WIDEST_WALK;
            ef_store_as_floats(walks->radius + slot, line.radius * scale);
        }
        ef_store_as_floats(walks->stop + slot, ef_splat(0));
        if (ef_any(unusual)) {
            size_t left = slot < count ? count - slot : 0;
            ef_mask dropped = clip_lines(grid, &line, near->rows + slot, left, too_large);
            ef_store_as_floats(walks->stop + slot, ef_select(dropped, ef_splat(-1), ef_splat(0)));
        }
        ef_wide half_x = (line.end.x - line.start.x) * (0.5 * scale);
        ef_wide half_y = (line.end.y - line.start.y) * (0.5 * scale);
        ef_store_as_floats(walks->middle_x + slot, (line.start.x - bounds.low.x) * scale + half_x);
        ef_store_as_floats(walks->middle_y + slot, (line.start.y - bounds.low.y) * scale + half_y);
        ef_store_as_floats(walks->direction_x + slot, half_x);
        ef_store_as_floats(walks->direction_y + slot, half_y);
    }
}

void ef_start_walks(const ef_grid *grid, const ef_rays *rays, const ef_selection *near,
                    ef_walks *walks, ef_selection *too_large) {
    memcpy(walks->row, near->rows, (near->count + EF_PACKET_SIZE) * sizeof *near->rows);
    walks->have_radius = rays->radius.data != NULL;
    too_large->count = 0;
    // Each call is compiled for what it knows of the columns.
    if (walks->have_radius) {
        read_lines(grid, *rays, near, walks, too_large);
    } else if (rays->start.step == 2 && rays->end.step == 2) {
        ef_rays dense = {{rays->start.data, 2}, {rays->end.data, 2}};
        read_lines(grid, dense, near, walks, too_large);
    } else {
        read_lines(grid, (ef_rays){rays->start, rays->end}, near, walks, too_large);
    }
    enter_first_cells(grid, walks, near->count);
}

// With both axes turned so that the line rises to the right, a walk goes right while the line's
// edge leaves the cell on that side, and then up. In the new row a thick line starts further left.
EF_INLINE void advance(const ef_grid *grid, ef_walks *walks, bool have_radius) {
    const ef_floats zero = ef_splat_float(0);
    const ef_floats one = ef_splat_float(1);
    const ef_floats columns = ef_splat_float((float)grid->columns);
    const float cells = (float)ef_cell_count(grid);
    const size_t count = walks->count;
    size_t kept = 0;
    for (size_t slot = 0; slot < count; slot += EF_FLOAT_WIDTH) {
        ef_floats direction_x = ef_load_floats(walks->direction_x + slot);
        ef_floats direction_y = ef_load_floats(walks->direction_y + slot);
        ef_floats run = ef_floats_abs(direction_x);
        ef_floats rise = ef_floats_abs(direction_y);
        ef_floats radius = have_radius ? ef_load_floats(walks->radius + slot) : zero;
        ef_floats stop = ef_load_floats(walks->stop + slot);
        ef_floats exit_x = ef_load_floats(walks->exit_x + slot);
        ef_floats exit_y = ef_load_floats(walks->exit_y + slot);
        ef_ints next = ef_load_ints(walks->next + slot);
        ef_ints right =
            (exit_x * rise - radius < exit_y * run) & (exit_x - radius < stop * run) & (next == 0);
        ef_ints up = (exit_y - radius < stop * rise) & (next == 0) & (right == 0);
        ef_floats step_x = ef_floats_where(right, one);
        if (have_radius) {
            ef_floats start = -ef_load_floats(walks->half_length + slot) * run - radius;
            ef_floats left = ef_floats_max((exit_y * run - radius) / rise, start);
            ef_floats back = ef_to_floats(ef_truncate(ef_floats_max(exit_x - left, zero)));
            step_x -= ef_floats_where(up, back);
        }
        ef_floats cell = ef_load_floats(walks->cell + slot) +
                         ef_floats_times_sign(step_x, direction_x) +
                         ef_floats_times_sign(ef_floats_where(up, columns), direction_y);
        progress now = {exit_x + step_x, exit_y + ef_floats_where(up, one), cell,
                        next + ef_truncate(ef_floats_where(next == 0, clamp_below(cell, cells)))};
        unsigned going = ef_ints_bits(right | up | (next > 0)) & ef_lanes_in_use(count - slot);
        kept = keep_walks(walks, slot, now, going, kept, have_radius);
    }
    walks->count = kept;
}

void ef_advance_walks(const ef_grid *grid, ef_walks *walks) {
    if (walks->have_radius) {
        advance(grid, walks, true);
    } else {
        advance(grid, walks, false);
    }
}
