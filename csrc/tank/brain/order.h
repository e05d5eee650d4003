// What a commander asks of a driver, until the next decision.
#pragma once

#include "math/vec2.h"

// What a tank is doing, as users see it named.
typedef enum {
    EF_HOLDING,
    EF_ADVANCING,
    EF_PATROLLING,
    EF_FOLLOWING,
    EF_QUEUEING,
    EF_MAKING_WAY,
    EF_ATTACKING,
    EF_PINNED,
    EF_HOOKING,
    EF_SEARCHING,
    EF_ESCAPING,
    EF_COVERING,
    EF_HEDGEHOG,
    EF_FLANKING,
    EF_DODGING,
    EF_PEEKING,
    EF_RETREATING,
    EF_MANUAL,
    EF_WRECKED,
    EF_ABSENT,
} ef_activity;

typedef struct {
    ef_activity activity;
    ef_vec2 goal;    // Absent to stand still.
    double standoff; // How far short of it to stop.
    double pace;     // How fast the goal is moving away.
    double speed_limit;
    double face;   // The heading to stand at. NaN keeps the one that it has.
    bool reverses; // It drives there backward.
    bool is_exact; // The way is short and straight, and the goal may be hard by an obstacle.
    bool in_file;  // The goal is its leader's, and it takes the leader's road if it can.
} ef_order;

static inline ef_order ef_order_to_stand(ef_activity activity, double face) {
    return (ef_order){activity, EF_NOWHERE, .speed_limit = EF_INF, .face = face};
}

static inline ef_order ef_order_to_drive(ef_activity activity, ef_vec2 goal) {
    return (ef_order){activity, goal, .speed_limit = EF_INF, .face = EF_NAN};
}

// A short, straight move, forward or backward.
static inline ef_order ef_order_to_shift(ef_activity activity, ef_vec2 goal, bool reverses) {
    ef_order order = ef_order_to_drive(activity, goal);
    order.is_exact = true;
    order.reverses = reverses;
    return order;
}
