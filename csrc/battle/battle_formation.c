// Keeps wingmen in their slots, or in file behind their leader where the slots are walled off.
#include "battle/battle.h"

#include "tactics/formation.h"

#define WHEEL_RATE 0.7    // Radians a second at which a formation turns after its leader.
#define CRUISE 0.85       // A leader's share of top speed, which leaves wingmen some to catch up.
#define FILE_TIME 1.5     // Seconds that a wingman stays in file, so that it does not weave.
#define FORMING_TIME 7.0  // Seconds that wingmen have to reach their slots after a halt.
#define FILE_SPACING 2.5  // In radii.
#define LAY_BY 2.5        // In radii: how far aside a wingman waits for its guide to pass.
#define LONGEST_LEAD 10.0 // In radii: how far from its guide a wingman still counts as with it.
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
    // Even behind a line, there must be room to cross between the sections.
    double alpha_depth = -LAY_BY * ef_radius_of(battle, &battle->tanks[platoon->first]);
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
        offset.y = platoon->mirrored ? -offset.y : offset.y;
        alpha_depth = section == 0 ? ef_min(alpha_depth, offset.x) : alpha_depth;
        slots[member] =
            ef_add(guide->position, ef_rotate(offset, ef_direction(guide->formation_heading)));
    }
}

// Two wingmen of one guide exchange slots rather than cross each other's way.
static void trade_slots(const ef_battle *battle, const ef_platoon *platoon, const ef_order *orders,
                        ef_vec2 *slots) {
    const ef_tank *tanks = &battle->tanks[platoon->first];
    bool trades[EF_PLATOON_SIZE];
    for (int32_t i = 0; i < platoon->count; i++) {
        int section = ef_section_of(battle, &tanks[i]);
        trades[i] = orders[i].behavior == EF_FOLLOWING && !tanks[i].manual &&
                    platoon->first + i != platoon->leaders[section];
        for (int32_t j = section * ef_alpha_size(platoon); trades[i] && j < i; j++) {
            ef_vec2 apart = ef_sub(slots[i], slots[j]);
            double agreement = ef_dot(apart, ef_sub(tanks[i].position, tanks[j].position));
            if (trades[j] && agreement < 0) {
                ef_vec2 own = slots[i];
                slots[i] = slots[j];
                slots[j] = own;
            }
        }
    }
}

// A file keeps the order that it happens to be in. This counts those nearer to the guide, and 1.
static int place_in_file(const ef_battle *battle, const ef_tank *tank, const ef_tank *guide) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    double distance = ef_distance_squared(tank->position, guide->position);
    int place = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_tank *other = &battle->tanks[platoon->first + member];
        place += other->alive & (ef_distance_squared(other->position, guide->position) < distance);
    }
    return place;
}

static bool is_walled_off(const ef_battle *battle, const ef_tank *guide, ef_vec2 goal) {
    double clearance = ef_radius_of(battle, guide) + EF_PATH_MARGIN;
    return ef_is_blocked(battle->world, goal, clearance, EF_BLOCKS_MOVEMENT) ||
           !ef_is_clear(battle->world, (ef_line){guide->position, goal, 0}, EF_BLOCKS_MOVEMENT,
                        EF_NO_HULLS);
}

// The way that a guide's wingmen should flow. Bravo's leader may be sidling into its own slot.
static ef_vec2 stream_of(const ef_battle *battle, const ef_tank *guide) {
    const ef_tank *leader = guide_of(battle, guide);
    bool is_on_station = leader && guide->waypoint < 0 && battle->now >= guide->in_file_until;
    return is_on_station ? leader->travel : guide->travel;
}

// How far aside of its slot's lane a wingman must wait, to let by those that belong in front of it.
// `local` is its own place and `lane` its slot's distance aside, as seen from its guide.
static double sidestep(ef_vec2 local, double lane, double early, double radius) {
    bool is_early = local.x > 0 || (early > radius && fabs(local.y) > radius);
    bool would_cut_in = fabs(lane) < radius || lane * local.y < 0;
    return is_early && would_cut_in ? copysign(LAY_BY * radius, local.y) - lane : 0;
}

// Moves `slot` to where the wingman may fairly be by now, for the leash.
static ef_order follow(ef_battle *battle, ef_tank *tank, const ef_tank *guide, ef_vec2 *slot) {
    double radius = ef_radius_of(battle, tank);
    double pace = ef_length(guide->velocity);
    bool on_the_move = !ef_is_absent(guide->goal) && guide->behavior != EF_MAKING_WAY;
    ef_vec2 offset = ef_sub(tank->position, guide->position);
    ef_vec2 local = ef_unrotate(offset, guide->travel);

    // Aiming at where the slot will be in a second keeps it on station without lagging. One that
    // is ahead of its slot never turns back against the stream: it lines up and lets it come.
    ef_vec2 goal = ef_add(*slot, guide->velocity);
    ef_vec2 way = stream_of(battle, guide);
    double early = on_the_move ? ef_dot(ef_sub(tank->position, *slot), way) : 0;
    if (early > 0) {
        double lane = ef_cross(way, ef_sub(*slot, guide->position));
        double aside = sidestep(ef_unrotate(offset, way), lane, early, radius);
        *slot = ef_add(*slot, ef_rotate((ef_vec2){early, aside}, way));
        goal = ef_advance(*slot, way, ef_max(pace - early, pace / 3));
    }
    if (is_walled_off(battle, guide, goal)) {
        bool commits = ef_platoon_of(battle, tank)->tactics.commitment;
        tank->in_file_until = battle->now + (commits ? FILE_TIME : battle->dt);
    }
    bool in_file = battle->now < tank->in_file_until;
    ef_order order = ef_go(EF_FOLLOWING, goal, tank);
    order.face = guide->formation_heading;
    // Some time after a halt, whoever is not yet in place stays where it is, if that is near.
    if (battle->now > ef_platoon_of(battle, tank)->marched_at + FORMING_TIME &&
        ef_length(offset) < LONGEST_LEAD * radius) {
        *slot = tank->position;
        return ef_stand(EF_FOLLOWING, order.face);
    }

    if (in_file) {
        order = ef_go(EF_FOLLOWING, guide->position, tank);
        order.standoff = FILE_SPACING * radius * place_in_file(battle, tank, guide);
        order.standoff =
            on_the_move ? order.standoff : ef_min(order.standoff, 0.8 * LONGEST_LEAD * radius);
        bool is_behind = !on_the_move || local.x < 0;
        double distance = ef_length(offset);
        order.goal = is_behind || distance > LONGEST_LEAD * radius ? order.goal : EF_NOWHERE;
        order.pace = is_behind ? pace : 0;
        *slot = ef_lerp(guide->position, tank->position,
                        is_behind ? ef_min(1, (order.standoff + radius) / (distance + 1)) : 1);
    }
    return order;
}

