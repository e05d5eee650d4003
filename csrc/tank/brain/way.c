#include "tank/brain/way.h"

ef_milestone ef_way_at(ef_way way, double along) {
    ef_milestone at = {way.start, {1, 0}, 0};
    for (int32_t i = 0; i < way.count; i++) {
        ef_vec2 leg = ef_sub(way.points[i], at.point);
        double length = ef_length(leg);
        at.direction = length > 0 ? ef_scale(leg, 1 / length) : at.direction;
        if (at.along + length >= along) {
            return (ef_milestone){ef_advance(at.point, at.direction, along - at.along),
                                  at.direction, along};
        }
        at.point = way.points[i];
        at.along += length;
    }
    return at;
}

ef_milestone ef_way_passing(ef_way way, ef_vec2 point, double reach, ef_vec2 flow) {
    ef_milestone best = {EF_NOWHERE, {1, 0}, EF_INF};
    double nearest = reach * reach;
    double along = 0;
    ef_vec2 from = way.start;
    for (int32_t i = 0; i < way.count; from = way.points[i++]) {
        ef_vec2 leg = ef_sub(way.points[i], from);
        double length = ef_length(leg);
        double share = ef_nearest_share(from, way.points[i], point);
        ef_vec2 foot = ef_advance(from, leg, share);
        double squared = ef_distance_squared(foot, point);
        if (squared < nearest && ef_dot(leg, flow) >= 0.5 * length * ef_length(flow)) {
            nearest = squared;
            best = (ef_milestone){foot, ef_normalize(leg), along + share * length};
        } else if (best.along < EF_INF) {
            break;
        }
        along += length;
    }
    return best;
}
