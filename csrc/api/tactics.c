// Escape, cover and firing positions.
#include "api/batch.h"
#include "api/world.h"
#include "batch/defaults.h"
#include "batch/functions.h"

#define ESCAPE_OPTIONS EF_STRUCT(enf_escape_options, radius)
#define COVER_OPTIONS EF_STRUCT(enf_cover_options, reserved)
#define FIRING_OPTIONS EF_STRUCT(enf_firing_options, bearing_count)

enf_status enf_default_escape_options(enf_escape_options *options, size_t size) {
    enf_escape_options defaults = {
        .max_range = EF_DEFAULT_DOCTRINE(threat_range),
        .crossfire_span = EF_DEFAULT_DOCTRINE(crossfire_span),
        .probe_length = EF_DEFAULT_DOCTRINE(probe_length),
        .probe_angle = EF_DEFAULT_DOCTRINE(probe_angle),
    };
    return ef_write_sized(ESCAPE_OPTIONS, &defaults, options, size);
}

enf_status enf_plan_escape(const enf_world *world, size_t count, const enf_vec2 *positions,
                           size_t threat_count, const enf_vec2 *threats,
                           const enf_escape_options *options, enf_escape *escapes, size_t stride) {
    enf_escape_options own = {0};
    enf_default_escape_options(&own, sizeof own);
    bool ok = ef_read_sized(ESCAPE_OPTIONS, options, &own) &&
              ef_is_array_of(EF_STRUCT(enf_escape, reserved), escapes, count, stride, "escapes");
    const ef_input inputs[] = {
        EF_EACH(positions),         EF_GROUP(threats, threat_count), EF_ONE(own.max_range),
        EF_ONE(own.crossfire_span), EF_OBJECT(ef_built(world)),      EF_ONE(own.probe_length),
        EF_ONE(own.probe_angle),    EF_ONE(own.all_probes != 0),     EF_ONE(own.radius)};
#define ESCAPE(member) EF_MEMBER_OF(enf_escape, escapes, stride, member)
    const ef_output outputs[] = {ESCAPE(found), ESCAPE(heading), ESCAPE(gap), ESCAPE(crossfire),
                                 ESCAPE(trapped)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_plan_escape, count, inputs, outputs));
}

static bool paths_fit(const enf_paths *paths, const enf_world *world, double radius) {
    bool fit =
        !paths || (paths->world == ef_built(world) && ef_path_map_radius(paths->map) == radius);
    return ef_succeeded(fit ? NULL : "paths must be of this world, and of the options' radius");
}

enf_status enf_default_cover_options(enf_cover_options *options, size_t size) {
    const ef_field *rings = EF_DOCTRINE_FIELD(cover_rings);
    const ef_field *angles = EF_DOCTRINE_FIELD(cover_angles);
    enf_cover_options defaults = {
        .against = ENF_BLOCKS_SIGHT,
        .hidden_weight = EF_DEFAULT_DOCTRINE(hidden_weight),
        .distance_weight = EF_DEFAULT_DOCTRINE(distance_weight),
        .max_range = EF_DEFAULT_DOCTRINE(threat_range),
        .probe_length = EF_DEFAULT_DOCTRINE(probe_length),
        .probe_angle = EF_DEFAULT_DOCTRINE(probe_angle),
        .rings = rings->initial,
        .angles = angles->initial,
        .ring_count = (uint32_t)rings->initial_count,
        .angle_count = (uint32_t)angles->initial_count,
    };
    return ef_write_sized(COVER_OPTIONS, &defaults, options, size);
}

enf_status enf_find_cover(const enf_world *world, size_t count, const enf_vec2 *positions,
                          size_t threat_count, const enf_vec2 *threats,
                          const enf_cover_options *options, enf_cover *covers, size_t stride) {
    enf_cover_options own = {0};
    enf_default_cover_options(&own, sizeof own);
    bool ok = ef_read_sized(COVER_OPTIONS, options, &own) &&
              paths_fit(own.paths, world, own.radius) &&
              ef_is_array_of(EF_STRUCT(enf_cover, reserved), covers, count, stride, "covers");
    const ef_input inputs[] = {EF_EACH(positions),
                               EF_EACH(own.escape_headings),
                               EF_GROUP(own.rings, own.ring_count),
                               EF_GROUP(own.angles, own.angle_count),
                               EF_OBJECT(ef_built(world)),
                               EF_GROUP(threats, threat_count),
                               EF_ONE(own.radius),
                               EF_GROUP(own.candidates, own.candidate_count),
                               {0},
                               EF_ONE(own.hidden_weight),
                               EF_ONE(own.distance_weight),
                               EF_OBJECT(own.paths ? own.paths->map : NULL),
                               EF_ONE(own.max_range),
                               EF_ONE(own.probe_length),
                               EF_ONE(own.probe_angle),
                               EF_ONE(own.against),
                               EF_ONE(own.hide_radius)};
#define COVER(member) EF_MEMBER_OF(enf_cover, covers, stride, member)
    const ef_output outputs[] = {COVER(found), COVER(point), COVER(score), COVER(hidden_from),
                                 COVER(index)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_find_cover, count, inputs, outputs));
}

enf_status enf_default_firing_options(enf_firing_options *options, size_t size) {
    enf_firing_options defaults = {
        .against = ENF_BLOCKS_SIGHT | ENF_BLOCKS_SHOTS,
        .max_range = ef_defaults.firing_range,
        .hidden_weight = EF_DEFAULT_DOCTRINE(hidden_weight),
        .distance_weight = EF_DEFAULT_DOCTRINE(distance_weight),
        .ring_count = (uint32_t)ef_defaults.firing_rings,
        .bearing_count = (uint32_t)ef_defaults.firing_bearings,
    };
    return ef_write_sized(FIRING_OPTIONS, &defaults, options, size);
}

enf_status enf_find_firing_position(const enf_world *world, size_t count, const enf_vec2 *positions,
                                    const enf_vec2 *targets, size_t threat_count,
                                    const enf_vec2 *threats, const enf_firing_options *options,
                                    enf_firing_position *results, size_t stride) {
    enf_firing_options own = {0};
    enf_default_firing_options(&own, sizeof own);
    bool ok =
        ef_read_sized(FIRING_OPTIONS, options, &own) && paths_fit(own.paths, world, own.radius) &&
        ef_is_array_of(EF_STRUCT(enf_firing_position, reserved), results, count, stride, "results");
    const ef_input inputs[] = {
        EF_OBJECT(ef_built(world)), EF_EACH(positions),
        EF_EACH(targets),           EF_GROUP(threats, threat_count),
        EF_ONE(own.radius),         EF_ONE(own.min_range),
        EF_ONE(own.max_range),      EF_ONE(own.against),
        EF_ONE(own.hide_radius),    EF_OBJECT(own.paths ? own.paths->map : NULL),
        EF_ONE(own.ring_count),     EF_ONE(own.bearing_count),
        EF_ONE(own.hidden_weight),  EF_ONE(own.distance_weight)};
#define RESULT(member) EF_MEMBER_OF(enf_firing_position, results, stride, member)
    const ef_output outputs[] = {RESULT(found), RESULT(point), RESULT(score)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_find_firing_position, count, inputs, outputs));
}
