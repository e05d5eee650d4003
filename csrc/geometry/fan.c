// The lines of a fan pass the same few obstacles. So the index is asked once, and each obstacle is
// tested against a whole fan at a time. As in a packet, float32 decides only what it can prove.
#include "geometry/fan.h"

#include <string.h>

// With more parts than this about, it is quicker to trace each line through the index.
enum { MAX_NEARBY = 96, HASH_SIZE = 256 };

typedef struct {
    ef_search search;
    size_t count;
    uint32_t parts[MAX_NEARBY + 1];
    uint8_t slots[HASH_SIZE]; // Where a part was last put. A collision only tests it twice.
} gathering;

static bool gather_part(ef_search *search, uint32_t part, bool touched) {
    (void)touched;
    gathering *found = (gathering *)search;
    uint8_t *slot = &found->slots[part % HASH_SIZE];
    found->parts[found->count] = part;
    bool known = (*slot < found->count) & (found->parts[*slot] == part);
    *slot = known ? *slot : (uint8_t)found->count;
    found->count += !known;
    return found->count < MAX_NEARBY;
}

// The points and the parts around them. Floats are relative to `origin` and multiplied by `scale`,
// which brings every eye and point within 1 of it.
typedef struct {
    const ef_vec2 *points;
    uint32_t lanes; // A bit for each point.
    ef_vec2 origin;
    double scale;
    float x[EF_FAN_SIZE], y[EF_FAN_SIZE];
    float low_x, low_y, high_x, high_y; // Of the points.

    size_t count;
    const ef_shape *shapes[MAX_NEARBY];
    float center_x[MAX_NEARBY], center_y[MAX_NEARBY];
    float reach_x[MAX_NEARBY], reach_y[MAX_NEARBY]; // Half its bounds, with the margin.
    float margin[MAX_NEARBY];
} scene;

// Half of each line from one eye.
typedef struct {
    float eye_x, eye_y;
    float half_x[EF_FAN_SIZE], half_y[EF_FAN_SIZE];
    float inverse_squared[EF_FAN_SIZE]; // 1 / its length squared.
    float inverse_bound[EF_FAN_SIZE];   // At most 1 / its length.
} fan;

static float local_x(const scene *view, double x) {
    return (float)((x - view->origin.x) * view->scale);
}

static float local_y(const scene *view, double y) {
    return (float)((y - view->origin.y) * view->scale);
}

// Returns false if float32 could overflow.
static bool add_shape(scene *view, const ef_shape *shape, double fuzz) {
    ef_vec2 axis = {fabs(shape->axis.x), fabs(shape->axis.y)};
    double size = (shape->half.x + shape->half.y + shape->radius) * view->scale;
    if (size > 0x1p20) {
        return false;
    }
    // It comes within 1 of the origin, so no relative coordinate exceeds 2 + size.
    double margin = EF_PACKET_ROUNDING * (2 + size) + fuzz;
    size_t i = view->count++;
    view->shapes[i] = shape;
    view->center_x[i] = local_x(view, shape->center.x);
    view->center_y[i] = local_y(view, shape->center.y);
    view->reach_x[i] = (float)((ef_dot(axis, shape->half) + shape->radius) * view->scale + margin);
    axis = (ef_vec2){axis.y, axis.x};
    view->reach_y[i] = (float)((ef_dot(axis, shape->half) + shape->radius) * view->scale + margin);
    view->margin[i] = (float)margin;
    return true;
}

// Returns false if the lines should be traced one by one instead.
static bool set_scene(scene *view, const ef_world *world, const ef_vec2 *eyes, size_t eye_count,
                      const ef_vec2 *points, size_t point_count) {
    ef_bounds spread = EF_EMPTY_BOUNDS;
    for (size_t i = 0; i < point_count; i++) {
        spread = ef_bounds_union(spread, (ef_bounds){points[i], points[i]});
    }
    ef_bounds all = spread;
    for (size_t i = 0; i < eye_count; i++) {
        all = ef_is_absent(eyes[i]) ? all : ef_bounds_union(all, (ef_bounds){eyes[i], eyes[i]});
    }
    ef_vec2 origin = ef_lerp(all.low, all.high, 0.5);
    double fuzz = EF_INDEX_FUZZ * ef_max(ef_magnitude(all.low), ef_magnitude(all.high)) + 1e-140;
    double radius = ef_distance(origin, all.high) + fuzz;
    gathering found = {{{origin, origin, radius}, EF_BLOCKS_SIGHT, gather_part, 1}};
    if (!ef_search_index(&world->index, &found.search)) {
        return false;
    }

    view->points = points;
    view->lanes = (uint32_t)((UINT64_C(1) << point_count) - 1);
    view->origin = origin;
    view->scale = 1 / radius;
    memset(view->x, 0, sizeof view->x);
    memset(view->y, 0, sizeof view->y);
    for (size_t i = 0; i < point_count; i++) {
        view->x[i] = local_x(view, points[i].x);
        view->y[i] = local_y(view, points[i].y);
    }
    view->low_x = local_x(view, spread.low.x);
    view->low_y = local_y(view, spread.low.y);
    view->high_x = local_x(view, spread.high.x);
    view->high_y = local_y(view, spread.high.y);
    view->count = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (!add_shape(view, &world->parts[found.parts[i]].shape, fuzz * view->scale)) {
            return false;
        }
    }
    return true;
}

