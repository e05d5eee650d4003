#include "tank/brain/brain.h"

#include "crowd/navigator.h"
#include "geometry/cone.h"
#include "geometry/terrain.h"
#include "navigation/search.h"
#include "tank/brain/commander.h"
#include "tank/brain/crossfire.h"
#include "tank/brain/driver.h"
#include "tank/brain/engagement.h"
#include "tank/brain/gunner.h"
#include "tank/brain/orders.h"
#include "tank/brain/progress.h"
#include "tank/brain/reflex.h"
#include "tank/brain/tracker.h"

#define SMOOTHING 0.1 // Seconds over which an inferred velocity is averaged.

// In a large fight, a call spends about one search for a path on so many tanks that decide.
enum { LARGE_FIGHT = 96, TANKS_PER_SEARCH = 4 };

const ef_layout *ef_brain_layout(size_t index) {
    static const ef_layout *const layouts[] = {
        &ef_roster_layout,  &ef_tank_layout,        &ef_skill_layout,     &ef_platoon_layout,
        &ef_tactics_layout, &ef_doctrine_layout,    &ef_route_layout,     &ef_clock_layout,
        &ef_crew_layout,    &ef_contact_layout,     &ef_senses_layout,    &ef_navigator_layout,
        &ef_agent_layout,   &ef_driver_layout,      &ef_gunner_layout,    &ef_tracker_layout,
        &ef_ring_layout,    &ef_observation_layout, &ef_reflex_layout,    &ef_relation_layout,
        &ef_stance_layout,  &ef_priority_layout,    &ef_suspicion_layout,
    };
    size_t count = EF_COUNT_OF(layouts);
    return index < count ? layouts[index] : ef_behavior_layout(index - count);
}

static void *row_of(const ef_brain *brain, const ef_layout *layout, size_t row) {
    return ef_table_row(ef_table_of(brain->simulation, layout),
                        row * ef_max_size(layout->rows_each, 1));
}

bool ef_link_map(ef_crew *crew, const ef_site *site) {
    for (size_t i = 0; i < site->path_map_count; i++) {
        if (ef_path_map_radius(site->path_maps[i]) == ef_path_radius(crew->design)) {
            crew->map = site->path_maps[i];
            crew->search = crew->brain->searches[i];
            return true;
        }
    }
    return false;
}

// Everything that a crew plans from its top speed then holds in mud and on roads too.
static void feel_ground(ef_crew *crew) {
    const ef_world *world = crew->brain->world;
    if (world->terrain.regions && !ef_is_absent(crew->tank.position)) {
        double speed = ef_speed_at(world, crew->tank.position);
        crew->on_this_ground = *crew->built;
        crew->on_this_ground.top_speed *= speed;
        crew->on_this_ground.reverse_speed *= speed;
        crew->design = &crew->on_this_ground;
    }
}

static const char *link_crew(ef_brain *brain, size_t index, const ef_site *site) {
    ef_crew *crew = &brain->crews[index];
    crew->brain = brain;
    crew->platoon = NULL;
    crew->index = (int32_t)index;
    crew->team = ((const ef_roster_entry *)row_of(brain, &ef_roster_layout, index))->team;
    crew->design = crew->built = row_of(brain, &ef_tank_layout, index);
    feel_ground(crew);
    crew->radius = ef_hull_radius(crew->design);
    crew->turret_edge = ef_cone_edge(crew->design->fov);
    crew->hull_edge = ef_cone_edge(crew->design->hull_fov);
    crew->skill = row_of(brain, &ef_skill_layout, index);
    crew->senses = row_of(brain, &ef_senses_layout, index);
    crew->agent = row_of(brain, &ef_agent_layout, index);
    crew->agent->navigator = row_of(brain, &ef_navigator_layout, index);
    crew->driver = row_of(brain, &ef_driver_layout, index);
    crew->suspicions = row_of(brain, &ef_suspicion_layout, index);
    crew->gunner = row_of(brain, &ef_gunner_layout, index);
    crew->tracker = row_of(brain, &ef_tracker_layout, index);
    crew->rings = row_of(brain, &ef_ring_layout, index);
    crew->reflex = row_of(brain, &ef_reflex_layout, index);
    brain->has_dodgers |= crew->skill->dodge;
    brain->longest_range = ef_max(brain->longest_range, crew->design->gun_range);
    if (!ef_link_map(crew, site)) {
        return "a tank has no path map";
    }
    return crew->team < brain->simulation->match->team_count ? NULL : "a tank has no team";
}

