// An escort keeps close to its ward, and leaves it room to drive.
#include "tank/brain/behaviors/behavior.h"

// These distances are in radii of the tank.
#define NEAREST 3.0 // Between the ward's hull and the centre of the first tank.
#define RANK 1.5    // Each further member keeps this much farther off.

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)situation;
    (void)state;
    const ef_route *route = &crew->platoon->route;
    const ef_crew *ward = ef_ward_of(route) >= 0 ? &crew->brain->crews[route->escort] : NULL;
    if (!ward || !ward->present) {
        return false;
    }
    ef_vec2 toward = ef_normalize(ef_sub(ward->tank.position, crew->tank.position));
    *order = ef_order_to_drive(EF_ESCORTING, ward->tank.position);
    order->standoff = ward->radius + (NEAREST + RANK * crew->member) * crew->radius;
    order->pace = ef_crew_is_still(ward) ? 0 : ef_max(ef_dot(ward->tank.velocity, toward), 0);
    order->face = route->face;
    return true;
}

const ef_behavior ef_escort_behavior = {
    {"Escorting", EF_MOOD_MOVING, "It stays by the unit that it was told to defend.",
     EF_CARRIES_OUT_ORDERS},
    .give_order = give_order,
};
