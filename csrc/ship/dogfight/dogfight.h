// A fight of ships. A dogfight has a brain, our physics and a verdict. A lone brain has only the
// first, for a game with physics of its own.
#pragma once

#include "ship/brain/brain.h"
#include "ship/physics/physics.h"

extern const ef_simulator ef_dogfight_simulator, ef_ship_brain_simulator;

static inline bool ef_is_of_ships(const ef_simulator *kind) {
    return kind == &ef_dogfight_simulator || kind == &ef_ship_brain_simulator;
}

// The cache of both simulators.
typedef struct {
    ef_sky sky;
    ef_ship_brain brain;
    bool has_physics;
    ef_ship_physics physics;
} ef_dogfight;

// Readies a ship whose rows have been written, with random numbers from the clock's seed.
void ef_launch_ship(ef_dogfight *dogfight, size_t ship);
