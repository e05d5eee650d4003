// Begins episodes. The key alone determines the map, the starts, the opponent and the crews' seed.
#pragma once

#include "arena/task.h"

// Creates a battle that can load any of the task's maps. Returns NULL if memory runs out.
ef_simulation *ef_create_arena_battle(const ef_task *task);

size_t ef_episode_map(const ef_task *task, uint64_t key);

// The battle is from ef_create_arena_battle, or is a copy of the episode's own map. Nothing may
// have been demolished in it. This does not allocate. Returns the seed of the crews.
uint64_t ef_begin_episode(const ef_task *task, ef_simulation *simulation, uint64_t key);
