#include "geometry/index.h"

#include <stdlib.h>

enum { SMALLEST_SPLIT = 24, DEEPEST_SPLIT = 48 };

// A node splits if its parts share cells this many times more than evenly spread parts would.
#define MOST_CROWDING 3.0

typedef struct {
    const ef_part *parts;
    uint32_t *members;
    size_t count;
} subset;

// Returns false if memory runs out.
static bool measure_crowding(const ef_grid *grid, subset own, double *crowding) {
    uint32_t *centers = calloc(ef_cell_count(grid), sizeof *centers);
    if (!centers) {
        return false;
    }
    uint64_t pairs = 0;
    for (size_t i = 0; i < own.count; i++) {
        ef_vec2 at = ef_to_cells(grid, own.parts[own.members[i]].shape.center);
        int32_t cell =
            ef_cell_at(at.y, grid->rows) * grid->columns + ef_cell_at(at.x, grid->columns);
        pairs += 2 * (uint64_t)centers[cell]++;
    }
    free(centers);
    double if_even = (double)own.count / (double)ef_cell_count(grid);
    *crowding = (double)pairs / (double)own.count / (if_even + 1);
    return true;
}

// Partitions the members at the middle of the longer side, which splits off an outlier in one step.
// Returns the size of the first half.
static size_t halve(subset own) {
    ef_bounds centers = EF_EMPTY_BOUNDS;
    for (size_t i = 0; i < own.count; i++) {
        ef_vec2 center = own.parts[own.members[i]].shape.center;
        centers = ef_bounds_union(centers, (ef_bounds){center, center});
    }
    ef_vec2 extent = ef_sub(centers.high, centers.low);
    ef_vec2 axis = extent.x >= extent.y ? (ef_vec2){1, 0} : (ef_vec2){0, 1};
    double cut = ef_dot(ef_lerp(centers.low, centers.high, 0.5), axis);
    size_t before = 0;
    for (size_t i = 0; i < own.count; i++) {
        uint32_t member = own.members[i];
        if (ef_dot(own.parts[member].shape.center, axis) < cut) {
            own.members[i] = own.members[before];
            own.members[before++] = member;
        }
    }
    return before;
}

// `walkable` is passed down, so that every leaf accepts the lines that the root does.
static bool build(ef_index *node, subset own, int depth, double walkable) {
    bool fits = ef_plan_grid(&node->grid, own.parts, own.members, own.count, walkable);
    size_t before = 0;
    if (own.count >= SMALLEST_SPLIT && depth < DEEPEST_SPLIT) {
        double crowding = 0;
        if (!measure_crowding(&node->grid, own, &crowding)) {
            return false;
        }
        before = !fits || crowding > MOST_CROWDING ? halve(own) : 0;
    }
    if (before == 0 || before == own.count) {
        return ef_fill_grid(&node->grid, own.parts, own.members, own.count);
    }
    node->halves = calloc(2, sizeof *node->halves);
    return node->halves &&
           build(&node->halves[0], (subset){own.parts, own.members, before}, depth + 1,
                 node->grid.walkable) &&
           build(&node->halves[1], (subset){own.parts, own.members + before, own.count - before},
                 depth + 1, node->grid.walkable);
}

bool ef_build_index(ef_index *index, const ef_part *parts, size_t count) {
    *index = (ef_index){.grid = {.bounds = EF_EMPTY_BOUNDS, .walkable = EF_INF}};
    subset all = {parts, malloc(ef_max_size(count, 1) * sizeof *all.members), 0};
    if (!all.members) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        all.members[all.count] = i;
        all.count += parts[i].blocks != 0;
    }
    bool built = all.count == 0 || build(index, all, 0, 0);
    free(all.members);
    return built;
}

void ef_free_index(ef_index *index) {
    if (index->halves) {
        ef_free_index(&index->halves[0]);
        ef_free_index(&index->halves[1]);
    }
    free(index->halves);
    free(index->grid.memory);
}

