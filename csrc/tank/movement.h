// How a tank answers its controls on open ground. Our physics, a game's own and the crews'
// forecasts all call this.
#pragma once

#include "math/trig.h"
#include "tank/design.h"

#define EF_BRAKING 2.0 // Times the acceleration.

// The speed that a throttle asks for. Terrain multiplies the throttle.
static inline double ef_wanted_speed(double throttle, double top_speed, double reverse_speed) {
    return throttle * (throttle < 0 ? reverse_speed : top_speed);
}

// `gain` is the acceleration times the length of the step.
static inline double ef_next_speed(double speed, double wanted, double gain) {
    double change = gain * ((wanted - speed) * speed < 0 ? EF_BRAKING : 1);
    return ef_clamp(wanted, speed - change, speed + change);
}

// `max_turn` is the turn rate times the length of the step.
EF_INLINE ef_wide ef_wide_steer_hull(ef_wide heading, ef_wide steer, ef_wide max_turn) {
    return ef_wide_rewrap_angle(heading + steer * max_turn);
}

// ef_turn_turret, for a turret that can turn all the way round.
EF_INLINE ef_wide ef_wide_steer_turret(ef_wide heading, ef_wide goal, ef_wide max_turn) {
    return ef_select(ef_wide_isnan(goal), heading, ef_wide_turn_toward(heading, goal, max_turn));
}
