#include "crowd/passages.h"

#include "crowd/navigator.h"
#include "crowd/yielding.h"
#include "geometry/sight.h"

// These distances are in radii of the agent.
#define PASSING_PLACE 8.0 // A passage ends where the road is wide for this long.
#define LONGEST_PASSAGE 512.0
#define LONGEST_APPROACH 16.0

#define IN_LINE 0.97 // The least cosine between the paths of two that need not take turns.

typedef struct {
    const ef_agent *agent;
    ef_polyline path;
    double width;
    double approach; // How far from a passage an agent decides whether to enter it.
    ef_polyline_point mouth;
    double end; // Along the path.
} passage;

// The first point in a range at which the path is narrow. Its `along` is infinite if none is.
static ef_polyline_point next_narrows(const passage *own, double from, double to) {
    double stride = EF_STRIDE * own->agent->radius;
    for (int i = 0; from + i * stride <= to; i++) {
        ef_polyline_point at = ef_polyline_at(own->path, from + i * stride);
        if (at.along < from + i * stride) {
            break;
        }
        if (ef_is_narrow(own->agent, at.point, at.direction, own->width)) {
            return at;
        }
    }
    return (ef_polyline_point){.along = EF_INF};
}

// The first narrows within its approach. While the path leads through `wide_to`, only the road
// beyond that is measured.
static ef_polyline_point find_mouth(const passage *own, ef_vec2 *wide_to) {
    double stride = EF_STRIDE * own->agent->radius;
    double known = ef_distance(own->path.start, *wide_to);
    bool is_known = ef_distance(ef_polyline_at(own->path, known).point, *wide_to) < stride / 2;
    double from = is_known ? ef_min(known + stride, own->approach) : 0;
    ef_polyline_point mouth = next_narrows(own, from, own->approach);
    double last = from + floor((own->approach - from) / stride) * stride;
    *wide_to = mouth.along == EF_INF ? ef_polyline_at(own->path, last).point : EF_NOWHERE;
    return mouth;
}

// Whether one of the other's convoy is yielding to the agent's.
static bool is_waited_for(const ef_agent *agent, const ef_agent *other) {
    for (int32_t i = 0; i < other->convoy_size; i++) {
        const ef_agent *first = ef_yields_to(ef_agent_at(other, other->convoy[i]));
        if (first && first->convoy == agent->convoy) {
            return true;
        }
    }
    return false;
}

// Whether the other is in the passage, or is past the point of waiting, and is coming this way. If
// so, `meeting` is the last place where its path opposes the agent's.
static bool comes_through(const passage *own, const ef_agent *other, ef_polyline_point *meeting) {
    double radius = own->agent->radius;
    for (int i = 0; own->mouth.along + i * 2 * EF_STRIDE * radius <= own->end; i++) {
        ef_polyline_point at =
            ef_polyline_at(own->path, own->mouth.along + i * 2 * EF_STRIDE * radius);
        *meeting = ef_polyline_passing(ef_remaining_path(other), at.point, own->width - 2 * radius,
                                       ef_scale(at.direction, -1));
        if (meeting->along > 0 && meeting->along < EF_INF &&
            ef_is_clear(own->agent->crowd->world, (ef_line){at.point, meeting->point, 0},
                        EF_BLOCKS_MOVEMENT)) {
            // Of a convoy that is waiting for this one, only those inside count.
            double approach = is_waited_for(own->agent, other) ? 0 : own->approach;
            return meeting->along <= own->end - at.along + approach + radius;
        }
    }
    return false;
}

// How far the foremost of a convoy has yet to go to the mouth. It is negative once that is past.
static double convoy_distance(const passage *own, const ef_agent *agent) {
    double least = EF_INF;
    for (int32_t i = 0; i < agent->convoy_size; i++) {
        const ef_agent *mate = ef_agent_at(agent, agent->convoy[i]);
        ef_vec2 offset = ef_sub(own->mouth.point, mate->position);
        // One that is driving off to a refuge has the mouth behind it, but has not gone through.
        if (ef_has_goal(mate) && !ef_gives_way(mate) &&
            ef_length(offset) < LONGEST_APPROACH * agent->radius) {
            least = ef_min(least, copysign(ef_length(offset), ef_dot(offset, mate->travel)));
        }
    }
    return least;
}

// Whether the other enters from another angle, and has the right of way. A convoy goes through as a
// whole, since each change of turn costs a stop and a start.
static bool enters_first(const passage *own, const ef_agent *other,
                         const ef_opening_settings *settings) {
    const ef_agent *agent = own->agent;
    ef_vec2 mouth = own->mouth.point;
    double reach = ef_max(2 * agent->radius, settings->clear_distance);
    return ef_dot(agent->travel, other->travel) < IN_LINE &&
           ef_polyline_passing(ef_remaining_path(other), mouth, reach, own->mouth.direction).along <
               own->approach &&
           convoy_distance(own, other) < convoy_distance(own, agent) &&
           !ef_waits_on(other, agent) &&
           ef_is_narrow(agent, mouth, own->mouth.direction, settings->narrow_width);
}

bool ef_wait_for_passage(ef_agent *agent, const ef_opening_settings *settings) {
    if (ef_wait_with_convoy(agent)) {
        return true;
    }
    double radius = agent->radius;
    passage own = {
        agent, ef_remaining_path(agent), ef_max(ef_two_lanes(agent), settings->narrow_width),
        ef_clamp(settings->wait_distance, 2 * radius, LONGEST_APPROACH * radius) + radius};
    own.mouth = find_mouth(&own, &agent->wide_to);
    // An agent that is in a passage already must drive on, or it would block it. So must one
    // whose convoy has begun to go through, or that would be cut in two.
    if (own.mouth.along == 0 || own.mouth.along == EF_INF || convoy_distance(&own, agent) < 0) {
        return false;
    }
    for (double next = own.mouth.along; next < LONGEST_PASSAGE * radius;) {
        own.end = next;
        next = next_narrows(&own, next + EF_STRIDE * radius, next + PASSING_PLACE * radius).along;
    }
    ef_grid_search near =
        ef_agents_near(agent->crowd, own.mouth.point, own.end - own.mouth.along + own.approach);
    while (ef_next_in_grid(&near)) {
        const ef_agent *other = ef_agent_at(agent, near.item);
        if (other->convoy == agent->convoy || !ef_has_goal(other) || ef_is_yielding(other) ||
            !ef_cooperates(other, agent)) {
            continue;
        }
        ef_polyline_point meeting;
        if (comes_through(&own, other, &meeting)) {
            return ef_yield_to(agent, other, other, meeting);
        }
        agent->waits_for = enters_first(&own, other, settings) ? other->index : agent->waits_for;
    }
    return agent->waits_for >= 0;
}
