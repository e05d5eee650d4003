// The gunner aims the turret at its target, and fires when the line is clear.
#pragma once

#include "tank/brain/perception.h"

typedef struct ef_gunner {
    ef_vec2 mark, mark_velocity; // The estimated position of the target, or of its weakpoint.
    ef_vec2 aim;                 // The mark, with lead. Both are absent without a target.
    double error;                // In radians, for the next shot. NaN until it is drawn.
    double watch_heading;        // Where the turret points when there is no target.
    double laid_at;              // The turret heading that was last requested.
    double answer_heading, answer_until; // For returning fire at an unseen gun.
    double off_aim; // The barrel's angle from the aim, when a shot was last considered.
    double ready_at, loaded_at;
    double engaged_at; // When it last went from having no target to having one.
    double shotless;   // How long it has been ready, with the line blocked or the aim out of range.
    bool aims_high, holds_fire, pulled_trigger;
    bool covers_threat; // `watch_heading` is toward an enemy, and no idle sweep.
    bool lays_by_hull;  // In this frame.
} ef_gunner;

extern const ef_layout ef_gunner_layout;

// Call this first in each frame. It advances the target's estimated position by `dt`, and infers
// what the game has left out about the turret and the gun.
void ef_gunner_catch_up(ef_crew *crew, double dt, const ef_unit *told, unsigned has);

// At each call: sets the turret's heading and the trigger of every crew that is in action.
void ef_lay_guns(ef_brain *brain, bool may_fire, ef_controls *controls);

// Drops the target, for a tank that the crew no longer controls.
void ef_gunner_let_go(ef_crew *crew);

// The hull's heading to fight at.
double ef_gunner_fighting_heading(const ef_crew *crew, const ef_threats *threats);

// The share of a target's motion that it allows for.
static inline double ef_gunner_lead(const ef_crew *crew) {
    return crew->platoon->tactics->lead ? crew->skill->lead : 0;
}

// Whether its mark is within range.
bool ef_gunner_can_reach(const ef_crew *crew);

// Whether the gunner has a target within range, and has not been long without a shot at it.
bool ef_gunner_can_fight(const ef_crew *crew);

// In seconds, and 0 if it is loaded.
double ef_gunner_reload_left(const ef_crew *crew);

// Whether the gunner is aiming at an engine, with nothing known to be in the way. With flat damage,
// any shot is as good.
bool ef_gunner_has_engine_shot(const ef_crew *crew);