static const char *link_platoon(ef_brain *brain, size_t index) {
    ef_platoon *platoon = &brain->platoons[index];
    const ef_table *route = brain->waypoints;
    if ((size_t)platoon->route.first + ef_route_room(&platoon->route) > route->count) {
        return "a platoon does not fit its route";
    }
    int32_t bravo_count = platoon->count - platoon->alpha_count;
    if (bravo_count < 0 || bravo_count > EF_SECTION_SIZE) {
        return "a platoon does not fit its sections";
    }
    platoon->waypoints = ef_table_row(route, (size_t)platoon->route.first);
    platoon->stance = row_of(brain, &ef_stance_layout, index);
    platoon->tactics = row_of(brain, &ef_tactics_layout, index);
    platoon->doctrine = row_of(brain, &ef_doctrine_layout, index);
    // A new contact takes the first empty row. A platoon has at most one for each enemy and one for
    // a noise, so it never uses more rows than there are tanks.
    platoon->memory = (ef_memory){row_of(brain, &ef_contact_layout, index),
                                  (int32_t)ef_min_size(brain->crew_count, EF_CONTACTS)};
    platoon->observations = row_of(brain, &ef_observation_layout, index);
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew =
            platoon->members[member] < 0 ? NULL : &brain->crews[platoon->members[member]];
        if (!crew || crew->platoon) {
            return "a platoon does not fit its tanks";
        }
        platoon->crews[member] = crew;
        crew->platoon = platoon;
        crew->member = member;
        crew->section = member >= platoon->alpha_count;
        ef_link_driver(crew);
    }
    return NULL;
}

bool ef_reserve_brain(ef_brain *brain, size_t tank_count) {
    return ef_reserve_hulls(&brain->hulls, tank_count) &&
           ef_reserve_point_grid(&brain->crowd.grid, tank_count);
}

static bool allocate(ef_brain *brain, const ef_site *site) {
    brain->searches = (ef_path_search **)calloc(site->path_map_count + 1, sizeof(ef_path_search *));
    bool allocated = brain->searches && ef_reserve_brain(brain, brain->crew_count);
    for (size_t i = 0; allocated && i < site->path_map_count; i++) {
        brain->searches[i] = calloc(1, ef_path_search_bytes(site->path_maps[i]));
        allocated = brain->searches[i] != NULL;
    }
    return allocated;
}

static void find_tables(ef_brain *brain) {
    const ef_table *crews = ef_table_of(brain->simulation, &ef_crew_layout);
    const ef_table *platoons = ef_table_of(brain->simulation, &ef_platoon_layout);
    brain->crew_count = crews->count;
    brain->platoon_count = platoons->count;
    brain->crews = crews->rows;
    brain->platoons = platoons->rows;
    brain->priorities = ef_rows_of(brain->simulation, &ef_priority_layout);
    brain->crowd = (ef_crowd){ef_rows_of(brain->simulation, &ef_agent_layout), crews->count,
                              brain->world, .grid = brain->crowd.grid};
}

void ef_link_platoon(ef_brain *brain, size_t row, const ef_site *site) {
    find_tables(brain);
    for (int32_t member = 0; member < brain->platoons[row].count; member++) {
        link_crew(brain, (size_t)brain->platoons[row].members[member], site);
    }
    link_platoon(brain, row);
}

const char *ef_link_brain(ef_brain *brain, const ef_site *site) {
    brain->world = site->world;
    find_tables(brain);
    brain->has_dodgers = false;
    brain->longest_range = 0;
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < brain->crew_count; i++) {
        fault = link_crew(brain, i, site);
    }
    for (size_t i = 0; !fault && i < brain->platoon_count; i++) {
        fault = link_platoon(brain, i);
    }
    for (size_t i = 0; !fault && i < brain->crew_count; i++) {
        fault = brain->crews[i].platoon ? NULL : "a tank has no platoon";
    }
    return fault;
}

const char *ef_open_brain(ef_brain *brain, ef_simulation *simulation, const ef_site *site) {
    *brain = (ef_brain){simulation, site->world, ef_rows_of(simulation, &ef_clock_layout)};
    brain->behavior_states = ef_table_of(simulation, ef_behavior_layout(0));
    brain->relations = ef_table_of(simulation, &ef_relation_layout);
    brain->waypoints = ef_table_of(simulation, &ef_route_layout);
    find_tables(brain);
    if (!brain->world || brain->crew_count == 0 || brain->crew_count > EF_MAX_TANKS ||
        brain->platoon_count > EF_MAX_TANKS) {
        return "a battle needs a world, and from 1 to 16384 tanks";
    }
    if (!allocate(brain, site)) {
        simulation->out_of_memory = true;
        return NULL;
    }
    ef_fit_hulls(&brain->hulls, simulation);
    return ef_link_brain(brain, site);
}

