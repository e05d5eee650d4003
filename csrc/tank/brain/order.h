// What a commander asks of a driver, until the next decision.
#pragma once

#include "math/vec2.h"
#include "tank/brain/behaviors/list.h"

typedef struct {
    ef_activity activity;
    ef_vec2 goal;    // Absent to stand still.
    ef_vec2 claim;   // The spot that it means to fight from, which friends keep off. May be absent.
    double standoff; // How far short of the goal to stop.
    double pace;     // How fast the goal is moving away.
    double speed_limit;
    double face;   // The heading to stand at. NaN keeps the one that it has.
    bool reverses; // Drive there in reverse.
    bool is_exact; // The move is short and straight, and may end against an obstacle.
    bool in_file;  // The goal is the leader's, and the tank takes the leader's path if it can.
} ef_order;

static inline ef_order ef_order_to_stand(ef_activity activity, double face) {
    return (ef_order){activity, EF_NOWHERE, EF_NOWHERE, .speed_limit = EF_INF, .face = face};
}

static inline ef_order ef_order_to_drive(ef_activity activity, ef_vec2 goal) {
    return (ef_order){activity, goal, EF_NOWHERE, .speed_limit = EF_INF, .face = EF_NAN};
}

// A short, straight move, forward or backward.
static inline ef_order ef_order_to_shift(ef_activity activity, ef_vec2 goal, bool reverses) {
    ef_order order = ef_order_to_drive(activity, goal);
    order.is_exact = true;
    order.reverses = reverses;
    return order;
}