// With no room to let a leader by, a wingman that is in front of it drives on ahead.
static bool leads_the_way(const ef_battle *battle, const ef_tank *tank, const ef_tank *leader,
                          ef_vec2 destination, ef_order *order) {
    double radius = ef_radius_of(battle, tank);
    ef_vec2 local = ef_unrotate(ef_sub(tank->position, leader->position), leader->travel);
    if (battle->now >= tank->in_file_until || ef_is_absent(leader->goal) || local.x < radius ||
        local.x > LONGEST_LEAD * radius || fabs(local.y) > local.x + radius ||
        !(ef_distance(destination, leader->position) > local.x + 4 * radius)) {
        return false;
    }
    *order = ef_go(EF_FOLLOWING, destination, tank);
    double top_speed = ef_platoon_of(battle, tank)->tank.top_speed;
    order->speed_limit = top_speed * 1.5 * (1 - local.x / (LONGEST_LEAD * radius)) + radius;
    return true;
}

// A formation wheels gently after its leader, but on a sharp turn it simply faces about. It is
// then mirrored, so that nobody has to cross to the other side.
static void wheel(const ef_battle *battle, ef_platoon *platoon, ef_tank *leader) {
    double way = leader->manual ? leader->heading : ef_atan2(leader->travel.y, leader->travel.x);
    bool is_sharp = fabs(ef_wrap_angle(way - leader->formation_heading)) > EF_PI / 2;
    platoon->mirrored ^= is_sharp;
    leader->formation_heading = ef_turn_toward(
        leader->formation_heading, way, is_sharp ? EF_PI : WHEEL_RATE * ef_think_seconds(battle));
}

static void leash(ef_platoon *platoon, const ef_vec2 *positions, const ef_vec2 *slots,
                  const bool *exempt, size_t count, ef_order *order) {
    const ef_doctrine *doctrine = &platoon->doctrine;
    ef_leash held = {CRUISE * platoon->tank.top_speed, platoon->waiting};
    if (platoon->tactics.leash) {
        ef_leash_settings settings = {doctrine->stray_distance, doctrine->formed_distance,
                                      doctrine->waiting_speed};
        held = ef_leash_speed(held, positions, slots, exempt, count, &settings);
    }
    platoon->waiting = held.waiting;
    if (order->behavior != EF_ESCAPING && order->behavior != EF_COVERING &&
        order->behavior != EF_HOOKING) {
        order->speed_limit = held.speed;
    }
}

void ef_keep_formation(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader,
                       ef_order *orders) {
    ef_tank *tanks = &battle->tanks[platoon->first];
    int32_t lead = (int32_t)(leader - tanks);
    bool marches = leader->manual ? leader->speed != 0
                                  : ef_distance(leader->position, leader->goal) >
                                        3 * ef_radius_of(battle, leader);
    if (marches) {
        platoon->marched_at = battle->now;
        wheel(battle, platoon, &tanks[lead]);
    }
    bool any_follows = false;
    for (int32_t member = lead; member < platoon->count; member++) {
        tanks[member].formation_heading = leader->formation_heading;
        any_follows |= tanks[member].alive && orders[member].behavior == EF_FOLLOWING;
    }
    if (!any_follows) {
        platoon->waiting = false;
        return;
    }

    ef_vec2 slots[EF_PLATOON_SIZE];
    ef_vec2 positions[EF_PLATOON_SIZE];
    bool exempt[EF_PLATOON_SIZE];
    ef_assign_slots(battle, platoon, slots);
    trade_slots(battle, platoon, orders, slots);
    for (int32_t member = lead; member < platoon->count; member++) {
        ef_tank *tank = &tanks[member];
        positions[member] = tank->position;
        exempt[member] = member != lead;
        if (!tank->alive || orders[member].behavior != EF_FOLLOWING) {
            continue;
        }
        const ef_tank *guide = guide_of(battle, tank);
        orders[member] = follow(battle, tank, guide, &slots[member]);
        if (leads_the_way(battle, tank, leader, orders[lead].goal, &orders[member])) {
            continue;
        }
        exempt[member] =
            guide != leader || tank->manual || ef_has_settled(battle, tank, orders[member].goal);
        // Bravo is a squad of its own. Alpha waits only for its leader, and on a longer leash.
        if (ef_section_of(battle, tank) != ef_section_of(battle, leader)) {
            double slack =
                platoon->doctrine.stray_distance / (ef_distance(slots[member], tank->position) + 1);
            slots[member] = ef_lerp(slots[member], tank->position, ef_min(slack, 1));
        }
    }
    leash(platoon, positions + lead, slots + lead, exempt + lead, (size_t)(platoon->count - lead),
          &orders[lead]);
}