void ef_close_brain(ef_brain *brain) {
    for (size_t i = 0; brain->searches && brain->searches[i]; i++) {
        free(brain->searches[i]);
    }
    free((void *)brain->searches);
    ef_free_hull_set(&brain->hulls);
    ef_free_point_grid(&brain->crowd.grid);
}

void ef_seed_platoon(ef_platoon *platoon) {
    const ef_brain *brain = platoon->crews[0]->brain;
    uint64_t seed = brain->clock->seed;
    uint64_t first = (uint64_t)brain->simulation->match->tick * 2 * EF_MAX_TANKS;
    for (int32_t i = 0; i < platoon->count; i++) {
        platoon->crews[i]->random = ef_random_stream(seed, first + (uint64_t)platoon->members[i]);
    }
    platoon->random =
        ef_random_stream(seed, first + EF_MAX_TANKS + (uint64_t)(platoon - brain->platoons));
}

void ef_seed_brain(ef_brain *brain, uint64_t seed) {
    brain->clock->seed = seed;
    for (size_t i = 0; i < brain->platoon_count; i++) {
        if (brain->platoons[i].count > 0) {
            ef_seed_platoon(&brain->platoons[i]);
        }
    }
}

// Whether the tank has moved farther than it could have driven or been pushed.
static bool has_jumped(const ef_crew *crew, ef_vec2 move, double dt) {
    double speed = ef_max(crew->design->top_speed, crew->design->reverse_speed);
    return ef_magnitude(move) > crew->radius + 2 * speed * dt;
}

// A game may move its tanks less often than it calls the brain, so the velocity is averaged.
static ef_vec2 smoothed_velocity(const ef_crew *crew, ef_vec2 move, double dt) {
    ef_vec2 surprise = ef_advance(move, crew->tank.velocity, -dt);
    ef_vec2 velocity = ef_advance(crew->tank.velocity, surprise, 1 / ef_max(SMOOTHING, dt));
    double speed = ef_magnitude(velocity);
    return speed > 1e-6 * crew->radius && speed <= EF_MAX_COORDINATE ? velocity : (ef_vec2){0, 0};
}

// Takes in a present tank's report. `fired` and `hit_from` are kept until the next decision.
static void take_report(ef_crew *crew, const ef_unit *told, unsigned has, double dt, bool is_new) {
    ef_unit *tank = &crew->tank;
    ef_vec2 move = ef_sub(told->position, tank->position);
    bool is_elsewhere = is_new || has_jumped(crew, move, dt);
    tank->position = told->position;
    feel_ground(crew);
    tank->heading = ef_wrap_angle(told->heading);
    if (has & EF_HAS_VELOCITY) {
        tank->velocity = told->velocity;
    } else if (is_elsewhere) {
        tank->velocity = (ef_vec2){0, 0};
    } else {
        tank->velocity = smoothed_velocity(crew, move, dt);
    }
    if (has & EF_HAS_TURRET_HEADING) {
        tank->turret_heading = ef_wrap_angle(told->turret_heading);
    } else if (is_new || crew->manual) {
        tank->turret_heading = tank->heading;
    }
    tank->health = has & EF_HAS_HEALTH ? ef_clamp(told->health, 0, EF_LARGEST_STATE) : tank->health;
    tank->visibility = has & EF_HAS_VISIBILITY ? told->visibility : tank->visibility;
    tank->hit_from = isnan(told->hit_from) ? tank->hit_from : ef_wrap_angle(told->hit_from);
    if (is_elsewhere) {
        ef_driver_let_go(crew);
        crew->platoon->route.is_checked = false;
    }
    ef_gunner_catch_up(crew, dt, told, has);
}

// Clears the plans of a crew that is dead, absent or replaced by a player, and sets that behaviour.
static void stand_down(ef_crew *crew) {
    int32_t state = !crew->present ? EF_ABSENT : (crew->tank.health > 0 ? EF_MANUAL : EF_WRECKED);
    if (crew->behavior != state) {
        ef_driver_let_go(crew);
        ef_gunner_let_go(crew);
        crew->assignment = crew->behavior = state;
    }
}

void ef_brain_note_wreck(ef_brain *brain, size_t tank) {
    brain->crews[tank].tank.health = 0;
    stand_down(&brain->crews[tank]);
}

void ef_brain_note_arrival(ef_brain *brain, size_t tank) {
    brain->crews[tank].assignment = brain->crews[tank].behavior = EF_HOLDING;
}

void ef_brain_remove(ef_brain *brain, size_t tank) {
    ef_crew *crew = &brain->crews[tank];
    crew->removed = true;
    crew->present = brain->hulls_are_current = false;
    stand_down(crew);
}

static bool is_in_action(const ef_crew *crew) {
    return ef_crew_is_alive(crew) && !crew->manual;
}

