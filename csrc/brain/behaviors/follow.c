// Keeps wingmen in their slots, or in file behind their leader where the slots are walled off.
#include "brain/behaviors/behavior.h"

#include "brain/driver.h"
#include "brain/navigator.h"
#include "brain/slots.h"
#include "geometry/sight.h"
#include "tactics/formation.h"

#define WHEEL_RATE 0.7   // Radians a second at which a formation turns after its leader.
#define CRUISE 0.85      // A leader's share of top speed, which leaves wingmen some to catch up.
#define FILE_TIME 1.5    // Seconds that a wingman stays in file, so that it does not weave.
#define FORMING_TIME 7.0 // Seconds that wingmen have to reach their slots after a halt.
// These distances are in radii of the tank.
#define LONGEST_LEAD 10.0 // How far from its guide a wingman still counts as with it.
#define NEAR 0.025        // It is added to a distance that is divided by.

typedef struct {
    double heading; // NaN until its first decision.
    bool mirrored;  // Left and right are exchanged.
    bool waiting;   // The leader has slowed for a straggler.
    double marched_at;
    double in_file_until[EF_PLATOON_SIZE];
} formation;

static const ef_field fields[] = {
    {EF_FIELD(formation, heading, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(formation, mirrored, EF_FLAG)},
    {EF_FIELD(formation, waiting, EF_FLAG)},
    {EF_FIELD(formation, marched_at, EF_REAL)},
    {EF_FIELD(formation, in_file_until, EF_REAL)},
};

static const ef_layout layout = EF_PLATOON_LAYOUT("formations", formation, fields);

// Two wingmen of one guide exchange slots rather than cross each other's way.
static void trade_slots(const ef_platoon *platoon, const ef_order *orders, ef_vec2 *slots) {
    bool trades[EF_PLATOON_SIZE];
    for (int32_t i = 0; i < platoon->count; i++) {
        const ef_crew *crew = platoon->crews[i];
        trades[i] = orders[i].activity == EF_FOLLOWING && !crew->manual &&
                    crew->index != platoon->leaders[crew->section];
        for (int32_t j = crew->section * ef_alpha_size(platoon); trades[i] && j < i; j++) {
            ef_vec2 apart = ef_sub(crew->tank.position, platoon->crews[j]->tank.position);
            if (trades[j] && ef_dot(apart, ef_sub(slots[i], slots[j])) < 0) {
                ef_vec2 own = slots[i];
                slots[i] = slots[j];
                slots[j] = own;
            }
        }
    }
}

// A file keeps the order that it happens to be in. This counts the guide and those nearer to it.
static int place_in_file(const ef_crew *crew, const ef_crew *guide) {
    const ef_platoon *platoon = crew->platoon;
    double distance = ef_distance_squared(crew->tank.position, guide->tank.position);
    int place = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *other = platoon->crews[member];
        place += ef_crew_is_alive(other) &
                 (ef_distance_squared(other->tank.position, guide->tank.position) < distance);
    }
    return place;
}

