#include "fight/changes.h"

#include "state/change.h"
#include "tank/battle/arrivals.h"
#include "tank/brain/orders.h"
#include "tank/brain/perception.h"

#define MOST_HEALTH 1e6

static void forget_replaced_destructibles(ef_simulation *simulation, const ef_world *old) {
    const ef_table *table = ef_table_of(simulation, &ef_destructible_layout);
    ef_destructible *rows = table->rows;
    for (ef_destructible *own = rows; own < rows + table->count; own++) {
        if (own->obstacle >= 0 &&
            !ef_is_same_obstacle(old, simulation->site.world, (uint32_t)own->obstacle)) {
            own->obstacle = -1;
        }
    }
}

static bool switch_site(ef_simulation *simulation, ef_site site, ef_error *error) {
    const ef_battle *old = simulation->cache;
    ef_simulation before;
    if (!ef_check_memory(error, ef_begin_change(simulation, NULL, &before))) {
        return false;
    }
    simulation->site = site;
    if (old->has_physics) {
        forget_replaced_destructibles(simulation, before.site.world);
    }
    const char *fault = ef_open_simulation(simulation);
    if (!fault && site.world != before.site.world) {
        fault = ef_adapt_to_world(simulation->cache, old->brain.world);
    }
    return ef_end_change(simulation, &before, ef_check_fault(error, fault));
}

// Takes over the level, and prepares its paths for the fight's tanks and for these.
static bool move_to(ef_fight *fight, ef_level *level, const ef_tank_design *tanks, size_t count,
                    ef_interrupt interrupt, ef_error *error) {
    ef_battlefield *old = &fight->battlefield;
    const ef_table *designs = ef_table_of(fight->simulation, &ef_tank_layout);
    ef_battlefield field = {level};
    bool ok =
        ef_prepare_battlefield(&field, designs->rows, designs->count, old, interrupt, error) &&
        ef_prepare_battlefield(&field, tanks, count, old, interrupt, error) &&
        switch_site(fight->simulation, ef_site_of(&field), error);
    ef_free_battlefield(ok ? old : &field);
    *old = ok ? field : *old;
    return ok;
}

bool ef_prepare_sizes(ef_fight *fight, const ef_tank_design *tanks, size_t count,
                      ef_interrupt interrupt, ef_error *error) {
    return ef_has_maps_for(&fight->battlefield, tanks, count) ||
           move_to(fight, ef_share_level(fight->battlefield.level), tanks, count, interrupt, error);
}

bool ef_set_level(ef_fight *fight, const ef_level *level, ef_interrupt interrupt, ef_error *error) {
    const ef_physics *physics = &ef_battle_of(fight)->physics;
    ef_level *marked =
        ef_mark_destructibles(level, physics->destructibles, physics->destructible_count, error);
    return marked && move_to(fight, marked, NULL, 0, interrupt, error);
}

bool ef_remove_tanks(ef_fight *fight, ef_unit_list tanks, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    ef_battle *battle = ef_battle_of(fight);
    if (!ef_check_indices(fight, tanks, true, error)) {
        return false;
    }
    bool marked[EF_MAX_TANKS] = {0};
    for (size_t i = 0; i < tanks.count; i++) {
        size_t tank = (size_t)tanks.indices[i];
        marked[tank] = true;
        ef_brain_remove(&battle->brain, tank);
        if (battle->has_physics) {
            ef_remove_body(&battle->physics, tank);
            battle->referee.arrivals[tank].time = EF_NAN;
            battle->players[tank] = (ef_player){EF_NEUTRAL_CONTROLS, false, EF_NAN};
        }
    }
    if (tanks.count == 0) {
        return true;
    }
    for (size_t i = 0; i < battle->brain.platoon_count; i++) {
        ef_platoon *platoon = &battle->brain.platoons[i];
        ef_route *route = &platoon->route;
        ef_end_obsolete_orders(platoon);
        ef_forget_former_enemies(platoon);
        // A new tank may be given that row, and must not be hunted or escorted in its place.
        route->target = route->target >= 0 && marked[route->target] ? -1 : route->target;
        route->escort = route->escort >= 0 && marked[route->escort] ? -1 : route->escort;
    }
    ef_drop_references(simulation, &ef_roster_layout, marked);
    if (battle->has_physics) {
        ef_place_bodies(&battle->physics);
    }
    return true;
}

// Events that are logged between two steps belong to the later one, or a caller that asks for what
// has happened since its last step would miss them.
static void postdate_events(ef_simulation *simulation, size_t first) {
    const ef_battle *battle = simulation->cache;
    ef_match next = *simulation->match;
    next.tick = ef_next_tick(&next);
    for (size_t i = first; i < simulation->events.count; i++) {
        simulation->events.items[i].tick = next.tick;
        simulation->events.items[i].time =
            battle->has_physics ? ef_time_of(&next) : ef_just_after(battle->brain.clock->now);
    }
}

