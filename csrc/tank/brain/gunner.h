// The gunner chooses a target, aims the turret, and fires when the line is clear.
#pragma once

#include "tank/brain/perception.h"

extern const ef_layout ef_gunner_layout;

// Call this at each decision. `wanted` is optional, and has an enemy or -1 for each tank of the
// roster. With it, the gunners of manual tanks work too, and each takes that enemy if it is in
// view.
void ef_choose_targets(ef_platoon *platoon, const ef_threats *threats, const int32_t *wanted);

// Call this first in each frame. It advances the target's estimated position by `dt`, and infers
// what the game has left out about the turret and the gun.
void ef_gunner_catch_up(ef_crew *crew, double dt, const ef_unit *told, unsigned has);

// At each call: sets the turret's heading and the trigger of every crew that is in action.
void ef_lay_guns(ef_brain *brain, bool may_fire, ef_controls *controls);

// Drops the target, for a tank that the crew no longer controls.
void ef_gunner_let_go(ef_crew *crew);

// The hull's heading to fight at.
double ef_gunner_fighting_heading(const ef_crew *crew, const ef_threats *threats);

// How long the gunner has been ready to fire, with the line blocked or the aim out of range.
double ef_gunner_time_without_shot(const ef_crew *crew);

// The mark is the estimated position of the target or its weakpoint. The second tests its range.
ef_vec2 ef_gunner_mark(const ef_crew *crew);
bool ef_gunner_can_reach(const ef_crew *crew);

// The point that the gunner aims at, which allows for the target's motion. Absent without a target.
ef_vec2 ef_gunner_aim(const ef_crew *crew);

// Whether the gunner has a target within range, and has not been long without a shot at it.
bool ef_gunner_can_fight(const ef_crew *crew);

// When the gunner last went from having no target to having one.
double ef_gunner_engaged_at(const ef_crew *crew);

// In seconds, and 0 if it is loaded.
double ef_gunner_reload_left(const ef_crew *crew);

// Whether the gunner is aiming at an engine, with nothing known to be in the way. With flat damage,
// any shot is as good.
bool ef_gunner_has_engine_shot(const ef_crew *crew);
