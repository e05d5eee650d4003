#include "crowd/avoidance.h"

#include "crowd/navigator.h"
#include "geometry/terrain.h"

// These distances are in radii of the agent.
#define TRAFFIC 12.0
#define NEIGHBORHOOD 6.0
#define AT_HAND 3.0
#define CLOSED_UP 0.75    // It is held up by another when it has no more room than this.
#define LONGEST_PASS 16.0 // How far it may drive round others without getting any nearer.

#define SAME_WAY 0.6   // The least cosine between the paths of a follower and its partner.
#define STALL_TIME 1.0 // If it drives for this many seconds in vain, it is against something.

enum { PASSING_STEPS = 10, LONGEST_CROWD = 64 };

typedef struct {
    ef_agent *agent;
    const ef_request *request;
    ef_vec2 origin;
    ef_nearby_agents others;
} traffic;

bool ef_meets_traffic(const ef_agent *agent) {
    ef_grid_search near = ef_agents_near(agent->crowd, agent->position, TRAFFIC * agent->radius);
    while (ef_next_in_grid(&near)) {
        const ef_agent *other = ef_agent_at(agent, near.item);
        if (other->convoy != agent->convoy && ef_has_goal(other) &&
            ef_dot(other->travel, agent->travel) < SAME_WAY && ef_cooperates(other, agent) &&
            ef_distance(other->position, agent->position) < TRAFFIC * agent->radius) {
            return true;
        }
    }
    return false;
}

// It passes one whose slot is behind its own. Each would otherwise wait for the other.
static bool belongs_in_front(const ef_agent *agent, const ef_agent *other, ef_vec2 direction) {
    return other->has_slot && agent->convoy == other->convoy && !agent->in_file &&
           !other->in_file && ef_dot(ef_sub(agent->goal, other->goal), direction) > agent->radius;
}

static bool is_followed(const traffic *near, const ef_agent *other, ef_vec2 direction) {
    const ef_agent *agent = near->agent;
    return near->request->follows && ef_has_goal(other) &&
           ef_dot(other->travel, direction) > SAME_WAY && ef_cooperates(other, agent) &&
           // Of two that converge side by side, only one is behind.
           ef_dot(ef_sub(other->position, agent->position), ef_add(direction, other->travel)) > 0 &&
           !belongs_in_front(agent, other, direction);
}

// How far it can go before it is too near to the other; infinite if it passes clear.
static double run_before(const ef_agent *agent, const ef_agent *other, ef_vec2 direction) {
    ef_vec2 offset = ef_unrotate(ef_sub(other->position, agent->position), direction);
    double lane = ef_lane_between(agent, other);
    // One that is abeam is not approached, however near it is.
    if (offset.x <= EF_PASSING_ROOM * agent->radius || fabs(offset.y) >= lane) {
        return EF_INF;
    }
    return offset.x - sqrt(lane * lane - offset.y * offset.y);
}

// The nearest that it would run into and does not follow, or NULL. `reach` becomes the run to it.
static ef_agent *find_blocker(const traffic *near, double *reach) {
    const ef_agent *agent = near->agent;
    ef_agent *nearest[2] = {NULL, NULL};
    double runs[2] = {*reach, *reach};
    for (size_t i = 0; i < near->others.count; i++) {
        ef_agent *other = near->others.items[i];
        double run = run_before(agent, other, agent->travel);
        // One that is coming this way halves the room.
        run = ef_dot(other->velocity, agent->travel) < -agent->radius ? run / 2 : run;
        // It may have to drive over debris, which must not hide an agent from it.
        bool is_debris = other->kind == EF_AGENT_DEBRIS;
        if (run < runs[is_debris] && !is_followed(near, other, agent->travel)) {
            nearest[is_debris] = other;
            runs[is_debris] = run;
        }
    }
    *reach = runs[!nearest[0]];
    return nearest[!nearest[0]];
}

