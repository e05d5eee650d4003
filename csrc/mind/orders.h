// What a game has told a group of units to do, and how far the group has got with it.
//
// A point here is `dimensions` numbers: 2 for tanks and 3 for ships.
#pragma once

#include "math/scalar.h"

// Orders as a game gives them. With neither an objective nor a patrol, the group holds where it is.
typedef struct {
    const double *objective; // One point to go to, or NULL.
    const double *patrol;    // Points to go round for ever.
    size_t patrol_count;
    int32_t formation; // An ef_formation_kind, or -1 to keep the one that the group has.
} ef_orders;

// Orders as a group keeps them. A route is its waypoints: the objective, the points of the patrol,
// or none. The waypoints of all groups lie in one table.
typedef struct {
    int32_t first, count; // Its rows of that table.
    bool patrols;
    int32_t next;    // The waypoint that the group is making for, counting from `first`.
    bool arrived;    // The group has reached its objective.
    bool is_checked; // The group has looked for a way to each waypoint, in the world as it is now.
    bool is_cut_off; // It found a waypoint with no way to it.
} ef_route;

// What is wrong with them, or NULL.
const char *ef_check_orders(const ef_orders *orders, size_t dimensions);

static inline size_t ef_count_waypoints(const ef_orders *orders) {
    return orders->objective ? 1 : orders->patrol_count;
}

// The rows that a route takes in the table. There is always one, so that an objective always fits.
static inline size_t ef_route_rows(size_t waypoint_count) {
    return ef_max_size(waypoint_count, 1);
}

// Makes checked orders the group's route. `table` is all the waypoints, and must have room for the
// group's from its `first`.
void ef_set_route(ef_route *route, double *table, const ef_orders *orders, size_t dimensions);
