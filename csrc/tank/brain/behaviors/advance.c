// A platoon drives to its objective.
#include "tank/brain/behaviors/behavior.h"

#include "tank/brain/driver.h"
#include "tank/brain/orders.h"

// The leader has arrived if it is near the objective and can get no nearer.
static bool has_arrived(const ef_crew *leader, ef_vec2 objective) {
    // In a narrow lane the leader may have stopped behind its wingmen.
    bool has_halted = leader->behavior == EF_HOLDING && leader->assignment == EF_ADVANCING;
    return (has_halted || ef_driver_is_near(leader, objective)) &&
           ef_distance(leader->tank.position, objective) < EF_ARRIVAL_SLACK * leader->radius &&
           ef_are_connected(leader->map, ef_crew_origin(leader),
                            ef_nearest_free(leader->map, objective, EF_INF));
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)state;
    ef_platoon *platoon = crew->platoon;
    if (platoon->route.count == 0) {
        return false;
    }
    if (crew == situation->leader && !platoon->route.arrived &&
        has_arrived(crew, platoon->waypoints[0])) {
        platoon->route.arrived = true;
        ef_crew_log(crew, EF_REACHED_OBJECTIVE, -1, crew->tank.position, 0);
    }
    *order = ef_order_to_drive(EF_ADVANCING, platoon->waypoints[0]);
    order->face = platoon->route.face;
    return true;
}

const ef_behavior ef_advance_behavior = {
    {"Advancing", EF_MOOD_MOVING, "It leads the way to where it was sent.",
     EF_ENDS_AT_ITS_GOAL | EF_CARRIES_OUT_ORDERS},
    .give_order = give_order,
};
