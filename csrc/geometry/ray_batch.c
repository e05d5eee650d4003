// Walks a batch of lines through a grid together, one packet each in every round.
//
// One line at a time, nearly every step ends in a branch that the processor cannot predict. Here
// a round has no branch that depends on a line: one loop tests the packets, the few lines that met
// something are tested exactly, and all step on together.
#include "geometry/walk.h"

// Exactly one of `blocked` and `touches` is set.
typedef struct {
    ef_tracer tracer;
    const ef_ray_batch *batch;
    bool *blocked;
    ef_touch *touches;
} job;

// The lanes of a packet that are near a line, and have yet to be settled.
typedef struct {
    int32_t packet;
    uint8_t slot, near, touched;
} encounter;

_Static_assert(EF_RAY_BATCH_SIZE <= 256, "a slot must fit in a byte");

static ef_line line_of(const ef_ray_batch *batch, int32_t line) {
    return (ef_line){batch->lines[line].start, batch->lines[line].end, 0};
}

// Returns how many lines met something.
static size_t test_packets(const ef_grid *grid, unsigned against, ef_walks *walks, encounter *met) {
    const ef_packet *packets = grid->packets;
    const float margin = (float)grid->margin;
    size_t count = 0;
    for (size_t slot = 0, total = walks->count; slot < total; slot++) {
        int32_t packet = walks->packet[slot];
        ef_verdict verdict =
            ef_test_packet(&packets[packet], ef_walking_line(walks, slot, margin, against));
        walks->packet[slot] = packets[packet].overflow;
        met[count] =
            (encounter){packet, (uint8_t)slot, (uint8_t)verdict.near, (uint8_t)verdict.touched};
        count += verdict.near != 0;
    }
    return count;
}

static bool touches_exactly(const job *work, const ef_grid *grid, int32_t line, encounter met) {
    for (unsigned lanes = met.near; lanes; lanes &= lanes - 1) {
        uint32_t part = ef_part_in(grid, met.packet, ef_lowest_bit(lanes));
        if (ef_line_touches(&work->tracer.parts[part].shape, line_of(work->batch, line))) {
            return true;
        }
    }
    return false;
}

static void settle_any(const job *work, const ef_grid *grid, ef_walks *walks, const encounter *met,
                       size_t count) {
    bool *blocked = work->blocked;
    for (size_t i = 0; i < count; i++) {
        int32_t line = walks->line[met[i].slot];
        if (met[i].touched || touches_exactly(work, grid, line, met[i])) {
            walks->packet[met[i].slot] = EF_WALK_OVER;
            blocked[line] = true;
        }
    }
}

// Pairs of a line and a part, and where they first touch.
typedef struct {
    int32_t lines[EF_WALK_SLOTS], parts[EF_WALK_SLOTS];
    double fraction[EF_WALK_SLOTS];
    ef_vec2 normal[EF_WALK_SLOTS];
} casts;

static void cast_all(const job *work, casts *all, size_t count) {
    ef_pad_list(all->lines, count);
    ef_pad_list(all->parts, count);
    for (size_t i = 0; i < count; i += EF_WIDTH) {
        const double *rows[EF_WIDTH];
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            rows[lane] = (const double *)&work->tracer.parts[all->parts[i + lane]].shape;
        }
        ef_wide_shape shapes = {ef_gather2(rows, 0), ef_gather2(rows, 2), ef_gather2(rows, 4),
                                ef_gather2(rows, 5).y};
        ef_wide_contact collision =
            ef_wide_first_contact(shapes, ef_load_lines(work->batch, all->lines + i));
        *(ef_wide *)(all->fraction + i) = collision.fraction;
        ef_wide_zip(&all->normal[i].x, collision.normal.x, collision.normal.y);
    }
}

