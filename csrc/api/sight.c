#include "geometry/sight.h"
#include "api/batch.h"
#include "api/world.h"
#include "batch/defaults.h"
#include "batch/functions.h"
#include "visibility/visibility.h"

#define LINE_OPTIONS EF_STRUCT(enf_line_options, radius)
#define DETECT_OPTIONS EF_STRUCT(enf_detect_options, reserved)
#define VIEW_OPTIONS EF_STRUCT(enf_view_options, tolerance)

// Makes the shapes that a batch function takes for hulls. Free them either way.
static bool pack_hulls(const enf_hull *hulls, size_t count, size_t stride, ef_shape **shapes) {
    if (!ef_is_small_count(count, "hulls") ||
        !ef_is_array_of(EF_STRUCT(enf_hull, size), hulls, count, stride, "hulls")) {
        return false;
    }
    *shapes = count > 0 ? calloc(count, sizeof **shapes) : NULL;
    if (count == 0 || !ef_was_allocated(*shapes)) {
        return count == 0;
    }
    const ef_input inputs[] = {EF_STRIDED(&hulls->position, stride),
                               EF_STRIDED(&hulls->heading, stride),
                               EF_STRIDED(&hulls->size, stride)};
    return ef_run_batch(&ef_batch_pack_hulls, count, inputs, &(const ef_output)EF_ARRAY(*shapes));
}

enf_status enf_default_line_options(enf_line_options *options, size_t size) {
    return ef_write_sized(LINE_OPTIONS, &(enf_line_options){0}, options, size);
}

static bool run_lines(const ef_function *function, const enf_world *world, size_t count,
                      const enf_vec2 *start, const enf_vec2 *end, uint32_t against,
                      const enf_line_options *options, const ef_output *outputs) {
    enf_line_options own = {0};
    ef_shape *hulls = NULL;
    bool ok = ef_read_sized(LINE_OPTIONS, options, &own) &&
              pack_hulls(own.hulls, own.hull_count, own.hull_stride, &hulls);
    const ef_input inputs[] = {EF_OBJECT(ef_built(world)),
                               EF_EACH(start),
                               EF_EACH(end),
                               EF_ONE(against),
                               EF_ONE(own.radius),
                               EF_GROUP(hulls, own.hull_count)};
    ok = ok && ef_run_batch(function, count, inputs, outputs);
    free(hulls);
    return ok;
}

// One line costs less than opening a batch does, so it goes straight to the world. This is false
// for any other call, and for whatever a batch might refuse.
EF_INLINE bool is_one_line(const enf_world *world, size_t count, const enf_vec2 *start,
                           const enf_vec2 *end, uint32_t against, const enf_line_options *options,
                           ef_line *line) {
    if (count != 1 || !world || !start || !end || against > EF_BLOCKS_ALL ||
        (options && (options->size != sizeof *options || options->hull_count > 0 ||
                     !ef_is_within(&ef_size, options->radius)))) {
        return false;
    }
    *line = (ef_line){ef_from_c(*start), ef_from_c(*end), options ? options->radius : 0};
    return ef_is_in_range(line->start) && ef_is_in_range(line->end);
}

enf_status enf_world_line_of_sight(const enf_world *world, size_t count, const enf_vec2 *start,
                                   const enf_vec2 *end, uint32_t against,
                                   const enf_line_options *options, uint8_t *clear) {
    ef_line line;
    if (clear && is_one_line(world, count, start, end, against, options, &line)) {
        *clear = ef_is_clear(ef_built(world), line, against);
        return ENF_OK;
    }
    const ef_output outputs[] = {EF_ARRAY(clear)};
    return ef_status_of(
        run_lines(&ef_batch_line_of_sight, world, count, start, end, against, options, outputs));
}

enf_status enf_world_raycast(const enf_world *world, size_t count, const enf_vec2 *start,
                             const enf_vec2 *end, uint32_t against, const enf_line_options *options,
                             enf_hit *hits, size_t stride) {
    ef_line line;
    if (hits && stride == sizeof *hits &&
        is_one_line(world, count, start, end, against, options, &line)) {
        ef_hit hit = ef_raycast(ef_built(world), line, against);
        *hits =
            (enf_hit){hit.fraction, ef_to_c(hit.point), ef_to_c(hit.normal), (int32_t)hit.obstacle,
                      -1,           hit.fraction <= 1};
        return ENF_OK;
    }
#define HIT(member) EF_MEMBER_OF(enf_hit, hits, stride, member)
    const ef_output outputs[] = {HIT(hit),    HIT(fraction), HIT(point),
                                 HIT(normal), HIT(obstacle), HIT(hull)};
    return ef_status_of(
        ef_is_array_of(EF_STRUCT(enf_hit, reserved), hits, count, stride, "hits") &&
        run_lines(&ef_batch_raycast, world, count, start, end, against, options, outputs));
}