static bool is_walled_off(const ef_crew *guide, ef_vec2 goal) {
    double clearance = ef_path_radius(guide->design);
    return ef_is_blocked(guide->brain->world, goal, clearance, EF_BLOCKS_MOVEMENT) ||
           !ef_is_clear(guide->brain->world, (ef_line){guide->tank.position, goal, 0},
                        EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
}

// The way that a guide's wingmen should flow. Bravo's leader may be sidling into its own slot.
static ef_vec2 stream_of(const ef_crew *guide) {
    const ef_crew *leader = ef_guide_of(guide);
    bool is_on_station = leader && !ef_navigator_has_path(guide) && !guide->in_file;
    return is_on_station ? leader->travel : guide->travel;
}

// How far aside of its slot's lane a wingman must wait, to let by those that belong in front of it.
// `local` is its own place and `lane` its slot's distance aside, as seen from its guide.
static double sidestep(ef_vec2 local, double lane, double early, double radius) {
    bool is_early = local.x > 0 || (early > radius && fabs(local.y) > radius);
    bool would_cut_in = fabs(lane) < radius || lane * local.y < 0;
    return is_early && would_cut_in ? copysign(EF_LAY_BY * radius, local.y) - lane : 0;
}

// Moves `slot` to where the wingman may fairly be by now, for the leash.
static ef_order follow(formation *own, ef_crew *crew, const ef_crew *guide, ef_vec2 *slot) {
    double radius = crew->radius;
    double pace = ef_length(guide->tank.velocity);
    bool on_the_move = !ef_is_absent(guide->goal) && guide->behavior != EF_MAKING_WAY;
    ef_vec2 offset = ef_sub(crew->tank.position, guide->tank.position);
    ef_vec2 local = ef_unrotate(offset, guide->travel);

    // Aiming at where the slot will be in a second keeps it on station without lagging. One that
    // is ahead of its slot never turns back against the stream: it lines up and lets it come.
    ef_vec2 goal = ef_add(*slot, guide->tank.velocity);
    ef_vec2 way = stream_of(guide);
    double early = on_the_move ? ef_dot(ef_sub(crew->tank.position, *slot), way) : 0;
    if (early > 0) {
        double lane = ef_cross(way, ef_sub(*slot, guide->tank.position));
        double aside = sidestep(ef_unrotate(offset, way), lane, early, radius);
        *slot = ef_add(*slot, ef_rotate((ef_vec2){early, aside}, way));
        goal = ef_advance(*slot, way, ef_max(pace - early, pace / 3));
    }
    bool in_file = is_walled_off(guide, goal);
    if (in_file && crew->platoon->tactics->commitment) {
        own->in_file_until[crew->member] = ef_crew_time(crew) + FILE_TIME;
    }
    in_file |= ef_crew_time(crew) < own->in_file_until[crew->member];
    ef_order order = ef_order_to_drive(EF_FOLLOWING, goal);
    order.face = own->heading;
    // Some time after a halt, whoever is not yet in place stays where it is, if that is near.
    if (ef_crew_time(crew) > own->marched_at + FORMING_TIME &&
        ef_length(offset) < LONGEST_LEAD * radius) {
        *slot = crew->tank.position;
        return ef_order_to_stand(EF_FOLLOWING, order.face);
    }

    if (in_file) {
        order = ef_order_to_drive(EF_FOLLOWING, guide->tank.position);
        order.in_file = true;
        order.standoff = EF_FILE_SPACING * radius * place_in_file(crew, guide);
        order.standoff =
            on_the_move ? order.standoff : ef_min(order.standoff, 0.8 * LONGEST_LEAD * radius);
        bool is_behind = !on_the_move || local.x < 0;
        double distance = ef_length(offset);
        order.goal = is_behind || distance > LONGEST_LEAD * radius ? order.goal : EF_NOWHERE;
        order.pace = is_behind ? pace : 0;
        *slot = ef_lerp(
            guide->tank.position, crew->tank.position,
            is_behind ? ef_min(1, (order.standoff + radius) / (distance + NEAR * radius)) : 1);
    }
    return order;
}

// With no room to let a leader by, a wingman that is in front of it drives on ahead.
static bool leads_the_way(const ef_crew *crew, const ef_crew *leader, ef_vec2 destination,
                          ef_order *order) {
    double radius = crew->radius;
    ef_vec2 local = ef_unrotate(ef_sub(crew->tank.position, leader->tank.position), leader->travel);
    if (!order->in_file || ef_is_absent(leader->goal) || local.x < radius ||
        local.x > LONGEST_LEAD * radius || fabs(local.y) > local.x + radius ||
        !(ef_distance(destination, leader->tank.position) > local.x + 4 * radius)) {
        return false;
    }
    *order = ef_order_to_drive(EF_FOLLOWING, destination);
    order->in_file = true;
    double top_speed = crew->design->top_speed;
    order->speed_limit = top_speed * 1.5 * (1 - local.x / (LONGEST_LEAD * radius)) + radius;
    return true;
}

// A formation wheels gently after its leader, but on a sharp turn it simply faces about. It is
// then mirrored, so that nobody has to cross to the other side.
static void wheel(formation *own, const ef_crew *leader) {
    double way =
        leader->manual ? leader->tank.heading : ef_atan2(leader->travel.y, leader->travel.x);
    bool is_sharp = fabs(ef_wrap_angle(way - own->heading)) > EF_PI / 2;
    own->mirrored ^= is_sharp;
    own->heading = ef_turn_toward(own->heading, way,
                                  is_sharp ? EF_PI : WHEEL_RATE * leader->brain->clock->interval);
}

// The arrays start at the leader.
static void leash(formation *own, const ef_crew *leader, const ef_vec2 *positions,
                  const ef_vec2 *slots, const bool *exempt, ef_order *order) {
    const ef_platoon *platoon = leader->platoon;
    const ef_doctrine *doctrine = platoon->doctrine;
    ef_leash held = {CRUISE * leader->design->top_speed, own->waiting};
    if (platoon->tactics->leash) {
        ef_leash_settings settings = {doctrine->stray_distance, doctrine->formed_distance,
                                      doctrine->waiting_speed};
        held = ef_leash_speed(held, positions, slots, exempt,
                              (size_t)(platoon->count - leader->member), &settings);
    }
    own->waiting = held.waiting;
    order->speed_limit = held.speed;
}

static void place_wingmen(formation *own, const ef_crew *leader, ef_order *orders) {
    const ef_platoon *platoon = leader->platoon;
    int32_t lead = leader->member;
    ef_vec2 slots[EF_PLATOON_SIZE];
    ef_vec2 positions[EF_PLATOON_SIZE];
    bool exempt[EF_PLATOON_SIZE];
    ef_assign_slots(platoon, own->heading, own->mirrored, slots);
    trade_slots(platoon, orders, slots);
    for (int32_t member = lead; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        positions[member] = crew->tank.position;
        exempt[member] = member != lead;
        if (orders[member].activity != EF_FOLLOWING) {
            continue;
        }
        const ef_crew *guide = ef_guide_of(crew);
        orders[member] = follow(own, crew, guide, &slots[member]);
        if (leads_the_way(crew, leader, orders[lead].goal, &orders[member])) {
            continue;
        }
        exempt[member] =
            guide != leader || crew->manual || ef_driver_has_settled(crew, orders[member].goal);
        // Bravo is a squad of its own. Alpha waits only for its leader, and on a longer leash.
        if (crew->section != leader->section) {
            double astray = ef_distance(slots[member], positions[member]) + NEAR * crew->radius;
            double slack = ef_min(platoon->doctrine->stray_distance / astray, 1);
            slots[member] = ef_lerp(slots[member], positions[member], slack);
        }
    }
    leash(own, leader, positions + lead, slots + lead, exempt + lead, &orders[lead]);
}

// Where each wingman goes depends on who else follows, so that waits for the review.
static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)state;
    *order = ef_order_to_stand(EF_FOLLOWING, EF_NAN);
    return crew != situation->leader && !situation->is_deployed &&
           crew->platoon->tactics->formation &&
           (ef_is_absent(crew->post) || situation->leader->manual);
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    formation *own = state;
    const ef_crew *leader = situation->leader;
    own->heading = isnan(own->heading) ? leader->tank.heading : own->heading;
    bool marches = leader->manual
                       ? !ef_crew_is_still(leader)
                       : ef_distance(leader->tank.position, leader->goal) > 3 * leader->radius;
    if (marches) {
        own->marched_at = ef_crew_time(leader);
        wheel(own, leader);
    }
    bool any_follows = false;
    for (int32_t member = 0; member < leader->platoon->count; member++) {
        any_follows |= orders[member].activity == EF_FOLLOWING;
    }
    own->waiting &= any_follows;
    if (any_follows) {
        place_wingmen(own, leader, orders);
    }
}

const ef_behavior ef_follow_behavior = {&layout, give_order, review};
