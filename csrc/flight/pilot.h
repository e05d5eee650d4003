// The orbit pilot: it circles a target, swings in to fire, and dodges rocks.
#pragma once

#include "flight/ships.h"

// Indices into the settings. Each pilot tends to have its own orbit and gun, which come last.
enum {
    EF_PILOT_LOOK_AHEAD, // Seconds round the orbit to the steering point.
    EF_PILOT_FULL_BLEND, // The share of the gun's range within which it steers at the target.
    EF_PILOT_TURN_GAIN,
    EF_PILOT_BANK_GAIN,
    EF_PILOT_DODGE_BANK,
    EF_PILOT_THROTTLE,
    EF_PILOT_FIRE_ANGLE,
    EF_PILOT_MIN_RANGE,
    EF_PILOT_AVOID_RANGE,
    EF_PILOT_AVOID_ANGLE,
    EF_PILOT_AVOID_CLEARANCE,
    EF_PILOT_AVOID_STRENGTH,
    EF_PILOT_AVOID_BRAKE, // The share of the throttle given up at the greatest threat.
    EF_PILOT_DT,
    EF_PILOT_ORBIT_RADIUS,
    EF_PILOT_ORBIT_HEIGHT,
    EF_PILOT_ANGULAR_VELOCITY,
    EF_PILOT_GUN_RANGE, // 0 is unarmed.
    EF_PILOT_BLEND,     // 0 while breaking off, and otherwise 1.
    EF_PILOT_SETTINGS
};

// A row of `centers` or `half_extents` is `count` points.
typedef struct {
    size_t count;
    ef_column centers, half_extents;
} ef_rock_groups;

// An absent target gives neutral sticks and no throttle. `steering_point` has three numbers a row,
// and may be NULL.
typedef struct {
    double *yaw, *pitch, *roll, *throttle;
    bool *fire;
    double *phase, *steering_point;
} ef_piloting;

// There must be at least one row. `drift` is optional: the velocity of the orbit's centre, divided
// by the speed at which the ship should move relative to it. The ship then aims off by enough to
// cancel that drift.
void ef_orbit_pilot(size_t rows, const ef_pursuits *pursuits, ef_column phase, ef_column drift,
                    const ef_rock_groups *rocks, const ef_column settings[EF_PILOT_SETTINGS],
                    ef_piloting out);
