#include "tank/brain/yielding.h"

#include "tank/brain/narrows.h"
#include "tank/brain/navigator.h"
#include "tank/brain/spots.h"

// These distances are in radii of the tank.
#define AT_HAND 8.0 // A tank that is farther off is not waited for in a fight.
#define VERGE 0.5   // A refuge is this much farther from a way than passing needs.

enum { MOST_CLAIMS = 48, LONGEST_RING = 64 };

typedef struct ef_yielding {
    int32_t yields_to;
    ef_vec2 refuge;
    bool is_safe; // Otherwise the refuge is only a stage of a long retreat.
    // The other must pass both the place where they met and the turning to the refuge.
    ef_vec2 marks[2], flows[2];
    double cornered_at; // When it last had nowhere to yield to. The latest outranks all others.
} yielding;

static const ef_field fields[] = {
    {EF_FIELD(yielding, yields_to, EF_INT), EF_TANK_OR_NONE},
    {EF_FIELD(yielding, refuge, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(yielding, is_safe, EF_FLAG)},
    {EF_FIELD(yielding, marks, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(yielding, flows, EF_REAL), 0, EF_UNIT_LENGTH},
    {EF_FIELD(yielding, cornered_at, EF_REAL)},
};

const ef_layout ef_yielding_layout = EF_TANK_LAYOUT("yielding", yielding, fields);

ef_crew *ef_yields_to(const ef_crew *crew) {
    int32_t other = crew->yielding->yields_to;
    return other < 0 ? NULL : &crew->brain->crews[other];
}

void ef_stop_yielding(ef_crew *crew) {
    if (ef_is_yielding(crew)) {
        crew->yielding->yields_to = -1;
        crew->waits_for = -1;
        ef_navigator_drop_path(crew);
        ef_navigator_forget_roadblocks(crew);
    }
}

// Whether any tank of `other` is yielding to one of `platoon`.
static bool is_waited_for(const ef_platoon *platoon, const ef_platoon *other) {
    for (int32_t member = 0; member < other->count; member++) {
        const ef_crew *first = ef_yields_to(other->crews[member]);
        if (first && first->platoon == platoon) {
            return true;
        }
    }
    return false;
}

bool ef_holds_its_ground(const ef_crew *crew) {
    return ef_has_trait(crew->assignment, EF_HOLDS_GROUND) ||
           (ef_has_trait(crew->assignment, EF_HOLDS_GROUND_AT_REST) && ef_is_absent(crew->goal) &&
            crew->waits_for < 0 && !ef_is_yielding(crew));
}

bool ef_can_be_asked(const ef_crew *crew, const ef_crew *asker) {
    return ef_crew_is_friend(crew, asker->team) && ef_crew_is_alive(crew) && !crew->manual &&
           ef_crew_can_move(crew) && !ef_holds_its_ground(crew);
}

bool ef_waits_on(const ef_crew *crew, const ef_crew *other) {
    int32_t team = crew->team;
    for (int i = 0; i < LONGEST_RING && crew->waits_for >= 0 && ef_crew_is_friend(crew, team);
         i++) {
        crew = &crew->brain->crews[crew->waits_for];
        if (crew == other) {
            return true;
        }
    }
    return false;
}

// The tank whose rank it has: the one that it yields to, or else itself.
static ef_crew *principal_of(ef_crew *crew) {
    return ef_is_yielding(crew) ? ef_yields_to(crew) : crew;
}

// Within a platoon, the one that is really ahead goes first.
static bool outranks(const ef_crew *crew, const ef_crew *other) {
    double lead = crew->yielding->cornered_at - other->yielding->cornered_at;
    if (lead == 0 && crew->platoon == other->platoon && crew->in_file && other->in_file) {
        lead = ef_remaining_distance(other) - ef_remaining_distance(crew);
    }
    return lead != 0 ? lead > 0 : crew->index < other->index;
}

// What a refuge must keep clear of.
typedef struct {
    const ef_crew *crew;
    size_t way_count, bar_count, claim_count, crowd_count;
    ef_polyline routes[EF_PLATOON_SIZE + 1];
    double verge;
    ef_disc bars[MOST_CLAIMS];   // Tanks that it cannot drive through.
    ef_disc claims[MOST_CLAIMS]; // Where others stand or are going to.
    ef_disc crowd[MOST_CLAIMS];  // Those that would have to move.
} surroundings;

static bool is_in(const ef_disc *discs, size_t count, ef_vec2 point) {
    return !ef_misses_discs((ef_discs){discs, count}, point, point);
}

static ef_spot_kind judge_refuge(const void *context, ef_vec2 point) {
    const surroundings *own = context;
    if (is_in(own->crowd, own->crowd_count, point)) {
        return EF_SPOT_CROWDED;
    }
    for (size_t i = 0; i < own->way_count; i++) {
        if (ef_polyline_touches(own->routes[i], point, own->verge)) {
            return EF_SPOT_ON_ROAD;
        }
    }
    return is_in(own->claims, own->claim_count, point) ? EF_SPOT_TAKEN : EF_SPOT_GOOD;
}

// A full list keeps the discs that are nearest.
static void note(ef_disc *discs, size_t *count, ef_disc disc, ef_vec2 at) {
    if (*count < MOST_CLAIMS) {
        discs[(*count)++] = disc;
        return;
    }
    for (size_t i = 0; i < MOST_CLAIMS; i++) {
        if (ef_distance_squared(disc.center, at) < ef_distance_squared(discs[i].center, at)) {
            ef_disc farther = discs[i];
            discs[i] = disc;
            disc = farther;
        }
    }
}

static void bar(surroundings *own, ef_vec2 origin, ef_vec2 center, double radius) {
    ef_disc disc = {center, ef_min(radius, 0.999 * ef_distance(origin, center))};
    note(own->bars, &own->bar_count, disc, origin);
    note(own->claims, &own->claim_count, (ef_disc){center, radius}, origin);
}

// Another platoon is let by as a whole. `pusher` is the tank that it must not drive back through.
// With `may_push`, the rest of that platoon may have to move for it.
static ef_spot find_refuge(const ef_crew *crew, const ef_crew *first, const ef_crew *pusher,
                           bool may_push) {
    const ef_brain *brain = crew->brain;
    ef_vec2 origin = ef_crew_origin(crew);
    surroundings own = {crew, .verge = ef_lane_between(crew, first) + VERGE * crew->radius};
    for (const ef_crew *other = brain->crews; other < brain->crews + brain->crew_count; other++) {
        if (other == crew || !ef_crew_is_alive(other) || !ef_crew_knows_of(crew, other)) {
            continue;
        }
        double lane = ef_lane_between(crew, other);
        bool passes = other == first ||
                      (other->platoon == first->platoon && other->platoon != crew->platoon &&
                       !ef_is_absent(other->goal) && !ef_is_yielding(other));
        if (passes || other == pusher) {
            own.routes[own.way_count++] = ef_remaining_path(other);
        }
        if ((passes && !may_push) || other == first || other == pusher ||
            !ef_can_be_asked(other, crew)) {
            bar(&own, origin, other->tank.position, lane);
        } else if (ef_is_absent(other->goal) || other->waits_for >= 0) {
            note(own.crowd, &own.crowd_count, (ef_disc){other->tank.position, lane}, origin);
        }
        if (ef_is_yielding(other) && ef_crew_is_friend(crew, other->team)) {
            ef_disc claim = {other->yielding->refuge, lane + VERGE / 2 * crew->radius};
            note(own.claims, &own.claim_count, claim, origin);
        }
    }
    // From beyond a place in a lane where the other will stop, it could not come back.
    if (!ef_is_absent(first->goal) && ef_is_in_lane(crew, first->goal)) {
        bar(&own, origin, first->goal, ef_lane_between(crew, first));
    }
    return ef_nearest_spot(crew, origin, (ef_discs){own.bars, own.bar_count}, judge_refuge, &own);
}

static void head_for(ef_crew *crew, ef_vec2 refuge, bool is_safe) {
    crew->yielding->refuge = crew->goal = refuge;
    crew->yielding->is_safe = is_safe;
    crew->waits_for = -1;
    ef_navigator_go_straight(crew, refuge);
}

// Returns false, and changes nothing, if it has no refuge.
static bool yield(ef_crew *crew, const ef_crew *first, const ef_crew *pusher,
                  ef_polyline_point meeting) {
    yielding *own = crew->yielding;
    ef_spot spot = find_refuge(crew, first, pusher, false);
    if (ef_is_absent(spot.point) && pusher == first && first->platoon != crew->platoon) {
        spot = find_refuge(crew, first, pusher, true);
    }
    if (ef_is_absent(spot.point)) {
        return false;
    }
    ef_polyline_point turning = ef_polyline_passing(ef_remaining_path(first), spot.turning,
                                                    ef_two_way_width(crew) / 2, (ef_vec2){0, 0});
    own->yields_to = first->index;
    own->marks[0] = meeting.point;
    own->flows[0] = meeting.direction;
    own->marks[1] = turning.point;
    own->flows[1] = turning.direction;
    ef_navigator_forget_roadblocks(crew);
    head_for(crew, spot.point, spot.is_good);
    return true;
}

// The last of a yielding tank's marks that the other has yet to pass. `along` is 0 if there is
// none.
static ef_polyline_point last_mark(const ef_crew *crew, const ef_crew *other) {
    const yielding *own = crew->yielding;
    ef_polyline_point last = {own->marks[0], own->flows[0], 0};
    for (int i = 0; i < 2 && !ef_is_yielding(other); i++) {
        double reach = ef_two_way_width(crew) / 2;
        double along =
            ef_polyline_passing(ef_remaining_path(other), own->marks[i], reach, own->flows[i])
                .along;
        if (along > last.along && along < EF_INF) {
            last = (ef_polyline_point){own->marks[i], own->flows[i], along};
        }
    }
    return last;
}

static bool make_way(ef_crew *crew, ef_crew *asker) {
    const ef_crew *first = principal_of(asker);
    if (first != asker) {
        return yield(crew, first, asker, last_mark(asker, first));
    }
    double beyond = ef_distance(asker->tank.position, crew->tank.position);
    return yield(crew, first, asker, ef_polyline_at(ef_remaining_path(asker), beyond));
}

ef_vec2 ef_review_yield(ef_crew *crew) {
    yielding *own = crew->yielding;
    const ef_crew *first = ef_yields_to(crew);
    if (!first) {
        return EF_NOWHERE;
    }
    const ef_platoon *platoon = first->platoon;
    // One that steps aside for its own platoon is still to come.
    bool waits =
        last_mark(crew, first).along > 0 || (platoon != crew->platoon && ef_is_yielding(first) &&
                                             ef_yields_to(first)->platoon == platoon);
    for (int32_t member = 0; !waits && platoon != crew->platoon && member < platoon->count;
         member++) {
        first = platoon->crews[member];
        waits = last_mark(crew, first).along > 0;
    }
    own->yields_to = first->index;
    bool goes_on =
        !own->is_safe && ef_distance(crew->tank.position, own->refuge) < 2 * crew->radius;
    bool must_fight =
        ef_crew_time(crew) < crew->platoon->deployed_until &&
        ef_distance(crew->tank.position, first->tank.position) > AT_HAND * crew->radius &&
        ef_is_absent(crew->goal);
    if (!waits || must_fight || ef_holds_its_ground(crew) ||
        (goes_on && !yield(crew, first, first, last_mark(crew, first)))) {
        ef_stop_yielding(crew);
        crew->goal = EF_NOWHERE;
        return EF_NOWHERE;
    }
    return own->refuge;
}

// A tank does not push past one of its own platoon that waits for another to come through.
static bool waits_with(ef_crew *crew, const ef_crew *mate) {
    const ef_crew *first = ef_yields_to(mate);
    if (!first || first->platoon == crew->platoon) {
        return false;
    }
    const yielding *own = mate->yielding;
    ef_polyline_point meeting =
        ef_polyline_passing(ef_remaining_path(crew), own->marks[0], ef_two_way_width(crew) / 2,
                            ef_scale(own->flows[0], -1));
    ef_polyline_point last = last_mark(mate, first);
    return meeting.along < EF_INF && last.along > 0 && yield(crew, first, first, last);
}

// The tank of another platoon, if any, that has the stretch ahead for the opposite direction.
static const ef_crew *find_oncoming(const ef_crew *crew, ef_polyline_point *meeting) {
    const ef_brain *brain = crew->brain;
    ef_narrows road;
    if ((brain->platoon_count <= (size_t)brain->simulation->match->team_count &&
         brain->relations->count == 0) ||
        !ef_find_narrows(crew, &road)) {
        return NULL;
    }
    for (const ef_crew *other = brain->crews; other < brain->crews + brain->crew_count; other++) {
        if (!ef_crew_is_friend(crew, other->team) || other->platoon == crew->platoon ||
            ef_is_absent(other->goal) || ef_is_yielding(other)) {
            continue;
        }
        // Behind a platoon that is waiting for this one, only those inside count.
        bool must_be_inside = is_waited_for(crew->platoon, other->platoon);
        if (ef_has_claim(crew, other, &road, must_be_inside, meeting)) {
            return other;
        }
    }
    return NULL;
}

bool ef_yield_to_oncoming(ef_crew *crew) {
    const ef_platoon *platoon = crew->platoon;
    for (int32_t member = 0; member < platoon->count; member++) {
        if (waits_with(crew, platoon->crews[member])) {
            return true;
        }
    }
    ef_polyline_point meeting;
    const ef_crew *first = find_oncoming(crew, &meeting);
    return first && yield(crew, first, first, meeting);
}

static double squared_drive(const ef_crew *crew, ef_vec2 goal) {
    double drive = ef_path_length(crew->map, crew->search, ef_crew_origin(crew),
                                  ef_nearest_free(crew->map, goal, EF_INF));
    return drive * drive;
}

bool ef_should_trade(const ef_crew *one, ef_vec2 goal, const ef_crew *other, ef_vec2 others_goal) {
    return squared_drive(one, others_goal) + squared_drive(other, goal) <
           squared_drive(one, goal) + squared_drive(other, others_goal);
}

static void take_over(ef_crew *crew, yielding plan) {
    plan.cornered_at = crew->yielding->cornered_at;
    *crew->yielding = plan;
    head_for(crew, plan.refuge, plan.is_safe);
}

// Of two that are making way together, the one in front takes the farther refuge.
static bool trade_refuges(ef_crew *crew, ef_crew *other) {
    yielding own = *crew->yielding;
    if (!ef_should_trade(crew, own.refuge, other, other->yielding->refuge)) {
        return false;
    }
    take_over(crew, *other->yielding);
    take_over(other, own);
    return true;
}

// A tank with nowhere to yield to must be let out, and its platoon with it.
static void promote(ef_crew *crew, const ef_crew *rival) {
    const ef_platoon *platoon = crew->platoon;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *mate = platoon->crews[member];
        const ef_crew *first = ef_yields_to(mate);
        if (mate == crew || platoon != rival->platoon) {
            mate->yielding->cornered_at = ef_crew_time(crew);
            if (first && first->platoon == rival->platoon) {
                ef_stop_yielding(mate);
            }
        }
    }
}

// For a tank that is yielding already, and is in the way where it is or cannot get to its refuge.
static bool change_refuge(ef_crew *crew, const ef_crew *other) {
    const ef_crew *first = ef_yields_to(crew);
    return yield(crew, first, other, last_mark(crew, first));
}

static bool move_parked(ef_crew *crew, ef_crew *blocker) {
    if (ef_is_yielding(blocker)) {
        return (ef_is_yielding(crew) && trade_refuges(crew, blocker)) ||
               change_refuge(blocker, crew);
    }
    // One that has just found that it cannot get out is not asked again by a tank that could go
    // elsewhere.
    if (ef_is_yielding(crew) && blocker->yielding->cornered_at > 0 &&
        ef_crew_time(crew) - blocker->yielding->cornered_at < 1.5 * crew->brain->clock->interval) {
        return false;
    }
    if (make_way(blocker, crew)) {
        return true;
    }
    if (!ef_is_yielding(crew) || ef_yields_to(crew) == blocker) {
        return false;
    }
    // It has claimed the only refuge that the blocker can reach, so it gives that up.
    take_over(blocker, *crew->yielding);
    ef_seek_other_refuge(crew, ef_yields_to(crew));
    return true;
}

void ef_seek_other_refuge(ef_crew *crew, ef_crew *blocker) {
    const ef_crew *first = ef_yields_to(crew);
    bool can_push = blocker != first && !ef_is_yielding(blocker) && !ef_is_absent(blocker->goal) &&
                    ef_can_be_asked(blocker, crew);
    if (!change_refuge(crew, blocker) && !(can_push && make_way(blocker, crew))) {
        promote(crew, first);
    }
}

// Whether one is making way for the other, or both for the same tank or platoon.
static bool share_a_cause(ef_crew *one, ef_crew *other) {
    const ef_crew *ours = principal_of(one);
    const ef_crew *theirs = principal_of(other);
    return ours == theirs || (ours->platoon == theirs->platoon &&
                              (one->platoon != ours->platoon || other->platoon != ours->platoon));
}

// Only the first in rank breaks a ring, or they would undo each other's work. It is broken where
// a tank of that rank waits for one of a lower, if there is such a place.
static bool breaks_ring(ef_crew *crew, ef_crew *blocker) {
    if (!ef_is_yielding(crew) && principal_of(blocker) != crew &&
        outranks(principal_of(blocker), crew)) {
        return false;
    }
    for (ef_crew *other = blocker; other != crew; other = &crew->brain->crews[other->waits_for]) {
        if (!share_a_cause(crew, other) &&
            (share_a_cause(crew, blocker) || outranks(principal_of(other), principal_of(crew)))) {
            return false;
        }
    }
    return true;
}

bool ef_negotiate(ef_crew *crew, ef_crew *blocker) {
    bool is_parked = ef_is_absent(blocker->goal);
    if (is_parked ? move_parked(crew, blocker)
                  : !ef_waits_on(blocker, crew) || !breaks_ring(crew, blocker)) {
        return true;
    }
    if (ef_is_yielding(crew) && (is_parked || share_a_cause(crew, blocker))) {
        if (is_parked || !ef_is_yielding(blocker) ||
            !(trade_refuges(crew, blocker) || change_refuge(blocker, crew))) {
            ef_seek_other_refuge(crew, blocker);
        }
        return true;
    }
    if (is_parked && !ef_is_yielding(blocker)) {
        return false;
    }
    if (!is_parked && make_way(blocker, crew)) {
        return true;
    }
    promote(is_parked || share_a_cause(crew, blocker) ? blocker : principal_of(blocker),
            principal_of(crew));
    return ef_is_absent(blocker->goal) || make_way(crew, blocker);
}