// The foremost of those that it is touching, or NULL. One that is astern cannot be in its way.
static ef_agent *find_contact(const traffic *near, ef_vec2 direction) {
    ef_agent *contact = NULL;
    double foremost = -near->agent->radius;
    for (size_t i = 0; i < near->others.count; i++) {
        ef_agent *other = near->others.items[i];
        ef_vec2 offset = ef_sub(other->position, near->agent->position);
        if (ef_length(offset) < ef_lane_between(near->agent, other) &&
            ef_dot(offset, direction) > foremost) {
            foremost = ef_dot(offset, direction);
            contact = other;
        }
    }
    return contact;
}

// Lowers the gap's speed to keep behind the partners that it follows.
static void follow(const traffic *near, ef_gap *gap) {
    const ef_agent *agent = near->agent;
    ef_following_settings settings = near->request->following;
    for (size_t i = 0; i < near->others.count; i++) {
        ef_agent *other = near->others.items[i];
        double run = run_before(agent, other, gap->direction);
        if (run == EF_INF || !is_followed(near, other, gap->direction)) {
            continue;
        }
        settings.lane = ef_lane_between(agent, other);
        double kept = ef_following_speed(agent->position, gap->direction, gap->speed,
                                         other->position, other->velocity, &settings);
        // The discs meet before the rule has matched speeds, so leave room to brake as well.
        kept = ef_min(kept, ef_max(0, ef_dot(other->velocity, gap->direction) + 2 * run));
        gap->holder = kept < gap->speed && kept < agent->radius ? other : gap->holder;
        gap->speed = kept;
    }
}

// The agents to be passed, as discs that its centre keeps out of, and where it rejoins its way.
typedef struct {
    const traffic *near;
    size_t count;
    ef_disc discs[EF_MAX_NEIGHBORS];
    ef_polyline_point target;
} slalom;

static bool is_vacant(const slalom *own, ef_vec2 point) {
    return ef_misses_discs((ef_discs){own->discs, own->count}, point, point);
}

// An agent that is grazing a disc, or is in it, may go on as long as it goes no deeper.
static bool cuts(const slalom *own, ef_disc disc, ef_vec2 from, ef_vec2 to) {
    disc.radius = ef_min(disc.radius, ef_distance(from, disc.center)) -
                  EF_PASSING_ROOM / 4 * own->near->agent->radius;
    return !ef_misses_discs((ef_discs){&disc, 1}, from, to);
}

// The first disc that a line cuts, or NULL.
static const ef_disc *first_cut(const slalom *own, ef_vec2 from, ef_vec2 to) {
    for (size_t i = 0; i < own->count; i++) {
        if (cuts(own, own->discs[i], from, to)) {
            return &own->discs[i];
        }
    }
    return NULL;
}

// A little beyond where the tangent from a point touches a disc. `side` is 1 or -1.
static ef_vec2 round_disc(ef_vec2 from, ef_disc disc, double side) {
    ef_vec2 offset = ef_sub(disc.center, from);
    double sine = ef_min(disc.radius / ef_length(offset), 1);
    double cosine = sqrt(1 - sine * sine);
    ef_vec2 tangent = ef_rotate(ef_normalize(offset), (ef_vec2){cosine, side * sine});
    return ef_advance(from, tangent, cosine * ef_length(offset) + 0.3 * disc.radius);
}

// Walks round the discs from the first, keeping them to one side, until the target is in the
// clear. Returns the cost of the walk, which is infinite if a wall stops it.
static double skirt(const slalom *own, double side, ef_vec2 *direction) {
    const ef_agent *agent = own->near->agent;
    ef_vec2 at = own->near->origin;
    const ef_disc *pivot = &own->discs[0];
    const ef_world *world = agent->crowd->world;
    double cost = 0;
    for (int step = 0; step < PASSING_STEPS; step++) {
        ef_vec2 next = at;
        const ef_disc *cut = pivot;
        for (size_t turns = 0; cut && turns <= own->count; turns++) {
            pivot = cut;
            next = round_disc(at, *pivot, side);
            cut = first_cut(own, at, next);
        }
        if (cut || !ef_can_go(agent, at, next)) {
            break;
        }
        *direction = step == 0 ? ef_normalize(ef_sub(next, at)) : *direction;
        cost += ef_line_cost(world, at, next);
        at = next;
        if (!first_cut(own, at, own->target.point) && ef_can_go(agent, at, own->target.point)) {
            return cost + ef_line_cost(world, at, own->target.point);
        }
    }
    return EF_INF;
}

