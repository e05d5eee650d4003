// The batch functions of this folder.
#pragma once

#include "batch/function.h"

// Each file lists its own, ending with NULL.
#define EF_EACH_BATCH_FILE(X)                                                                      \
    X(angle)                                                                                       \
    X(cone)                                                                                        \
    X(world)                                                                                       \
    X(sight)                                                                                       \
    X(view)                                                                                        \
    X(path)                                                                                        \
    X(escape) X(cover) X(firing_position) X(gunnery) X(formation) X(command) X(flight) X(tank)
#define EF_DECLARE_FUNCTIONS(file) extern const ef_function *const ef_##file##_functions[];
EF_EACH_BATCH_FILE(EF_DECLARE_FUNCTIONS)

// The C library runs these by name.
extern const ef_function ef_batch_line_of_sight, ef_batch_raycast, ef_batch_contains,
    ef_batch_detect;
extern const ef_function ef_batch_path_length, ef_batch_path_cost, ef_batch_speed_at,
    ef_batch_nearest_free;
extern const ef_function ef_batch_pack_view;
extern const ef_function ef_batch_pack_hulls;
extern const ef_function ef_batch_plan_escape;
extern const ef_function ef_batch_find_cover;
extern const ef_function ef_batch_find_firing_position;
extern const ef_function ef_batch_intercept, ef_batch_armor_impact, ef_batch_hull_angle;
extern const ef_function ef_batch_chase_assist, ef_batch_orbit_pilot, ef_batch_move_ship;
extern const ef_function ef_batch_move_tank, ef_batch_shell_strike;
