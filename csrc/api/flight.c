#include "api/batch.h"
#include "batch/defaults.h"
#include "batch/functions.h"
#include "flight/chase.h"

#define CHASE_OPTIONS EF_STRUCT(enf_chase_options, max_speed)
#define PILOT_OPTIONS EF_STRUCT(enf_pilot_options, reserved)

_Static_assert((int)ENF_CHASE_ASSIST == EF_CHASE_ASSIST && (int)ENF_CHASE_LOST == EF_CHASE_LOST,
               "the header's numbers are the core's");

enf_status enf_default_chase_options(enf_chase_options *options, size_t size) {
    enf_chase_options defaults = {
        .assist_angle = ef_defaults.assist_angle,
        .lost_angle = ef_defaults.lost_angle,
        .max_range = ef_defaults.chase_range,
        .step = ef_defaults.chase_step,
        .gain = ef_defaults.chase_gain,
        .cruise_speed = ef_defaults.cruise_speed,
        .follow_distance = ef_defaults.follow_distance,
        .weight = ef_defaults.follow_weight,
        .max_speed = ef_defaults.max_chase_speed,
        .target_speed = EF_NAN,
    };
    return ef_write_sized(CHASE_OPTIONS, &defaults, options, size);
}

enf_status enf_chase_assist(size_t count, const enf_vec3 *positions,
                            const enf_quaternion *orientations, const enf_vec3 *targets,
                            const enf_chase_options *options, enf_chase *chases, size_t stride) {
    enf_chase_options own = {0};
    enf_default_chase_options(&own, sizeof own);
    bool ok = ef_read_sized(CHASE_OPTIONS, options, &own) &&
              ef_is_array_of(EF_STRUCT(enf_chase, reserved), chases, count, stride, "chases");
    const ef_input inputs[] = {
        EF_EACH(positions),       EF_EACH(orientations),    EF_EACH(targets),
        EF_ONE(own.assist_angle), EF_ONE(own.lost_angle),   EF_ONE(own.max_range),
        EF_ONE(own.step),         EF_ONE(own.smooth != 0),  EF_ONE(own.gain),
        EF_ONE(own.cruise_speed), EF_ONE(own.target_speed), EF_ONE(own.follow_distance),
        EF_ONE(own.weight),       EF_ONE(own.min_speed),    EF_ONE(own.max_speed)};
#define CHASE(member) EF_MEMBER_OF(enf_chase, chases, stride, member)
    const ef_output outputs[] = {CHASE(mode), CHASE(angle), CHASE(local_direction),
                                 CHASE(yaw),  CHASE(pitch), CHASE(speed)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_chase_assist, count, inputs, outputs));
}

enf_status enf_default_pilot_options(enf_pilot_options *options, size_t size) {
    enf_pilot_options defaults = {
        .blend = true,
        .orbit_radius = ef_defaults.orbit_radius,
        .angular_velocity = ef_defaults.angular_velocity,
        .look_ahead = ef_defaults.look_ahead,
        .full_blend = ef_defaults.full_blend,
        .turn_gain = ef_defaults.turn_gain,
        .bank_gain = ef_defaults.bank_gain,
        .dodge_bank = ef_defaults.dodge_bank,
        .throttle = ef_defaults.throttle,
        .fire_angle = ef_defaults.fire_angle,
        .min_range = ef_defaults.min_fire_range,
        .avoid_range = ef_defaults.avoid_range,
        .avoid_angle = ef_defaults.avoid_angle,
        .avoid_clearance = ef_defaults.avoid_clearance,
        .avoid_strength = ef_defaults.avoid_strength,
        .avoid_brake = ef_defaults.avoid_brake,
    };
    return ef_write_sized(PILOT_OPTIONS, &defaults, options, size);
}

enf_status enf_orbit_pilot(size_t count, const enf_vec3 *positions,
                           const enf_quaternion *orientations, const enf_vec3 *targets,
                           const double *phases, double dt, const enf_pilot_options *options,
                           enf_pilot *pilots, size_t stride) {
    enf_pilot_options own = {0};
    enf_default_pilot_options(&own, sizeof own);
    bool ok = ef_read_sized(PILOT_OPTIONS, options, &own) &&
              ef_is_array_of(EF_STRUCT(enf_pilot, fire), pilots, count, stride, "pilots");
    const ef_input inputs[] = {EF_EACH(positions),
                               EF_EACH(orientations),
                               EF_EACH(targets),
                               EF_EACH(phases),
                               EF_GROUP(own.rocks, own.rock_count),
                               EF_GROUP(own.rock_half_extents, own.rock_count),
                               EF_ONE(own.look_ahead),
                               EF_ONE(own.full_blend),
                               EF_ONE(own.turn_gain),
                               EF_ONE(own.bank_gain),
                               EF_ONE(own.dodge_bank),
                               EF_ONE(own.throttle),
                               EF_ONE(own.fire_angle),
                               EF_ONE(own.min_range),
                               EF_ONE(own.avoid_range),
                               EF_ONE(own.avoid_angle),
                               EF_ONE(own.avoid_clearance),
                               EF_ONE(own.avoid_strength),
                               EF_ONE(own.avoid_brake),
                               EF_ONE(dt),
                               EF_ONE(own.orbit_radius),
                               EF_ONE(own.orbit_height),
                               EF_ONE(own.angular_velocity),
                               EF_ONE(own.gun_range),
                               EF_ONE(own.blend != 0)};
#define PILOT(member) EF_MEMBER_OF(enf_pilot, pilots, stride, member)
    const ef_output outputs[] = {PILOT(yaw),   PILOT(pitch), PILOT(roll), PILOT(throttle),
                                 PILOT(boost), PILOT(fire),  PILOT(phase)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_orbit_pilot, count, inputs, outputs));
}
