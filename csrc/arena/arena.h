// The learning arena: many fights of one task, each with its own random stream. They share nothing
// that changes, so threads may work on different fights at once.
#pragma once

#include "arena/footprint.h"
#include "arena/task.h"

// An episode's key and its actions are enough to run it again.
typedef struct {
    uint64_t key;
    int64_t first_step; // As the caller numbers its steps.
    int64_t steps;
} ef_episode;

typedef struct {
    ef_simulation *simulation;
    ef_random random; // Draws each episode's key.
    ef_episode current;
    ef_episode finished; // The last episode that ended. Its `steps` is 0 until one has.
    bool is_over;
    ef_footprint footprint;
} ef_arena_fight;

// The commands for one fight, carried out in this order. With none, the fight is only observed.
enum {
    EF_STEP_FIGHT = 1 << 0,
    EF_TRUNCATE_FIGHT = 1 << 1, // End the episode now, unless it has taken no step.
    EF_RESET_IF_OVER = 1 << 2,
    EF_RESET_FIGHT = 1 << 3,
};

// Arrays with a row for each fight.
typedef struct {
    int64_t next_step; // The number that the caller will give to its next step.
    const uint8_t *commands;
    const float *actions;
    float *observation;
    bool *action_mask;
    float *reward;
    bool *alive, *terminated, *truncated, *won;
    float *final_observation, *final_state; // Zero unless a step ends an episode.
} ef_arena_call;

// Carries out one fight's commands, and writes its rows. It must have been reset before it is
// stepped or observed. Returns false if memory runs out, and the fight must then be reset. `next`
// is the fight that this thread will run next, or NULL.
bool ef_run_arena_fight(const ef_task *task, ef_arena_fight *fight, const ef_arena_call *call,
                        size_t row, const ef_arena_fight *next);
