#include "geometry/sight.h"

#include "geometry/trace.h"

// Fewer lines than this do not repay the setting up of a batch.
enum { SMALLEST_BATCH = 3 };

static bool is_absent(ef_line line) {
    return isunordered(line.start.x, line.start.y) | isunordered(line.end.x, line.end.y);
}

static ef_tracer tracer_for(const ef_world *world, unsigned against) {
    return (ef_tracer){&world->index, world->parts, against};
}

// A quick and generous test, which an absent hull fails.
static bool may_touch(const ef_shape *hull, ef_line line) {
    ef_vec2 delta = ef_sub(line.end, line.start);
    ef_vec2 offset = ef_sub(hull->center, ef_lerp(line.start, line.end, 0.5));
    ef_vec2 run = {fabs(delta.x), fabs(delta.y)};
    double reach = hull->half.x + hull->half.y + hull->radius + line.radius;
    reach += EF_INDEX_FUZZ * (reach + ef_magnitude(line.start) + run.x + run.y);
    return (fabs(ef_cross(delta, offset)) <= reach * (run.x + run.y)) &
           (fabs(offset.x) <= reach + run.x / 2) & (fabs(offset.y) <= reach + run.y / 2) &
           !isnan(hull->axis.x);
}

static bool holds(const ef_shape *hull, ef_vec2 point) {
    return ef_line_touches(hull, (ef_line){point, point, 0});
}

bool ef_hull_hides(const ef_shape *hull, ef_line line) {
    return may_touch(hull, line) && !holds(hull, line.start) && !holds(hull, line.end) &&
           ef_line_touches(hull, line);
}

static bool is_in_bounds(const ef_world *world, ef_vec2 point, double radius) {
    return ef_bounds_contain(ef_bounds_grow(world->bounds, -radius), point);
}

// What can block a line that touches no part.
static bool passes_the_rest(const ef_world *world, ef_line line, unsigned against, ef_hulls hulls) {
    if ((against & EF_BLOCKS_MOVEMENT) && !(is_in_bounds(world, line.start, line.radius) &&
                                            is_in_bounds(world, line.end, line.radius))) {
        return false;
    }
    for (size_t i = 0; against && i < hulls.count; i++) {
        if (ef_hull_hides(&hulls.shapes[i], line)) {
            return false;
        }
    }
    return ef_enclosing_obstacle(world, line.start, against) < 0;
}

bool ef_is_clear(const ef_world *world, ef_line line, unsigned against, ef_hulls hulls) {
    return !is_absent(line) && !ef_trace_any(tracer_for(world, against), line) &&
           passes_the_rest(world, line, against, hulls);
}

