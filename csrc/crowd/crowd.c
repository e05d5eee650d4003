#include "crowd/crowd.h"

#include "crowd/avoidance.h"
#include "crowd/jams.h"
#include "crowd/navigator.h"
#include "crowd/passages.h"
#include "crowd/yielding.h"
#include "navigation/shortcuts.h"

// These distances are in radii of the agent.
#define STOP_DISTANCE 0.25 // It stops this near to its goal,
#define START_DISTANCE 0.9 // and starts again only when it is this far off.
#define LOOKAHEAD 2.5      // It steers round agents within this.
#define NEAR_ENOUGH 3.0    // Within this, it counts as being at a place.
#define SHORT_MOVE 4.0
#define CROWD 12.0  // The farthest from a goal that is taken that it stops.
#define PACKING 1.5 // A crowd reaches this far, times the root of its number.
#define CREEP 0.025 // The least that it goes in a second, on an exact move.

// These times are in seconds.
#define ARRIVAL_TIME 1.0 // It drives at the speed that would get it there in this time.
#define RETRY_TIME 1.0   // Between looks for a way past an agent that will not move.
#define FOREVER 1e9

bool ef_has_settled(const ef_agent *agent, ef_vec2 goal) {
    return ef_distance(goal, agent->settled_goal) < 1.5 * agent->radius &&
           ef_distance(agent->position, agent->settled_at) < NEAR_ENOUGH * agent->radius;
}

bool ef_is_near_goal(const ef_agent *agent, ef_vec2 goal, double reach) {
    return ef_distance(agent->position, goal) < reach &&
           !(ef_distance(agent->goal, goal) < reach && ef_remaining_distance(agent) > 2 * reach);
}

static ef_motion stand(ef_agent *agent) {
    agent->status = ef_gives_way(agent) ? EF_AGENT_QUEUES : EF_AGENT_STANDS;
    agent->goal = EF_NOWHERE;
    agent->stalled = 0;
    ef_drop_path(agent);
    return (ef_motion){agent->travel};
}

static ef_motion settle(ef_agent *agent, ef_vec2 goal, double seconds) {
    agent->settled_goal = goal;
    agent->settled_at = agent->position;
    agent->retry_at = agent->crowd->now + seconds;
    return stand(agent);
}

void ef_reset_agent(ef_agent *agent) {
    agent->settled_goal = agent->passing_goal = agent->wide_to = EF_NOWHERE;
    agent->waits_for = agent->yield.to = -1;
    agent->backs_off_until = 0;
    agent->in_file = agent->is_exact = agent->is_busy = false;
    ef_forget_roadblocks(agent);
    stand(agent);
}

void ef_note_new_world(ef_agent *agent) {
    agent->retry_at = 0;
    ef_doubt_path(agent);
}

// An agent sees a stranger's speed, but not its goal.
static bool is_parked(const ef_agent *other, const ef_agent *agent) {
    return ef_cooperates(other, agent) ? !ef_has_goal(other) : ef_is_still(other);
}

// Whether waiting for `other` or asking it is of no help. An agent that has stopped behind a
// roadblock is one too, except to those that are going the other way.
static bool is_roadblock(const ef_agent *other, const ef_agent *agent) {
    if (!ef_can_be_asked(other, agent)) {
        return ef_is_still(other) || other->is_exact;
    }
    return !ef_is_absent(other->settled_goal) && other->waits_for >= 0 &&
           !ef_can_be_asked(ef_head_of_queue(other), agent) && !ef_is_yielding(other) &&
           (ef_dot(other->travel, agent->travel) > 0 ||
            ef_distance(other->settled_goal, agent->goal) < NEAR_ENOUGH * agent->radius);
}

