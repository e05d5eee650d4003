#include "crowd/jams.h"

#include "crowd/spots.h"
#include "crowd/yielding.h"
#include "math/random.h"

#define PATIENCE 6.0 // Seconds.
#define JAM_SIZE 8.0 // In radii. Those farther off back away only if they are in the way.

typedef struct {
    const ef_agent *agent;
    ef_disc cleared; // What it must get out of.
    ef_nearby_agents others;
} retreat;

static ef_spot_kind judge_retreat(const void *context, ef_vec2 point) {
    const retreat *own = context;
    for (size_t i = 0; i < own->others.count; i++) {
        const ef_agent *other = own->others.items[i];
        if (other->kind != EF_AGENT_DEBRIS &&
            ef_distance(point, other->position) < own->agent->radius + other->radius) {
            return EF_SPOT_CROWDED;
        }
    }
    bool is_inside = ef_distance(point, own->cleared.center) < own->cleared.radius;
    return is_inside ? EF_SPOT_TAKEN : EF_SPOT_GOOD;
}

static void back_off(ef_agent *agent, ef_vec2 jam) {
    double now = agent->crowd->now;
    ef_random random = ef_random_stream((uint64_t)now, (uint64_t)agent->index);
    ef_vec2 origin = ef_free_spot(agent, agent->position);
    double step = ef_random_between(&random, 1, JAM_SIZE) * agent->radius;
    ef_disc bar = {jam, ef_min(agent->radius, ef_distance(origin, jam) / 2)};
    retreat own = {.agent = agent, .cleared = {jam, ef_distance(origin, jam) + step}};
    ef_gather_neighbors(agent, JAM_SIZE * agent->radius, &own.others);
    ef_stop_yielding(agent);
    agent->jam = jam;
    agent->retreat = ef_nearest_spot(agent, origin, (ef_discs){&bar, 1}, judge_retreat, &own).point;
    agent->backs_off_until = now + ef_random_between(&random, 0.5, 1.5) * PATIENCE +
                             step / ef_max(agent->top_speed, step / (10 * PATIENCE));
    agent->promoted_at = agent->stalled = 0;
}

bool ef_loosen_jam(ef_agent *agent, ef_agent *blocker) {
    // Those ahead may seem busy for ever, as they change their minds or back into each other.
    bool is_overdue = agent->stalled > 3 * PATIENCE;
    if (ef_is_backing_off(agent) || (ef_is_backing_off(blocker) && !is_overdue)) {
        if (!ef_is_backing_off(blocker) && ef_can_be_asked(blocker, agent)) {
            back_off(blocker, agent->jam);
        } else if (ef_is_backing_off(agent) && blocker->waits_for == agent->index &&
                   agent->stalled > PATIENCE / 4) {
            // Two that back into each other turn away from one another.
            double until = agent->backs_off_until;
            back_off(agent, blocker->position);
            agent->backs_off_until = until;
        }
        return true;
    }
    // A queue is no jam while its head is moving, or if that will not move for anyone.
    const ef_agent *head = agent->stalled > PATIENCE ? ef_head_of_queue(blocker) : NULL;
    if (!head || !ef_can_be_asked(head, agent) ||
        (!is_overdue &&
         (ef_is_backing_off(head) || (ef_has_goal(head) && head->stalled < PATIENCE / 4)))) {
        return false;
    }
    ef_vec2 jam = ef_lerp(head->position, agent->position, head == blocker ? 0.5 : 0.1);
    ef_rule_out(&agent->patience, agent->crowd->now, PATIENCE);
    ef_grid_search near = ef_agents_near(agent->crowd, jam, (JAM_SIZE - 1) * agent->radius);
    while (ef_next_in_grid(&near)) {
        ef_agent *other = ef_agent_at(agent, near.item);
        if (other != agent && ef_is_still(other) && ef_can_be_asked(other, agent)) {
            back_off(other, jam);
        }
    }
    back_off(agent, jam);
    return true;
}
