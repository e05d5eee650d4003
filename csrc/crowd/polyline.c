#include "crowd/polyline.h"

ef_polyline_point ef_polyline_at(ef_polyline route, double along) {
    ef_polyline_point at = {route.start, {1, 0}, 0};
    for (int32_t i = 0; i < route.count; i++) {
        ef_vec2 leg = ef_sub(route.points[i], at.point);
        double length = ef_length(leg);
        at.direction = length > 0 ? ef_scale(leg, 1 / length) : at.direction;
        if (at.along + length >= along) {
            return (ef_polyline_point){ef_advance(at.point, at.direction, along - at.along),
                                       at.direction, along};
        }
        at.point = route.points[i];
        at.along += length;
    }
    return at;
}

ef_polyline_point ef_polyline_passing(ef_polyline route, ef_vec2 point, double reach,
                                      ef_vec2 flow) {
    ef_polyline_point best = {EF_NOWHERE, {1, 0}, EF_INF};
    double nearest = reach * reach;
    double along = 0;
    ef_vec2 from = route.start;
    for (int32_t i = 0; i < route.count; from = route.points[i++]) {
        ef_vec2 leg = ef_sub(route.points[i], from);
        double length = ef_length(leg);
        double share = ef_nearest_share(from, route.points[i], point);
        ef_vec2 foot = ef_advance(from, leg, share);
        double squared = ef_distance_squared(foot, point);
        if (squared < nearest && ef_dot(leg, flow) >= 0.5 * length * ef_length(flow)) {
            nearest = squared;
            best = (ef_polyline_point){foot, ef_normalize(leg), along + share * length};
        } else if (best.along < EF_INF) {
            break;
        }
        along += length;
    }
    return best;
}
