#include "tactics/perception.h"

#include "geometry/point_index.h"

// What each sense would find if nothing were in the way.
typedef struct {
    bool turret[EF_POINT_INDEX_SIZE], hull[EF_POINT_INDEX_SIZE], heard[EF_POINT_INDEX_SIZE];
} senses;

// With a `step` of 1 the column continues from that row. With 0 it repeats that row.
EF_INLINE ef_column column_from(ef_column column, size_t row, ptrdiff_t step) {
    return (ef_column){ef_from_row(column, row).data, column.step * step};
}

EF_INLINE ef_cones cones_from(const ef_cones *cones, size_t row, ptrdiff_t step) {
    return (ef_cones){column_from(cones->origin, row, step), column_from(cones->facing, row, step),
                      column_from(cones->fov, row, step), column_from(cones->max_range, row, step)};
}

// Moves the observers' columns on to a row, and leaves the targets and hulls.
EF_INLINE ef_detection_query observers_from(const ef_detection_query *query, size_t row,
                                            ptrdiff_t step) {
    ef_detection_query moved = *query;
    moved.turret = cones_from(&query->turret, row, step);
    moved.hull = cones_from(&query->hull, row, step);
    moved.hearing_range = column_from(query->hearing_range, row, step);
    return moved;
}

static void sense(size_t rows, const ef_detection_query *query, senses *found) {
    const ef_column center = query->hull.origin;
    const ef_column target = query->target;
    const ef_column hearing_range = query->hearing_range;
    ef_in_cone(rows, &query->turret, target, found->turret);
    if (query->turret.origin.data != center.data || query->turret.origin.step != center.step) {
        for (size_t row = 0; row < rows; row++) { // An absent tank sees nothing from any pivot.
            found->turret[row] &= !ef_is_absent(ef_at2(center, row));
        }
    }
    if (query->hull.facing.data) {
        ef_in_cone(rows, &query->hull, target, found->hull);
    } else {
        memset(found->hull, false, rows);
    }
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide2 offset = ef_wide2_sub(ef_load2(target, at), ef_load2(center, at));
        ef_wide range = ef_load(hearing_range, at);
        ef_store_mask(found->heard, at, ef_wide2_dot(offset, offset) <= range * range);
    }
}

// Drops what obstacles hide. Afterwards `turret` holds all that the turret or the hull sees.
static void confirm(const ef_world *world, size_t rows, const ef_detection_query *query,
                    senses *found) {
    ef_lines lines = {query->turret.origin, query->target, .hulls = query->hulls, EF_BLOCKS_SIGHT};
    ef_keep_clear(world, rows, &lines, found->turret);
    lines.start = query->hull.origin;
    if (query->hull.facing.data) {
        for (size_t row = 0; row < rows; row++) {
            found->hull[row] &= !found->turret[row];
        }
        ef_keep_clear(world, rows, &lines, found->hull);
        for (size_t row = 0; row < rows; row++) {
            found->turret[row] |= found->hull[row];
        }
    }
    if (query->walls_stop_sound) {
        lines.hulls.count = 0;
        ef_keep_clear(world, rows, &lines, found->heard);
    }
}

void ef_detect(const ef_world *world, size_t rows, const ef_detection_query *query, bool *seen,
               bool *heard) {
    for (size_t first = 0; first < rows; first += EF_POINT_INDEX_SIZE) {
        size_t count = ef_min_size(EF_POINT_INDEX_SIZE, rows - first);
        ef_detection_query part = observers_from(query, first, 1);
        part.target = ef_from_row(query->target, first);
        part.hulls.shapes = ef_from_row(query->hulls.shapes, first);
        senses found;
        sense(count, &part, &found);
        confirm(world, count, &part, &found);
        memcpy(seen + first, found.turret, count);
        memcpy(heard + first, found.heard, count);
    }
}

typedef struct {
    ef_vec2 pivot, center, target;
} pair;

