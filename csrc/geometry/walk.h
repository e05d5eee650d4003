// Many lines that walk through one grid, from cell to cell. Everything here is in cells.
#pragma once

#include "geometry/trace.h"

// Room to round a count up to whole wide numbers.
enum { EF_WALK_SLOTS = EF_RAY_BATCH_SIZE + EF_PACKET_SIZE };

// Some of a batch's lines.
typedef struct {
    size_t count;
    int32_t lines[EF_WALK_SLOTS];
} ef_selection;

// The walks that are still under way fill the first `count` slots.
typedef struct {
    float middle_x[EF_WALK_SLOTS], middle_y[EF_WALK_SLOTS];
    float direction_x[EF_WALK_SLOTS], direction_y[EF_WALK_SLOTS]; // Neither is ever zero.
    float half_length[EF_WALK_SLOTS];
    float stop[EF_WALK_SLOTS]; // How far past the middle the walk must go.
    float column[EF_WALK_SLOTS], row[EF_WALK_SLOTS];
    int32_t line[EF_WALK_SLOTS];
    // The packet to test. The tester replaces it with the cell's next one, 0 if the cell has no
    // more, or EF_WALK_OVER.
    int32_t packet[EF_WALK_SLOTS];
    size_t count;
} ef_walks;

enum { EF_WALK_OVER = -1 };

// Starts a walk for each line of a padded selection that crosses the grid. Lines that are too
// large to walk go to `too_large` instead.
void ef_start_walks(const ef_grid *grid, const ef_ray_batch *batch, const ef_selection *near,
                    ef_walks *walks, ef_selection *too_large);

// Moves each walk whose packet is 0 to its next cell, and drops those that are over.
void ef_advance_walks(const ef_grid *grid, ef_walks *walks);

EF_INLINE ef_packet_line ef_walking_line(const ef_walks *walks, size_t slot, float margin,
                                         unsigned against) {
    // Adding -0 changes nothing, so the compiler drops the radius.
    return (ef_packet_line){walks->middle_x[slot],
                            walks->middle_y[slot],
                            walks->direction_x[slot],
                            walks->direction_y[slot],
                            walks->half_length[slot],
                            -0.0F,
                            margin,
                            against};
}

// Ends a walk at a point on its line, given in the world's units.
EF_INLINE void ef_stop_walk_at(const ef_grid *grid, ef_walks *walks, size_t slot, ef_vec2 point) {
    ef_vec2 middle = {walks->middle_x[slot], walks->middle_y[slot]};
    ef_vec2 direction = {walks->direction_x[slot], walks->direction_y[slot]};
    walks->stop[slot] = (float)ef_dot(ef_sub(ef_to_cells(grid, point), middle), direction);
}

// Repeats the last entry of a list through a packet's worth of spare places.
EF_INLINE void ef_pad_list(int32_t *list, size_t count) {
    int32_t last = list[count - 1];
    for (size_t i = 0; i < EF_PACKET_SIZE; i++) {
        list[count + i] = last;
    }
}

// The lines at the next EF_WIDTH places of a padded list.
EF_INLINE ef_wide_line ef_load_lines(const ef_ray_batch *batch, const int32_t *lines) {
    const double *rows[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        rows[lane] = (const double *)&batch->lines[lines[lane]];
    }
    return (ef_wide_line){ef_gather2(rows, 0), ef_gather2(rows, 2), ef_splat(0)};
}
