// Chase assist: it nudges a player's stick toward a target, and sets a speed that keeps station.
#pragma once

#include "flight/ships.h"

typedef enum { EF_CHASE_MANUAL, EF_CHASE_ASSIST, EF_CHASE_LOST } ef_chase_mode;

// Indices into the settings.
enum {
    EF_CHASE_ASSIST_ANGLE,
    EF_CHASE_LOST_ANGLE,
    EF_CHASE_MAX_RANGE,
    EF_CHASE_STEP,
    EF_CHASE_SMOOTH, // 0 or 1.
    EF_CHASE_GAIN,   // The smooth form's stick for each radian past the assist angle.
    EF_CHASE_CRUISE_SPEED,
    EF_CHASE_TARGET_SPEED, // Replaces the cruise speed, unless it is NaN.
    EF_CHASE_FOLLOW_DISTANCE,
    EF_CHASE_WEIGHT,
    EF_CHASE_MIN_SPEED,
    EF_CHASE_MAX_SPEED,
    EF_CHASE_SETTINGS
};

// `local_direction` has three numbers a row. A target at the ship's own position is dead ahead.
// An absent one is lost, with a neutral stick and the cruise speed.
typedef struct {
    int8_t *mode;
    double *angle, *local_direction, *yaw, *pitch, *speed;
} ef_chases;

// There must be at least one row.
void ef_chase_assist(size_t rows, const ef_pursuits *pursuits,
                     const ef_column settings[EF_CHASE_SETTINGS], ef_chases out);
