#include "crowd/navigator.h"

#include "navigation/shortcuts.h"

// A path keeps enough waypoints for partners to see where they would meet it. A replay can index
// only LOGGED of them, so the rest of the path is logged again after that many.
enum { WAYPOINTS = 96, LOGGED = 12, ROADBLOCKS = 8 };
enum { FORESEEN = 6 }; // The most roadblocks that one look round may add.

#define REPLAN_TIME 1.0 // The least seconds between two searches.
#define GOAL_DRIFT 0.3  // A path is kept until its goal moves by this share of the distance left.
#define SHORTCUT_SHARE 0.85 // A road that has opened is taken if it is under this share as long.
#define FORESIGHT 12.0      // A detour avoids the busy partners within this many radii.
#define SHORTCUT_REACH 10.0 // A goal within this many radii is tried directly, whatever the path.

// What is read most comes first, since an arena prefetches only the start of the row.
typedef struct ef_navigator {
    ef_vec2 goal;
    int32_t count, next;
    int32_t waypoint; // `next` among the points last logged, or -1 if it drives straight.
    double beyond;    // The length of the path after its next point.
    double replan_at;
    bool is_doubted;                // The world has changed since the path was planned.
    int32_t roadblocks[ROADBLOCKS]; // Agents that have blocked the road, the latest first.
    ef_vec2 path[WAYPOINTS];
    ef_vec2 roadblock_places[ROADBLOCKS]; // Where each of `roadblocks` stood.
} navigator;

