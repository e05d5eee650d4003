// The agents' observations. docs/guides/learning.md says what each number is.
#pragma once

#include "arena/step.h"

// An observation is a list of features, and a feature is `rows` rows of `width` numbers.
typedef struct {
    const char *name;
    size_t rows, width;
} ef_feature;

enum { EF_FEATURE_COUNT = 7 };

void ef_list_features(const ef_task *task, ef_feature features[EF_FEATURE_COUNT]);
size_t ef_observation_size(const ef_task *task);
size_t ef_state_size(const ef_task *task);

// The mask has an entry for each move, one for leaving the target to the gunner, and one per enemy.
static inline size_t ef_mask_size(const ef_task *task) {
    return ef_move_count(task) + 1 + task->enemy_slots;
}

// These two write a row for each agent, from what its platoon knows and nothing else.
void ef_observe(const ef_task *task, ef_battle *battle, float *observations);
void ef_mask_actions(const ef_task *task, const ef_battle *battle, bool *masks);

// Writes the true state of the battle, including what no agent can see.
void ef_write_state(const ef_task *task, const ef_battle *battle, float *state);
