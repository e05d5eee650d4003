// How a platoon's stance and orders limit its behaviours. Each behaviour says by its traits what
// kind it is, so none of them has to know of stances.
#pragma once

#include "tank/brain/behaviors/behavior.h"

// Whether the crew's platoon may go after a contact.
bool ef_may_pursue(const ef_crew *crew, const ef_contact *contact);

// The threats that it may go after, and those of them that are in view or in earshot.
void ef_find_fair_threats(const ef_crew *crew, ef_threats *threats, ef_threats *watched);

// Call this once the situation is assessed. It works out which threats the platoon may go after.
void ef_restrain(ef_situation *situation);

// These two take the place of a behaviour's own functions, when the situation is restricted.
bool ef_give_restrained_order(const ef_behavior *behavior, const ef_situation *situation,
                              ef_crew *crew, void *state, ef_order *order);
void ef_review_restrained(const ef_behavior *behavior, const ef_situation *situation, void *state,
                          ef_order *orders);

// Whether the platoon's stance and orders let it leave its road for this point.
bool ef_may_go_to(const ef_platoon *platoon, ef_vec2 point);
