// An escort keeps close to its ward, and leaves it room to drive.
#include "tank/brain/behaviors/behavior.h"

// These distances are in radii of the tank.
#define NEAREST 3.0 // Between the ward's hull and the centre of the first tank.
#define RANK 1.5    // Each further member keeps this much farther off.
#define VERGE 1.0   // The gap that it leaves beside the ward's lane.

// Where a tank that stands ahead of its ward should go to let it by. Absent if it need not, or
// cannot. A ward that a player drives has no other way to clear its road.
static ef_vec2 step_aside(const ef_crew *crew, const ef_crew *ward, double reach) {
    ef_vec2 ahead = ef_crew_facing(ward);
    ef_vec2 local = ef_unrotate(ef_sub(crew->tank.position, ward->tank.position), ahead);
    double lane = ward->radius + (1 + VERGE) * crew->radius;
    bool is_in_the_way = local.x > 0 && local.x < reach && fabs(local.y) < lane;
    for (int side = 1; is_in_the_way && side >= -1; side -= 2) {
        ef_vec2 offset = {local.x, side * copysign(lane + crew->radius, local.y)};
        ef_vec2 spot = ef_add(ward->tank.position, ef_rotate(offset, ahead));
        if (ef_crew_can_drive(crew, crew->tank.position, spot)) {
            return spot;
        }
    }
    return EF_NOWHERE;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)situation;
    (void)state;
    const ef_route *route = &crew->platoon->route;
    const ef_crew *ward = ef_ward_of(route) >= 0 ? &crew->brain->crews[route->escort] : NULL;
    if (!ward || !ward->present) {
        return false;
    }
    double standoff = ward->radius + (NEAREST + RANK * crew->member) * crew->radius;
    ef_vec2 aside = step_aside(crew, ward, 2 * standoff);
    if (!ef_is_absent(aside)) {
        *order = ef_order_to_drive(EF_ESCORTING, aside);
        return true;
    }
    ef_vec2 toward = ef_normalize(ef_sub(ward->tank.position, crew->tank.position));
    *order = ef_order_to_drive(EF_ESCORTING, ward->tank.position);
    order->standoff = standoff;
    order->pace = ef_crew_is_still(ward) ? 0 : ef_max(ef_dot(ward->tank.velocity, toward), 0);
    order->face = route->face;
    return true;
}

const ef_behavior ef_escort_behavior = {
    {"Escorting", EF_MOOD_MOVING, "It stays by the unit that it was told to defend.",
     EF_CARRIES_OUT_ORDERS},
    .give_order = give_order,
};