// The direction that leads round a blocker, and round any others beside it, back to its own path.
// Absent if there is no room on either side, or if its path ends among them.
static ef_vec2 pass(const traffic *near, const ef_agent *blocker) {
    ef_agent *agent = near->agent;
    double radius = agent->radius;
    slalom own;
    own.near = near;
    own.count = 1;
    own.discs[0] = (ef_disc){blocker->position, ef_lane_between(agent, blocker)};
    for (size_t i = 0; i < near->others.count; i++) {
        const ef_agent *other = near->others.items[i];
        // One that is driving off, or is moving and not yet near, will be gone by then.
        bool leaves = ef_dot(other->velocity, agent->travel) > radius ||
                      (ef_length(other->velocity) > radius &&
                       ef_distance(other->position, agent->position) > AT_HAND * radius);
        if (other != blocker && !leaves &&
            (other->kind != EF_AGENT_DEBRIS || blocker->kind == EF_AGENT_DEBRIS)) {
            own.discs[own.count++] = (ef_disc){other->position, ef_lane_between(agent, other)};
        }
    }
    ef_polyline route = ef_remaining_path(agent);
    double along = ef_distance(route.start, blocker->position) + own.discs[0].radius + radius;
    own.target = ef_polyline_at(route, along);
    for (int i = 0;
         i < LONGEST_CROWD && !is_vacant(&own, own.target.point) && own.target.along == along;
         i++) {
        along += radius;
        own.target = ef_polyline_at(route, along);
    }
    if (ef_distance(own.target.point, blocker->position) < radius + blocker->radius) {
        return EF_NOWHERE;
    }
    ef_vec2 best = EF_NOWHERE;
    double least = EF_INF;
    for (int side = 1; side >= -1; side -= 2) {
        ef_vec2 direction = agent->travel;
        double cost = skirt(&own, side, &direction);
        // It does not turn back to get round an agent that is moving.
        if (ef_dot(direction, agent->travel) < 0 && !ef_is_still(blocker)) {
            continue;
        }
        // It keeps to the side that it has turned to. Head on, both take the same side and so pass.
        cost -= radius * (2 * ef_dot(direction, near->request->course) + EF_PASSING_ROOM * side);
        best = cost < least ? direction : best;
        least = ef_min(cost, least);
    }
    if (least < EF_INF) {
        ef_rejoin_path(agent, near->origin, own.target.along);
    }
    return best;
}

// Passing must bring it nearer in the end, or it could circle a crowd for ever.
static bool may_pass(ef_agent *agent) {
    double left = ef_remaining_distance(agent);
    if (!(ef_distance(agent->goal, agent->passing_goal) < agent->radius) ||
        left < agent->least_left - agent->radius / 4) {
        agent->passing_goal = agent->goal;
        agent->least_left = left;
        agent->passed = 0;
    }
    agent->passed += ef_length(agent->velocity) * agent->crowd->interval;
    return agent->passed <= LONGEST_PASS * agent->radius;
}

ef_gap ef_find_gap(ef_agent *agent, const ef_request *request, ef_vec2 origin, double speed,
                   double reach) {
    traffic near;
    near.agent = agent;
    near.request = request;
    near.origin = origin;
    ef_gather_neighbors(agent, NEIGHBORHOOD * agent->radius, &near.others);
    ef_gap gap = {agent->travel, speed};
    ef_agent *blocker = find_blocker(&near, &reach);
    if (blocker) {
        ef_vec2 round = may_pass(agent) ? pass(&near, blocker) : EF_NOWHERE;
        // Debris may be solid. The agent finds out by driving at what it cannot go round.
        if (!ef_is_absent(round)) {
            gap.direction = round;
        } else if (blocker->kind != EF_AGENT_DEBRIS) {
            gap.speed = ef_min(speed, 2 * ef_max(reach - agent->radius / 4, 0));
            gap.holder = reach < CLOSED_UP * agent->radius ? blocker : NULL;
        }
    }
    follow(&near, &gap);
    if (!gap.holder && agent->stalled > STALL_TIME) {
        gap.holder = find_contact(&near, gap.direction);
    }
    return gap;
}
