#include "tactics/armor.h"

#include "math/trig.h"

ef_vec2 ef_weakpoint(ef_vec2 target, double heading, double length, double setback) {
    ef_vec2 point = ef_advance(target, ef_direction(heading), -setback * length);
    return ef_is_absent(point) ? EF_NOWHERE : point;
}

bool ef_uses_weakpoint(ef_vec2 shooter, ef_vec2 target, double target_heading, bool flanking,
                       double off_nose) {
    double aspect = fabs(ef_wrap_angle(ef_bearing(target, shooter) - target_heading));
    return aspect >= (flanking ? ef_min(off_nose, EF_PI / 4) : off_nose);
}

bool ef_is_engine_hit(const ef_shape *hull, ef_vec2 shell, ef_vec2 direction, double engine_share) {
    ef_shape engine = *hull;
    engine.half.x = hull->half.x * engine_share;
    engine.center = ef_advance(hull->center, hull->axis, engine.half.x - hull->half.x);
    double beyond = ef_distance(shell, hull->center) + hull->half.x + hull->half.y;
    ef_vec2 end = ef_advance(shell, ef_normalize(direction), beyond);
    return !ef_is_absent(end) && !ef_is_absent(engine.center) &&
           ef_line_touches(&engine, (ef_line){shell, end, 0});
}

ef_impact ef_armor_impact(double thickness, double angle, double slope, double ricochet_angle) {
    // 45 degrees on a slope of 45 is exactly 60, whichever way the cosines round.
    const double rounding = 0x1p-49;
    double cosine = fabs(ef_direction(angle).x * ef_direction(slope).x);
    return (ef_impact){thickness / cosine, cosine < ef_direction(ricochet_angle).x - rounding};
}

double ef_hull_angle(ef_vec2 position, double heading, ef_vec2 threat, double offset) {
    if (ef_same_point(position, threat)) {
        return ef_wrap_angle(heading);
    }
    double bearing = ef_bearing(position, threat);
    double side = ef_wrap_angle(heading - bearing);
    return isnan(side) ? EF_NAN : ef_wrap_angle(bearing + (side < 0 ? -offset : offset));
}
