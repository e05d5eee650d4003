#include "mind/orders.h"

#include "geometry/shape.h"
#include "math/trig.h"
#include "state/error.h"
#include "tactics/formation.h"

#include <string.h>

enum { MAX_PATROL_POINTS = 1 << 20 };
#define REPEAT_TIME 1.001 // A second, and a little for the rounding of a clock.

static const double *waypoints_of(const ef_orders *orders) {
    return orders->objective ? orders->objective : orders->patrol;
}

const char *ef_check_orders(const ef_orders *orders, size_t dimensions) {
    if (orders->formation < -1 || orders->formation > EF_COLUMN) {
        return "a formation must be a wedge, a line or a column";
    }
    if (orders->objective && orders->patrol_count > 0) {
        return "a platoon has an objective or a patrol, not both";
    }
    if ((ef_count_waypoints(orders) > 0) + (orders->target != NULL) + (orders->escort != NULL) >
        1) {
        return "an order has only one of an objective, a patrol, a target and an escort";
    }
    if (orders->face && !(fabs(*orders->face) <= EF_MAX_ANGLE)) {
        return "face must be a heading within ±1e9, in radians";
    }
    if (orders->patrol_count > MAX_PATROL_POINTS) {
        return "a patrol has at most 1,048,576 points";
    }
    const double *numbers = waypoints_of(orders);
    for (size_t i = 0; i < ef_count_waypoints(orders) * dimensions; i++) {
        if (!(fabs(numbers[i]) <= EF_MAX_COORDINATE)) {
            return "an objective and the points of a patrol must be within ±1e9";
        }
    }
    return NULL;
}

const char *ef_make_route_room(ef_route *route, ef_table *waypoints, size_t count) {
    size_t room = route->first < 0 ? 0 : ef_route_room(route);
    if (ef_route_rows(count) <= room) {
        return NULL;
    }
    // Doubling keeps the rows that a route has left behind fewer than those that it has.
    room = ef_max_size(ef_route_rows(count), 2 * room);
    size_t first = waypoints->count;
    if (first + room > EF_MAX_ROUTE_ROWS) {
        return EF_TOO_MANY_WAYPOINTS;
    }
    if (!ef_reserve_rows(waypoints, first + room)) {
        return ef_out_of_memory;
    }
    ef_extend_table(waypoints, first + room);
    if (route->count > 0) {
        memcpy(ef_table_row(waypoints, first), ef_table_row(waypoints, (size_t)route->first),
               (size_t)route->count * waypoints->layout->row_bytes);
    }
    route->first = (int32_t)first;
    route->room = (int32_t)room;
    return NULL;
}

bool ef_set_route(ef_route *route, double *table, const ef_orders *orders, size_t dimensions) {
    ef_route fresh = {
        .first = route->first,
        .count = (int32_t)ef_count_waypoints(orders),
        .patrols = orders->patrol_count > 0,
        .room = (int32_t)ef_route_room(route),
        .target = orders->target ? *orders->target : -1,
        .escort = orders->escort ? *orders->escort : -1,
        .given_at = route->given_at,
    };
    const double *given = waypoints_of(orders);
    double *kept = table + (size_t)route->first * dimensions;
    bool is_same = route->patrols == fresh.patrols && route->count == fresh.count &&
                   route->target == fresh.target && route->escort == fresh.escort;
    for (size_t i = 0; i < (size_t)fresh.count * dimensions; i++) {
        is_same &= kept[i] == given[i];
        kept[i] = given[i];
    }
    // A new heading alone is no new order, so a game may keep a guard turned toward something.
    *route = is_same ? *route : fresh;
    route->face = orders->face ? ef_wrap_angle(*orders->face) : EF_NAN;
    return !is_same;
}

bool ef_is_repeat(ef_route *route, bool have_changed, double now) {
    bool is_repeat = !have_changed && now - route->given_at <= REPEAT_TIME;
    route->given_at = now;
    return is_repeat;
}

static double distance_from_leg(ef_vec3 start, ef_vec3 end, ef_vec3 point) {
    ef_vec3 leg = ef_vec3_sub(end, start);
    ef_vec3 offset = ef_vec3_sub(point, start);
    double squared = ef_vec3_dot(leg, leg);
    double share = squared > 0 ? ef_clamp(ef_vec3_dot(offset, leg) / squared, 0, 1) : 0;
    return sqrt(ef_vec3_distance_squared(offset, ef_vec3_scale(leg, share)));
}

double ef_distance_from_road(const ef_route *route, const double *table, size_t dimensions,
                             ef_vec3 post, ef_vec3 point) {
    double least = route->count > 0 ? EF_INF : distance_from_leg(post, post, point);
    for (int32_t i = 0; route->count > 0 && i < route->count + route->patrols; i++) {
        const double *at = table + (size_t)(route->first + i % route->count) * dimensions;
        ef_vec3 stop = {at[0], at[1], dimensions == 3 ? at[2] : 0};
        least = ef_min(least, distance_from_leg(route->arrived ? stop : post, stop, point));
        post = stop;
    }
    return least;
}
