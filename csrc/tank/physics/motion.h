// Turns and moves the hulls, and keeps them out of obstacles and of each other.
#pragma once

#include "tank/physics/bodies.h"

// Throttle and steer must be from -1 to 1.
void ef_move_hulls(ef_physics *physics, const ef_controls *controls);
