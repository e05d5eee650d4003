// The ways of getting out of trouble.
#include "ship/brain/pilot.h"

#define LONGEST_WITHDRAWAL 12.0 // Seconds, for a pilot that has no friends to fall back on.
#define LONGEST_EXTENSION 4.0   // Seconds.
#define STALEMATE 3.5           // Seconds close to a target without a shot.
#define BREAK_SECONDS 1.2

// Under fire it weaves.
static void run(ef_pilot *pilot, ef_vec3 direction, double speed) {
    direction = ef_vec3_unit(direction);
    if (ef_is_under_fire(pilot)) {
        direction = ef_vec3_step(direction, ef_swerve(pilot, direction), 0.8);
    }
    ef_fly_along(pilot, direction, speed);
}

static bool is_hurt(const ef_pilot *pilot) {
    return pilot->ship->health < pilot->skill->retreat_health * pilot->design->full_health;
}

// A hurt pilot keeps out of range while a sound wingman fights. Alone, it runs once and then turns.
static ef_ship_activity withdraw(ef_pilot *pilot) {
    ef_pilot_plan *plan = pilot->plan;
    plan->has_withdrawn &= is_hurt(pilot);
    const ef_pilot *enemy =
        ef_flying_pilot(pilot, pilot->threat >= 0 ? pilot->threat : pilot->target);
    if (!is_hurt(pilot) || !enemy || enemy->design->gun.range == 0) {
        return EF_SHIP_IDLE;
    }
    const ef_pilot *friend = NULL;
    for (int32_t member = 0; member < pilot->squadron->count; member++) {
        const ef_pilot *other = ef_wingman(pilot, member);
        friend = other && !is_hurt(other) ? other : friend;
    }
    plan->has_withdrawn |= ef_time_at(pilot, EF_SHIP_WITHDRAW) > LONGEST_WITHDRAWAL;
    // It stays to finish an enemy that is worse off. Alone, it runs only from a lost fight.
    if (plan->has_withdrawn ||
        enemy->ship->health * enemy->design->gun.damage <
            (friend ? 1 : 2.5) * pilot->ship->health * pilot->design->gun.damage) {
        return EF_SHIP_IDLE;
    }
    ef_vec3 away = ef_vec3_scale(ef_direction_to(pilot, enemy->ship->position), -1);
    if (ef_range_to(pilot, enemy) > 2 * enemy->design->gun.range) {
        ef_fly_along(pilot,
                     ef_vec3_across(ef_vec3_step(pilot->axes.nose, pilot->axes.up, 0.01), away),
                     ef_pace(pilot, 0.7));
        plan->since =
            friend && plan->intent == EF_SHIP_WITHDRAW ? ef_pilot_time(pilot) : plan->since;
    } else {
        ef_vec3 shelter = friend ? ef_direction_to(pilot, friend->ship->position) : EF_ZERO3;
        run(pilot, ef_vec3_step(away, shelter, 0.5), ef_boosted_speed(pilot));
    }
    return EF_SHIP_WITHDRAW;
}

// After a pass, or when a turning fight gives no shot, it opens the range to come in afresh.
static ef_ship_activity extend(ef_pilot *pilot) {
    const ef_pilot *target = ef_flying_pilot(pilot, pilot->target);
    ef_pilot_plan *plan = pilot->plan;
    double reach = ef_max(ef_reach_of(pilot), 3 * ef_turn_radius(pilot));
    if (!target || ef_range_to(pilot, target) > 0.75 * reach ||
        ef_time_at(pilot, EF_SHIP_EXTEND) >
            LONGEST_EXTENSION * ef_max(1, reach / (3 * ef_pace(pilot, 1) + DBL_MIN))) {
        ef_note_progress(&plan->duel, ef_pilot_time(pilot));
        return EF_SHIP_IDLE;
    }
    bool has_passed = ef_is_sitting_target(pilot, target) && ef_facing(pilot, target) < 0.9 &&
                      ef_range_to(pilot, target) < 1.5 * ef_turn_radius(pilot);
    double patience =
        STALEMATE * ef_max(1, 1.5 * ef_turn_radius(pilot) / (ef_pace(pilot, 1) + DBL_MIN));
    if (plan->intent != EF_SHIP_EXTEND && !has_passed &&
        !ef_has_stalled(&plan->duel, ef_pilot_time(pilot), patience)) {
        return EF_SHIP_IDLE;
    }
    run(pilot, ef_vec3_step(pilot->axes.nose, ef_direction_to(pilot, target->ship->position), -0.4),
        ef_pace(pilot, 1));
    return EF_SHIP_EXTEND;
}

// It turns hard across the line of fire, and then weaves as it comes round on the shooter.
static ef_ship_activity break_turn(ef_pilot *pilot) {
    if (!ef_is_under_fire(pilot)) {
        return EF_SHIP_IDLE;
    }
    ef_vec3 danger = ef_danger_direction(pilot);
    // A pilot that has the shooter in its sights shoots it out.
    if (pilot->threat >= 0 && pilot->threat == pilot->target &&
        ef_vec3_dot(danger, pilot->axes.nose) > 0.5) {
        return EF_SHIP_IDLE;
    }
    if (pilot->plan->intent == EF_SHIP_JINK ||
        ef_time_at(pilot, EF_SHIP_BREAK_TURN) > BREAK_SECONDS) {
        ef_fly_along(pilot, ef_vec3_add(danger, ef_swerve(pilot, danger)), ef_pace(pilot, 1));
        return EF_SHIP_JINK;
    }
    ef_vec3 side = ef_vec3_step(pilot->axes.nose, pilot->axes.up, 0.2);
    pilot->plan->side = ef_vec3_unit(ef_vec3_across(side, danger));
    ef_fly_along(pilot, ef_vec3_step(pilot->plan->side, danger, 0.7), ef_pace(pilot, 1));
    return EF_SHIP_BREAK_TURN;
}

const ef_ship_behavior ef_ship_withdraw = {
    {"Withdrawing", EF_MOOD_EVADING, "It is badly hurt, so it gets out of range.", EF_TURNS_ASIDE},
    withdraw};
const ef_ship_behavior ef_ship_extend = {
    {"Extending", EF_MOOD_MOVING,
     "It is too close to get a shot, so it opens the range for another pass.", EF_TURNS_ASIDE},
    extend};
const ef_ship_behavior ef_ship_break_turn = {
    {"Breaking", EF_MOOD_EVADING, "It is under fire, so it turns hard across the shooter's line.",
     EF_TURNS_ASIDE},
    break_turn};
const ef_ship_behavior ef_ship_jink = {
    {"Jinking", EF_MOOD_EVADING, "It is under fire, so it weaves to spoil the shooter's aim."}};
