#include "crowd/yielding.h"

#include "crowd/navigator.h"
#include "crowd/spots.h"

// These distances are in radii of the agent.
#define AT_HAND 8.0       // An agent in a hurry does not wait for one that is farther off.
#define VERGE 0.25        // A refuge is this much farther from a path than passing needs.
#define MARK_REACH 3.0    // A path passes a mark if it comes this near.
#define SURROUNDINGS 24.0 // Agents within this count in the choice of a refuge.

enum { LONGEST_RING = 64 };

// If the other was backing out from a roadblock, this one must not drive up to that again.
void ef_stop_yielding(ef_agent *agent) {
    ef_learn_roadblocks(agent, ef_is_yielding(agent) ? ef_yields_to(agent) : agent);
    agent->yield.to = agent->waits_for = -1;
    agent->goal = EF_NOWHERE;
    ef_drop_path(agent);
}

bool ef_waits_on(const ef_agent *agent, const ef_agent *other) {
    for (int i = 0; i < LONGEST_RING && agent->waits_for >= 0; i++) {
        const ef_agent *next = ef_agent_at(agent, agent->waits_for);
        if (next == other || !ef_cooperates(next, agent)) {
            return next == other;
        }
        agent = next;
    }
    return false;
}

const ef_agent *ef_head_of_queue(const ef_agent *agent) {
    const ef_agent *head = agent;
    for (int i = 0; i < LONGEST_RING && head->waits_for >= 0 && ef_can_be_asked(head, agent); i++) {
        head = ef_agent_at(head, head->waits_for);
    }
    return head;
}

// The agent whose rank it has: the one that it yields to, or else itself.
static ef_agent *principal_of(ef_agent *agent) {
    return ef_is_yielding(agent) ? ef_yields_to(agent) : agent;
}

static bool outranks(const ef_agent *agent, const ef_agent *other) {
    double lead = agent->promoted_at - other->promoted_at;
    return lead != 0 ? lead > 0 : agent->index < other->index;
}

// What a refuge must keep clear of.
typedef struct {
    const ef_agent *agent, *first, *pusher;
    ef_nearby_agents others;
} surroundings;

// Another convoy is let by as a whole.
static bool goes_first(const surroundings *own, const ef_agent *other) {
    return other == own->first || other == own->pusher ||
           (other->convoy == own->first->convoy && other->convoy != own->agent->convoy &&
            ef_has_goal(other) && !ef_is_yielding(other));
}

static bool is_on_path(const surroundings *own, const ef_agent *other, ef_vec2 point) {
    double verge = ef_lane_between(own->agent, other) + VERGE * own->agent->radius;
    return goes_first(own, other) && ef_polyline_touches(ef_remaining_path(other), point, verge);
}

static ef_spot_kind judge_refuge(const void *context, ef_vec2 point) {
    const surroundings *own = context;
    bool is_taken = false;
    for (size_t i = 0; i < own->others.count; i++) {
        const ef_agent *other = own->others.items[i];
        double lane = ef_lane_between(own->agent, other);
        if (ef_distance_squared(other->position, point) < lane * lane &&
            other->kind != EF_AGENT_DEBRIS && (!ef_has_goal(other) || other->waits_for >= 0)) {
            return EF_SPOT_CROWDED;
        }
        is_taken |= ef_is_yielding(other) &&
                    ef_distance(other->yield.refuge, point) < lane + VERGE / 2 * own->agent->radius;
    }
    for (int32_t i = 0; i < own->first->convoy_size; i++) {
        if (is_on_path(own, ef_agent_at(own->first, own->first->convoy[i]), point)) {
            return EF_SPOT_ON_ROAD;
        }
    }
    if (is_on_path(own, own->pusher, point)) {
        return EF_SPOT_ON_ROAD;
    }
    return is_taken ? EF_SPOT_TAKEN : EF_SPOT_GOOD;
}

