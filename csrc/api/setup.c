// Makes fights of platoons, and changes them.
#include "fight/setup.h"
#include "api/fight.h"
#include "api/settings.h"
#include "batch/defaults.h"
#include "fight/changes.h"
#include "tactics/formation.h"

#define PLATOON EF_STRUCT(enf_platoon, has_skill_each)
#define BATTLE_OPTIONS EF_STRUCT(enf_battle_options, reserved)
#define ORDERS EF_STRUCT(enf_orders, reserved)

_Static_assert((int)ENF_WEDGE == EF_WEDGE && (int)ENF_LINE == EF_LINE &&
                   (int)ENF_COLUMN == EF_COLUMN && (int)ENF_PLATOON_SIZE == EF_PLATOON_SIZE &&
                   (int)ENF_LAST_TEAM_WINS == EF_LAST_TEAM &&
                   (int)ENF_FIRST_AT_OBJECTIVE_WINS == EF_FIRST_AT_OBJECTIVE &&
                   (int)ENF_NOBODY_WINS == EF_NO_VICTORY,
               "the header's numbers are the core's");

static enf_platoon usual_platoon(void) {
    return (enf_platoon){.count = (int32_t)ef_defaults.platoon_count, .formation = ENF_WEDGE};
}

enf_status enf_default_platoon(enf_platoon *platoon, size_t size) {
    enf_platoon usual = usual_platoon();
    return ef_write_sized(PLATOON, &usual, platoon, size);
}

static enf_battle_options usual_battle_options(void) {
    return (enf_battle_options){.victory = ENF_LAST_TEAM_WINS,
                                .time_limit = ef_defaults.time_limit};
}

enf_status enf_default_battle_options(enf_battle_options *options, size_t size) {
    enf_battle_options usual = usual_battle_options();
    return ef_write_sized(BATTLE_OPTIONS, &usual, options, size);
}

static const enf_orders usual_orders = {.formation = ENF_SAME_FORMATION};

enf_status enf_default_orders(enf_orders *orders, size_t size) {
    return ef_write_sized(ORDERS, &usual_orders, orders, size);
}

static bool read_orders(enf_orders given, ef_orders *orders) {
    *orders = (ef_orders){(const double *)given.objective, (const double *)given.patrol,
                          given.patrol_count, given.formation};
    return ef_is_given(given.patrol || given.patrol_count == 0, "patrol");
}

// A new team is added to the names, and gets the next number.
static bool find_team(ef_buffer *teams, const char *name, int32_t *team) {
    if (!name || !*name) {
        return ef_succeeded("team must be a name, such as \"red\"");
    }
    *team = 0;
    for (size_t at = 0; at < teams->count; at += strlen(teams->items + at) + 1, ++*team) {
        if (strcmp(teams->items + at, name) == 0) {
            return true;
        }
    }
    size_t bytes = strlen(name) + 1;
    if (!ef_was_allocated(EF_RESERVE(*teams, bytes))) {
        return false;
    }
    memcpy(teams->items + teams->count, name, bytes);
    teams->count += bytes;
    return true;
}

// The settings of an array are as far apart as the first says that it is large.
static const void *settings_of(const void *first, bool has_each, int32_t member) {
    return first && has_each ? (const char *)first + (size_t)member * *(const uint32_t *)first
                             : first;
}

static bool read_platoon(enf_fight *fight, const enf_platoon *given, ef_platoon_plan *plan) {
    enf_platoon own = usual_platoon();
    if (!ef_read_sized(PLATOON, given, &own)) {
        return false;
    }
    // The core refuses a count that is out of range.
    int32_t count = own.count <= EF_PLATOON_SIZE ? own.count : 0;
    *plan = (ef_platoon_plan){
        .count = own.count,
        .position = ef_from_c(own.positions && count > 0 ? own.positions[0] : own.position),
        .heading = own.heading,
        .positions = (const ef_vec2 *)own.positions,
        .arrival = own.arrival,
    };
    enf_orders orders = {0, own.formation, own.objective, own.patrol, own.patrol_count};
    bool ok = find_team(&fight->teams, own.team, &plan->team) &&
              read_orders(orders, &plan->orders) &&
              ef_import_settings(&ef_tactics_kind, own.tactics, &plan->tactics) &&
              ef_import_settings(&ef_doctrine_kind, own.doctrine, &plan->doctrine);
    for (int32_t i = 0; ok && i < count; i++) {
        ok = ef_import_settings(&ef_tank_kind, settings_of(own.tank, own.has_tank_each, i),
                                &plan->tanks[i]) &&
             ef_import_settings(&ef_skill_kind, settings_of(own.skill, own.has_skill_each, i),
                                &plan->skills[i]);
    }
    return ok && ef_succeeded(ef_check_platoon(plan, 1 / (double)EF_TICKS_PER_SECOND));
}