// Whether another agent is parked on its goal, and it has come to the edge of the crowd there.
static bool is_crowded_out(const ef_agent *agent, const ef_agent *blocker,
                           const ef_request *request) {
    bool is_taken = false;
    double parked = 0;
    ef_grid_search near = ef_agents_near(agent->crowd, request->goal, CROWD * agent->radius);
    while (ef_next_in_grid(&near)) {
        const ef_agent *other = ef_agent_at(agent, near.item);
        if (other != agent && other->kind != EF_AGENT_DEBRIS &&
            ef_regard_of(agent, other) != EF_UNNOTICED && is_parked(other, agent) &&
            !(ef_cooperates(other, agent) && (ef_is_yielding(other) || other->waits_for >= 0))) {
            is_taken |= ef_distance(other->position, request->goal) < ef_lane_between(agent, other);
            parked++;
        }
    }
    double edge =
        ef_has_path(agent) ? SHORT_MOVE : ef_clamp(PACKING * sqrt(parked), SHORT_MOVE, CROWD);
    // To ask one that has stopped short of the same goal to make way would only swap their places.
    edge = ef_has_settled(blocker, request->goal) ? CROWD : edge;
    return is_taken && ef_remaining_distance(agent) <= edge * agent->radius + request->standoff;
}

// For an agent that can neither drive on nor get round `blocker` where it is. Returns false if it
// can get no nearer to its goal for now.
static bool deal_with(ef_agent *agent, ef_agent *blocker, const ef_request *request) {
    if (ef_loosen_jam(agent, blocker)) {
        agent->waits_for = blocker->index;
        return true;
    }
    if (is_parked(blocker, agent) && !ef_is_yielding(agent) &&
        is_crowded_out(agent, blocker, request)) {
        return false;
    }
    agent->waits_for = blocker->index;
    if (!is_roadblock(blocker, agent) &&
        (!ef_can_be_asked(blocker, agent) || ef_negotiate(agent, blocker))) {
        return true;
    }
    if (ef_is_yielding(agent)) {
        ef_seek_other_refuge(agent, blocker);
        return true;
    }
    bool is_busy_partner = blocker->is_busy && ef_cooperates(blocker, agent);
    if (is_busy_partner && agent->stalled < RETRY_TIME) {
        return true; // It may be about to move on, and to turn back costs more than to wait.
    }
    if (ef_plan_detour(agent, blocker, request->goal)) {
        agent->waits_for = -1;
        agent->stalled = 0;
        agent->passing_goal = EF_NOWHERE;
        return true;
    }
    if (is_busy_partner) {
        return ef_make_way(blocker, agent);
    }
    return !is_roadblock(blocker, agent) && !ef_is_ruled_out(&agent->patience, agent->crowd->now);
}

static ef_motion drive(ef_agent *agent, const ef_request *request, ef_leg leg) {
    double radius = agent->radius;
    double run = ef_distance(agent->position, leg.point) + request->pace * ARRIVAL_TIME;
    double left = ef_remaining_distance(agent) - request->standoff + request->pace * ARRIVAL_TIME;
    double speed =
        ef_min(ef_max(left, radius) / ARRIVAL_TIME, ef_min(request->speed_limit, agent->top_speed));
    double reach = ef_min(ef_min(LOOKAHEAD * radius, left), run + radius);
    ef_gap gap = ef_find_gap(agent, request, leg.origin, speed, reach);
    bool is_yielding = ef_gives_way(agent);
    bool queues = gap.holder && gap.holder->status == EF_AGENT_QUEUES;
    agent->status = is_yielding ? EF_AGENT_MAKES_WAY : (queues ? EF_AGENT_QUEUES : EF_AGENT_DRIVES);
    if (gap.holder && !deal_with(agent, gap.holder, request)) {
        return settle(agent, request->goal, RETRY_TIME);
    }
    return (ef_motion){gap.direction, gap.speed, run, is_yielding && left < SHORT_MOVE * radius,
                       gap.holder != NULL};
}

