// The physics turns controls into motion, shells and damage. It knows nothing of who gives them.
#pragma once

#include "physics/bodies.h"

enum { EF_MAX_SHELLS_IN_FLIGHT = 64 }; // For each tank.

extern const ef_layout ef_unit_layout, ef_shell_layout;

// Its tables from 0, and then NULL. The simulation must also have the roster and the designs.
const ef_layout *ef_physics_layout(size_t index);

// The most shells that such a tank can have in the air, which may pass the limit.
double ef_shells_in_flight(const ef_tank_design *design, double dt);

// Returns false if memory runs out; close it either way.
bool ef_open_physics(ef_physics *physics, ef_simulation *simulation);
void ef_close_physics(ef_physics *physics);

// Call this after writing to the units.
void ef_place_bodies(ef_physics *physics);

// One tick, with controls for every tank. Guns fire first, from where the tanks were reported to
// be. Hulls and shells then move together.
void ef_step_physics(ef_physics *physics, const ef_controls *controls);

static inline ef_units ef_physics_units(const ef_physics *physics) {
    return (ef_units){physics->units, EF_HAS_ALL, physics->shells,
                      physics->tank_count * physics->shells_per_tank};
}
