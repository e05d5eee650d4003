// Sets a battle or a lone brain up from a list of platoons.
#pragma once

#include "brain/doctrine.h"
#include "state/simulation.h"
#include "tactics/formation.h"
#include "tank/design.h"

// Its figures must be within the ranges of their fields.
typedef struct {
    int32_t team;  // From 0.
    int32_t count; // From 1 to EF_PLATOON_SIZE.
    ef_vec2 position;
    double heading;
    ef_formation_kind formation;
    const ef_vec2 *route; // An objective, the points of a patrol, or nothing.
    size_t route_count;
    bool patrols;
    ef_tank_design tank;
    ef_skill skill;
    ef_tactics tactics;
    ef_doctrine doctrine;
} ef_platoon_plan;

typedef struct {
    const ef_platoon_plan *platoons;
    size_t platoon_count;
    ef_terrain terrain; // With a path map for the ef_path_radius of every tank.
    double tick_seconds;
    int32_t tick_limit;
} ef_battle_plan;

// An opened simulation of ef_battle_simulator or ef_brain_simulator, which has yet to be started.
// Returns NULL on failure, with `fault` saying why, or NULL too if memory ran out.
ef_simulation *ef_set_up_battle(const ef_simulator *simulator, const ef_battle_plan *plan,
                                const char **fault);