static bool add_maps_for(ef_fight_ground *ground, const ef_platoon_plan *plan,
                         const ef_fight_ground *old) {
    bool ok = true;
    for (int32_t i = 0; ok && i < plan->count; i++) {
        ok = ef_add_path_map(ground, ef_path_radius(&plan->tanks[i]), old);
    }
    return ok;
}

// The plan has all but its platoons and its terrain.
static enf_status create(const ef_simulator *simulator, const enf_world *world,
                         const enf_platoon *platoons, size_t stride, ef_battle_plan plan,
                         uint64_t seed, enf_fight **fight) {
    size_t count = plan.platoon_count;
    if (count == 0 || count > EF_MAX_TANKS) {
        return ef_refuse("a fight has from 1 to %d platoons, not %zu", EF_MAX_TANKS, count);
    }
    enf_fight *own = ef_is_array_of(PLATOON, platoons, count, stride, "platoons")
                         ? ef_create_empty_fight(world)
                         : NULL;
    ef_platoon_plan *plans = own ? calloc(count, sizeof *plans) : NULL;
    bool ok = own && ef_was_allocated(plans);
    for (size_t i = 0; ok && i < count; i++) {
        const enf_platoon *platoon = (const enf_platoon *)((const char *)platoons + i * stride);
        ok = read_platoon(own, platoon, &plans[i]) ? add_maps_for(own->ground, &plans[i], NULL)
                                                   : ef_blame("platoon", i);
    }
    if (ok) {
        const char *fault = NULL;
        plan.platoons = plans;
        plan.terrain = ef_terrain_of(own->ground);
        plan.tick_seconds = 1 / (double)EF_TICKS_PER_SECOND;
        own->simulation = ef_set_up_battle(simulator, &plan, &fault);
        ok = ef_succeeded(fault) && ef_was_allocated(own->simulation);
    }
    if (ok) {
        simulator->start(own->simulation, seed);
    }
    free(plans);
    return ef_hand_over_fight(ok, own, fight);
}

enf_status enf_brain_create(const enf_world *world, const enf_platoon *platoons, size_t count,
                            size_t stride, uint64_t seed, enf_fight **brain) {
    ef_battle_plan plan = {.platoon_count = count,
                           .tick_limit = ef_tick_limit(ef_defaults.time_limit)};
    return EF_CLEARED(brain) && EF_GIVEN(world)
               ? create(&ef_brain_simulator, world, platoons, stride, plan, seed, brain)
               : ef_last_status();
}

// Gives a handle to the world with those of the destructibles that it has marked as changeable.
static bool mark_destructibles(const enf_world *world, const ef_destructible *rows, size_t count,
                               enf_world **marked) {
    EF_LIST(ef_change) changes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t obstacle = (uint32_t)rows[i].obstacle;
        const uint8_t *flags = world->built->flags;
        if (obstacle < world->built->obstacle_count && !(flags[obstacle] & EF_CHANGEABLE)) {
            ok = ef_was_allocated(
                EF_APPEND(changes, (ef_change){obstacle, flags[obstacle] | EF_CHANGEABLE}));
        }
    }
    ok = ok && ef_change_handle(world, changes.items, changes.count, marked);
    free(changes.items);
    return ok;
}

static bool read_destructibles(const enf_world *world, const enf_battle_options *options,
                               ef_destructible **rows) {
    size_t count = options->destructible_count;
    const int32_t *obstacles = options->destructibles;
    if (!ef_is_small_count(count, "destructibles") ||
        !ef_are_indices(obstacles, count, world->built->obstacle_count, "destructibles") ||
        !ef_is_given(options->destructible_health || count == 0, "destructible_health")) {
        return false;
    }
    *rows = calloc(count + 1, sizeof **rows);
    bool ok = ef_was_allocated(*rows);
    for (size_t i = 0; ok && i < count; i++) {
        (*rows)[i] = (ef_destructible){obstacles[i], options->destructible_health[i]};
        ok = ef_succeeded(i == 0 || obstacles[i - 1] < obstacles[i]
                              ? NULL
                              : "destructibles must be in ascending order, with none twice");
    }
    return ok;
}

