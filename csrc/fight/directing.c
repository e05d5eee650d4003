#include "fight/directing.h"

#include "fight/reading.h"
#include "tank/battle/arrivals.h"
#include "tank/brain/orders.h"
#include "tank/brain/perception.h"

static ef_platoon *platoon_of(const ef_fight *fight, int32_t tank) {
    return ef_battle_of(fight)->brain.crews[tank].platoon;
}

// A platoon that has made peace does not search for its former enemy.
static void make_peace(ef_platoon *platoon) {
    if (ef_forget_former_enemies(platoon) && !ef_latest_contact(platoon->memory)) {
        platoon->is_recalled |= !ef_is_absent(platoon->last_contact);
        platoon->last_contact = EF_NOWHERE;
    }
}

bool ef_set_relation(ef_fight *fight, int32_t team, int32_t other, int32_t relation,
                     ef_error *error) {
    if (!ef_has_tanks(fight)) { // Pilots forget former enemies at their next look.
        return ef_write_relation(fight->simulation, team, other, relation, error);
    }
    ef_brain *brain = &ef_battle_of(fight)->brain;
    bool were_hostile = ef_relation_between(brain->relations, team, other) == EF_HOSTILE;
    if (!ef_write_relation(fight->simulation, team, other, relation, error)) {
        return false;
    }
    for (size_t i = 0; were_hostile && relation != EF_HOSTILE && i < brain->platoon_count; i++) {
        make_peace(&brain->platoons[i]);
    }
    return true;
}

bool ef_give_orders(ef_fight *fight, ef_unit_list tanks, const ef_orders *orders, ef_error *error) {
    if (!ef_has_tanks(fight)) {
        return ef_order_ships(fight, tanks, orders, error);
    }
    ef_battle *battle = ef_battle_of(fight);
    bool ok = ef_check_orders_for(fight, tanks, orders, error);
    for (size_t i = 0; ok && i < tanks.count; i++) {
        ef_route *route = &platoon_of(fight, tanks.indices[i])->route;
        ok = ef_check_fault(
            error, ef_make_room_for_route(&battle->brain, route, ef_count_waypoints(orders)));
    }
    for (size_t i = 0; ok && i < tanks.count; i++) {
        ef_platoon *platoon = platoon_of(fight, tanks.indices[i]);
        size_t row = (size_t)(platoon - battle->brain.platoons);
        int32_t formation = platoon->formation;
        bool have_changed = ef_write_orders(fight->simulation, row, orders);
        platoon->waypoints = ef_table_row(battle->brain.waypoints, (size_t)platoon->route.first);
        bool is_repeat = ef_is_repeat(&platoon->route, have_changed, ef_fight_time(fight));
        if (!is_repeat) {
            make_peace(platoon);
            ef_take_post(platoon);
        }
        if (!is_repeat || formation != platoon->formation) {
            ef_mark_objectives(battle, platoon);
        }
    }
    return ok;
}

bool ef_set_stance(ef_fight *fight, ef_unit_list tanks, int32_t move, int32_t fire,
                   ef_error *error) {
    bool has_tanks = ef_has_tanks(fight);
    bool ok =
        ef_check_fault(error, ef_check_stance(move, fire)) && ef_check_members(fight, tanks, error);
    for (size_t i = 0; ok && i < tanks.count; i++) {
        int32_t unit = tanks.indices[i];
        ef_write_stance(has_tanks ? platoon_of(fight, unit)->stance
                                  : ef_dogfight_of(fight)->brain.pilots[unit].squadron->stance,
                        move, fire);
    }
    return ok;
}

bool ef_set_priority(ef_fight *fight, ef_unit_list tanks, const double *priority,
                     const double *max_attackers, ef_error *error) {
    ef_priority *priorities = ef_has_tanks(fight) ? ef_battle_of(fight)->brain.priorities
                                                  : ef_dogfight_of(fight)->brain.priorities;
    bool ok = ef_check_fault(error, ef_check_priority(priority, max_attackers)) &&
              ef_check_indices(fight, tanks, false, error);
    for (size_t i = 0; ok && i < tanks.count; i++) {
        ef_write_priority(&priorities[tanks.indices[i]], priority, max_attackers);
    }
    return ok;
}

