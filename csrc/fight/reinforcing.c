// Adds a platoon to a fight that is running.
#include "fight/changes.h"

#include "fight/routes.h"
#include "state/change.h"
#include "tank/brain/commander.h"

// The rows that a new platoon takes.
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
static void leave_platoon(ef_simulation *simulation, size_t row, int32_t tank) {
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
            leave_platoon(simulation, (size_t)(old->crews[tank].platoon - old->platoons), tank);
            ef_reset_family(simulation, &ef_roster_layout, (size_t)tank);
        }
    }
    ef_reset_family(simulation, &ef_platoon_layout, place->platoon);
}

// `marked` has the new platoon's row.
static void count_grown_rows(ef_simulation *simulation, const ef_platoon_plan *plan,
                             const vacancy *place, const bool *marked, size_t *counts) {
    const ef_battle *battle = simulation->cache;
    size_t waypoints = ef_count_waypoints(&plan->orders);
    bool is_extra = place->platoon == battle->brain.platoon_count;
    ef_count_rows(simulation, counts);
    counts[ef_table_index(simulation, &ef_roster_layout)] = place->tank_rows;
    counts[ef_table_index(simulation, &ef_platoon_layout)] += is_extra;
    counts[ef_table_index(simulation, &ef_route_layout)] =
        ef_count_route_rows(simulation, marked, waypoints) +
        (is_extra ? ef_route_rows(waypoints) : 0);
    if (battle->has_physics) {
        size_t shells = ef_shells_per_tank(plan, simulation->match->tick_seconds);
        counts[ef_table_index(simulation, &ef_shell_layout)] =
            place->tank_rows * ef_max_size(shells, battle->physics.shells_per_tank);
    }
}

// The platoon's rows, on the fight's new battlefield. Nothing is changed unless all of it succeeds.
static bool enlist(ef_fight *fight, const ef_platoon_plan *plan, const ef_battlefield *field,
                   int32_t *tanks, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    const ef_battle *old = ef_battle_of(fight);
    vacancy place = find_vacancy(&old->brain, plan->count);
    if (place.tank_rows > EF_MAX_TANKS || place.platoon >= EF_MAX_TANKS) {
        return ef_reject(error, EF_TOO_MANY_TANKS "; remove some first");
    }
    bool marked[EF_MAX_TANKS] = {0};
    marked[place.platoon] = true;
    size_t counts[EF_MAX_TABLES];
    count_grown_rows(simulation, plan, &place, marked, counts);
    if (counts[ef_table_index(simulation, &ef_route_layout)] > EF_MAX_ROUTE_ROWS) {
        return ef_reject(error, EF_TOO_MANY_WAYPOINTS);
    }
    ef_simulation before;
    if (!ef_check_memory(error, ef_begin_change(simulation, counts, &before))) {
        return false;
    }
    simulation->site = ef_site_of(field);
    clear_rows(simulation, &old->brain, &place, plan->count);
    ef_pack_routes(simulation, &before, marked, ef_count_waypoints(&plan->orders));
    ef_write_platoon(fight, plan, place.platoon, place.tanks);
    if (old->has_physics) {
        ef_carry_shells(simulation, &old->physics);
    }
    bool ok = ef_check_fault(error, ef_open_simulation(simulation)) &&
              ef_place_platoon(fight, plan, place.platoon, error);
    if (ok) {
        ef_battle *battle = ef_battle_of(fight);
        ef_seed_platoon(&battle->brain.platoons[place.platoon]);
        memcpy(tanks, place.tanks, (size_t)plan->count * sizeof *tanks);
        if (battle->has_physics) {
            ef_place_bodies(&battle->physics);
        }
    }
    return ef_end_change(simulation, &before, ok);
}

bool ef_add_platoon(ef_fight *fight, const ef_platoon_plan *plan, int32_t *tanks,
                    ef_interrupt interrupt, ef_error *error) {
    // A game may hold pointers to the names, which last until the fight gains a team.
    ef_teams known = fight->teams;
    fight->teams = (ef_teams){0};
    const ef_table *designs = ef_table_of(fight->simulation, &ef_tank_layout);
    const ef_battlefield *old = &fight->battlefield;
    ef_battlefield field = {ef_share_level(old->level)};
    bool ok =
        ef_check_memory(error, EF_EXTEND(fight->teams, known.items, known.count)) &&
        ef_admit_platoon(fight, plan, fight->simulation->match->tick_seconds, error) &&
        ef_prepare_battlefield(&field, designs->rows, designs->count, old, interrupt, error) &&
        ef_prepare_battlefield(&field, plan->tanks, (size_t)plan->count, old, interrupt, error) &&
        enlist(fight, plan, &field, tanks, error);
    bool has_new_team = ok && fight->teams.count > known.count;
    free(has_new_team ? known.items : fight->teams.items);
    fight->teams = has_new_team ? fight->teams : known;
    return ef_replace_battlefield(&fight->battlefield, &field, ok);
}
