#include "tank/battle/battle.h"

#include "state/change.h"
#include "tank/battle/arrivals.h"

static const ef_field manual_fields[] = {{"manual", EF_FLAG, 0, sizeof(bool)}};

#define CONTROL(member, type) EF_NAMED_FIELD(#member, ef_player, controls.member, type)

static const ef_field player_fields[] = {
    {CONTROL(throttle, EF_REAL), 0, -1, 1},
    {CONTROL(steer, EF_REAL), 0, -1, 1},
    {CONTROL(turret_heading, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {CONTROL(fire, EF_FLAG)},
    {CONTROL(aim_high, EF_FLAG)},
    {EF_FIELD(ef_player, fired, EF_FLAG), EF_UNHASHED},
    {EF_FIELD(ef_player, hit_from, EF_REAL), EF_UNHASHED | EF_MAYBE_NAN, EF_ANY_ANGLE},
};

// Saved games store these two tables under these names, so the names cannot change.
static const ef_layout manual_layout = EF_TANK_LAYOUT("players", bool, manual_fields);
static const ef_layout player_layout = EF_TANK_LAYOUT("seats", ef_player, player_fields);

static const ef_layout *own_layout(size_t index) {
    static const ef_layout *const layouts[] = {&manual_layout, &player_layout, &ef_objective_layout,
                                               &ef_arrival_layout, &ef_victory_layout};
    return index < EF_COUNT_OF(layouts) ? layouts[index] : NULL;
}

static const ef_layout *battle_layout(size_t index) {
    const ef_layout *(*const parts[])(size_t) = {ef_brain_layout, ef_physics_layout, own_layout};
    for (size_t part = 0; part < EF_COUNT_OF(parts); part++) {
        const ef_layout *layout = parts[part](index);
        if (layout) {
            return layout;
        }
        for (size_t i = 0; parts[part](i); i++) {
            index--;
        }
    }
    return NULL;
}

static const char *open_lone_brain(ef_simulation *simulation) {
    ef_battle *battle = calloc(1, sizeof *battle);
    simulation->cache = battle;
    simulation->out_of_memory = !battle;
    return battle ? ef_open_brain(&battle->brain, simulation, &simulation->site) : NULL;
}

// The referee measures drives with the crews' own path maps and search memory.
static double measure_drive(void *context, size_t tank, ef_vec2 from, ef_vec2 to) {
    const ef_crew *crew = &((const ef_brain *)context)->crews[tank];
    return ef_path_length(crew->map, crew->search, ef_nearest_free(crew->map, from, EF_INF), to);
}

static const char *open_site(ef_battle *battle, ef_simulation *simulation) {
    const ef_table *table = ef_table_of(simulation, &ef_destructible_layout);
    const ef_destructible *destructibles = table->rows;
    const ef_world *world = simulation->site.world;
    for (size_t i = 0; i < table->count; i++) {
        if (!world || destructibles[i].obstacle >= (int64_t)world->obstacle_count) {
            return "a destructible is not one of the world's obstacles";
        }
    }
    simulation->out_of_memory = !ef_build_damaged_site(&battle->site, simulation->site, table);
    return simulation->out_of_memory ? ef_out_of_memory : NULL;
}

static bool reserve_physics(ef_battle *battle, size_t tank_count) {
    if (tank_count > battle->control_capacity) {
        battle->controls = ef_enlarge(battle->controls, &battle->control_capacity, tank_count,
                                      sizeof *battle->controls);
    }
    return tank_count <= battle->control_capacity &&
           ef_reserve_hulls(&battle->physics.hulls, tank_count);
}

void ef_link_battle(ef_battle *battle) {
    ef_simulation *simulation = battle->brain.simulation;
    ef_fit_hulls(&battle->brain.hulls, simulation);
    battle->brain.hulls_are_current = false;
    if (!battle->has_physics) {
        return;
    }
    battle->referee = (ef_referee){simulation,
                                   ef_table_of(simulation, &ef_roster_layout)->count,
                                   ef_rows_of(simulation, &ef_roster_layout),
                                   ef_rows_of(simulation, &ef_tank_layout),
                                   ef_rows_of(simulation, &ef_objective_layout),
                                   ef_rows_of(simulation, &ef_arrival_layout),
                                   ef_table_of(simulation, &ef_relation_layout),
                                   *(const int32_t *)ef_rows_of(simulation, &ef_victory_layout),
                                   measure_drive,
                                   &battle->brain};
    battle->manual = ef_rows_of(simulation, &manual_layout);
    battle->players = ef_rows_of(simulation, &player_layout);
    ef_link_physics(&battle->physics, simulation, battle->brain.world);
}

bool ef_reserve_battle(ef_battle *battle, size_t tanks, size_t platoons, size_t shells_per_tank) {
    ef_simulation *simulation = battle->brain.simulation;
    bool has_moved = false;
    bool ok = ef_reserve_family(simulation, &ef_roster_layout, tanks, &has_moved) &&
              ef_reserve_family(simulation, &ef_platoon_layout, platoons, &has_moved) &&
              ef_reserve_brain(&battle->brain, tanks) &&
              (!battle->has_physics || (reserve_physics(battle, tanks) &&
                                        ef_reserve_family(simulation, &ef_shell_layout,
                                                          tanks * shells_per_tank, &has_moved)));
    if (has_moved) {
        ef_link_brain(&battle->brain, ef_site_now(battle));
        ef_link_battle(battle);
    }
    return ok;
}

static const char *open_battle(ef_simulation *simulation) {
    ef_battle *battle = calloc(1, sizeof *battle);
    simulation->cache = battle;
    simulation->out_of_memory = !battle;
    const char *fault = battle ? open_site(battle, simulation) : ef_out_of_memory;
    fault = fault ? fault : ef_open_brain(&battle->brain, simulation, &battle->site.now);
    if (fault || simulation->out_of_memory) {
        return fault;
    }
    battle->has_physics = true;
    simulation->out_of_memory = !reserve_physics(battle, battle->brain.crew_count);
    if (!simulation->out_of_memory) {
        ef_link_battle(battle);
        ef_place_bodies(&battle->physics);
    }
    return NULL;
}

static void close_battle(ef_simulation *simulation) {
    ef_battle *battle = simulation->cache;
    ef_close_brain(&battle->brain);
    ef_close_physics(&battle->physics);
    ef_free_damaged_site(&battle->site);
    free(battle->controls);
    free(battle);
}

static void start(ef_simulation *simulation, uint64_t seed) {
    ef_seed_brain(&((ef_battle *)simulation->cache)->brain, seed);
}

// Adds the target to each "fired" event, since the physics does not know whom a shot is meant for.
static void name_targets(const ef_battle *battle, ef_simulation *simulation, size_t first_event) {
    for (size_t i = first_event; i < simulation->events.count; i++) {
        ef_event *event = &simulation->events.items[i];
        event->other =
            event->kind == EF_FIRED ? battle->brain.crews[event->unit].target : event->other;
    }
}

// Removes demolished obstacles from the world, by opening the battle again.
static void clear_rubble(ef_simulation *simulation) {
    const ef_world *old = ((const ef_battle *)simulation->cache)->brain.world;
    ef_simulation before;
    const char *fault = ef_out_of_memory;
    if (ef_begin_change(simulation, NULL, &before)) {
        fault = ef_open_simulation(simulation);
        fault = fault ? fault : ef_adapt_to_world(simulation->cache, old);
        ef_end_change(simulation, &before, !fault);
    }
    simulation->out_of_memory = fault == ef_out_of_memory;
}

void ef_resolve_tick(ef_simulation *simulation) {
    ef_battle *battle = simulation->cache;
    size_t count = battle->brain.crew_count;
    size_t first_event = simulation->events.count;
    ef_units units = ef_physics_units(&battle->physics);

    ef_step_physics(&battle->physics, battle->controls);
    ef_admit_arrivals(battle);
    ef_judge(&battle->referee, &units);

    name_targets(battle, simulation, first_event);
    for (size_t i = 0; i < count; i++) {
        const ef_unit *tank = &units.tanks[i];
        // A tank that waits in traffic has not come to rest.
        const ef_agent *agent = battle->brain.crews[i].agent;
        if (ef_gives_way(agent) || (ef_has_goal(agent) && agent->waits_for >= 0)) {
            battle->referee.objectives[i].still_since = simulation->time;
        }
        battle->players[i].fired |= tank->fired;
        if (!isnan(tank->hit_from)) {
            battle->players[i].hit_from = tank->hit_from;
            // A wreck shows as one from the tick of its death, even if that is the battle's last.
            if (tank->health <= 0) {
                ef_brain_note_wreck(&battle->brain, i);
            }
        }
    }
    if (battle->physics.has_demolished && !simulation->out_of_memory) {
        clear_rubble(simulation);
    }
}

static void step(ef_simulation *simulation) {
    ef_battle *battle = simulation->cache;
    ef_units units = ef_physics_units(&battle->physics);
    ef_think(&battle->brain, simulation->match->tick_seconds, &units, battle->manual,
             battle->controls);
    for (size_t i = 0; i < battle->brain.crew_count; i++) {
        if (battle->manual[i]) {
            battle->controls[i] = battle->players[i].controls;
        }
    }
    ef_resolve_tick(simulation);
}

void ef_battle_take_controls(ef_battle *battle, const bool *manual, const ef_controls *controls) {
    for (size_t i = 0; i < battle->brain.crew_count; i++) {
        ef_player *player = &battle->players[i];
        battle->manual[i] = manual && manual[i];
        *player = (ef_player){EF_NEUTRAL_CONTROLS, false, EF_NAN};
        if (battle->manual[i]) {
            player->controls = (ef_controls){
                ef_clamp(controls[i].throttle, -1, 1), ef_clamp(controls[i].steer, -1, 1),
                ef_wrap_angle(controls[i].turret_heading), controls[i].fire, controls[i].aim_high};
        }
    }
}

ef_unit ef_battle_unit(const ef_battle *battle, size_t tank) {
    ef_unit unit = battle->physics.units[tank];
    unit.fired = battle->players[tank].fired;
    unit.hit_from = battle->players[tank].hit_from;
    return unit;
}

void ef_lone_brain_think(ef_simulation *simulation, double dt, const ef_units *units,
                         const bool *manual, ef_controls *controls) {
    ef_brain *brain = &((ef_battle *)simulation->cache)->brain;
    dt = ef_limit_dt(dt);
    simulation->match->tick = ef_next_tick(simulation->match);
    simulation->match->new_teams = 0;
    // The events of a pause are dated just after it, or a caller that asks for what has happened
    // since its last frame would miss them.
    simulation->time = ef_max(brain->clock->now + dt, ef_just_after(brain->clock->now));
    ef_think(brain, dt, units, manual, controls);
}

const ef_simulator ef_battle_simulator = {
    "battle", battle_layout, ef_tank_event_kinds, open_battle, close_battle, start, step,
};

const ef_simulator ef_brain_simulator = {
    "brain", ef_brain_layout, ef_tank_event_kinds, open_lone_brain, close_battle, start, NULL,
};
