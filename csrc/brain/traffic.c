#include "brain/traffic.h"

#include "brain/navigator.h"
#include "brain/perception.h"
#include "navigation/openings.h"
#include "tactics/traffic.h"

// These distances are in radii of the tank.
#define NEIGHBORHOOD 7.0
#define PASSING_ROOM 0.12
#define SWERVE_REACH 1.6

#define YIELD_TIME 1.2     // Seconds that a request for way lasts.
#define QUEUE_PATIENCE 2.5 // Seconds that the tank with the right of way may dawdle.
#define SAME_WAY 0.6       // The least cosine between the ways of a follower and its teammate.

enum { SWERVE_STEPS = 7, COMPASS_POINTS = 16 };
static const ef_vec2 swerve_step = {0.9659258262890683, 0.25881904510252074}; // 15 degrees.
static const ef_vec2 compass_step = {0.9238795325112867, 0.3826834323650898}; // 22.5 degrees.

// What a driver has agreed with others.
typedef struct ef_courtesy {
    int32_t swerve; // The side on which it is passing another tank, doubled once it has changed.
    int32_t yields_to, yield_rank;
    double yield_until;
} courtesy;

static const ef_field fields[] = {
    {EF_FIELD(courtesy, swerve, EF_INT), 0, -2, 2},
    {EF_FIELD(courtesy, yields_to, EF_INT), EF_TANK_OR_NONE},
    {EF_FIELD(courtesy, yield_rank, EF_INT)},
    {EF_FIELD(courtesy, yield_until, EF_REAL)},
};

const ef_layout ef_courtesy_layout = EF_TANK_LAYOUT("courtesies", courtesy, fields);

// An enemy that nobody sees or hears cannot be steered round.
static bool knows_of(const ef_crew *crew, const ef_crew *other) {
    return other->team == crew->team || !ef_crew_is_alive(other) ||
           ef_platoon_is_watching(crew->platoon, other->index);
}

void ef_traffic_survey(ef_traffic *traffic, ef_crew *crew, ef_vec2 origin) {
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
                knows_of(crew, other)) {
                traffic->others[traffic->count++] = other;
            }
        }
        fits = traffic->count < EF_MAX_NEIGHBORS || reach < crew->radius;
    }
}

static double lane_between(const ef_traffic *traffic, const ef_crew *other) {
    return (1 + PASSING_ROOM) * traffic->radius + other->radius;
}

// It passes a wingman whose slot is behind its own. Each would otherwise wait for the other.
static bool belongs_in_front(const ef_traffic *traffic, const ef_crew *other, ef_vec2 direction) {
    const ef_crew *crew = traffic->crew;
    return other->behavior == EF_FOLLOWING && crew->platoon == other->platoon && !crew->in_file &&
           !other->in_file && ef_dot(ef_sub(crew->goal, other->goal), direction) > traffic->radius;
}

static bool is_followed(const ef_traffic *traffic, const ef_crew *other, ef_vec2 direction) {
    const ef_crew *crew = traffic->crew;
    return other->team == crew->team && crew->platoon->tactics->following &&
           !ef_is_absent(other->goal) && ef_dot(other->travel, direction) > SAME_WAY &&
           (other->behavior == EF_QUEUEING || other->stalled < QUEUE_PATIENCE) &&
           // Of two that converge side by side, only one is behind.
           ef_dot(ef_sub(other->tank.position, crew->tank.position),
                  ef_add(direction, other->travel)) > 0 &&
           !belongs_in_front(traffic, other, direction);
}

// How far it can go before it is too near to the other; infinite if it passes clear.
static double run_before(const ef_traffic *traffic, const ef_crew *other, ef_vec2 direction) {
    ef_vec2 offset =
        ef_unrotate(ef_sub(other->tank.position, traffic->crew->tank.position), direction);
    double lane = lane_between(traffic, other);
    // One that is abeam is not approached, however near it is.
    if (offset.x <= PASSING_ROOM * traffic->radius || fabs(offset.y) >= lane) {
        return EF_INF;
    }
    return offset.x - sqrt(lane * lane - offset.y * offset.y);
}

static ef_crew *find_in_the_way(const ef_traffic *traffic, ef_vec2 direction, double reach,
                                bool follows) {
    ef_crew *nearest = NULL;
    for (size_t i = 0; i < traffic->count; i++) {
        ef_crew *other = traffic->others[i];
        double run = run_before(traffic, other, direction);
        // One that is coming this way halves the room.
        run = ef_dot(other->tank.velocity, direction) < -traffic->radius ? run / 2 : run;
        if (run < reach && ef_crew_is_alive(other) &&
            !(follows && is_followed(traffic, other, direction))) {
            reach = run;
            nearest = other;
        }
    }
    return nearest;
}

ef_crew *ef_traffic_find_blocker(const ef_traffic *traffic, ef_vec2 direction, double reach) {
    return find_in_the_way(traffic, direction, reach, true);
}

