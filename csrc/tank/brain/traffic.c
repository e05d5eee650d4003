#include "tank/brain/traffic.h"

#include "navigation/openings.h"
#include "tactics/traffic.h"
#include "tank/brain/navigator.h"

#define NEIGHBORHOOD 7.0 // In radii of the tank.

#define SAME_WAY 0.6 // The least cosine between the ways of a follower and its teammate.

#define IN_LINE 0.97 // The least cosine between the ways of two that need not take turns.

enum { PASSING_STEPS = 10, LONGEST_CROWD = 64 };

void ef_traffic_find_neighbors(ef_traffic *traffic, ef_crew *crew, ef_vec2 origin) {
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_vec2 at = crew->tank.position;
    traffic->crew = crew;
    traffic->radius = crew->radius;
    traffic->origin = origin;
    // In a crowd, the circle shrinks until those in it fit.
    double reach = (NEIGHBORHOOD - 1) * crew->radius + hulls->largest_radius;
    for (bool fits = false; !fits; reach *= 0.7) {
        ef_hull_range near = ef_hulls_near(hulls, at, at, reach);
        traffic->count = 0;
        for (const ef_hull_entry *entry = near.begin;
             entry < near.end && traffic->count < EF_MAX_NEIGHBORS; entry++) {
            ef_crew *other = &crew->brain->crews[entry->tank];
            if (ef_distance_squared(entry->position, at) < reach * reach && other != crew &&
                ef_crew_knows_of(crew, other)) {
                traffic->others[traffic->count++] = other;
            }
        }
        fits = traffic->count < EF_MAX_NEIGHBORS || reach < crew->radius;
    }
}

// It passes a wingman whose slot is behind its own. Each would otherwise wait for the other.
static bool belongs_in_front(const ef_crew *crew, const ef_crew *other, ef_vec2 direction) {
    return ef_has_trait(other->behavior, EF_KEEPS_FORMATION) && crew->platoon == other->platoon &&
           !crew->in_file && !other->in_file &&
           ef_dot(ef_sub(crew->goal, other->goal), direction) > crew->radius;
}

static bool is_followed(const ef_crew *crew, const ef_crew *other, ef_vec2 direction) {
    return ef_crew_is_friend(crew, other->team) && crew->platoon->tactics->following &&
           !ef_is_absent(other->goal) && ef_dot(other->travel, direction) > SAME_WAY &&
           // Of two that converge side by side, only one is behind.
           ef_dot(ef_sub(other->tank.position, crew->tank.position),
                  ef_add(direction, other->travel)) > 0 &&
           !belongs_in_front(crew, other, direction);
}

// How far it can go before it is too near to the other; infinite if it passes clear.
static double run_before(const ef_crew *crew, const ef_crew *other, ef_vec2 direction) {
    ef_vec2 offset = ef_unrotate(ef_sub(other->tank.position, crew->tank.position), direction);
    double lane = ef_lane_between(crew, other);
    // One that is abeam is not approached, however near it is.
    if (offset.x <= EF_PASSING_ROOM * crew->radius || fabs(offset.y) >= lane) {
        return EF_INF;
    }
    return offset.x - sqrt(lane * lane - offset.y * offset.y);
}

ef_blocker ef_traffic_find_blocker(const ef_traffic *traffic, ef_vec2 direction, double reach) {
    ef_blocker nearest = {NULL, reach};
    for (size_t i = 0; i < traffic->count; i++) {
        ef_crew *other = traffic->others[i];
        double run = run_before(traffic->crew, other, direction);
        // One that is coming this way halves the room.
        run = ef_dot(other->tank.velocity, direction) < -traffic->radius ? run / 2 : run;
        // It may have to drive over a wreck, which must not hide a tank from it.
        bool outranks = nearest.other && ef_crew_is_alive(other) != ef_crew_is_alive(nearest.other)
                            ? ef_crew_is_alive(other) && run < reach
                            : run < nearest.run;
        if (outranks && !is_followed(traffic->crew, other, direction)) {
            nearest = (ef_blocker){other, run};
        }
    }
    return nearest;
}

