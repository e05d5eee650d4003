#include "fight/changes.h"

#include "fight/routes.h"
#include "state/change.h"
#include "tank/battle/arrivals.h"
#include "tank/brain/perception.h"

#define MOST_HEALTH 1e6

// `marked` has EF_MAX_TANKS flags, all false.
static const char *mark_tanks(const ef_brain *brain, ef_tank_list tanks, bool *marked) {
    for (size_t i = 0; i < tanks.count; i++) {
        int32_t tank = tanks.indices[i];
        if (tank < 0 || (size_t)tank >= brain->crew_count) {
            return "there is no tank with that index";
        }
        if (marked[tank]) {
            return "a tank is named twice";
        }
        if (brain->crews[tank].removed) {
            return "that tank has been removed";
        }
        marked[tank] = true;
    }
    return NULL;
}

static void carry_destructibles(ef_simulation *simulation, const ef_world *old) {
    const ef_table *table = ef_table_of(simulation, &ef_destructible_layout);
    ef_destructible *rows = table->rows;
    for (ef_destructible *own = rows; own < rows + table->count; own++) {
        if (own->obstacle >= 0 &&
            !ef_is_same_obstacle(old, simulation->terrain.world, (uint32_t)own->obstacle)) {
            own->obstacle = -1;
        }
    }
}

const char *ef_set_terrain(ef_simulation *simulation, ef_terrain terrain) {
    const ef_battle *old = simulation->cache;
    ef_simulation before;
    if (!terrain.world) {
        return "a battle needs a world";
    }
    if (!ef_begin_change(simulation, NULL, &before)) {
        return ef_no_memory;
    }
    simulation->terrain = terrain;
    if (old->has_physics) {
        carry_destructibles(simulation, before.terrain.world);
    }
    const char *fault = ef_open_simulation(simulation);
    if (!fault && terrain.world != before.terrain.world) {
        fault = ef_adapt_to_world(simulation->cache, old->brain.world);
    }
    return ef_end_change(simulation, &before, fault);
}

const char *ef_remove_tanks(ef_simulation *simulation, ef_tank_list tanks) {
    ef_battle *battle = simulation->cache;
    bool marked[EF_MAX_TANKS] = {0};
    const char *fault = mark_tanks(&battle->brain, tanks, marked);
    if (fault || tanks.count == 0) {
        return fault;
    }
    for (size_t i = 0; i < tanks.count; i++) {
        size_t tank = (size_t)tanks.indices[i];
        ef_brain_remove(&battle->brain, tank);
        if (battle->has_physics) {
            ef_remove_body(&battle->physics, tank);
            battle->referee.arrivals[tank].time = EF_NAN;
            battle->players[tank] = (ef_player){EF_NEUTRAL_CONTROLS, false, EF_NAN};
        }
    }
    for (size_t i = 0; i < battle->brain.platoon_count; i++) {
        ef_forget_removed(&battle->brain.platoons[i]);
    }
    ef_drop_references(simulation, &ef_roster_layout, marked);
    if (battle->has_physics) {
        ef_place_bodies(&battle->physics);
    }
    return NULL;
}

// A platoon that holds goes back to where it was told to, if it leaves to fight.
static void take_post(ef_platoon *platoon) {
    for (int32_t member = platoon->count; member-- > 0;) {
        ef_crew *crew = platoon->crews[member];
        crew->post = EF_NOWHERE;
        platoon->post = ef_crew_is_alive(crew) ? crew->tank.position : platoon->post;
    }
    platoon->last_contact = EF_NOWHERE; // This calls off a search.
}

