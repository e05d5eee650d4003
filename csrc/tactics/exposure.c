#include "tactics/exposure.h"

enum { CHUNK = 1024 };

// The pairs that start at one row and observer, and run either down the rows or along the group.
typedef struct {
    size_t row, observer, count;
    bool along_group;
} pairs;

// `size` is how many numbers each observer has in a row: none for what the whole row shares.
static ef_column column_for(pairs run, ef_column column, size_t size) {
    if (!column.data) {
        return column;
    }
    return (ef_column){ef_row(column, run.row) + run.observer * size,
                       run.along_group ? (ptrdiff_t)size : column.step};
}

static void look(const ef_world *world, const ef_lookout *lookout, pairs run, bool *seen) {
    static const double any_heading = 0;
    static const double full_turn = EF_TAU;
    const ef_cones *all = &lookout->observers;
    ef_cones cones = {column_for(run, all->origin, 2), ef_shared(&any_heading),
                      ef_shared(&full_turn), column_for(run, all->max_range, 1)};
    if (all->facing.data) {
        cones.facing = column_for(run, all->facing, 1);
        cones.fov = column_for(run, all->fov, 1);
    }
    ef_lines lines = {.start = cones.origin,
                      .end = column_for(run, lookout->point, 0),
                      .hulls = column_for(run, lookout->hulls, 0),
                      .hull_count = lookout->hull_count,
                      .against = lookout->against};
    ef_in_cone(run.count, &cones, lines.end, seen);
    ef_keep_clear(world, run.count, &lines, seen);
}

void ef_count_observers(const ef_world *world, size_t rows, const ef_lookout *lookout,
                        int64_t *counts) {
    memset(counts, 0, rows * sizeof *counts);
    // The longer axis fills the lanes.
    bool along_group = lookout->observer_count > rows;
    size_t longer = along_group ? lookout->observer_count : rows;
    size_t shorter = along_group ? rows : lookout->observer_count;
    for (size_t first = 0; first < longer; first += CHUNK) {
        for (size_t i = 0; i < shorter; i++) {
            pairs run = {along_group ? i : first, along_group ? first : i,
                         ef_min_size(CHUNK, longer - first), along_group};
            bool seen[CHUNK];
            look(world, lookout, run, seen);
            for (size_t j = 0; j < run.count; j++) {
                counts[run.row + (along_group ? 0 : j)] += seen[j];
            }
        }
    }
}
