// What every fight of an arena shares: the battles to draw from, who learns, and the rewards.
#pragma once

#include "tank/battle/battle.h"

enum {
    EF_TICKS_PER_STEP = 6, // One decision interval, so the crews look as each step ends.
    EF_MAX_ARENA_TANKS = 64,
};

// What the agents control: a course or a waypoint with a target, the raw controls, or nothing.
typedef enum {
    EF_TACTICAL_ACTIONS,
    EF_WAYPOINT_ACTIONS,
    EF_RAW_ACTIONS,
    EF_NO_ACTIONS
} ef_action_kind;

typedef struct {
    // Unstarted battles with the same platoons and tanks. They are borrowed, and never change.
    const ef_simulation *const *maps;
    size_t map_count;
    bool moves_starts; // Each episode places the two platoons afresh, within the world's bounds.
    int32_t tick_limit;

    bool is_self_play; // Every team learns, and not only the first.
    ef_action_kind actions;
    const ef_skill *skill;     // The agents' skill. NULL keeps the battle's own.
    const ef_skill *opponents; // Each episode draws one. With none, they keep the battle's own.
    size_t opponent_count;

    // Reward for the shares of team health that are destroyed and lost, and for a win.
    double dealt_reward, taken_reward, win_reward;

    // The rest is worked out by ef_prepare_task.
    size_t tank_count, agent_count;
    int32_t agents[EF_MAX_ARENA_TANKS]; // Each agent's tank.
    size_t ally_slots, enemy_slots, shell_slots;
    size_t search_bytes; // Enough for any path map.
} ef_task;

// Returns what is wrong, or NULL.
const char *ef_prepare_task(ef_task *task);

static inline bool ef_is_learner(const ef_task *task, int32_t team) {
    return task->is_self_play || team == 0;
}

// The tank in one of a crew's slots for enemies, or -1. They are in the order of the roster.
int32_t ef_enemy_in_slot(const ef_crew *crew, size_t slot);
