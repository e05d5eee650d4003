// The two ways to run the crews. A battle is a short loop over the brain, our physics and the
// verdict. A lone brain leaves the physics, the clock and the verdict to a game.
#pragma once

#include "tank/battle/parts.h"

extern const ef_simulator ef_battle_simulator, ef_brain_simulator;

enum { EF_MAX_SHELLS = EF_MAX_TANKS * EF_MAX_SHELLS_IN_FLIGHT }; // The most that a game may report.

// Whether a player may give this number for a control. Only the turret's heading may be NaN.
static inline bool ef_is_control(double number, bool is_heading) {
    return is_heading ? !(fabs(number) > EF_MAX_ANGLE) : !isnan(number);
}

// Makes memory for this many tanks, platoons and shells, so that adding them cannot fail. It may
// move the tables, and changes nothing in them. Returns false if memory runs out.
bool ef_reserve_battle(ef_battle *battle, size_t tanks, size_t platoons, size_t shells_per_tank);

// Call this after adding tanks or changing their designs. It links all but the brain's rows.
void ef_link_battle(ef_battle *battle);

// Begins a step of any number of ticks, in which players drive the tanks that `manual` marks. Their
// throttle and steer are clamped. With `manual` NULL, the crews drive them all.
void ef_battle_take_controls(ef_battle *battle, const bool *manual, const ef_controls *controls);

// The second half of a tick: carries out the battle's controls, and judges the result.
void ef_resolve_tick(ef_simulation *simulation);

// A tank as a game would report it after that step.
ef_unit ef_battle_unit(const ef_battle *battle, size_t tank);

// ef_think for a lone brain, which also counts the call as a tick and stamps its events.
void ef_lone_brain_think(ef_simulation *simulation, double dt, const ef_units *units,
                         const bool *manual, ef_controls *controls);
