// A platoon with nowhere to go stands guard. If it has left its post to fight, it goes back there,
// and faces the way that it was posted.
#include "tank/brain/behaviors/behavior.h"

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)situation;
    (void)state;
    const ef_platoon *platoon = crew->platoon;
    ef_vec2 post = ef_is_absent(crew->post) ? platoon->post : crew->post;
    *order = ef_order_to_stand(EF_HOLDING, platoon->route.face);
    if (!ef_is_absent(platoon->last_contact) || platoon->is_recalled) {
        *order = ef_order_to_drive(EF_ADVANCING, post);
        order->face = isnan(platoon->route.face) ? platoon->post_heading : platoon->route.face;
    }
    return true;
}

const ef_behavior ef_hold_behavior = {
    {"Holding", EF_MOOD_STILL, "It has nowhere to go, so it stands and watches.",
     EF_CARRIES_OUT_ORDERS},
    .give_order = give_order,
};