// An agent that is too near to a wall, or in it, makes for its leg at a slant.
static ef_vec2 direction_of(const ef_agent *agent, ef_leg leg) {
    ef_vec2 aim = ef_lean_from_border(agent->crowd->world, leg.origin, leg.point, agent->radius);
    bool leans = !ef_same_point(aim, leg.point) && ef_can_go(agent, leg.origin, aim);
    ef_vec2 along = ef_normalize(ef_sub(leans ? aim : leg.point, leg.origin));
    if (ef_distance(agent->position, leg.origin) <= 2 * agent->margin) {
        return along;
    }
    double ahead = ef_min(ef_distance(leg.origin, leg.point), agent->radius);
    return ef_normalize(ef_sub(ef_advance(leg.origin, along, ahead), agent->position));
}

static ef_motion take_refuge(ef_agent *agent, const ef_request *request);

static ef_motion travel(ef_agent *agent, const ef_request *request) {
    ef_vec2 goal = request->goal;
    if (ef_has_settled(agent, goal) && agent->crowd->now < agent->retry_at) {
        return stand(agent);
    }
    // Once it leaves for another goal, the one that it settled short of is worth a new try.
    agent->settled_goal = ef_is_absent(goal) ? agent->settled_goal : EF_NOWHERE;
    agent->waits_for = -1;
    double left =
        ef_distance(agent->position, goal) - request->standoff + request->pace * ARRIVAL_TIME;
    if (!(left > (ef_has_goal(agent) ? STOP_DISTANCE : START_DISTANCE) * agent->radius)) {
        ef_forget_roadblocks(agent);
        agent->passing_goal = EF_NOWHERE;
        agent->patience.count *= ef_gives_way(agent);
        return stand(agent);
    }
    ef_leg leg = ef_next_leg(agent, goal, request->guide);
    if (ef_is_absent(leg.point)) {
        return settle(agent, goal, FOREVER);
    }
    agent->goal = goal;
    agent->travel = direction_of(agent, leg);
    if (leg.is_pending) {
        agent->status = EF_AGENT_DRIVES;
        return (ef_motion){agent->travel};
    }
    if (request->takes_turns && !request->is_urgent && !ef_is_yielding(agent) &&
        ef_wait_for_passage(agent, &request->openings)) {
        agent->status = EF_AGENT_QUEUES;
        agent->stalled = 0;
        return ef_is_yielding(agent) ? take_refuge(agent, request) : (ef_motion){agent->travel};
    }
    return drive(agent, request, leg);
}

static ef_motion take_refuge(ef_agent *agent, const ef_request *request) {
    ef_vec2 refuge = ef_is_yielding(agent) ? agent->yield.refuge : agent->retreat;
    ef_request aside = {refuge, .speed_limit = EF_INF, .course = request->course,
                        .follows = request->follows, .following = request->following};
    return travel(agent, &aside);
}

static ef_motion move_exactly(ef_agent *agent, ef_vec2 goal) {
    double distance = ef_distance(agent->position, goal);
    agent->status = EF_AGENT_DRIVES;
    agent->waits_for = -1;
    agent->goal = goal;
    agent->travel = ef_normalize(ef_sub(goal, agent->position));
    ef_go_straight(agent, goal);
    double speed = 2 * distance / ARRIVAL_TIME + CREEP * agent->radius;
    return (ef_motion){agent->travel, speed, distance};
}

ef_motion ef_move_agent(ef_agent *agent, const ef_request *request) {
    // A path to the guide's goal and one to a slot are no use for each other.
    if (agent->in_file != (request->guide != NULL) && !ef_is_yielding(agent)) {
        ef_drop_path(agent);
    }
    agent->in_file = request->guide != NULL;
    agent->has_slot = request->has_slot;
    ef_review_yield(agent, request);
    agent->is_busy = request->is_busy;
    agent->backs_off_until = request->is_busy ? 0 : agent->backs_off_until;
    agent->is_exact = request->is_exact && !ef_gives_way(agent);
    if (agent->top_speed == 0) {
        return stand(agent);
    }
    if (ef_gives_way(agent)) {
        return take_refuge(agent, request);
    }
    return request->is_exact ? move_exactly(agent, request->goal) : travel(agent, request);
}
