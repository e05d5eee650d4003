// Keeps wingmen in their slots, or in file behind their leader where the slots are walled off.
#include "sim/battle.h"

#include "tactics/formation.h"

#define WHEEL_RATE 0.7   // Radians a second at which a formation turns after its leader.
#define CRUISE 0.85      // A leader's share of top speed, which leaves wingmen some to catch up.
#define FILE_TIME 1.5    // Seconds that a wingman stays in file, so that it does not weave.
#define FILE_SPACING 2.5 // In radii.
// Where Bravo's leader trails the last rank of Alpha, in radii.
#define ECHELON_BEHIND 3.0
#define ECHELON_ASIDE 5.5

// The tank that this one keeps station on; NULL for the platoon's leader.
static const ef_tank *guide_of(const ef_battle *battle, const ef_tank *tank) {
    const int32_t *leaders = ef_platoon_of(battle, tank)->leaders;
    int32_t guide = leaders[ef_section_of(battle, tank)];
    guide = guide == ef_index_of(battle, tank) ? leaders[0] : guide;
    return guide < 0 || guide == ef_index_of(battle, tank) ? NULL : &battle->tanks[guide];
}

void ef_assign_slots(const ef_battle *battle, const ef_platoon *platoon, ef_vec2 *slots) {
    ef_formation formation = {(ef_formation_kind)platoon->formation, platoon->doctrine.spacing,
                              platoon->doctrine.wedge_depth};
    ef_vec2 pattern[EF_SECTION_SIZE];
    ef_formation_slots(formation, (ef_vec2){0, 0}, 0, EF_SECTION_SIZE, pattern);
    size_t ranks[2] = {0, 0};
    double alpha_depth = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_tank *tank = &battle->tanks[platoon->first + member];
        const ef_tank *guide = tank->alive ? guide_of(battle, tank) : NULL;
        int section = ef_section_of(battle, tank);
        size_t rank = ranks[section];
        ranks[section] += tank->alive;
        slots[member] = tank->position;
        if (!guide) {
            continue;
        }
        double radius = ef_radius_of(battle, tank);
        ef_vec2 offset =
            rank > 0 ? pattern[rank]
                     : (ef_vec2){alpha_depth - ECHELON_BEHIND * radius, -ECHELON_ASIDE * radius};
        alpha_depth = section == 0 ? ef_min(alpha_depth, offset.x) : alpha_depth;
        slots[member] =
            ef_add(guide->position, ef_rotate(offset, ef_direction(guide->formation_heading)));
    }
}

// How many tanks belong between this one and its guide in a file, counting itself.
static int place_in_file(const ef_tank *tank, const ef_tank *guide) {
    int place = 0;
    for (const ef_tank *ahead = guide; ahead < tank; ahead++) {
        place += ahead->alive;
    }
    return place;
}

// Updates `slot` to where the wingman should be by now, for the leash.
static ef_order follow(ef_battle *battle, ef_tank *tank, const ef_tank *guide,
                       const ef_order *guide_order, ef_vec2 *slot) {
    double radius = ef_radius_of(battle, tank);
    double pace = ef_length(guide->velocity);
    // Aiming at where the slot will be in a second keeps it on station without lagging.
    ef_vec2 goal = ef_add(*slot, guide->velocity);
    ef_line tether = {guide->position, goal, 0};
    if (ef_is_blocked(battle->world, goal, radius + EF_PATH_MARGIN, EF_BLOCKS_MOVEMENT) ||
        !ef_is_clear(battle->world, tether, EF_BLOCKS_MOVEMENT, EF_NO_HULLS)) {
        bool commits = ef_platoon_of(battle, tank)->tactics.commitment;
        tank->in_file_until = battle->now + (commits ? FILE_TIME : battle->dt);
    }
    ef_order order = ef_go(EF_FOLLOWING, goal, tank);
    order.face = guide->formation_heading;
    if (battle->now >= tank->in_file_until) {
        return order;
    }

    order = ef_go(EF_FOLLOWING, guide->position, tank);
    order.standoff = FILE_SPACING * radius * place_in_file(tank, guide);
    order.pace = pace;
    ef_vec2 offset = ef_sub(tank->position, guide->position);
    double distance = ef_length(offset);
    *slot = ef_lerp(guide->position, tank->position, ef_min(1, order.standoff / (distance + 1)));
    // With no room to let its guide by, a wingman that is in front drives on ahead of it.
    bool is_in_front = !ef_is_absent(guide->goal) && distance < 8 * radius &&
                       ef_dot(offset, guide->travel) > 0.5 * distance;
    if (is_in_front && !ef_is_absent(guide_order->goal) &&
        ef_distance(guide_order->goal, guide->position) > distance + 2 * radius) {
        order = ef_go(EF_FOLLOWING, guide_order->goal, tank);
        order.speed_limit = ef_max(pace, 1) * 5 * radius / ef_max(distance, radius) + radius;
        *slot = tank->position;
    }
    return order;
}

void ef_keep_formation(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader,
                       ef_order *orders) {
    ef_tank *tanks = &battle->tanks[platoon->first];
    int32_t lead = (int32_t)(leader - tanks);
    bool any_follows = false;
    for (int32_t member = lead; member < platoon->count; member++) {
        ef_tank *tank = &tanks[member];
        const ef_tank *guide = tank->alive ? guide_of(battle, tank) : NULL;
        any_follows |= tank->alive && orders[member].behavior == EF_FOLLOWING;
        if (guide) {
            tank->formation_heading = guide->formation_heading;
        } else if (tank->speed > 0) {
            tank->formation_heading = ef_turn_toward(tank->formation_heading, tank->heading,
                                                     WHEEL_RATE * ef_think_seconds(battle));
        }
    }
    if (!any_follows) {
        platoon->waiting = false;
        return;
    }

    ef_vec2 slots[EF_PLATOON_SIZE];
    ef_vec2 positions[EF_PLATOON_SIZE];
    bool exempt[EF_PLATOON_SIZE];
    ef_assign_slots(battle, platoon, slots);
    for (int32_t member = lead; member < platoon->count; member++) {
        ef_tank *tank = &tanks[member];
        bool follows = tank->alive && orders[member].behavior == EF_FOLLOWING;
        if (follows) {
            const ef_tank *guide = guide_of(battle, tank);
            orders[member] = follow(battle, tank, guide, &orders[guide - tanks], &slots[member]);
        }
        positions[member] = tank->position;
        exempt[member] = member != lead && (!follows || tank->manual ||
                                            ef_has_settled(battle, tank, orders[member].goal));
    }

    const ef_doctrine *doctrine = &platoon->doctrine;
    ef_leash leash = {CRUISE * platoon->tank.top_speed, platoon->waiting};
    if (platoon->tactics.leash) {
        ef_leash_settings settings = {doctrine->stray_distance, doctrine->formed_distance,
                                      doctrine->waiting_speed};
        leash = ef_leash_speed(leash, positions + lead, slots + lead, exempt + lead,
                               (size_t)(platoon->count - lead), &settings);
    }
    platoon->waiting = leash.waiting;
    if (orders[lead].behavior != EF_ESCAPING && orders[lead].behavior != EF_COVERING &&
        orders[lead].behavior != EF_HOOKING) {
        orders[lead].speed_limit = leash.speed;
    }
}
