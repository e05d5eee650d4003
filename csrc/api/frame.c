// Steps a brain or a battle.
#include "api/fight.h"
#include "tank/brain/driver.h"

#define FRAME EF_STRUCT(enf_frame, shell_count)

_Static_assert((int)ENF_HAS_TURRET_HEADING == EF_HAS_TURRET_HEADING &&
                   (int)ENF_HAS_VELOCITY == EF_HAS_VELOCITY &&
                   (int)ENF_HAS_HEALTH == EF_HAS_HEALTH && (int)ENF_HAS_LOADED == EF_HAS_LOADED &&
                   (int)ENF_HAS_FIRED == EF_HAS_FIRED &&
                   (int)ENF_HAS_VISIBILITY == EF_HAS_VISIBILITY,
               "the header's numbers are the core's");

enf_status enf_default_frame(enf_frame *frame, size_t size) {
    return ef_write_sized(FRAME, &(enf_frame){0}, frame, size);
}

// Reserves a frame's working memory. Only the lists' capacity is used, so their counts stay 0.
static bool make_room(enf_fight *fight, size_t tanks, size_t shells) {
    return ef_was_allocated(EF_RESERVE(fight->units, tanks) && EF_RESERVE(fight->controls, tanks) &&
                            EF_RESERVE(fight->manual, tanks) && EF_RESERVE(fight->shells, shells));
}

static bool is_frame(const enf_frame *frame, size_t tank_count) {
    if (frame->unit_count != tank_count) {
        ef_refuse("unit_count must be the fight's %zu tanks, not %zu", tank_count,
                  (size_t)frame->unit_count);
    } else if (!ef_is_valid_dt(frame->dt)) {
        ef_refuse(EF_DT_RULE ", not %g", frame->dt);
    } else if (frame->has > (EF_HAS_ALL | ENF_HAS_HIT_FROM)) {
        ef_refuse("has must be a combination of the ENF_HAS flags");
    } else if ((frame->has & ENF_HAS_VISIBILITY) && frame->unit_stride < sizeof(enf_unit)) {
        ef_refuse("has names visibility, but unit_stride leaves no room for it");
    } else if (frame->shell_count > EF_MAX_SHELLS) {
        ef_refuse("shells must hold at most %d shells", EF_MAX_SHELLS);
    } else {
        return ef_is_array_of(EF_UNIT_STRUCT, frame->units, tank_count, frame->unit_stride,
                              "units") &&
               ef_is_array_of(EF_SHELL_STRUCT, frame->shells, frame->shell_count,
                              frame->shell_stride, "shells");
    }
    return false;
}

static ef_unit told_of(const enf_unit *unit, uint32_t has) {
    return (ef_unit){
        .position = ef_from_c(unit->position),
        .velocity = has & ENF_HAS_VELOCITY ? ef_from_c(unit->velocity) : (ef_vec2){0, 0},
        .heading = unit->heading,
        .turret_heading = has & ENF_HAS_TURRET_HEADING ? unit->turret_heading : 0,
        .health = has & ENF_HAS_HEALTH ? unit->health : 0,
        .visibility = has & ENF_HAS_VISIBILITY ? unit->visibility : 0,
        .hit_from = has & ENF_HAS_HIT_FROM ? unit->hit_from : EF_NAN,
        .fired = (has & ENF_HAS_FIRED) && unit->fired,
        .loaded = (has & ENF_HAS_LOADED) && unit->loaded,
    };
}

static bool read_units(enf_fight *fight, const enf_frame *frame, ef_units *units) {
    for (size_t i = 0; i < frame->unit_count; i++) {
        enf_unit unit = {0};
        EF_GET_ITEM(unit, frame->units, i, frame->unit_stride);
        fight->units.items[i] = told_of(&unit, frame->has);
        fight->manual.items[i] = unit.manual != 0;
    }
    for (size_t i = 0; i < frame->shell_count; i++) {
        enf_shell shell = {0};
        EF_GET_ITEM(shell, frame->shells, i, frame->shell_stride);
        fight->shells.items[i] =
            (ef_shell){ef_from_c(shell.position), ef_from_c(shell.velocity), shell.shooter};
    }
    *units = (ef_units){fight->units.items, frame->has & EF_HAS_ALL, fight->shells.items,
                        frame->shell_count};
    ef_units_fault fault = ef_check_units(units, frame->unit_count);
    return !fault.name || ef_refuse("%s must be %s; row %zu has %g", fault.name, fault.expected,
                                    fault.row, fault.value);
}

enf_status enf_brain_think(enf_fight *brain, const enf_frame *frame, enf_controls *controls,
                           size_t stride) {
    enf_frame own = {0};
    ef_units units;
    if (!(ef_is_usable(brain, EF_BRAIN) && EF_GIVEN(frame) && ef_read_sized(FRAME, frame, &own) &&
          is_frame(&own, ef_unit_count(&brain->core)) &&
          ef_is_array_of(EF_CONTROLS_STRUCT, controls, own.unit_count, stride, "controls") &&
          make_room(brain, own.unit_count, own.shell_count) && read_units(brain, &own, &units))) {
        return ef_last_status();
    }
    ef_lone_brain_think(brain->core.simulation, own.dt, &units, brain->manual.items,
                        brain->controls.items);
    const ef_crew *crews = ef_battle_of(&brain->core)->brain.crews;
    for (size_t i = 0; i < own.unit_count; i++) {
        const ef_controls *given = &brain->controls.items[i];
        enf_controls item = {given->throttle,       given->steer,
                             given->turret_heading, ef_to_c(ef_driver_wanted_velocity(&crews[i])),
                             .fire = given->fire,   .aim_high = given->aim_high,
                             .tank = (int32_t)i};
        EF_PUT_ITEM(item, controls, i, stride);
    }
    return ef_status_of(ef_is_usable(brain, EF_OF_TANKS));
}

static bool take_controls(enf_fight *battle, const enf_controls *given) {
    if (!ef_check_index(&battle->core, given->tank, ef_thread_error())) {
        return false;
    }
    if (battle->manual.items[given->tank]) {
        return ef_refuse("a tank is named twice");
    }
    if (!ef_is_control(given->throttle, false) || !ef_is_control(given->steer, false)) {
        return ef_refuse("throttle and steer must be numbers");
    }
    if (!ef_is_control(given->turret_heading, true)) {
        return ef_refuse("turret_heading must be a finite angle in radians, or NaN");
    }
    battle->manual.items[given->tank] = true;
    battle->controls.items[given->tank] =
        (ef_controls){given->throttle, given->steer, given->turret_heading, given->fire != 0,
                      given->aim_high != 0};
    return true;
}

enf_status enf_battle_step(enf_fight *battle, const enf_controls *controls, size_t count,
                           size_t stride, uint32_t ticks) {
    if (!ef_is_usable(battle, EF_BATTLE) ||
        !ef_is_array_of(EF_CONTROLS_STRUCT, controls, count, stride, "controls")) {
        return ef_last_status();
    }
    size_t tank_count = ef_unit_count(&battle->core);
    bool ok = make_room(battle, tank_count, 0);
    for (size_t i = 0; ok && i < tank_count; i++) {
        battle->manual.items[i] = false;
    }
    for (size_t i = 0; ok && i < count; i++) {
        enf_controls given = {0};
        EF_GET_ITEM(given, controls, i, stride);
        ok = take_controls(battle, &given) || ef_blame("controls", i);
    }
    if (ok) {
        ef_battle_take_controls(ef_battle_of(&battle->core), battle->manual.items,
                                battle->controls.items);
    }
    return ok ? ef_run_ticks(battle, ticks) : ef_last_status();
}
