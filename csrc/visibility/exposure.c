#include "visibility/exposure.h"

#include "visibility/shadow_map.h"

enum {
    CHUNK = 1024,
    PATCH = 32, // Rows that an observer tests or skips together, with a bit for each.
    PATCHES = EF_EXPOSURE_ROWS / PATCH,
    HULL_TESTS_IN_A_CHUNK = 1 << 22,
};

// How many lines to trace before looking for an interrupt. At worst, each tries every hull.
static size_t chunk_for(const ef_exposure_query *query) {
    return ef_min_size(CHUNK, HULL_TESTS_IN_A_CHUNK / (query->hulls.count + 1) + 1);
}

// A run of (point, observer) pairs, which steps either through the rows or through the observers.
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

static ef_cones cones_for(pairs run, const ef_cones *all) {
    static const double any_heading = 0;
    static const double full_turn = EF_TAU;
    return (ef_cones){column_for(run, all->origin, 2),
                      all->facing.data ? column_for(run, all->facing, 1) : ef_shared(&any_heading),
                      all->facing.data ? column_for(run, all->fov, 1) : ef_shared(&full_turn),
                      column_for(run, all->max_range, 1)};
}

// Traces every line that is in its cone.
static void count_by_tracing(const ef_world *world, size_t rows, const ef_exposure_query *query,
                             int64_t *counts) {
    size_t observers = query->observer_count;
    bool along_group = observers > rows; // The longer axis fills the lanes.
    size_t longer = ef_max_size(observers, rows);
    size_t chunk = chunk_for(query);
    for (size_t first = 0; first < longer; first += chunk) {
        for (size_t i = 0; i < ef_min_size(observers, rows); i++) {
            if (!ef_may_go_on(query->interrupt)) {
                return;
            }
            pairs run = {along_group ? i : first, along_group ? first : i,
                         ef_min_size(chunk, longer - first), along_group};
            ef_cones cones = cones_for(run, &query->observers);
            ef_lines lines = {cones.origin, column_for(run, query->point, 0), .hulls = query->hulls,
                              query->against};
            lines.hulls.shapes = column_for(run, query->hulls.shapes, 0);
            bool seen[CHUNK];
            ef_in_cone(run.count, &cones, lines.end, seen);
            ef_keep_clear(world, run.count, &lines, seen);
            for (size_t j = 0; j < run.count; j++) {
                counts[run.row + (along_group ? 0 : j)] += seen[j];
            }
        }
    }
}

// A disc that holds the points of PATCH rows.
typedef struct {
    ef_vec2 center;
    double radius;
} patch;

static patch patch_around(ef_column points, size_t row, size_t end) {
    ef_bounds bounds = EF_EMPTY_BOUNDS;
    for (; row < end; row++) {
        ef_vec2 point = ef_at2(points, row);
        bounds = ef_bounds_union((ef_bounds){point, point}, bounds); // This order ignores NaN.
    }
    ef_vec2 center = ef_lerp(bounds.low, bounds.high, 0.5);
    return (patch){center, ef_distance(center, bounds.high) + EF_INDEX_FUZZ * ef_magnitude(center)};
}

typedef struct {
    ef_view view;
    ef_vec2 facing;
    ef_wide_cone cone;
} observer;

static bool may_see(const observer *own, patch disc) {
    ef_vec2 local = ef_unrotate(ef_sub(disc.center, own->view.origin), own->facing);
    ef_vec2 edge = ef_lane2(own->cone.edge, 0);
    double radius = disc.radius + EF_INDEX_FUZZ * (disc.radius + ef_magnitude(local));
    double reach = own->view.max_range + radius;
    return (ef_dot(local, local) <= reach * reach) &
           (local.x * edge.y - fabs(local.y) * edge.x >= -radius);
}

// Rows that share their observers. Each observer in turn builds its shadow map in `map`.
typedef struct {
    const ef_world *world;
    const ef_exposure_query *query;
    size_t rows;
    int64_t *counts;
    patch patches[PATCHES];
    ef_shadow_map map;
    float lit_within[EF_SECTORS];
    // The lines that the maps could not settle, saved up to be traced together.
    size_t unsettled_count;
    ef_vec2 starts[CHUNK], ends[CHUNK];
    uint16_t unsettled_rows[CHUNK];
} exposure_batch;

static void trace_unsettled(exposure_batch *work) {
    const ef_exposure_query *query = work->query;
    const ef_lines all = {ef_points(work->starts), ef_points(work->ends), .hulls = query->hulls,
                          query->against};
    const size_t count = work->unsettled_count;
    const size_t chunk = chunk_for(query);
    bool clear[CHUNK];
    memset(clear, true, count);
    for (size_t first = 0; first < count && ef_may_go_on(query->interrupt); first += chunk) {
        ef_lines lines = ef_lines_from(all, first);
        ef_keep_clear(work->world, ef_min_size(chunk, count - first), &lines, clear + first);
    }
    for (size_t i = 0; i < count; i++) {
        work->counts[work->unsettled_rows[i]] += clear[i];
    }
    work->unsettled_count = 0;
}

// A bit for each row of a patch.
typedef struct {
    uint32_t lit, unsure;
} verdict;

