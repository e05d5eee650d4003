// Many lines that walk through one grid, from cell to cell. Everything here is in cells.
#pragma once

#include "geometry/trace.h"

// A thicker line covers so many cells that batching gains nothing, so it is traced alone.
#define EF_WIDEST_WALK 4.0

// The walks that are still under way fill the first `count` slots.
typedef struct {
    float middle_x[EF_BATCH_SLOTS], middle_y[EF_BATCH_SLOTS];
    float direction_x[EF_BATCH_SLOTS], direction_y[EF_BATCH_SLOTS]; // Neither is ever zero.
    float half_length[EF_BATCH_SLOTS], radius[EF_BATCH_SLOTS];
    float stop[EF_BATCH_SLOTS]; // How far past the middle the walk must go.
    // How far the cell's far sides lie past the middle, along each axis in the way of travel.
    float exit_x[EF_BATCH_SLOTS], exit_y[EF_BATCH_SLOTS];
    float cell[EF_BATCH_SLOTS];
    int32_t row[EF_BATCH_SLOTS]; // Of the batch.
    int32_t packet[EF_BATCH_SLOTS];
    // The caller sets this to the cell's next packet, to 0 if it has no more, or to EF_WALK_OVER.
    int32_t next[EF_BATCH_SLOTS];
    size_t count;
    bool have_radius; // If not, `radius` is unset.
} ef_walks;

enum { EF_WALK_OVER = -1 };

// Starts a walk for each line of a padded selection that crosses the grid. Lines that are too
// large to walk go to `too_large` instead.
void ef_start_walks(const ef_grid *grid, const ef_rays *rays, const ef_selection *near,
                    ef_walks *walks, ef_selection *too_large);

// Moves each walk to its next packet, and drops those that are over.
void ef_advance_walks(const ef_grid *grid, ef_walks *walks);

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

// The lines at the next EF_WIDTH places of a padded list of rows.
EF_INLINE ef_wide_line ef_gather_rays(const ef_rays *rays, const int32_t *rows) {
    const double *starts[EF_WIDTH];
    const double *ends[EF_WIDTH];
    double radii[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        starts[lane] = ef_row(rays->start, (size_t)rows[lane]);
        ends[lane] = ef_row(rays->end, (size_t)rows[lane]);
        radii[lane] = rays->radius.data ? ef_at(rays->radius, (size_t)rows[lane]) : 0;
    }
    return (ef_wide_line){ef_gather2(starts, 0), ef_gather2(ends, 0), ef_wide_gather(radii, 1)};
}
