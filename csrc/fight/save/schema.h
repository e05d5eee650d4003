// Which fields of a fight are persistent: those that every later release must read. All others are
// plans, which a crew can make again, and are read only by a release that has the same tables.
#pragma once

#include "state/simulation.h"

bool ef_is_persistent(const ef_layout *table, const ef_field *field);

// A digest that two releases share only if each can carry on with the other's plans.
uint64_t ef_plan_digest(const ef_simulator *simulator);

// A simulation's events, as a table.
const ef_layout *ef_event_layout_of(const ef_simulator *simulator);
