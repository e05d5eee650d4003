// What a game may do to a tank fight between two steps. Each function checks its arguments, and
// changes nothing unless it succeeds.
#pragma once

#include "fight/checks.h"
#include "fight/enlisting.h"

// Prepares paths for any of these tanks that is of a new size. That changes no result.
bool ef_prepare_sizes(ef_fight *fight, const ef_tank_design *tanks, size_t count,
                      ef_interrupt interrupt, ef_error *error);

// The fight goes on in another level. A destructible keeps its health if the new level has the same
// shape at its index, and is forgotten otherwise.
bool ef_set_level(ef_fight *fight, const ef_level *level, ef_interrupt interrupt, ef_error *error);

// The platoon takes the lowest rows that are free, and their indices are written to `tanks`.
bool ef_add_platoon(ef_fight *fight, const ef_platoon_plan *plan, int32_t *tanks,
                    ef_interrupt interrupt, ef_error *error);

// The tanks and their shells vanish, everyone forgets them, and their rows become free. One that
// has been removed already is passed over.
bool ef_remove_tanks(ef_fight *fight, ef_unit_list tanks, ef_error *error);

// These tanks, which must be of one team, become one platoon, in this order. It has the orders,
// stance, tactics, doctrine and memory of the first one's. A tank that is named again is passed
// over, and tanks that are a whole platoon already are left as they are.
bool ef_regroup_tanks(ef_fight *fight, ef_unit_list tanks, ef_error *error);

// The crews within `radius` go to look, except the friends of `team`, which may be -1.
bool ef_report_noise(ef_fight *fight, ef_vec2 position, double radius, int32_t team,
                     ef_error *error);

// Each member is NULL to leave that alone, or has a value for each tank of the list.
typedef struct {
    const ef_vec2 *positions; // A tank that does not fit there goes to the nearest free spot.
    const double *headings;
    const double *healths; // 0 or less makes a wreck, and more brings one back.
    const double *visibilities;
} ef_tank_states;

// For a battle only, since a brain is told the state at every call. No tank may be named twice.
bool ef_set_tank_states(ef_fight *fight, ef_unit_list tanks, ef_tank_states states,
                        ef_error *error);
