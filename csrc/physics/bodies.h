// The state that the parts of the physics share.
#pragma once

#include "tank/design.h"
#include "tank/hulls.h"
#include "tank/units.h"

// What the physics knows of a tank beyond its ef_unit.
typedef struct {
    double speed;     // Along the heading.
    double free_run;  // How far it can drive before it must look for obstacles again.
    double loaded_at; // In seconds.
} ef_body;

// What the physics knows of a shell beyond its ef_shell.
typedef struct {
    ef_vec2 direction;
    double range_left; // To the first obstacle, or the end of the gun's range.
    bool high;
} ef_trajectory;

typedef struct {
    ef_simulation *simulation;
    const ef_world *world;
    double dt;

    size_t tank_count;
    const ef_tank_design *designs;
    ef_unit *units;
    ef_body *bodies;

    // Each tank has the same number of adjacent rows for its shells.
    size_t shells_per_tank;
    ef_shell *shells;
    ef_trajectory *trajectories;

    ef_hull_set hulls;
    double longest_move; // Of any tank in one tick.
    ef_part_list nearby;
} ef_physics;
