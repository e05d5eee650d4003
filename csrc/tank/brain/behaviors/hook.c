// Once Alpha has met the enemy, Bravo drives round the stand-off circle to slots on the flank, and
// fights from there. A tank with no slot that it can reach safely, and shoot from, does not go.
#include "tank/brain/behaviors/positions.h"

#include "crowd/navigator.h"
#include "tactics/command.h"
#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"

enum { MOST_CORNERS = 32, MOST_PATHS = 6 };

#define HOOK_STRIDE 0.5 // Radians of the stand-off circle between a hooking tank and its goal.
#define LEAST_FLANK 0.6 // The share of the flank angle that a slot must be round from Alpha.
#define SIDE_STREET 0.8 // The same, for a slot that is off the crescent.
#define FRONTAL 0.25    // The score for an enemy that can face both sections at once.
#define TURN_COST 0.3   // The score lost for each radian from the tank's place in the crescent.
#define RETRY_TIME 10.0 // Seconds for which a tank that has lost its slot fights where it is.
#define REVIEW_TIME 2.5 // Seconds between checks that the slots still serve.

// These distances are shares of the stand-off.
#define KEEP_OUT 0.45 // The tank comes no nearer than this to any enemy.
#define LONGEST_DRIVE 3
#define DRIFT 0.3 // The crescent moves once the enemy has moved this far.

#define TOO_NEAR 0.75 // A slot loses score for each enemy nearer than this.

// The other slots to try: radians farther round the crescent, and shares of the stand-off.
static const double turns[] = {0, 0.3, 0.6, 0.9, -0.3, -0.6};
static const double ranges[] = {1, 1.2, 0.8};
enum { CANDIDATES = EF_COUNT_OF(turns) * EF_COUNT_OF(ranges) };

typedef struct {
    ef_vec2 center;                   // Of the enemy. Absent unless Bravo has been sent round.
    ef_vec2 slots[EF_PLATOON_SIZE];   // Absent for a tank that takes no part.
    ef_vec2 vias[EF_PLATOON_SIZE];    // A waypoint that keeps the tank clear of enemies, or absent.
    double retry_at[EF_PLATOON_SIZE]; // A tank that has lost its slot gets none until then.
    double review_at;
} hook;

