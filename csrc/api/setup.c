// Makes fights of platoons, and changes them.
#include "fight/setup.h"
#include "api/fight.h"
#include "api/settings.h"
#include "batch/defaults.h"
#include "fight/directing.h"
#include "tactics/formation.h"

#define PLATOON EF_STRUCT(enf_platoon, has_skill_each)
#define BATTLE_OPTIONS EF_STRUCT(enf_battle_options, reserved)
#define ORDERS EF_STRUCT(enf_orders, reserved)

_Static_assert((int)ENF_WEDGE == EF_WEDGE && (int)ENF_LINE == EF_LINE &&
                   (int)ENF_COLUMN == EF_COLUMN && (int)ENF_PLATOON_SIZE == EF_PLATOON_SIZE &&
                   (int)ENF_LAST_TEAM_WINS == EF_LAST_TEAM &&
                   (int)ENF_FIRST_AT_OBJECTIVE_WINS == EF_FIRST_AT_OBJECTIVE &&
                   (int)ENF_NOBODY_WINS == EF_NO_VICTORY && (int)ENF_NEUTRAL == EF_NEUTRAL &&
                   (int)ENF_FRIENDLY == EF_FRIENDLY && (int)ENF_DEFEND == EF_DEFEND &&
                   (int)ENF_OBEY == EF_OBEY && (int)ENF_RETURN_FIRE == EF_RETURN_FIRE &&
                   (int)ENF_HOLD_FIRE == EF_HOLD_FIRE,
               "the header's numbers are the core's");

enf_status enf_default_platoon(enf_platoon *platoon, size_t size) {
    enf_platoon defaults = {.count = (int32_t)ef_defaults.platoon_count, .formation = ENF_WEDGE};
    return ef_write_sized(PLATOON, &defaults, platoon, size);
}

enf_status enf_default_battle_options(enf_battle_options *options, size_t size) {
    enf_battle_options defaults = {.victory = ENF_LAST_TEAM_WINS,
                                   .time_limit = ef_defaults.time_limit};
    return ef_write_sized(BATTLE_OPTIONS, &defaults, options, size);
}

static const enf_orders default_orders = {.formation = ENF_SAME_FORMATION};

enf_status enf_default_orders(enf_orders *orders, size_t size) {
    return ef_write_sized(ORDERS, &default_orders, orders, size);
}

static bool read_orders(enf_orders given, ef_orders *orders) {
    *orders = (ef_orders){(const double *)given.objective,
                          (const double *)given.patrol,
                          given.patrol_count,
                          given.formation,
                          given.target,
                          given.escort,
                          given.face};
    return ef_is_given(given.patrol || given.patrol_count == 0, "patrol");
}

// The stride of an array of settings is the `size` member of its first item.
static const void *settings_of(const void *first, bool has_each, int32_t member) {
    return first && has_each ? (const char *)first + (size_t)member * *(const uint32_t *)first
                             : first;
}

static bool read_platoon(const enf_platoon *given, ef_platoon_plan *plan) {
    enf_platoon own = {0};
    enf_default_platoon(&own, sizeof own);
    if (!ef_read_sized(PLATOON, given, &own)) {
        return false;
    }
    // The core refuses a count that is out of range.
    int32_t count = own.count <= EF_PLATOON_SIZE ? own.count : 0;
    *plan = (ef_platoon_plan){
        .team = own.team,
        .count = own.count,
        .position = ef_from_c(own.position),
        .heading = own.heading,
        .positions = (const ef_vec2 *)own.positions,
        .arrival = own.arrival,
    };
    enf_orders orders = {0, own.formation, own.objective, own.patrol, own.patrol_count};
    bool ok = read_orders(orders, &plan->orders) &&
              ef_import_settings(&ef_tactics_kind, own.tactics, &plan->tactics) &&
              ef_import_settings(&ef_doctrine_kind, own.doctrine, &plan->doctrine);
    for (int32_t i = 0; ok && i < count; i++) {
        ok = ef_import_settings(&ef_tank_kind, settings_of(own.tank, own.has_tank_each, i),
                                &plan->tanks[i]) &&
             ef_import_settings(&ef_skill_kind, settings_of(own.skill, own.has_skill_each, i),
                                &plan->skills[i]);
    }
    return ok;
}

