#include "brain/navigator.h"

#include "geometry/sight.h"

enum { WAYPOINTS = 12 };

#define REPLAN_TIME 1.0     // The least seconds between two searches.
#define GOAL_DRIFT 0.3      // A path serves until its goal has moved by this share of the way left.
#define SHORTCUT_REACH 10.0 // A goal within this many radii is tried directly, whatever the path.

typedef struct ef_navigator {
    ef_vec2 path[WAYPOINTS], goal;
    int32_t count, waypoint; // With a waypoint of -1 it drives straight at the goal.
    double replan_at;
} navigator;

static const ef_field fields[] = {
    {EF_FIELD(navigator, path, EF_REAL)},
    {EF_FIELD(navigator, goal, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(navigator, count, EF_INT), 0, 0, WAYPOINTS},
    {EF_FIELD(navigator, waypoint, EF_INT), EF_RECORDED, -1, WAYPOINTS - 1},
    {EF_FIELD(navigator, replan_at, EF_REAL)},
};

const ef_layout ef_navigator_layout = EF_TANK_LAYOUT("navigators", navigator, fields);

// The clearance is between the tank's own and its paths', so that what passes here can be driven
// and every leg of a path passes.
bool ef_crew_can_drive(const ef_crew *crew, ef_vec2 from, ef_vec2 to) {
    ef_line line = {from, to, crew->radius + ef_path_margin(crew->design) / 2};
    return ef_is_clear(crew->brain->world, line, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
}

ef_vec2 ef_crew_origin(const ef_crew *crew) {
    ef_vec2 origin = ef_nearest_free(crew->map, crew->tank.position, EF_INF);
    return ef_is_absent(origin) ? crew->tank.position : origin;
}

bool ef_navigator_has_path(const ef_crew *crew) {
    return crew->navigator->waypoint >= 0;
}

void ef_navigator_drop_path(ef_crew *crew) {
    crew->navigator->waypoint = -1;
}

// With no way there, it drives straight at the goal for as far as it can.
static ef_vec2 dead_end(const ef_crew *crew, ef_vec2 origin, ef_vec2 goal) {
    ef_line line = {origin, goal, ef_path_radius(crew->design)};
    ef_hit hit = ef_raycast(crew->brain->world, line, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
    return hit.fraction <= 1 ? ef_advance(hit.point, hit.normal, ef_path_margin(crew->design))
                             : goal;
}

static void plan(ef_crew *crew, ef_vec2 origin, ef_vec2 goal) {
    navigator *own = crew->navigator;
    ef_vec2 points[WAYPOINTS + 1];
    ef_path path = ef_find_path(crew->map, crew->search, origin,
                                ef_nearest_free(crew->map, goal, EF_INF), points, WAYPOINTS + 1);
    if (path.count == 0) {
        points[1] = dead_end(crew, origin, goal);
        path.count = 2;
    }
    own->count = (int32_t)ef_min_size(path.count - 1, WAYPOINTS);
    for (int32_t i = 0; i < own->count; i++) {
        own->path[i] = points[i + 1];
        ef_crew_log(crew, EF_NOTE_PATH, -1, own->path[i], i);
    }
    own->waypoint = 0;
    own->goal = goal;
    own->replan_at = ef_crew_time(crew) + REPLAN_TIME;
}

// Skips the waypoints that it has reached or can cut past. Returns whether it can see the next.
static bool advance_waypoint(ef_crew *crew, ef_vec2 origin) {
    navigator *own = crew->navigator;
    bool in_view = false;
    while (own->waypoint + 1 < own->count) {
        bool sees_next = ef_crew_can_drive(crew, origin, own->path[own->waypoint + 1]);
        if (!sees_next && ef_distance(origin, own->path[own->waypoint]) > crew->radius / 2) {
            break;
        }
        own->waypoint++;
        in_view = true;
    }
    return in_view || ef_crew_time(crew) < own->replan_at ||
           ef_crew_can_drive(crew, origin, own->path[own->waypoint]);
}

ef_leg ef_navigator_next_leg(ef_crew *crew, ef_vec2 goal) {
    navigator *own = crew->navigator;
    ef_vec2 origin = ef_crew_origin(crew);
    double radius = crew->radius;
    double distance = ef_distance(origin, goal);
    double drift = ef_distance(goal, own->goal);
    bool has_path = own->waypoint >= 0;
    bool path_serves = has_path && drift <= ef_max(radius, GOAL_DRIFT * distance);
    if ((!path_serves || distance < SHORTCUT_REACH * radius) &&
        ef_crew_can_drive(crew, origin, goal)) {
        own->waypoint = -1;
        return (ef_leg){origin, goal, true};
    }

    bool on_track = has_path && advance_waypoint(crew, origin);
    bool at_end = has_path && own->waypoint + 1 >= own->count &&
                  ef_distance(origin, own->path[own->waypoint]) < radius / 3;
    if (at_end && own->count < WAYPOINTS && drift < radius) {
        return (ef_leg){origin, EF_NOWHERE, true};
    }
    if (!has_path || at_end ||
        (ef_crew_time(crew) >= own->replan_at && !(path_serves && on_track))) {
        plan(crew, origin, goal);
        advance_waypoint(crew, origin);
    }
    return (ef_leg){origin, own->path[own->waypoint], own->waypoint + 1 >= own->count};
}
