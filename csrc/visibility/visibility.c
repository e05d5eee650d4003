#include "visibility/visibility.h"

#include <stdlib.h>

#include "geometry/sight.h"
#include "math/trig.h"
#include "visibility/tile_sweep.h"

// A generous bound on the rounding in a vertex, as a share of the coordinates that made it.
#define ROUNDING 0x1p-46
#define WIDEST_CRACK 5e-8 // At most 1e-7 radians.

enum { FEWEST_CIRCLE_SIDES = 16, MOST_RESERVED = 50000, DIRECTIONS = 256 };
enum { SHAPES_BETWEEN_INTERRUPTS = 32, USUAL_FACES = 256 };

// A chord across an angle a strays from its arc by less than radius * a^2 / 8.
static size_t sides_for_arc(const ef_view *view, double radius, double sweep) {
    double step = ef_clamp(sqrt(8 * view->tolerance / radius), EF_TAU / EF_MOST_CIRCLE_SIDES,
                           EF_TAU / FEWEST_CIRCLE_SIDES);
    return (size_t)ceil(sweep / step);
}

static bool is_out_of_range(const ef_visibility *seen, ef_vec2 offset) {
    return ef_dot(offset, offset) > seen->view.max_range * seen->view.max_range;
}

static bool add_part_in_range(ef_visibility *seen, ef_vec2 from, ef_vec2 to) {
    ef_vec2 ends[] = {from, to};
    if (is_out_of_range(seen, from) || is_out_of_range(seen, to)) {
        double range_squared = seen->view.max_range * seen->view.max_range;
        ef_vec2 along = ef_normalize(ef_sub(to, from));
        ef_vec2 abeam = ef_scale(ef_perpendicular(along), ef_cross(along, from));
        double half_chord = sqrt(ef_max(range_squared - ef_dot(abeam, abeam), 0));
        if (half_chord == 0 || ef_dot(from, along) >= half_chord ||
            ef_dot(to, along) <= -half_chord) {
            return true;
        }
        ends[0] = is_out_of_range(seen, from) ? ef_advance(abeam, along, -half_chord) : from;
        ends[1] = is_out_of_range(seen, to) ? ef_advance(abeam, along, half_chord) : to;
    }
    return ef_add_to_horizon(&seen->horizon, ends, 2);
}

// Adds what is in range of the edges between some points, which are relative to the eye.
static bool add_edges(ef_visibility *seen, const ef_vec2 *points, size_t count) {
    bool is_cut = false;
    for (size_t i = 0; i < count; i++) {
        is_cut |= is_out_of_range(seen, points[i]);
    }
    bool ok = is_cut || ef_add_to_horizon(&seen->horizon, points, count);
    for (size_t i = 1; is_cut && ok && i < count; i++) {
        ok = add_part_in_range(seen, points[i - 1], points[i]);
    }
    return ok;
}

// The near side, from tangent to tangent, so that the shadow's edges are exact.
static bool add_disc(ef_visibility *seen, ef_vec2 center, double radius) {
    double distance = ef_length(center);
    double tangent = sqrt(ef_max((distance - radius) * (distance + radius), 0));
    double sweep = 2 * ef_atan2(tangent, radius);
    size_t sides = sides_for_arc(&seen->view, radius, sweep);
    ef_vec2 turn = ef_direction(sweep / (double)ef_max_size(sides, 1));
    ef_vec2 to_eye = ef_scale(ef_normalize(center), -radius);
    ef_vec2 half_turn = ef_normalize((ef_vec2){radius, tangent});
    ef_vec2 spoke = ef_rotate(to_eye, half_turn);
    ef_vec2 points[EF_MOST_CIRCLE_SIDES / 2 + 2];
    for (size_t i = 0; i < sides; i++) {
        points[i] = ef_add(center, spoke);
        spoke = ef_unrotate(spoke, turn);
    }
    points[sides] = ef_add(center, ef_unrotate(to_eye, half_turn));
    return add_edges(seen, points, sides + 1);
}