// Creates a fight from a plan that lacks only its platoons.
static enf_status create(ef_fight_plan plan, const enf_platoon *platoons, size_t stride,
                         uint64_t seed, enf_fight **fight) {
    size_t count = plan.platoon_count;
    if (count > EF_MAX_TANKS) {
        return ef_status_of(
            ef_refuse("a fight has at most %d platoons, not %zu", EF_MAX_TANKS, count));
    }
    ef_platoon_plan *plans = calloc(count + 1, sizeof *plans);
    bool ok =
        ef_was_allocated(plans) && ef_is_array_of(PLATOON, platoons, count, stride, "platoons");
    for (size_t i = 0; ok && i < count; i++) {
        ok = read_platoon(EF_ITEM(platoons, i, stride), &plans[i]) || ef_blame("platoon", i);
    }
    plan.platoons = plans;
    ef_fight core = {0};
    ok = ok && ef_set_up_fight(&core, &plan, (ef_interrupt){0}, ef_thread_error());
    if (ok) {
        plan.kind->start(core.simulation, seed);
    }
    free(plans);
    return ef_hand_over_fight(ok, &core, fight);
}

enf_status enf_brain_create(const enf_world *world, const enf_platoon *platoons, size_t count,
                            size_t stride, uint64_t seed, enf_fight **brain) {
    ef_fight_plan plan = {&ef_brain_simulator, ef_level_of(world), NULL, count,
                          ef_defaults.time_limit};
    return EF_CLEARED(brain) && EF_GIVEN(world) ? create(plan, platoons, stride, seed, brain)
                                                : ef_last_status();
}

static bool read_destructibles(const enf_battle_options *options, ef_destructible **rows) {
    size_t count = options->destructible_count;
    if (!ef_is_small_count(count, "destructibles") ||
        !ef_is_given(options->destructibles || count == 0, "destructibles") ||
        !ef_is_given(options->destructible_health || count == 0, "destructible_health")) {
        return false;
    }
    *rows = calloc(count + 1, sizeof **rows);
    for (size_t i = 0; *rows && i < count; i++) {
        (*rows)[i] = (ef_destructible){options->destructibles[i], options->destructible_health[i]};
    }
    return ef_was_allocated(*rows);
}

enf_status enf_battle_create(const enf_world *world, const enf_platoon *platoons, size_t count,
                             size_t stride, const enf_battle_options *options, uint64_t seed,
                             enf_fight **battle) {
    enf_battle_options own = {0};
    enf_default_battle_options(&own, sizeof own);
    ef_destructible *rows = NULL;
    bool ok = EF_CLEARED(battle) && EF_GIVEN(world) &&
              ef_read_sized(BATTLE_OPTIONS, options, &own) && read_destructibles(&own, &rows);
    ef_fight_plan plan = {&ef_battle_simulator, ef_level_of(world), NULL, count,
                          own.time_limit,       own.victory,        rows, own.destructible_count};
    enf_status status = ok ? create(plan, platoons, stride, seed, battle) : ef_last_status();
    free(rows);
    return status;
}

enf_status enf_fight_set_world(enf_fight *fight, const enf_world *world) {
    return ef_status_of(
        ef_is_usable(fight, EF_OF_TANKS) && EF_GIVEN(world) &&
        ef_set_level(&fight->core, ef_level_of(world), (ef_interrupt){0}, ef_thread_error()));
}

enf_status enf_fight_add_platoon(enf_fight *fight, const enf_platoon *platoon, int32_t *tanks) {
    ef_platoon_plan plan;
    return ef_status_of(
        ef_is_usable(fight, EF_OF_TANKS) && EF_GIVEN(platoon) && EF_GIVEN(tanks) &&
        read_platoon(platoon, &plan) &&
        ef_add_platoon(&fight->core, &plan, tanks, (ef_interrupt){0}, ef_thread_error()));
}

enf_status enf_fight_remove(enf_fight *fight, const int32_t *tanks, size_t count) {
    ef_unit_list units = {tanks, count};
    return ef_status_of(ef_can_change(fight, EF_ANY_FIGHT, units) &&
                        ef_remove_units(&fight->core, units, ef_thread_error()));
}

