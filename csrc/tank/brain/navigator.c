#include "tank/brain/navigator.h"

#include "geometry/sight.h"
#include "navigation/shortcuts.h"
#include "tank/brain/perception.h"

// A path keeps enough waypoints for teammates to see where they would meet it. A replay can index
// only LOGGED of them, so the rest of the path is logged again after that many.
enum { WAYPOINTS = 96, LOGGED = 12, ROADBLOCKS = 8 };

#define REPLAN_TIME 1.0 // The least seconds between two searches.
#define GOAL_DRIFT 0.3  // A path is kept until its goal moves by this share of the distance left.
#define SHORTCUT_REACH 10.0 // A goal within this many radii is tried directly, whatever the path.

// What is read most comes first, since an arena prefetches only the start of the row.
typedef struct ef_navigator {
    ef_vec2 goal;
    int32_t count, next;
    int32_t waypoint; // `next` among the points last logged, or -1 if it drives straight.
    double beyond;    // The length of the path after its next point.
    double replan_at;
    int32_t roadblocks[ROADBLOCKS]; // Tanks that have blocked the road, the latest first.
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
    {EF_FIELD(navigator, roadblocks, EF_INT), EF_TANK_OR_NONE},
    {EF_FIELD(navigator, roadblock_places, EF_REAL)},
};

const ef_layout ef_navigator_layout = EF_TANK_LAYOUT("navigators", navigator, fields);

// The clearance is between the tank's own and its paths', so that what passes here can be driven
// and every leg of a path passes.
bool ef_crew_can_drive(const ef_crew *crew, ef_vec2 from, ef_vec2 to) {
    ef_line line = {from, to, crew->radius + ef_path_margin(crew->design) / 2};
    return ef_is_clear(crew->brain->world, line, EF_BLOCKS_MOVEMENT);
}

ef_vec2 ef_crew_origin(const ef_crew *crew) {
    ef_vec2 origin = ef_nearest_free(crew->map, crew->tank.position, EF_INF);
    return ef_is_absent(origin) ? crew->tank.position : origin;
}

bool ef_crew_knows_of(const ef_crew *crew, const ef_crew *other) {
    return !ef_crew_is_enemy(crew, other->index, other->team) || !ef_crew_is_alive(other) ||
           ef_is_watching(crew->platoon->memory, other->index);
}

bool ef_navigator_has_path(const ef_crew *crew) {
    return crew->navigator->waypoint >= 0;
}

void ef_navigator_drop_path(ef_crew *crew) {
    crew->navigator->waypoint = -1;
}

void ef_navigator_forget_roadblocks(ef_crew *crew) {
    for (int i = 0; i < ROADBLOCKS; i++) {
        crew->navigator->roadblocks[i] = -1;
    }
}

ef_polyline ef_remaining_path(const ef_crew *crew) {
    const navigator *own = crew->navigator;
    int32_t count = ef_is_absent(crew->goal) ? 0 : own->count - own->next;
    return (ef_polyline){crew->tank.position, own->path + own->next, count};
}

double ef_remaining_distance(const ef_crew *crew) {
    const navigator *own = crew->navigator;
    return ef_distance(crew->tank.position, own->path[own->next]) + own->beyond;
}

void ef_navigator_go_straight(ef_crew *crew, ef_vec2 goal) {
    navigator *own = crew->navigator;
    own->path[0] = goal;
    own->count = 1;
    own->next = 0;
    own->waypoint = -1;
    own->beyond = 0;
}

// The ends of a path, and the tanks that are still thought to block roads between them.
typedef struct {
    ef_crew *crew;
    ef_vec2 origin, goal;
    size_t roadblock_count;
    ef_disc roadblocks[ROADBLOCKS];
} path_request;

