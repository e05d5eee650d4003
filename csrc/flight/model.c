#include "flight/model.h"

ef_ship_motion ef_fly(ef_ship_motion motion, ef_stick stick, const ef_flight_model *model,
                      double dt) {
    // Without this a steady turn's bank would grow until the wings stood vertical.
    double levelling = -model->level_rate * ef_axes_of(motion.orientation).right.y;
    double roll = stick.roll * model->roll_rate + levelling;
    ef_vec3 rates = {stick.pitch * model->turn_rate, -stick.yaw * ef_yaw_rate_of(model),
                     ef_clamp(roll, -model->roll_rate, model->roll_rate)};

    double boost = stick.boost ? model->boost_factor : 1;
    double wanted = ef_max(stick.throttle * model->top_speed * boost, model->min_speed);
    double most = model->acceleration * boost * dt;
    return (ef_ship_motion){ef_quat_turn(motion.orientation, ef_vec3_scale(rates, dt)),
                            ef_clamp(wanted, motion.speed - most, motion.speed + most)};
}
