// The rays of an observation: how much room a tank has in the direction of each move.
#pragma once

#include "arena/task.h"

enum { EF_RAYS = 8 };

// The first ray runs dead ahead, and each next one is 45 degrees further round. Each gives the
// share of its length that is free to drive. An agent's rays start `stride` numbers after the last
// agent's, and those of the dead are left as they are.
void ef_cast_rays(const ef_task *task, const ef_physics *physics, float *rays, size_t stride);