enf_status enf_fight_order(enf_fight *fight, const int32_t *tanks, size_t count,
                           const enf_orders *orders) {
    ef_unit_list units = {tanks, count};
    enf_orders given = default_orders;
    ef_orders own;
    return ef_status_of(ef_can_change(fight, EF_OF_TANKS, units) &&
                        ef_read_sized(ORDERS, orders, &given) && read_orders(given, &own) &&
                        ef_give_orders(&fight->core, units, &own, ef_thread_error()));
}

enf_status enf_fight_set_relation(enf_fight *fight, int32_t team, int32_t other, int32_t relation) {
    return ef_status_of(ef_is_usable(fight, EF_ANY_FIGHT) &&
                        ef_set_relation(&fight->core, team, other, relation, ef_thread_error()));
}

enf_status enf_fight_set_stance(enf_fight *fight, const int32_t *tanks, size_t count, int32_t move,
                                int32_t fire) {
    ef_unit_list units = {tanks, count};
    return ef_status_of(ef_can_change(fight, EF_ANY_FIGHT, units) &&
                        ef_set_stance(&fight->core, units, move, fire, ef_thread_error()));
}

enf_status enf_fight_set_priority(enf_fight *fight, const int32_t *tanks, size_t count,
                                  const double *priority, const double *max_attackers) {
    ef_unit_list units = {tanks, count};
    return ef_status_of(
        ef_can_change(fight, EF_ANY_FIGHT, units) &&
        ef_set_priority(&fight->core, units, priority, max_attackers, ef_thread_error()));
}

enf_status enf_fight_regroup(enf_fight *fight, const int32_t *tanks, size_t count) {
    ef_unit_list units = {tanks, count};
    return ef_status_of(ef_can_change(fight, EF_ANY_FIGHT, units) &&
                        ef_regroup(&fight->core, units, ef_thread_error()));
}

enf_status enf_fight_retune(enf_fight *fight, const int32_t *tanks, size_t count,
                            const enf_skill *skill, const enf_tactics *tactics,
                            const enf_doctrine *doctrine, const enf_tank *design) {
    ef_unit_list units = {tanks, count};
    struct {
        ef_skill skill;
        ef_tactics tactics;
        ef_doctrine doctrine;
        ef_tank_design tank;
    } own = {0};
    ef_tuning tuning = {skill ? &own.skill : NULL, tactics ? &own.tactics : NULL,
                        doctrine ? &own.doctrine : NULL, design ? &own.tank : NULL};
    return ef_status_of(ef_can_change(fight, EF_OF_TANKS, units) &&
                        ef_import_settings(&ef_skill_kind, skill, &own.skill) &&
                        ef_import_settings(&ef_tactics_kind, tactics, &own.tactics) &&
                        ef_import_settings(&ef_doctrine_kind, doctrine, &own.doctrine) &&
                        ef_import_settings(&ef_tank_kind, design, &own.tank) &&
                        ef_retune(&fight->core, units, tuning, ef_thread_error()));
}

enf_status enf_fight_report_noise(enf_fight *fight, enf_vec2 position, double radius,
                                  int32_t team) {
    return ef_status_of(
        ef_is_usable(fight, EF_OF_TANKS) &&
        ef_report_noise(&fight->core, ef_from_c(position), radius, team, ef_thread_error()));
}

enf_status enf_battle_set_visibility(enf_fight *battle, const int32_t *tanks, size_t count,
                                     const double *visibilities) {
    ef_unit_list units = {tanks, count};
    ef_tank_states states = {.visibilities = visibilities};
    return ef_status_of(ef_can_change(battle, EF_OF_TANKS, units) &&
                        (count == 0 || EF_GIVEN(visibilities)) &&
                        ef_set_tank_states(&battle->core, units, states, ef_thread_error()));
}

enf_status enf_battle_set_state(enf_fight *battle, const int32_t *tanks, size_t count,
                                const enf_vec2 *positions, const double *headings,
                                const double *healths) {
    ef_unit_list units = {tanks, count};
    ef_tank_states states = {(const ef_vec2 *)positions, headings, healths};
    return ef_status_of(ef_can_change(battle, EF_OF_TANKS, units) &&
                        ef_set_tank_states(&battle->core, units, states, ef_thread_error()));
}
