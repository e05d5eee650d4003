#include "math/trig.h"

ef_vec2 ef_direction(double angle) {
    return ef_lane2(ef_wide_direction(ef_splat(angle)), 0);
}

double ef_atan2(double y, double x) {
    return ef_lane(ef_wide_atan2(ef_splat(y), ef_splat(x)), 0);
}

double ef_bearing(ef_vec2 origin, ef_vec2 target) {
    return ef_lane(ef_wide_bearing(ef_splat2(origin), ef_splat2(target)), 0);
}

double ef_turn_toward(double heading, double goal, double max_turn) {
    return ef_lane(ef_wide_turn_toward(ef_splat(heading), ef_splat(goal), ef_splat(max_turn)), 0);
}
