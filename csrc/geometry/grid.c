#include "geometry/grid.h"

#include <stdlib.h>

// Fuller cells overflow their packet too often, and emptier ones make walks longer.
#define PARTS_PER_CELL 5.5
// Limits memory: on average a part is listed in at most this many extra cells.
#define MOST_EXTRA_LISTINGS 15.0
#define WALKABLE_EXTENTS 64.0
#define CACHE_LINE 64

// The positive x for which a x^2 + b x = c.
static double solve(double a, double b, double c) {
    return c > 0 ? 2 * c / (b + sqrt(b * b + 4 * a * c)) : 0;
}

// A convex part is expected to meet (area + girth * s + s^2) / s^2 cells of size s, where its
// girth is the width plus the height of its bounds.
static double choose_cell_size(ef_vec2 extent, double area, double girth, double count) {
    double well_filled = solve(count, girth, PARTS_PER_CELL * extent.x * extent.y - area);
    double spare = MOST_EXTRA_LISTINGS * count;
    double affordable = (girth + sqrt(girth * girth + 4 * spare * area)) / (2 * spare);
    double along_a_strip = ef_magnitude(extent) * (PARTS_PER_CELL / 2) / count;
    return ef_max(well_filled, ef_max(affordable, along_a_strip));
}

bool ef_plan_grid(ef_grid *grid, const ef_part *parts, const uint32_t *members, size_t count,
                  double least_walkable) {
    ef_bounds bounds = EF_EMPTY_BOUNDS;
    double area = 0;
    double girth = 0;
    for (size_t i = 0; i < count; i++) {
        const ef_shape *shape = &parts[members[i]].shape;
        ef_bounds own = ef_shape_bounds(shape);
        bounds = ef_bounds_union(bounds, own);
        area += 4 * (shape->half.x + shape->radius) * (shape->half.y + shape->radius);
        girth += own.high.x - own.low.x + own.high.y - own.low.y;
    }
    double magnitude = ef_max(ef_magnitude(bounds.low), ef_magnitude(bounds.high));
    double walkable = WALKABLE_EXTENTS * ef_magnitude(ef_sub(bounds.high, bounds.low));
    walkable = ef_max(ef_max(walkable, 2 * magnitude), least_walkable);
    // The floor keeps a radius, in cells, in float32.
    double fuzz = EF_INDEX_FUZZ * walkable + 1e-20;
    bounds = ef_bounds_grow(bounds, fuzz);
    ef_vec2 extent = ef_sub(bounds.high, bounds.low);

    double wanted =
        ef_max(choose_cell_size(extent, area, girth, (double)count), 4 * fuzz / EF_CELL_PADDING);
    double cell_size = ef_max(wanted, ef_magnitude(extent) / (EF_MAX_GRID_SIDE - 1));
    *grid = (ef_grid){
        .bounds = bounds,
        .cells_per_unit = 1 / cell_size,
        .margin = (EF_PACKET_ROUNDING * ef_magnitude(extent) + 4 * fuzz) / cell_size,
        .walkable = walkable,
        .columns = (int32_t)(extent.x / cell_size + EF_CELL_PADDING) + 1,
        .rows = (int32_t)(extent.y / cell_size + EF_CELL_PADDING) + 1,
    };
    return cell_size == wanted;
}

// A sweep that covers the shape: along its longer side, and wide enough for the other.
static ef_sweep cover(const ef_grid *grid, const ef_shape *shape) {
    bool lengthwise = shape->half.x >= shape->half.y;
    ef_vec2 along = lengthwise ? shape->axis : ef_perpendicular(shape->axis);
    double half_long = ef_max(shape->half.x, shape->half.y) * grid->cells_per_unit;
    double half_short = ef_min(shape->half.x, shape->half.y) * grid->cells_per_unit;
    double around = shape->radius * grid->cells_per_unit + EF_CELL_PADDING;
    return (ef_sweep){
        ef_advance(ef_to_cells(grid, shape->center), along, -half_long),
        ef_scale(along, 2 * half_long),
        {fabs(along.y) * half_short + around, fabs(along.x) * half_short + around},
    };
}

