// Sets up a tank fight from a level and a list of platoons.
#pragma once

#include "fight/enlisting.h"

// A brain heeds neither the time limit, the victory nor the destructibles.
typedef struct {
    const ef_simulator *kind; // ef_battle_simulator or ef_brain_simulator.
    const ef_level *level;
    const ef_platoon_plan *platoons;
    size_t platoon_count;
    double time_limit; // In seconds.
    int32_t victory;   // An ef_victory.
    // The obstacles that shells wear down, in ascending order.
    const ef_destructible *destructibles;
    size_t destructible_count;
} ef_fight_plan;

// Tanks are numbered from 0, platoon after platoon. The fight has yet to be given its seed.
bool ef_set_up_fight(ef_fight *fight, const ef_fight_plan *plan, ef_interrupt interrupt,
                     ef_error *error);
