// The physics turns controls into motion, shells and damage. It knows nothing of who gives them.
#pragma once

#include "tank/physics/bodies.h"

enum { EF_MAX_SHELLS_IN_FLIGHT = 64 }; // For each tank.

extern const ef_layout ef_unit_layout, ef_shell_layout, ef_destructible_layout;

// Its tables from 0, and then NULL. The simulation must also have the roster and the designs.
const ef_layout *ef_physics_layout(size_t index);

// The most shells that such a tank can have in the air, which may pass the limit.
double ef_shells_in_flight(const ef_tank_design *design, double dt);

// Points the physics at its tables, at first and whenever they have moved or grown. Start it
// zeroed, with its hulls reserved. Place the bodies after adding any.
void ef_link_physics(ef_physics *physics, ef_simulation *simulation, const ef_world *world);
void ef_close_physics(ef_physics *physics);

// Call this after writing to the units.
void ef_place_bodies(ef_physics *physics);

// Call this after opening it on another world.
void ef_retrace_shells(ef_physics *physics);

// Takes a tank and its shells off the ground. Place the bodies afterward.
void ef_remove_body(ef_physics *physics, size_t tank);

// Lengthens the shells' tables, which must have the memory, and keeps the shells in flight. Link
// the physics afterward.
void ef_extend_shells(const ef_physics *physics, size_t tank_count, size_t shells_per_tank);

// One tick, with controls for every tank. Guns fire first, from where the tanks were reported to
// be. Hulls and shells then move together.
void ef_step_physics(ef_physics *physics, const ef_controls *controls);

static inline ef_units ef_physics_units(const ef_physics *physics) {
    return (ef_units){physics->units, EF_HAS_ALL, physics->shells,
                      physics->tank_count * physics->shells_per_tank};
}
