// The ways of going after a target.
#include "ship/brain/pilot.h"

// Two or more that close on one enemy come at it from either side, so that whichever it turns to,
// it shows the other its flank.
static ef_ship_activity bracket(ef_pilot *pilot) {
    const ef_pilot *target = ef_flying_pilot(pilot, pilot->target);
    double reach = ef_reach_of(pilot);
    if (!target || !pilot->squadron->teamwork || ef_range_to(pilot, target) < 1.2 * reach ||
        ef_range_to(pilot, target) > 3 * reach || ef_facing(target, pilot) < 0.3) {
        return EF_SHIP_IDLE;
    }
    ef_vec3 toward = ef_direction_to(pilot, target->ship->position);
    ef_vec3 apart = EF_ZERO3;
    for (int32_t member = 0; member < pilot->squadron->count; member++) {
        const ef_pilot *other = ef_wingman(pilot, member);
        if (other && other != pilot && other->target == pilot->target) {
            apart = ef_vec3_add(
                apart, ef_vec3_sub(ef_direction_to(other, target->ship->position), toward));
        }
    }
    double angle = ef_vec3_length(apart);
    if (angle == 0 || angle > 1.0) {
        return EF_SHIP_IDLE;
    }
    ef_fly_along(pilot, ef_vec3_step(toward, ef_vec3_unit(ef_vec3_across(apart, toward)), 0.8),
                 ef_pace(pilot, 1));
    return EF_SHIP_BRACKET;
}

// A ship that drifts nearly stops as it turns about, so the speed that it gains in a second counts.
bool ef_is_sitting_target(const ef_pilot *pilot, const ef_pilot *target) {
    double speed =
        ef_vec3_length(target->ship->velocity) + ef_vec3_length(target->plan->feel.acceleration);
    return speed < 0.3 * pilot->design->model.top_speed ||
           target->design->radius > 3 * pilot->design->radius;
}

static ef_ship_activity strafe(ef_pilot *pilot) {
    const ef_pilot *target = ef_flying_pilot(pilot, pilot->target);
    if (!target || !ef_is_sitting_target(pilot, target)) {
        return EF_SHIP_IDLE;
    }
    bool is_far = ef_range_to(pilot, target) > ef_reach_of(pilot);
    double speed = ef_pace(pilot, is_far ? 1 : 0.7) + ef_max(ef_receding(pilot, target->ship), 0);
    ef_fly_at(pilot, target, ef_min(speed, ef_boosted_speed(pilot)));
    return EF_SHIP_STRAFE;
}

bool ef_is_clearing_a_tail(const ef_pilot *pilot) {
    for (int32_t member = 0; pilot->squadron->teamwork && member < pilot->squadron->count;
         member++) {
        const ef_pilot *other = ef_wingman(pilot, member);
        if (other && other != pilot && other->threat == pilot->target &&
            ef_facing(other, &pilot->brain->pilots[pilot->target]) < 0.5) {
            return true;
        }
    }
    return false;
}

// It slows to turn more tightly, and behind its target it keeps a good range to shoot from.
static ef_ship_activity pursue(ef_pilot *pilot) {
    const ef_pilot *target = ef_flying_pilot(pilot, pilot->target);
    if (!target) {
        return EF_SHIP_IDLE;
    }
    double range = ef_range_to(pilot, target);
    double receding = ef_receding(pilot, target->ship);
    double speed =
        ef_facing(pilot, target) > 0.7 ? receding + range - 0.35 * ef_reach_of(pilot) : 0;
    bool boosts = range > ef_reach_of(pilot) && receding > 0;
    ef_fly_at(pilot, target,
              ef_clamp(speed, ef_pace(pilot, 0.65),
                       boosts ? ef_boosted_speed(pilot) : ef_pace(pilot, 1)));
    return ef_is_clearing_a_tail(pilot) ? EF_SHIP_DEFEND : EF_SHIP_PURSUE;
}

const ef_ship_behavior ef_ship_bracket = {
    {"Bracketing", EF_MOOD_FIGHTING,
     "It swings wide of its wingman, to come at their target from another side.", EF_TURNS_ASIDE},
    bracket};
const ef_ship_behavior ef_ship_strafe = {{"Strafing", EF_MOOD_FIGHTING,
                                          "Its target is big or slow, so it makes passes at it.",
                                          EF_TURNS_ASIDE | EF_PRESSES_ON},
                                         strafe};
const ef_ship_behavior ef_ship_pursue = {{"Pursuing", EF_MOOD_FIGHTING,
                                          "It turns after its target, and leads it for a shot.",
                                          EF_TURNS_ASIDE | EF_PRESSES_ON},
                                         pursue};
const ef_ship_behavior ef_ship_defend = {
    {"Clearing a tail", EF_MOOD_FIGHTING, "Its target is on a wingman's tail.", EF_PRESSES_ON}};
