// The two calls of changes.h that make a platoon in a running fight: ef_add_platoon, of new tanks,
// and ef_regroup_tanks, of tanks that it has.
//
// Each function first checks and reserves all that it needs, and then changes only the rows that
// are concerned.
#include "fight/changes.h"

#include "state/change.h"
#include "tank/battle/arrivals.h"
#include "tank/brain/commander.h"
#include "tank/brain/orders.h"
#include "tank/brain/perception.h"
#include "tank/brain/tracker.h"

// The rows that a new platoon takes.
typedef struct {
    int32_t tanks[EF_PLATOON_SIZE];
    size_t platoon;
    size_t tank_rows; // How long the roster will be with these tanks in it.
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
static void leave_platoon(ef_battle *battle, ef_crew *crew) {
    ef_platoon *platoon = crew->platoon;
    size_t row = (size_t)(platoon - battle->brain.platoons);
    size_t member = (size_t)crew->member;
    platoon->alpha_count -= crew->member < platoon->alpha_count;
    size_t after = (size_t)--platoon->count - member;
    memmove(&platoon->members[member], &platoon->members[member + 1], after * sizeof(int32_t));
    platoon->members[platoon->count] = -1;
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_behavior_layout(i)) != NULL; i++) {
        if (layout->rows_each == EF_PLATOON_SIZE) {
            char *own =
                ef_table_row(&battle->brain.behavior_states[i], row * EF_PLATOON_SIZE + member);
            memmove(own, own + layout->row_bytes, after * layout->row_bytes);
        }
    }
    ef_link_platoon(&battle->brain, row, ef_site_now(battle));
}

// The last step that can fail. It reserves the rows of a vacancy, and those for the platoon's
// route, whose place it writes to `route`. A row that is used again keeps the route's rows that it
// had.
static bool reserve_vacancy(ef_battle *battle, const vacancy *place, size_t shells_per_tank,
                            size_t waypoint_count, ef_route *route, ef_error *error) {
    ef_brain *brain = &battle->brain;
    if (place->tank_rows > EF_MAX_TANKS || place->platoon >= EF_MAX_TANKS) {
        return ef_reject(error, EF_TOO_MANY_TANKS "; remove some first");
    }
    *route = place->platoon < brain->platoon_count ? brain->platoons[place->platoon].route
                                                   : EF_UNPLACED_ROUTE;
    return ef_check_memory(error, ef_reserve_battle(battle, place->tank_rows, place->platoon + 1,
                                                    shells_per_tank)) &&
           ef_check_fault(error, ef_make_room_for_route(brain, route, waypoint_count));
}

// Gives the platoon's rows their initial values, and its route the place that was reserved.
static ef_platoon *clear_platoon(ef_simulation *simulation, size_t row, const ef_route *route) {
    ef_extend_family(simulation, &ef_platoon_layout, row + 1);
    ef_reset_family(simulation, &ef_platoon_layout, row);
    ef_platoon *platoon = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + row;
    platoon->route.first = route->first;
    platoon->route.room = (int32_t)ef_route_room(route);
    return platoon;
}

static bool enlist(ef_fight *fight, const ef_platoon_plan *plan, int32_t *tanks, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    ef_battle *battle = ef_battle_of(fight);
    ef_brain *brain = &battle->brain;
    vacancy place = find_vacancy(brain, plan->count);
    size_t old_count = brain->crew_count;
    size_t shells = ef_max_size(ef_shells_per_tank(plan, simulation->match->tick_seconds),
                                battle->physics.shells_per_tank);
    ef_route route = {0};
    if (!ef_try_placing(fight, plan, error) ||
        !reserve_vacancy(battle, &place, shells, ef_count_waypoints(&plan->orders), &route,
                         error)) {
        return false;
    }
    for (int32_t i = 0; i < plan->count && (size_t)place.tanks[i] < old_count; i++) {
        leave_platoon(battle, &brain->crews[place.tanks[i]]);
        ef_reset_family(simulation, &ef_roster_layout, (size_t)place.tanks[i]);
    }
    ef_extend_family(simulation, &ef_roster_layout, place.tank_rows);
    if (battle->has_physics) {
        ef_extend_shells(&battle->physics, place.tank_rows, shells);
    }
    clear_platoon(simulation, place.platoon, &route);
    ef_write_platoon(fight, plan, place.platoon, place.tanks);
    ef_link_platoon(brain, place.platoon, ef_site_now(battle));
    if (old_count < EF_CONTACTS) { // Then every platoon's memory grows with the fight.
        ef_link_brain(brain, ef_site_now(battle));
    }
    ef_link_battle(battle);
    ef_place_platoon(fight, plan, place.platoon, false, error);
    ef_seed_platoon(&brain->platoons[place.platoon]);
    if (battle->has_physics) {
        ef_place_bodies(&battle->physics);
    }
    memcpy(tanks, place.tanks, (size_t)plan->count * sizeof *tanks);
    return true;
}

