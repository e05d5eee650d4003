#include "visibility/exposure.h"

#include "visibility/shadow_map.h"

enum {
    CHUNK = 1024,
    PATCH = 32,        // Rows that an observer takes or passes over together: a bit each.
    MOST_MAPPED = 256, // 8 MB of maps.
};

typedef struct {
    ef_wide_cone cone;
    ef_vec2 eye, facing;
    double max_range;
    ef_shadow_map map;
} mapped_observer;

struct ef_exposure_cache {
    ef_cones source; // The observers that the rest is about.
    size_t rows_seen, count;
    mapped_observer observers[];
};

size_t ef_exposure_cache_bytes(size_t observer_count) {
    return sizeof(ef_exposure_cache) +
           ef_min_size(observer_count, MOST_MAPPED) * sizeof(mapped_observer);
}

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

static ef_cones cones_for(pairs run, const ef_cones *all) {
    static const double any_heading = 0;
    static const double full_turn = EF_TAU;
    return (ef_cones){column_for(run, all->origin, 2),
                      all->facing.data ? column_for(run, all->facing, 1) : ef_shared(&any_heading),
                      all->facing.data ? column_for(run, all->fov, 1) : ef_shared(&full_turn),
                      column_for(run, all->max_range, 1)};
}

// Adds the observers from `first_observer` on, by tracing every line.
static void count_by_tracing(const ef_world *world, size_t rows, const ef_exposure_query *query,
                             size_t first_observer, int64_t *counts) {
    size_t observers = query->observer_count - first_observer;
    bool along_group = observers > rows; // The longer axis fills the lanes.
    size_t longer = ef_max_size(observers, rows);
    size_t chunk = query->hull_count > CHUNK ? EF_WIDTH : CHUNK; // Each line tries every hull.
    for (size_t first = 0; first < longer; first += chunk) {
        for (size_t i = 0; i < ef_min_size(observers, rows); i++) {
            if (!ef_may_go_on(query->interrupt)) {
                return;
            }
            pairs run = {along_group ? i : first, first_observer + (along_group ? first : i),
                         ef_min_size(chunk, longer - first), along_group};
            ef_cones cones = cones_for(run, &query->observers);
            ef_lines lines = {.start = cones.origin,
                              .end = column_for(run, query->point, 0),
                              .hulls = column_for(run, query->hulls, 0),
                              .hull_count = query->hull_count,
                              .against = query->against};
            bool seen[CHUNK];
            ef_in_cone(run.count, &cones, lines.end, seen);
            ef_keep_clear(world, run.count, &lines, seen);
            for (size_t j = 0; j < run.count; j++) {
                counts[run.row + (along_group ? 0 : j)] += seen[j];
            }
        }
    }
}

// Up to PATCH rows, padded with absent points, and a disc that holds them.
typedef struct {
    size_t row, count;
    double x[PATCH], y[PATCH], seen_by[PATCH];
    ef_vec2 center;
    double radius;
} patch;

static void read_patch(patch *own, ef_column points, size_t row, size_t count) {
    ef_bounds bounds = EF_EMPTY_BOUNDS;
    for (size_t i = 0; i < PATCH; i++) {
        ef_vec2 point = i < count ? ef_at2(points, row + i) : EF_NOWHERE;
        own->x[i] = point.x;
        own->y[i] = point.y;
        own->seen_by[i] = 0;
        bounds = ef_bounds_union((ef_bounds){point, point}, bounds); // This order ignores NaN.
    }
    own->row = row;
    own->count = count;
    own->center = ef_lerp(bounds.low, bounds.high, 0.5);
    own->radius = ef_distance(own->center, bounds.high) + EF_INDEX_FUZZ * ef_magnitude(own->center);
}

static bool may_see(const mapped_observer *observer, const patch *own) {
    ef_vec2 local = ef_unrotate(ef_sub(own->center, observer->eye), observer->facing);
    ef_vec2 edge = ef_lane2(observer->cone.edge, 0);
    double radius = own->radius + EF_INDEX_FUZZ * (own->radius + ef_magnitude(local));
    double reach = observer->max_range + radius;
    return (ef_dot(local, local) <= reach * reach) &
           (local.x * edge.y - fabs(local.y) * edge.x >= -radius);
}

// The lines that the maps could not settle, saved up to be traced together.
typedef struct {
    size_t count;
    ef_vec2 starts[CHUNK], ends[CHUNK];
    size_t rows[CHUNK];
} doubts;

static void settle(const ef_world *world, unsigned against, doubts *left, int64_t *counts) {
    bool clear[CHUNK];
    memset(clear, true, left->count);
    ef_lines lines = {ef_points(left->starts), ef_points(left->ends), .against = against};
    ef_keep_clear(world, left->count, &lines, clear);
    for (size_t i = 0; i < left->count; i++) {
        counts[left->rows[i]] += clear[i];
    }
    left->count = 0;
}

