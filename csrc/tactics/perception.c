#include "tactics/perception.h"

enum { CHUNK = 1024 };

static ef_cones cones_from_row(const ef_cones *cones, size_t row) {
    return (ef_cones){ef_from_row(cones->origin, row), ef_from_row(cones->facing, row),
                      ef_from_row(cones->fov, row), ef_from_row(cones->max_range, row)};
}

static ef_lines sight_lines(const ef_watch *watch, const ef_cones *eye, size_t row) {
    return (ef_lines){.start = ef_from_row(eye->origin, row),
                      .end = ef_from_row(watch->target, row),
                      .hulls = ef_from_row(watch->hulls, row),
                      .hull_count = watch->hull_count,
                      .against = EF_BLOCKS_SIGHT};
}

// Adds what the hull sees, without tracing a line to what the turret has seen already.
static void add_hull_sight(const ef_world *world, size_t rows, const ef_watch *watch, bool *seen) {
    for (size_t first = 0; first < rows; first += CHUNK) {
        size_t count = ef_min_size(CHUNK, rows - first);
        bool in_view[CHUNK];
        ef_cones cones = cones_from_row(&watch->hull, first);
        ef_lines lines = sight_lines(watch, &watch->hull, first);
        ef_in_cone(count, &cones, lines.end, in_view);
        for (size_t i = 0; i < count; i++) {
            in_view[i] &= !seen[first + i];
        }
        ef_keep_clear(world, count, &lines, in_view);
        for (size_t i = 0; i < count; i++) {
            seen[first + i] |= in_view[i];
        }
    }
}

static void listen(const ef_world *world, size_t rows, const ef_watch *watch, bool *heard) {
    const ef_column ears = watch->hull.origin;
    const ef_column target = watch->target;
    const ef_column hearing_range = watch->hearing_range;
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide2 offset = ef_wide2_sub(ef_load2(target, at), ef_load2(ears, at));
        ef_wide range = ef_load(hearing_range, at);
        ef_store_mask(heard, at, ef_wide2_dot(offset, offset) <= range * range);
    }
    if (watch->walls_stop_sound) {
        ef_lines lines = {.start = ears, .end = target, .against = EF_BLOCKS_SIGHT};
        ef_keep_clear(world, rows, &lines, heard);
    }
}

void ef_detect(const ef_world *world, size_t rows, const ef_watch *watch, bool *seen, bool *heard) {
    ef_in_cone(rows, &watch->turret, watch->target, seen);
    if (watch->turret.origin.data != watch->hull.origin.data ||
        watch->turret.origin.step != watch->hull.origin.step) {
        for (size_t row = 0; row < rows; row++) { // An absent tank sees nothing from any pivot.
            seen[row] &= !ef_is_absent(ef_at2(watch->hull.origin, row));
        }
    }
    ef_lines lines = sight_lines(watch, &watch->turret, 0);
    ef_keep_clear(world, rows, &lines, seen);
    if (watch->hull.facing.data) {
        add_hull_sight(world, rows, watch, seen);
    }
    listen(world, rows, watch, heard);
}
