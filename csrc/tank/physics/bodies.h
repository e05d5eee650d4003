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
    double range_left;   // To the first obstacle, or the end of the gun's range.
    double range_beyond; // What is left of the gun's range after that.
    int32_t obstacle;    // That obstacle, or -1.
    bool high;
} ef_trajectory;

// An obstacle that shells wear down. With no health left, it blocks nothing.
typedef struct {
    int32_t obstacle; // -1 once the world no longer has it.
    double health;
} ef_destructible;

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

    size_t destructible_count;
    ef_destructible *destructibles;
    // True in the tick of a demolition. The owner must then reopen the physics on a new world.
    bool has_demolished;

    ef_hull_set hulls;
    double longest_move; // Of any tank in one tick, on open ground.
    ef_part_list nearby;
} ef_physics;

// For a tank that has become a wreck.
static inline void ef_halt_body(ef_physics *physics, size_t tank) {
    physics->hulls.hulls[tank].alive = physics->units[tank].loaded = false;
    physics->units[tank].velocity = (ef_vec2){0, 0};
    physics->bodies[tank].speed = 0;
}
