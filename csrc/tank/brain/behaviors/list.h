// Every behaviour of a tank. To add one, write a file that defines its ef_behavior (see behavior.h)
// and give it a line here.
#pragma once

#include "mind/behavior.h"

#include <stdbool.h>
#include <stdint.h>

// In falling priority: a tank does the first that applies, and `hold` always does. Those after it
// are set by other behaviours, the driver or the brain. Each line has the name that users see, a
// constant, and its number. Numbers are part of the state hash, so a new line takes the next one.
#define EF_EACH_BEHAVIOR(X)                                                                        \
    X(cover, EF_COVERING, 11)                                                                      \
    X(escape, EF_ESCAPING, 10)                                                                     \
    X(hedgehog, EF_HEDGEHOG, 12)                                                                   \
    X(retreat, EF_RETREATING, 16)                                                                  \
    X(peek, EF_PEEKING, 15)                                                                        \
    X(reposition, EF_REPOSITIONING, 20)                                                            \
    X(hook, EF_HOOKING, 8)                                                                         \
    X(dodge, EF_DODGING, 14)                                                                       \
    X(pinned, EF_PINNED, 7)                                                                        \
    X(follow, EF_FOLLOWING, 3)                                                                     \
    X(attack, EF_ATTACKING, 6)                                                                     \
    X(investigate, EF_INVESTIGATING, 23)                                                           \
    X(search, EF_SEARCHING, 9)                                                                     \
    X(escort, EF_ESCORTING, 21)                                                                    \
    X(hunt, EF_HUNTING, 22)                                                                        \
    X(patrol, EF_PATROLLING, 2)                                                                    \
    X(advance, EF_ADVANCING, 1)                                                                    \
    X(hold, EF_HOLDING, 0)                                                                         \
    X(avoid, EF_AVOIDING, 24)                                                                      \
    X(flank, EF_FLANKING, 13)                                                                      \
    X(queue, EF_QUEUEING, 4)                                                                       \
    X(make_way, EF_MAKING_WAY, 5)                                                                  \
    X(manual, EF_MANUAL, 17)                                                                       \
    X(destroyed, EF_WRECKED, 18)                                                                   \
    X(absent, EF_ABSENT, 19)

#define EF_BEHAVIOR_CONSTANT(name, constant, number) constant = (number),
typedef enum { EF_EACH_BEHAVIOR(EF_BEHAVIOR_CONSTANT) } ef_activity;

// What the rest of the brain may ask about a behaviour.
enum {
    EF_HOLDS_GROUND = 1 << 0,         // The tank moves aside only for one with no other road.
    EF_HOLDS_GROUND_AT_REST = 1 << 1, // The same, once it has stopped.
    EF_EVADES = 1 << 2,               // The behaviour is a response to a crossfire.
    EF_WITHDRAWS = 1 << 3,            // The tank is leaving, and does not stop to parry a shell.
    EF_FLANKS = 1 << 4,          // The tank aims at an engine from a smaller angle than others do.
    EF_NEEDS_A_SHOT = 1 << 5,    // A target that is out of range counts as a blocked line.
    EF_COUNTS_AS_CLOSE = 1 << 6, // Any enemy that the tank sees makes its platoon deploy.
    EF_HAS_CHOSEN_GOAL = 1
        << 7, // The goal was chosen with care, and is not moved to space goals out.
    EF_KEEPS_FORMATION = 1 << 8,     // The goal is the tank's slot.
    EF_ENDS_AT_ITS_GOAL = 1 << 9,    // Once the tank has stopped, it shows as holding.
    EF_OUT_OF_ACTION = 1 << 10,      // The crew is not driving the tank.
    EF_SHOWS_COVER = 1 << 11,        // Explanations keep showing its last search for cover.
    EF_CARRIES_OUT_ORDERS = 1 << 12, // The tank does it under any stance.
    EF_PURSUES = 1 << 13, // The tank goes after an enemy or a noise, as far as its stance allows.
    EF_HALTS_TO_FIRE = 1
        << 14, // A tank whose gun cannot turn far enough stops, and turns its hull.
};

// Both are indexed by ef_activity, and end with NULL.
extern const char *const ef_behavior_names[];
extern const ef_behavior_info *const ef_behavior_infos[];

static inline bool ef_has_trait(int32_t activity, unsigned trait) {
    return ef_behavior_infos[activity]->traits & trait;
}