EF_INLINE ef_floats lanes_of(const float *field, unsigned first) {
    return *(const ef_floats *)(field + first);
}

EF_INLINE ef_verdict test_circle(const scene *view, size_t index, const fan *lines) {
    float x = view->center_x[index] - lines->eye_x;
    float y = view->center_y[index] - lines->eye_y;
    float outer = view->reach_x[index];
    float inner = outer - 2 * view->margin[index];
    ef_verdict verdict = {0, 0};
    for (unsigned first = 0; first < EF_FAN_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats half_x = lanes_of(lines->half_x, first);
        ef_floats half_y = lanes_of(lines->half_y, first);
        ef_floats along = (x * half_x + y * half_y) * lanes_of(lines->inverse_squared, first);
        ef_floats zero = {0};
        along = -ef_floats_max(-ef_floats_max(along, zero), zero - 2);
        ef_floats miss_x = x - along * half_x;
        ef_floats miss_y = y - along * half_y;
        ef_floats squared = miss_x * miss_x + miss_y * miss_y;
        verdict.near |= ef_ints_bits(squared <= outer * outer) << first;
        verdict.touched |= ef_ints_bits(squared < inner * fabsf(inner)) << first;
    }
    return verdict;
}

// The gap between each line and the box inside the radius, on the three separating axes.
EF_INLINE ef_verdict test_box(const scene *view, size_t index, const fan *lines) {
    const ef_shape *shape = view->shapes[index];
    float axis_x = (float)shape->axis.x;
    float axis_y = (float)shape->axis.y;
    float length = (float)(shape->half.x * view->scale);
    float width = (float)(shape->half.y * view->scale);
    float margin = view->margin[index];
    float outer = (float)(shape->radius * view->scale) + margin;
    float x = lines->eye_x - view->center_x[index];
    float y = lines->eye_y - view->center_y[index];
    float eye_along = x * axis_x + y * axis_y;
    float eye_across = y * axis_x - x * axis_y;
    ef_verdict verdict = {0, 0};
    for (unsigned first = 0; first < EF_FAN_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats half_x = lanes_of(lines->half_x, first);
        ef_floats half_y = lanes_of(lines->half_y, first);
        ef_floats along = half_x * axis_x + half_y * axis_y;
        ef_floats across = half_y * axis_x - half_x * axis_y;
        ef_floats run = ef_floats_abs(along);
        ef_floats rise = ef_floats_abs(across);
        ef_floats off_the_box = ef_floats_max(ef_floats_abs(eye_along + along) - (run + length),
                                              ef_floats_abs(eye_across + across) - (rise + width));
        ef_floats off_the_line =
            ef_floats_abs(eye_along * across - eye_across * along) - (length * rise + width * run);
        ef_floats gap =
            ef_floats_max(off_the_box, off_the_line * lanes_of(lines->inverse_bound, first));
        verdict.near |= ef_ints_bits(gap <= outer) << first;
        verdict.touched |= ef_ints_bits(gap < -margin) << first;
    }
    return verdict;
}

EF_INLINE void spread_fan(fan *lines, const scene *view, ef_vec2 eye) {
    float eye_x = lines->eye_x = local_x(view, eye.x);
    float eye_y = lines->eye_y = local_y(view, eye.y);
    for (size_t i = 0; i < EF_FAN_SIZE; i++) {
        float x = lines->half_x[i] = 0.5F * (view->x[i] - eye_x);
        float y = lines->half_y[i] = 0.5F * (view->y[i] - eye_y);
        // The floors matter only for lines far shorter than the margin.
        lines->inverse_squared[i] = 1 / (x * x + y * y + 1e-30F);
        lines->inverse_bound[i] = 1 / (fabsf(x) + fabsf(y) + 1e-15F);
    }
}