bool ef_report_noise(ef_fight *fight, ef_vec2 position, double radius, int32_t team,
                     ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    ef_brain *brain = &ef_battle_of(fight)->brain;
    if (!ef_is_in_range(position)) {
        return ef_reject(error, "a noise's position must be within ±1e9");
    }
    if (!(radius >= 0)) {
        return ef_reject(error, "a noise's radius must be 0 or more, not %g", radius);
    }
    if (team < -1 || team >= simulation->match->team_count) {
        return ef_reject(error, "there is no team %ld", (long)team);
    }
    size_t first = simulation->events.count;
    if (!ef_check_memory(error, EF_RESERVE(simulation->events, brain->crew_count))) {
        return false;
    }
    for (ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        if (ef_crew_is_alive(crew) && (team < 0 || !ef_crew_is_friend(crew, team)) &&
            ef_distance(crew->tank.position, position) <= radius) {
            ef_note_noise(crew, position);
        }
    }
    postdate_events(simulation, first);
    return true;
}

static bool check_states(const ef_battle *battle, ef_unit_list tanks, ef_tank_states states,
                         ef_error *error) {
    bool is_named[EF_MAX_TANKS] = {0};
    for (size_t i = 0; i < tanks.count; i++) {
        long tank = tanks.indices[i];
        if (is_named[tank]) {
            return ef_reject(error, "tank %ld is named twice", tank);
        }
        is_named[tank] = true;
        if (ef_is_absent(battle->physics.units[tank].position)) {
            return ef_reject(error, "tank %ld has yet to arrive", tank);
        }
        if (states.positions && !ef_is_in_range(states.positions[i])) {
            return ef_reject(error, "position must be within ±1e9");
        }
        if (states.headings && !(fabs(states.headings[i]) <= EF_MAX_ANGLE)) {
            return ef_reject(error, "heading must be a finite angle in radians");
        }
        if (states.healths && !(states.healths[i] <= MOST_HEALTH)) {
            return ef_reject(error, "health must be a number, and at most 1e6");
        }
        if (states.visibilities && !(states.visibilities[i] >= 0 && states.visibilities[i] <= 1)) {
            return ef_reject(error, "visibility must be from 0 to 1");
        }
    }
    return true;
}

// All the tanks leave the ground before any comes back, so that two can change places. `old` has
// each one's previous state.
static const char *write_states(ef_battle *battle, ef_unit_list tanks, ef_tank_states states,
                                const ef_unit *old) {
    ef_unit *units = battle->physics.units;
    for (size_t i = 0; states.positions && i < tanks.count; i++) {
        units[tanks.indices[i]].position = EF_NOWHERE;
    }
    for (size_t i = 0; i < tanks.count; i++) {
        size_t tank = (size_t)tanks.indices[i];
        ef_unit *unit = &units[tank];
        unit->heading = states.headings ? ef_wrap_angle(states.headings[i]) : unit->heading;
        unit->health = states.healths ? ef_max(states.healths[i], 0) : unit->health;
        unit->visibility = states.visibilities ? states.visibilities[i] : unit->visibility;
        unit->position = states.positions ? states.positions[i] : unit->position;
        if (unit->health > 0 && (states.positions || old[i].health <= 0)) {
            unit->position = ef_find_room(battle, tank, unit->position);
        }
        if (ef_is_absent(unit->position)) {
            return "there is no room for a tank near that position";
        }
    }
    return NULL;
}

static void follow_up_states(ef_battle *battle, ef_unit_list tanks, const ef_unit *old) {
    for (size_t i = 0; i < tanks.count; i++) {
        size_t tank = (size_t)tanks.indices[i];
        const ef_unit *unit = &battle->physics.units[tank];
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `old` has a row for each tank.
        if (!ef_same_point(unit->position, old[i].position)) {
            battle->physics.bodies[tank].free_run = 0;
            battle->referee.objectives[tank].still_since =
                ef_time_of(battle->brain.simulation->match);
        }
        if (unit->health <= 0) {
            ef_halt_body(&battle->physics, tank);
            ef_brain_note_wreck(&battle->brain, tank);
        } else if (old[i].health <= 0) {
            ef_brain_note_arrival(&battle->brain, tank);
        }
    }
    ef_place_bodies(&battle->physics);
}

bool ef_set_tank_states(ef_fight *fight, ef_unit_list tanks, ef_tank_states states,
                        ef_error *error) {
    ef_battle *battle = ef_battle_of(fight);
    if (!battle->has_physics) {
        return ef_reject(error, "a brain is told each tank's state when it thinks");
    }
    if (!ef_check_indices(fight, tanks, false, error) ||
        !check_states(battle, tanks, states, error)) {
        return false;
    }
    ef_unit *old = calloc(tanks.count + 1, sizeof *old);
    if (!ef_check_memory(error, old)) {
        return false;
    }
    for (size_t i = 0; i < tanks.count; i++) {
        old[i] = battle->physics.units[tanks.indices[i]];
    }
    const char *fault = write_states(battle, tanks, states, old);
    for (size_t i = 0; fault && i < tanks.count; i++) {
        battle->physics.units[tanks.indices[i]] = old[i];
    }
    if (!fault) {
        follow_up_states(battle, tanks, old);
    }
    free(old);
    return ef_check_fault(error, fault);
}
