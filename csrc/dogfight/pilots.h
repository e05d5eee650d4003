// Every ship that flies itself goes through the orbit pilot: a waypoint, or the car ahead, is an
// orbit of no radius.
#pragma once

#include "dogfight/sky.h"

// Writes each ship's stick, as a person would, and says why in behavior, target, goal and rock.
void ef_run_pilots(ef_sky *sky);
