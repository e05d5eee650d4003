// Walks a wave of lines through a grid together, one packet each in every round.
//
// One line at a time, nearly every step ends in a branch that the processor cannot predict. Here
// a round has no branch that depends on a line: each either keeps its place on the list of those
// still walking or is overwritten by the next, and the rare doubts are settled between rounds.
#include "geometry/trace.h"

#include "math/column.h"

// Walks use integers, in units of 1/CELL of a cell. With EF_MAX_GRID_SIDE they stay under 2^31.
#define CELL 1024.0

enum { SLOTS = EF_WAVE_SIZE + EF_WIDTH };

// The lines of a wave that are near one node of the index.
typedef struct {
    size_t count;
    uint16_t lines[EF_WAVE_SIZE];
} selection;

typedef struct {
    float middle_x[SLOTS], middle_y[SLOTS], direction_x[SLOTS], direction_y[SLOTS];
    float half_length[SLOTS];
    int32_t cell[SLOTS], packet[SLOTS];
    int32_t steps_left[SLOTS]; // Negative once the walk is over.
    // Which border of the cell the line reaches first: that of x if this is negative.
    int32_t error[SLOTS];
    int32_t error_x[SLOTS], error_y[SLOTS]; // What a step adds to the error,
    int32_t cell_x[SLOTS], cell_y[SLOTS];   // and to the cell.
} walkers;

typedef struct {
    int32_t packet;
    uint16_t slot;
    uint8_t near, touched;
} doubt;

// Exactly one of `blocked` and `touches` is set.
typedef struct {
    ef_tracer tracer;
    const ef_wave *wave;
    bool *blocked;
    ef_touch *touches;
} job;

// A line's progress along one axis of the grid.
typedef struct {
    ef_wide first_cell, steps, sign;
    ef_wide travel, to_border; // In units of 1/CELL.
} axis_walk;

// Ends are rounded to odd units. They then never lie on a border, so the walk ends in the last
// cell exactly; EF_CELL_PADDING covers the rounding.
EF_INLINE ef_wide to_odd_units(ef_wide offset, double cells_per_unit, int32_t cells) {
    ef_wide pairs = ef_wide_round(offset * (cells_per_unit * CELL / 2) - 0.5);
    return 2.0 * ef_wide_clamp(pairs, ef_splat(0), ef_splat(cells * CELL / 2 - 1)) + 1.0;
}

EF_INLINE axis_walk plan_axis(ef_wide start, ef_wide end, double cells_per_unit, int32_t cells) {
    ef_wide from = to_odd_units(start, cells_per_unit, cells);
    ef_wide to = to_odd_units(end, cells_per_unit, cells);
    ef_wide first_cell = ef_wide_round(from * (1 / CELL) - 0.5);
    ef_wide last_cell = ef_wide_round(to * (1 / CELL) - 0.5);
    ef_wide into_cell = from - first_cell * CELL;
    ef_mask backward = to < from;
    return (axis_walk){first_cell, ef_wide_abs(last_cell - first_cell),
                       ef_negate_where(backward, ef_splat(1)), ef_wide_abs(to - from),
                       ef_select(backward, into_cell, CELL - into_cell)};
}

// `start` and `end` are relative to the grid's low corner, and within its bounds.
EF_INLINE void start_walks(const ef_grid *grid, walkers *all, size_t slot, ef_wide2 start,
                           ef_wide2 end, ef_mask misses) {
    ef_vec2 to_middle = ef_sub(grid->middle, grid->bounds.low);
    ef_wide2 delta = ef_wide2_sub(end, start);
    delta.x = ef_select(ef_wide_abs(delta.x) < 1e-100, ef_splat(1e-100), delta.x);
    ef_wide length = ef_wide_sqrt(ef_wide2_dot(delta, delta));
    ef_wide inverse = 1.0 / length;
    ef_store_as_floats(all->middle_x + slot, 0.5 * (start.x + end.x) - to_middle.x);
    ef_store_as_floats(all->middle_y + slot, 0.5 * (start.y + end.y) - to_middle.y);
    ef_store_as_floats(all->direction_x + slot, delta.x * inverse);
    ef_store_as_floats(all->direction_y + slot, delta.y * inverse);
    ef_store_as_floats(all->half_length + slot, 0.5 * length);

    axis_walk x = plan_axis(start.x, end.x, grid->cells_per_unit, grid->columns);
    axis_walk y = plan_axis(start.y, end.y, grid->cells_per_unit, grid->rows);
    ef_wide cell = y.first_cell * (double)grid->columns + x.first_cell;
    ef_store_as_ints(all->cell + slot, cell);
    ef_store_as_ints(all->packet + slot, cell);
    ef_store_as_ints(all->steps_left + slot, ef_select(misses, ef_splat(-1), x.steps + y.steps));
    ef_store_as_ints(all->error + slot, x.to_border * y.travel - y.to_border * x.travel);
    ef_store_as_ints(all->error_x + slot, CELL * y.travel);
    ef_store_as_ints(all->error_y + slot, -CELL * x.travel);
    ef_store_as_ints(all->cell_x + slot, x.sign);
    ef_store_as_ints(all->cell_y + slot, y.sign * (double)grid->columns);
}