ef_crew *ef_traffic_find_contact(const ef_traffic *traffic, ef_vec2 direction) {
    const ef_crew *crew = traffic->crew;
    ef_crew *contact = NULL;
    double foremost = -EF_INF;
    for (size_t i = 0; i < traffic->count; i++) {
        ef_crew *other = traffic->others[i];
        ef_vec2 offset = ef_sub(other->tank.position, crew->tank.position);
        if (ef_length(offset) < ef_lane_between(crew, other) &&
            ef_dot(offset, direction) > foremost) {
            foremost = ef_dot(offset, direction);
            contact = other;
        }
    }
    return contact;
}

double ef_traffic_speed(const ef_traffic *traffic, ef_vec2 direction, double speed,
                        ef_crew **ahead) {
    const ef_crew *crew = traffic->crew;
    const ef_doctrine *doctrine = crew->platoon->doctrine;
    for (size_t i = 0; i < traffic->count; i++) {
        ef_crew *other = traffic->others[i];
        double run = run_before(crew, other, direction);
        if (run == EF_INF || !is_followed(crew, other, direction)) {
            continue;
        }
        ef_following_settings settings = {doctrine->slow_at * crew->design->length,
                                          doctrine->match_at * crew->design->length,
                                          ef_lane_between(crew, other)};
        double kept = ef_following_speed(crew->tank.position, direction, speed,
                                         other->tank.position, other->tank.velocity, &settings);
        // The discs meet before the rule has matched speeds, so leave room to brake as well.
        kept = ef_min(kept, ef_max(0, ef_dot(other->tank.velocity, direction) + 2 * run));
        *ahead = kept < speed && kept < traffic->radius ? other : *ahead;
        speed = kept;
    }
    return speed;
}

// The tanks to be passed, as discs that its centre keeps out of, and where it rejoins its way.
typedef struct {
    const ef_traffic *traffic;
    size_t count;
    ef_disc discs[EF_MAX_NEIGHBORS + 1];
    ef_polyline_point target;
} slalom;

static bool is_vacant(const slalom *own, ef_vec2 point) {
    return ef_misses_discs((ef_discs){own->discs, own->count}, point, point);
}

