// A platoon drives round the points of its patrol, for ever.
#include "tank/brain/behaviors/behavior.h"

#include "tank/brain/driver.h"

#define CORNER_CUT 3.0 // It turns for the next point when it is this many radii from one,
#define LEG_SHARE 0.1  // or this share of a short leg.

// In a lane, a wingman may be at the head of the file, and the leader could not get past it.
static bool has_reached(const ef_crew *leader, int32_t stop) {
    const ef_platoon *platoon = leader->platoon;
    ef_vec2 point = platoon->waypoints[stop];
    ef_vec2 last = platoon->waypoints[(stop ? stop : platoon->route.count) - 1];
    double reach = ef_min(CORNER_CUT * leader->radius, LEG_SHARE * ef_distance(last, point));
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_agent *agent = platoon->crews[member]->agent;
        if ((agent == leader->agent || agent->in_file) && ef_is_near_goal(agent, point, reach)) {
            return true;
        }
    }
    return leader->manual ? ef_driver_is_near(leader, point)
                          : leader->behavior == EF_PATROLLING && ef_is_absent(leader->goal);
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)state;
    ef_platoon *platoon = crew->platoon;
    if (!platoon->route.patrols || platoon->route.count == 0) {
        return false;
    }
    platoon->route.next %= platoon->route.count;
    if (crew == situation->leader && has_reached(crew, platoon->route.next)) {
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