static void look_up(const mapped_observer *observer, patch *own, doubts *left) {
    double positions[PATCH];
    double squares[PATCH]; // Infinite outside the cone, and so beyond all light.
    ef_wide2 eye = ef_splat2(observer->eye);
    ef_wide2 facing = ef_splat2(observer->facing);
    for (ef_lanes at = {0, EF_WIDTH}; at.row < PATCH; at.row += EF_WIDTH) {
        ef_wide2 point = {ef_load(ef_numbers(own->x), at), ef_load(ef_numbers(own->y), at)};
        ef_wide2 offset = ef_wide2_sub(point, eye);
        ef_mask inside = ef_wide_in_cone(observer->cone, facing, offset);
        ef_store(positions, at, ef_sector_position(offset));
        ef_store(squares, at, ef_select(inside, ef_wide2_dot(offset, offset), ef_splat(EF_INF)));
    }
    uint32_t unsure = 0;
    for (ef_lanes at = {0, EF_WIDTH}; at.row < PATCH; at.row += EF_WIDTH) {
        double limits[2][EF_WIDTH];
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            const ef_sector *sector = &observer->map.sectors[(int)positions[at.row + lane]];
            limits[0][lane] = (double)sector->lit_within;
            limits[1][lane] = (double)sector->dark_beyond;
        }
        ef_wide square = ef_load(ef_numbers(squares), at);
        ef_wide lit = ef_wide_gather(limits[0], 1);
        ef_wide seen = ef_select(square < lit, ef_splat(1), ef_splat(0));
        ef_store(own->seen_by, at, ef_load(ef_numbers(own->seen_by), at) + seen);
        unsure |= ef_mask_bits((square >= lit) & (square <= ef_wide_gather(limits[1], 1)))
                  << at.row;
    }
    for (; unsure; unsure &= unsure - 1) {
        size_t i = ef_lowest_bit(unsure);
        left->starts[left->count] = observer->eye;
        left->ends[left->count] = (ef_vec2){own->x[i], own->y[i]};
        left->rows[left->count++] = own->row + i;
    }
}

static void count_by_maps(const ef_world *world, size_t rows, const ef_exposure_query *query,
                          const ef_exposure_cache *cache, int64_t *counts) {
    doubts left;
    left.count = 0;
    for (size_t row = 0; row < rows; row += PATCH) {
        patch own;
        read_patch(&own, query->point, row, ef_min_size(PATCH, rows - row));
        for (size_t i = 0; i < cache->count; i++) {
            if (may_see(&cache->observers[i], &own)) {
                look_up(&cache->observers[i], &own, &left);
            }
            if (left.count > CHUNK - PATCH) {
                settle(world, query->against, &left, counts);
            }
        }
        for (size_t i = 0; i < own.count; i++) {
            counts[row + i] += (int64_t)own.seen_by[i];
        }
    }
    settle(world, query->against, &left, counts);
}

static bool suits_maps(const ef_exposure_query *query) {
    const ef_cones *all = &query->observers;
    bool are_shared =
        !(all->origin.step || all->facing.step || all->fov.step || all->max_range.step);
    return are_shared && !query->hull_count && !(query->against & EF_BLOCKS_MOVEMENT);
}

// Maps one more observer, once tracing has cost about as much as a map can. So a small call never
// pays for one, and no call takes long.
static bool grow_cache(const ef_world *world, size_t rows, const ef_exposure_query *query,
                       ef_exposure_cache *cache) {
    const ef_cones *now = &query->observers;
    const ef_cones *then = &cache->source;
    if (now->origin.data != then->origin.data || now->facing.data != then->facing.data ||
        now->fov.data != then->fov.data || now->max_range.data != then->max_range.data) {
        *cache = (ef_exposure_cache){.source = *now};
    }
    cache->rows_seen += rows;
    if (cache->rows_seen < EF_SECTORS / 8 + world->part_count ||
        cache->count == ef_min_size(query->observer_count, MOST_MAPPED)) {
        return true;
    }
    ef_cones cone = cones_for((pairs){.observer = cache->count}, &query->observers);
    mapped_observer *observer = &cache->observers[cache->count++];
    observer->eye = ef_at2(cone.origin, 0);
    observer->facing = ef_direction(ef_at(cone.facing, 0));
    observer->max_range = ef_at(cone.max_range, 0);
    observer->cone = ef_make_cone(ef_splat(ef_at(cone.fov, 0)), ef_splat(observer->max_range));
    return ef_build_shadow_map(&observer->map, world, observer->eye, observer->max_range,
                               query->against);
}

bool ef_count_observers(const ef_world *world, size_t rows, const ef_exposure_query *query,
                        ef_exposure_cache *cache, int64_t *counts) {
    memset(counts, 0, rows * sizeof *counts);
    size_t mapped = 0;
    if (cache && suits_maps(query)) {
        if (!grow_cache(world, rows, query, cache)) {
            return false;
        }
        count_by_maps(world, rows, query, cache, counts);
        mapped = cache->count;
    }
    count_by_tracing(world, rows, query, mapped, counts);
    return true;
}