// Checks that the design has each tank's size, so that it fits where the tank stands and on its
// paths. Then adds rows for shells, if the new gun keeps more in the air.
static bool admit_design(ef_fight *fight, ef_unit_list tanks, const ef_tank_design *design,
                         ef_error *error) {
    ef_battle *battle = ef_battle_of(fight);
    for (size_t i = 0; i < tanks.count; i++) {
        const ef_tank_design *old = battle->brain.crews[tanks.indices[i]].design;
        if (design->length != old->length || design->width != old->width ||
            ef_path_margin(design) != ef_path_margin(old)) {
            return ef_reject(error,
                             "a tank keeps its size, and tank %ld has length %g, width %g and "
                             "path_margin %g",
                             (long)tanks.indices[i], old->length, old->width, old->path_margin);
        }
    }
    double tick_seconds = fight->simulation->match->tick_seconds;
    if (!ef_check_fault(error, ef_check_gun(design, tick_seconds))) {
        return false;
    }
    size_t shells = (size_t)ef_shells_in_flight(design, tick_seconds);
    if (battle->has_physics && tanks.count > 0 && shells > battle->physics.shells_per_tank) {
        size_t count = battle->brain.crew_count;
        if (!ef_check_memory(error, ef_reserve_battle(battle, count, 0, shells))) {
            return false;
        }
        ef_extend_shells(&battle->physics, count, shells);
        ef_link_battle(battle);
    }
    return true;
}

// Copies settings over a row, unless `given` is NULL. Returns whether that changed it.
static bool overwrite(ef_simulation *simulation, const ef_layout *layout, size_t row,
                      const void *given) {
    char *own = ef_table_row(ef_table_of(simulation, layout), row);
    bool differs = false;
    for (size_t i = 0; given && i < layout->field_count; i++) {
        const ef_field *field = &layout->fields[i];
        differs |=
            memcmp(own + field->offset, (const char *)given + field->offset, field->bytes) != 0;
    }
    if (differs) {
        memcpy(own, given, layout->row_bytes);
    }
    return differs;
}

bool ef_retune(ef_fight *fight, ef_unit_list tanks, ef_tuning tuning, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    ef_battle *battle = ef_battle_of(fight);
    bool ok = ef_check_indices(fight, tanks, false, error) &&
              ef_check_settings(&ef_skill_layout, tuning.skill, error) &&
              ef_check_settings(&ef_tactics_layout, tuning.tactics, error) &&
              ef_check_settings(&ef_doctrine_layout, tuning.doctrine, error) &&
              ef_check_settings(&ef_tank_layout, tuning.tank, error) &&
              (!tuning.tank || admit_design(fight, tanks, tuning.tank, error));
    bool has_new_design = false;
    for (size_t i = 0; ok && i < tanks.count; i++) {
        size_t tank = (size_t)tanks.indices[i];
        ef_platoon *platoon = platoon_of(fight, tanks.indices[i]);
        size_t row = (size_t)(platoon - battle->brain.platoons);
        overwrite(simulation, &ef_skill_layout, tank, tuning.skill);
        overwrite(simulation, &ef_tactics_layout, row, tuning.tactics);
        has_new_design |= overwrite(simulation, &ef_tank_layout, tank, tuning.tank);
        if (overwrite(simulation, &ef_doctrine_layout, row, tuning.doctrine)) {
            platoon->spacing = ef_spacing_of(platoon, platoon->doctrine);
            ef_mark_objectives(battle, platoon);
        }
        ef_link_platoon(&battle->brain, row, ef_site_now(battle));
    }
    if (has_new_design) {
        ef_link_battle(battle);
    }
    return ok;
}