// Widens the crack for a shape's rounding. The caster's bound on its distance rules out most
// shapes.
static void allow_for_rounding(ef_visibility *seen, const ef_shape *shape, ef_caster caster) {
    double error =
        ROUNDING * (ef_magnitude(shape->center) + ef_magnitude(shape->half) + shape->radius);
    if (error * error > seen->crack * seen->crack * (double)caster.lit_within) {
        double distance = ef_max(ef_shape_distance(shape, seen->view.origin), DBL_MIN);
        seen->crack = ef_clamp(error / distance, seen->crack, WIDEST_CRACK);
    }
}

// A round-ended wall is a box and two discs. The horizon drops what they hide of each other.
static bool add_shape(ef_visibility *seen, ef_caster caster) {
    allow_for_rounding(seen, &seen->world->parts[caster.part].shape, caster);
    ef_shape shape = seen->world->parts[caster.part].shape;
    shape.center = ef_sub(shape.center, seen->view.origin);
    bool ok = true;
    if (shape.radius > 0) {
        ok = add_disc(seen, ef_shape_corner(&shape, 0), shape.radius);
        if (shape.half.x == 0) {
            return ok;
        }
        ok = ok && add_disc(seen, ef_shape_corner(&shape, 2), shape.radius);
        shape.half.y += shape.radius;
    }
    // The corners in order of direction, from one end of the side that faces away most to the
    // other.
    ef_vec2 away = ef_unrotate(shape.center, shape.axis);
    bool lengthwise = fabs(away.x) - shape.half.x > fabs(away.y) - shape.half.y;
    size_t far_side =
        lengthwise + 2 * (size_t)((lengthwise & (away.x > 0)) | (!lengthwise & (away.y <= 0)));
    ef_vec2 along = ef_scale(shape.axis, shape.half.x);
    ef_vec2 across = ef_scale(ef_perpendicular(shape.axis), shape.half.y);
    ef_vec2 corners[4];
    corners[far_side] = ef_add(shape.center, ef_add(along, across));
    corners[(far_side + 3) % 4] = ef_add(shape.center, ef_sub(across, along));
    corners[(far_side + 2) % 4] = ef_sub(shape.center, ef_add(along, across));
    corners[(far_side + 1) % 4] = ef_sub(shape.center, ef_sub(across, along));
    size_t first = ef_cross(corners[0], corners[1]) <= 0;
    size_t end = 4 - (ef_cross(corners[2], corners[3]) <= 0);
    return ok && add_edges(seen, corners + first, end - first);
}

// The bounds' edge counts as inside. It is moved out by far more than rounding, or the outline from
// an eye on the edge would touch itself.
static bool add_bounds(ef_visibility *seen) {
    ef_vec2 eye = seen->view.origin;
    ef_bounds around = {ef_sub(seen->world->bounds.low, eye),
                        ef_sub(seen->world->bounds.high, eye)};
    around = ef_bounds_grow(around, 0x1p-32 * ef_magnitude(ef_sub(around.high, around.low)));
    ef_vec2 corners[] = {around.low,
                         {around.high.x, around.low.y},
                         around.high,
                         {around.low.x, around.high.y},
                         around.low};
    return add_edges(seen, corners, EF_COUNT_OF(corners));
}

// Lists the casters roughly as the horizon has them, from dead astern round to it again.
static void sort_casters(const ef_visibility *seen, const ef_caster *casters, size_t count,
                         ef_caster *sorted) {
    ef_wide2 astern = ef_splat2(ef_scale(seen->horizon.facing, -1));
    const unsigned start = (unsigned)ef_lane(ef_sector_position(astern), 0);
    const unsigned width = EF_SECTORS / DIRECTIONS;
    uint32_t places[DIRECTIONS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        places[(casters[i].first_sector - start) % EF_SECTORS / width + 1]++;
    }
    for (size_t direction = 1; direction < DIRECTIONS; direction++) {
        places[direction] += places[direction - 1];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[places[(casters[i].first_sector - start) % EF_SECTORS / width]++] = casters[i];
    }
}

