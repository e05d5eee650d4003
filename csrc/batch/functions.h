// The batch functions of this folder, file by file. Python gets them all, and the C library runs
// some by name.
#pragma once

#include "batch/function.h"

// clang-format off
#define EF_EACH_BATCH_FUNCTION(X) \
    X(bearing) X(wrap_angle) X(turn_toward) \
    X(in_cone) X(in_cone_3d) \
    X(pack_boxes) X(pack_circles) X(pack_walls) X(pack_vertices) X(pack_hulls) X(outline) \
    X(line_of_sight) X(raycast) X(contains) X(detect) \
    X(pack_view) \
    X(path_length) X(path_cost) X(speed_at) X(nearest_free) \
    X(escape_arc) X(plan_escape) \
    X(cover_candidates) X(find_cover) X(explain_cover) X(hedgehog) \
    X(find_firing_position) \
    X(intercept) X(lead_point) X(weakpoint) X(armor_impact) X(hull_angle) \
    X(formation_slots) X(leash_speed) X(separate_destinations) X(following_speed) X(right_of_way) \
    X(flank_crescent) \
    X(is_pinned) X(assign_targets) \
    X(chase_assist) X(orbit_pilot) X(move_ship) \
    X(move_tank) X(shell_strike)
// clang-format on

#define EF_DECLARE_BATCH_FUNCTION(name) extern const ef_function ef_batch_##name;
EF_EACH_BATCH_FUNCTION(EF_DECLARE_BATCH_FUNCTION)