EF_INLINE bool search_packet(const ef_grid *grid, int32_t packet, ef_packet_line line,
                             ef_search *search) {
    ef_verdict verdict = ef_test_packet(&grid->packets[packet], line);
    for (unsigned near = verdict.near; near; near &= near - 1) {
        unsigned lane = ef_lowest_bit(near);
        if (!search->visit(search, ef_part_in(grid, packet, lane), verdict.touched >> lane & 1)) {
            return false;
        }
    }
    return true;
}

EF_INLINE bool search_cell(const ef_grid *grid, int32_t packet, ef_packet_line line,
                           ef_search *search) {
    do {
        if (!search_packet(grid, packet, line, search)) {
            return false;
        }
        packet = grid->packets[packet].overflow;
    } while (packet);
    return true;
}

// `half` runs from the middle to the end, in cells.
EF_INLINE ef_packet_line narrow_line(const ef_grid *grid, const ef_search *search, ef_vec2 middle,
                                     ef_vec2 half) {
    float half_x = (float)(half.x + copysign(EF_LEAST_TRAVEL, half.x));
    float half_y = (float)half.y;
    double radius = search->line.radius * grid->cells_per_unit;
    return (ef_packet_line){
        (float)middle.x,
        (float)middle.y,
        half_x,
        half_y,
        1,
        (float)radius,
        (float)(grid->margin + 4 * EF_PACKET_ROUNDING * radius),
        search->against,
        sqrtf(half_x * half_x + half_y * half_y),
    };
}

EF_INLINE bool search_rows(const ef_grid *grid, ef_search *search, ef_packet_line line,
                           const ef_sweep *sweep) {
    double limit = search->limit;
    ef_cell_range rows = ef_sweep_rows(grid, sweep, limit);
    for (int32_t y = rows.first; (rows.last - y) * rows.step >= 0; y += rows.step) {
        ef_cell_range columns = ef_sweep_columns(grid, sweep, y, limit);
        for (int32_t x = columns.first; (columns.last - x) * columns.step >= 0; x += columns.step) {
            if (!search_cell(grid, y * grid->columns + x, line, search)) {
                return false;
            }
            if (search->limit < limit) {
                limit = search->limit;
                ef_vec2 stop = ef_advance(sweep->start, sweep->delta, limit);
                int32_t column = ef_cell_at(stop.x + columns.step * sweep->reach.x, grid->columns);
                columns.last = (columns.last - column) * columns.step > 0 ? column : columns.last;
                rows.last = ef_cell_at(stop.y + rows.step * sweep->reach.y, grid->rows);
            }
        }
    }
    return true;
}

// Searches a block of at most two cells by two, which holds most short lines. The cells and their
// overflow packets are listed without branching, so only one loop's end is unpredictable.
EF_INLINE bool search_block(const ef_grid *grid, ef_search *search, ef_packet_line line,
                            int32_t first, bool is_wide, bool is_tall) {
    int32_t packets[4] = {first, first + 1};
    size_t count = 1 + is_wide;
    packets[count] = first + grid->columns;
    packets[count + 1] = first + grid->columns + 1;
    count <<= is_tall;
    while (count > 0) {
        int32_t packet = packets[--count];
        packets[count] = grid->packets[packet].overflow;
        count += packets[count] != 0;
        if (!search_packet(grid, packet, line, search)) {
            return false;
        }
    }
    return true;
}

EF_INLINE ef_sweep sweep_of(const ef_grid *grid, const ef_line *line, double fuzz) {
    double reach = (line->radius + fuzz) * grid->cells_per_unit;
    ef_vec2 delta = ef_scale(ef_sub(line->end, line->start), grid->cells_per_unit);
    return (ef_sweep){ef_to_cells(grid, line->start), delta, {reach, reach}};
}

