#include "fight/setup.h"

#include "fight/routes.h"
#include "state/change.h"
#include "tank/battle/arrivals.h"
#include "tank/battle/battle.h"
#include "tank/battle/spawn.h"
#include "tank/brain/commander.h"

#define TOO_MANY_TANKS "a battle holds at most 4096 tanks"
#define LATEST_ARRIVAL 1e9

static const char *check_tank(const ef_platoon_plan *plan, int32_t member, double tick_seconds) {
    if (plan->positions && !ef_is_in_range(plan->positions[member])) {
        return "a platoon's positions must be within ±1e9";
    }
    if (ef_find_bad_field(&ef_tank_layout, &plan->tanks[member]) ||
        ef_find_bad_field(&ef_skill_layout, &plan->skills[member])) {
        return "a tank or a skill has a figure that is out of range";
    }
    if (ef_shells_in_flight(&plan->tanks[member], tick_seconds) > EF_MAX_SHELLS_IN_FLIGHT) {
        return "a tank may have 64 shells in the air, and this gun_range, shell_speed and "
               "reload_time make more";
    }
    return NULL;
}

const char *ef_check_platoon(const ef_platoon_plan *plan, double tick_seconds) {
    if (plan->team < 0 || plan->team >= EF_MAX_TANKS) {
        return "a battle holds at most 4096 teams, numbered from 0";
    }
    if (plan->count < 1 || plan->count > EF_PLATOON_SIZE) {
        return "a platoon has from 1 to 8 tanks";
    }
    if (!ef_is_in_range(plan->position) || !(fabs(plan->heading) <= EF_MAX_ANGLE)) {
        return "a platoon's position and heading must be within ±1e9";
    }
    if (!(plan->arrival >= 0 && plan->arrival <= LATEST_ARRIVAL)) {
        return "a platoon's arrival must be from 0 to 1e9 seconds";
    }
    if (plan->orders.formation < 0 || ef_find_bad_field(&ef_tactics_layout, &plan->tactics) ||
        ef_find_bad_field(&ef_doctrine_layout, &plan->doctrine)) {
        return "a platoon's formation or doctrine has a figure that is out of range";
    }
    const char *fault = ef_check_orders(&plan->orders, 2);
    for (int32_t member = 0; !fault && member < plan->count; member++) {
        fault = check_tank(plan, member, tick_seconds);
    }
    return fault;
}

static size_t shells_per_tank(const ef_platoon_plan *plan, double tick_seconds) {
    double shells = 0;
    for (int32_t member = 0; member < plan->count; member++) {
        shells = ef_max(shells, ef_shells_in_flight(&plan->tanks[member], tick_seconds));
    }
    return (size_t)shells;
}

// The rows of the platoon and of its tanks must be fresh, but for where its route begins.
static void write_platoon(ef_simulation *simulation, const ef_platoon_plan *plan, size_t row,
                          const int32_t *tanks) {
    ef_roster_entry *roster = ef_rows_of(simulation, &ef_roster_layout);
    ef_tank_design *designs = ef_rows_of(simulation, &ef_tank_layout);
    ef_skill *skills = ef_rows_of(simulation, &ef_skill_layout);
    ef_platoon *platoon = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + row;
    ((ef_tactics *)ef_rows_of(simulation, &ef_tactics_layout))[row] = plan->tactics;
    ((ef_doctrine *)ef_rows_of(simulation, &ef_doctrine_layout))[row] = plan->doctrine;
    ef_match *match = simulation->match;
    match->team_count = plan->team < match->team_count ? match->team_count : plan->team + 1;
    platoon->count = plan->count;
    // Alpha takes the odd tank, and all of a platoon of up to four.
    platoon->alpha_count = plan->count <= EF_SECTION_SIZE ? plan->count : (plan->count + 1) / 2;
    platoon->post = plan->position;
    platoon->post_heading = ef_wrap_angle(plan->heading);
    ef_write_orders(simulation, row, &plan->orders);
    for (int32_t member = 0; member < plan->count; member++) {
        platoon->members[member] = tanks[member];
        roster[tanks[member]].team = plan->team;
        designs[tanks[member]] = plan->tanks[member];
        skills[tanks[member]] = plan->skills[member];
    }
}

static const char *spawn(ef_battle *battle, const ef_platoon_plan *plan, size_t row) {
    ef_brain *brain = &battle->brain;
    double now = battle->has_physics ? ef_time_of(brain->simulation->match) : brain->clock->now;
    // Two clocks that count the same ticks may differ by a rounding.
    bool comes_later = plan->arrival > now + brain->simulation->match->tick_seconds / 2;
    const char *fault = ef_spawn_platoon(&brain->platoons[row], plan->positions, comes_later);
    if (!fault && battle->has_physics) {
        ef_book_arrival(battle, &brain->platoons[row], comes_later ? plan->arrival : now);
    }
    return fault;
}

