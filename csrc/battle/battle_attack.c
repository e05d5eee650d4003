// How a tank that has no shot gets one: it looks for a firing position of its own, so that a
// platoon fans out instead of piling up behind the first tank that stopped.
#include "battle/battle.h"

enum { ARC_STEPS = 6, MOST_PATHS = 2 };

#define SPOT_TIME 3.0  // Seconds that it keeps to a position before it looks again.
#define PIN_SHARE 0.85 // A position is this share of the pinning range from the enemy.
// In radii.
#define POINT_BLANK 5.0 // An attacker with a shot comes no nearer.
#define BLIND_RANGE 3.5 // This near, driving at an unseen enemy will not uncover it.
#define ARC_STEP 3.0
#define ELBOW_ROOM 2.8

static double point_blank(const ef_battle *battle, const ef_tank *tank) {
    return ef_min(POINT_BLANK * ef_radius_of(battle, tank),
                  0.8 * ef_platoon_of(battle, tank)->tank.gun_range);
}

// Whether a member of its platoon stands there, is going there, or would be in the line of fire.
static bool is_taken(const ef_battle *battle, const ef_tank *tank, ef_line shot) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    double radius = ef_radius_of(battle, tank);
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_tank *other = &battle->tanks[platoon->first + member];
        ef_vec2 place = other->behavior == EF_ATTACKING ? other->firing_spot : other->position;
        if (other == tank || !other->alive || ef_is_absent(place)) {
            continue;
        }
        ef_shape disc = ef_make_circle(place, 1.5 * radius);
        if (ef_distance(place, shot.start) < ELBOW_ROOM * radius || ef_line_touches(&disc, shot)) {
            return true;
        }
    }
    return false;
}

// Tries an arc round the enemy, outward from its own bearing. Absent if no spot is worth the drive.
static ef_vec2 find_firing_spot(ef_battle *battle, ef_tank *tank, ef_vec2 enemy) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    double radius = ef_radius_of(battle, tank);
    double distance = ef_distance(tank->position, enemy);
    double range = PIN_SHARE * ef_min(platoon->doctrine.pin_range, platoon->tank.gun_range);
    range = ef_max(ef_min(range, distance), ef_max(point_blank(battle, tank), 2.5 * radius));
    double bearing = ef_bearing(enemy, tank->position);
    ef_vec2 origin = ef_free_origin(battle, tank);
    int side = ef_cross(ef_sub(tank->position, enemy), tank->facing) < 0 ? -1 : 1;
    // Two that chose alike would circle the tree between them for ever.
    if (distance < BLIND_RANGE * radius) {
        side = ef_random_between(&tank->random, -1, 1) < 0 ? -1 : 1;
    }
    for (int i = 0, paths = 0; i <= 2 * ARC_STEPS && paths < MOST_PATHS; i++) {
        int steps = (i + 1) / 2 * (i % 2 ? side : -side);
        ef_vec2 spot =
            ef_advance(enemy, ef_direction(bearing + steps * ARC_STEP * radius / range), range);
        ef_line shot = {spot, enemy, 0};
        if (ef_distance(spot, tank->position) < radius ||
            !ef_is_clear(battle->world, shot, EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS, EF_NO_HULLS) ||
            is_taken(battle, tank, shot) ||
            ef_is_blocked(battle->world, spot, radius + 2 * EF_PATH_MARGIN, EF_BLOCKS_MOVEMENT)) {
            continue;
        }
        if (ef_tank_can_drive(battle, tank, origin, spot)) {
            return spot;
        }
        paths++;
        double drive =
            ef_path_length(ef_map_of(battle, tank), battle->searches[tank->platoon], origin, spot);
        if (drive < 1.5 * ef_distance(origin, spot) + POINT_BLANK * radius) {
            return spot;
        }
    }
    return EF_NOWHERE;
}

ef_order ef_close_in(ef_battle *battle, ef_tank *tank, const ef_threats *threats, bool fans_out) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    double radius = ef_radius_of(battle, tank);
    ef_vec2 enemy = ef_nearest_threat(threats, tank->position);
    fans_out |= tank->target < 0 && (ef_distance(tank->position, enemy) < BLIND_RANGE * radius ||
                                     !ef_is_absent(tank->firing_spot));
    if (fans_out && battle->now >= tank->spot_until) {
        // A spot that still commands the enemy is kept.
        bool keeps = platoon->tactics.commitment &&
                     ef_is_clear(battle->world, (ef_line){tank->firing_spot, enemy, 0},
                                 EF_BLOCKS_SIGHT, EF_NO_HULLS);
        tank->firing_spot = keeps ? tank->firing_spot : find_firing_spot(battle, tank, enemy);
        tank->spot_until = battle->now + SPOT_TIME;
    }
    if (!fans_out || ef_distance(tank->position, tank->firing_spot) < radius ||
        ef_has_settled(battle, tank, tank->firing_spot)) {
        tank->firing_spot = EF_NOWHERE;
    }
    if (!ef_is_absent(tank->firing_spot)) {
        return ef_go(EF_ATTACKING, tank->firing_spot, tank);
    }
    ef_order order = ef_go(EF_ATTACKING, enemy, tank);
    if (tank->target >= 0 && tank->shotless == 0 && battle->now >= tank->restless_until) {
        order.standoff = point_blank(battle, tank);
        order.face = ef_fighting_heading(battle, tank, threats);
    }
    return order;
}
