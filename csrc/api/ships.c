// Makes, steps, reads and changes fights of ships.
#include "api/batch.h"
#include "api/fight.h"
#include "api/settings.h"
#include "batch/defaults.h"
#include "batch/functions.h"
#include "fight/squadrons.h"

#define SQUADRON EF_STRUCT(enf_squadron, teamwork)
#define SHIP_ORDERS EF_STRUCT(enf_ship_orders, reserved)
#define OPTIONS EF_STRUCT(enf_dogfight_options, crash_damage)
#define FRAME EF_STRUCT(enf_ship_frame, rock_count)
#define SHIP EF_STRUCT(enf_ship, reserved)
#define ROCK EF_STRUCT(enf_rock, velocity)
#define STICK EF_STRUCT(enf_stick, reserved)

#define VEC3(type, v) ((type){(v).x, (v).y, (v).z})
#define QUATERNION(type, q) ((type){(q).x, (q).y, (q).z, (q).w})
#define AT(member) offsetof(enf_ship_design, member)

static const size_t design_offsets[] = {
    AT(health),    AT(radius),       AT(sensor_range), AT(top_speed),
    AT(min_speed), AT(acceleration), AT(boost_factor), AT(turn_rate),
    AT(yaw_rate),  AT(roll_rate),    AT(level_rate),   AT(gun_range),
    AT(fire_rate), AT(bullet_speed), AT(damage),       AT(spread)};
static const ef_settings_kind design_kind = {EF_STRUCT_MEMBERS(enf_ship_design, spread),
                                             &ef_fighter_layout, design_offsets};

static const enf_ship_orders default_orders = {.formation = ENF_SAME_FORMATION};
static const enf_squadron default_squadron = {.count = 3, .orientation.w = 1, .teamwork = true};

static enf_dogfight_options default_options(void) {
    ef_sky_rules rules;
    ef_reset_row(&ef_sky_rules_layout, &rules);
    return (enf_dogfight_options){.time_limit = ef_defaults.time_limit, rules.crash_damage};
}

enf_status enf_default_ship_design(enf_ship_design *design, size_t size) {
    ef_ship_design row;
    ef_reset_row(&ef_fighter_layout, &row);
    return ef_status_of(ef_export_settings(&design_kind, &row, design, size));
}

enf_status enf_default_ship_orders(enf_ship_orders *orders, size_t size) {
    return ef_write_sized(SHIP_ORDERS, &default_orders, orders, size);
}

enf_status enf_default_squadron(enf_squadron *squadron, size_t size) {
    return ef_write_sized(SQUADRON, &default_squadron, squadron, size);
}

enf_status enf_default_dogfight_options(enf_dogfight_options *options, size_t size) {
    enf_dogfight_options defaults = default_options();
    return ef_write_sized(OPTIONS, &defaults, options, size);
}

enf_status enf_default_ship_frame(enf_ship_frame *frame, size_t size) {
    return ef_write_sized(FRAME, &(enf_ship_frame){0}, frame, size);
}

static const ef_dogfight *parts_of(const enf_fight *fight) {
    return ef_dogfight_of(&fight->core);
}

static bool read_orders(const enf_ship_orders *given, ef_orders *orders) {
    enf_ship_orders own = default_orders;
    bool ok = ef_read_sized(SHIP_ORDERS, given, &own);
    *orders = (ef_orders){(const double *)own.objective,
                          (const double *)own.patrol,
                          own.patrol_count,
                          own.formation,
                          own.target,
                          own.escort};
    return ok && ef_is_given(own.patrol || own.patrol_count == 0, "patrol");
}

static bool read_squadron(const enf_squadron *given, ef_squadron_plan *plan) {
    enf_squadron own = default_squadron;
    bool ok = ef_read_sized(SQUADRON, given, &own);
    *plan = (ef_squadron_plan){own.team,
                               own.count,
                               VEC3(ef_vec3, own.position),
                               (const ef_vec3 *)own.positions,
                               QUATERNION(ef_quat, own.orientation),
                               own.speed,
                               own.arrival,
                               own.teamwork != 0};
    return ok && read_orders(own.orders, &plan->orders) &&
           ef_import_settings(&design_kind, own.design, &plan->design) &&
           ef_import_settings(&ef_skill_kind, own.skill, &plan->skill);
}

