#include "tank/brain/firing_spots.h"

#include "geometry/sight.h"
#include "navigation/shortcuts.h"

// Spots lie on rays from the enemy, a few to each, since one ray finds how far its line is clear.
enum { RAYS = 40, SPOTS_ON_A_RAY = 3, MOST_PATHS = 4 };

// These distances are in radii of the tank.
#define SPOT_SPACING 2.6 // Between the spots of two tanks.
#define FIRING_LANE 1.3  // From a line of fire to a friend's centre.

// What a spot costs, in lengths driven, for each length that it is beyond the best range, and in a
// crowd for each that it is inside. A near tank blocks a wider angle than a far one.
#define FAR_COST 3.0
#define NEAR_COST 2.0
enum { CROWD = 4 };

bool ef_is_beside(ef_line line, ef_vec2 point, double room) {
    ef_vec2 delta = ef_sub(line.end, line.start);
    ef_vec2 local = ef_unrotate(ef_sub(point, line.start), delta);
    double length_squared = ef_dot(delta, delta);
    return local.x > 0 && local.x < length_squared &&
           local.y * local.y < room * room * length_squared;
}

bool ef_has_line_of_fire(const ef_crew *crew, ef_vec2 spot, ef_vec2 enemy) {
    ef_line line = {spot, enemy, 0};
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_hull_search near = ef_hulls_near(hulls, spot, enemy, FIRING_LANE * hulls->largest_radius);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        const ef_hull *hull = &hulls->hulls[entry->tank];
        bool is_friend = hull->alive && !ef_crew_is_enemy(crew, entry->tank, entry->team) &&
                         entry->tank != crew->index;
        if (is_friend ? ef_is_beside(line, entry->position, FIRING_LANE * hull->radius)
                      : !hull->alive && ef_hull_hides(&hull->shape, line)) {
            return false;
        }
    }
    return ef_is_clear(crew->brain->world, line, EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS);
}

void ef_find_claims(ef_claims *claims, const ef_crew *crew, ef_vec2 enemy) {
    claims->crew = crew;
    claims->enemy = enemy;
    claims->count = 0;
    double range = ef_longest_shot(crew);
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_hull_search near = ef_hulls_near(hulls, enemy, enemy, 1.5 * range);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        if (claims->count >= EF_MOST_CLAIMS) {
            break;
        }
        if (!ef_crew_is_friend(crew, entry->team) ||
            fabs(entry->position.y - enemy.y) > 1.5 * range) {
            continue;
        }
        const ef_crew *friend = &crew->brain->crews[entry->tank];
        ef_vec2 place = ef_is_absent(friend->claim) ? entry->position : friend->claim;
        bool is_placed = !ef_is_absent(friend->claim) || friend->manual ||
                         (friend->target >= 0 && ef_is_absent(friend->goal));
        if (friend != crew && is_placed && ef_crew_is_alive(friend) &&
            ef_distance_squared(place, enemy) < 1.2 * range * range) {
            claims->places[claims->count++] = place;
        }
    }
}

bool ef_is_in_the_way(const ef_claims *claims, ef_vec2 spot) {
    for (size_t i = 0; i < claims->count; i++) {
        if (ef_is_beside((ef_line){claims->places[i], claims->enemy, 0}, spot,
                         FIRING_LANE * claims->crew->radius)) {
            return true;
        }
    }
    return false;
}

bool ef_is_taken(const ef_claims *claims, ef_vec2 spot) {
    double radius = claims->crew->radius;
    double spacing = SPOT_SPACING * radius;
    for (size_t i = 0; i < claims->count; i++) {
        if (ef_distance_squared(claims->places[i], spot) < spacing * spacing ||
            ef_is_beside((ef_line){spot, claims->enemy, 0}, claims->places[i],
                         FIRING_LANE * radius)) {
            return true;
        }
    }
    return ef_is_in_the_way(claims, spot);
}

typedef struct {
    ef_vec2 point;
    double penalty;    // For its range, and for the turn toward it.
    double least_cost; // That, and the straight distance to it. Infinite once it has been tried.
} candidate;