// Has the platoon's paths, route and contacts checked after the world has changed.
static void replan(ef_platoon *platoon) {
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_note_new_world(platoon->crews[member]->agent);
    }
    ef_judge_contacts_again(platoon);
    platoon->route.is_checked = platoon->must_replan = false;
}

void ef_brain_start_over(ef_brain *brain) {
    for (ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        crew->agent->travel = ef_direction(crew->tank.heading);
        ef_driver_let_go(crew);
        if (!is_in_action(crew)) {
            stand_down(crew);
        }
    }
}

// Returns whether it is any platoon's turn. They all look before any acts.
static bool look(ef_brain *brain, ef_turns turns) {
    brain->deciders = 0;
    brain->has_news = false;
    for (size_t i = 0; i < brain->platoon_count && !brain->has_news; i++) {
        brain->has_news = brain->platoons[i].has_news;
    }
    for (size_t i = 0; i < brain->platoon_count; i++) {
        ef_platoon *platoon = &brain->platoons[i];
        platoon->must_replan |= brain->clock->must_replan;
        platoon->is_deciding =
            platoon->count > 0 &&
            ef_is_turn_of(turns, i, brain->decides_together ? 1 : brain->crew_count);
        if (platoon->is_deciding) {
            if (platoon->must_replan) {
                replan(platoon);
            }
            ef_perceive(platoon);
            ef_measure_crossfire(platoon);
            ef_check_route(platoon);
            brain->deciders += (size_t)platoon->count;
        }
    }
    brain->clock->must_replan = false;
    ef_begin_moves(&brain->crowd, brain->deciders);
    return brain->deciders > 0;
}

static uint64_t count_searches(const ef_brain *brain) {
    uint64_t count = 0;
    for (ef_path_search *const *search = brain->searches; *search; search++) {
        count += ef_search_count(*search);
    }
    return count;
}

// When many platoons need new plans at once, some miss a turn, but never two in a row.
void ef_decide(ef_brain *brain, bool commands_players) {
    bool is_rationed = brain->crew_count > LARGE_FIGHT && !brain->decides_together;
    uint64_t limit = count_searches(brain) + brain->deciders / TANKS_PER_SEARCH;
    for (size_t i = 0; i < brain->platoon_count; i++) {
        ef_platoon *platoon = &brain->platoons[i];
        if (!platoon->is_deciding) {
            continue;
        }
        platoon->missed_turn =
            is_rationed && !platoon->missed_turn && count_searches(brain) > limit;
        if (!platoon->missed_turn && (commands_players || !platoon->crews[0]->manual)) {
            ef_command_platoon(platoon, brain->behavior_states);
        }
        for (int32_t member = 0; !platoon->missed_turn && member < platoon->count; member++) {
            platoon->crews[member]->tank.fired = false;
            platoon->crews[member]->tank.hit_from = EF_NAN;
        }
    }
}

bool ef_take_in(ef_brain *brain, double dt, const ef_units *units, const bool *manual) {
    bool is_first_call = isnan(brain->clock->decided_at);
    ef_turns turns = ef_advance_clock(brain->clock, dt);
    brain->hulls_are_current = brain->crowd.grid_is_current = false;
    for (size_t i = 0; i < brain->crew_count; i++) {
        ef_crew *crew = &brain->crews[i];
        bool present = !ef_is_absent(units->tanks[i].position) && !crew->removed;
        crew->manual = manual[i];
        if (present) {
            take_report(crew, &units->tanks[i], units->has, dt, is_first_call || !crew->present);
        }
        crew->present = present;
        ef_update_agent(crew);
        if (!is_in_action(crew)) {
            stand_down(crew);
        } else if (ef_has_trait(crew->behavior, EF_OUT_OF_ACTION)) {
            ef_driver_let_go(crew);
            crew->assignment = crew->behavior = EF_HOLDING;
        }
    }
    ef_note_attacks(brain, units, dt);
    return look(brain, turns);
}

void ef_give_controls(ef_brain *brain, bool may_fire, const ef_units *units,
                      ef_controls *controls) {
    for (size_t i = 0; i < brain->crew_count; i++) {
        controls[i] = EF_NEUTRAL_CONTROLS;
        if (is_in_action(&brain->crews[i])) {
            ef_driver_steer(&brain->crews[i], &controls[i]);
        }
        brain->crews[i].throttle = controls[i].throttle;
        brain->crews[i].steer = controls[i].steer;
    }
    ef_dodge_shells(brain, units, controls);
    ef_lay_guns(brain, may_fire, controls);
}

void ef_think(ef_brain *brain, double dt, const ef_units *units, const bool *manual,
              ef_controls *controls) {
    if (ef_take_in(brain, dt, units, manual)) {
        ef_decide(brain, true);
    }
    ef_give_controls(brain, dt > 0, units, controls);
}