const char *ef_give_orders(ef_simulation *simulation, ef_tank_list tanks, const ef_orders *orders) {
    ef_battle *battle = simulation->cache;
    bool marked[EF_MAX_TANKS] = {0};
    const char *fault = ef_check_orders(orders, 2);
    fault = fault ? fault : mark_tanks(&battle->brain, tanks, marked);
    if (fault) {
        return fault;
    }
    bool is_ordered[EF_MAX_TANKS] = {0};
    for (size_t i = 0; i < tanks.count; i++) {
        is_ordered[battle->brain.crews[tanks.indices[i]].platoon - battle->brain.platoons] = true;
    }
    fault = ef_reserve_routes(simulation, is_ordered, ef_count_waypoints(orders));
    battle = simulation->cache;
    for (size_t i = 0; !fault && i < battle->brain.platoon_count; i++) {
        ef_platoon *platoon = &battle->brain.platoons[i];
        if (is_ordered[i]) {
            ef_write_orders(simulation, i, orders);
            take_post(platoon);
            for (int32_t member = 0; battle->has_physics && member < platoon->count; member++) {
                ef_mark_objective(battle, (size_t)platoon->members[member]);
            }
        }
    }
    return fault;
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
            battle->has_physics ? ef_time_of(&next) : nextafter(battle->brain.clock->now, EF_INF);
    }
}

const char *ef_report_noise(ef_simulation *simulation, ef_vec2 position, double radius,
                            int32_t team) {
    ef_brain *brain = &((ef_battle *)simulation->cache)->brain;
    if (!ef_is_in_range(position)) {
        return "a noise's position must be within ±1e9";
    }
    if (!(radius >= 0)) {
        return "a noise's radius must be 0 or more";
    }
    if (team < -1 || team >= simulation->match->team_count) {
        return "there is no such team";
    }
    size_t first = simulation->events.count;
    if (simulation->logs_events && !EF_RESERVE(simulation->events, brain->crew_count)) {
        return ef_no_memory;
    }
    for (ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        if (ef_crew_is_alive(crew) && crew->team != team &&
            ef_distance(crew->tank.position, position) <= radius) {
            ef_note_noise(crew, position);
        }
    }
    postdate_events(simulation, first);
    return NULL;
}

static const char *check_states(const ef_battle *battle, ef_tank_list tanks,
                                ef_tank_states states) {
    for (size_t i = 0; i < tanks.count; i++) {
        if (ef_is_absent(battle->physics.units[tanks.indices[i]].position)) {
            return "that tank has yet to arrive";
        }
        if (states.positions && !ef_is_in_range(states.positions[i])) {
            return "position must be within ±1e9";
        }
        if (states.headings && !(fabs(states.headings[i]) <= EF_MAX_ANGLE)) {
            return "heading must be a finite angle in radians";
        }
        if (states.healths && !(states.healths[i] <= MOST_HEALTH)) {
            return "health must be a number, and at most 1e6";
        }
    }
    return NULL;
}

// All of them leave the ground before any comes back, so that two can change places. `old` has what
// each was.
static const char *write_states(ef_battle *battle, ef_tank_list tanks, ef_tank_states states,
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

static void settle_states(ef_battle *battle, ef_tank_list tanks, const ef_unit *old) {
    for (size_t i = 0; i < tanks.count; i++) {
        size_t tank = (size_t)tanks.indices[i];
        const ef_unit *unit = &battle->physics.units[tank];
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

const char *ef_set_tank_states(ef_simulation *simulation, ef_tank_list tanks,
                               ef_tank_states states) {
    ef_battle *battle = simulation->cache;
    bool marked[EF_MAX_TANKS] = {0};
    const char *fault = battle->has_physics ? mark_tanks(&battle->brain, tanks, marked)
                                            : "a brain is told each tank's state when it thinks";
    fault = fault ? fault : check_states(battle, tanks, states);
    if (fault || tanks.count == 0) {
        return fault;
    }
    ef_unit *old = calloc(tanks.count, sizeof *old);
    if (!old) {
        return ef_no_memory;
    }
    for (size_t i = 0; i < tanks.count; i++) {
        old[i] = battle->physics.units[tanks.indices[i]];
    }
    fault = write_states(battle, tanks, states, old);
    for (size_t i = 0; fault && i < tanks.count; i++) {
        battle->physics.units[tanks.indices[i]] = old[i];
    }
    if (!fault) {
        settle_states(battle, tanks, old);
    }
    free(old);
    return fault;
}