static const char *check_rules(const ef_battle_plan *plan) {
    if (!(plan->tick_seconds >= 1e-3 && plan->tick_seconds <= 1) || plan->tick_limit < 1 ||
        plan->tick_limit > EF_MAX_TICKS) {
        return "a tick lasts from 0.001 to 1 s, and a battle from 1 to 1e8 ticks";
    }
    if (plan->victory < EF_LAST_TEAM || plan->victory > EF_NO_VICTORY) {
        return "there is no such kind of victory";
    }
    for (size_t i = 0; i < plan->destructible_count; i++) {
        const ef_destructible *own = &plan->destructibles[i];
        if (own->obstacle < 0 || !(own->health > 0) ||
            ef_find_bad_field(&ef_destructible_layout, own)) {
            return "a destructible must be an obstacle, with a health above 0 and at most 1e6";
        }
    }
    return NULL;
}

// The rows of each table that has no parent. Returns what is wrong, or NULL.
static const char *count_rows(const ef_simulator *simulator, const ef_battle_plan *plan,
                              size_t *counts) {
    size_t tanks = 0;
    size_t stops = 0;
    size_t shells = 0;
    for (size_t i = 0; i < plan->platoon_count; i++) {
        const ef_platoon_plan *own = &plan->platoons[i];
        const char *fault = ef_check_platoon(own, plan->tick_seconds);
        if (fault) {
            return fault;
        }
        tanks += (size_t)own->count;
        stops += ef_route_rows(ef_count_waypoints(&own->orders));
        shells = ef_max_size(shells, shells_per_tank(own, plan->tick_seconds));
    }
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_layout_of(simulator, i)) != NULL; i++) {
        counts[i] = layout == &ef_platoon_layout        ? plan->platoon_count
                    : layout == &ef_route_layout        ? stops
                    : layout == &ef_shell_layout        ? tanks * shells
                    : layout == &ef_destructible_layout ? plan->destructible_count
                                                        : tanks;
    }
    return tanks > EF_MAX_TANKS ? TOO_MANY_TANKS
                                : (stops > EF_MAX_ROUTE_ROWS ? EF_TOO_MANY_STOPS : NULL);
}

static void write_settings(ef_simulation *simulation, const ef_battle_plan *plan) {
    simulation->match->tick_seconds = plan->tick_seconds;
    simulation->match->tick_limit = plan->tick_limit;
    ef_platoon *platoons = ef_rows_of(simulation, &ef_platoon_layout);
    int32_t tank = 0;
    size_t stop = 0;
    for (size_t i = 0; i < plan->platoon_count; i++) {
        const ef_platoon_plan *own = &plan->platoons[i];
        int32_t tanks[EF_PLATOON_SIZE] = {0};
        for (int32_t member = 0; member < own->count; member++) {
            tanks[member] = tank++;
        }
        platoons[i].route.first = (int32_t)stop;
        stop += ef_route_rows(ef_count_waypoints(&own->orders));
        write_platoon(simulation, own, i, tanks);
    }
    if (simulation->simulator == &ef_battle_simulator) {
        *(int32_t *)ef_rows_of(simulation, &ef_victory_layout) = plan->victory;
        ef_destructible *destructibles = ef_rows_of(simulation, &ef_destructible_layout);
        for (size_t i = 0; i < plan->destructible_count; i++) {
            destructibles[i] = plan->destructibles[i];
        }
    }
}

ef_simulation *ef_set_up_battle(const ef_simulator *simulator, const ef_battle_plan *plan,
                                const char **fault) {
    size_t counts[EF_MAX_TABLES];
    *fault = check_rules(plan);
    *fault = *fault ? *fault : count_rows(simulator, plan, counts);
    ef_simulation *simulation =
        *fault ? NULL : ef_create_simulation(simulator, counts, plan->terrain);
    if (!simulation) {
        return NULL;
    }
    write_settings(simulation, plan);
    *fault = ef_open_simulation(simulation);
    ef_battle *battle = simulation->cache;
    for (size_t i = 0; !*fault && i < plan->platoon_count; i++) {
        *fault = spawn(battle, &plan->platoons[i], i);
    }
    if (*fault) {
        *fault = *fault == ef_no_memory ? NULL : *fault;
        ef_destroy_simulation(simulation);
        return NULL;
    }
    if (battle->has_physics) {
        ef_place_bodies(&battle->physics);
    }
    return simulation;
}

// Where a new platoon goes.
typedef struct {
    int32_t tanks[EF_PLATOON_SIZE];
    size_t platoon;
    size_t tank_rows; // Of the whole roster, once it is there.
} vacancy;

