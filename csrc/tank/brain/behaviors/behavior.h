// A behaviour is one thing that a tank may do: when it applies, and what it orders.
//
// list.h has them all, and says how to add one.
#pragma once

#include "tank/brain/perception.h"

// Seconds beyond the plain driving time that a tank persists with a short move.
#define EF_LEEWAY 2.5

// What a platoon's commander knows when it decides.
typedef struct {
    ef_crew *leader;
    ef_threats threats; // Every enemy that was detected recently.
    ef_threats watched; // Those that are in view or in earshot now.
    bool is_deployed;   // The fight has begun, so each tank finds a place of its own.
    bool has_met_enemy; // A tank that would not go round sees an enemy within the pinning range.
    bool flanks[EF_PLATOON_SIZE]; // Which members would go round the enemy in a hook.
    // Whether its orders or its stance rule out any fight.
    bool is_restricted;
    ef_threats fair_threats, fair_watched; // Those that it may go after.
} ef_situation;

// Both functions get the platoon's rows of `state`, which nothing else reads.
typedef struct {
    ef_behavior_info info;
    const ef_layout *state; // Optional.
    // Returns whether it applies to this living tank. It is asked only if none before it applies,
    // so it learns that it was interrupted from the crew's `assignment`.
    bool (*give_order)(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order);
    // Optional. Runs once every member has an order, and may amend them.
    void (*review)(const ef_situation *situation, void *state, ef_order *orders);
} ef_behavior;

// State with one row for a platoon, and with a row for each of its members.
#define EF_PLATOON_LAYOUT(name, row, fields) EF_CHILD_LAYOUT(name, row, fields, "platoons", 1)
#define EF_MEMBER_LAYOUT(name, row, fields)                                                        \
    EF_CHILD_LAYOUT(name, row, fields, "platoons", EF_PLATOON_SIZE)

// Whether a tank that has a shot should still move, to make room for its friends. That pays round
// one or two enemies. Under more guns, the drive costs more than the room gains.
static inline bool ef_makes_room(const ef_situation *situation) {
    return situation->threats.count <= 2;
}

// Whether the tank is in a crossfire, and is free to move.
static inline bool ef_should_evade(const ef_crew *crew) {
    return crew->senses->in_crossfire && !crew->manual && ef_crew_can_move(crew);
}

// Whether the tank began this evasion earlier, and should see it through.
static inline bool ef_is_committed(const ef_crew *crew, ef_activity activity) {
    return crew->assignment == (int32_t)activity &&
           (crew->platoon->tactics->commitment || crew->senses->in_crossfire);
}
