// How a tank answers its controls on open ground. Our physics, a game's own and the crews'
// forecasts all call this.
#pragma once

#include "math/trig.h"
#include "tank/design.h"

#define EF_BRAKING 2.0 // Times the acceleration.

// `drive` is the throttle times the terrain's speed, and `gain` the acceleration times the length
// of the step.
EF_INLINE ef_wide ef_wide_next_speed(ef_wide speed, ef_wide drive, ef_wide top_speed,
                                     ef_wide reverse_speed, ef_wide gain) {
    ef_wide wanted = drive * ef_select(drive < 0.0, reverse_speed, top_speed);
    ef_wide change = ef_select((wanted - speed) * speed < 0.0, gain * EF_BRAKING, gain);
    return ef_wide_clamp(wanted, speed - change, speed + change);
}

static inline double ef_next_speed(const ef_tank_design *design, double speed, double drive,
                                   double dt) {
    return ef_lane(ef_wide_next_speed(ef_splat(speed), ef_splat(drive), ef_splat(design->top_speed),
                                      ef_splat(design->reverse_speed),
                                      ef_splat(design->acceleration * dt)),
                   0);
}

// `max_turn` is the turn rate times the length of the step.
EF_INLINE ef_wide ef_wide_steer_hull(ef_wide heading, ef_wide steer, ef_wide max_turn) {
    return ef_wide_rewrap_angle(heading + steer * max_turn);
}

// ef_turn_turret, for a turret that can turn all the way round.
EF_INLINE ef_wide ef_wide_steer_turret(ef_wide heading, ef_wide goal, ef_wide max_turn) {
    return ef_select(ef_wide_isnan(goal), heading, ef_wide_turn_toward(heading, goal, max_turn));
}
