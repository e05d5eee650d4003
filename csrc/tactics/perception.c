#include "tactics/perception.h"

// With fewer rows than SMALLEST_CROWD, picking out the near ones does not pay.
enum { CHUNK = 1024, SMALLEST_CROWD = 32 };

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

static void detect_rows(const ef_world *world, size_t rows, const ef_watch *watch, bool *seen,
                        bool *heard) {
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

static bool is_one_cone(const ef_cones *cones) {
    return !(cones->origin.step | cones->facing.step | cones->fov.step | cones->max_range.step);
}

static bool has_one_observer(const ef_watch *watch) {
    return is_one_cone(&watch->turret) && is_one_cone(&watch->hull) &&
           !(watch->hearing_range.step | watch->hulls.step);
}

// A little more than any of the one observer's senses reach from its hull's centre.
static double farthest_sense(const ef_watch *watch) {
    double to_pivot = ef_distance(ef_at2(watch->hull.origin, 0), ef_at2(watch->turret.origin, 0));
    double reach =
        ef_max(to_pivot + ef_at(watch->turret.max_range, 0), ef_at(watch->hearing_range, 0));
    if (watch->hull.facing.data) {
        reach = ef_max(ef_at(watch->hull.max_range, 0), reach);
    }
    return reach * (1 + 0x1p-40) + 1e-100;
}

// Lists the rows, of at most CHUNK, whose points are within reach of a centre. Returns how many.
EF_INLINE size_t list_within(size_t rows, ef_column points, ef_vec2 center, double reach,
                             uint16_t *list) {
    // Groups with nothing in reach are dropped first, without a branch.
    enum { GROUP = 16 };
    uint32_t groups[CHUNK / GROUP]; // The first row of each, shifted, over a bit for each row.
    size_t group_count = 0;
    size_t row = 0;
    for (; row + GROUP <= rows; row += GROUP) {
        unsigned within = 0;
        for (size_t i = 0; i < GROUP; i += EF_WIDTH) {
            ef_wide2 point = ef_load2(points, (ef_lanes){row + i, EF_WIDTH});
            ef_wide2 offset = ef_wide2_sub(point, ef_splat2(center));
            within |= ef_mask_bits(ef_wide2_dot(offset, offset) <= reach * reach) << i;
        }
        groups[group_count] = (uint32_t)row << GROUP | within;
        group_count += within != 0;
    }
    size_t count = 0;
    for (size_t i = 0; i < group_count; i++) {
        for (unsigned within = (uint16_t)groups[i]; within; within &= within - 1) {
            list[count++] = (uint16_t)((groups[i] >> GROUP) + ef_lowest_bit(within));
        }
    }
    for (; row < rows; row++) {
        list[count] = (uint16_t)row;
        count += ef_distance_squared(center, ef_at2(points, row)) <= reach * reach;
    }
    return count;
}

// On a large level most targets are out of every range, so only the others are looked at.
static void detect_near(const ef_world *world, size_t rows, ef_watch watch, bool *seen,
                        bool *heard) {
    uint16_t near[CHUNK];
    ef_vec2 center = ef_at2(watch.hull.origin, 0);
    double reach = farthest_sense(&watch);
    // Adjacent targets get a loop of their own, with constant addresses.
    size_t count = watch.target.step == 2
                       ? list_within(rows, (ef_column){watch.target.data, 2}, center, reach, near)
                       : list_within(rows, watch.target, center, reach, near);
    ef_vec2 targets[CHUNK];
    for (size_t i = 0; i < count; i++) {
        targets[i] = ef_at2(watch.target, near[i]);
    }
    watch.target = ef_points(targets);
    bool near_seen[CHUNK];
    bool near_heard[CHUNK];
    detect_rows(world, count, &watch, near_seen, near_heard);
    memset(seen, false, rows);
    memset(heard, false, rows);
    for (size_t i = 0; i < count; i++) {
        seen[near[i]] = near_seen[i];
        heard[near[i]] = near_heard[i];
    }
}

void ef_detect(const ef_world *world, size_t rows, const ef_watch *watch, bool *seen, bool *heard) {
    if (rows < SMALLEST_CROWD || !has_one_observer(watch)) {
        detect_rows(world, rows, watch, seen, heard);
        return;
    }
    for (size_t first = 0; first < rows; first += CHUNK) {
        ef_watch chunk = *watch;
        chunk.target = ef_from_row(watch->target, first);
        detect_near(world, ef_min_size(CHUNK, rows - first), chunk, seen + first, heard + first);
    }
}
