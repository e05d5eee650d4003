#include "battle/setup.h"

#include "battle/battle.h"
#include "brain/muster.h"
#include "brain/slots.h"

#define SQUAD_COLUMN_SPACING 95.0 // For a column of three, before `spacing_scale`.

// An objective may be in a wall or have a crowd on it. A platoon that gets within this many radii
// has arrived.
#define ARRIVAL_SLACK 12.0

static double spacing_of(const ef_platoon_plan *plan) {
    bool is_squad = plan->formation == EF_COLUMN && plan->count == 3;
    double usual = is_squad ? SQUAD_COLUMN_SPACING : ef_usual_spacing(plan->formation);
    return isnan(plan->doctrine.spacing) ? usual * plan->doctrine.spacing_scale
                                         : plan->doctrine.spacing;
}

// The rows of each table that has no parent. Returns what is wrong, or NULL.
static const char *count_rows(const ef_simulator *simulator, const ef_battle_plan *plan,
                              size_t *counts) {
    size_t tanks = 0;
    size_t stops = 0;
    double shells = 0;
    for (const ef_platoon_plan *own = plan->platoons; own < plan->platoons + plan->platoon_count;
         own++) {
        tanks += (size_t)own->count;
        stops += own->route_count;
        shells = ef_max(shells, ef_shells_in_flight(&own->tank, plan->tick_seconds));
    }
    if (tanks > EF_MAX_TANKS) {
        return "a battle holds at most 4096 tanks";
    }
    if (shells > EF_MAX_SHELLS_IN_FLIGHT) {
        return "a tank may have 64 shells in the air, and this gun_range, shell_speed and "
               "reload_time make more";
    }
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_layout_of(simulator, i)) != NULL; i++) {
        counts[i] = layout == &ef_platoon_layout ? plan->platoon_count
                    : layout == &ef_route_layout ? stops
                    : layout == &ef_shell_layout ? tanks * (size_t)shells
                                                 : tanks;
    }
    return NULL;
}

static void write_settings(ef_simulation *simulation, const ef_battle_plan *plan) {
    ef_roster_entry *roster = ef_rows_of(simulation, &ef_roster_layout);
    ef_tank_design *designs = ef_rows_of(simulation, &ef_design_layout);
    ef_skill *skills = ef_rows_of(simulation, &ef_skill_layout);
    ef_platoon *platoons = ef_rows_of(simulation, &ef_platoon_layout);
    ef_tactics *tactics = ef_rows_of(simulation, &ef_tactics_layout);
    ef_doctrine *doctrines = ef_rows_of(simulation, &ef_doctrine_layout);
    ef_vec2 *route = ef_rows_of(simulation, &ef_route_layout);
    ef_match *match = simulation->match;
    match->tick_seconds = plan->tick_seconds;
    match->tick_limit = plan->tick_limit;
    int32_t tank = 0;
    int32_t stop = 0;
    for (size_t i = 0; i < plan->platoon_count; i++) {
        const ef_platoon_plan *own = &plan->platoons[i];
        ef_platoon *platoon = &platoons[i];
        tactics[i] = own->tactics;
        doctrines[i] = own->doctrine;
        match->team_count = own->team < match->team_count ? match->team_count : own->team + 1;
        platoon->count = own->count;
        platoon->formation = own->formation;
        platoon->spacing = spacing_of(own);
        platoon->post = own->position;
        platoon->post_heading = ef_wrap_angle(own->heading);
        platoon->patrols = own->patrols;
        platoon->route_first = stop;
        platoon->route_count = (int32_t)own->route_count;
        for (size_t j = 0; j < own->route_count; j++) {
            route[stop++] = own->route[j];
        }
        for (int32_t member = 0; member < own->count; member++, tank++) {
            platoon->members[member] = tank;
            roster[tank].team = own->team;
            designs[tank] = own->tank;
            skills[tank] = own->skill;
        }
    }
}

static void set_objective(ef_objective *objective, const ef_crew *crew) {
    const ef_platoon *platoon = crew->platoon;
    objective->heading = crew->tank.heading;
    objective->is_set = platoon->route_count > 0 && !platoon->patrols;
    if (objective->is_set) {
        double slack = ARRIVAL_SLACK * crew->radius;
        double rank = ef_max(ef_max(platoon->spacing, platoon->doctrine->wedge_depth),
                             EF_FILE_SPACING * crew->radius);
        objective->point = ef_nearest_free(crew->map, platoon->route[0], slack);
        objective->reach = slack + rank * (platoon->count - 1);
    }
}

static const char *muster(ef_simulation *simulation) {
    ef_battle *battle = simulation->cache;
    ef_brain *brain = &battle->brain;
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < brain->platoon_count; i++) {
        fault = ef_muster_platoon(&brain->platoons[i]);
    }
    if (!fault && simulation->simulator == &ef_battle_simulator) {
        for (size_t i = 0; i < brain->crew_count; i++) {
            battle->physics.units[i] = brain->crews[i].tank;
            set_objective(&battle->referee.objectives[i], &brain->crews[i]);
        }
        ef_place_bodies(&battle->physics);
    }
    return fault;
}

ef_simulation *ef_set_up_battle(const ef_simulator *simulator, const ef_battle_plan *plan,
                                const char **fault) {
    size_t counts[EF_MAX_TABLES];
    *fault = count_rows(simulator, plan, counts);
    ef_simulation *simulation =
        *fault ? NULL : ef_create_simulation(simulator, counts, plan->terrain);
    if (!simulation) {
        return NULL;
    }
    write_settings(simulation, plan);
    *fault = simulator->open(simulation);
    if (!*fault && !simulation->out_of_memory) {
        *fault = muster(simulation);
    }
    if (*fault || simulation->out_of_memory) {
        ef_destroy_simulation(simulation);
        return NULL;
    }
    return simulation;
}
