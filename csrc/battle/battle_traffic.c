#include "battle/battle_traffic.h"

#include "navigation/openings.h"
#include "tactics/traffic.h"

// In radii.
#define NEIGHBORHOOD 7.0
#define PASSING_ROOM 0.12
#define SWERVE_REACH 1.6

#define YIELD_TIME 1.2     // Seconds that a request for way lasts.
#define QUEUE_PATIENCE 2.5 // Seconds that the tank with the right of way may dawdle.
#define SAME_WAY 0.6       // The least cosine between the ways of a follower and its teammate.

enum { SWERVE_STEPS = 7, COMPASS_POINTS = 16 };
static const ef_vec2 swerve_step = {0.9659258262890683, 0.25881904510252074}; // 15 degrees.
static const ef_vec2 compass_step = {0.9238795325112867, 0.3826834323650898}; // 22.5 degrees.

void ef_look_around(ef_traffic *traffic, ef_battle *battle, ef_tank *tank, ef_vec2 origin) {
    traffic->battle = battle;
    traffic->tank = tank;
    traffic->radius = ef_radius_of(battle, tank);
    traffic->origin = origin;
    // In a crowd, the circle shrinks until those in it fit.
    double reach = NEIGHBORHOOD * traffic->radius + battle->largest_radius - traffic->radius;
    for (bool fits = false; !fits; reach *= 0.7) {
        ef_places near = ef_places_near(battle, tank->position, tank->position, reach);
        traffic->count = 0;
        for (const ef_place *place = near.begin;
             place < near.end && traffic->count < EF_MAX_NEIGHBORS; place++) {
            ef_tank *other = &battle->tanks[place->tank];
            traffic->others[traffic->count] = other;
            traffic->count +=
                (ef_distance_squared(place->position, tank->position) < reach * reach) &
                other->alive & (other != tank);
        }
        fits = traffic->count < EF_MAX_NEIGHBORS || reach < traffic->radius;
    }
}

static double lane_between(const ef_traffic *traffic, const ef_tank *other) {
    return (1 + PASSING_ROOM) * traffic->radius + ef_radius_of(traffic->battle, other);
}

// It passes a wingman whose slot is behind its own. Each would otherwise wait for the other.
static bool belongs_in_front(const ef_traffic *traffic, const ef_tank *other, ef_vec2 direction) {
    const ef_tank *tank = traffic->tank;
    return other->behavior == EF_FOLLOWING && tank->platoon == other->platoon &&
           traffic->battle->now >= ef_max(tank->in_file_until, other->in_file_until) &&
           ef_dot(ef_sub(tank->goal, other->goal), direction) > traffic->radius;
}

static bool is_followed(const ef_traffic *traffic, const ef_tank *other, ef_vec2 direction) {
    const ef_tank *tank = traffic->tank;
    return other->team == tank->team && ef_platoon_of(traffic->battle, tank)->tactics.following &&
           !ef_is_absent(other->goal) && ef_dot(other->travel, direction) > SAME_WAY &&
           (other->behavior == EF_QUEUEING || other->stalled < QUEUE_PATIENCE) &&
           // Of two that converge side by side, only one is behind.
           ef_dot(ef_sub(other->position, tank->position), ef_add(direction, other->travel)) > 0 &&
           !belongs_in_front(traffic, other, direction);
}

// How far it can go before it is too near to the other; infinite if it passes clear.
static double run_before(const ef_traffic *traffic, const ef_tank *other, ef_vec2 direction) {
    ef_vec2 offset = ef_unrotate(ef_sub(other->position, traffic->tank->position), direction);
    double lane = lane_between(traffic, other);
    // One that is abeam is not approached, however near it is.
    if (offset.x <= PASSING_ROOM * traffic->radius || fabs(offset.y) >= lane) {
        return EF_INF;
    }
    return offset.x - sqrt(lane * lane - offset.y * offset.y);
}