EF_INLINE bool is_same_vertex(const ef_visibility *seen, ef_vec2 a, ef_vec2 b) {
    double scale = ef_magnitude(seen->view.origin) + ef_magnitude(a);
    return ef_magnitude(ef_sub(a, b)) <= ROUNDING * scale;
}

EF_INLINE bool add_vertex(ef_visibility *seen, ef_vec2 offset) {
    ef_vec2 vertex = ef_add(seen->view.origin, offset);
    if (seen->vertices.count > 0 &&
        is_same_vertex(seen, vertex, seen->vertices.items[seen->vertices.count - 1])) {
        return true;
    }
    return EF_APPEND(seen->vertices, vertex);
}

// Ignoring cracks keeps thin rays of light from passing between shapes that touch.
static bool is_crack(const ef_visibility *seen, double low, double high) {
    return high - low <= ef_min(seen->crack, seen->horizon.half_fov / 2);
}

static bool trace_rim(ef_visibility *seen, double low, double high) {
    if (is_crack(seen, low, high)) {
        return true;
    }
    ef_vec2 first = ef_diamond_point(low);
    ef_vec2 last = ef_diamond_point(high);
    double sweep = copysign(ef_atan2(fabs(last.y), last.x), high) -
                   copysign(ef_atan2(fabs(first.y), first.x), low);
    size_t sides = sides_for_arc(&seen->view, seen->view.max_range, ef_max(sweep, 0));
    ef_vec2 turn = ef_direction(sweep / (double)ef_max_size(sides, 1));
    ef_vec2 ahead = ef_scale(seen->horizon.facing, seen->view.max_range);
    ef_vec2 spoke = ef_rotate(ef_normalize(first), ahead);
    bool ok = true;
    for (size_t i = 0; ok && i < sides; i++) {
        ok = add_vertex(seen, spoke);
        spoke = ef_rotate(spoke, turn);
    }
    return ok && add_vertex(seen, ef_rotate(ef_normalize(last), ahead));
}

EF_INLINE bool is_in_line(const ef_stretch *stretch, ef_vec2 point) {
    ef_vec2 along = ef_sub(stretch->to, stretch->from);
    double scale = ef_magnitude(stretch->from) + ef_magnitude(stretch->to);
    return fabs(ef_cross(along, ef_sub(point, stretch->from))) <=
           ROUNDING * scale * ef_magnitude(along);
}

// Adds the vertices where one stretch gives way to the next.
static bool add_step(ef_visibility *seen, const ef_stretch *before, const ef_stretch *after) {
    if (ef_same_point(before->to, after->from)) {
        return add_vertex(seen, before->to);
    }
    ef_vec2 end = ef_stretch_point(&seen->horizon, before, before->high);
    ef_vec2 start = ef_stretch_point(&seen->horizon, after, after->low);
    // A grazing ray places a point poorly along an edge, so where that edge crosses its neighbour,
    // the neighbour's point stands for both.
    bool end_is_on_both = is_in_line(after, end);
    if (end_is_on_both != is_in_line(before, start)) {
        return add_vertex(seen, end_is_on_both ? end : start);
    }
    return add_vertex(seen, end) && add_vertex(seen, start);
}

// Goes from the end of one stretch to the start of another. NULL stands for the edge of the view.
static bool trace_between(ef_visibility *seen, const ef_stretch *before, const ef_stretch *after) {
    const ef_horizon *horizon = &seen->horizon;
    double low = before ? before->high : -horizon->half_fov;
    double high = after ? after->low : horizon->half_fov;
    bool has_end = before && !is_crack(seen, before->low, low);
    bool has_start = after && !is_crack(seen, high, after->high);
    if (has_end && has_start && low == high) {
        return add_step(seen, before, after);
    }
    return (!has_end || add_vertex(seen, ef_stretch_point(horizon, before, low))) &&
           trace_rim(seen, low, high) &&
           (!has_start || add_vertex(seen, ef_stretch_point(horizon, after, high)));
}

