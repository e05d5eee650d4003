// Who gives way to whom, and where to.
//
// A tank that is held up names the tank that it waits for, so a jam is a ring of waiting tanks.
// Teammates are ranked, and in any ring some tank outranks the one that it waits for. That one
// drives to a refuge off its way, and stays there until it has passed. On the way there it has the
// rank of the tank that it yields to, so whoever is behind it must yield too. Nothing can hold up
// the first in rank for good, and when that has arrived another is first.
#pragma once

#include "tank/brain/crew.h"
#include "tank/brain/polyline.h"

extern const ef_layout ef_yielding_layout;

// Whether it is fighting where it stands, and so makes way for nobody.
bool ef_holds_its_ground(const ef_crew *crew);

// Whether a teammate could ask it to move.
bool ef_can_be_asked(const ef_crew *crew, const ef_crew *asker);

// Whether `crew` waits for `other`, itself or through the tanks that it waits for.
bool ef_waits_on(const ef_crew *crew, const ef_crew *other);

// For a tank that a teammate holds up: gets one of the two to give way, if waiting will not do.
// Returns false if neither can.
bool ef_negotiate(ef_crew *crew, ef_crew *blocker);

// For a tank that is yielding, and cannot get past `blocker` to its refuge.
void ef_seek_other_refuge(ef_crew *crew, ef_crew *blocker);

// Whether two tanks that would as soon have each other's goals should exchange them. A trade
// lessens the sum of the squares of their drives, so trading ends, and leaves neither to pass the
// other.
bool ef_should_trade(const ef_crew *one, ef_vec2 goal, const ef_crew *other, ef_vec2 others_goal);

// Waits outside a narrow stretch that oncoming teammates have. Returns whether it must.
bool ef_yield_to_oncoming(ef_crew *crew);

// At each decision. Returns its refuge, or absent if it is not yielding or need not any longer.
ef_vec2 ef_review_yield(ef_crew *crew);
void ef_stop_yielding(ef_crew *crew);

// The tank that it yields to, or NULL.
ef_crew *ef_yields_to(const ef_crew *crew);

static inline bool ef_is_yielding(const ef_crew *crew) {
    return ef_yields_to(crew) != NULL;
}