static ef_spot find_refuge(const surroundings *own) {
    const ef_agent *agent = own->agent;
    const ef_agent *first = own->first;
    ef_vec2 origin = ef_free_spot(agent, agent->position);
    ef_disc bars[EF_MAX_NEIGHBORS + 2];
    size_t count = 0;
    bars[count++] = (ef_disc){first->position, ef_lane_between(agent, first)};
    // From beyond the place where the first will stop, it might not be able to come back.
    if (ef_has_goal(first)) {
        bars[count++] = (ef_disc){first->goal, ef_lane_between(agent, first)};
    }
    for (size_t i = 0; i < own->others.count; i++) {
        const ef_agent *other = own->others.items[i];
        if (goes_first(own, other) ||
            (other->kind != EF_AGENT_DEBRIS && !ef_can_be_asked(other, agent))) {
            bars[count++] = (ef_disc){other->position, ef_lane_between(agent, other)};
        }
    }
    for (size_t i = 0; i < count; i++) {
        bars[i].radius = ef_min(bars[i].radius, 0.999 * ef_distance(origin, bars[i].center));
    }
    return ef_nearest_spot(agent, origin, (ef_discs){bars, count}, judge_refuge, own);
}

bool ef_yield_to(ef_agent *agent, const ef_agent *first, const ef_agent *pusher,
                 ef_polyline_point meeting) {
    surroundings own = {agent, first, pusher};
    ef_gather_neighbors(agent, SURROUNDINGS * agent->radius, &own.others);
    ef_spot spot = find_refuge(&own);
    if (ef_is_absent(spot.point)) {
        return false;
    }
    // The first must pass both the place where they met and the turning to the refuge.
    ef_polyline_point turning = ef_polyline_passing(ef_remaining_path(first), spot.turning,
                                                    MARK_REACH * agent->radius, (ef_vec2){0, 0});
    ef_polyline_point mark =
        turning.along < EF_INF && turning.along > meeting.along ? turning : meeting;
    ef_forget_roadblocks(agent);
    agent->yield = (ef_yield){first->index, spot.point, spot.is_good, mark.point, mark.direction};
    agent->goal = spot.point;
    agent->waits_for = -1;
    ef_go_straight(agent, spot.point);
    return true;
}

// A yielding agent's mark, and how far the other is from it: 0 if it has passed, or will not.
static ef_polyline_point mark_for(const ef_agent *agent, const ef_agent *other) {
    ef_polyline_point mark = {agent->yield.mark, agent->yield.flow, 0};
    double along = ef_polyline_passing(ef_remaining_path(other), mark.point,
                                       MARK_REACH * agent->radius, mark.direction)
                       .along;
    mark.along = along < EF_INF && !ef_is_yielding(other) ? along : 0;
    return mark;
}

bool ef_make_way(ef_agent *agent, ef_agent *asker) {
    const ef_agent *first = principal_of(asker);
    double beyond = ef_distance(asker->position, agent->position);
    return ef_yield_to(agent, first, asker,
                       first == asker ? ef_polyline_at(ef_remaining_path(asker), beyond)
                                      : mark_for(asker, first));
}

// For an agent that is yielding already, and is in the way where it is or cannot get to its refuge.
static bool change_refuge(ef_agent *agent, const ef_agent *pusher) {
    const ef_agent *first = ef_yields_to(agent);
    return ef_yield_to(agent, first, pusher, mark_for(agent, first));
}

// The agent that it still waits for, or NULL.
static const ef_agent *find_awaited(const ef_agent *agent) {
    const ef_agent *first = ef_yields_to(agent);
    bool is_foreign = first->convoy != agent->convoy;
    // One that steps aside for its own convoy is still to come.
    if (mark_for(agent, first).along > 0 ||
        (is_foreign && ef_is_yielding(first) && ef_yields_to(first)->convoy == first->convoy)) {
        return first;
    }
    for (int32_t i = 0; is_foreign && i < first->convoy_size; i++) {
        const ef_agent *other = ef_agent_at(first, first->convoy[i]);
        if (mark_for(agent, other).along > 0) {
            return other;
        }
    }
    return NULL;
}