enf_status enf_battle_create(const enf_world *world, const enf_platoon *platoons, size_t count,
                             size_t stride, const enf_battle_options *options, uint64_t seed,
                             enf_fight **battle) {
    enf_battle_options own = usual_battle_options();
    ef_destructible *rows = NULL;
    enf_world *marked = NULL;
    bool ok = EF_CLEARED(battle) && EF_GIVEN(world) &&
              ef_read_sized(BATTLE_OPTIONS, options, &own) &&
              ef_succeeded(ef_tick_limit(own.time_limit) ? NULL : EF_TIME_LIMIT_RULE) &&
              read_destructibles(world, &own, &rows) &&
              mark_destructibles(world, rows, own.destructible_count, &marked);
    ef_battle_plan plan = {.platoon_count = count,
                           .tick_limit = ef_tick_limit(own.time_limit),
                           .victory = own.victory,
                           .destructibles = rows,
                           .destructible_count = own.destructible_count};
    enf_status status =
        ok ? create(&ef_battle_simulator, marked, platoons, stride, plan, seed, battle)
           : ef_last_status();
    enf_world_destroy(marked);
    free(rows);
    return status;
}

// Moves the fight to new ground in this world, with maps for its own tanks and a platoon's, if any.
static bool move_to(enf_fight *fight, const enf_world *world, const ef_platoon_plan *plan) {
    ef_fight_ground *ground = ef_create_fight_ground(world);
    bool ok = ground && ef_add_path_maps(ground, fight->simulation, fight->ground) &&
              (!plan || add_maps_for(ground, plan, fight->ground)) &&
              ef_took_effect(ef_set_terrain(fight->simulation, ef_terrain_of(ground)));
    ef_release_fight_ground(ok ? fight->ground : ground);
    fight->ground = ok ? ground : fight->ground;
    return ok;
}

enf_status enf_fight_set_world(enf_fight *fight, const enf_world *world) {
    if (!ef_is_usable(fight) || !EF_GIVEN(world)) {
        return ef_last_status();
    }
    const ef_physics *physics = &ef_battle_of(fight)->physics;
    enf_world *marked = NULL;
    bool ok =
        mark_destructibles(world, physics->destructibles, physics->destructible_count, &marked) &&
        move_to(fight, marked, NULL);
    enf_world_destroy(marked);
    return ef_status_of(ok);
}

static bool has_maps_for(const ef_fight_ground *ground, const ef_platoon_plan *plan) {
    bool has_all = true;
    for (int32_t i = 0; i < plan->count; i++) {
        has_all &= ef_find_path_map(ground, ef_path_radius(&plan->tanks[i])) != NULL;
    }
    return has_all;
}

enf_status enf_fight_add_platoon(enf_fight *fight, const enf_platoon *platoon, int32_t *tanks) {
    if (!ef_is_usable(fight) || !EF_GIVEN(platoon) || !EF_GIVEN(tanks)) {
        return ef_last_status();
    }
    size_t known_teams = fight->teams.count;
    ef_platoon_plan plan;
    bool ok = read_platoon(fight, platoon, &plan) &&
              (has_maps_for(fight->ground, &plan) || move_to(fight, fight->ground->world, &plan)) &&
              ef_took_effect(ef_add_platoon(fight->simulation, &plan, tanks));
    fight->teams.count = ok ? fight->teams.count : known_teams;
    return ef_status_of(ok);
}

enf_status enf_fight_remove(enf_fight *fight, const int32_t *tanks, size_t count) {
    return ef_status_of(
        ef_are_tanks(fight, tanks, count) &&
        ef_took_effect(ef_remove_tanks(fight->simulation, (ef_tank_list){tanks, count})));
}

enf_status enf_fight_order(enf_fight *fight, const int32_t *tanks, size_t count,
                           const enf_orders *orders) {
    enf_orders given = usual_orders;
    ef_orders own;
    return ef_status_of(
        ef_are_tanks(fight, tanks, count) && ef_read_sized(ORDERS, orders, &given) &&
        read_orders(given, &own) &&
        ef_took_effect(ef_give_orders(fight->simulation, (ef_tank_list){tanks, count}, &own)));
}

enf_status enf_fight_report_noise(enf_fight *fight, enf_vec2 position, double radius,
                                  int32_t team) {
    return ef_status_of(
        ef_is_usable(fight) &&
        ef_took_effect(ef_report_noise(fight->simulation, ef_from_c(position), radius, team)) &&
        ef_is_usable(fight));
}

enf_status enf_battle_set_state(enf_fight *battle, const int32_t *tanks, size_t count,
                                const enf_vec2 *positions, const double *headings,
                                const double *healths) {
    ef_tank_states states = {(const ef_vec2 *)positions, headings, healths};
    return ef_status_of(ef_are_tanks(battle, tanks, count) &&
                        ef_took_effect(ef_set_tank_states(battle->simulation,
                                                          (ef_tank_list){tanks, count}, states)));
}