bool ef_add_platoon(ef_fight *fight, const ef_platoon_plan *plan, int32_t *tanks,
                    ef_interrupt interrupt, ef_error *error) {
    ef_teams known;
    bool ok = ef_begin_adding_teams(&fight->teams, &known, error) &&
              ef_admit_platoon(fight, plan, fight->simulation->match->tick_seconds, error) &&
              ef_prepare_sizes(fight, plan->tanks, (size_t)plan->count, interrupt, error) &&
              enlist(fight, plan, tanks, error);
    return ef_end_adding_teams(&fight->teams, &known, ok);
}

static bool is_whole_platoon(const ef_brain *brain, const int32_t *group, int32_t count) {
    const ef_platoon *platoon = brain->crews[group[0]].platoon;
    int32_t size = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        size += !platoon->crews[member]->removed;
    }
    for (int32_t i = 0; i < count; i++) {
        if (brain->crews[group[i]].platoon != platoon) {
            return false;
        }
    }
    return size == count;
}

// Gives a cleared platoon what another has been told and what it knows. Its behaviours start
// afresh.
static void inherit(ef_brain *brain, ef_platoon *heir, const ef_platoon *source) {
    static const ef_layout *const layouts[] = {&ef_tactics_layout, &ef_doctrine_layout,
                                               &ef_stance_layout, &ef_contact_layout,
                                               &ef_observation_layout};
    for (size_t i = 0; i < EF_COUNT_OF(layouts); i++) {
        const ef_table *table = ef_table_of(brain->simulation, layouts[i]);
        size_t each = layouts[i]->rows_each;
        memcpy(ef_table_row(table, (size_t)(heir - brain->platoons) * each),
               ef_table_row(table, (size_t)(source - brain->platoons) * each),
               each * layouts[i]->row_bytes);
    }
    ef_route own = heir->route;
    *heir = *source;
    heir->route.first = own.first;
    heir->route.room = own.room;
    heir->route.given_at = EF_NAN;
    memcpy(ef_table_row(brain->waypoints, (size_t)own.first), source->waypoints,
           (size_t)source->route.count * sizeof(ef_vec2));
}

bool ef_regroup_tanks(ef_fight *fight, ef_unit_list tanks, ef_error *error) {
    ef_battle *battle = ef_battle_of(fight);
    ef_brain *brain = &battle->brain;
    vacancy place = {.tank_rows = brain->crew_count};
    int32_t count = ef_list_members(fight, tanks, place.tanks, error);
    if (count <= 0 || is_whole_platoon(brain, place.tanks, count)) {
        return count >= 0;
    }
    while (place.platoon < brain->platoon_count && brain->platoons[place.platoon].count > 0) {
        place.platoon++;
    }
    ef_route route = {0};
    size_t waypoint_count = (size_t)brain->crews[place.tanks[0]].platoon->route.count;
    if (!reserve_vacancy(battle, &place, 0, waypoint_count, &route, error)) {
        return false;
    }
    const ef_platoon *source = brain->crews[place.tanks[0]].platoon;
    ef_platoon *platoon = clear_platoon(fight->simulation, place.platoon, &route);
    inherit(brain, platoon, source);
    platoon->random = ef_random_stream(source->random.state, place.platoon);
    platoon->count = count;
    platoon->alpha_count = ef_alpha_count_of(count);
    platoon->spacing = ef_spacing_of(platoon, source->doctrine);
    platoon->leaders[EF_ALPHA] = place.tanks[0];
    platoon->leaders[EF_BRAVO] = count > EF_SECTION_SIZE ? place.tanks[platoon->alpha_count] : -1;
    for (int32_t member = 0; member < EF_PLATOON_SIZE; member++) {
        platoon->members[member] = member < count ? place.tanks[member] : -1;
    }
    for (int32_t member = 0; member < count; member++) {
        ef_crew *crew = &brain->crews[place.tanks[member]];
        if (crew->platoon != source) { // These bits index its old platoon's contacts.
            crew->senses->sees = crew->senses->hears = 0;
            crew->post = EF_NOWHERE;
        }
        crew->assignment =
            ef_has_trait(crew->assignment, EF_OUT_OF_ACTION) ? crew->assignment : EF_HOLDING;
        leave_platoon(battle, crew);
    }
    ef_link_platoon(brain, place.platoon, ef_site_now(battle));
    ef_end_obsolete_orders(platoon);
    ef_mark_objectives(battle, platoon);
    return true;
}
