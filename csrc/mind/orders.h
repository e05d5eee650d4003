// What a game has told a group of units to do, and how far the group has got with it.
//
// A point here is `dimensions` numbers: 2 for tanks and 3 for ships.
#pragma once

#include "math/vec3.h"
#include "state/fields.h"

// Orders as a game gives them. They have at most one of an objective, a patrol, a target and a unit
// to escort. With none, the group holds where it is.
typedef struct {
    const double *objective; // One point to go to, or NULL.
    const double *patrol;    // Points to go round for ever.
    size_t patrol_count;
    int32_t formation;     // An ef_formation_kind, or -1 to keep the one that the group has.
    const int32_t *target; // A unit to hunt, or NULL.
    const int32_t *escort; // A unit to stay by and defend, or NULL.
    const double *face;    // The heading to stand at on arrival, or NULL.
} ef_orders;

// Orders as a group keeps them. A route is its waypoints: the objective, the points of the patrol,
// or none. The waypoints of all groups lie in one table.
typedef struct {
    int32_t first, count; // Its rows of that table.
    bool patrols;
    int32_t next;    // The waypoint that the group is making for, counting from `first`.
    bool arrived;    // It is at its objective, or the unit that it hunted or escorted is gone.
    bool is_checked; // The group has looked for a way to each waypoint, in the world as it is now.
    bool is_cut_off; // It found a waypoint with no way to it.
    int32_t room;    // The rows reserved for it, if more than `count`. Read it with ef_route_room.
    int32_t target, escort; // The unit to hunt or to escort, or -1.
    double face;            // The heading to stand at on arrival, or NaN.
    double given_at;        // When a game last gave them to the running fight, or NaN.
} ef_route;

// Describes `room` and the members after it, for a table whose struct `row` has an ef_route named
// `route`. `units` is the name of the table of units.
// clang-format off
#define EF_ORDER_FIELDS(row, units)                                                                \
    {EF_NAMED_FIELD("route_room", row, route.room, EF_INT), EF_SETTING, 0, 1e8, .since = 3},       \
    {EF_NAMED_FIELD("target", row, route.target, EF_INT), EF_SETTING, EF_LATER_INDEX(units)},      \
    {EF_NAMED_FIELD("escort", row, route.escort, EF_INT), EF_SETTING, EF_LATER_INDEX(units)},      \
    {EF_NAMED_FIELD("face", row, route.face, EF_REAL), EF_SETTING | EF_MAYBE_NAN, EF_ANY_ANGLE,    \
     .since = 3, .before = EF_NAN},                                                                \
    {EF_NAMED_FIELD("ordered_at", row, route.given_at, EF_REAL), EF_SETTING | EF_MAYBE_NAN,        \
     .since = 3, .before = EF_NAN}
// clang-format on

enum { EF_MAX_ROUTE_ROWS = 1 << 24 };
#define EF_TOO_MANY_WAYPOINTS "the patrols of a battle hold at most 16,777,216 points in all"

// A group's quarry is the unit that it hunts now, and its ward the one that it escorts; or -1.
static inline int32_t ef_quarry_of(const ef_route *route) {
    return route->arrived ? -1 : route->target;
}

static inline int32_t ef_ward_of(const ef_route *route) {
    return route->arrived ? -1 : route->escort;
}

// What is wrong with them, or NULL. The caller must check that the units which they name exist.
const char *ef_check_orders(const ef_orders *orders, size_t dimensions);

static inline size_t ef_count_waypoints(const ef_orders *orders) {
    return orders->objective ? 1 : orders->patrol_count;
}

// The rows that so many waypoints need. It is at least one, so that an objective always fits.
static inline size_t ef_route_rows(size_t waypoint_count) {
    return ef_max_size(waypoint_count, 1);
}

// The rows of the table that a route owns, whether or not it uses them.
static inline size_t ef_route_room(const ef_route *route) {
    return ef_max_size((size_t)route->room, ef_route_rows((size_t)route->count));
}

// A route that has yet to be given any rows.
#define EF_UNPLACED_ROUTE ((ef_route){.first = -1})

// Gives a route room for this many waypoints, and keeps those that it has. One that outgrows its
// rows moves to the end of the table, and the table may move. Returns what is wrong, or NULL.
const char *ef_make_route_room(ef_route *route, ef_table *waypoints, size_t count);

// Makes checked orders the group's route. `table` is all the waypoints, and must have room for the
// group's from its `first`. Returns whether they differ from the last. If they do not, the group
// keeps its progress.
bool ef_set_route(ef_route *route, double *table, const ef_orders *orders, size_t dimensions);

// Notes that a game gave orders now, and returns whether they are only a repeat. A game may give
// the same orders in every frame, which must change nothing. After more than a second they count as
// new, and so call off a search again.
bool ef_is_repeat(ef_route *route, bool have_changed, double now);

// How far a point is from the group's road, which runs straight from `post` through each waypoint,
// and round again on a patrol. Once the group has reached its objective, only that counts.
double ef_distance_from_road(const ef_route *route, const double *table, size_t dimensions,
                             ef_vec3 post, ef_vec3 point);
