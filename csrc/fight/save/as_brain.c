// Opens a saved battle or dogfight as a brain, for a game that has its own physics.
#include "fight/save/game.h"

#include "fight/reading.h"

// The crews last heard of their tanks before the last tick, and a game spawns them where the crews
// say. A tank that has yet to arrive keeps the place where it will.
static void update_crews(ef_battle *battle) {
    for (size_t i = 0; i < battle->brain.crew_count; i++) {
        ef_unit *known = &battle->brain.crews[i].tank;
        ef_unit unit = battle->physics.units[i];
        unit.fired = known->fired;
        unit.hit_from = known->hit_from;
        *known = ef_is_absent(unit.position) ? *known : unit;
    }
}

bool ef_keep_only_brain(ef_fight *fight, ef_interrupt interrupt, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    if (!simulation->simulator->step) {
        return true;
    }
    bool has_tanks = ef_has_tanks(fight);
    ef_level *level = has_tanks ? ef_current_level(fight, error) : NULL;
    if (has_tanks) {
        if (!level) {
            return false;
        }
        update_crews(ef_battle_of(fight));
    }
    simulation->simulator->close(simulation);
    simulation->cache = NULL;
    // A battle's tables begin with a brain's, and so do a dogfight's.
    simulation->simulator = has_tanks ? &ef_brain_simulator : &ef_ship_brain_simulator;
    while (simulation->table_count > ef_table_count(simulation->simulator)) {
        ef_table *last = &simulation->tables[--simulation->table_count];
        free(last->rows);
        *last = (ef_table){0};
    }
    simulation->match->outcome = EF_RUNNING;
    simulation->match->winner = -1;
    ef_free_battlefield(&fight->battlefield);
    fight->battlefield = (ef_battlefield){.level = level};
    return ef_open_fight(fight, interrupt, error);
}
