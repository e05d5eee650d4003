#include "geometry/sight.h"

#include "math/doubles.h"

// Fewer lines than this are quicker to trace one by one, unless they must pass hulls.
enum { SMALLEST_BATCH = 3 };

// A raycast needs more stack for each line, so its batches are smaller.
enum { LARGEST_RAYCAST_BATCH = EF_RAY_BATCH_SIZE / 2 };

static bool is_absent(ef_line line) {
    return (int)isunordered(line.start.x, line.start.y) | (int)isunordered(line.end.x, line.end.y);
}

static ef_tracer tracer_for(const ef_world *world, unsigned against) {
    return (ef_tracer){&world->index, world->parts, against};
}

// Only movement is held within the bounds.
EF_INLINE bool keeps_in_bounds(const ef_world *world, ef_line line, unsigned against) {
    return !(against & EF_BLOCKS_MOVEMENT) ||
           ef_bounds_enclose(ef_bounds_grow(world->bounds, -line.radius),
                             ef_bounds_between(line.start, line.end));
}

// A line that touches no edge of a polygon has both ends inside it, or neither.
EF_INLINE bool is_in_the_open(const ef_world *world, ef_line line, unsigned against) {
    return !world->polygon_count || ef_enclosing_obstacle(world, line.start, against) < 0;
}

bool ef_is_clear(const ef_world *world, ef_line line, unsigned against) {
    bool clear = !is_absent(line) && keeps_in_bounds(world, line, against) &&
                 !ef_trace_any(&(ef_tracer){&world->index, world->parts, against}, &line);
    // A branch on `clear` cannot be predicted, so a world without polygons is spared it.
    return world->polygon_count ? clear && is_in_the_open(world, line, against) : clear;
}

bool ef_is_blocked(const ef_world *world, ef_vec2 point, double radius, unsigned against) {
    return !ef_is_absent(point) && !ef_is_clear(world, (ef_line){point, point, radius}, against);
}

static void offer(ef_hit *hit, ef_collision collision, int64_t obstacle, int64_t hull) {
    if (collision.fraction < hit->fraction) {
        *hit = (ef_hit){collision.fraction, EF_NOWHERE, collision.normal, obstacle, hull};
    }
}

static void offer_border(ef_hit *hit, double start, double end, double border, ef_vec2 inward) {
    if ((end - border) * (inward.x + inward.y) < 0) {
        offer(hit, (ef_collision){fabs((border - start) / (end - start)), inward}, -1, -1);
    }
}

static void offer_bounds(const ef_world *world, ef_line line, ef_hit *hit) {
    ef_bounds open = ef_bounds_grow(world->bounds, -line.radius);
    if (!ef_bounds_contain(open, line.start)) {
        offer(hit, (ef_collision){0, {0, 0}}, -1, -1);
        return;
    }
    offer_border(hit, line.start.x, line.end.x, open.low.x, (ef_vec2){1, 0});
    offer_border(hit, line.start.x, line.end.x, open.high.x, (ef_vec2){-1, 0});
    offer_border(hit, line.start.y, line.end.y, open.low.y, (ef_vec2){0, 1});
    offer_border(hit, line.start.y, line.end.y, open.high.y, (ef_vec2){0, -1});
}

static const ef_hit miss = {EF_INF, {EF_NAN, EF_NAN}, {EF_NAN, EF_NAN}, -1, -1};

// Combines the first part and the first hull with the polygons' interiors and the world's bounds.
// `hit` comes in as a miss.
EF_INLINE void complete_hit(const ef_world *world, ef_line line, unsigned against, ef_touch touch,
                            ef_touch hull, ef_hit *hit) {
    if (touch.part != EF_NO_PART) {
        offer(hit, touch.collision, world->parts[touch.part].obstacle, -1);
    }
    int64_t around = world->polygon_count ? ef_enclosing_obstacle(world, line.start, against) : -1;
    if (around >= 0 && (hit->fraction > 0 || around < hit->obstacle)) {
        *hit = (ef_hit){.obstacle = around, .hull = -1};
    }
    offer(hit, hull.collision, -1, hull.part);
    if (!keeps_in_bounds(world, line, against)) {
        offer_bounds(world, line, hit);
    }
    if (hit->fraction <= 1) {
        hit->point = ef_lerp(line.start, line.end, hit->fraction);
    }
}