// Settles the lowest lane of each encounter, and returns how many have lanes left.
static size_t settle_first(const job *work, const ef_grid *grid, ef_walks *walks, encounter *met,
                           size_t count) {
    casts all;
    for (size_t i = 0; i < count; i++) {
        all.lines[i] = walks->line[met[i].slot];
        all.parts[i] = (int32_t)ef_part_in(grid, met[i].packet, ef_lowest_bit(met[i].near));
    }
    cast_all(work, &all, count);

    uint8_t earlier[EF_RAY_BATCH_SIZE] = {0};
    size_t earlier_count = 0;
    for (size_t i = 0; i < count; i++) {
        earlier[earlier_count] = (uint8_t)i;
        earlier_count +=
            ef_comes_first(all.fraction[i], (uint32_t)all.parts[i], &work->touches[all.lines[i]]);
    }
    for (size_t k = 0; k < earlier_count; k++) {
        size_t i = earlier[k];
        ef_touch touch = {{all.fraction[i], all.normal[i]}, (uint32_t)all.parts[i]};
        ef_line line = line_of(work->batch, all.lines[i]);
        if ((met[i].touched >> ef_lowest_bit(met[i].near) & 1) ||
            ef_line_touches(&work->tracer.parts[touch.part].shape, line)) {
            work->touches[all.lines[i]] = touch;
            ef_stop_walk_at(grid, walks, met[i].slot,
                            ef_lerp(line.start, line.end, all.fraction[i]));
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned lanes_left = met[i].near & (met[i].near - 1U);
        met[kept] = met[i];
        met[kept].near = (uint8_t)lanes_left;
        kept += lanes_left != 0;
    }
    return kept;
}

static void trace_leaf(const job *work, const ef_index *leaf, const ef_selection *near) {
    const ef_grid *grid = &leaf->grid;
    ef_walks walks;
    ef_selection too_large;
    ef_start_walks(grid, work->batch, near, &walks, &too_large);
    for (; walks.count > 0; ef_advance_walks(grid, &walks)) {
        encounter met[EF_RAY_BATCH_SIZE];
        size_t count = test_packets(grid, work->tracer.against, &walks, met);
        if (!work->touches) {
            settle_any(work, grid, &walks, met, count);
        }
        while (work->touches && count > 0) {
            count = settle_first(work, grid, &walks, met, count);
        }
    }
    ef_tracer alone = {leaf, work->tracer.parts, work->tracer.against};
    for (size_t i = 0; i < too_large.count; i++) {
        int32_t line = too_large.lines[i];
        if (work->touches) {
            ef_trace_first(alone, line_of(work->batch, line), &work->touches[line]);
        } else {
            work->blocked[line] = ef_trace_any(alone, line_of(work->batch, line));
        }
    }
}

// Keeps the candidates whose bounds reach a node's, and which are not blocked already.
static void select_near(const job *work, ef_bounds bounds, const ef_selection *candidates,
                        ef_selection *near) {
    const size_t total = candidates->count;
    size_t count = 0;
    for (size_t i = 0; i < total; i += EF_WIDTH) {
        ef_wide_line line = ef_load_lines(work->batch, candidates->lines + i);
        ef_wide gap_x = ef_wide_max(ef_wide_min(line.start.x, line.end.x) - bounds.high.x,
                                    bounds.low.x - ef_wide_max(line.start.x, line.end.x));
        ef_wide gap_y = ef_wide_max(ef_wide_min(line.start.y, line.end.y) - bounds.high.y,
                                    bounds.low.y - ef_wide_max(line.start.y, line.end.y));
        ef_wide fuzz = EF_INDEX_FUZZ * ef_wide_line_magnitude(line);
        unsigned reaching = ef_mask_bits(ef_wide_max(gap_x, gap_y) <= fuzz);
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            int32_t index = candidates->lines[i + lane];
            near->lines[count] = index;
            count +=
                reaching >> lane & (i + lane < total) & !(work->blocked && work->blocked[index]);
        }
    }
    near->count = count;
}

static void trace_node(const job *work, const ef_index *node, ef_selection *lines) {
    if (lines->count == 0) {
        return;
    }
    ef_pad_list(lines->lines, lines->count);
    if (node->grid.packets) {
        trace_leaf(work, node, lines);
    }
    for (int half = 0; node->halves && half < 2; half++) {
        ef_selection near;
        select_near(work, node->halves[half].grid.bounds, lines, &near);
        trace_node(work, &node->halves[half], &near);
    }
}

static void trace_batch(const job *work) {
    ef_selection all;
    all.count = work->batch->count;
    for (size_t line = 0; line < all.count; line++) {
        all.lines[line] = (int32_t)line;
    }
    trace_node(work, work->tracer.index, &all);
}

void ef_trace_batch_any(ef_tracer tracer, const ef_ray_batch *batch, bool *blocked) {
    memset(blocked, 0, batch->count * sizeof *blocked);
    trace_batch(&(job){tracer, batch, blocked, NULL});
}

void ef_trace_batch_first(ef_tracer tracer, const ef_ray_batch *batch, ef_touch *touches) {
    for (size_t line = 0; line < batch->count; line++) {
        touches[line] = EF_NO_TOUCH;
    }
    trace_batch(&(job){tracer, batch, NULL, touches});
}