// Copies them into the fight's working memory.
static bool read_rocks(enf_fight *fight, const enf_rock *rocks, size_t count, size_t stride) {
    bool ok = (count <= EF_MAX_ROCKS || ef_refuse("a fight holds at most 100,000 rocks")) &&
              ef_is_array_of(ROCK, rocks, count, stride, "rocks") &&
              ef_was_allocated(EF_RESERVE(fight->rocks, count + 1));
    for (size_t i = 0; ok && i < count; i++) {
        const enf_rock *own = EF_ITEM(rocks, i, stride);
        fight->rocks.items[i] =
            (ef_rock){VEC3(ef_vec3, own->center), VEC3(ef_vec3, own->half_extents),
                      VEC3(ef_vec3, own->velocity), QUATERNION(ef_quat, own->orientation)};
    }
    return ok;
}

static enf_status create(const ef_simulator *kind, const enf_squadron *squadrons, size_t count,
                         size_t stride, const enf_dogfight_options *options, uint64_t seed,
                         enf_fight **fight) {
    enf_dogfight_options own = default_options();
    enf_fight draft = {0};
    bool ok = EF_CLEARED(fight) && ef_read_sized(OPTIONS, options, &own) &&
              (count <= EF_MAX_SHIPS || ef_refuse("a fight holds at most 20,000 ships")) &&
              ((own.crash_damage >= 0 && own.crash_damage <= 1e9) ||
               ef_refuse("crash_damage must be from 0 to 1e9")) &&
              ef_is_array_of(SQUADRON, squadrons, count, stride, "squadrons");
    ef_squadron_plan *plans = ok ? calloc(count + 1, sizeof *plans) : NULL;
    ok = ok && ef_was_allocated(plans);
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_squadron(EF_ITEM(squadrons, i, stride), &plans[i]) || ef_blame("squadron", i);
    }
    ef_error *error = ef_thread_error();
    ok = ok && read_rocks(&draft, own.rocks, own.rock_count, own.rock_stride) &&
         ef_set_up_sky(&draft.core, kind, own.time_limit, error) &&
         ef_add_squadrons(&draft.core, plans, count, NULL, error) &&
         ef_set_rocks(&draft.core, draft.rocks.items, own.rock_count, error);
    if (ok) {
        ((ef_sky_rules *)ef_rows_of(draft.core.simulation, &ef_sky_rules_layout))->crash_damage =
            own.crash_damage;
        kind->start(draft.core.simulation, seed);
    }
    free(plans);
    free(draft.rocks.items);
    return ef_hand_over_fight(ok, &draft.core, fight);
}

enf_status enf_ship_brain_create(const enf_squadron *squadrons, size_t count, size_t stride,
                                 uint64_t seed, enf_fight **brain) {
    return create(&ef_ship_brain_simulator, squadrons, count, stride, NULL, seed, brain);
}

enf_status enf_dogfight_create(const enf_squadron *squadrons, size_t count, size_t stride,
                               const enf_dogfight_options *options, uint64_t seed,
                               enf_fight **dogfight) {
    return create(&ef_dogfight_simulator, squadrons, count, stride, options, seed, dogfight);
}