static ef_tank *find_in_the_way(const ef_traffic *traffic, ef_vec2 direction, double reach,
                                bool follows) {
    ef_tank *nearest = NULL;
    for (size_t i = 0; i < traffic->count; i++) {
        ef_tank *other = traffic->others[i];
        double run = run_before(traffic, other, direction);
        // One that is coming this way halves the room.
        run = ef_dot(other->velocity, direction) < -traffic->radius ? run / 2 : run;
        if (run < reach && !(follows && is_followed(traffic, other, direction))) {
            reach = run;
            nearest = other;
        }
    }
    return nearest;
}

ef_tank *ef_find_blocker(const ef_traffic *traffic, ef_vec2 direction, double reach) {
    return find_in_the_way(traffic, direction, reach, true);
}

double ef_speed_in_traffic(const ef_traffic *traffic, ef_vec2 direction, double speed,
                           bool *queues) {
    const ef_tank *tank = traffic->tank;
    const ef_platoon *platoon = ef_platoon_of(traffic->battle, tank);
    for (size_t i = 0; i < traffic->count; i++) {
        const ef_tank *other = traffic->others[i];
        double run = run_before(traffic, other, direction);
        if (run == EF_INF || !is_followed(traffic, other, direction)) {
            continue;
        }
        ef_following_settings settings = {platoon->doctrine.slow_at * platoon->tank.length,
                                          platoon->doctrine.match_at * platoon->tank.length,
                                          lane_between(traffic, other)};
        speed = ef_following_speed(tank->position, direction, speed, other->position,
                                   other->velocity, &settings);
        // The discs meet before the rule has matched speeds, so leave room to brake as well.
        speed = ef_min(speed, ef_max(0, ef_dot(other->velocity, direction) + 2 * run));
        *queues |= other->behavior == EF_QUEUEING && run < traffic->radius;
    }
    return speed;
}

static bool has_room(const ef_traffic *traffic, ef_vec2 direction) {
    ef_vec2 end = ef_advance(traffic->origin, direction, SWERVE_REACH * traffic->radius);
    return ef_tank_can_drive(traffic->battle, traffic->tank, traffic->origin, end);
}

static bool is_open(const ef_traffic *traffic, ef_vec2 direction) {
    return !find_in_the_way(traffic, direction, SWERVE_REACH * traffic->radius, false) &&
           has_room(traffic, direction);
}

ef_vec2 ef_swerve(const ef_traffic *traffic, ef_vec2 direction, const ef_tank *blocker) {
    ef_tank *tank = traffic->tank;
    if (tank->swerve == 0) {
        // Head on, both turn the same way round and so pass.
        double aside = ef_cross(direction, ef_sub(blocker->position, tank->position));
        tank->swerve = aside > PASSING_ROOM * traffic->radius ? -1 : 1;
    }
    for (int side = tank->swerve > 0 ? 1 : -1, tries = 0; tries < 2; side = -side, tries++) {
        ef_vec2 tried = direction;
        for (int step = 0; step < SWERVE_STEPS; step++) {
            tried = ef_rotate(tried, (ef_vec2){swerve_step.x, side * swerve_step.y});
            if (run_before(traffic, blocker, tried) == EF_INF && is_open(traffic, tried)) {
                tank->swerve = tries == 0 ? tank->swerve : 2 * side;
                return tried;
            }
        }
        // It changes sides only once, or it would pace to and fro before a blocked lane.
        if (tank->swerve == 2 * side) {
            break;
        }
    }
    return EF_NOWHERE;
}

