// Turns the turrets, reloads and fires.
#pragma once

#include "tank/physics/bodies.h"

void ef_work_guns(ef_physics *physics, const ef_controls *controls);
