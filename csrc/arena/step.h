// One step of an episode. A battle's tick starts with the crews looking, but here each tick ends
// with that, so that the observation after a step is up to date.
#pragma once

#include "arena/footprint.h"
#include "arena/task.h"

// A move is to stop, or to drive in one of eight directions. Waypoints have one more.
enum { EF_MOVE_TO_GOAL = 9 };

static inline size_t ef_move_count(const ef_task *task) {
    return EF_MOVE_TO_GOAL + (task->actions == EF_WAYPOINT_ACTIONS);
}

static inline ef_vec2 ef_goal_of_agents(const ef_platoon *platoon) {
    return platoon->route.count ? platoon->waypoints[0] : platoon->post;
}

// The numbers in one agent's action. A raw one is throttle, steer, turret, fire and aim high, and
// the others are a move and a target.
static inline size_t ef_action_size(const ef_task *task) {
    return task->actions == EF_NO_ACTIONS ? 0 : (task->actions == EF_RAW_ACTIONS ? 5 : 2);
}

// Tells the crews where the tanks are. They look, and do not yet decide.
void ef_report_to_crews(const ef_task *task, ef_battle *battle);

// The actions must be in range. `frames` gets one for each tick, unless it is NULL. `next` is the
// footprint of the fight that will be stepped next, to prefetch meanwhile, or NULL.
void ef_step_episode(const ef_task *task, ef_simulation *simulation, const float *actions,
                     ef_buffer *frames, const ef_footprint *next);