static void write_lane(ef_grid *grid, size_t cell, uint32_t place, const ef_part *parts,
                       uint32_t index) {
    // A cell's overflow packets are adjacent.
    uint32_t depth = place / EF_PACKET_SIZE;
    size_t number = depth ? (size_t)grid->packets[cell].overflow + depth - 1 : cell;
    ef_packet *packet = &grid->packets[number];
    uint32_t lane = place % EF_PACKET_SIZE;
    const ef_shape *shape = &parts[index].shape;
    ef_vec2 center = ef_to_cells(grid, shape->center);
    packet->center_x[lane] = (float)center.x;
    packet->center_y[lane] = (float)center.y;
    packet->axis_x[lane] = (float)shape->axis.x;
    packet->axis_y[lane] = (float)shape->axis.y;
    packet->half_x[lane] = (float)(shape->half.x * grid->cells_per_unit);
    packet->half_y[lane] = (float)(shape->half.y * grid->cells_per_unit);
    packet->radius[lane] = (float)(shape->radius * grid->cells_per_unit);
    packet->reach[lane] = (float)((ef_length(shape->half) + shape->radius) * grid->cells_per_unit);
    for (unsigned against = 0; against <= EF_BLOCKS_ALL; against++) {
        packet->blocking[against] |= (uint8_t)(((parts[index].blocks & against) != 0) << lane);
    }
    packet->parts[lane] = index;
}

// Counts each cell's parts, and once the grid has packets also writes them.
static void list_parts(ef_grid *grid, const ef_part *parts, const uint32_t *members, size_t count,
                       uint32_t *listed) {
    for (size_t i = 0; i < count; i++) {
        ef_sweep sweep = cover(grid, &parts[members[i]].shape);
        ef_cell_range rows = ef_sweep_rows(grid, &sweep, 1);
        for (int32_t y = rows.first; y != rows.last + rows.step; y += rows.step) {
            ef_cell_range columns = ef_sweep_columns(grid, &sweep, y, 1);
            for (int32_t x = columns.first; x != columns.last + columns.step; x += columns.step) {
                size_t cell = (size_t)y * (size_t)grid->columns + (size_t)x;
                if (grid->packets) {
                    write_lane(grid, cell, listed[cell], parts, members[i]);
                }
                listed[cell]++;
            }
        }
    }
}

static size_t overflow_packets(uint32_t listed) {
    return listed ? (listed - 1) / EF_PACKET_SIZE : 0;
}

static bool allocate_packets(ef_grid *grid, const uint32_t *listed) {
    size_t cells = ef_cell_count(grid);
    size_t total = cells;
    for (size_t cell = 0; cell < cells; cell++) {
        total += overflow_packets(listed[cell]);
    }
    char *memory = total > INT32_MAX ? NULL : calloc(1, CACHE_LINE + total * sizeof(ef_packet));
    if (!memory) {
        return false;
    }
    grid->memory = memory;
    grid->packets = (ef_packet *)(memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE));
    size_t next = cells;
    for (size_t cell = 0; cell < cells; cell++) {
        size_t packet = cell;
        for (size_t more = overflow_packets(listed[cell]); more > 0; more--) {
            grid->packets[packet].overflow = (int32_t)next;
            packet = next++;
        }
    }
    return true;
}

bool ef_fill_grid(ef_grid *grid, const ef_part *parts, const uint32_t *members, size_t count) {
    uint32_t *listed = calloc(ef_cell_count(grid), sizeof *listed);
    if (!listed) {
        return false;
    }
    list_parts(grid, parts, members, count, listed);
    bool allocated = allocate_packets(grid, listed);
    if (allocated) {
        memset(listed, 0, ef_cell_count(grid) * sizeof *listed);
        list_parts(grid, parts, members, count, listed);
    }
    free(listed);
    return allocated;
}