ef_hit ef_raycast(const ef_world *world, ef_line line, unsigned against) {
    ef_hit hit = miss;
    if (!is_absent(line)) {
        ef_touch touch = EF_NO_TOUCH;
        ef_trace_first(tracer_for(world, against), line, &touch);
        complete_hit(world, line, against, touch, EF_NO_TOUCH, &hit);
    }
    return hit;
}

EF_INLINE ef_hulls hulls_at(const ef_lines *lines, size_t row) {
    return lines->against ? ef_hulls_at(&lines->hulls, row) : EF_NO_HULLS;
}

// A tracer over the hulls. Its index is NULL if they have none, and must be tested in turn.
static ef_tracer hull_tracer(const ef_lines *lines, ef_exemption exempt) {
    const ef_hull_index *hulls = lines->hulls.index;
    return hulls && hulls->parts && hulls_at(lines, 0).count
               ? (ef_tracer){&hulls->index, hulls->parts, lines->against, exempt}
               : (ef_tracer){0};
}

static ef_rays rays_of(const ef_lines *lines) {
    ef_column radius = lines->radius;
    bool is_thin = radius.data && radius.step == 0 && ef_at(radius, 0) == 0;
    return (ef_rays){lines->start, lines->end, is_thin ? (ef_column){0} : radius};
}

// Whether any line has a NaN. Dense arrays are scanned as flat numbers, which is quicker.
static bool is_any_absent(const ef_rays *rays, size_t rows) {
    const ef_column starts = rays->start;
    const ef_column ends = rays->end;
    ef_doubles sum = ef_splat_double(0);
    size_t row = 0;
    for (; starts.step == 2 && ends.step == 2 && row + 4 <= rows; row += 4) {
        ef_doubles own = ef_splat_double(-0.0);
        for (size_t i = 2 * row; i < 2 * row + 8; i += EF_DOUBLE_WIDTH) {
            own = ef_doubles_plus(own, ef_doubles_plus(ef_load_doubles(starts.data + i),
                                                       ef_load_doubles(ends.data + i)));
        }
        sum = ef_doubles_plus(sum, own);
    }
    bool absent = ef_doubles_differ(sum, sum);
    for (ef_lanes at = ef_lanes_at(row, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide2 step = ef_wide2_sub(ef_load2(ends, at), ef_load2(starts, at));
        absent |= ef_any(ef_wide_isnan(step.x + step.y));
    }
    return absent;
}

// Fills a batch with the wanted rows, and returns how many rows it read. It clears `wanted` for
// absent rows.
static size_t fill_batch(const ef_rays *rays, size_t rows, bool *wanted, ef_selection *batch) {
    size_t room = ef_min_size(EF_RAY_BATCH_SIZE, rows);
    if (!memchr(wanted, false, room) && !is_any_absent(rays, room)) {
        for (int32_t row = 0; row < (int32_t)room; row++) {
            batch->rows[row] = row;
        }
        batch->count = room;
        return room;
    }
    size_t count = 0;
    size_t row = 0;
    for (; row < ef_min_size(rows, INT32_MAX) && count < EF_RAY_BATCH_SIZE; row++) {
        batch->rows[count] = (int32_t)row;
        count += wanted[row];
    }
    batch->count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t taken = (size_t)batch->rows[i];
        wanted[taken] = !is_absent(ef_ray_at(rays, taken));
        batch->rows[batch->count] = (int32_t)taken;
        batch->count += wanted[taken];
    }
    return row;
}

static void drop_blocked(ef_selection *batch, const bool *clear) {
    size_t kept = 0;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        int32_t row = batch->rows[i];
        batch->rows[kept] = row;
        kept += clear[row];
    }
    batch->count = kept;
}

