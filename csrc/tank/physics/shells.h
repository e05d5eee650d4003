// Shells in flight, and what they do to armour.
#pragma once

#include "tank/physics/bodies.h"

// The hulls must have made this tick's move already.
void ef_fly_shells(ef_physics *physics);

// Finds where a shell's flight ends, within the range that it has left.
void ef_trace_shell(ef_physics *physics, size_t row);