void ef_review_yield(ef_agent *agent, const ef_request *request) {
    if (!ef_is_yielding(agent)) {
        return;
    }
    const ef_agent *first = find_awaited(agent);
    if (!first || !ef_cooperates(first, agent) || (request->is_busy && !agent->is_busy) ||
        (request->is_urgent && !ef_has_goal(agent) &&
         ef_distance(agent->position, first->position) > AT_HAND * agent->radius)) {
        ef_stop_yielding(agent);
        return;
    }
    agent->yield.to = first->index;
    if (!agent->yield.is_safe &&
        ef_distance(agent->position, agent->yield.refuge) < 2 * agent->radius &&
        !change_refuge(agent, first)) {
        ef_stop_yielding(agent);
    }
}

bool ef_wait_with_convoy(ef_agent *agent) {
    for (int32_t i = 0; i < agent->convoy_size; i++) {
        const ef_agent *mate = ef_agent_at(agent, agent->convoy[i]);
        const ef_agent *first = ef_yields_to(mate);
        if (first && first->convoy != agent->convoy && mark_for(mate, first).along > 0 &&
            ef_polyline_passing(ef_remaining_path(agent), mate->yield.mark,
                                MARK_REACH * agent->radius, ef_scale(mate->yield.flow, -1))
                    .along < EF_INF &&
            ef_yield_to(agent, first, first, mark_for(mate, first))) {
            return true;
        }
    }
    return false;
}

// An agent with nowhere to yield to must be let out, and its convoy with it.
static void promote(ef_agent *agent, const ef_agent *rival) {
    for (int32_t i = 0; i < agent->convoy_size; i++) {
        ef_agent *mate = ef_agent_at(agent, agent->convoy[i]);
        if (mate == agent || agent->convoy != rival->convoy) {
            mate->promoted_at = agent->crowd->now;
            if (ef_is_yielding(mate) && ef_yields_to(mate)->convoy == rival->convoy) {
                ef_stop_yielding(mate);
            }
        }
    }
}

void ef_seek_other_refuge(ef_agent *agent, const ef_agent *blocker) {
    if (!change_refuge(agent, blocker)) {
        promote(agent, ef_yields_to(agent));
    }
}

// Whether one is making way for the other, or both for the same agent or convoy.
static bool share_a_cause(ef_agent *one, ef_agent *other) {
    const ef_agent *ours = principal_of(one);
    const ef_agent *theirs = principal_of(other);
    return ours == theirs || (ours->convoy == theirs->convoy &&
                              (one->convoy != ours->convoy || other->convoy != ours->convoy));
}

// A ring is broken where an agent waits for one of lower rank, or for one that is yielding to it.
static bool breaks_ring(ef_agent *agent, ef_agent *blocker) {
    return ef_waits_on(blocker, agent) &&
           (ef_is_yielding(agent) || principal_of(blocker) == agent ||
            !outranks(principal_of(blocker), agent));
}

bool ef_negotiate(ef_agent *agent, ef_agent *blocker) {
    bool is_parked = !ef_has_goal(blocker);
    if (!is_parked && !breaks_ring(agent, blocker)) {
        return true;
    }
    // Of two that make way together, neither can be sent off the other's path, only elsewhere.
    bool are_allies = ef_is_yielding(agent) && share_a_cause(agent, blocker);
    if (ef_is_yielding(blocker) && (is_parked || are_allies)
            ? change_refuge(blocker, agent)
            : (is_parked || !are_allies) && ef_make_way(blocker, agent)) {
        return true;
    }
    if (ef_is_yielding(agent) && (is_parked || are_allies)) {
        ef_seek_other_refuge(agent, blocker);
        return true;
    }
    if (is_parked && !ef_is_yielding(blocker)) {
        return false;
    }
    promote(is_parked || share_a_cause(agent, blocker) ? blocker : principal_of(blocker),
            principal_of(agent));
    return !ef_has_goal(blocker) || ef_make_way(agent, blocker);
}
