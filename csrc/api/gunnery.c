#include "api/batch.h"
#include "batch/defaults.h"
#include "batch/functions.h"
#include "tactics/intercept.h"

#define INTERCEPT_OPTIONS EF_STRUCT(enf_intercept_options, gravity)
#define ARMOR_OPTIONS EF_STRUCT(enf_armor_options, offset)

enf_status enf_default_intercept_options(enf_intercept_options *options, size_t size) {
    enf_intercept_options defaults = {.shell_speed = EF_DEFAULT_TANK(shell_speed)};
    return ef_write_sized(INTERCEPT_OPTIONS, &defaults, options, size);
}

// One straight shot costs less than opening a batch does, so it is solved here. This is false for
// any other, and for whatever a batch might refuse.
EF_INLINE bool aim_one_shot(size_t dimensions, const double *shooter, const double *target,
                            const double *velocity, const enf_intercept_options *options,
                            enf_aim *aim) {
    const double speed = options ? options->shell_speed : EF_DEFAULT_TANK(shell_speed);
    bool is_plain = shooter && target && velocity && ef_is_within(&ef_size, speed) &&
                    !(options && (options->shooter_velocity || options->target_acceleration ||
                                  options->gravity || options->high_arc));
    for (size_t i = 0; is_plain && i < dimensions; i++) {
        is_plain = fabs(shooter[i]) + fabs(target[i]) + fabs(velocity[i]) <= ef_coordinate.high;
    }
    if (is_plain) {
        bool found = false;
        double time = 0;
        double point[3] = {0};
        double direction[3] = {0};
        ef_intercept_one(dimensions, shooter, target, velocity, speed,
                         (ef_intercepts){&found, &time, point, direction});
        *aim = (enf_aim){{point[0], point[1], point[2]},
                         {direction[0], direction[1], direction[2]},
                         time,
                         found};
    }
    return is_plain;
}

enf_status enf_intercept(size_t count, size_t dimensions, const double *shooters,
                         const double *targets, const double *target_velocities,
                         const enf_intercept_options *options, enf_aim *aims, size_t stride) {
    if (dimensions != 2 && dimensions != 3) {
        return ef_status_of(ef_refuse("dimensions must be 2 or 3, not %zu", dimensions));
    }
    if (count == 1 && aims && stride == sizeof *aims &&
        (!options || options->size == sizeof *options) &&
        aim_one_shot(dimensions, shooters, targets, target_velocities, options, aims)) {
        return ENF_OK;
    }
    enf_intercept_options own = {0};
    enf_default_intercept_options(&own, sizeof own);
    bool ok = ef_read_sized(INTERCEPT_OPTIONS, options, &own) &&
              ef_is_array_of(EF_STRUCT(enf_aim, reserved), aims, count, stride, "aims");
    const ef_input inputs[] = {{shooters, true, dimensions},
                               {targets, true, dimensions},
                               {target_velocities, true, dimensions},
                               EF_ONE(own.shell_speed),
                               {own.shooter_velocity, true, dimensions},
                               {own.target_acceleration, true, dimensions},
                               {own.gravity, false, dimensions},
                               EF_ONE(own.high_arc != 0)};
#define AIM(member) EF_MEMBER_OF(enf_aim, aims, stride, member)
    const ef_output outputs[] = {AIM(found), AIM(time), AIM(point), AIM(direction)};
    ok = ok && ef_run_batch(&ef_batch_intercept, count, inputs, outputs);
    for (size_t i = 0; ok && aims && dimensions == 2 && i < count; i++) {
        enf_aim *aim = EF_ITEM(aims, i, stride);
        aim->point.z = aim->direction.z = 0;
    }
    return ef_status_of(ok);
}

enf_status enf_default_armor_options(enf_armor_options *options, size_t size) {
    enf_armor_options defaults = {.ricochet_angle = EF_DEFAULT_TANK(ricochet_angle),
                                  .offset = EF_DEFAULT_DOCTRINE(hull_offset)};
    return ef_write_sized(ARMOR_OPTIONS, &defaults, options, size);
}

enf_status enf_armor_impact(size_t count, const double *thicknesses, const double *angles,
                            const enf_armor_options *options, double *effective,
                            uint8_t *ricochets) {
    enf_armor_options own = {0};
    enf_default_armor_options(&own, sizeof own);
    bool ok = ef_read_sized(ARMOR_OPTIONS, options, &own);
    const ef_input inputs[] = {EF_EACH(thicknesses), EF_EACH(angles), EF_ONE(own.slope),
                               EF_ONE(own.ricochet_angle)};
    const ef_output outputs[] = {EF_ARRAY(effective), EF_ARRAY(ricochets)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_armor_impact, count, inputs, outputs));
}

enf_status enf_hull_angle(size_t count, const enf_vec2 *positions, const double *headings,
                          const enf_vec2 *threats, const enf_armor_options *options,
                          double *angled) {
    enf_armor_options own = {0};
    enf_default_armor_options(&own, sizeof own);
    bool ok = ef_read_sized(ARMOR_OPTIONS, options, &own);
    const ef_input inputs[] = {EF_EACH(positions), EF_EACH(headings), EF_EACH(threats),
                               EF_ONE(own.offset)};
    const ef_output outputs[] = {EF_ARRAY(angled)};
    return ef_status_of(ok && ef_run_batch(&ef_batch_hull_angle, count, inputs, outputs));
}