static const ef_field fields[] = {
    {EF_FIELD(hook, center, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(hook, slots, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(hook, vias, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(hook, retry_at, EF_REAL)},
    {EF_FIELD(hook, review_at, EF_REAL)},
};

static const ef_layout layout = EF_PLATOON_LAYOUT("hooks", hook, fields);

static ef_vec2 mean_of(const ef_vec2 *points, size_t count) {
    ef_vec2 sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = ef_add(sum, points[i]);
    }
    return ef_scale(sum, 1 / (double)count);
}

static bool keeps_clear(const ef_crew *crew, const ef_threats *threats, ef_vec2 from, ef_vec2 to) {
    // Most enemies are too far off to need the exact test.
    double radius = KEEP_OUT * crew->platoon->doctrine->standoff;
    ef_bounds vicinity = ef_bounds_grow(ef_bounds_between(from, to), 1.01 * radius);
    for (size_t i = 0; i < threats->count; i++) {
        ef_shape danger = ef_make_circle(threats->positions[i], radius);
        if (ef_bounds_contain(vicinity, danger.center) &&
            ef_line_touches(&danger, (ef_line){from, to, 0})) {
            return false;
        }
    }
    return true;
}

// The length of a drive, or infinity if it comes too near to an enemy.
static double safe_drive(const ef_crew *crew, const ef_threats *threats, ef_vec2 from, ef_vec2 to) {
    // A path is costly to find, and none is safe if one of its ends is not.
    if (!keeps_clear(crew, threats, from, from) || !keeps_clear(crew, threats, to, to)) {
        return EF_INF;
    }
    ef_vec2 points[MOST_CORNERS];
    ef_path path = ef_find_path(crew->map, crew->search, from, to, points, MOST_CORNERS);
    bool is_safe = path.count <= MOST_CORNERS;
    for (size_t i = 1; is_safe && i < path.count; i++) {
        is_safe = keeps_clear(crew, threats, points[i - 1], points[i]);
    }
    return is_safe ? path.length : EF_INF;
}

// Whether there is a safe way to the slot: the shortest, or else one by the stand-off circle.
static bool plan_route(hook *own, const ef_crew *crew, const ef_threats *threats, ef_vec2 slot) {
    double standoff = crew->platoon->doctrine->standoff;
    ef_vec2 origin = ef_crew_origin(crew);
    ef_vec2 *via = &own->vias[crew->member];
    *via = EF_NOWHERE;
    if (safe_drive(crew, threats, origin, slot) < LONGEST_DRIVE * standoff) {
        return true;
    }
    ef_vec2 outward =
        ef_add(ef_normalize(ef_sub(origin, own->center)), ef_normalize(ef_sub(slot, own->center)));
    *via = ef_nearest_free(crew->map, ef_advance(own->center, ef_normalize(outward), standoff),
                           standoff / 3);
    double first = ef_is_absent(*via) ? EF_INF : safe_drive(crew, threats, origin, *via);
    return first + ef_distance(*via, slot) < LONGEST_DRIVE * standoff &&
           first + safe_drive(crew, threats, *via, slot) < LONGEST_DRIVE * standoff;
}

// Whether the tank could shoot this enemy from a spot, with no other enemy in the way.
static bool can_shoot(const ef_threats *enemies, size_t index, const ef_crew *crew, ef_vec2 spot) {
    ef_line line = {spot, enemies->positions[index], 0};
    if (!(ef_distance(spot, line.end) <
          ef_min(crew->design->gun_range, crew->design->sight_range))) {
        return false;
    }
    for (size_t i = 0; i < enemies->count; i++) {
        if (i != index && ef_is_beside(line, enemies->positions[i], 0.7 * crew->radius)) {
            return false;
        }
    }
    return ef_has_line_of_fire(crew, spot, line.end);
}

static bool still_serves(const ef_situation *situation, const ef_crew *crew, ef_vec2 slot) {
    for (size_t i = 0; i < situation->watched.count; i++) {
        if (can_shoot(&situation->watched, i, crew, slot)) {
            return keeps_clear(crew, &situation->threats, slot, slot);
        }
    }
    return false;
}

// Scores a slot. A hook aims to catch enemies between two sections, so that they cannot face both.
// Each enemy so caught scores 1, and each other one in the line of fire a little. A slot with too
// little to shoot at scores minus infinity.
static double score_slot(const ef_situation *situation, const ef_crew *crew, ef_vec2 slot,
                         ef_vec2 anvil) {
    const ef_threats *enemies = &situation->watched;
    double caught = 0;
    double too_near = 0;
    for (size_t i = 0; i < enemies->count; i++) {
        ef_vec2 enemy = enemies->positions[i];
        if (can_shoot(enemies, i, crew, slot)) {
            caught += ef_dot(ef_sub(anvil, enemy), ef_sub(slot, enemy)) <= 0 ? 1 : FRONTAL;
        }
        too_near += ef_distance(slot, enemy) < TOO_NEAR * crew->platoon->doctrine->standoff;
    }
    return caught >= ef_min(1, FRONTAL * (double)enemies->count) ? caught - too_near : -EF_INF;
}

static bool is_crowded(const hook *own, const ef_crew *crew, ef_vec2 slot) {
    double room = ef_max(crew->platoon->doctrine->separation, 2 * crew->radius);
    for (int32_t member = 0; member < crew->platoon->count; member++) {
        if (member != crew->member && ef_distance(own->slots[member], slot) < room) {
            return true;
        }
    }
    return false;
}

// Returns the tank's place in the crescent, unless a spot nearby scores a whole point more. The
// result is absent if no slot will do.
static ef_vec2 find_slot(hook *own, const ef_situation *situation, const ef_crew *crew,
                         ef_vec2 place, ef_vec2 anvil) {
    ef_vec2 offset = ef_sub(place, own->center);
    ef_vec2 front = ef_normalize(ef_sub(anvil, own->center));
    double side = ef_cross(front, offset) < 0 ? -1 : 1;
    double least_flank = ef_direction(LEAST_FLANK * crew->platoon->doctrine->flank_angle).x;
    ef_vec2 slots[CANDIDATES];
    double scores[CANDIDATES];
    for (size_t i = 0; i < CANDIDATES; i++) {
        double turn = turns[i / EF_COUNT_OF(ranges)];
        ef_vec2 outward = ef_rotate(offset, ef_direction(side * turn));
        ef_vec2 slot = slots[i] = ef_advance(own->center, outward, ranges[i % EF_COUNT_OF(ranges)]);
        bool fits = ef_dot(ef_normalize(outward), front) <= least_flank &&
                    !is_crowded(own, crew, slot) &&
                    !ef_is_blocked(crew->brain->world, slot, ef_path_radius(crew->design),
                                   EF_BLOCKS_MOVEMENT) &&
                    keeps_clear(crew, &situation->threats, slot, slot);
        scores[i] =
            fits ? score_slot(situation, crew, slot, anvil) + (i == 0) - TURN_COST * fabs(turn)
                 : -EF_INF;
    }
    for (int paths = 0; paths < MOST_PATHS; paths++) {
        size_t best = 0;
        for (size_t i = 1; i < CANDIDATES; i++) {
            best = scores[i] > scores[best] ? i : best;
        }
        if (scores[best] == -EF_INF) {
            break;
        }
        if (plan_route(own, crew, &situation->threats, slots[best])) {
            return slots[best];
        }
        scores[best] = -EF_INF;
    }
    return EF_NOWHERE;
}

// Among buildings the crescent has no line of fire. A split platoon outnumbers its enemy, so it can
// afford to come from the side at any range.
static ef_vec2 find_side_street(hook *own, const ef_situation *situation, ef_crew *crew,
                                ef_vec2 anvil) {
    const ef_doctrine *doctrine = crew->platoon->doctrine;
    ef_claims claims;
    ef_find_claims(&claims, crew, ef_nearest_threat(&situation->watched, own->center));
    double farthest = ef_longest_shot(crew);
    ef_spot_wishes wishes = {
        1.1 * KEEP_OUT * doctrine->standoff, ef_min(doctrine->standoff, farthest), farthest,
        ef_normalize(ef_sub(anvil, claims.enemy)), SIDE_STREET * doctrine->flank_angle};
    ef_vec2 slot = ef_find_firing_spot(&claims, crew, wishes);
    return !ef_is_absent(slot) && !is_crowded(own, crew, slot) &&
                   plan_route(own, crew, &situation->threats, slot)
               ? slot
               : EF_NOWHERE;
}

// Lays the crescent round the enemy as it is now, and gives a slot to each tank that `needs` one.
static void assign_slots(hook *own, const ef_situation *situation, const bool *needs) {
    const ef_platoon *platoon = situation->leader->platoon;
    ef_vec2 positions[2][EF_PLATOON_SIZE] = {0};
    size_t counts[2] = {0, 0};
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        if (ef_crew_is_alive(crew)) {
            positions[situation->flanks[member]][counts[situation->flanks[member]]++] =
                crew->tank.position;
        }
    }
    const ef_doctrine *doctrine = platoon->doctrine;
    ef_crescent_settings settings = {
        doctrine->standoff, doctrine->flank_angle, doctrine->slot_angle, doctrine->separation,
        ef_bounds_grow(situation->leader->brain->world->bounds, -2 * situation->leader->radius)};
    ef_vec2 anvil = mean_of(positions[EF_ALPHA], counts[EF_ALPHA]);
    ef_vec2 places[EF_PLATOON_SIZE] = {0};
    own->center = mean_of(situation->watched.positions, situation->watched.count);
    ef_flank_crescent(own->center, anvil, mean_of(positions[EF_BRAVO], counts[EF_BRAVO]),
                      counts[EF_BRAVO], &settings, places);
    size_t rank = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        if (!situation->flanks[member] || !ef_crew_is_alive(crew)) {
            continue;
        }
        ef_vec2 place = places[rank++];
        if (needs[member]) {
            bool can_go = !ef_is_absent(place) && !crew->manual && ef_crew_can_move(crew) &&
                          ef_crew_is_armed(crew);
            ef_vec2 slot = can_go ? find_slot(own, situation, crew, place, anvil) : EF_NOWHERE;
            bool improvises = can_go && ef_is_absent(slot) && crew->section == EF_ALPHA;
            own->slots[member] = improvises ? find_side_street(own, situation, crew, anvil) : slot;
        }
    }
}

