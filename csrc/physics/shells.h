// Shells in flight, and what they do to armour.
#pragma once

#include "physics/bodies.h"

// The hulls must have made this tick's move already.
void ef_fly_shells(ef_physics *physics);