static const ef_field fields[] = {
    {EF_FIELD(navigator, path, EF_REAL)},
    {EF_FIELD(navigator, goal, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(navigator, count, EF_INT), 0, 0, WAYPOINTS},
    {EF_FIELD(navigator, next, EF_INT), 0, 0, WAYPOINTS - 1},
    {EF_FIELD(navigator, waypoint, EF_INT), EF_RECORDED, -1, LOGGED - 1},
    {EF_FIELD(navigator, beyond, EF_REAL)},
    {EF_FIELD(navigator, replan_at, EF_REAL)},
    {EF_FIELD(navigator, is_doubted, EF_FLAG)},
    {EF_FIELD(navigator, roadblocks, EF_INT), EF_AGENT_OR_NONE},
    {EF_FIELD(navigator, roadblock_places, EF_REAL)},
};

const ef_layout ef_navigator_layout = EF_CHILD_LAYOUT("navigators", navigator, fields, "roster", 1);

bool ef_has_path(const ef_agent *agent) {
    return agent->navigator->waypoint >= 0;
}

void ef_drop_path(ef_agent *agent) {
    agent->navigator->waypoint = -1;
}

void ef_doubt_path(ef_agent *agent) {
    agent->navigator->is_doubted = true;
}

void ef_forget_roadblocks(ef_agent *agent) {
    for (int i = 0; i < ROADBLOCKS; i++) {
        agent->navigator->roadblocks[i] = -1;
    }
}

void ef_learn_roadblocks(ef_agent *agent, const ef_agent *partner) {
    for (int i = 0; i < ROADBLOCKS; i++) {
        int32_t roadblock = partner->navigator->roadblocks[i];
        agent->navigator->roadblocks[i] = roadblock == agent->index ? -1 : roadblock;
        agent->navigator->roadblock_places[i] = partner->navigator->roadblock_places[i];
    }
}

// Returns false if it was known already. A full list loses its oldest.
static bool note_roadblock(ef_agent *agent, const ef_agent *roadblock) {
    navigator *own = agent->navigator;
    int slot = ROADBLOCKS - 1;
    for (int i = ROADBLOCKS; i-- > 0;) {
        if (own->roadblocks[i] == roadblock->index) {
            return false;
        }
        slot = own->roadblocks[i] < 0 ? i : slot;
    }
    for (; slot > 0; slot--) {
        own->roadblocks[slot] = own->roadblocks[slot - 1];
        own->roadblock_places[slot] = own->roadblock_places[slot - 1];
    }
    own->roadblocks[0] = roadblock->index;
    own->roadblock_places[0] = roadblock->position;
    return true;
}

// An agent that learnt of these one at a time would turn back from street after street.
static void note_busy_partners(ef_agent *agent) {
    ef_grid_search near = ef_agents_near(agent->crowd, agent->position, FORESIGHT * agent->radius);
    for (int noted = 0; noted < FORESEEN && ef_next_in_grid(&near);) {
        const ef_agent *other = ef_agent_at(agent, near.item);
        noted += other != agent && other->is_busy && ef_cooperates(other, agent) &&
                 note_roadblock(agent, other);
    }
}

ef_polyline ef_remaining_path(const ef_agent *agent) {
    const navigator *own = agent->navigator;
    int32_t count = ef_is_absent(agent->goal) ? 0 : own->count - own->next;
    return (ef_polyline){agent->position, own->path + own->next, count};
}

double ef_remaining_distance(const ef_agent *agent) {
    const navigator *own = agent->navigator;
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `next` is below WAYPOINTS.
    return ef_distance(agent->position, own->path[own->next]) + own->beyond;
}

void ef_go_straight(ef_agent *agent, ef_vec2 goal) {
    navigator *own = agent->navigator;
    own->path[0] = goal;
    own->count = 1;
    own->next = 0;
    own->waypoint = -1;
    own->beyond = 0;
}

// The ends of a path, and the agents that are still thought to block roads between them.
typedef struct {
    ef_agent *agent;
    ef_vec2 origin, goal;
    size_t roadblock_count;
    ef_disc roadblocks[ROADBLOCKS];
} path_request;

static void begin_request(path_request *request, ef_agent *agent, ef_vec2 origin, ef_vec2 goal) {
    navigator *own = agent->navigator;
    request->agent = agent;
    request->origin = origin;
    request->goal = goal;
    request->roadblock_count = 0;
    for (int i = 0; i < ROADBLOCKS; i++) {
        if (own->roadblocks[i] < 0) {
            continue;
        }
        const ef_agent *roadblock = ef_agent_at(agent, own->roadblocks[i]);
        ef_vec2 place = own->roadblock_places[i];
        if (roadblock->kind == EF_AGENT_ABSENT ||
            (ef_regard_of(agent, roadblock) != EF_UNNOTICED &&
             ef_distance(roadblock->position, place) > roadblock->radius)) {
            own->roadblocks[i] = -1;
            continue;
        }
        // Both ends of the path must be outside the disc.
        double room = ef_min(ef_distance(place, origin), ef_distance(place, goal));
        request->roadblocks[request->roadblock_count++] =
            (ef_disc){place, ef_min(ef_lane_between(agent, roadblock), 0.999 * room)};
    }
}

static bool is_open(const path_request *request, ef_vec2 point) {
    return ef_misses_discs((ef_discs){request->roadblocks, request->roadblock_count},
                           request->origin, point) &&
           ef_can_go(request->agent, request->origin, point);
}

static void log_points(const ef_agent *agent) {
    navigator *own = agent->navigator;
    for (int32_t i = 0; own->next + i < own->count; i++) {
        agent->crowd->note_waypoint(agent, own->path[own->next + i], i);
    }
    own->waypoint = 0;
}

static void set_path(const path_request *request, const ef_vec2 *points, size_t count,
                     double beyond) {
    navigator *own = request->agent->navigator;
    own->count = (int32_t)ef_min_size(count, WAYPOINTS);
    for (int32_t i = 0; i < own->count; i++) {
        own->path[i] = points[i];
    }
    own->next = 0;
    own->beyond = beyond;
    own->goal = request->goal;
    own->replan_at = request->agent->crowd->now + REPLAN_TIME;
    log_points(request->agent);
}

// Takes the shortest path to the goal, or to the nearest point that it can reach, unless that is
// `longest` or more.
static bool search(const path_request *request, size_t roadblock_count, double longest) {
    const ef_agent *agent = request->agent;
    agent->crowd->searches_left--;
    ef_vec2 end = ef_free_spot(agent, request->goal);
    if (!ef_are_connected(agent->map, request->origin, end)) {
        end = ef_nearest_reachable(agent->map, request->origin, end);
    }
    ef_vec2 points[WAYPOINTS + 1];
    ef_path path =
        ef_find_detour(agent->map, agent->search, request->origin, end,
                       (ef_discs){request->roadblocks, roadblock_count}, points, WAYPOINTS + 1);
    if (path.length < longest) {
        set_path(request, points + 1, path.count - 1,
                 path.length - ef_distance(points[0], points[1]));
    }
    return path.length < longest;
}

static bool can_join_at(const path_request *request, ef_vec2 point) {
    return is_open(request, point) &&
           ef_needs_no_path(request->agent->crowd->world, request->origin, point, EF_INF);
}

// Sharing a path keeps a platoon in one street, where two are about as short.
static bool join(const path_request *request, const ef_agent *guide) {
    const navigator *other = guide->navigator;
    ef_polyline route = ef_remaining_path(guide);
    if (route.count <= 0 || other->waypoint < 0 || other->is_doubted ||
        guide->map != request->agent->map || request->roadblock_count > 0 ||
        !(ef_distance(other->goal, request->goal) < guide->radius)) {
        return false;
    }
    if (can_join_at(request, route.points[0])) {
        set_path(request, route.points, (size_t)route.count, other->beyond);
        return true;
    }
    // An agent behind the guide can join the path at the guide's current position.
    ef_vec2 points[WAYPOINTS + 1] = {route.start};
    if (ef_dot(ef_sub(route.start, request->origin), guide->travel) <= 0 ||
        !can_join_at(request, route.start)) {
        return false;
    }
    for (int32_t i = 0; i < route.count; i++) {
        points[i + 1] = route.points[i];
    }
    set_path(request, points, (size_t)route.count + 1, ef_remaining_distance(guide));
    return true;
}

static void plan(const path_request *request, const ef_agent *guide) {
    if (!(guide && join(request, guide)) &&
        !(request->roadblock_count > 0 && search(request, request->roadblock_count, EF_INF)) &&
        !search(request, 0, EF_INF)) {
        set_path(request, &request->origin, 1, 0);
    }
}

// After a change to the world: drops a path that is blocked or that stops short of its goal, and
// exchanges one for a much shorter.
static void review_path(const path_request *request) {
    ef_agent *agent = request->agent;
    const navigator *own = agent->navigator;
    ef_vec2 end = own->path[ef_max_size((size_t)own->count, 1) - 1];
    bool is_good =
        own->count == WAYPOINTS || ef_distance(end, ef_free_spot(agent, own->goal)) < agent->radius;
    for (int32_t i = own->next; is_good && i < own->count; i++) {
        is_good = ef_can_go(agent, i > own->next ? own->path[i - 1] : own->path[i], own->path[i]);
    }
    // Over terrain the quickest path need not be the shortest, so the search decides.
    double worthwhile = agent->crowd->world->terrain.regions
                            ? EF_INF
                            : SHORTCUT_SHARE * ef_remaining_distance(agent) - agent->radius;
    if (!is_good) {
        ef_drop_path(agent);
    } else if (ef_distance(request->origin, end) < worthwhile) {
        search(request, request->roadblock_count, worthwhile);
    }
}

static void pass_waypoint(const ef_agent *agent) {
    navigator *own = agent->navigator;
    own->beyond -= ef_distance(own->path[own->next], own->path[own->next + 1]);
    own->next++;
    if (++own->waypoint == LOGGED) {
        log_points(agent);
    }
}

// An agent that has swerved off a road would otherwise crawl along beside it to its next waypoint.
static bool has_quicker_ground_beside(const path_request *request) {
    static const double radii[] = {2, -2, 6, -6};
    const ef_agent *agent = request->agent;
    const ef_world *world = agent->crowd->world;
    ef_vec2 aside = ef_scale(ef_perpendicular(agent->travel), agent->radius);
    double speed = ef_speed_at(world, request->origin);
    for (size_t i = 0; speed < ef_top_ground_speed(world) && i < EF_COUNT_OF(radii); i++) {
        if (ef_speed_at(world, ef_advance(request->origin, aside, radii[i])) > speed) {
            return true;
        }
    }
    return false;
}

// Skips the waypoints that the agent has reached or can cut past. Returns whether it can see the
// next.
static bool advance_waypoint(const path_request *request) {
    const ef_agent *agent = request->agent;
    const navigator *own = agent->navigator;
    bool in_view = false;
    // A stalled agent may have caught on a corner that it cut, so it must reach the waypoint
    // exactly.
    double near = agent->stalled > 0.5 ? agent->margin : agent->radius / 2;
    while (own->next + 1 < own->count &&
           (ef_distance(request->origin, own->path[own->next]) <= near ||
            (is_open(request, own->path[own->next + 1]) &&
             ef_is_shortcut(agent->crowd->world, request->origin, own->path[own->next],
                            own->path[own->next + 1])))) {
        pass_waypoint(agent);
        in_view = true;
    }
    return in_view || agent->crowd->now < own->replan_at ||
           ef_can_go(agent, request->origin, own->path[own->next]);
}

void ef_rejoin_path(ef_agent *agent, ef_vec2 origin, double along) {
    const navigator *own = agent->navigator;
    path_request request;
    begin_request(&request, agent, origin, own->goal);
    int32_t last = own->next;
    along -= ef_distance(origin, own->path[last]);
    for (int32_t i = last + 1; i < own->count && along > 0; i++) {
        last = is_open(&request, own->path[i]) ? i : last;
        along -= ef_distance(own->path[i - 1], own->path[i]);
    }
    while (own->next < last) {
        pass_waypoint(agent);
    }
}

bool ef_plan_detour(ef_agent *agent, const ef_agent *roadblock, ef_vec2 goal) {
    if (!note_roadblock(agent, roadblock)) {
        return false; // The current path already tried to avoid this agent.
    }
    note_busy_partners(agent);
    path_request request;
    begin_request(&request, agent, ef_free_spot(agent, agent->position), goal);
    return search(&request, request.roadblock_count, EF_INF);
}

ef_leg ef_next_leg(ef_agent *agent, ef_vec2 goal, const ef_agent *guide) {
    navigator *own = agent->navigator;
    ef_vec2 origin = ef_free_spot(agent, agent->position);
    path_request request;
    begin_request(&request, agent, origin, goal);
    bool may_search = agent->crowd->searches_left > 0;
    if (own->is_doubted && ef_has_path(agent) && may_search) {
        review_path(&request);
    }
    own->is_doubted &= !may_search;
    double radius = agent->radius;
    double distance = ef_distance(origin, goal);
    double drift = ef_distance(goal, own->goal);
    bool has_path = own->waypoint >= 0;
    bool path_serves = has_path && drift <= ef_max(radius, GOAL_DRIFT * distance);
    if ((!path_serves || distance < SHORTCUT_REACH * radius) && is_open(&request, goal) &&
        ef_needs_no_path(agent->crowd->world, origin, goal, SHORTCUT_REACH * radius)) {
        ef_go_straight(agent, goal);
        return (ef_leg){origin, goal};
    }

    bool on_track = has_path && advance_waypoint(&request);
    bool runs_short = has_path && own->count == WAYPOINTS && own->next > WAYPOINTS / 2;
    bool at_end = has_path && own->next + 1 >= own->count &&
                  ef_distance(origin, own->path[own->next]) < radius / 3;
    if (at_end && !runs_short && drift < radius) {
        return (ef_leg){origin, EF_NOWHERE};
    }
    if (!may_search && !has_path) {
        ef_go_straight(agent, goal);
        return (ef_leg){origin, goal, true};
    }
    if (may_search && (!has_path || at_end || runs_short ||
                       (agent->crowd->now >= own->replan_at &&
                        (!path_serves || !on_track || has_quicker_ground_beside(&request))))) {
        plan(&request, guide);
        advance_waypoint(&request);
    }
    return (ef_leg){origin, own->path[own->next]};
}