// The general case: a branch node, or a line that leaves the grid and may be of any size.
static bool search_widely(const ef_index *index, ef_search *search) {
    const ef_line *line = &search->line;
    const ef_grid *grid = &index->grid;
    double fuzz =
        EF_INDEX_FUZZ * (ef_max(ef_magnitude(line->start), ef_magnitude(line->end)) + line->radius);
    ef_bounds within_reach = ef_bounds_grow(grid->bounds, line->radius + fuzz);
    if (!ef_bounds_overlap(within_reach, ef_bounds_between(line->start, line->end))) {
        return true;
    }
    if (index->halves) {
        return ef_search_index(&index->halves[0], search) &&
               ef_search_index(&index->halves[1], search);
    }
    // float32 sees only the stretch of the line that is near the grid, so its rounding stays small.
    ef_wide_span span = ef_clip_to_bounds(within_reach, ef_splat(0), ef_splat2(line->start),
                                          ef_splat2(ef_sub(line->end, line->start)));
    double enter = ef_lane(span.enter, 0);
    double leave = ef_lane(span.leave, 0);
    ef_sweep sweep = sweep_of(grid, line, fuzz);
    // A huge radius makes even that stretch too long to square, so the direction is a unit vector.
    ef_packet_line narrow =
        narrow_line(grid, search, ef_advance(sweep.start, sweep.delta, (enter + leave) / 2),
                    ef_normalize(sweep.delta));
    narrow.half_length = (float)(ef_length(sweep.delta) * (leave - enter) / 2);
    narrow.margin += (float)(2 * fuzz * grid->cells_per_unit);
    return enter > ef_min(leave, search->limit) || search_rows(grid, search, narrow, &sweep);
}

// The cells along one axis that a line within the grid may touch.
EF_INLINE ef_cell_range cells_along(ef_wide start, ef_wide end, double reach, int32_t count) {
    int32_t first = (int32_t)ef_lane(ef_wide_min(start, end) - reach, 0);
    int32_t last = (int32_t)ef_lane(ef_wide_max(start, end) + reach, 0);
    return (ef_cell_range){first > 0 ? first : 0, last < count ? last : count - 1, 1};
}

// A line's way from cell to cell along one axis, in fixed point. Odd numbers keep its ends off the
// cells' sides, so that a walk finishes in the last cell whichever way it breaks a tie.
typedef struct {
    int32_t travel, to_exit; // Without a sign: the whole way, and the way out of the first cell.
    int32_t first, step;
} axis_walk;

enum { CELL_BITS = 16 };

EF_INLINE axis_walk walk_along(double start, double end) {
    int32_t from = (int32_t)(start * (1 << CELL_BITS)) | 1;
    int32_t to = (int32_t)(end * (1 << CELL_BITS)) | 1;
    int32_t step = (to - from) >> 31 | 1;
    return (axis_walk){(to - from) * step, -step * from & ((1 << CELL_BITS) - 1), from >> CELL_BITS,
                       step};
}

// How many steps the line takes up to a fraction of its length.
EF_INLINE int32_t steps_within(axis_walk axis, double fraction) {
    return ((int32_t)(fraction * axis.travel) + (1 << CELL_BITS) - axis.to_exit) >> CELL_BITS;
}