// The spots are where the tank's own range, the best range and the end of the clear line put them.
static size_t lay_candidates(const ef_claims *claims, ef_crew *crew, ef_spot_wishes wishes,
                             candidate *spots) {
    ef_vec2 at = crew->tank.position;
    ef_vec2 enemy = claims->enemy;
    double clearance = ef_path_radius(crew->design) + ef_path_margin(crew->design);
    double own_range = ef_clamp(ef_distance(at, enemy), wishes.min_range, wishes.best_range);
    double flank_cosine = wishes.least_flank > 0 ? ef_direction(wishes.least_flank).x : EF_INF;
    // The rays start at random, so that a second search finds the gaps that the first missed, and
    // two tanks do not circle a tree between them for ever.
    ef_vec2 step = ef_direction(EF_TAU / RAYS);
    ef_vec2 ray = ef_rotate(ef_normalize(ef_sub(at, enemy)),
                            ef_direction(ef_random_between(&crew->random, 0, EF_TAU / RAYS)));
    ef_vec2 facing = ef_crew_facing(crew);
    double about_turn = crew->design->top_speed * EF_PI / crew->design->turn_rate;
    size_t count = 0;
    for (int i = 0; i < RAYS; i++, ray = ef_rotate(ray, step)) {
        if (ef_dot(ray, wishes.front) > flank_cosine) {
            continue;
        }
        double length = wishes.max_range + clearance;
        ef_line line = {enemy, ef_advance(enemy, ray, length), 0};
        double clear = ef_min(
            ef_raycast(crew->brain->world, line, EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS).fraction, 1);
        double end = ef_min(clear * length - 1.5 * clearance, wishes.max_range);
        double ranges[SPOTS_ON_A_RAY] = {ef_min(own_range, end), ef_min(wishes.best_range, end),
                                         end};
        for (int j = 0; j < SPOTS_ON_A_RAY && end >= wishes.min_range; j++) {
            if (j == 0 || ranges[j] > ranges[j - 1] + crew->radius) {
                double beyond = ranges[j] - wishes.best_range;
                double penalty = beyond > 0 ? FAR_COST * beyond
                                            : -beyond * (claims->count >= CROWD ? NEAR_COST : 0);
                ef_vec2 point = ef_advance(enemy, ray, ranges[j]);
                penalty += about_turn * (1 - ef_dot(facing, ef_normalize(ef_sub(point, at)))) / 2;
                spots[count++] = (candidate){point, penalty, penalty + ef_distance(at, point)};
            }
        }
    }
    return count;
}

static bool has_room(const ef_crew *crew, ef_vec2 spot) {
    double clearance = ef_path_radius(crew->design) + ef_path_margin(crew->design);
    return !ef_is_blocked(crew->brain->world, spot, clearance, EF_BLOCKS_MOVEMENT);
}

// Spots are tried from the cheapest, until none is left that could beat the best so far.
ef_vec2 ef_find_firing_spot(const ef_claims *claims, ef_crew *crew, ef_spot_wishes wishes) {
    candidate spots[RAYS * SPOTS_ON_A_RAY];
    size_t count = lay_candidates(claims, crew, wishes, spots);
    ef_vec2 origin = ef_crew_origin(crew);
    candidate best = {EF_NOWHERE, .least_cost = EF_INF};
    for (int paths = 0; paths < MOST_PATHS && count > 0;) {
        candidate *cheapest = spots;
        for (size_t i = 1; i < count; i++) {
            cheapest = spots[i].least_cost < cheapest->least_cost ? &spots[i] : cheapest;
        }
        candidate spot = *cheapest;
        *cheapest = spots[--count];
        if (spot.least_cost >= best.least_cost) {
            break;
        }
        if (ef_distance(spot.point, crew->tank.position) <= crew->radius ||
            ef_is_taken(claims, spot.point) || !has_room(crew, spot.point) ||
            !ef_has_line_of_fire(crew, spot.point, claims->enemy)) {
            continue;
        }
        const ef_world *world = crew->brain->world;
        if (!ef_crew_can_drive(crew, origin, spot.point) ||
            !ef_needs_no_path(world, origin, spot.point, EF_INF)) {
            double time = ef_find_path(crew->map, crew->search, origin, spot.point, NULL, 0).cost;
            spot.least_cost = spot.penalty + time * ef_speed_at(world, origin);
            paths += spot.least_cost < EF_INF; // It takes no search to find that there is no way.
        }
        best = spot.least_cost < best.least_cost ? spot : best;
    }
    return best.point;
}

bool ef_could_shoot_from_somewhere(ef_crew *crew, ef_vec2 enemy) {
    double range = ef_longest_shot(crew);
    ef_vec2 origin = ef_crew_origin(crew);
    if (ef_distance(origin, enemy) < crew->design->gun_range &&
        ef_is_clear(crew->brain->world, (ef_line){origin, enemy, 0}, EF_BLOCKS_SHOTS)) {
        return true;
    }
    candidate spots[RAYS * SPOTS_ON_A_RAY];
    size_t count = lay_candidates(&(ef_claims){crew, enemy}, crew,
                                  (ef_spot_wishes){0, range / 2, range}, spots);
    bool found = false;
    for (size_t i = 0; !found && i < count; i++) {
        found =
            has_room(crew, spots[i].point) && ef_are_connected(crew->map, origin, spots[i].point);
    }
    return found;
}
