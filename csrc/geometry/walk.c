// A walk covers its line row by row, in the way of travel. It follows the line as float32 has it,
// which is within 2^-10 of a cell of the true one in the largest grid. EF_CELL_PADDING covers that.
//
// A walk may stray off the grid. It then tests some other cell's shapes, which does no harm and
// costs less than keeping it in.
#include "geometry/walk.h"

#include "math/doubles.h"

// One SIMD group of walks, as in ef_walks.
typedef struct {
    ef_floats2 middle, direction, exit;
    ef_floats half_length, radius, stop, cell;
    ef_ints row, packet;
} some_walks;

EF_INLINE void put(void *to, ef_floats x, const ef_packing *packing) {
    if (packing) {
        ef_store_packed(to, x, *packing);
    } else {
        ef_store_floats(to, x);
    }
}

// Writes the chosen walks from `slot` on, or all of them if there is no packing.
EF_INLINE void put_walks(ef_walks *walks, size_t slot, const some_walks *some,
                         const ef_packing *packing, bool have_radius) {
    put(walks->middle_x + slot, some->middle.x, packing);
    put(walks->middle_y + slot, some->middle.y, packing);
    put(walks->direction_x + slot, some->direction.x, packing);
    put(walks->direction_y + slot, some->direction.y, packing);
    put(walks->exit_x + slot, some->exit.x, packing);
    put(walks->exit_y + slot, some->exit.y, packing);
    put(walks->half_length + slot, some->half_length, packing);
    put(walks->stop + slot, some->stop, packing);
    put(walks->cell + slot, some->cell, packing);
    put(walks->row + slot, ef_as_floats(some->row), packing);
    put(walks->packet + slot, ef_as_floats(some->packet), packing);
    if (have_radius) {
        put(walks->radius + slot, some->radius, packing);
    }
}

EF_INLINE ef_floats clamp_below(ef_floats x, float count) {
    return ef_floats_min(ef_floats_max(x, ef_splat_float(0)), ef_splat_float(count - 1));
}

// Where a walk starts along one axis.
typedef struct {
    ef_floats middle, half, cell, exit;
} entry;

EF_INLINE entry enter(ef_floats start, ef_floats end, ef_floats radius, float cells) {
    ef_floats half = ef_times(ef_minus(end, start), 0.5F);
    ef_floats middle = ef_plus(start, half);
    ef_floats travel = ef_floats_max(ef_floats_abs(half), ef_splat_float((float)EF_LEAST_TRAVEL));
    ef_floats cell = clamp_below(ef_minus(start, ef_floats_times_sign(radius, half)), cells);
    cell = ef_to_floats(ef_truncate(cell));
    ef_floats to_cell = ef_floats_times_sign(ef_minus(ef_plus(cell, 0.5F), middle), half);
    return (entry){middle, ef_floats_times_sign(travel, half), cell, ef_plus(to_cell, 0.5F)};
}

// One SIMD group of lines, in cells.
typedef struct {
    ef_floats2 start, end;
    ef_floats radius;
} some_lines;

EF_INLINE some_walks enter_grid(const ef_grid *grid, some_lines lines, const int32_t *rows) {
    entry x = enter(lines.start.x, lines.end.x, lines.radius, (float)grid->columns);
    entry y = enter(lines.start.y, lines.end.y, lines.radius, (float)grid->rows);
    ef_floats half_length = ef_floats_sqrt(ef_floats_dot(x.half, y.half, x.half, y.half));
    ef_floats inverse = ef_over(1.0F, half_length);
    ef_floats cell = ef_add_product(x.cell, y.cell, ef_splat_float((float)grid->columns));
    return (some_walks){.middle = {x.middle, y.middle},
                        .direction = {ef_times(x.half, inverse), ef_times(y.half, inverse)},
                        .exit = {x.exit, y.exit},
                        .half_length = half_length,
                        .radius = lines.radius,
                        .stop = half_length,
                        .cell = cell,
                        .row = ef_load_ints(rows),
                        .packet = ef_truncate(cell)};
}

EF_INLINE ef_floats2 read_points(const ef_grid *grid, ef_column column, const int32_t *rows) {
    const double *points[EF_FLOAT_WIDTH];
    for (size_t lane = 0; lane < EF_FLOAT_WIDTH; lane++) {
        points[lane] = ef_row(column, (size_t)rows[lane]);
    }
    return ef_narrow_points(points, grid->bounds.low, grid->cells_per_unit);
}

