// The two ways to run the crews. A battle is a short loop over the brain, our physics and the
// verdict. A lone brain leaves the physics, the clock and the verdict to a game.
#pragma once

#include "battle/verdict.h"
#include "brain/brain.h"
#include "physics/physics.h"

// What a player does with a tank, and what has happened to it during the caller's step.
typedef struct {
    ef_controls controls;
    bool fired;
    double hit_from;
} ef_seat;

// The cache of either simulation. For a lone brain, only the first member is used.
typedef struct {
    ef_brain brain;
    ef_physics physics;
    ef_referee referee;
    bool *manual;
    ef_seat *seats;
    ef_controls *controls;
} ef_battle;

extern const ef_simulator ef_battle_simulator, ef_brain_simulator;

// Begins a step of any number of ticks, in which players drive the tanks that `manual` marks. Their
// throttle and steer are clamped. With `manual` NULL, the crews drive them all.
void ef_battle_take_controls(ef_battle *battle, const bool *manual, const ef_controls *controls);

// A tank as a game would report it after that step.
ef_unit ef_battle_unit(const ef_battle *battle, size_t tank);

// ef_think for a lone brain, which also counts the call as a tick and stamps its events.
void ef_lone_brain_think(ef_simulation *simulation, double dt, const ef_units *units,
                         const bool *manual, ef_controls *controls);
