#include "mind/orders.h"

#include "geometry/shape.h"
#include "tactics/formation.h"

enum { MAX_PATROL_POINTS = 1 << 20 };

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

void ef_set_route(ef_route *route, double *table, const ef_orders *orders, size_t dimensions) {
    ef_route fresh = {route->first, (int32_t)ef_count_waypoints(orders), orders->patrol_count > 0};
    const double *given = waypoints_of(orders);
    double *kept = table + (size_t)route->first * dimensions;
    // A game may repeat an order in every frame, and the group must then carry on with it.
    bool is_repeated = route->patrols == fresh.patrols && route->count == fresh.count;
    for (size_t i = 0; i < (size_t)fresh.count * dimensions; i++) {
        is_repeated &= kept[i] == given[i];
        kept[i] = given[i];
    }
    *route = is_repeated ? *route : fresh;
}
