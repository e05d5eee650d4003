// Keeps wingmen in their slots on the march, and gives each a place when the platoon halts.
//
// Where the slots are walled off, and in traffic, they drive in file: each makes for the leader's
// own goal, behind whoever is ahead of it. So a file never changes its order, and nobody turns
// back.
#include "tank/brain/behaviors/behavior.h"

#include "crowd/avoidance.h"
#include "crowd/navigator.h"
#include "crowd/spots.h"
#include "geometry/sight.h"
#include "geometry/terrain.h"
#include "tactics/formation.h"
#include "tank/brain/driver.h"
#include "tank/brain/slots.h"

#define WHEEL_RATE 0.7   // Radians a second at which a formation turns after its leader.
#define CRUISE 0.85      // A leader's share of top speed, which leaves wingmen some to catch up.
#define FORMED_PACE 0.95 // Its share with a leash, while all are in their slots,
#define EASING 0.3       // and how much less that is at the leash's end.
// These distances are in radii of the tank.
#define LONGEST_LEAD 10.0 // A wingman this far ahead of its leader in a file slows to a crawl.
#define HALT_DISTANCE 3.0 // The platoon takes its places when it is this near to its goal.
#define NEAR 0.025        // Added to a distance, so that dividing by it is safe.

typedef struct {
    double heading;                  // NaN until its first decision.
    bool mirrored;                   // Left and right are exchanged.
    bool waiting;                    // The leader has slowed for a straggler.
    ef_vec2 halt;                    // The point that the platoon forms up on. Absent on the march.
    int32_t kind;                    // The formation that its places were chosen for.
    ef_vec2 places[EF_PLATOON_SIZE]; // At the halt. Absent for a tank that has none yet.
} formation;