// Pairs that a sense has found, from many observers, waiting to be confirmed in full batches.
enum { WAITING = EF_RAY_BATCH_SIZE };
typedef struct {
    const ef_world *world;
    ef_detection_query query; // Its points are those of `pairs`.
    bool *seen, *heard;
    size_t count;
    pair pairs[WAITING];
    size_t answers[WAITING]; // Where each goes in `seen` and `heard`.
    senses found;
} sightings;

static void confirm_sightings(sightings *waiting) {
    confirm(waiting->world, waiting->count, &waiting->query, &waiting->found);
    for (size_t i = 0; i < waiting->count; i++) {
        waiting->seen[waiting->answers[i]] = waiting->found.turret[i];
        waiting->heard[waiting->answers[i]] = waiting->found.heard[i];
    }
    waiting->count = 0;
}

// A little more than any of an observer's senses reach from its hull's centre.
static double farthest_sense(const ef_detection_query *one) {
    double to_pivot = ef_distance(ef_at2(one->hull.origin, 0), ef_at2(one->turret.origin, 0));
    double reach = ef_max(to_pivot + ef_at(one->turret.max_range, 0), ef_at(one->hearing_range, 0));
    if (one->hull.facing.data) {
        reach = ef_max(ef_at(one->hull.max_range, 0), reach);
    }
    return reach * (1 + 0x1p-40) + 1e-100;
}

static void watch_targets(ef_detection_query one, const ef_point_index *index, size_t first_answer,
                          sightings *waiting) {
    const ef_vec2 pivot = ef_at2(one.turret.origin, 0);
    const ef_vec2 center = ef_at2(one.hull.origin, 0);
    ef_neighbors near;
    ef_find_neighbors(index, center, farthest_sense(&one), &near);
    if (near.count == 0) {
        return;
    }
    one.target = ef_points(near.points);
    senses found;
    sense(near.count, &one, &found);

    uint16_t sensed[EF_POINT_INDEX_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < near.count; i++) {
        sensed[count] = (uint16_t)i;
        count += (found.turret[i] | found.hull[i] | found.heard[i]) != 0;
    }
    for (size_t k = 0; k < count; k++) {
        const size_t i = sensed[k];
        const size_t slot = waiting->count++;
        waiting->pairs[slot] = (pair){pivot, center, near.points[i]};
        waiting->answers[slot] = first_answer + near.members[i];
        waiting->found.turret[slot] = found.turret[i];
        waiting->found.hull[slot] = found.hull[i];
        waiting->found.heard[slot] = found.heard[i];
        if (slot + 1 == WAITING) {
            confirm_sightings(waiting);
        }
    }
}

void ef_detect_all(const ef_world *world, size_t observers, size_t targets,
                   const ef_detection_query *query, bool *seen, bool *heard) {
    memset(seen, false, observers * targets);
    memset(heard, false, observers * targets);
    sightings waiting; // Left uninitialised, since it is large.
    waiting.world = world;
    waiting.seen = seen;
    waiting.heard = heard;
    waiting.count = 0;
    const ptrdiff_t step = sizeof(pair) / sizeof(double);
    waiting.query = *query;
    waiting.query.turret.origin = (ef_column){&waiting.pairs->pivot.x, step};
    waiting.query.hull.origin = (ef_column){&waiting.pairs->center.x, step};
    waiting.query.target = (ef_column){&waiting.pairs->target.x, step};
    waiting.query.hulls.shapes.step = 0;

    for (size_t first = 0; first < targets; first += EF_POINT_INDEX_SIZE) {
        ef_point_index index;
        ef_index_points(ef_min_size(EF_POINT_INDEX_SIZE, targets - first),
                        ef_from_row(query->target, first), observers, &index);
        for (size_t row = 0; row < observers; row++) {
            watch_targets(observers_from(query, row, 0), &index, row * targets + first, &waiting);
        }
    }
    confirm_sightings(&waiting);
}