// Lists the shapes that reach into the fan's bounds, and returns how many.
EF_INLINE size_t cull(const scene *view, const fan *lines, uint8_t *listed) {
    float low_x = lines->eye_x < view->low_x ? lines->eye_x : view->low_x;
    float low_y = lines->eye_y < view->low_y ? lines->eye_y : view->low_y;
    float high_x = lines->eye_x > view->high_x ? lines->eye_x : view->high_x;
    float high_y = lines->eye_y > view->high_y ? lines->eye_y : view->high_y;
    size_t count = 0;
    for (size_t i = 0; i < view->count; i++) {
        listed[count] = (uint8_t)i;
        count += (view->center_x[i] + view->reach_x[i] >= low_x) &
                 (view->center_x[i] - view->reach_x[i] <= high_x) &
                 (view->center_y[i] + view->reach_y[i] >= low_y) &
                 (view->center_y[i] - view->reach_y[i] <= high_y);
    }
    return count;
}

// A bit for each point whose line from the eye touches no part.
static uint32_t clear_lines(const scene *view, ef_vec2 eye) {
    fan lines;
    spread_fan(&lines, view, eye);
    uint8_t listed[MAX_NEARBY];
    size_t count = cull(view, &lines, listed);
    uint32_t clear = view->lanes;
    for (size_t i = 0; i < count; i++) {
        const ef_shape *shape = view->shapes[listed[i]];
        ef_verdict verdict = shape->half.x + shape->half.y == 0
                                 ? test_circle(view, listed[i], &lines)
                                 : test_box(view, listed[i], &lines);
        clear &= ~verdict.touched;
        for (uint32_t doubts = verdict.near & clear; doubts; doubts &= doubts - 1) {
            unsigned lane = ef_lowest_bit(doubts);
            clear ^= (uint32_t)ef_line_touches(shape, (ef_line){eye, view->points[lane], 0})
                     << lane;
        }
    }
    return clear;
}

static void trace_each_line(const ef_world *world, const ef_vec2 *eyes, size_t eye_count,
                            const ef_vec2 *points, size_t point_count, uint32_t *viewers) {
    enum { EYES = 8 };
    for (size_t first = 0; first < eye_count; first += EYES) {
        ef_vec2 starts[EYES * EF_FAN_SIZE];
        ef_vec2 ends[EYES * EF_FAN_SIZE];
        bool clear[EYES * EF_FAN_SIZE];
        size_t count = 0;
        for (size_t eye = first; eye < ef_min_size(first + EYES, eye_count); eye++) {
            for (size_t i = 0; i < point_count; i++, count++) {
                starts[count] = points[i];
                ends[count] = eyes[eye];
                clear[count] = true;
            }
        }
        ef_lines lines = {ef_points(starts), ef_points(ends), .against = EF_BLOCKS_SIGHT};
        ef_keep_clear(world, count, &lines, clear);
        for (size_t line = 0; line < count;) {
            for (size_t i = 0; i < point_count; i++) {
                viewers[i] += clear[line++];
            }
        }
    }
}

void ef_count_viewers(const ef_world *world, const ef_vec2 *eyes, size_t eye_count,
                      const ef_vec2 *points, size_t point_count, uint32_t viewers[EF_FAN_SIZE]) {
    memset(viewers, 0, EF_FAN_SIZE * sizeof *viewers);
    if (point_count == 0) {
        return;
    }
    scene view;
    if (!set_scene(&view, world, eyes, eye_count, points, point_count)) {
        trace_each_line(world, eyes, eye_count, points, point_count, viewers);
        return;
    }
    for (size_t eye = 0; eye < eye_count; eye++) {
        // A line that touches no edge of a polygon has both ends inside it, or neither.
        if (ef_is_absent(eyes[eye]) ||
            (world->polygon_count &&
             ef_enclosing_obstacle(world, eyes[eye], EF_BLOCKS_SIGHT) >= 0)) {
            continue;
        }
        uint32_t clear = clear_lines(&view, eyes[eye]);
        for (uint32_t i = 0; i < EF_FAN_SIZE; i++) {
            viewers[i] += clear >> i & 1;
        }
    }
}
