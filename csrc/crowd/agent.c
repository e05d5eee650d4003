#include "crowd/agent.h"

#include "geometry/sight.h"

#define CELL 8.0 // In radii of the largest agent.

#define AGENT(member, type) EF_FIELD(ef_agent, member, EF_##type)
#define YIELD(member, type) EF_NAMED_FIELD("yield_" #member, ef_agent, yield.member, EF_##type)

static const ef_field fields[] = {
    {AGENT(stalled, REAL)},
    {AGENT(goal, REAL), EF_MAYBE_NAN},
    {AGENT(travel, REAL), 0, EF_UNIT_LENGTH},
    {AGENT(waits_for, INT), EF_AGENT_OR_NONE},
    {AGENT(status, INT), 0, EF_AGENT_STANDS, EF_AGENT_MAKES_WAY},
    {AGENT(in_file, FLAG)},
    {AGENT(has_slot, FLAG)},
    {AGENT(is_exact, FLAG)},
    {AGENT(is_busy, FLAG)},
    {YIELD(to, INT), EF_AGENT_OR_NONE},
    {YIELD(refuge, REAL), 0, EF_ANY_PLACE},
    {YIELD(is_safe, FLAG)},
    {YIELD(mark, REAL), EF_MAYBE_NAN},
    {YIELD(flow, REAL), 0, EF_UNIT_LENGTH},
    {AGENT(promoted_at, REAL)},
    {AGENT(jam, REAL), 0, EF_ANY_PLACE},
    {AGENT(retreat, REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
    {AGENT(backs_off_until, REAL)},
    {AGENT(patience.until, REAL)},
    {AGENT(patience.count, INT), 0, 0, INT32_MAX},
    {AGENT(settled_goal, REAL), EF_MAYBE_NAN},
    {AGENT(settled_at, REAL)},
    {AGENT(retry_at, REAL)},
    {AGENT(wide_to, REAL), EF_MAYBE_NAN},
    {AGENT(passing_goal, REAL), EF_MAYBE_NAN},
    {AGENT(least_left, REAL)},
    {AGENT(passed, REAL)},
};

const ef_layout ef_agent_layout = EF_CHILD_LAYOUT("agents", ef_agent, fields, "roster", 1);

// The clearance is between the agent's own and its paths', so that what passes here can be driven
// and every leg of a path passes.
bool ef_can_go(const ef_agent *agent, ef_vec2 from, ef_vec2 to) {
    ef_line line = {from, to, agent->radius + agent->margin / 2};
    return ef_is_clear(agent->crowd->world, line, EF_BLOCKS_MOVEMENT);
}

// From far outside the bounds, every wall is about as near, and the search would try them all.
ef_vec2 ef_free_spot(const ef_agent *agent, ef_vec2 point) {
    ef_vec2 inside = ef_clamp_to_bounds(point, agent->crowd->world->bounds);
    ef_vec2 spot = ef_nearest_free(agent->map, ef_is_absent(point) ? point : inside, EF_INF);
    return ef_is_absent(spot) ? point : spot;
}

// The probes are a stride thick, so that not even a thin wall can lie between two of them.
bool ef_is_narrow(const ef_agent *agent, ef_vec2 point, ef_vec2 direction, double width) {
    double room = width - EF_STRIDE * agent->radius;
    for (int side = -1; side <= 1 && room >= 0; side += 2) {
        ef_vec2 end = ef_advance(point, ef_perpendicular(direction), side * room);
        ef_line probe = {point, end, EF_STRIDE / 2 * agent->radius};
        room *= 1 - ef_raycast(agent->crowd->world, probe, EF_BLOCKS_MOVEMENT).fraction;
    }
    return room >= 0;
}

bool ef_is_in_lane(const ef_agent *agent, ef_vec2 point) {
    static const ef_vec2 directions[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    bool is_narrow = false;
    for (size_t i = 0; !is_narrow && i < EF_COUNT_OF(directions); i++) {
        is_narrow = ef_is_narrow(agent, point, ef_normalize(directions[i]), ef_two_lanes(agent));
    }
    return is_narrow;
}

ef_grid_search ef_agents_near(ef_crowd *crowd, ef_vec2 point, double reach) {
    if (!crowd->grid_is_current) {
        crowd->largest_radius = 0;
        for (size_t i = 0; i < crowd->count; i++) {
            crowd->largest_radius = ef_max(crowd->largest_radius, crowd->agents[i].radius);
        }
        ef_reset_point_grid(&crowd->grid, crowd->count, CELL * crowd->largest_radius);
        for (size_t i = 0; i < crowd->count; i++) {
            if (crowd->agents[i].kind != EF_AGENT_ABSENT) {
                ef_add_to_grid(&crowd->grid, (int32_t)i, crowd->agents[i].position);
            }
        }
        crowd->grid_is_current = true;
    }
    return ef_search_grid(&crowd->grid, point, reach + crowd->largest_radius);
}

void ef_gather_neighbors(const ef_agent *agent, double reach, ef_nearby_agents *neighbors) {
    ef_crowd *crowd = agent->crowd;
    ef_vec2 at = agent->position;
    neighbors->count = 0;
    ef_grid_search near = ef_agents_near(crowd, at, reach);
    while (ef_next_in_grid(&near)) {
        ef_agent *other = &crowd->agents[near.item];
        if (other == agent || ef_regard_of(agent, other) == EF_UNNOTICED) {
            continue;
        }
        if (neighbors->count < EF_MAX_NEIGHBORS) {
            neighbors->items[neighbors->count++] = other;
            continue;
        }
        for (ef_agent **kept = neighbors->items; kept < neighbors->items + EF_MAX_NEIGHBORS;
             kept++) {
            if (ef_distance_squared(other->position, at) <
                ef_distance_squared((*kept)->position, at)) {
                ef_agent *farther = *kept;
                *kept = other;
                other = farther;
            }
        }
    }
}