EF_INLINE ef_wide2 load_selected(const ef_vec2 *points, const selection *near, size_t slot,
                                 ef_vec2 origin) {
    ef_vec2 lanes[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        lanes[lane] = points[near->lines[ef_min_size(slot + lane, near->count - 1)]];
    }
    return ef_wide2_sub(ef_load2(ef_points(lanes), (ef_lanes){0, EF_WIDTH}), ef_splat2(origin));
}

static void start_all_walks(const ef_grid *grid, const ef_wave *wave, const selection *near,
                            walkers *all) {
    ef_bounds local = {{0, 0}, ef_sub(grid->bounds.high, grid->bounds.low)};
    for (size_t slot = 0; slot < near->count; slot += EF_WIDTH) {
        ef_wide2 start = load_selected(wave->starts, near, slot, grid->bounds.low);
        ef_wide2 end = load_selected(wave->ends, near, slot, grid->bounds.low);
        ef_mask misses =
            (ef_wide_min(ef_wide_min(start.x, end.x), ef_wide_min(start.y, end.y)) < 0.0) |
            (ef_wide_max(start.x, end.x) > local.high.x) |
            (ef_wide_max(start.y, end.y) > local.high.y);
        if (ef_any(misses)) {
            ef_wide2 delta = ef_wide2_sub(end, start);
            ef_wide_span span = ef_clip_to_bounds(local, start, delta);
            misses = span.enter > span.leave;
            ef_wide enter = ef_wide_min(span.enter, ef_splat(1));
            ef_wide leave = ef_wide_max(span.leave, ef_splat(0));
            end = (ef_wide2){start.x + delta.x * leave, start.y + delta.y * leave};
            start = (ef_wide2){start.x + delta.x * enter, start.y + delta.y * enter};
        }
        start_walks(grid, all, slot, start, end, misses);
    }
}

// Moves to the cell's next packet, or else to the next cell.
EF_INLINE void step(walkers *all, size_t slot, int32_t overflow) {
    int32_t moves = -(int32_t)(overflow == 0);
    int32_t along_x = -(int32_t)(all->error[slot] < 0);
    int32_t cell_step = (all->cell_x[slot] & along_x) | (all->cell_y[slot] & ~along_x);
    int32_t error_step = (all->error_x[slot] & along_x) | (all->error_y[slot] & ~along_x);
    all->error[slot] += error_step & moves;
    all->cell[slot] += cell_step & moves;
    all->steps_left[slot] += moves;
    all->packet[slot] = overflow | (all->cell[slot] & moves);
}

static ef_line line_of(const ef_wave *wave, size_t line) {
    return (ef_line){wave->starts[line], wave->ends[line], 0};
}

// Nothing past a touch can come before it, so the walk need only reach the touch's cell.
static void shorten_walk(const ef_grid *grid, walkers *all, size_t slot, ef_vec2 touch) {
    int32_t sign_x = all->cell_x[slot];
    int32_t sign_y = all->cell_y[slot] < 0 ? -1 : 1;
    ef_vec2 at = ef_to_cells(grid, touch);
    int32_t column = ef_cell_at(at.x + sign_x * EF_CELL_PADDING, grid->columns);
    int32_t row = ef_cell_at(at.y + sign_y * EF_CELL_PADDING, grid->rows);
    int32_t steps = (column - all->cell[slot] % grid->columns) * sign_x +
                    (row - all->cell[slot] / grid->columns) * sign_y;
    all->steps_left[slot] = steps < all->steps_left[slot] ? steps : all->steps_left[slot];
}

EF_INLINE void settle(const job *work, const ef_grid *grid, walkers *all, size_t line, doubt open,
                      bool wants_first) {
    const ef_part *parts = work->tracer.parts;
    ef_line exact = line_of(work->wave, line);
    for (unsigned near = open.near; near; near &= near - 1) {
        unsigned lane = ef_lowest_bit(near);
        uint32_t part = ef_packet_part(&grid->packets[open.packet], lane);
        if (wants_first) {
            ef_offer_part(parts, part, exact, open.touched >> lane & 1, &work->touches[line]);
        } else if (ef_line_touches(&parts[part].shape, exact)) {
            work->blocked[line] = true;
            return;
        }
    }
    if (wants_first && work->touches[line].part != EF_NO_PART) {
        double fraction = work->touches[line].contact.fraction;
        shorten_walk(grid, all, open.slot, ef_lerp(exact.start, exact.end, fraction));
    }
}