ef_crew *ef_traffic_find_wreck(const ef_traffic *traffic, ef_vec2 direction, double reach) {
    ef_crew *nearest = NULL;
    for (size_t i = 0; i < traffic->count; i++) {
        ef_crew *other = traffic->others[i];
        double run = ef_crew_is_alive(other) ? EF_INF : run_before(traffic, other, direction);
        nearest = run < reach ? other : nearest;
        reach = ef_min(run, reach);
    }
    return nearest;
}

double ef_traffic_speed(const ef_traffic *traffic, ef_vec2 direction, double speed, bool *queues) {
    const ef_crew *crew = traffic->crew;
    const ef_platoon *platoon = crew->platoon;
    for (size_t i = 0; i < traffic->count; i++) {
        const ef_crew *other = traffic->others[i];
        double run = run_before(traffic, other, direction);
        if (run == EF_INF || !is_followed(traffic, other, direction)) {
            continue;
        }
        ef_following_settings settings = {platoon->doctrine->slow_at * crew->design->length,
                                          platoon->doctrine->match_at * crew->design->length,
                                          lane_between(traffic, other)};
        speed = ef_following_speed(crew->tank.position, direction, speed, other->tank.position,
                                   other->tank.velocity, &settings);
        // The discs meet before the rule has matched speeds, so leave room to brake as well.
        speed = ef_min(speed, ef_max(0, ef_dot(other->tank.velocity, direction) + 2 * run));
        *queues |= other->behavior == EF_QUEUEING && run < traffic->radius;
    }
    return speed;
}

static bool has_room(const ef_traffic *traffic, ef_vec2 direction) {
    ef_vec2 end = ef_advance(traffic->origin, direction, SWERVE_REACH * traffic->radius);
    return ef_crew_can_drive(traffic->crew, traffic->origin, end);
}

static bool is_open(const ef_traffic *traffic, ef_vec2 direction) {
    return !find_in_the_way(traffic, direction, SWERVE_REACH * traffic->radius, false) &&
           has_room(traffic, direction);
}

ef_vec2 ef_traffic_swerve(const ef_traffic *traffic, ef_vec2 direction, const ef_crew *blocker) {
    ef_crew *crew = traffic->crew;
    if (crew->courtesy->swerve == 0) {
        // Head on, both turn the same way round and so pass.
        double aside = ef_cross(direction, ef_sub(blocker->tank.position, crew->tank.position));
        crew->courtesy->swerve = aside > PASSING_ROOM * traffic->radius ? -1 : 1;
    }
    for (int side = crew->courtesy->swerve > 0 ? 1 : -1, tries = 0; tries < 2;
         side = -side, tries++) {
        ef_vec2 tried = direction;
        for (int step = 0; step < SWERVE_STEPS; step++) {
            tried = ef_rotate(tried, (ef_vec2){swerve_step.x, side * swerve_step.y});
            if (run_before(traffic, blocker, tried) == EF_INF && is_open(traffic, tried)) {
                crew->courtesy->swerve = tries == 0 ? crew->courtesy->swerve : 2 * side;
                return tried;
            }
        }
        // It changes sides only once, or it would pace to and fro before a blocked lane.
        if (crew->courtesy->swerve == 2 * side) {
            break;
        }
    }
    return EF_NOWHERE;
}

void ef_traffic_end_swerve(ef_crew *crew) {
    crew->courtesy->swerve = 0;
}

bool ef_traffic_must_wait(const ef_traffic *traffic, ef_vec2 point) {
    const ef_crew *crew = traffic->crew;
    const ef_platoon *platoon = crew->platoon;
    const ef_crew *movers[EF_MAX_NEIGHBORS + 1];
    ef_vec2 positions[EF_MAX_NEIGHBORS + 1];
    ef_vec2 goals[EF_MAX_NEIGHBORS + 1];
    size_t count = 0;
    for (size_t i = 0; i <= traffic->count; i++) {
        const ef_crew *other = i < traffic->count ? traffic->others[i] : crew;
        if (other == crew ||
            (other->team == crew->team && !ef_is_absent(other->goal) &&
             other->behavior != EF_MAKING_WAY && other->stalled < QUEUE_PATIENCE)) {
            movers[count] = other;
            positions[count] = other->tank.position;
            goals[count++] =
                ef_advance(other->tank.position, other->travel, 2 * NEIGHBORHOOD * traffic->radius);
        }
    }
    if (!platoon->tactics->right_of_way || count < 2) {
        return false;
    }
    const ef_doctrine *doctrine = platoon->doctrine;
    double reach = ef_min(ef_distance(traffic->origin, point) + traffic->radius,
                          doctrine->wait_distance + traffic->radius);
    ef_vec2 ahead[2] = {traffic->origin, ef_advance(traffic->origin, crew->travel, reach)};
    ef_opening opening;
    // A tank that is in the opening already drives on.
    size_t found =
        ef_find_openings(crew->brain->world, ahead, 2, doctrine->narrow_width, &opening, 1);
    crew->brain->simulation->out_of_memory |= found == SIZE_MAX;
    if (found == 0 || found == SIZE_MAX || opening.enter < traffic->radius) {
        return false;
    }
    ef_opening_settings settings = {doctrine->narrow_width, doctrine->wait_distance,
                                    doctrine->clear_distance};
    bool waits[EF_MAX_NEIGHBORS + 1];
    // A corridor is queued for at its mouth.
    ef_vec2 mouth = ef_advance(opening.center, crew->travel, opening.enter - opening.distance);
    int64_t first =
        ef_right_of_way(positions, goals, count, mouth, opening.width, &settings, waits);
    // A tank that is in a corridor already must drive on, or it would block it.
    return first >= 0 && movers[first] != crew && waits[count - 1] &&
           !ef_is_hemmed_in(crew->brain->world, traffic->origin, crew->travel,
                            doctrine->narrow_width);
}

