// The defaults of Python's signatures and the C library's options, but for those that are settings
// of a tank or a doctrine.
#pragma once

#include "state/settings.h"
#include "state/simulation.h"

// clang-format off
#define EF_EACH_DEFAULT(X) \
    X(ticks_per_second, EF_TICKS_PER_SECOND) \
    X(time_limit, 180) \
    X(max_time_limit, EF_MAX_TIME_LIMIT) \
    X(platoon_count, 4) \
    X(arc_tolerance, 0.1) \
    X(firing_range, 650) \
    X(firing_rings, 3) \
    X(firing_bearings, 24) \
    X(assist_angle, EF_DEGREES(5)) \
    X(lost_angle, EF_DEGREES(60)) \
    X(chase_range, 1000) \
    X(chase_step, 0.6) \
    X(chase_gain, 3) \
    X(cruise_speed, 200) \
    X(follow_distance, 100) \
    X(follow_weight, 2) \
    X(max_chase_speed, 400) \
    X(orbit_radius, 200) \
    X(angular_velocity, 0.2) \
    X(look_ahead, 1.8) \
    X(full_blend, 0.5) \
    X(turn_gain, 2) \
    X(bank_gain, 1.4) \
    X(dodge_bank, 0.4) \
    X(throttle, 0.42) \
    X(fire_angle, EF_DEGREES(20)) \
    X(min_fire_range, 1) \
    X(avoid_range, 120) \
    X(avoid_angle, EF_DEGREES(25)) \
    X(avoid_clearance, 15) \
    X(avoid_strength, 12) \
    X(avoid_brake, 0.7)
// clang-format on

// Queries take the rest of their defaults from the settings of a tank and of a doctrine.
#define EF_DOCTRINE_FIELD(name) (&ef_doctrine_layout.fields[ef_doctrine_##name##_field])
#define EF_DEFAULT_DOCTRINE(name) EF_DOCTRINE_FIELD(name)->initial[0]
#define EF_DEFAULT_TANK(name) ef_tank_layout.fields[ef_tank_##name##_field].initial[0]

#define EF_DEFAULT_MEMBER(name, value) double name;
#define EF_DEFAULT_VALUE(name, value) value,

static const struct {
    EF_EACH_DEFAULT(EF_DEFAULT_MEMBER)
} ef_defaults = {EF_EACH_DEFAULT(EF_DEFAULT_VALUE)};