enf_status enf_world_contains(const enf_world *world, size_t count, const enf_vec2 *points,
                              uint32_t against, double radius, uint8_t *inside) {
    const enf_line_options disc = {sizeof disc, .radius = radius};
    ef_line line;
    if (inside && is_one_line(world, count, points, points, against, &disc, &line)) {
        *inside = !ef_is_clear(ef_built(world), line, against);
        return ENF_OK;
    }
    const ef_input inputs[] = {EF_OBJECT(ef_built(world)), EF_EACH(points), EF_ONE(against),
                               EF_ONE(radius)};
    const ef_output outputs[] = {EF_ARRAY(inside)};
    return ef_status_of(ef_run_batch(&ef_batch_contains, count, inputs, outputs));
}

enf_status enf_world_speed_at(const enf_world *world, size_t count, const enf_vec2 *points,
                              double *speeds) {
    const ef_input inputs[] = {EF_OBJECT(ef_built(world)), EF_EACH(points)};
    const ef_output outputs[] = {EF_ARRAY(speeds)};
    return ef_status_of(ef_run_batch(&ef_batch_speed_at, count, inputs, outputs));
}

enf_status enf_default_detect_options(enf_detect_options *options, size_t size) {
    enf_detect_options defaults = {
        .fov = EF_DEFAULT_TANK(fov),
        .max_range = EF_DEFAULT_TANK(sight_range),
        .hull_fov = EF_DEFAULT_TANK(hull_fov),
        .hull_range = EF_DEFAULT_TANK(hull_range),
        .hearing_range = EF_DEFAULT_TANK(hearing_range),
    };
    return ef_write_sized(DETECT_OPTIONS, &defaults, options, size);
}

enf_status enf_detect(const enf_world *world, size_t count, const enf_vec2 *observers,
                      const double *headings, size_t target_count, const enf_vec2 *targets,
                      const enf_detect_options *options, uint8_t *seen, uint8_t *heard) {
    enf_detect_options own = {0};
    enf_default_detect_options(&own, sizeof own);
    ef_shape *hulls = NULL;
    bool ok = ef_read_sized(DETECT_OPTIONS, options, &own) &&
              pack_hulls(own.hulls, own.hull_count, own.hull_stride, &hulls);
    const ef_input inputs[] = {EF_OBJECT(ef_built(world)),
                               EF_EACH(observers),
                               EF_EACH(headings),
                               EF_EACH(targets),
                               EF_ONE(own.fov),
                               EF_ONE(own.max_range),
                               EF_EACH(own.pivots),
                               EF_EACH(own.hull_headings),
                               EF_ONE(own.hull_fov),
                               EF_ONE(own.hull_range),
                               EF_ONE(own.hearing_range),
                               EF_ONE(own.walls_stop_sound != 0),
                               EF_GROUP(hulls, own.hull_count)};
    const ef_output outputs[] = {EF_ARRAY(seen), EF_ARRAY(heard), {0}};
    ok = ok && ef_run_pairs(&ef_batch_detect, count, target_count, inputs, outputs);
    free(hulls);
    return ef_status_of(ok);
}

enf_status enf_default_view_options(enf_view_options *options, size_t size) {
    enf_view_options defaults = {
        .against = ENF_BLOCKS_SIGHT,
        .heading = EF_NAN,
        .fov = EF_DEFAULT_TANK(fov),
        .max_range = EF_DEFAULT_TANK(sight_range),
        .tolerance = ef_defaults.arc_tolerance,
    };
    return ef_write_sized(VIEW_OPTIONS, &defaults, options, size);
}

static bool read_view(enf_vec2 origin, const enf_view_options *options, ef_view *view) {
    enf_view_options own = {0};
    enf_default_view_options(&own, sizeof own);
    if (!ef_read_sized(VIEW_OPTIONS, options, &own)) {
        return false;
    }
    double packed[7];
    const ef_input inputs[] = {{&origin},
                               {isnan(own.heading) ? NULL : &own.heading},
                               EF_ONE(own.fov),
                               EF_ONE(own.max_range),
                               EF_ONE(own.tolerance),
                               EF_ONE(own.against)};
    if (!ef_run_batch(&ef_batch_pack_view, 1, inputs, &(const ef_output)EF_ARRAY(packed))) {
        return false;
    }
    *view =
        (ef_view){{packed[0], packed[1]}, packed[2], packed[3], packed[4], packed[5], own.against};
    return true;
}

enf_status enf_world_visibility_polygon(const enf_world *world, enf_vec2 origin,
                                        const enf_view_options *options, enf_vec2 *vertices,
                                        size_t capacity, size_t *count) {
    ef_view view;
    if (!(EF_GIVEN(world) && EF_GIVEN(count) && read_view(origin, options, &view))) {
        return ef_last_status();
    }
    ef_visibility seen;
    bool ok =
        ef_was_allocated(ef_find_visibility(&seen, ef_built(world), view, (ef_interrupt){0})) &&
        ef_has_room(seen.vertices.count, vertices, capacity, count);
    if (ok && vertices && *count > 0) {
        memcpy(vertices, seen.vertices.items, *count * sizeof *vertices);
    }
    ef_free_visibility(&seen);
    return ef_status_of(ok);
}