// A tank that is grazing a disc, or is in it, may go on as long as it goes no deeper.
static bool cuts(const slalom *own, ef_disc disc, ef_vec2 from, ef_vec2 to) {
    disc.radius = ef_min(disc.radius, ef_distance(from, disc.center)) -
                  EF_PASSING_ROOM / 4 * own->traffic->radius;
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
// clear. Returns the length of the walk, which is infinite if a wall stops it.
static double skirt(const slalom *own, double side, ef_vec2 *direction) {
    const ef_crew *crew = own->traffic->crew;
    ef_vec2 at = own->traffic->origin;
    const ef_disc *pivot = &own->discs[0];
    double length = 0;
    for (int step = 0; step < PASSING_STEPS; step++) {
        ef_vec2 next = at;
        const ef_disc *cut = pivot;
        for (size_t turns = 0; cut && turns <= own->count; turns++) {
            pivot = cut;
            next = round_disc(at, *pivot, side);
            cut = first_cut(own, at, next);
        }
        if (cut || !ef_crew_can_drive(crew, at, next)) {
            break;
        }
        *direction = step == 0 ? ef_normalize(ef_sub(next, at)) : *direction;
        length += ef_distance(at, next);
        at = next;
        if (!first_cut(own, at, own->target.point) &&
            ef_crew_can_drive(crew, at, own->target.point)) {
            return length + ef_distance(at, own->target.point);
        }
    }
    return EF_INF;
}

ef_vec2 ef_traffic_pass(const ef_traffic *traffic, const ef_crew *blocker, ef_vec2 course) {
    ef_crew *crew = traffic->crew;
    double radius = traffic->radius;
    slalom own;
    own.traffic = traffic;
    own.count = 1;
    own.discs[0] = (ef_disc){blocker->tank.position, ef_lane_between(crew, blocker)};
    for (size_t i = 0; i < traffic->count; i++) {
        const ef_crew *other = traffic->others[i];
        // One that is driving off will be gone by then.
        bool leaves = ef_dot(other->tank.velocity, crew->travel) > radius;
        if (other != blocker && !leaves &&
            (ef_crew_is_alive(other) || !ef_crew_is_alive(blocker))) {
            own.discs[own.count++] = (ef_disc){other->tank.position, ef_lane_between(crew, other)};
        }
    }
    ef_polyline route = ef_remaining_path(crew);
    double along = ef_distance(route.start, blocker->tank.position) + own.discs[0].radius + radius;
    own.target = ef_polyline_at(route, along);
    for (int i = 0;
         i < LONGEST_CROWD && !is_vacant(&own, own.target.point) && own.target.along == along;
         i++) {
        along += radius;
        own.target = ef_polyline_at(route, along);
    }
    if (ef_distance(own.target.point, blocker->tank.position) < radius + blocker->radius) {
        return EF_NOWHERE;
    }
    ef_vec2 best = EF_NOWHERE;
    double least = EF_INF;
    for (int side = 1; side >= -1; side -= 2) {
        ef_vec2 direction = crew->travel;
        double cost = skirt(&own, side, &direction);
        // It does not turn back to get round a tank that is moving.
        if (ef_dot(direction, crew->travel) < 0 && !ef_crew_is_still(blocker)) {
            continue;
        }
        // It keeps to the side that it has turned to. Head on, both take the same side and so pass.
        cost -= radius * (2 * ef_dot(direction, course) + EF_PASSING_ROOM * side);
        best = cost < least ? direction : best;
        least = ef_min(cost, least);
    }
    if (least < EF_INF) {
        ef_navigator_rejoin(crew, traffic->origin, own.target.along);
    }
    return best;
}

// Where a narrow opening begins, if it is about to enter one, and the opening's width.
static bool find_mouth(const ef_traffic *traffic, ef_vec2 point, ef_opening *opening) {
    const ef_crew *crew = traffic->crew;
    const ef_doctrine *doctrine = crew->platoon->doctrine;
    const ef_world *world = crew->brain->world;
    double reach = ef_min(ef_distance(traffic->origin, point), doctrine->wait_distance);
    ef_vec2 ahead[2] = {traffic->origin,
                        ef_advance(traffic->origin, crew->travel, reach + traffic->radius)};
    size_t found =
        ef_find_openings(world, ahead, 2, doctrine->narrow_width, opening, 1, (ef_interrupt){0});
    crew->brain->simulation->out_of_memory |= found == SIZE_MAX;
    if (found == 0 || found == SIZE_MAX || opening->enter < traffic->radius) {
        return false;
    }
    opening->center = ef_advance(opening->center, crew->travel, opening->enter - opening->distance);
    // A tank that is in an opening or a corridor already must drive on, or it would block it.
    return !ef_is_narrow_at(world, traffic->origin, crew->travel, doctrine->narrow_width);
}

ef_crew *ef_traffic_whose_turn(const ef_traffic *traffic, ef_vec2 point) {
    ef_crew *crew = traffic->crew;
    const ef_doctrine *doctrine = crew->platoon->doctrine;
    ef_crew *movers[EF_MAX_NEIGHBORS + 1] = {crew};
    size_t count = 1;
    for (size_t i = 0; i < traffic->count; i++) {
        ef_crew *other = traffic->others[i];
        // It is in line already with one that it follows.
        bool leads = run_before(crew, other, crew->travel) < EF_INF &&
                     ef_dot(other->travel, crew->travel) > IN_LINE;
        if (ef_crew_is_friend(crew, other->team) && !ef_is_absent(other->goal) && !leads &&
            !ef_has_trait(other->behavior, EF_CLEARS_THE_ROAD) && other->waits_for != crew->index &&
            ef_dot(ef_sub(other->tank.position, crew->tank.position), crew->travel) >
                -traffic->radius) {
            movers[count++] = other;
        }
    }
    ef_opening mouth;
    if (count < 2 || !find_mouth(traffic, point, &mouth)) {
        return NULL;
    }
    ef_vec2 positions[EF_MAX_NEIGHBORS + 1];
    ef_vec2 goals[EF_MAX_NEIGHBORS + 1];
    for (size_t i = 0; i < count; i++) {
        bool uses_it =
            i == 0 || ef_polyline_touches(ef_remaining_path(movers[i]), mouth.center, mouth.width);
        positions[i] = uses_it ? movers[i]->tank.position : EF_NOWHERE;
        goals[i] = ef_advance(positions[i], movers[i]->travel, 2 * NEIGHBORHOOD * traffic->radius);
    }
    ef_opening_settings settings = {doctrine->narrow_width, doctrine->wait_distance,
                                    doctrine->clear_distance};
    bool waits[EF_MAX_NEIGHBORS + 1];
    int64_t first =
        ef_right_of_way(positions, goals, count, mouth.center, mouth.width, &settings, waits);
    return first > 0 && waits[0] ? movers[first] : NULL;
}
