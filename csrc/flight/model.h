// An arcade flight model: a ship goes where its nose points, and has no drift.
#pragma once

#include "math/quaternion.h"

// Yaw, pitch and roll run from -1 to 1, and are positive to the right, up, and with the right wing
// rising. Throttle runs from 0 to 1.
typedef struct {
    double yaw, pitch, roll, throttle;
    bool boost, fire;
} ef_stick;

typedef struct {
    double top_speed, acceleration;
    double boost_factor;         // Boost multiplies the speed asked for, and the acceleration.
    double turn_rate, roll_rate; // Radians a second at full stick.
    double level_rate;           // The roll toward level with the wings vertical.
    double min_speed;            // It flies at least this fast, whatever the throttle.
    double yaw_rate;             // NaN if it is `turn_rate`, which is otherwise for pitch alone.
} ef_flight_model;

static inline double ef_yaw_rate_of(const ef_flight_model *model) {
    return isnan(model->yaw_rate) ? model->turn_rate : model->yaw_rate;
}

// The members of a model, in the order of move_ship's operands.
#define EF_EACH_FLIGHT_SETTING(X)                                                                  \
    X(top_speed)                                                                                   \
    X(acceleration) X(boost_factor) X(turn_rate) X(roll_rate) X(level_rate) X(min_speed) X(yaw_rate)

typedef struct {
    ef_quat orientation; // Of unit length.
    double speed;
} ef_ship_motion;

// The motion `dt` seconds on. No axis turns faster than its rate.
ef_ship_motion ef_fly(ef_ship_motion motion, ef_stick stick, const ef_flight_model *model,
                      double dt);