// Searches along a line with no radius. It tests a few packets before it looks at what they found,
// which costs less than a branch on each.
EF_INLINE bool search_thinly(const ef_grid *grid, ef_search *search, ef_packet_line line,
                             axis_walk x, axis_walk y) {
    enum { RUN = 4 };
    const int32_t run = search->ends_at_touch ? RUN : RUN / 2; // A visit may shorten the line.
    const int32_t row_step = y.step * grid->columns;
    // It is negative if the line crosses into the next column before the next row.
    int32_t lead =
        (int32_t)(((int64_t)x.to_exit * y.travel - (int64_t)y.to_exit * x.travel) >> CELL_BITS);
    int32_t cell = y.first * grid->columns + x.first;
    int32_t cells = steps_within(x, 1) + steps_within(y, 1) + 1;
    const ef_packet *packets = grid->packets;
    for (int32_t packet = cell, done = 0; done < cells;) {
        int32_t tested[RUN];
        uint32_t near = 0; // A byte for each packet.
        uint32_t touched = 0;
        unsigned shift = 0;
        do {
            ef_verdict verdict = ef_test_packet(&packets[packet], line);
            near |= verdict.near << shift;
            touched |= verdict.touched << shift;
            tested[shift / EF_PACKET_SIZE] = packet;
            shift += EF_PACKET_SIZE;
            int32_t overflow = packets[packet].overflow;
            int32_t leaves = (overflow - 1) >> 31;
            cell += (row_step + ((x.step - row_step) & lead >> 31)) & leaves;
            lead += (((x.travel + y.travel) & lead >> 31) - x.travel) & leaves;
            done -= leaves;
            packet = overflow | (cell & leaves);
        } while (((done - cells) & ((int32_t)shift - run * EF_PACKET_SIZE)) < 0);
        // One branch, which is nearly always taken, serves both answers.
        bool is_ended = search->ends_at_touch & ((near & touched) != 0);
        uint32_t unfinished = near | (uint32_t)(cells - done);
        if (!(unfinished & ((uint32_t)is_ended - 1))) {
            return !is_ended;
        }
        for (; near; near &= near - 1) {
            unsigned bit = ef_lowest_bit(near);
            uint32_t part = ef_part_in(grid, tested[bit / EF_PACKET_SIZE], bit % EF_PACKET_SIZE);
            if (!search->visit(search, part, touched >> bit & 1)) {
                return false;
            }
        }
        cells = steps_within(x, search->limit) + steps_within(y, search->limit) + 1;
    }
    return true;
}

bool ef_search_index(const ef_index *index, ef_search *search) {
    const ef_grid *grid = &index->grid;
    // Splatting reads x and y separately. One 16-byte load would stall on the caller's two recent
    // 8-byte stores (a store-forwarding stall).
    const ef_wide2 low = ef_splat2(grid->bounds.low);
    ef_wide2 start = ef_splat2(search->line.start);
    ef_wide2 end = ef_splat2(search->line.end);
    if (!grid->packets ||
        ef_any((ef_wide_min(start.x, end.x) < low.x) | (ef_wide_min(start.y, end.y) < low.y) |
               (ef_wide_max(start.x, end.x) > grid->bounds.high.x) |
               (ef_wide_max(start.y, end.y) > grid->bounds.high.y))) {
        return search_widely(index, search);
    }
    // Within its bounds, a grid's own margin and padding allow for the slack of the exact test.
    const double scale = grid->cells_per_unit;
    start = (ef_wide2){(start.x - low.x) * scale, (start.y - low.y) * scale};
    end = (ef_wide2){(end.x - low.x) * scale, (end.y - low.y) * scale};
    ef_wide2 half = {0.5 * (end.x - start.x), 0.5 * (end.y - start.y)};
    ef_wide2 middle = {start.x + half.x, start.y + half.y};
    ef_packet_line narrow = narrow_line(grid, search, ef_lane2(middle, 0), ef_lane2(half, 0));
    if (search->line.radius == 0) {
        return search_thinly(grid, search, narrow,
                             walk_along(ef_lane(start.x, 0), ef_lane(end.x, 0)),
                             walk_along(ef_lane(start.y, 0), ef_lane(end.y, 0)));
    }
    double reach = ef_min(search->line.radius * scale, EF_MAX_GRID_SIDE);
    ef_cell_range columns = cells_along(start.x, end.x, reach, grid->columns);
    ef_cell_range rows = cells_along(start.y, end.y, reach, grid->rows);
    if (((columns.last - columns.first) | (rows.last - rows.first)) > 1) {
        ef_sweep sweep = sweep_of(grid, &search->line, 0);
        return search_rows(grid, search, narrow, &sweep);
    }
    return search_block(grid, search, narrow, rows.first * grid->columns + columns.first,
                        columns.last > columns.first, rows.last > rows.first);
}
