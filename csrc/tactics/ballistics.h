// When a shell meets a target that accelerates relative to it, by gravity or by its own power.
#pragma once

#include "math/vec3.h"

// The target's motion, seen from a frame that moves with the shooter and falls with the shell.
// In that frame the shell flies straight.
typedef struct {
    ef_wide3 offset, velocity, acceleration;
} ef_relative_motion;

EF_INLINE ef_wide3 ef_offset_at(const ef_relative_motion *motion, ef_wide time) {
    ef_wide3 mean = ef_wide3_step(motion->velocity, motion->acceleration, 0.5 * time);
    return ef_wide3_step(motion->offset, mean, time);
}

// The earliest or the latest time t >= 0 at which the target is `speed` * t away, or NaN. A shell
// that falls short by no more than rounding meets its target, so a shot at extreme range is not
// lost. Times beyond 1e100 are not searched. Only the lanes with a bit in `lanes` are solved.
ef_wide ef_meeting_time(const ef_relative_motion *motion, ef_wide speed, bool latest,
                        unsigned lanes);