static void begin(hook *own, const ef_situation *situation) {
    const ef_platoon *platoon = situation->leader->platoon;
    bool needs[EF_PLATOON_SIZE];
    memset(needs, true, sizeof needs);
    assign_slots(own, situation, needs);
    for (int32_t member = 0; member < platoon->count; member++) {
        if (!ef_is_absent(own->slots[member])) {
            ef_crew_log(platoon->crews[member], EF_BEGAN_HOOK, -1, own->slots[member], 0);
        }
    }
}

// The crescent follows the enemy, but a tank with a shot at an engine stays in its slot. One that
// had no slot tries again.
static void follow_enemy(hook *own, const ef_situation *situation) {
    const ef_platoon *platoon = situation->leader->platoon;
    ef_vec2 center = mean_of(situation->watched.positions, situation->watched.count);
    bool has_moved = ef_distance(center, own->center) > DRIFT * platoon->doctrine->standoff;
    bool needs[EF_PLATOON_SIZE] = {0};
    bool any = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        ef_vec2 slot = own->slots[member];
        bool is_firing = crew->assignment == EF_FLANKING && ef_gunner_has_engine_shot(crew);
        needs[member] =
            !ef_is_absent(slot) && !is_firing &&
            (has_moved || crew->assignment == EF_FLANKING || !still_serves(situation, crew, slot));
        needs[member] |= ef_is_absent(slot) && situation->flanks[member] &&
                         ef_crew_time(crew) >= own->retry_at[member] &&
                         (crew->assignment == EF_ATTACKING || crew->assignment == EF_PINNED);
        any |= needs[member];
    }
    if (any) {
        assign_slots(own, situation, needs);
    }
}