// A removed tank stays in its platoon until its row is taken. A platoon's own row is free once all
// of its tanks' rows have been.
static vacancy find_vacancy(const ef_brain *brain, int32_t count) {
    vacancy found = {.platoon = brain->platoon_count};
    size_t row = 0;
    for (int32_t member = 0; member < count; member++, row++) {
        while (row < brain->crew_count && !brain->crews[row].removed) {
            row++;
        }
        found.tanks[member] = (int32_t)row;
    }
    found.tank_rows = ef_max_size(row, brain->crew_count);
    for (size_t i = brain->platoon_count; i-- > 0;) {
        const ef_platoon *platoon = &brain->platoons[i];
        bool is_free = true;
        for (int32_t member = 0; member < platoon->count; member++) {
            is_free &= platoon->crews[member]->removed && (size_t)platoon->members[member] < row;
        }
        found.platoon = is_free ? i : found.platoon;
    }
    return found;
}

// Takes a tank out of its platoon. Those after it move up, with the state of their behaviours.
static void discharge(ef_simulation *simulation, size_t row, int32_t tank) {
    ef_platoon *platoon = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + row;
    size_t member = 0;
    while (platoon->members[member] != tank) {
        member++;
    }
    platoon->alpha_count -= (int32_t)member < platoon->alpha_count;
    size_t after = (size_t)--platoon->count - member;
    memmove(&platoon->members[member], &platoon->members[member + 1], after * sizeof tank);
    platoon->members[platoon->count] = -1;
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_behavior_layout(i)) != NULL; i++) {
        if (layout->rows_each == EF_PLATOON_SIZE) {
            char *own =
                ef_table_row(ef_table_of(simulation, layout), row * EF_PLATOON_SIZE + member);
            memmove(own, own + layout->row_bytes, after * layout->row_bytes);
        }
    }
}

static void clear_rows(ef_simulation *simulation, const ef_brain *old, const vacancy *place,
                       int32_t count) {
    for (int32_t member = 0; member < count; member++) {
        int32_t tank = place->tanks[member];
        if ((size_t)tank < old->crew_count) {
            discharge(simulation, (size_t)(old->crews[tank].platoon - old->platoons), tank);
            ef_reset_family(simulation, &ef_roster_layout, (size_t)tank);
        }
    }
    ef_reset_family(simulation, &ef_platoon_layout, place->platoon);
}

// `marked` has the new platoon's row.
static void count_grown_rows(ef_simulation *simulation, const ef_platoon_plan *plan,
                             const vacancy *place, const bool *marked, size_t *counts) {
    const ef_battle *battle = simulation->cache;
    size_t stops = ef_count_waypoints(&plan->orders);
    bool is_extra = place->platoon == battle->brain.platoon_count;
    ef_count_rows(simulation, counts);
    counts[ef_table_index(simulation, &ef_roster_layout)] = place->tank_rows;
    counts[ef_table_index(simulation, &ef_platoon_layout)] += is_extra;
    counts[ef_table_index(simulation, &ef_route_layout)] =
        ef_count_route_rows(simulation, marked, stops) + (is_extra ? ef_route_rows(stops) : 0);
    if (battle->has_physics) {
        size_t shells = shells_per_tank(plan, simulation->match->tick_seconds);
        counts[ef_table_index(simulation, &ef_shell_layout)] =
            place->tank_rows * ef_max_size(shells, battle->physics.shells_per_tank);
    }
}

const char *ef_add_platoon(ef_simulation *simulation, const ef_platoon_plan *plan, int32_t *tanks) {
    const ef_battle *old = simulation->cache;
    const char *fault = ef_check_platoon(plan, simulation->match->tick_seconds);
    if (fault) {
        return fault;
    }
    vacancy place = find_vacancy(&old->brain, plan->count);
    if (place.tank_rows > EF_MAX_TANKS || place.platoon >= EF_MAX_TANKS) {
        return TOO_MANY_TANKS "; remove some first";
    }
    bool marked[EF_MAX_TANKS] = {0};
    marked[place.platoon] = true;
    size_t counts[EF_MAX_TABLES];
    count_grown_rows(simulation, plan, &place, marked, counts);
    if (counts[ef_table_index(simulation, &ef_route_layout)] > EF_MAX_ROUTE_ROWS) {
        return EF_TOO_MANY_STOPS;
    }
    ef_simulation before;
    if (!ef_begin_change(simulation, counts, &before)) {
        return ef_no_memory;
    }
    clear_rows(simulation, &old->brain, &place, plan->count);
    ef_pack_routes(simulation, &before, marked, ef_count_waypoints(&plan->orders));
    write_platoon(simulation, plan, place.platoon, place.tanks);
    if (old->has_physics) {
        ef_carry_shells(simulation, &old->physics);
    }
    fault = ef_open_simulation(simulation);
    ef_battle *battle = simulation->cache;
    fault = fault ? fault : spawn(battle, plan, place.platoon);
    if (!fault) {
        ef_seed_platoon(&battle->brain.platoons[place.platoon]);
        memcpy(tanks, place.tanks, (size_t)plan->count * sizeof *tanks);
        if (battle->has_physics) {
            ef_place_bodies(&battle->physics);
        }
    }
    return ef_end_change(simulation, &before, fault);
}
