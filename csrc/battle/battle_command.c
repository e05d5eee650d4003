// Decides what each tank of a platoon does. In falling priority: get out of a crossfire, hook,
// stand and trade fire, close in, and keep formation.
#include "battle/battle.h"

#include "tactics/command.h"
#include "tactics/traffic.h"

// In seconds.
#define PIN_COMMITMENT 1.5 // A pinned tank stays so this long after its last glimpse,
#define PATIENCE 2.5       // unless it has had no shot for this long.

// The first living tank of each section leads it. Returns the platoon's leader, or NULL.
static const ef_tank *appoint_leaders(ef_battle *battle, ef_platoon *platoon) {
    int32_t first_alive[2] = {-1, -1};
    for (int32_t index = platoon->first + platoon->count; index-- > platoon->first;) {
        if (battle->tanks[index].alive) {
            first_alive[ef_section_of(battle, &battle->tanks[index])] = index;
        }
    }
    for (int section = 0; section < 2; section++) {
        if (first_alive[section] >= 0 && first_alive[section] != platoon->leaders[section]) {
            const ef_tank *heir = &battle->tanks[first_alive[section]];
            ef_report(battle, EF_NEW_LEADER, heir, platoon->leaders[section], heir->position, 0);
        }
        platoon->leaders[section] = first_alive[section];
    }
    int32_t leader = first_alive[0] >= 0 ? first_alive[0] : first_alive[1];
    return leader < 0 ? NULL : &battle->tanks[leader];
}

static bool stays_pinned(ef_battle *battle, const ef_platoon *platoon, ef_tank *tank) {
    if (tank->shotless > PATIENCE) {
        tank->shotless = 0;
        tank->pinned_until = 0;
        tank->restless_until = battle->now + PIN_COMMITMENT;
    }
    if (!platoon->tactics.pinning || battle->now < tank->restless_until ||
        battle->now >= platoon->engaged_until[ef_section_of(battle, tank)]) {
        return false;
    }
    const ef_known_enemy *contacts = ef_contacts_of(battle, platoon);
    ef_vec2 seen[EF_CONTACTS];
    size_t count = 0;
    for (unsigned bits = (unsigned)tank->sees; bits; bits &= bits - 1) {
        seen[count++] = contacts[ef_lowest_bit(bits)].position;
    }
    double range = ef_min(platoon->doctrine.pin_range, platoon->tank.gun_range);
    if (count > 0 && ef_is_pinned(battle->world, tank->position, seen, count, range, EF_NO_HULLS)) {
        if (tank->behavior != EF_PINNED && battle->now >= tank->pinned_until) {
            ef_report(battle, EF_TOOK_PIN, tank, tank->target, tank->position, 0);
        }
        tank->pinned_until =
            battle->now + (platoon->tactics.commitment ? PIN_COMMITMENT : battle->dt);
    }
    return battle->now < tank->pinned_until;
}

// Orders for those that hook or are pinned. Returns whether any tank of Alpha is pinned.
static bool hold_or_hook(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats,
                         ef_order *orders) {
    bool alpha_is_pinned = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_tank *tank = &battle->tanks[platoon->first + member];
        if (!tank->alive || orders[member].behavior != EF_HOLDING) {
            continue;
        }
        ef_vec2 goal = ef_hook_goal(battle, platoon, tank);
        if (!ef_is_absent(goal)) {
            orders[member] = ef_go(EF_HOOKING, goal, tank);
        } else if (threats->count > 0 && stays_pinned(battle, platoon, tank)) {
            orders[member] = ef_stand(EF_PINNED, ef_fighting_heading(battle, tank, threats));
            platoon->fighting_until = battle->now + platoon->doctrine.engaged_time;
            alpha_is_pinned |= ef_section_of(battle, tank) == 0;
        }
    }
    return alpha_is_pinned;
}

// A goal moves only onto free ground on the same side of any wall.
static void space_goals(const ef_battle *battle, const ef_platoon *platoon, ef_order *orders) {
    ef_vec2 goals[EF_PLATOON_SIZE];
    for (int32_t member = 0; member < platoon->count; member++) {
        bool is_a_place = orders[member].standoff == 0 && orders[member].behavior != EF_ATTACKING &&
                          orders[member].behavior != EF_HEDGEHOG;
        goals[member] = is_a_place ? orders[member].goal : EF_NOWHERE;
    }
    ef_separate_destinations(goals, (size_t)platoon->count, platoon->doctrine.separation,
                             EF_UNBOUNDED);
    for (int32_t member = 0; member < platoon->count; member++) {
        if (ef_distance_squared(goals[member], orders[member].goal) > 0 &&
            ef_tank_can_drive(battle, &battle->tanks[platoon->first], orders[member].goal,
                              goals[member])) {
            orders[member].goal = goals[member];
        }
    }
}

void ef_command_platoon(ef_battle *battle, ef_platoon *platoon, ef_order *orders) {
    const ef_tank *leader = appoint_leaders(battle, platoon);
    if (!leader) {
        return;
    }
    ef_threats threats = ef_fresh_threats(battle, platoon);
    if (threats.count == 0) {
        platoon->hook_center = EF_NOWHERE;
        platoon->fighting_until = 0;
    }
    ef_choose_targets(battle, platoon, &threats);
    ef_react_to_crossfire(battle, platoon, &threats, orders);
    if (hold_or_hook(battle, platoon, &threats, orders) && platoon->tactics.hook &&
        platoon->tank.top_speed > 0 && platoon->leaders[1] >= 0 &&
        ef_is_absent(platoon->hook_center)) {
        ef_begin_hook(battle, platoon, &threats);
    }

    // Once the shooting has begun, or the leader is busy, a slot is no place to be.
    ef_order mission = ef_lead_platoon(battle, platoon, leader, &threats);
    bool leader_is_busy =
        orders[ef_index_of(battle, leader) - platoon->first].behavior != EF_HOLDING;
    bool each_fights =
        threats.count > 0 && (battle->now < platoon->fighting_until || leader_is_busy);
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_tank *tank = &battle->tanks[platoon->first + member];
        if (!tank->alive || orders[member].behavior != EF_HOLDING) {
            tank->firing_spot = EF_NOWHERE;
            continue;
        }
        if (tank != leader && !each_fights && platoon->tactics.formation) {
            orders[member].behavior = EF_FOLLOWING;
        } else if (threats.count > 0) {
            orders[member] =
                ef_close_in(battle, tank, &threats, each_fights && platoon->tactics.pinning);
        } else {
            orders[member] = mission;
            orders[member].face = tank->heading;
        }
    }
    ef_keep_formation(battle, platoon, leader, orders);
    if (platoon->tactics.separation) {
        space_goals(battle, platoon, orders);
    }
}
