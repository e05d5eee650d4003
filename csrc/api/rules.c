// The rules of our physics, for a game that has its own.
#include "api/batch.h"
#include "api/fight.h"
#include "api/settings.h"
#include "batch/functions.h"
#include "batch/tank.h"
#include "tank/damage.h"

_Static_assert((int)ENF_STRIKE_RICOCHET == EF_STRIKE_RICOCHET &&
                   (int)ENF_STRIKE_STOPPED == EF_STRIKE_STOPPED &&
                   (int)ENF_STRIKE_HIT == EF_STRIKE_HIT &&
                   (int)ENF_STRIKE_ENGINE_HIT == EF_STRIKE_ENGINE_HIT,
               "the header's numbers are the core's");

#define SETTING(name) EF_ONE(design.name),
// One member of each struct of an array, which is NULL if it is empty.
#define MEMBER(array, stride, member) EF_STRIDED((array) ? &(array)->member : NULL, stride)

enf_status enf_move_tank(const enf_world *world, size_t count, const enf_unit *units,
                         size_t unit_stride, const enf_controls *controls, size_t controls_stride,
                         double dt, const enf_tank *tank, enf_unit *moved) {
    ef_tank_design design;
    if (!ef_import_settings(&ef_tank_kind, tank, &design) ||
        !ef_is_array_of(EF_UNIT_STRUCT, units, count, unit_stride, "units") ||
        !ef_is_array_of(EF_CONTROLS_STRUCT, controls, count, controls_stride, "controls") ||
        !ef_is_array_of(EF_UNIT_STRUCT, moved, count, unit_stride, "moved")) {
        return ef_last_status();
    }
    const ef_input inputs[] = {EF_OBJECT(ef_built(world)),
                               MEMBER(units, unit_stride, position),
                               MEMBER(units, unit_stride, heading),
                               MEMBER(units, unit_stride, velocity),
                               MEMBER(controls, controls_stride, throttle),
                               MEMBER(controls, controls_stride, steer),
                               EF_ONE(dt),
                               MEMBER(units, unit_stride, turret_heading),
                               MEMBER(controls, controls_stride, turret_heading),
                               EF_EACH_MOVEMENT_SETTING(SETTING)};
#define MOVED(member) EF_MEMBER_OF(enf_unit, moved, unit_stride, member)
    const ef_output outputs[] = {MOVED(position), MOVED(heading), MOVED(velocity),
                                 MOVED(turret_heading)};
    return ef_status_of(ef_run_batch(&ef_batch_move_tank, count, inputs, outputs));
}

enf_status enf_shell_strike(const enf_world *world, size_t count, const enf_vec2 *start,
                            const enf_vec2 *end, const enf_vec2 *positions, const double *headings,
                            int32_t aim_high, const enf_tank *shooter, const enf_tank *tank,
                            enf_strike *strikes, size_t stride) {
    ef_tank_design gun;
    ef_tank_design design;
    if (!ef_import_settings(&ef_tank_kind, shooter, &gun) ||
        !ef_import_settings(&ef_tank_kind, tank, &design) ||
        !ef_is_array_of(EF_STRUCT(enf_strike, reserved), strikes, count, stride, "strikes")) {
        return ef_last_status();
    }
    const ef_input inputs[] = {EF_OBJECT(ef_built(world)),
                               EF_EACH(positions),
                               EF_EACH(headings),
                               EF_EACH(start),
                               EF_EACH(end),
                               EF_ONE(aim_high != 0),
                               EF_ONE(gun.damage),
                               EF_ONE(gun.penetration),
                               EF_EACH_ARMOR_SETTING(SETTING)};
#define STRIKE(member) EF_MEMBER_OF(enf_strike, strikes, stride, member)
    const ef_output outputs[] = {STRIKE(kind), STRIKE(damage), STRIKE(fraction), STRIKE(point)};
    return ef_status_of(ef_run_batch(&ef_batch_shell_strike, count, inputs, outputs));
}