bool ef_is_blocked(const ef_world *world, ef_vec2 point, double radius, unsigned against) {
    return !ef_is_absent(point) &&
           !ef_is_clear(world, (ef_line){point, point, radius}, against, EF_NO_HULLS);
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

// Weighs the first part touched against everything else that can stop a line. `hit` comes in as a
// miss.
EF_INLINE void complete_hit(const ef_world *world, ef_line line, unsigned against, ef_hulls hulls,
                            ef_touch touch, ef_hit *hit) {
    if (touch.part != EF_NO_PART) {
        offer(hit, touch.collision, world->parts[touch.part].obstacle, -1);
    }
    int64_t around = world->polygon_count ? ef_enclosing_obstacle(world, line.start, against) : -1;
    if (around >= 0 && (hit->fraction > 0 || around < hit->obstacle)) {
        *hit = (ef_hit){.obstacle = around, .hull = -1};
    }
    for (size_t i = 0; against && i < hulls.count; i++) {
        const ef_shape *hull = &hulls.shapes[i];
        if (may_touch(hull, line) && !holds(hull, line.start) && ef_line_touches(hull, line)) {
            offer(hit, ef_first_collision(hull, line), -1, (int64_t)i);
        }
    }
    if (against & EF_BLOCKS_MOVEMENT) {
        offer_bounds(world, line, hit);
    }
    if (hit->fraction <= 1) {
        hit->point = ef_lerp(line.start, line.end, hit->fraction);
    }
}

ef_hit ef_raycast(const ef_world *world, ef_line line, unsigned against, ef_hulls hulls) {
    ef_hit hit = miss;
    if (!is_absent(line)) {
        ef_touch touch = EF_NO_TOUCH;
        ef_trace_first(tracer_for(world, against), line, &touch);
        complete_hit(world, line, against, hulls, touch, &hit);
    }
    return hit;
}

EF_INLINE ef_line line_at(const ef_lines *lines, size_t row) {
    return (ef_line){ef_at2(lines->start, row), ef_at2(lines->end, row),
                     lines->radius.data ? ef_at(lines->radius, row) : 0};
}

EF_INLINE ef_hulls hulls_at(const ef_lines *lines, size_t row) {
    return lines->hull_count
               ? (ef_hulls){(const ef_shape *)ef_row(lines->hulls, row), lines->hull_count}
               : EF_NO_HULLS;
}

static bool suits_batches(size_t rows, const ef_lines *lines) {
    bool thin = true;
    for (size_t row = 0; lines->radius.data && row < (lines->radius.step ? rows : 1); row++) {
        thin &= ef_at(lines->radius, row) == 0;
    }
    return thin && rows >= SMALLEST_BATCH;
}

static bool only_parts_block(const ef_world *world, const ef_lines *lines) {
    return !(lines->against & EF_BLOCKS_MOVEMENT) && !lines->hull_count && !world->polygon_count;
}

// Usually every row is wanted and present, and then a plain copy fills the batch.
EF_INLINE bool copy_to_batch(ef_ray_batch *batch, size_t first, size_t count, ef_lines lines) {
    for (size_t i = 0; i < count; i++) {
        memcpy(&batch->lines[i].start, ef_row(lines.start, first + i), sizeof(ef_vec2));
        memcpy(&batch->lines[i].end, ef_row(lines.end, first + i), sizeof(ef_vec2));
    }
    for (size_t i = 0; i < count; i++) {
        batch->rows[i] = first + i;
    }
    batch->count = count;
    const double *numbers = (const double *)batch->lines;
    ef_mask absent = ef_wide_isnan(ef_splat(0));
    for (size_t i = 0; i < 4 * count; i += EF_WIDTH) {
        absent |= ef_wide_isnan(*(const ef_wide *)(numbers + i));
    }
    return !ef_any(absent);
}

// Takes rows from `*next` on until the batch is full, passing over absent and unwanted ones.
EF_INLINE void fill_batch(ef_ray_batch *batch, size_t *next, size_t rows, ef_lines lines,
                          bool *wanted) {
    size_t row = *next;
    size_t room = ef_min_size(EF_RAY_BATCH_SIZE, rows - row);
    if (!(wanted && memchr(wanted + row, false, room)) && copy_to_batch(batch, row, room, lines)) {
        *next += room;
        return;
    }
    size_t count = 0;
    for (; row < rows && count < EF_RAY_BATCH_SIZE; row++) {
        ef_line line = {ef_at2(lines.start, row), ef_at2(lines.end, row), 0};
        bool taken = !is_absent(line);
        if (wanted) {
            taken &= wanted[row];
            wanted[row] = taken;
        }
        batch->lines[count].start = line.start;
        batch->lines[count].end = line.end;
        batch->rows[count] = row;
        count += taken;
    }
    batch->count = count;
    *next = row;
}

void ef_keep_clear(const ef_world *world, size_t rows, const ef_lines *lines, bool *clear) {
    unsigned against = lines->against;
    if (rows == 0 || !suits_batches(rows, lines)) {
        for (size_t row = 0; row < rows; row++) {
            clear[row] = clear[row] &&
                         ef_is_clear(world, line_at(lines, row), against, hulls_at(lines, row));
        }
        return;
    }
    bool only_parts = only_parts_block(world, lines);
    for (size_t next = 0; next < rows;) {
        ef_ray_batch batch;
        bool blocked[EF_RAY_BATCH_SIZE];
        fill_batch(&batch, &next, rows, *lines, clear);
        ef_trace_batch_any(tracer_for(world, against), &batch, blocked);
        for (size_t i = 0; i < batch.count; i++) {
            clear[batch.rows[i]] = !blocked[i];
        }
        for (size_t i = 0; !only_parts && i < batch.count; i++) {
            size_t row = batch.rows[i];
            clear[row] = clear[row] &&
                         passes_the_rest(world, line_at(lines, row), against, hulls_at(lines, row));
        }
    }
}

void ef_raycast_lines(const ef_world *world, size_t rows, const ef_lines *lines, ef_hit *hits) {
    unsigned against = lines->against;
    if (rows == 0 || !suits_batches(rows, lines)) {
        for (size_t row = 0; row < rows; row++) {
            hits[row] = ef_raycast(world, line_at(lines, row), against, hulls_at(lines, row));
        }
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        hits[row] = miss;
    }
    bool only_parts = only_parts_block(world, lines);
    for (size_t next = 0; next < rows;) {
        ef_ray_batch batch;
        ef_touch touches[EF_RAY_BATCH_SIZE];
        fill_batch(&batch, &next, rows, *lines, NULL);
        ef_trace_batch_first(tracer_for(world, against), &batch, touches);
        // Listing the lines that can have hit something saves a branch on each.
        size_t stopped[EF_RAY_BATCH_SIZE];
        size_t count = 0;
        for (size_t i = 0; i < batch.count; i++) {
            stopped[count] = i;
            count += !only_parts | (touches[i].part != EF_NO_PART);
        }
        for (size_t k = 0; k < count; k++) {
            size_t i = stopped[k];
            ef_line line = {batch.lines[i].start, batch.lines[i].end, 0};
            size_t row = batch.rows[i];
            complete_hit(world, line, against, hulls_at(lines, row), touches[i], &hits[row]);
        }
    }
}