static bool read_ships(enf_fight *brain, const enf_ship_frame *frame) {
    size_t count = parts_of(brain)->sky.ship_count;
    if (frame->ship_count != count) {
        return ef_refuse("ship_count must be the fight's %zu ships, not %zu", count,
                         (size_t)frame->ship_count);
    }
    bool is_known =
        !(frame->has & ~(uint32_t)(ENF_HAS_VELOCITY | ENF_HAS_HEALTH | ENF_HAS_HIT_FROM));
    bool ok = (is_known || ef_refuse("has must be a combination of ENF_HAS_VELOCITY, "
                                     "ENF_HAS_HEALTH and ENF_HAS_HIT_FROM")) &&
              ef_is_array_of(SHIP, frame->ships, count, frame->ship_stride, "ships") &&
              ef_was_allocated(EF_RESERVE(brain->ships, count + 1));
    for (size_t i = 0; ok && i < count; i++) {
        enf_ship own = {0};
        EF_GET_ITEM(own, frame->ships, i, frame->ship_stride);
        brain->ships.items[i] = (ef_ship_report){
            VEC3(ef_vec3, own.position),
            QUATERNION(ef_quat, own.orientation),
            VEC3(ef_vec3, own.velocity),
            own.health,
            frame->has & ENF_HAS_HIT_FROM ? VEC3(ef_vec3, own.hit_from) : EF_NOWHERE3,
            own.manual != 0};
    }
    return ok;
}

enf_status enf_ship_brain_think(enf_fight *brain, const enf_ship_frame *frame, enf_stick *sticks,
                                size_t stride) {
    enf_ship_frame own = {0};
    bool ok =
        ef_is_usable(brain, EF_SHIP_BRAIN) && EF_GIVEN(frame) &&
        ef_read_sized(FRAME, frame, &own) && read_ships(brain, &own) &&
        read_rocks(brain, own.rocks, own.rock_count, own.rock_stride) &&
        ef_is_array_of(STICK, sticks, own.ship_count, stride, "sticks") &&
        ef_think_of_ships(&brain->core,
                          &(ef_sky_frame){own.dt, brain->ships.items, own.has & ENF_HAS_VELOCITY,
                                          own.has & ENF_HAS_HEALTH,
                                          own.rocks ? brain->rocks.items : NULL, own.rock_count},
                          ef_thread_error());
    for (size_t i = 0; ok && i < own.ship_count; i++) {
        ef_stick given = parts_of(brain)->brain.pilots[i].stick;
        enf_stick stick = {given.yaw,   given.pitch, given.roll, given.throttle,
                           given.boost, given.fire,  (int32_t)i};
        EF_PUT_ITEM(stick, sticks, i, stride);
    }
    return ef_status_of(ok);
}

static bool check_stick(enf_fight *dogfight, const enf_stick *own) {
    if (!ef_check_index(&dogfight->core, own->ship, ef_thread_error())) {
        return false;
    }
    bool is_valid = ef_vec3_is_within((ef_vec3){own->yaw, own->pitch, own->roll}, 1) &&
                    own->throttle >= 0 && own->throttle <= 1;
    bool is_repeated = dogfight->manual.items[own->ship];
    dogfight->manual.items[own->ship] = true;
    return (!is_repeated || ef_refuse("a ship is named twice")) &&
           (is_valid ||
            ef_refuse("yaw, pitch and roll must be from -1 to 1, and throttle from 0 to 1"));
}

enf_status enf_dogfight_step(enf_fight *dogfight, const enf_stick *sticks, size_t count,
                             size_t stride, uint32_t ticks) {
    if (!ef_is_usable(dogfight, EF_DOGFIGHT) ||
        !ef_is_array_of(STICK, sticks, count, stride, "sticks") ||
        !ef_was_allocated(EF_RESERVE(dogfight->manual, parts_of(dogfight)->sky.ship_count + 1))) {
        return ef_last_status();
    }
    const ef_dogfight *own = parts_of(dogfight);
    memset(dogfight->manual.items, 0, own->sky.ship_count * sizeof(bool));
    for (size_t i = 0; i < count; i++) {
        if (!check_stick(dogfight, EF_ITEM(sticks, i, stride))) {
            return ef_status_of(ef_blame("stick", i));
        }
    }
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        own->physics.bodies[i].manual = dogfight->manual.items[i];
    }
    for (size_t i = 0; i < count; i++) {
        const enf_stick *given = EF_ITEM(sticks, i, stride);
        own->physics.bodies[given->ship].input =
            (ef_stick){given->yaw,      given->pitch,      given->roll,
                       given->throttle, given->boost != 0, given->fire != 0};
    }
    return ef_run_ticks(dogfight, ticks);
}