// Without a map, every point in the cone is unsure.
EF_INLINE verdict look_up(const exposure_batch *work, const observer *own, size_t row, size_t count,
                          bool is_mapped) {
    const ef_column points = {ef_row(work->query->point, row), work->query->point.step};
    const ef_wide2 eye = ef_splat2(own->view.origin);
    const ef_wide2 facing = ef_splat2(own->facing);
    double positions[PATCH];
    double sizes[PATCH];
    double squares[PATCH];
    uint32_t inside = 0;
    for (size_t i = 0; i < count; i += EF_WIDTH) {
        ef_wide2 offset = ef_wide2_sub(ef_load2(points, ef_lanes_at(i, count)), eye);
        inside |= ef_mask_bits(ef_wide_in_cone(own->cone, facing, offset)) << i;
        *(ef_wide *)(positions + i) = ef_sector_position(offset);
        *(ef_wide *)(sizes + i) = ef_wide_abs(offset.x) + ef_wide_abs(offset.y);
        *(ef_wide *)(squares + i) = ef_wide2_dot(offset, offset);
    }
    inside &= (uint32_t)((UINT64_C(1) << count) - 1);
    uint32_t lit = 0;
    uint32_t dark = 0;
    for (size_t i = 0; is_mapped && inside && i < count; i += EF_WIDTH) {
        double limits[2][EF_WIDTH];
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            limits[0][lane] = (double)work->lit_within[(int)positions[i + lane]];
            limits[1][lane] = (double)work->map.shade[(int)positions[i + lane]];
        }
        lit |= ef_mask_bits(*(ef_wide *)(squares + i) < ef_wide_gather(limits[0], 1)) << i;
        dark |= ef_mask_bits(*(ef_wide *)(sizes + i) * ef_wide_gather(limits[1], 1) > 1.0) << i;
    }
    return (verdict){inside & lit, inside & ~lit & ~dark};
}

static void count_patch(exposure_batch *work, const observer *own, size_t row, bool is_mapped) {
    size_t count = ef_min_size(PATCH, work->rows - row);
    verdict found = count == PATCH ? look_up(work, own, row, PATCH, is_mapped)
                                   : look_up(work, own, row, count, is_mapped);
    if (work->query->hulls.count || (own->view.against & EF_BLOCKS_MOVEMENT)) {
        found = (verdict){0, found.lit | found.unsure}; // A hull or the bounds may yet hide them.
    }
    int64_t *counts = work->counts + row;
    for (uint64_t i = 0; found.lit && i < count; i++) {
        counts[i] += (int64_t)((uint64_t)found.lit >> i & 1);
    }
    for (; found.unsure; found.unsure &= found.unsure - 1) {
        size_t index = row + ef_lowest_bit(found.unsure);
        work->starts[work->unsettled_count] = own->view.origin;
        work->ends[work->unsettled_count] = ef_at2(work->query->point, index);
        work->unsettled_rows[work->unsettled_count++] = (uint16_t)index;
    }
    if (work->unsettled_count > CHUNK - PATCH) {
        trace_unsettled(work);
    }
}

// Returns false if memory runs out.
static bool count_observer(exposure_batch *work, size_t index) {
    const ef_world *world = work->world;
    ef_cones cone = cones_for((pairs){.observer = index}, &work->query->observers);
    ef_view view = {ef_at2(cone.origin, 0), ef_at(cone.facing, 0), ef_at(cone.fov, 0),
                    ef_at(cone.max_range, 0), .against = work->query->against};
    observer own = {view, ef_direction(view.heading),
                    ef_make_cone(ef_splat(view.fov), ef_splat(view.max_range))};
    uint16_t in_view[PATCHES] = {0};
    size_t count = 0;
    for (size_t i = 0; i * PATCH < work->rows; i++) {
        in_view[count] = (uint16_t)i;
        count += may_see(&own, work->patches[i]);
    }
    ef_line eye = {view.origin, view.origin, 0};
    if (count == 0 || !ef_is_clear(world, eye, view.against)) {
        return true;
    }
    // A map costs about as much as tracing this many lines.
    bool is_mapped = count * PATCH >= EF_SECTORS / 8 + ef_min_size(world->part_count, EF_SECTORS);
    if (is_mapped) {
        if (!ef_build_shadow_map(&work->map, world, &view)) {
            return false;
        }
        ef_find_light(&work->map, work->lit_within);
    }
    for (size_t i = 0; i < count; i++) {
        count_patch(work, &own, (size_t)in_view[i] * PATCH, is_mapped);
    }
    return true;
}

static bool count_by_maps(const ef_world *world, size_t rows, const ef_exposure_query *query,
                          int64_t *counts) {
    exposure_batch *work = malloc(sizeof *work);
    if (!work) {
        return false;
    }
    work->world = world;
    work->query = query;
    work->rows = rows;
    work->counts = counts;
    work->unsettled_count = 0;
    memset(&work->map.casters, 0, sizeof work->map.casters);
    for (size_t row = 0; row < rows; row += PATCH) {
        work->patches[row / PATCH] =
            patch_around(query->point, row, ef_min_size(row + PATCH, rows));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < query->observer_count && ef_may_go_on(query->interrupt); i++) {
        ok = count_observer(work, i);
    }
    trace_unsettled(work);
    free(work->map.casters.items);
    free(work);
    return ok;
}

bool ef_count_observers(const ef_world *world, size_t rows, const ef_exposure_query *query,
                        int64_t *counts) {
    memset(counts, 0, rows * sizeof *counts);
    const ef_cones *all = &query->observers;
    bool are_shared = !(all->origin.step || all->facing.step || all->fov.step ||
                        all->max_range.step || query->hulls.shapes.step);
    if (are_shared && rows >= EF_SECTORS / 8) {
        return count_by_maps(world, rows, query, counts);
    }
    count_by_tracing(world, rows, query, counts);
    return true;
}