EF_INLINE size_t keep_walking(const walkers *all, uint16_t *slots, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint16_t slot = slots[i];
        slots[kept] = slot;
        kept += all->steps_left[slot] >= 0;
    }
    return kept;
}

EF_INLINE void walk_grid(const job *work, const ef_grid *grid, const selection *near,
                         bool wants_first) {
    walkers all;
    start_all_walks(grid, work->wave, near, &all);
    uint16_t slots[EF_WAVE_SIZE];
    size_t walking = 0;
    for (size_t slot = 0; slot < near->count; slot++) {
        slots[walking] = (uint16_t)slot;
        walking += all.steps_left[slot] >= 0;
    }
    const ef_packet *packets = grid->packets;
    const int32_t *overflow = grid->overflow;
    const float margin = (float)grid->margin;
    const int32_t against = (int32_t)work->tracer.against;
    bool *blocked = work->blocked;

    while (walking > 0) {
        doubt doubts[EF_WAVE_SIZE];
        size_t doubt_count = 0;
        size_t kept = 0;
        for (size_t i = 0; i < walking; i++) {
            uint16_t slot = slots[i];
            int32_t packet = all.packet[slot];
            // Adding -0 changes nothing, so the compiler drops the radius.
            ef_packet_line line = {all.middle_x[slot],
                                   all.middle_y[slot],
                                   all.direction_x[slot],
                                   all.direction_y[slot],
                                   all.half_length[slot],
                                   -0.0F,
                                   margin,
                                   against};
            ef_verdict verdict = ef_test_packet(&packets[packet], line);
            bool decided = !wants_first && verdict.touched;
            if (!wants_first) {
                blocked[near->lines[slot]] |= decided;
            }
            doubts[doubt_count] =
                (doubt){packet, slot, (uint8_t)verdict.near, (uint8_t)verdict.touched};
            doubt_count += (verdict.near != 0) & !decided;
            step(&all, slot, overflow[packet]);
            slots[kept] = slot;
            kept += (all.steps_left[slot] >= 0) & !decided;
        }
        for (size_t i = 0; i < doubt_count; i++) {
            settle(work, grid, &all, near->lines[doubts[i].slot], doubts[i], wants_first);
        }
        walking = wants_first ? keep_walking(&all, slots, kept) : kept;
    }
}

static void trace_node(const job *work, const ef_index *node, const selection *candidates) {
    selection near = {0};
    for (size_t i = 0; i < candidates->count; i++) {
        uint16_t line = candidates->lines[i];
        ef_bounds own = ef_bounds_between(work->wave->starts[line], work->wave->ends[line]);
        near.lines[near.count] = line;
        near.count +=
            ef_bounds_overlap(node->grid.bounds, own) & !(work->blocked && work->blocked[line]);
    }
    if (near.count == 0) {
        return;
    }
    if (node->halves) {
        trace_node(work, &node->halves[0], &near);
        trace_node(work, &node->halves[1], &near);
    } else if (work->touches) {
        walk_grid(work, &node->grid, &near, true);
    } else {
        walk_grid(work, &node->grid, &near, false);
    }
}

static void trace_wave(const job *work) {
    const ef_wave *wave = work->wave;
    double walkable = work->tracer.index->grid.walkable;
    selection all = {0};
    for (size_t line = 0; line < wave->count; line++) {
        if (ef_max(ef_magnitude(wave->starts[line]), ef_magnitude(wave->ends[line])) <= walkable) {
            all.lines[all.count++] = (uint16_t)line;
        } else if (work->touches) {
            ef_trace_first(work->tracer, line_of(wave, line), &work->touches[line]);
        } else {
            work->blocked[line] = ef_trace_any(work->tracer, line_of(wave, line));
        }
    }
    trace_node(work, work->tracer.index, &all);
}

void ef_trace_wave_any(ef_tracer tracer, const ef_wave *wave, bool *blocked) {
    memset(blocked, 0, wave->count * sizeof *blocked);
    trace_wave(&(job){tracer, wave, blocked, NULL});
}

void ef_trace_wave_first(ef_tracer tracer, const ef_wave *wave, ef_touch *touches) {
    for (size_t line = 0; line < wave->count; line++) {
        touches[line] = EF_NO_TOUCH;
    }
    trace_wave(&(job){tracer, wave, NULL, touches});
}
