#include "geometry/index.h"

#include <stdlib.h>

enum { SMALLEST_SPLIT = 24, DEEPEST_SPLIT = 48 };

// How much more company than in an even spread the average part may have in its cell.
#define MOST_CROWDING 3.0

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

static bool search_cell(const ef_grid *grid, int32_t cell, ef_packet_line line, ef_search *search) {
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
static ef_packet_line narrow_line(const ef_grid *grid, const ef_search *search, double enter,
                                  double leave, double fuzz) {
    double scale = grid->cells_per_unit;
    ef_vec2 delta = ef_scale(ef_sub(search->line.end, search->line.start), scale);
    ef_vec2 middle = ef_advance(ef_to_cells(grid, search->line.start), delta, (enter + leave) / 2);
    ef_vec2 direction = ef_normalize(delta);
    return (ef_packet_line){
        (float)middle.x,
        (float)middle.y,
        (float)direction.x,
        (float)direction.y,
        (float)(ef_length(delta) * (leave - enter) / 2),
        (float)(search->line.radius * scale),
        (float)(grid->margin + (4 * EF_PACKET_ROUNDING * search->line.radius + 2 * fuzz) * scale),
        search->against,
    };
}

static bool search_grid(const ef_grid *grid, ef_search *search, ef_packet_line line, double reach) {
    double cells = reach * grid->cells_per_unit;
    ef_sweep sweep = {ef_to_cells(grid, search->line.start),
                      ef_scale(ef_sub(search->line.end, search->line.start), grid->cells_per_unit),
                      {cells, cells}};
    double limit = search->limit;
    ef_cell_range rows = ef_sweep_rows(grid, &sweep, limit);
    for (int32_t y = rows.first; (rows.last - y) * rows.step >= 0; y += rows.step) {
        ef_cell_range columns = ef_sweep_columns(grid, &sweep, y, limit);
        for (int32_t x = columns.first; (columns.last - x) * columns.step >= 0; x += columns.step) {
            if (!search_cell(grid, y * grid->columns + x, line, search)) {
                return false;
            }
            if (search->limit < limit) {
                limit = search->limit;
                ef_vec2 stop = ef_advance(sweep.start, sweep.delta, limit);
                int32_t column = ef_cell_at(stop.x + columns.step * cells, grid->columns);
                columns.last = (columns.last - column) * columns.step > 0 ? column : columns.last;
                rows.last = ef_cell_at(stop.y + rows.step * cells, grid->rows);
            }
        }
    }
    return true;
}

bool ef_search_index(const ef_index *index, ef_search *search) {
    ef_line line = search->line;
    double fuzz =
        EF_INDEX_FUZZ * (ef_max(ef_magnitude(line.start), ef_magnitude(line.end)) + line.radius);
    ef_bounds within_reach = ef_bounds_grow(index->grid.bounds, line.radius + fuzz);
    if (!ef_bounds_overlap(within_reach, ef_bounds_between(line.start, line.end))) {
        return true;
    }
    if (index->halves) {
        return ef_search_index(&index->halves[0], search) &&
               ef_search_index(&index->halves[1], search);
    }
    ef_wide_span span = ef_clip_to_bounds(within_reach, ef_splat2(line.start),
                                          ef_splat2(ef_sub(line.end, line.start)));
    double enter = ef_lane(span.enter, 0);
    double leave = ef_lane(span.leave, 0);
    return enter > ef_min(leave, search->limit) ||
           search_grid(&index->grid, search, narrow_line(&index->grid, search, enter, leave, fuzz),
                       line.radius + fuzz);
}
