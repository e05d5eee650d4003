// Opening a brain: its tables, the links between their rows, and its random streams.
#include "tank/brain/brain.h"

#include "crowd/navigator.h"
#include "geometry/cone.h"
#include "navigation/search.h"
#include "tank/brain/commander.h"
#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"
#include "tank/brain/reflex.h"
#include "tank/brain/tracker.h"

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

static const char *link_crew(ef_brain *brain, size_t index, const ef_site *site) {
    ef_crew *crew = &brain->crews[index];
    crew->brain = brain;
    crew->platoon = NULL;
    crew->index = (int32_t)index;
    crew->team = ((const ef_roster_entry *)row_of(brain, &ef_roster_layout, index))->team;
    crew->design = crew->built = row_of(brain, &ef_tank_layout, index);
    ef_feel_ground(crew);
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