#define SETTING(name) EF_ONE(own.model.name),
#define OF_SHIP(member) EF_STRIDED(&ship->member, ship_stride)
#define OF_STICK(member) EF_STRIDED(&stick->member, stick_stride)
#define MOVED(member)                                                                              \
    EF_MEMBER_OF(enf_ship, (char *)moved + first * ship_stride, ship_stride, member)

enf_status enf_move_ship(size_t count, const enf_ship *ships, size_t ship_stride,
                         const enf_stick *sticks, size_t stick_stride, double dt,
                         const enf_ship_design *design, enf_ship *moved) {
    ef_ship_design own;
    bool ok = ef_import_settings(&design_kind, design, &own) &&
              ef_is_array_of(SHIP, ships, count, ship_stride, "ships") &&
              ef_is_array_of(STICK, sticks, count, stick_stride, "sticks") &&
              ef_is_array_of(SHIP, moved, count, ship_stride, "moved");
    // A kernel reads only doubles, so the boosts are converted, a block at a time.
    for (size_t first = 0; ok && first < count; first += EF_BLOCK_ROWS) {
        const enf_ship *ship = EF_ITEM(ships, first, ship_stride);
        const enf_stick *stick = EF_ITEM(sticks, first, stick_stride);
        size_t rows = ef_min_size(count - first, EF_BLOCK_ROWS);
        double boosts[EF_BLOCK_ROWS];
        for (size_t i = 0; i < rows; i++) {
            const enf_stick *given = EF_ITEM(stick, i, stick_stride);
            boosts[i] = given->boost != 0;
        }
        const ef_input inputs[] = {OF_SHIP(position),  OF_SHIP(orientation),
                                   OF_SHIP(velocity),  OF_STICK(yaw),
                                   OF_STICK(pitch),    OF_STICK(roll),
                                   OF_STICK(throttle), EF_EACH(boosts),
                                   EF_ONE(dt),         EF_EACH_FLIGHT_SETTING(SETTING)};
        const ef_output outputs[] = {MOVED(position), MOVED(orientation), MOVED(velocity)};
        ok = ef_run_batch(&ef_batch_move_ship, rows, inputs, outputs);
    }
    return ef_status_of(ok);
}

enf_status enf_fight_ships(const enf_fight *fight, enf_ship *ships, size_t capacity, size_t stride,
                           size_t *count) {
    bool ok = ef_is_usable(fight, EF_OF_SHIPS) &&
              ef_can_list(SHIP, parts_of(fight)->sky.ship_count, ships, capacity, stride, count);
    for (size_t i = 0; ok && ships && i < *count; i++) {
        ef_ship_report own = ef_report_ship(&fight->core, i);
        enf_ship ship = {VEC3(enf_vec3, own.position),
                         QUATERNION(enf_quaternion, own.orientation),
                         VEC3(enf_vec3, own.velocity),
                         VEC3(enf_vec3, own.hit_from),
                         own.health,
                         own.manual};
        EF_PUT_ITEM(ship, ships, i, stride);
    }
    return ef_status_of(ok);
}

enf_status enf_fight_rocks(const enf_fight *fight, enf_rock *rocks, size_t capacity, size_t stride,
                           size_t *count) {
    bool ok =
        ef_is_usable(fight, EF_OF_SHIPS) &&
        ef_can_list(ROCK, parts_of(fight)->sky.field.tree.count, rocks, capacity, stride, count);
    for (size_t i = 0; ok && rocks && i < *count; i++) {
        const ef_rock *own = &parts_of(fight)->sky.field.rocks[i];
        enf_rock rock = {VEC3(enf_vec3, own->center), VEC3(enf_vec3, own->half_extents),
                         QUATERNION(enf_quaternion, own->orientation),
                         VEC3(enf_vec3, own->velocity)};
        EF_PUT_ITEM(rock, rocks, i, stride);
    }
    return ef_status_of(ok);
}

