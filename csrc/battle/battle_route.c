// Finds a tank the next point to drive at, planning a path only when a straight line will not do.
#include "battle/battle.h"

#define REPLAN_TIME 1.0     // The least seconds between two searches.
#define GOAL_DRIFT 0.3      // A path serves until its goal has moved by this share of the way left.
#define SHORTCUT_REACH 10.0 // In radii: a goal this near is tried directly, whatever the path.

// The clearance is between the tank's own and its paths', so that what passes here can be driven
// and every leg of a path passes.
bool ef_tank_can_drive(const ef_battle *battle, const ef_tank *tank, ef_vec2 from, ef_vec2 to) {
    ef_line line = {from, to, ef_radius_of(battle, tank) + EF_PATH_MARGIN / 2};
    return ef_is_clear(battle->world, line, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
}

ef_vec2 ef_free_origin(const ef_battle *battle, const ef_tank *tank) {
    if (tank->free_run > 1.5 * EF_PATH_MARGIN) {
        return tank->position;
    }
    ef_vec2 origin =
        ef_nearest_free(ef_map_of(battle, tank), tank->position, 2 * ef_radius_of(battle, tank));
    return ef_is_absent(origin) ? tank->position : origin;
}

// With no way there, it drives straight at the goal for as far as it can.
static ef_vec2 dead_end(const ef_battle *battle, const ef_tank *tank, ef_vec2 origin,
                        ef_vec2 goal) {
    ef_line line = {origin, goal, ef_radius_of(battle, tank) + EF_PATH_MARGIN};
    ef_hit hit = ef_raycast(battle->world, line, EF_BLOCKS_MOVEMENT, EF_NO_HULLS);
    return hit.fraction <= 1 ? ef_advance(hit.point, hit.normal, EF_PATH_MARGIN) : goal;
}

static void plan(ef_battle *battle, ef_tank *tank, ef_vec2 origin, ef_vec2 goal) {
    const ef_path_map *map = ef_map_of(battle, tank);
    ef_vec2 points[EF_WAYPOINTS + 1];
    ef_path path = ef_find_path(map, battle->searches[tank->platoon], origin,
                                ef_nearest_free(map, goal, EF_INF), points, EF_WAYPOINTS + 1);
    if (path.count == 0) {
        points[1] = dead_end(battle, tank, origin, goal);
        path.count = 2;
    }
    tank->path_count = (int32_t)ef_min_size(path.count - 1, EF_WAYPOINTS);
    for (int32_t i = 0; i < tank->path_count; i++) {
        tank->path[i] = points[i + 1];
        ef_report(battle, EF_NOTE_PATH, tank, -1, tank->path[i], i);
    }
    tank->waypoint = 0;
    tank->path_goal = goal;
    tank->replan_at = battle->now + REPLAN_TIME;
}

// Skips the waypoints that it has reached or can cut past. Returns whether it can see the next.
static bool advance_waypoint(const ef_battle *battle, ef_tank *tank, ef_vec2 origin) {
    double reached = ef_radius_of(battle, tank) / 2;
    bool in_view = false;
    while (tank->waypoint + 1 < tank->path_count) {
        bool sees_next = ef_tank_can_drive(battle, tank, origin, tank->path[tank->waypoint + 1]);
        if (!sees_next && ef_distance(origin, tank->path[tank->waypoint]) > reached) {
            break;
        }
        tank->waypoint++;
        in_view = true;
    }
    return in_view || battle->now < tank->replan_at ||
           ef_tank_can_drive(battle, tank, origin, tank->path[tank->waypoint]);
}

ef_leg ef_next_leg(ef_battle *battle, ef_tank *tank, ef_vec2 goal) {
    ef_vec2 origin = ef_free_origin(battle, tank);
    double radius = ef_radius_of(battle, tank);
    double distance = ef_distance(origin, goal);
    double drift = ef_distance(goal, tank->path_goal);
    bool has_path = tank->waypoint >= 0;
    bool path_serves = has_path && drift <= ef_max(radius, GOAL_DRIFT * distance);
    if ((!path_serves || distance < SHORTCUT_REACH * radius) &&
        ef_tank_can_drive(battle, tank, origin, goal)) {
        tank->waypoint = -1;
        return (ef_leg){origin, goal, true};
    }

    bool on_track = has_path && advance_waypoint(battle, tank, origin);
    bool at_end = has_path && tank->waypoint + 1 >= tank->path_count &&
                  ef_distance(origin, tank->path[tank->waypoint]) < radius / 3;
    if (at_end && tank->path_count < EF_WAYPOINTS && drift < radius) {
        return (ef_leg){origin, EF_NOWHERE, true};
    }
    if (!has_path || at_end || (battle->now >= tank->replan_at && !(path_serves && on_track))) {
        plan(battle, tank, origin, goal);
        advance_waypoint(battle, tank, origin);
    }
    return (ef_leg){origin, tank->path[tank->waypoint], tank->waypoint + 1 >= tank->path_count};
}
