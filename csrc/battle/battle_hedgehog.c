// Fits the hedgehog to a tank that drives as a disc. The rule's stance is for the bare hull, and
// the disc may be stopped well short of it, such as by a tree beside the hull.
#include "battle/battle.h"

#include "tactics/armor.h"

enum { LANES = 8 }; // To each side of the rule's stance.

// In radii.
#define LANE_WIDTH 0.25
#define OVERRUN 2.0
static const double run_ups[] = {1.0, 0.4, 1.6};

// Whether the hull's rear or a side would be within the gap of an obstacle.
static bool is_snug(const ef_battle *battle, const ef_tank *tank, ef_vec2 position,
                    double heading) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    double gap = platoon->doctrine.hedgehog_gap - EF_PARKING_ERROR * ef_radius_of(battle, tank);
    ef_vec2 facing = ef_direction(heading);
    ef_vec2 half = ef_hull_of(battle, tank).half;
    ef_vec2 corners[] = {half, {-half.x, half.y}, {-half.x, -half.y}, {half.x, -half.y}};
    for (size_t i = 0; i + 1 < EF_COUNT_OF(corners); i++) {
        ef_line edge = {ef_add(position, ef_rotate(corners[i], facing)),
                        ef_add(position, ef_rotate(corners[i + 1], facing)), ef_max(gap, 0)};
        if (!ef_is_clear(battle->world, edge, EF_BLOCKS_MOVEMENT, EF_NO_HULLS)) {
            return true;
        }
    }
    return false;
}

// Looks for a lane near `place` down which it can back, at its final heading, until it is snug.
static ef_stance back_in(const ef_battle *battle, const ef_tank *tank, ef_vec2 place,
                         double heading, ef_vec2 attacker) {
    double offset = ef_platoon_of(battle, tank)->doctrine.hull_offset;
    double radius = ef_radius_of(battle, tank);
    ef_vec2 facing = ef_direction(heading);
    ef_vec2 origin = ef_free_origin(battle, tank);
    for (size_t i = 0; i < (2 * LANES + 1) * EF_COUNT_OF(run_ups); i++) {
        int turn = (int)(i / EF_COUNT_OF(run_ups));
        int lane = (turn + 1) / 2 * (turn % 2 ? 1 : -1);
        double run_up = run_ups[i % EF_COUNT_OF(run_ups)];
        ef_vec2 abreast = ef_advance(place, ef_perpendicular(facing), lane * LANE_WIDTH * radius);
        ef_line run = {ef_advance(abreast, facing, run_up * radius),
                       ef_advance(abreast, facing, -OVERRUN * radius), radius};
        ef_hit hit = ef_raycast(battle->world, run, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
        if (hit.fraction <= 1 && ef_tank_can_drive(battle, tank, origin, run.start)) {
            double angled = ef_hull_angle(hit.point, heading, attacker, offset);
            if (!isnan(angled) && is_snug(battle, tank, hit.point, angled)) {
                return (ef_stance){true, true, run.start, hit.point, angled};
            }
        }
    }
    return (ef_stance){.found = false};
}

ef_stance ef_plan_hedgehog(const ef_battle *battle, const ef_tank *tank,
                           const ef_threats *threats) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_hedgehog_settings settings = {.size = {platoon->tank.length, platoon->tank.width},
                                     .offset = platoon->doctrine.hull_offset,
                                     .gap = platoon->doctrine.hedgehog_gap,
                                     .reach = platoon->doctrine.hedgehog_reach};
    ef_stance stance = ef_hedgehog(battle->world, tank->position, tank->heading, threats->positions,
                                   threats->count, &settings);
    ef_line approach = {stance.via, stance.position, ef_radius_of(battle, tank)};
    bool disc_fits = ef_is_clear(battle->world, approach, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
    if (!stance.found || (disc_fits && is_snug(battle, tank, stance.position, stance.heading))) {
        return stance;
    }
    // It angles to the rule's side if it can, and otherwise to the other.
    ef_vec2 attacker = ef_nearest_threat(threats, tank->position);
    double mirrored = ef_wrap_angle(2 * ef_bearing(stance.position, attacker) - stance.heading);
    double headings[] = {stance.heading, mirrored};
    for (size_t i = 0; i < EF_COUNT_OF(headings) && !isnan(headings[i]); i++) {
        ef_stance fitted = back_in(battle, tank, stance.position, headings[i], attacker);
        if (fitted.found) {
            return fitted;
        }
    }
    return stance;
}
