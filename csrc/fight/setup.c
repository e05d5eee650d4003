#include "fight/setup.h"

#define TICK_SECONDS (1 / (double)EF_TICKS_PER_SECOND)

static const char *check_rules(const ef_fight_plan *plan) {
    if (ef_tick_limit(plan->time_limit) == 0) {
        return EF_TIME_LIMIT_RULE;
    }
    if (plan->victory < EF_LAST_TEAM || plan->victory > EF_NO_VICTORY) {
        return "there is no such kind of victory";
    }
    for (size_t i = 0; i < plan->destructible_count; i++) {
        const ef_destructible *own = &plan->destructibles[i];
        if ((size_t)own->obstacle >= plan->level->world->obstacle_count || !(own->health > 0) ||
            ef_find_bad_field(&ef_destructible_layout, own)) {
            return "a destructible must be an obstacle, with a health above 0 and at most 1e6";
        }
        if (i > 0 && own[-1].obstacle >= own->obstacle) {
            return "destructibles must be in ascending order, with none twice";
        }
    }
    return plan->platoon_count > 0 ? NULL : "a fight needs at least one platoon";
}

// With several platoons, a message must say which one it is about.
static bool blame_platoon(const ef_fight_plan *plan, size_t index, ef_error *error) {
    return plan->platoon_count > 1 && ef_name_item(error, "platoon", index);
}

// Checks each platoon, and makes a simulation with enough rows for them all.
static bool create_tables(ef_fight *fight, const ef_fight_plan *plan, ef_error *error) {
    size_t tanks = 0;
    size_t waypoints = 0;
    size_t shells = 0;
    for (size_t i = 0; i < plan->platoon_count; i++) {
        const ef_platoon_plan *own = &plan->platoons[i];
        if (!ef_admit_platoon(fight, own, TICK_SECONDS, error)) {
            return blame_platoon(plan, i, error);
        }
        tanks += (size_t)own->count;
        waypoints += ef_route_rows(ef_count_waypoints(&own->orders));
        shells = ef_max_size(shells, ef_shells_per_tank(own, TICK_SECONDS));
    }
    if (tanks > EF_MAX_TANKS || waypoints > EF_MAX_ROUTE_ROWS) {
        return ef_reject(error, tanks > EF_MAX_TANKS ? EF_TOO_MANY_TANKS : EF_TOO_MANY_WAYPOINTS);
    }
    size_t counts[EF_MAX_TABLES];
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_layout_of(plan->kind, i)) != NULL; i++) {
        counts[i] = layout == &ef_platoon_layout        ? plan->platoon_count
                    : layout == &ef_route_layout        ? waypoints
                    : layout == &ef_shell_layout        ? tanks * shells
                    : layout == &ef_destructible_layout ? plan->destructible_count
                    : layout == &ef_relation_layout     ? 0
                                                        : tanks;
    }
    fight->simulation = ef_create_simulation(plan->kind, counts, (ef_site){0});
    return ef_check_memory(error, fight->simulation);
}

static void fill_tables(ef_fight *fight, const ef_fight_plan *plan) {
    ef_simulation *simulation = fight->simulation;
    simulation->match->tick_seconds = TICK_SECONDS;
    simulation->match->tick_limit = ef_tick_limit(plan->time_limit);
    ef_platoon *platoons = ef_rows_of(simulation, &ef_platoon_layout);
    int32_t tank = 0;
    size_t waypoint = 0;
    for (size_t i = 0; i < plan->platoon_count; i++) {
        const ef_platoon_plan *own = &plan->platoons[i];
        int32_t tanks[EF_PLATOON_SIZE] = {0};
        for (int32_t member = 0; member < own->count; member++) {
            tanks[member] = tank++;
        }
        platoons[i].route.first = (int32_t)waypoint;
        waypoint += ef_route_rows(ef_count_waypoints(&own->orders));
        ef_write_platoon(fight, own, i, tanks);
    }
    if (plan->kind == &ef_battle_simulator) {
        *(int32_t *)ef_rows_of(simulation, &ef_victory_layout) = plan->victory;
        ef_destructible *destructibles = ef_rows_of(simulation, &ef_destructible_layout);
        for (size_t i = 0; i < plan->destructible_count; i++) {
            destructibles[i] = plan->destructibles[i];
        }
    }
}

bool ef_set_up_fight(ef_fight *fight, const ef_fight_plan *plan, ef_interrupt interrupt,
                     ef_error *error) {
    if (!ef_check_fault(error, check_rules(plan)) || !create_tables(fight, plan, error)) {
        return false;
    }
    fill_tables(fight, plan);
    fight->battlefield.level =
        ef_mark_destructibles(plan->level, plan->destructibles, plan->destructible_count, error);
    if (!fight->battlefield.level || !ef_open_fight(fight, interrupt, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->platoon_count; i++) {
        if (!ef_place_platoon(fight, &plan->platoons[i], i, true, error)) {
            return blame_platoon(plan, i, error);
        }
    }
    if (ef_battle_of(fight)->has_physics) {
        ef_place_bodies(&ef_battle_of(fight)->physics);
    }
    return true;
}