// Returns how many rows it settled.
static size_t keep_batch_clear(const ef_world *world, size_t rows, const ef_lines *lines,
                               bool *clear) {
    const unsigned against = lines->against;
    const ef_rays rays = rays_of(lines);
    ef_selection batch;
    size_t settled = fill_batch(&rays, rows, clear, &batch);
    ef_trace_batch(tracer_for(world, against), &rays, &batch, clear, NULL);

    ef_tracer hulls = hull_tracer(lines, EF_EXEMPT_AT_ENDS);
    if (hulls.index) {
        drop_blocked(&batch, clear);
        ef_trace_batch(hulls, &rays, &batch, clear, NULL);
    }
    bool tries_each_hull = !hulls.index && hulls_at(lines, 0).count;
    if (tries_each_hull || world->polygon_count || (against & EF_BLOCKS_MOVEMENT)) {
        drop_blocked(&batch, clear);
        for (size_t i = 0; i < batch.count; i++) {
            size_t row = (size_t)batch.rows[i];
            ef_line line = ef_ray_at(&rays, row);
            clear[row] = keeps_in_bounds(world, line, against) &&
                         !(tries_each_hull && ef_any_hull_hides(hulls_at(lines, row), line)) &&
                         is_in_the_open(world, line, against);
        }
    }
    return settled;
}

static bool suits_batches(size_t rows, const ef_lines *lines) {
    return rows >= SMALLEST_BATCH || hulls_at(lines, 0).count;
}

void ef_keep_clear(const ef_world *world, size_t rows, const ef_lines *lines, bool *clear) {
    for (size_t row = 0; row < rows;) {
        ef_lines rest = ef_lines_from(*lines, row);
        if (suits_batches(rows - row, lines)) {
            row += keep_batch_clear(world, rows - row, &rest, clear + row);
        } else {
            ef_rays rays = rays_of(&rest);
            clear[row] = clear[row] && ef_is_clear(world, ef_ray_at(&rays, 0), rest.against);
            row++;
        }
    }
}

// There are at most LARGEST_RAYCAST_BATCH rows.
static void raycast_batch(const ef_world *world, size_t rows, const ef_lines *lines, ef_hit *hits) {
    const unsigned against = lines->against;
    const ef_rays rays = rays_of(lines);
    const bool has_hulls = hulls_at(lines, 0).count > 0;
    bool present[LARGEST_RAYCAST_BATCH];
    ef_touch parts[LARGEST_RAYCAST_BATCH];
    ef_touch hulls[LARGEST_RAYCAST_BATCH];
    for (size_t row = 0; row < rows; row++) {
        hits[row] = miss;
        parts[row] = EF_NO_TOUCH;
    }
    memset(present, true, rows);
    ef_selection batch;
    fill_batch(&rays, rows, present, &batch);
    ef_trace_batch(tracer_for(world, against), &rays, &batch, NULL, parts);

    ef_tracer indexed = hull_tracer(lines, EF_EXEMPT_AT_START);
    for (size_t i = 0; has_hulls && i < batch.count; i++) {
        size_t row = (size_t)batch.rows[i];
        hulls[row] = indexed.index ? EF_NO_TOUCH
                                   : ef_first_hull(hulls_at(lines, row), ef_ray_at(&rays, row));
    }
    if (indexed.index) {
        ef_trace_batch(indexed, &rays, &batch, NULL, hulls);
    }
    // Listing the lines that can have hit something saves a branch on each.
    bool may_all_hit = has_hulls || world->polygon_count || (against & EF_BLOCKS_MOVEMENT);
    size_t count = 0;
    for (size_t i = 0; i < batch.count; i++) {
        int32_t row = batch.rows[i];
        batch.rows[count] = row;
        count += may_all_hit | (parts[row].part != EF_NO_PART);
    }
    for (size_t i = 0; i < count; i++) {
        size_t row = (size_t)batch.rows[i];
        complete_hit(world, ef_ray_at(&rays, row), against, parts[row],
                     has_hulls ? hulls[row] : EF_NO_TOUCH, &hits[row]);
    }
}

void ef_raycast_lines(const ef_world *world, size_t rows, const ef_lines *lines, ef_hit *hits) {
    for (size_t row = 0; row < rows;) {
        ef_lines rest = ef_lines_from(*lines, row);
        if (suits_batches(rows - row, lines)) {
            size_t count = ef_min_size(LARGEST_RAYCAST_BATCH, rows - row);
            raycast_batch(world, count, &rest, hits + row);
            row += count;
        } else {
            ef_rays rays = rays_of(&rest);
            hits[row++] = ef_raycast(world, ef_ray_at(&rays, 0), rest.against);
        }
    }
}
