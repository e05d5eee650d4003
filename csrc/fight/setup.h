// Sets a battle or a lone brain up from a list of platoons, and adds platoons to one that runs.
#pragma once

#include "tank/battle/verdict.h"
#include "tank/brain/orders.h"
#include "tank/physics/bodies.h"

typedef struct {
    int32_t team;  // From 0.
    int32_t count; // From 1 to EF_PLATOON_SIZE.
    ef_vec2 position;
    double heading;
    const ef_vec2 *positions; // One for each tank, or NULL to stand in formation.
    double arrival;           // On the fight's clock. A time that has come means at once.
    ef_orders orders;
    ef_tank_design tanks[EF_PLATOON_SIZE];
    ef_skill skills[EF_PLATOON_SIZE];
    ef_tactics tactics;
    ef_doctrine doctrine;
} ef_platoon_plan;

// What is wrong with it, or NULL. Setting up and adding both ask this themselves.
const char *ef_check_platoon(const ef_platoon_plan *plan, double tick_seconds);

// A lone brain heeds neither the time limit, the victory nor the destructibles.
typedef struct {
    const ef_platoon_plan *platoons;
    size_t platoon_count;
    ef_terrain terrain; // With a path map for the ef_path_radius of every tank.
    double tick_seconds;
    int32_t tick_limit;
    int32_t victory; // An ef_victory.
    // Mark these EF_CHANGEABLE in the world, or each demolition will prepare the paths afresh.
    const ef_destructible *destructibles;
    size_t destructible_count;
} ef_battle_plan;

// An opened simulation of ef_battle_simulator or ef_brain_simulator, which has yet to be started.
// Returns NULL on failure, with `fault` saying why, or NULL too if memory ran out.
ef_simulation *ef_set_up_battle(const ef_simulator *simulator, const ef_battle_plan *plan,
                                const char **fault);

// A change, like those of changes.h. It takes the lowest rows that are free, and writes their
// indices to `tanks`. The terrain must have the new tanks' path maps already.
const char *ef_add_platoon(ef_simulation *simulation, const ef_platoon_plan *plan, int32_t *tanks);