static void begin_request(path_request *request, ef_crew *crew, ef_vec2 origin, ef_vec2 goal) {
    navigator *own = crew->navigator;
    request->crew = crew;
    request->origin = origin;
    request->goal = goal;
    request->roadblock_count = 0;
    for (int i = 0; i < ROADBLOCKS; i++) {
        if (own->roadblocks[i] < 0) {
            continue;
        }
        const ef_crew *roadblock = &crew->brain->crews[own->roadblocks[i]];
        ef_vec2 place = own->roadblock_places[i];
        if (!roadblock->present ||
            (ef_crew_knows_of(crew, roadblock) &&
             ef_distance(roadblock->tank.position, place) > roadblock->radius)) {
            own->roadblocks[i] = -1;
            continue;
        }
        // Both ends of the path must be outside the disc.
        double room = ef_min(ef_distance(place, origin), ef_distance(place, goal));
        request->roadblocks[request->roadblock_count++] =
            (ef_disc){place, ef_min(ef_lane_between(crew, roadblock), 0.999 * room)};
    }
}

static bool is_open(const path_request *request, ef_vec2 point) {
    return ef_misses_discs((ef_discs){request->roadblocks, request->roadblock_count},
                           request->origin, point) &&
           ef_crew_can_drive(request->crew, request->origin, point);
}

static void log_points(const ef_crew *crew) {
    navigator *own = crew->navigator;
    for (int32_t i = 0; own->next + i < own->count; i++) {
        ef_crew_log(crew, EF_NOTE_PATH, -1, own->path[own->next + i], i);
    }
    own->waypoint = 0;
}

static void set_path(const path_request *request, const ef_vec2 *points, size_t count,
                     double beyond) {
    navigator *own = request->crew->navigator;
    own->count = (int32_t)ef_min_size(count, WAYPOINTS);
    for (int32_t i = 0; i < own->count; i++) {
        own->path[i] = points[i];
    }
    own->next = 0;
    own->beyond = beyond;
    own->goal = request->goal;
    own->replan_at = ef_crew_time(request->crew) + REPLAN_TIME;
    log_points(request->crew);
}

static bool search(const path_request *request, size_t roadblock_count) {
    const ef_crew *crew = request->crew;
    ef_vec2 points[WAYPOINTS + 1];
    ef_path path = ef_find_detour(
        crew->map, crew->search, request->origin, ef_nearest_free(crew->map, request->goal, EF_INF),
        (ef_discs){request->roadblocks, roadblock_count}, points, WAYPOINTS + 1);
    if (path.count > 0) {
        set_path(request, points + 1, path.count - 1,
                 path.length - ef_distance(points[0], points[1]));
    }
    return path.count > 0;
}

static bool can_join_at(const path_request *request, ef_vec2 point) {
    return is_open(request, point) &&
           ef_needs_no_path(request->crew->brain->world, request->origin, point, EF_INF);
}