EF_INLINE some_lines read_lines(const ef_grid *grid, ef_rays rays, const int32_t *rows) {
    float radii[EF_FLOAT_WIDTH] = {0};
    for (size_t lane = 0; rays.radius.data && lane < EF_FLOAT_WIDTH; lane++) {
        radii[lane] = (float)(ef_at(rays.radius, (size_t)rows[lane]) * grid->cells_per_unit);
    }
    return (some_lines){read_points(grid, rays.start, rows), read_points(grid, rays.end, rows),
                        ef_load_floats(radii)};
}

// A bit for each line that is too wide, or that leaves the grid's bounds by more than rounding.
EF_INLINE unsigned find_unusual(const ef_grid *grid, some_lines lines) {
    ef_vec2 high = ef_to_cells(grid, grid->bounds.high);
    ef_floats least = ef_floats_min(ef_floats_min(lines.start.x, lines.end.x),
                                    ef_floats_min(lines.start.y, lines.end.y));
    ef_ints beyond = ef_either(ef_below((float)high.x, ef_floats_max(lines.start.x, lines.end.x)),
                               ef_below((float)high.y, ef_floats_max(lines.start.y, lines.end.y)));
    ef_ints wide = ef_below((float)EF_WIDEST_WALK, lines.radius);
    return ef_ints_bits(ef_either(ef_either(ef_below(least, 0.0F), beyond), wide));
}

static const int32_t own_rows[EF_PACKET_SIZE] = {0, 1, 2, 3, 4, 5, 6, 7};

// Clips the lines to where they can touch the grid's parts. Returns those of `wanted` that are
// to walk.
static unsigned clip_lines(const ef_grid *grid, const ef_rays *rays, const int32_t *rows,
                           unsigned wanted, some_lines *lines, ef_selection *too_large) {
    ef_vec2 starts[EF_FLOAT_WIDTH];
    ef_vec2 ends[EF_FLOAT_WIDTH];
    unsigned large = ef_ints_bits(ef_below((float)EF_WIDEST_WALK, lines->radius));
    unsigned astray = 0;
    for (size_t first = 0; first < EF_FLOAT_WIDTH; first += EF_WIDTH) {
        ef_wide_line line = ef_gather_rays(rays, rows + first);
        ef_wide2 delta = ef_wide2_sub(line.end, line.start);
        ef_wide_span span = ef_clip_to_bounds(grid->bounds, line.radius, line.start, delta);
        ef_wide2 start = ef_wide2_advance(line.start, delta, ef_wide_min(span.enter, ef_splat(1)));
        ef_wide2 end = ef_wide2_advance(line.start, delta, ef_wide_max(span.leave, ef_splat(0)));
        ef_wide_zip((double *)(starts + first), start.x, start.y);
        ef_wide_zip((double *)(ends + first), end.x, end.y);
        large |= ef_mask_bits(ef_wide_line_magnitude(line) > grid->walkable) << first;
        astray |= ef_mask_bits(span.enter > span.leave) << first;
    }
    lines->start = read_points(grid, ef_points(starts), own_rows);
    lines->end = read_points(grid, ef_points(ends), own_rows);
    for (unsigned lanes = large & wanted; lanes; lanes &= lanes - 1) {
        too_large->rows[too_large->count++] = rows[ef_lowest_bit(lanes)];
    }
    return wanted & ~(large | astray);
}

EF_INLINE void start(const ef_grid *shared, const ef_rays *rays, const ef_selection *near,
                     ef_walks *walks, ef_selection *too_large, bool have_radius, bool are_dense) {
    const ef_grid grid = *shared; // Copies, which no store can change.
    const ef_rays own = {{rays->start.data, are_dense ? 2 : rays->start.step},
                         {rays->end.data, are_dense ? 2 : rays->end.step},
                         have_radius ? rays->radius : (ef_column){0}};
    size_t kept = 0;
    for (size_t slot = 0, count = near->count; slot < count; slot += EF_FLOAT_WIDTH) {
        const int32_t *rows = near->rows + slot;
        ef_rays next = {{ef_row(own.start, slot), 2}, {ef_row(own.end, slot), 2}};
        some_lines lines =
            are_dense ? read_lines(&grid, next, own_rows) : read_lines(&grid, own, rows);
        unsigned walking = ef_lanes_in_use(count - slot);
        if (find_unusual(&grid, lines)) {
            some_lines clipped = lines;
            walking = clip_lines(shared, rays, rows, walking, &clipped, too_large);
            lines = clipped;
        }
        some_walks some = enter_grid(&grid, lines, rows);
        ef_packing packing = ef_pack_lanes(walking);
        if (packing.count == EF_FLOAT_WIDTH) {
            put_walks(walks, kept, &some, NULL, have_radius);
        } else {
            put_walks(walks, kept, &some, &packing, have_radius);
        }
        kept += packing.count;
    }
    walks->count = kept;
}