// The next point on the way round. Among obstacles the circle cannot be driven, and a path does
// better.
static ef_vec2 next_goal(hook *own, const ef_crew *crew, const ef_threats *threats) {
    ef_vec2 at = crew->tank.position;
    ef_vec2 slot = own->slots[crew->member];
    ef_vec2 *via = &own->vias[crew->member];
    if (ef_distance(at, *via) < 3 * crew->radius || ef_driver_has_settled(crew, *via)) {
        *via = EF_NOWHERE;
    }
    if (!ef_is_absent(*via)) {
        return *via;
    }
    double slot_bearing = ef_bearing(own->center, slot);
    double next = ef_turn_toward(ef_bearing(own->center, at), slot_bearing, HOOK_STRIDE);
    ef_vec2 point = ef_advance(own->center, ef_direction(next), ef_distance(own->center, slot));
    // Swing wide of an enemy that has come out toward the circle.
    ef_vec2 nearest = ef_nearest_threat(threats, point);
    double room = TOO_NEAR * crew->platoon->doctrine->standoff;
    point = ef_advance(point, ef_direction(next), ef_max(room - ef_distance(point, nearest), 0));
    bool drives_round = next != slot_bearing && !ef_has_path(crew->agent) &&
                        ef_crew_can_drive(crew, at, point) && keeps_clear(crew, threats, at, point);
    return drives_round ? point : slot;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    hook *own = state;
    ef_vec2 at = crew->tank.position;
    ef_vec2 slot = own->slots[crew->member];
    // The tank gives up if the enemy comes to meet it, or its route proves to be blocked.
    if (ef_is_absent(slot) || !situation->is_deployed ||
        !keeps_clear(crew, &situation->watched, at, at) ||
        (crew->agent->stalled > EF_LEEWAY && !ef_gives_way(crew->agent))) {
        return false;
    }
    if (ef_distance(at, slot) < crew->radius || ef_driver_has_settled(crew, slot)) {
        *order =
            ef_order_to_stand(EF_FLANKING, ef_gunner_fighting_heading(crew, &situation->threats));
        order->claim = at;
        return !crew->skill->dodge && crew->gunner->shotless < EF_LEEWAY;
    }
    *order = ef_order_to_drive(EF_HOOKING, next_goal(own, crew, &situation->threats));
    order->claim = slot;
    return true;
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    hook *own = state;
    const ef_platoon *platoon = situation->leader->platoon;
    double now = ef_crew_time(situation->leader);
    for (int32_t member = 0; member < platoon->count; member++) {
        if (!ef_has_trait(orders[member].activity, EF_FLANKS)) {
            own->slots[member] = EF_NOWHERE;
        } else {
            own->retry_at[member] = now + RETRY_TIME;
        }
    }
    own->center = situation->is_deployed ? own->center : EF_NOWHERE;
    bool has_flankers = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        has_flankers |= situation->flanks[member] && ef_crew_is_alive(platoon->crews[member]);
    }
    if (!platoon->tactics->hook || !has_flankers || situation->watched.count == 0) {
        return;
    }
    if (ef_is_absent(own->center) && situation->has_met_enemy) {
        begin(own, situation);
        own->review_at = now + REVIEW_TIME;
    } else if (!ef_is_absent(own->center) && now >= own->review_at) {
        follow_enemy(own, situation);
        own->review_at = now + REVIEW_TIME;
    }
}

const ef_behavior ef_hook_behavior = {
    {"Hooking", EF_MOOD_FIGHTING, "Alpha is pinned, so Bravo drives round the enemy's side.",
     EF_FLANKS | EF_PURSUES},
    .state = &layout,
    .give_order = give_order,
    .review = review,
};

const ef_behavior ef_flank_behavior = {
    {"On the flank", EF_MOOD_FIGHTING, "It has reached its slot, and fires at the enemy's side.",
     EF_FLANKS | EF_HOLDS_GROUND},
};