// Sharing a path keeps a platoon in one street, where two are about as short.
static bool join(const path_request *request, const ef_crew *guide) {
    const navigator *other = guide->navigator;
    ef_polyline route = ef_remaining_path(guide);
    if (route.count <= 0 || other->waypoint < 0 || guide->map != request->crew->map ||
        request->roadblock_count > 0 ||
        !(ef_distance(other->goal, request->goal) < guide->radius)) {
        return false;
    }
    if (can_join_at(request, route.points[0])) {
        set_path(request, route.points, (size_t)route.count, other->beyond);
        return true;
    }
    // A tank behind the guide can join the path at the guide's current position.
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

static void plan(const path_request *request, const ef_crew *guide) {
    const ef_crew *crew = request->crew;
    if ((guide && join(request, guide)) ||
        (request->roadblock_count > 0 && search(request, request->roadblock_count)) ||
        search(request, 0)) {
        return;
    }
    // With no path, drive straight at the goal as far as the first obstacle.
    ef_line line = {request->origin, request->goal, ef_path_radius(crew->design)};
    ef_hit hit = ef_raycast(crew->brain->world, line, EF_BLOCKS_MOVEMENT);
    ef_vec2 end = hit.fraction <= 1
                      ? ef_advance(hit.point, hit.normal, ef_path_margin(crew->design))
                      : request->goal;
    set_path(request, &end, 1, 0);
}

static void pass_waypoint(const ef_crew *crew) {
    navigator *own = crew->navigator;
    own->beyond -= ef_distance(own->path[own->next], own->path[own->next + 1]);
    own->next++;
    if (++own->waypoint == LOGGED) {
        log_points(crew);
    }
}

// Skips the waypoints that the tank has reached or can cut past. Returns whether it can see the
// next.
static bool advance_waypoint(const path_request *request) {
    const ef_crew *crew = request->crew;
    const navigator *own = crew->navigator;
    bool in_view = false;
    // A stalled tank may have caught on a corner that it cut, so it must reach the waypoint
    // exactly.
    double near = crew->stalled > 0.5 ? ef_path_margin(crew->design) : crew->radius / 2;
    while (own->next + 1 < own->count &&
           (ef_distance(request->origin, own->path[own->next]) <= near ||
            (is_open(request, own->path[own->next + 1]) &&
             ef_is_shortcut(crew->brain->world, request->origin, own->path[own->next],
                            own->path[own->next + 1])))) {
        pass_waypoint(crew);
        in_view = true;
    }
    return in_view || ef_crew_time(crew) < own->replan_at ||
           ef_crew_can_drive(crew, request->origin, own->path[own->next]);
}

void ef_navigator_rejoin(ef_crew *crew, ef_vec2 origin, double along) {
    const navigator *own = crew->navigator;
    path_request request;
    begin_request(&request, crew, origin, own->goal);
    int32_t last = own->next;
    along -= ef_distance(origin, own->path[last]);
    for (int32_t i = last + 1; i < own->count && along > 0; i++) {
        last = is_open(&request, own->path[i]) ? i : last;
        along -= ef_distance(own->path[i - 1], own->path[i]);
    }
    while (own->next < last) {
        pass_waypoint(crew);
    }
}

bool ef_navigator_go_round(ef_crew *crew, const ef_crew *roadblock, ef_vec2 goal) {
    navigator *own = crew->navigator;
    int slot = ROADBLOCKS - 1;
    for (int i = ROADBLOCKS; i-- > 0;) {
        if (own->roadblocks[i] == roadblock->index) {
            return false; // The current path already tried to avoid this tank.
        }
        slot = own->roadblocks[i] < 0 ? i : slot;
    }
    for (; slot > 0; slot--) {
        own->roadblocks[slot] = own->roadblocks[slot - 1];
        own->roadblock_places[slot] = own->roadblock_places[slot - 1];
    }
    own->roadblocks[0] = roadblock->index;
    own->roadblock_places[0] = roadblock->tank.position;
    path_request request;
    begin_request(&request, crew, ef_crew_origin(crew), goal);
    return search(&request, request.roadblock_count);
}

ef_leg ef_navigator_next_leg(ef_crew *crew, ef_vec2 goal, const ef_crew *guide) {
    const navigator *own = crew->navigator;
    ef_vec2 origin = ef_crew_origin(crew);
    path_request request;
    begin_request(&request, crew, origin, goal);
    double radius = crew->radius;
    double distance = ef_distance(origin, goal);
    double drift = ef_distance(goal, own->goal);
    bool has_path = own->waypoint >= 0;
    bool path_serves = has_path && drift <= ef_max(radius, GOAL_DRIFT * distance);
    if ((!path_serves || distance < SHORTCUT_REACH * radius) && is_open(&request, goal) &&
        ef_needs_no_path(crew->brain->world, origin, goal, SHORTCUT_REACH * radius)) {
        ef_navigator_go_straight(crew, goal);
        return (ef_leg){origin, goal};
    }

    bool on_track = has_path && advance_waypoint(&request);
    bool runs_short = has_path && own->count == WAYPOINTS && own->next > WAYPOINTS / 2;
    bool at_end = has_path && own->next + 1 >= own->count &&
                  ef_distance(origin, own->path[own->next]) < radius / 3;
    if (at_end && !runs_short && drift < radius) {
        return (ef_leg){origin, EF_NOWHERE};
    }
    if (!has_path || at_end || runs_short ||
        (ef_crew_time(crew) >= own->replan_at && !(path_serves && on_track))) {
        plan(&request, guide);
        advance_waypoint(&request);
    }
    return (ef_leg){origin, own->path[own->next]};
}
