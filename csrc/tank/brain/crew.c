#include "tank/brain/crew.h"

#include "geometry/terrain.h"
#include "tactics/formation.h"

#define PLATOON(member, type) EF_FIELD(ef_platoon, member, EF_##type)
#define ROUTE(name, member, type) EF_NAMED_FIELD(name, ef_platoon, route.member, EF_##type)

static const ef_field platoon_fields[] = {
    {PLATOON(count, INT), EF_SETTING, 0, EF_PLATOON_SIZE},
    {PLATOON(alpha_count, INT), EF_SETTING, 0, EF_SECTION_SIZE},
    {PLATOON(members, INT), EF_SETTING, EF_TANK_OR_NONE},
    {PLATOON(formation, INT), EF_SETTING, EF_WEDGE, EF_COLUMN},
    {PLATOON(spacing, REAL), EF_SETTING, 0, 1e11},
    {ROUTE("route_first", first, INT), EF_SETTING, 0, 1e8},
    {ROUTE("route_count", count, INT), EF_SETTING, 0, 1e8},
    {ROUTE("patrols", patrols, FLAG), EF_SETTING},
    {PLATOON(post, REAL), EF_SETTING, EF_ANY_PLACE},
    {PLATOON(post_heading, REAL), EF_SETTING, EF_ANY_ANGLE},
    {PLATOON(random, BITS)},
    {PLATOON(leaders, INT), EF_TANK_OR_NONE},
    {PLATOON(deployed_until, REAL)},
    {PLATOON(last_contact, REAL), EF_MAYBE_NAN},
    {ROUTE("next_stop", next, INT), 0, 0, 1e8},
    {ROUTE("arrived", arrived, FLAG)},
    {ROUTE("route_is_checked", is_checked, FLAG)},
    {ROUTE("is_cut_off", is_cut_off, FLAG)},
    {PLATOON(has_news, FLAG)},
    {PLATOON(must_replan, FLAG)},
    {PLATOON(missed_turn, FLAG)},
    {PLATOON(is_recalled, FLAG), .since = 3},
    EF_ORDER_FIELDS(ef_platoon, "roster"),
};

static const ef_field route_fields[] = {
    {"point", EF_REAL, 0, sizeof(ef_vec2), EF_SETTING, EF_ANY_PLACE},
};

#define CREW(member, type) EF_FIELD(ef_crew, member, EF_##type)

static const ef_field crew_fields[] = {
    EF_UNIT_FIELDS(ef_crew, tank., 0, 0),
    {CREW(fired_at, REAL), EF_MAYBE_NAN},
    {CREW(searched_at, REAL), EF_MAYBE_NAN},
    {CREW(present, FLAG)},
    {CREW(manual, FLAG)},
    {CREW(removed, FLAG)},
    {CREW(post, REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
    {CREW(random, BITS)},
    {CREW(is_stuck, FLAG)},
    {CREW(throttle, REAL)},
    {CREW(steer, REAL)},
    {CREW(moved_to, REAL)},
    {CREW(turned_to, REAL)},
    EF_WATCHDOG_FIELDS(ef_crew, motion),
    EF_WATCHDOG_FIELDS(ef_crew, pursuit),
    {CREW(assignment, INT), .labels = ef_behavior_names},
    {CREW(behavior, INT), EF_RECORDED, .labels = ef_behavior_names},
    {CREW(target, INT), EF_RECORDED, EF_TANK_OR_NONE},
    {CREW(goal, REAL), EF_RECORDED | EF_MAYBE_NAN},
    {CREW(claim, REAL), EF_MAYBE_NAN},
};

const ef_layout ef_platoon_layout = EF_LAYOUT("platoons", ef_platoon, platoon_fields);
const ef_layout ef_route_layout = EF_LAYOUT("route", ef_vec2, route_fields);
const ef_layout ef_crew_layout = EF_TANK_LAYOUT("crews", ef_crew, crew_fields);

static const ef_field stance_fields[] = {EF_STANCE_FIELDS("roster")};
static const ef_field priority_fields[] = {EF_PRIORITY_FIELDS("roster")};

const ef_layout ef_stance_layout =
    EF_CHILD_LAYOUT("stances", ef_stance, stance_fields, "platoons", 1);
const ef_layout ef_priority_layout = EF_TANK_LAYOUT("priorities", ef_priority, priority_fields);

const ef_hull_set *ef_brain_hulls(ef_brain *brain) {
    if (brain->hulls_are_current) {
        return &brain->hulls;
    }
    size_t count = brain->crew_count;
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        ef_wide2 facing = ef_wide_direction(ef_load(EF_COLUMN(brain->crews, tank.heading), at));
        for (size_t lane = 0; lane < at.count; lane++) {
            const ef_crew *crew = &brain->crews[at.row + lane];
            ef_hull *hull = &brain->hulls.hulls[at.row + lane];
            hull->shape.center = crew->present ? crew->tank.position : EF_NOWHERE;
            hull->shape.axis = ef_lane2(facing, lane);
            hull->alive = ef_crew_is_alive(crew);
        }
    }
    ef_sort_hulls(&brain->hulls);
    brain->hulls_are_current = true;
    return &brain->hulls;
}

void ef_feel_ground(ef_crew *crew) {
    const ef_world *world = crew->brain->world;
    if (world->terrain.regions && !ef_is_absent(crew->tank.position)) {
        double speed = ef_speed_at(world, crew->tank.position);
        crew->on_this_ground = *crew->built;
        crew->on_this_ground.top_speed *= speed;
        crew->on_this_ground.reverse_speed *= speed;
        crew->design = &crew->on_this_ground;
    }
}

static double distance_from_duty(const ef_platoon *platoon, ef_vec2 point) {
    const ef_brain *brain = platoon->crews[0]->brain;
    int32_t ward = ef_ward_of(&platoon->route);
    if (ward >= 0 && brain->crews[ward].present) {
        return ef_distance(brain->crews[ward].tank.position, point);
    }
    double least = ef_distance_from_road(&platoon->route, brain->waypoints->rows, 2,
                                         ef_xyz(platoon->post), ef_xyz(point));
    for (int32_t member = 0; member < platoon->count; member++) {
        double distance = ef_distance(platoon->crews[member]->post, point);
        least = distance < least ? distance : least;
    }
    return least;
}

bool ef_is_within_chase(const ef_platoon *platoon, ef_vec2 point) {
    return distance_from_duty(platoon, point) <= ef_chase_range(platoon->doctrine);
}
