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

const ef_simulator *ef_simulator_named(const char *name) {
    static const ef_simulator *const simulators[] = {&ef_battle_simulator, &ef_brain_simulator,
                                                     &ef_dogfight_simulator,
                                                     &ef_ship_brain_simulator};
    for (size_t i = 0; i < EF_COUNT_OF(simulators); i++) {
        if (strcmp(simulators[i]->name, name) == 0) {
            return simulators[i];
        }
    }
    return NULL;
}

bool ef_check_tank(const ef_fight *fight, int64_t tank, ef_error *error) {
    size_t count = fight->simulation->tables[EF_UNITS].count;
    return (tank >= 0 && (size_t)tank < count) ||
           ef_reject(error, "%s must be indices from 0 to %lld, not %lld",
                     ef_has_tanks(fight) ? "tanks" : "ships", (long long)count - 1,
                     (long long)tank);
}