void ef_start_walks(const ef_grid *grid, const ef_rays *rays, const ef_selection *near,
                    ef_walks *walks, ef_selection *too_large) {
    const size_t count = near->count;
    walks->have_radius = rays->radius.data != NULL;
    too_large->count = 0;
    // Each call is compiled for what it knows of the columns. Dense ones are every row in turn.
    if (walks->have_radius) {
        start(grid, rays, near, walks, too_large, true, false);
    } else if (rays->start.step == 2 && rays->end.step == 2 && count % EF_FLOAT_WIDTH == 0 &&
               (size_t)near->rows[count - 1] == count - 1) {
        start(grid, rays, near, walks, too_large, false, true);
    } else {
        start(grid, rays, near, walks, too_large, false, false);
    }
}

EF_INLINE ef_floats2 load_pair(const float *x, const float *y, size_t slot) {
    return (ef_floats2){ef_load_floats(x + slot), ef_load_floats(y + slot)};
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
        some_walks now = {.middle = load_pair(walks->middle_x, walks->middle_y, slot),
                          .direction = load_pair(walks->direction_x, walks->direction_y, slot),
                          .exit = load_pair(walks->exit_x, walks->exit_y, slot),
                          .half_length = ef_load_floats(walks->half_length + slot),
                          .radius = have_radius ? ef_load_floats(walks->radius + slot) : zero,
                          .stop = ef_load_floats(walks->stop + slot),
                          .cell = ef_load_floats(walks->cell + slot),
                          .row = ef_load_ints(walks->row + slot)};
        ef_floats run = ef_floats_abs(now.direction.x);
        ef_floats rise = ef_floats_abs(now.direction.y);
        ef_floats exit_y_run = ef_times(now.exit.y, run);
        ef_ints next = ef_load_ints(walks->next + slot);
        ef_ints leaves = ef_is_zero(next);
        ef_ints right =
            ef_both(ef_below(ef_minus(ef_times(now.exit.x, rise), now.radius), exit_y_run),
                    ef_below(ef_minus(now.exit.x, now.radius), ef_times(now.stop, run)));
        ef_ints up = ef_below(ef_minus(now.exit.y, now.radius), ef_times(now.stop, rise));
        up = ef_unless(ef_both(up, leaves), right);
        right = ef_both(right, leaves);
        ef_floats step_x = ef_floats_where(right, one);
        if (have_radius) {
            ef_floats first = ef_sub_product(ef_minus(zero, now.radius), now.half_length, run);
            ef_floats left = ef_floats_max(ef_over(ef_minus(exit_y_run, now.radius), rise), first);
            ef_floats back =
                ef_to_floats(ef_truncate(ef_floats_max(ef_minus(now.exit.x, left), zero)));
            step_x = ef_minus(step_x, ef_floats_where(up, back));
        }
        ef_floats step =
            ef_plus(ef_floats_times_sign(step_x, now.direction.x),
                    ef_floats_times_sign(ef_floats_where(up, columns), now.direction.y));
        now.cell = ef_plus(now.cell, step);
        now.exit = (ef_floats2){ef_plus(now.exit.x, step_x),
                                ef_plus(now.exit.y, ef_floats_where(up, one))};
        now.packet =
            ef_either(next, ef_truncate(ef_floats_where(leaves, clamp_below(now.cell, cells))));
        ef_ints going = ef_either(ef_either(right, up), ef_is_positive(next));
        ef_packing packing = ef_pack_lanes(ef_ints_bits(going) & ef_lanes_in_use(count - slot));
        put_walks(walks, kept, &now, &packing, have_radius);
        kept += packing.count;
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