bool ef_traffic_is_yielding(const ef_crew *crew) {
    return crew->courtesy->yields_to >= 0 && ef_crew_time(crew) < crew->courtesy->yield_until;
}

// Lower goes first.
static int32_t rank_of(const ef_crew *crew) {
    return ef_traffic_is_yielding(crew) ? crew->courtesy->yield_rank : crew->index;
}

void ef_traffic_ask_for_way(const ef_traffic *traffic, ef_crew *blocker) {
    const ef_crew *crew = traffic->crew;
    int32_t index = crew->index;
    int32_t rank = rank_of(crew);
    if (blocker->team != crew->team ||
        (ef_traffic_is_yielding(crew) && crew->courtesy->yields_to == blocker->index)) {
        return;
    }
    bool is_idle = ef_is_absent(blocker->goal) || blocker->behavior == EF_QUEUEING;
    bool agrees = ef_traffic_is_yielding(blocker) ? blocker->courtesy->yields_to == index ||
                                                        rank < blocker->courtesy->yield_rank
                                                  : is_idle || rank < rank_of(blocker);
    if (agrees) {
        blocker->courtesy->yields_to = index;
        blocker->courtesy->yield_rank = rank;
        blocker->courtesy->yield_until = ef_crew_time(crew) + YIELD_TIME;
    }
}

ef_vec2 ef_traffic_way_aside(const ef_traffic *traffic) {
    const ef_crew *crew = traffic->crew;
    courtesy *own = crew->courtesy;
    const ef_crew *asker = &crew->brain->crews[own->yields_to];
    double lane = lane_between(traffic, asker) + PASSING_ROOM * traffic->radius;
    ef_vec2 offset = ef_unrotate(ef_sub(crew->tank.position, asker->tank.position), asker->travel);
    // It stays out of the way until the asker is past.
    if (!ef_is_absent(asker->goal) && !ef_crew_is_still(asker) && offset.x > 0 &&
        ef_length(offset) < 4 * traffic->radius) {
        own->yield_until =
            ef_max(own->yield_until, ef_crew_time(crew) + 2 * crew->brain->clock->interval);
    }
    if (fabs(offset.y) > lane || offset.x < 0 || offset.x > NEIGHBORHOOD * traffic->radius * 0.7) {
        return EF_NOWHERE;
    }
    ef_vec2 best = EF_NOWHERE;
    double best_score = -EF_INF;
    ef_vec2 local = {1, 0};
    for (int i = 0; i < COMPASS_POINTS; i++, local = ef_rotate(local, compass_step)) {
        ef_vec2 direction = ef_rotate(local, asker->travel);
        ef_vec2 end = ef_advance(offset, local, SWERVE_REACH * traffic->radius);
        // Off the asker's line is best, then away from it, then what needs little turning.
        double score = ef_min(fabs(end.y), lane) + 0.3 * end.x +
                       0.4 * traffic->radius * fabs(ef_dot(direction, ef_crew_facing(crew)));
        if (score <= best_score || run_before(traffic, asker, direction) < traffic->radius) {
            continue;
        }
        score -= find_in_the_way(traffic, direction, traffic->radius, false) ? 2 * lane : 0;
        if (score > best_score && has_room(traffic, direction)) {
            best_score = score;
            best = direction;
        }
    }
    return best;
}

ef_vec2 ef_traffic_way_out(const ef_traffic *traffic) {
    ef_vec2 tried = ef_direction(ef_random_between(&traffic->crew->random, -EF_PI, EF_PI));
    ef_vec2 fallback = EF_NOWHERE;
    for (int i = 0; i < COMPASS_POINTS; i++, tried = ef_rotate(tried, compass_step)) {
        if (is_open(traffic, tried)) {
            return tried;
        }
        if (!find_in_the_way(traffic, tried, traffic->radius / 2, false) &&
            ef_crew_can_drive(traffic->crew, traffic->origin,
                              ef_advance(traffic->origin, tried, traffic->radius / 2))) {
            fallback = tried;
        }
    }
    return fallback;
}
