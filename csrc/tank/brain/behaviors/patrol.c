// A platoon drives round the points of its patrol, for ever.
#include "tank/brain/behaviors/behavior.h"

#include "tank/brain/driver.h"

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)state;
    ef_platoon *platoon = crew->platoon;
    if (!platoon->route.patrols || platoon->route.count == 0) {
        return false;
    }
    platoon->route.next %= platoon->route.count;
    if (crew == situation->leader &&
        ef_driver_is_near(crew, platoon->waypoints[platoon->route.next])) {
        platoon->route.next = (platoon->route.next + 1) % platoon->route.count;
    }
    *order = ef_order_to_drive(EF_PATROLLING, platoon->waypoints[platoon->route.next]);
    order->face = platoon->route.face;
    return true;
}

const ef_behavior ef_patrol_behavior = {
    {"Patrolling", EF_MOOD_MOVING, "It leads the way to the patrol's next point.",
     EF_CARRIES_OUT_ORDERS},
    .give_order = give_order,
};