static const ef_field fields[] = {
    {EF_FIELD(formation, heading, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(formation, mirrored, EF_FLAG)},
    {EF_FIELD(formation, waiting, EF_FLAG)},
    {EF_FIELD(formation, halt, EF_REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
    {EF_FIELD(formation, kind, EF_INT)},
    {EF_FIELD(formation, places, EF_REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
};

static const ef_layout layout = EF_PLATOON_LAYOUT("formations", formation, fields);

static bool is_wingman(const ef_crew *crew, const ef_order *orders) {
    return orders[crew->member].activity == EF_FOLLOWING && !crew->manual;
}

// Two tanks exchange slots rather than cross each other's way.
static void uncross(const ef_crew *one, const ef_crew *other, ef_vec2 *slots) {
    ef_vec2 slot = slots[one->member];
    if (ef_dot(ef_sub(one->tank.position, other->tank.position),
               ef_sub(slot, slots[other->member])) < 0) {
        slots[one->member] = slots[other->member];
        slots[other->member] = slot;
    }
}

static bool is_in_sight(const ef_crew *crew, ef_vec2 from, ef_vec2 to) {
    return ef_is_clear(crew->brain->world, (ef_line){from, to, 0}, EF_BLOCKS_MOVEMENT);
}

// A slot on much slower ground counts too, so that a platoon takes a road in file.
static bool is_walled_off(const ef_crew *crew, ef_vec2 anchor, ef_vec2 slot) {
    const ef_world *world = crew->brain->world;
    return ef_is_blocked(world, slot, ef_path_radius(crew->design), EF_BLOCKS_MOVEMENT) ||
           ef_speed_at(world, slot) < CRUISE * ef_speed_at(world, anchor) ||
           !is_in_sight(crew, anchor, slot);
}

// How far aside of its slot's lane a wingman must wait, to let those that belong in front pass. In
// the leader's frame, `local` is the wingman's position and `lane` is its slot's distance aside.
static double sidestep(ef_vec2 local, double lane, double early, double radius) {
    bool is_early = local.x > 0 || (early > radius && fabs(local.y) > radius);
    bool would_cut_in = fabs(lane) < radius || lane * local.y < 0;
    return is_early && would_cut_in ? copysign(EF_LAY_BY * radius, local.y) - lane : 0;
}

// Returns the point to drive at. It also moves `slot` up to a wingman that is ahead of it, so that
// the leader does not take that one for a straggler.
static ef_vec2 keep_station(const ef_crew *crew, const ef_crew *leader, ef_vec2 *slot) {
    // Aiming at where the slot will be in a second keeps a wingman from lagging. One that is ahead
    // of its slot never turns back: it lines up, and waits for the slot to catch up.
    ef_vec2 way = leader->agent->travel;
    double early = ef_is_absent(leader->goal) ? 0 : ef_dot(ef_sub(crew->tank.position, *slot), way);
    if (early <= 0) {
        return ef_add(*slot, leader->tank.velocity);
    }
    ef_vec2 local = ef_unrotate(ef_sub(crew->tank.position, leader->tank.position), way);
    double lane = ef_cross(way, ef_sub(*slot, leader->tank.position));
    double pace = ef_length(leader->tank.velocity);
    ef_vec2 shift = {early, sidestep(local, lane, early, crew->radius)};
    *slot = ef_add(*slot, ef_rotate(shift, way));
    return ef_advance(*slot, way, ef_max(pace - early, pace > 2 * crew->radius ? pace / 3 : 0));
}

// Orders a wingman into single file. A file has no slots, so `slot` is put as far from the wingman
// as it has fallen behind. The leader then waits for stragglers as it does in formation.
static ef_order join_file(const ef_crew *crew, const ef_crew *leader, ef_vec2 goal, ef_vec2 *slot) {
    double radius = crew->radius;
    // A player's goal is unknown, so the wingman follows the player's tank itself.
    ef_order order = ef_order_to_drive(EF_FOLLOWING, leader->manual ? leader->tank.position : goal);
    order.in_file = true;
    *slot = crew->tank.position;
    if (leader->manual) {
        order.standoff = EF_FILE_SPACING * radius;
        order.pace = ef_length(leader->tank.velocity);
    } else if (crew->agent->in_file && !ef_is_absent(crew->goal) && !ef_is_absent(leader->goal) &&
               !ef_gives_way(crew->agent) && !ef_gives_way(leader->agent)) {
        double lead = ef_remaining_distance(leader->agent) - ef_remaining_distance(crew->agent);
        double file = (EF_FILE_SPACING + 1) * radius * (crew->platoon->count - 1);
        double share = ef_clamp(1.1 - lead / (LONGEST_LEAD * radius), 0.3, 2);
        order.speed_limit = share * CRUISE * leader->design->top_speed;
        slot->x += ef_max(-lead - file, 0);
    }
    return order;
}

// A formation wheels gently after its leader, but on a sharp turn it simply faces about. It is
// then mirrored, so that nobody has to cross to the other side.
static void wheel(formation *own, const ef_crew *leader) {
    double way = leader->manual ? leader->tank.heading
                                : ef_atan2(leader->agent->travel.y, leader->agent->travel.x);
    bool is_sharp = fabs(ef_wrap_angle(way - own->heading)) > EF_PI / 2;
    own->mirrored ^= is_sharp;
    own->heading = ef_turn_toward(own->heading, way,
                                  is_sharp ? EF_PI : WHEEL_RATE * leader->brain->clock->interval);
}

// Slows the leader's order while wingmen are far from their slots. The arrays start at the leader.
static void leash(formation *own, const ef_crew *leader, const ef_vec2 *positions,
                  const ef_vec2 *slots, const bool *exempt, ef_order *order) {
    const ef_platoon *platoon = leader->platoon;
    const ef_doctrine *doctrine = platoon->doctrine;
    ef_leash held = {CRUISE * leader->design->top_speed, own->waiting};
    if (platoon->tactics->leash) {
        // Easing off as a wingman drops back saves most waits at the leash's end.
        double lag = 0;
        for (int32_t i = 1; i < platoon->count - leader->member; i++) {
            lag = exempt[i] ? lag : ef_max(lag, ef_distance(positions[i], slots[i]));
        }
        double strain = lag < doctrine->stray_distance ? lag / doctrine->stray_distance : 1;
        held.speed = leader->design->top_speed * (FORMED_PACE - EASING * strain * strain);
        ef_leash_settings settings = {doctrine->stray_distance, doctrine->formed_distance,
                                      doctrine->waiting_speed};
        held = ef_leash_speed(held, positions, slots, exempt,
                              (size_t)(platoon->count - leader->member), &settings);
    }
    own->waiting = held.waiting;
    order->speed_limit = held.speed;
}

static void march(formation *own, const ef_crew *leader, ef_order *orders) {
    const ef_platoon *platoon = leader->platoon;
    int32_t lead = leader->member;
    ef_vec2 anchor = leader->tank.position;
    ef_vec2 slots[EF_PLATOON_SIZE];
    ef_vec2 positions[EF_PLATOON_SIZE];
    bool exempt[EF_PLATOON_SIZE];
    ef_assign_slots(platoon, anchor, own->heading, own->mirrored, slots);
    for (int32_t i = 0; i < platoon->count; i++) {
        const ef_crew *crew = platoon->crews[i];
        for (int32_t j = 0; j < i; j++) {
            if (platoon->crews[j]->section == crew->section && is_wingman(crew, orders) &&
                is_wingman(platoon->crews[j], orders)) {
                uncross(crew, platoon->crews[j], slots);
            }
        }
    }
    // Cross traffic would cut wingmen off from their slots, and the leader would wait for each.
    bool all_file = ef_gives_way(leader->agent) ||
                    (!leader->manual && ef_meets_traffic(leader->agent)) ||
                    ef_is_narrow(leader->agent, anchor, ef_direction(own->heading),
                                 ef_two_lanes(leader->agent));
    for (int32_t member = lead; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        ef_vec2 at = positions[member] = crew->tank.position;
        exempt[member] = member != lead;
        if (orders[member].activity != EF_FOLLOWING) {
            continue;
        }
        ef_vec2 goal = keep_station(crew, leader, &slots[member]);
        // A wingman stays in file until it reaches open ground, so that it does not weave.
        bool in_file =
            all_file ||
            (crew->agent->in_file && platoon->tactics->commitment &&
             ef_is_narrow(crew->agent, at, crew->agent->travel, ef_two_lanes(crew->agent))) ||
            is_walled_off(crew, anchor, goal) || !is_in_sight(crew, at, goal);
        orders[member] = in_file ? join_file(crew, leader, orders[lead].goal, &slots[member])
                                 : ef_order_to_drive(EF_FOLLOWING, goal);
        orders[member].face = own->heading;
        exempt[member] = crew->manual || ef_driver_has_settled(crew, orders[member].goal);
        // Bravo keeps its own formation. Alpha waits only for Bravo's leader, and allows it twice
        // the distance.
        if (crew->section != leader->section) {
            double astray = ef_distance(slots[member], at) + NEAR * crew->radius;
            double slack = ef_min(platoon->doctrine->stray_distance / astray, 1);
            slots[member] = ef_lerp(slots[member], at, slack);
            exempt[member] |= crew->index != platoon->leaders[EF_BRAVO];
        }
    }
    leash(own, leader, positions + lead, slots + lead, exempt + lead, &orders[lead]);
}

typedef struct {
    const formation *own;
    const ef_crew *crew;
} place_query;

static ef_spot_kind judge_place(const void *context, ef_vec2 point) {
    const place_query *search = context;
    double radius = search->crew->radius;
    for (int32_t member = 0; member < search->crew->platoon->count; member++) {
        if (ef_distance(point, search->own->places[member]) < EF_FILE_SPACING * radius) {
            return EF_SPOT_TAKEN;
        }
    }
    return EF_SPOT_GOOD;
}

// A wingman whose slot is walled off takes the nearest free place behind the leader's.
static void allot_places(formation *own, const ef_crew *leader, const ef_order *orders) {
    const ef_platoon *platoon = leader->platoon;
    ef_vec2 anchor = ef_nearest_free(leader->map, own->halt, EF_INF);
    ef_vec2 slots[EF_PLATOON_SIZE];
    bool is_in_lane = ef_is_in_lane(leader->agent, anchor);
    ef_assign_slots(platoon, own->halt, own->heading, own->mirrored, slots);
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        // A platoon that halts in the open keeps its tail out of any lane, which it would block.
        bool fits = crew == leader ||
                    (is_wingman(crew, orders) && ef_crew_can_drive(crew, anchor, slots[member]) &&
                     (is_in_lane || !ef_is_in_lane(crew->agent, slots[member])));
        own->places[member] = fits ? slots[member] : EF_NOWHERE;
    }
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        if (is_wingman(crew, orders) && ef_is_absent(own->places[member])) {
            ef_vec2 road[8];
            ef_path path = ef_find_path(crew->map, crew->search, anchor, ef_crew_origin(crew), road,
                                        EF_COUNT_OF(road));
            ef_polyline back = {anchor, road, (int32_t)ef_min_size(path.count, EF_COUNT_OF(road))};
            ef_vec2 start = ef_polyline_at(back, EF_FILE_SPACING * crew->radius).point;
            // The search must not pass the leader, since in a narrow lane the wingman could not.
            ef_disc bar = {anchor,
                           ef_min(crew->radius + leader->radius, ef_distance(anchor, start))};
            ef_spot spot = ef_nearest_spot(crew->agent, start, (ef_discs){&bar, 1}, judge_place,
                                           &(place_query){own, crew});
            own->places[member] = spot.is_good ? spot.point : crew->tank.position;
        }
    }
}

static double squared_drive(const ef_crew *crew, ef_vec2 place) {
    double drive = ef_path_length(crew->map, crew->search, ef_crew_origin(crew),
                                  ef_free_spot(crew->agent, place));
    return drive * drive;
}

// Swaps two tanks' places so that the one in front takes the farther, even across sections. A trade
// lessens the sum of the squares of their drives, so trading ends.
static void trade_places(const ef_crew *one, const ef_crew *other, ef_vec2 *places) {
    int movers = !ef_is_absent(one->goal) + !ef_is_absent(other->goal);
    bool is_close =
        ef_distance(one->tank.position, other->tank.position) < 2 * EF_FILE_SPACING * one->radius;
    if (movers == 0 || !(is_close || one->section == other->section)) {
        return;
    }
    ef_vec2 place = places[one->member];
    bool is_open = !ef_has_path(one->agent) && !ef_has_path(other->agent) &&
                   is_in_sight(one, one->tank.position, places[other->member]) &&
                   is_in_sight(other, other->tank.position, place);
    if ((is_open || (is_close && movers == 1)) &&
        squared_drive(one, places[other->member]) + squared_drive(other, place) <
            squared_drive(one, place) + squared_drive(other, places[other->member])) {
        places[one->member] = places[other->member];
        places[other->member] = place;
    }
}

static void form_up(formation *own, const ef_crew *leader, ef_order *orders) {
    const ef_platoon *platoon = leader->platoon;
    bool all_placed = true;
    for (int32_t member = 0; member < platoon->count; member++) {
        all_placed &=
            !is_wingman(platoon->crews[member], orders) || !ef_is_absent(own->places[member]);
    }
    if (!all_placed) {
        allot_places(own, leader, orders);
    }
    // In a narrow lane even the leader swaps places, and leaves the objective to the tank in front.
    bool leader_trades = !leader->manual && !ef_is_absent(orders[leader->member].goal) &&
                         ef_is_in_lane(leader->agent, own->halt);
    bool trades[EF_PLATOON_SIZE];
    for (int32_t i = 0; i < platoon->count; i++) {
        const ef_crew *crew = platoon->crews[i];
        trades[i] = (crew == leader ? leader_trades : is_wingman(crew, orders)) &&
                    !ef_gives_way(crew->agent) && !ef_is_absent(own->places[i]);
        for (int32_t j = 0; trades[i] && j < i; j++) {
            if (trades[j]) {
                trade_places(crew, platoon->crews[j], own->places);
            }
        }
    }
    for (int32_t member = 0; member < platoon->count; member++) {
        if (is_wingman(platoon->crews[member], orders)) {
            orders[member] = ef_order_to_drive(EF_FOLLOWING, own->places[member]);
            orders[member].face = own->heading;
        }
    }
    ef_vec2 place = own->places[leader->member];
    if (leader_trades && ef_distance(place, own->halt) > leader->radius) {
        orders[leader->member].goal = place;
    }
}

// What the platoon should form up on, or absent if it is to march.
static ef_vec2 find_halt(formation *own, const ef_crew *leader, ef_vec2 goal) {
    const ef_platoon *platoon = leader->platoon;
    ef_vec2 at = leader->tank.position;
    double near = HALT_DISTANCE * leader->radius;
    if (leader->manual) {
        return ef_crew_is_still(leader) ? at : EF_NOWHERE;
    }
    if (ef_distance(goal, own->halt) < near) {
        return goal;
    }
    if (ef_is_absent(goal) || ef_driver_has_settled(leader, goal)) {
        return ef_gives_way(leader->agent) && !ef_is_absent(own->halt) ? own->halt : at;
    }
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        if ((crew == leader || crew->agent->in_file) && ef_crew_is_alive(crew) &&
            ef_driver_is_near(crew, goal) && ef_distance(crew->tank.position, goal) < near) {
            own->heading = crew == leader ? own->heading
                                          : ef_atan2(crew->agent->travel.y, crew->agent->travel.x);
            return goal;
        }
    }
    return EF_NOWHERE;
}

// Where each wingman goes depends on who else follows, so that waits for the review.
static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    (void)state;
    *order = ef_order_to_stand(EF_FOLLOWING, EF_NAN);
    return crew != situation->leader && !situation->is_deployed && ef_crew_can_move(crew) &&
           crew->platoon->tactics->formation && ef_ward_of(&crew->platoon->route) < 0 &&
           (ef_is_absent(crew->post) || situation->leader->manual);
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    formation *own = state;
    const ef_crew *leader = situation->leader;
    const ef_platoon *platoon = leader->platoon;
    own->heading = isnan(own->heading) ? leader->tank.heading : own->heading;
    bool any_follows = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        any_follows |= orders[member].activity == EF_FOLLOWING;
    }
    ef_vec2 halt = find_halt(own, leader, orders[leader->member].goal);
    // At a halt, the formation faces the way that its leader is ordered to.
    const ef_order *lead = &orders[leader->member];
    bool turns = !ef_is_absent(halt) && !leader->manual && !isnan(lead->face) &&
                 lead->face != own->heading && ef_has_trait(lead->activity, EF_CARRIES_OUT_ORDERS);
    own->heading = turns ? lead->face : own->heading;
    if (!any_follows || turns || own->kind != platoon->formation ||
        !(ef_distance(halt, own->halt) < leader->radius)) {
        own->kind = platoon->formation;
        own->halt = halt;
        for (int32_t member = 0; member < platoon->count; member++) {
            own->places[member] = EF_NOWHERE;
        }
    }
    bool marches = ef_is_absent(halt);
    if (marches && !ef_gives_way(leader->agent) &&
        (leader->manual || !ef_is_absent(leader->goal))) {
        wheel(own, leader);
    }
    own->waiting &= any_follows && marches;
    if (any_follows) {
        (marches ? march : form_up)(own, leader, orders);
    }
}

const ef_behavior ef_follow_behavior = {
    {"Following", EF_MOOD_MOVING, "It keeps its place behind its leader.",
     EF_KEEPS_FORMATION | EF_CARRIES_OUT_ORDERS},
    .state = &layout,
    .give_order = give_order,
    .review = review,
};
