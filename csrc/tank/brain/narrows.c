#include "tank/brain/narrows.h"

#include "geometry/sight.h"
#include "tank/brain/navigator.h"

// These distances are in radii of the tank.
#define TWO_WAY_WIDTH 6.0
#define PASSING_PLACE 8.0 // A stretch ends where the road is two-way for this long.
#define STRIDE 3.0        // Between the points at which two ways are compared.
#define LONGEST_STRETCH 512.0
#define LONGEST_APPROACH 16.0

double ef_two_way_width(const ef_crew *crew) {
    return ef_max(TWO_WAY_WIDTH * crew->radius, crew->platoon->doctrine->narrow_width);
}

// A road may hug a wall, so the room is looked for on either side of it too.
bool ef_is_two_way(const ef_crew *crew, ef_vec2 point, ef_vec2 direction) {
    static const double shifts[] = {0, 1, -1, 0.5, -0.5};
    double half = ef_two_way_width(crew) / 2;
    for (size_t i = 0; i < EF_COUNT_OF(shifts); i++) {
        ef_vec2 center =
            ef_advance(point, ef_perpendicular(direction), shifts[i] * (half - 0.9 * crew->radius));
        if (!ef_is_blocked(crew->brain->world, center, half, EF_BLOCKS_MOVEMENT)) {
            return true;
        }
    }
    return false;
}

bool ef_is_in_lane(const ef_crew *crew, ef_vec2 point) {
    return !ef_is_two_way(crew, point, (ef_vec2){1, 0}) &&
           !ef_is_two_way(crew, point, (ef_vec2){0, 1});
}

// The first distance in a range at which the way is narrow, or infinity.
static double next_narrows(const ef_crew *crew, ef_polyline route, double from, double to) {
    for (int i = 0; from + i * crew->radius <= to; i++) {
        double along = from + i * crew->radius;
        ef_polyline_point at = ef_polyline_at(route, along);
        if (at.along < along) {
            break;
        }
        if (!ef_is_two_way(crew, at.point, at.direction)) {
            return along;
        }
    }
    return EF_INF;
}

static double end_of_stretch(const ef_crew *crew, ef_polyline route, double along) {
    for (double next = along; next < LONGEST_STRETCH * crew->radius;) {
        along = next;
        next =
            next_narrows(crew, route, along + crew->radius, along + PASSING_PLACE * crew->radius);
    }
    return along;
}

// How far from a stretch a tank decides whether to enter it.
static double approach_of(const ef_crew *crew) {
    return ef_clamp(crew->platoon->doctrine->wait_distance, 2 * crew->radius,
                    LONGEST_APPROACH * crew->radius) +
           crew->radius;
}

bool ef_find_narrows(const ef_crew *crew, ef_narrows *road) {
    *road = (ef_narrows){next_narrows(crew, ef_remaining_path(crew), 0, approach_of(crew)), EF_NAN};
    return road->enter > 0 && road->enter < EF_INF;
}

bool ef_has_claim(const ef_crew *crew, const ef_crew *other, ef_narrows *road, bool must_be_inside,
                  ef_polyline_point *meeting) {
    ef_polyline own = ef_remaining_path(crew);
    ef_polyline route = ef_remaining_path(other);
    road->leave = isnan(road->leave) ? end_of_stretch(crew, own, road->enter) : road->leave;
    double approach = must_be_inside ? 0 : approach_of(other);
    if (ef_distance(own.start, route.start) > road->leave + approach + crew->radius) {
        return false;
    }
    for (int i = 0; road->enter + i * STRIDE * crew->radius <= road->leave; i++) {
        ef_polyline_point at = ef_polyline_at(own, road->enter + i * STRIDE * crew->radius);
        *meeting = ef_polyline_passing(route, at.point, ef_two_way_width(crew) - 2 * crew->radius,
                                       ef_scale(at.direction, -1));
        if (meeting->along > 0 && meeting->along < EF_INF &&
            ef_is_clear(crew->brain->world, (ef_line){at.point, meeting->point, 0},
                        EF_BLOCKS_MOVEMENT)) {
            return meeting->along <= road->leave - at.along + approach + crew->radius;
        }
    }
    return false;
}
