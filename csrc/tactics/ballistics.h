// When a shell meets a target that accelerates relative to it, by gravity or by its own power.
#pragma once

#include "math/vec3.h"

// The target's motion, seen from a frame that moves with the shooter and falls with the shell.
// In that frame the shell flies straight.
typedef struct {
    ef_vec3 offset, velocity, acceleration;
} ef_relative_motion;

// The earliest or the latest time t >= 0 at which the target is `speed` * t away, or NaN. A shell
// that falls short by no more than rounding meets its target, so a shot at extreme range is not
// lost. Times beyond 1e100 are not searched.
double ef_meeting_time(ef_relative_motion motion, double speed, bool latest);
