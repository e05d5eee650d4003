#include "fight/fight.h"

bool ef_open_fight(ef_fight *fight, ef_interrupt interrupt, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    const ef_match *match = simulation->match;
    if (match->team_count != ef_count_teams(&fight->teams) || match->winner >= match->team_count) {
        return ef_reject(error, "the teams do not fit their names");
    }
    if (ef_has_tanks(fight) && fight->battlefield.level) {
        const ef_table *tanks = ef_table_of(simulation, &ef_tank_layout);
        if (!ef_prepare_battlefield(&fight->battlefield, tanks->rows, tanks->count, NULL, interrupt,
                                    error)) {
            return false;
        }
    }
    simulation->site = ef_site_of(&fight->battlefield);
    simulation->logs_events = true;
    return ef_check_fault(error, ef_open_simulation(simulation));
}

bool ef_copy_fight(ef_fight *copy, const ef_fight *original, ef_error *error) {
    const ef_teams *teams = &original->teams;
    if (!ef_copy_battlefield(&copy->battlefield, &original->battlefield, error) ||
        !ef_check_memory(
            error, EF_EXTEND(copy->teams, teams->items, teams->count) &&
                       EF_EXTEND(copy->scene, original->scene.items, original->scene.count))) {
        return false;
    }
    const ef_simulation *source = original->simulation;
    ef_simulation *simulation = ef_copy_simulation(source, ef_site_of(&copy->battlefield));
    copy->simulation = simulation;
    if (simulation) {
        simulation->logs_events = true;
    }
    return ef_check_memory(error, simulation && EF_EXTEND(simulation->events, source->events.items,
                                                          source->events.count));
}

void ef_free_fight(ef_fight *fight) {
    ef_destroy_simulation(fight->simulation);
    ef_free_battlefield(&fight->battlefield);
    free(fight->teams.items);
    free(fight->scene.items);
}

// In the order of their flags.
static const ef_simulator *const simulators[] = {&ef_battle_simulator, &ef_brain_simulator,
                                                 &ef_dogfight_simulator, &ef_ship_brain_simulator};

const ef_simulator *ef_simulator_named(const char *name) {
    for (size_t i = 0; i < EF_COUNT_OF(simulators); i++) {
        if (strcmp(simulators[i]->name, name) == 0) {
            return simulators[i];
        }
    }
    return NULL;
}

bool ef_check_kind(const ef_fight *fight, unsigned kinds, ef_error *error) {
    const ef_simulator *own = fight->simulation->simulator;
    for (size_t i = 0; i < EF_COUNT_OF(simulators); i++) {
        if (kinds & 1U << i && simulators[i] == own) {
            return true;
        }
        if (kinds == 1U << i) {
            return ef_reject(error, "this fight is a %s, not a %s", own->name, simulators[i]->name);
        }
    }
    return ef_reject(error, ef_has_tanks(fight) ? "this fight has tanks, not ships"
                                                : "this fight has ships, not tanks");
}