enf_status enf_dogfight_bullets(const enf_fight *dogfight, enf_vec3 *positions, size_t capacity,
                                size_t *count) {
    if (!ef_is_usable(dogfight, EF_DOGFIGHT) || !EF_GIVEN(count)) {
        return ef_last_status();
    }
    const ef_ship_physics *physics = &parts_of(dogfight)->physics;
    size_t flying = 0;
    for (const ef_bullet *own = physics->bullets; own < physics->bullets + physics->bullet_count;
         own++) {
        if (!isnan(own->position.x) && flying++ < capacity && positions) {
            positions[flying - 1] = VEC3(enf_vec3, own->position);
        }
    }
    return ef_status_of(ef_has_room(flying, positions, capacity, count));
}

enf_status enf_fight_pilots(const enf_fight *fight, enf_pilot_view *pilots, size_t capacity,
                            size_t stride, size_t *count) {
    bool ok = ef_is_usable(fight, EF_OF_SHIPS) &&
              ef_can_list(EF_STRUCT(enf_pilot_view, awareness), parts_of(fight)->sky.ship_count,
                          pilots, capacity, stride, count);
    for (size_t i = 0; ok && pilots && i < *count; i++) {
        ef_ship_explanation own = ef_explain_ship(&fight->core, i);
        const ef_pilot *pilot = &parts_of(fight)->brain.pilots[i];
        enf_pilot_view view = {VEC3(enf_vec3, own.goal),
                               own.behavior,
                               own.reason,
                               pilot->design->team,
                               own.target,
                               own.threat,
                               own.rock,
                               own.move,
                               own.fire,
                               own.hunts,
                               own.escorts,
                               own.priority,
                               own.max_attackers,
                               pilot->awareness};
        EF_PUT_ITEM(view, pilots, i, stride);
    }
    return ef_status_of(ok);
}

enf_status enf_fight_ship_design(const enf_fight *fight, int32_t ship, enf_ship_design *design,
                                 size_t size) {
    return ef_status_of(
        ef_has_unit(fight, EF_OF_SHIPS, ship) &&
        ef_export_settings(&design_kind, &parts_of(fight)->sky.designs[ship], design, size));
}

enf_status enf_fight_add_squadron(enf_fight *fight, const enf_squadron *squadron, int32_t *ships) {
    ef_squadron_plan plan;
    return ef_status_of(ef_is_usable(fight, EF_OF_SHIPS) && EF_GIVEN(squadron) && EF_GIVEN(ships) &&
                        read_squadron(squadron, &plan) &&
                        ef_add_squadrons(&fight->core, &plan, 1, ships, ef_thread_error()));
}

enf_status enf_fight_order_ships(enf_fight *fight, const int32_t *ships, size_t count,
                                 const enf_ship_orders *orders) {
    ef_unit_list units = {ships, count};
    ef_orders own;
    return ef_status_of(ef_can_change(fight, EF_OF_SHIPS, units) && read_orders(orders, &own) &&
                        ef_order_ships(&fight->core, units, &own, ef_thread_error()));
}

enf_status enf_fight_retune_ships(enf_fight *fight, const int32_t *ships, size_t count,
                                  const enf_skill *skill, const enf_ship_design *design) {
    ef_unit_list units = {ships, count};
    ef_skill own_skill;
    ef_ship_design own;
    return ef_status_of(ef_can_change(fight, EF_OF_SHIPS, units) &&
                        ef_import_settings(&ef_skill_kind, skill, &own_skill) &&
                        ef_import_settings(&design_kind, design, &own) &&
                        ef_retune_ships(&fight->core, units, skill ? &own_skill : NULL,
                                        design ? &own.model : NULL, design ? &own.gun : NULL,
                                        ef_thread_error()));
}
