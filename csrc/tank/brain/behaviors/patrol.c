// A platoon drives round the points of its patrol, for ever.
#include "tank/brain/behaviors/behavior.h"

#include "tank/brain/driver.h"

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)state;
    ef_platoon *platoon = crew->platoon;
    if (!platoon->patrols || platoon->route_count == 0) {
        return false;
    }
    platoon->next_stop %= platoon->route_count;
    if (crew == situation->leader && ef_driver_is_near(crew, platoon->route[platoon->next_stop])) {
        platoon->next_stop = (platoon->next_stop + 1) % platoon->route_count;
    }
    *order = ef_order_to_drive(EF_PATROLLING, platoon->route[platoon->next_stop]);
    return true;
}

const ef_behavior ef_patrol_behavior = {NULL, give_order};