static bool trace_outline(ef_visibility *seen) {
    const ef_horizon *horizon = &seen->horizon;
    bool ok = ef_finish_horizon(&seen->horizon) &&
              EF_RESERVE(seen->vertices, horizon->stretches.count + 1);
    if (ok && horizon->half_fov < 2 - seen->crack) {
        ok = add_vertex(seen, (ef_vec2){0, 0});
    }
    const ef_stretch *stretches = horizon->stretches.items;
    for (size_t i = 0, count = horizon->stretches.count; ok && i <= count; i++) {
        ok =
            trace_between(seen, i > 0 ? &stretches[i - 1] : NULL, i < count ? &stretches[i] : NULL);
    }
    if (seen->vertices.count > 1 &&
        is_same_vertex(seen, seen->vertices.items[0],
                       seen->vertices.items[seen->vertices.count - 1])) {
        seen->vertices.count--;
    }
    seen->vertices.count = seen->vertices.count < 3 ? 0 : seen->vertices.count;
    return ok;
}

static bool add_casters(ef_visibility *seen, ef_interrupt interrupt) {
    ef_shadow_map map; // Left uninitialised, since it is large.
    memset(&map.casters, 0, sizeof map.casters);
    bool ok = ef_build_shadow_map(&map, seen->world, &seen->view);
    const size_t count = map.casters.count;
    ef_caster *sorted = ok ? calloc(count + 1, sizeof *sorted) : NULL;
    ok = sorted && EF_RESERVE(seen->horizon.stretches, 2 * ef_min_size(count, MOST_RESERVED));
    if (ok) {
        sort_casters(seen, map.casters.items, count, sorted);
    }
    free(map.casters.items);
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_shape(seen, sorted[i]) &&
             (i % SHAPES_BETWEEN_INTERRUPTS != 0 || ef_may_go_on(interrupt));
    }
    free(sorted);
    return ok;
}

// Rounding must not be able to move the eye into a tile.
static bool suits_tile_sweep(const ef_world *world, const ef_view *view) {
    const ef_raster *raster = world->rasters;
    double scale = ef_magnitude(view->origin) + ef_magnitude(raster->low);
    ef_line eye = {view->origin, view->origin, ROUNDING * scale};
    return raster->words && view->against == EF_BLOCKS_SIGHT &&
           ef_is_clear(world, eye, view->against);
}

static bool add_tiles(ef_visibility *seen) {
    const ef_raster *rasters = seen->world->rasters;
    double error = ROUNDING * (ef_magnitude(seen->view.origin) + ef_magnitude(rasters->low));
    seen->crack = ef_clamp(error / ef_magnitude(rasters->tile), ROUNDING, WIDEST_CRACK);
    ef_edge_list faces = {0};
    bool ok = EF_RESERVE(faces, USUAL_FACES) && ef_sweep_tiles(rasters, &seen->view, &faces) &&
              EF_RESERVE(seen->horizon.stretches, faces.count);
    for (size_t i = 0; ok && i < faces.count; i++) {
        ok = add_edges(seen, (ef_vec2[]){faces.items[i].from, faces.items[i].to}, 2);
    }
    free(faces.items);
    return ok;
}

bool ef_find_visibility(ef_visibility *seen, const ef_world *world, ef_view view,
                        ef_interrupt interrupt) {
    *seen = (ef_visibility){.world = world, .view = view, .crack = ROUNDING};
    ef_line eye = {view.origin, view.origin, 0};
    if (isnan(view.heading) || view.fov == 0 || view.max_range == 0 ||
        !ef_is_clear(world, eye, view.against)) {
        return true;
    }
    seen->horizon.facing = ef_direction(view.heading);
    seen->horizon.half_fov = view.fov < EF_TAU ? ef_diamond_angle(ef_direction(view.fov / 2)) : 2;
    bool is_bounded = (view.against & EF_BLOCKS_MOVEMENT) && world->bounds.high.x < EF_INF;
    return (!is_bounded || add_bounds(seen)) &&
           (suits_tile_sweep(world, &view) ? add_tiles(seen) : add_casters(seen, interrupt)) &&
           trace_outline(seen);
}

void ef_free_visibility(ef_visibility *seen) {
    free(seen->vertices.items);
    free(seen->horizon.stretches.items);
}
