#include "geometry/index.h"

#include <stdlib.h>

enum { SMALLEST_SPLIT = 24, DEEPEST_SPLIT = 48 };

// How much more company than in an even spread the average part may have in its cell.
#define MOST_CROWDING 3.0

#define SHORT_MOVE 0.5 // In cells.

typedef struct {
    const ef_part *parts;
    uint32_t *members;
    size_t count;
} share;

// Returns false if memory runs out.
static bool measure_crowding(const ef_grid *grid, share own, double *crowding) {
    uint32_t *centers = calloc(ef_cell_count(grid), sizeof *centers);
    if (!centers) {
        return false;
    }
    uint64_t company = 0;
    for (size_t i = 0; i < own.count; i++) {
        ef_vec2 at = ef_to_cells(grid, own.parts[own.members[i]].shape.center);
        int32_t cell =
            ef_cell_at(at.y, grid->rows) * grid->columns + ef_cell_at(at.x, grid->columns);
        company += 2 * (uint64_t)centers[cell]++;
    }
    free(centers);
    double if_even = (double)own.count / (double)ef_cell_count(grid);
    *crowding = (double)company / (double)own.count / (if_even + 1);
    return true;
}

// Cuts across the middle of the longer side, which parts a stray from the rest at once. Returns
// how many members come first.
static size_t halve(share own) {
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

// Every leaf can walk the lines that the root can.
static bool build(ef_index *node, share own, int depth, double walkable) {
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
           build(&node->halves[0], (share){own.parts, own.members, before}, depth + 1,
                 node->grid.walkable) &&
           build(&node->halves[1], (share){own.parts, own.members + before, own.count - before},
                 depth + 1, node->grid.walkable);
}

bool ef_build_index(ef_index *index, const ef_part *parts, size_t count) {
    *index = (ef_index){.grid = {.bounds = EF_EMPTY_BOUNDS, .walkable = EF_INF}};
    share all = {parts, malloc(ef_max_size(count, 1) * sizeof *all.members), 0};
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

EF_INLINE bool search_cell(const ef_grid *grid, int32_t cell, ef_packet_line line,
                           ef_search *search) {
    int32_t next = cell;
    do {
        const ef_packet *packet = &grid->packets[next];
        ef_verdict verdict = ef_test_packet(packet, line);
        for (unsigned near = verdict.near; near; near &= near - 1) {
            unsigned lane = ef_lowest_bit(near);
            if (!search->visit(search, ef_part_in(grid, next, lane), verdict.touched >> lane & 1)) {
                return false;
            }
        }
        next = packet->overflow;
    } while (next);
    return true;
}

// float32 sees only the stretch of the line that is near the grid, so its rounding stays small.
EF_INLINE ef_packet_line narrow_line(const ef_grid *grid, const ef_search *search, ef_sweep sweep,
                                     double enter, double leave, double fuzz) {
    ef_vec2 middle = ef_advance(sweep.start, sweep.delta, (enter + leave) / 2);
    ef_vec2 direction = ef_normalize(sweep.delta);
    double radius = search->line.radius * grid->cells_per_unit;
    return (ef_packet_line){
        (float)middle.x,
        (float)middle.y,
        (float)direction.x,
        (float)direction.y,
        (float)(ef_length(sweep.delta) * (leave - enter) / 2),
        (float)radius,
        (float)(grid->margin + 4 * EF_PACKET_ROUNDING * radius + 2 * fuzz * grid->cells_per_unit),
        search->against,
    };
}

EF_INLINE bool search_grid(const ef_grid *grid, ef_search *search, ef_packet_line line,
                           ef_sweep sweep) {
    double limit = search->limit;
    ef_cell_range rows = ef_sweep_rows(grid, &sweep, limit);
    // For a short move, working out each row's own columns would cost more than it saves.
    bool is_short = fabs(sweep.delta.x) < SHORT_MOVE;
    ef_cell_range all_columns = ef_cells_between(sweep.start.x, sweep.start.x + sweep.delta.x,
                                                 sweep.reach.x, grid->columns);
    for (int32_t y = rows.first; (rows.last - y) * rows.step >= 0; y += rows.step) {
        ef_cell_range columns = is_short ? all_columns : ef_sweep_columns(grid, &sweep, y, limit);
        for (int32_t x = columns.first; (columns.last - x) * columns.step >= 0; x += columns.step) {
            if (!search_cell(grid, y * grid->columns + x, line, search)) {
                return false;
            }
            if (search->limit < limit) {
                limit = search->limit;
                ef_vec2 stop = ef_advance(sweep.start, sweep.delta, limit);
                int32_t column = ef_cell_at(stop.x + columns.step * sweep.reach.x, grid->columns);
                columns.last = (columns.last - column) * columns.step > 0 ? column : columns.last;
                rows.last = ef_cell_at(stop.y + rows.step * sweep.reach.y, grid->rows);
            }
        }
    }
    return true;
}

bool ef_search_index(const ef_index *index, ef_search *search) {
    const ef_line *line = &search->line;
    const ef_grid *grid = &index->grid;
    double fuzz =
        EF_INDEX_FUZZ * (ef_max(ef_magnitude(line->start), ef_magnitude(line->end)) + line->radius);
    ef_bounds within_reach = ef_bounds_grow(grid->bounds, line->radius + fuzz);
    ef_bounds own = ef_bounds_between(line->start, line->end);
    ef_vec2 delta = ef_sub(line->end, line->start);
    bool is_within = ef_bounds_enclose(within_reach, own);
    if (!is_within && !ef_bounds_overlap(within_reach, own)) {
        return true;
    }
    if (index->halves) {
        return ef_search_index(&index->halves[0], search) &&
               ef_search_index(&index->halves[1], search);
    }
    double enter = 0;
    double leave = 1;
    if (!is_within) {
        ef_wide_span span =
            ef_clip_to_bounds(within_reach, ef_splat(0), ef_splat2(line->start), ef_splat2(delta));
        enter = ef_lane(span.enter, 0);
        leave = ef_lane(span.leave, 0);
    }
    double reach = (line->radius + fuzz) * grid->cells_per_unit;
    ef_sweep sweep = {
        ef_to_cells(grid, line->start), ef_scale(delta, grid->cells_per_unit), {reach, reach}};
    return enter > ef_min(leave, search->limit) ||
           search_grid(grid, search, narrow_line(grid, search, sweep, enter, leave, fuzz), sweep);
}