bool ef_must_wait(const ef_traffic *traffic, ef_vec2 point) {
    const ef_tank *tank = traffic->tank;
    const ef_platoon *platoon = ef_platoon_of(traffic->battle, tank);
    const ef_tank *movers[EF_MAX_NEIGHBORS + 1];
    ef_vec2 positions[EF_MAX_NEIGHBORS + 1];
    ef_vec2 goals[EF_MAX_NEIGHBORS + 1];
    size_t count = 0;
    for (size_t i = 0; i <= traffic->count; i++) {
        const ef_tank *other = i < traffic->count ? traffic->others[i] : tank;
        if (other == tank ||
            (other->team == tank->team && !ef_is_absent(other->goal) &&
             other->behavior != EF_MAKING_WAY && other->stalled < QUEUE_PATIENCE)) {
            movers[count] = other;
            positions[count] = other->position;
            goals[count++] =
                ef_advance(other->position, other->travel, 2 * NEIGHBORHOOD * traffic->radius);
        }
    }
    if (!platoon->tactics.right_of_way || count < 2) {
        return false;
    }
    const ef_doctrine *doctrine = &platoon->doctrine;
    double reach = ef_min(ef_distance(traffic->origin, point) + traffic->radius,
                          doctrine->wait_distance + traffic->radius);
    ef_vec2 ahead[2] = {traffic->origin, ef_advance(traffic->origin, tank->travel, reach)};
    ef_opening opening;
    // A tank that is in the opening already drives on.
    size_t found =
        ef_find_openings(traffic->battle->world, ahead, 2, doctrine->narrow_width, &opening, 1);
    traffic->battle->simulation->out_of_memory |= found == SIZE_MAX;
    if (found == 0 || found == SIZE_MAX || opening.enter < traffic->radius) {
        return false;
    }
    ef_opening_settings settings = {doctrine->narrow_width, doctrine->wait_distance,
                                    doctrine->clear_distance};
    bool waits[EF_MAX_NEIGHBORS + 1];
    // A corridor is queued for at its mouth.
    ef_vec2 mouth = ef_advance(opening.center, tank->travel, opening.enter - opening.distance);
    int64_t first =
        ef_right_of_way(positions, goals, count, mouth, opening.width, &settings, waits);
    // A tank that is in a corridor already must drive on, or it would block it.
    return first >= 0 && movers[first] != tank && waits[count - 1] &&
           !ef_is_hemmed_in(traffic->battle->world, traffic->origin, tank->travel,
                            doctrine->narrow_width);
}

static bool is_yielding(const ef_battle *battle, const ef_tank *tank) {
    return tank->yields_to >= 0 && battle->now < tank->yield_until;
}

// Lower goes first.
static int32_t rank_of(const ef_battle *battle, const ef_tank *tank) {
    return is_yielding(battle, tank) ? tank->yield_rank : ef_index_of(battle, tank);
}

void ef_ask_for_way(const ef_traffic *traffic, ef_tank *blocker) {
    const ef_battle *battle = traffic->battle;
    const ef_tank *tank = traffic->tank;
    int32_t index = ef_index_of(battle, tank);
    int32_t rank = rank_of(battle, tank);
    if (blocker->team != tank->team ||
        (is_yielding(battle, tank) && tank->yields_to == ef_index_of(battle, blocker))) {
        return;
    }
    bool is_idle = ef_is_absent(blocker->goal) || blocker->behavior == EF_QUEUEING;
    bool agrees = is_yielding(battle, blocker)
                      ? blocker->yields_to == index || rank < blocker->yield_rank
                      : is_idle || rank < rank_of(battle, blocker);
    if (agrees) {
        blocker->yields_to = index;
        blocker->yield_rank = rank;
        blocker->yield_until = battle->now + YIELD_TIME;
    }
}

ef_vec2 ef_way_aside(const ef_traffic *traffic, const ef_tank *asker) {
    const ef_tank *tank = traffic->tank;
    double lane = lane_between(traffic, asker) + PASSING_ROOM * traffic->radius;
    ef_vec2 offset = ef_unrotate(ef_sub(tank->position, asker->position), asker->travel);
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
                       0.4 * traffic->radius * fabs(ef_dot(direction, tank->facing));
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

ef_vec2 ef_way_out(const ef_traffic *traffic) {
    ef_vec2 tried = ef_direction(ef_random_between(&traffic->tank->random, -EF_PI, EF_PI));
    ef_vec2 fallback = EF_NOWHERE;
    for (int i = 0; i < COMPASS_POINTS; i++, tried = ef_rotate(tried, compass_step)) {
        if (is_open(traffic, tried)) {
            return tried;
        }
        if (!find_in_the_way(traffic, tried, traffic->radius / 2, false) &&
            ef_tank_can_drive(traffic->battle, traffic->tank, traffic->origin,
                              ef_advance(traffic->origin, tried, traffic->radius / 2))) {
            fallback = tried;
        }
    }
    return fallback;
}
