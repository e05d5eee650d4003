// One step of an episode. A battle's tick starts with the crews looking, but here each tick ends
// with that, so that the observation after a step is up to date.
#pragma once

#include "arena/footprint.h"
#include "arena/task.h"

enum { EF_MOVES = 9 }; // To stop, or to drive in one of eight directions.

// The numbers in one agent's action. A tactical one is a move and a target. A raw one is throttle,
// steer, turret, fire and aim high.
static inline size_t ef_action_size(const ef_task *task) {
    return task->actions == EF_TACTICAL_ACTIONS ? 2 : (task->actions == EF_RAW_ACTIONS ? 5 : 0);
}

// The actions must be in range. `frames` gets one for each tick, unless it is NULL. `next` is the
// footprint of the fight that will be stepped next, to prefetch meanwhile, or NULL.
void ef_step_episode(const ef_task *task, ef_simulation *simulation, const float *actions,
                     ef_buffer *frames, const ef_footprint *next);
