#include "tactics/traffic.h"

// More than can be kept apart within two separations of a point.
enum { MOST_NEIGHBORS = 24 };

// The search for the free point nearest to the wanted one. Each earlier destination forbids a disc,
// so that point lies on a rim: straight out from its centre, or where it meets a rim or a border.
typedef struct {
    const ef_vec2 *taken;
    size_t taken_count;
    double separation;
    double rim; // A hair more than the separation, so that rounding cannot undercut it.
    ef_bounds bounds;
    ef_vec2 wanted, best;
    double best_distance;
    // The current rim's neighbours. They rule out most of its points, so they are tried first.
    ef_vec2 *neighbors;
    size_t neighbor_count;
} placement;

static bool is_apart(ef_vec2 point, const ef_vec2 *others, size_t count, double separation) {
    for (size_t i = 0; i < count; i++) {
        if (ef_distance_squared(point, others[i]) < separation * separation) {
            return false;
        }
    }
    return true;
}

static void offer(placement *search, ef_vec2 point) {
    double distance = ef_distance(search->wanted, point);
    if (distance < search->best_distance && ef_bounds_contain(search->bounds, point) &&
        is_apart(point, search->neighbors, search->neighbor_count, search->separation) &&
        is_apart(point, search->taken, search->taken_count, search->separation)) {
        search->best = point;
        search->best_distance = distance;
    }
}

// Offers both ends of the chord of a rim whose middle is `middle`, `depth` from the centre.
static void offer_chord(placement *search, ef_vec2 middle, ef_vec2 along, double depth) {
    if (fabs(depth) <= search->rim) {
        double half = sqrt((search->rim - depth) * (search->rim + depth));
        offer(search, ef_advance(middle, along, half));
        offer(search, ef_advance(middle, along, -half));
    }
}

static void search_rim(placement *search, size_t index) {
    ef_vec2 center = search->taken[index];
    if (!(ef_distance(center, search->wanted) - search->rim < search->best_distance)) {
        return;
    }
    double reach_squared = 4 * search->rim * search->rim;
    search->neighbor_count = 0;
    for (size_t i = 0; i < search->taken_count && search->neighbor_count < MOST_NEIGHBORS; i++) {
        if (ef_distance_squared(center, search->taken[i]) <= reach_squared) {
            search->neighbors[search->neighbor_count++] = search->taken[i];
        }
    }
    offer(search, ef_advance(center, ef_normalize(ef_sub(search->wanted, center)), search->rim));
    for (size_t i = 0; i < index; i++) {
        ef_vec2 apart = ef_sub(search->taken[i], center);
        if (ef_dot(apart, apart) <= reach_squared) {
            offer_chord(search, ef_advance(center, apart, 0.5),
                        ef_perpendicular(ef_normalize(apart)), ef_length(apart) / 2);
        }
    }
    ef_vec2 corners[] = {search->bounds.low, search->bounds.high};
    for (size_t i = 0; i < EF_COUNT_OF(corners); i++) {
        ef_vec2 corner = corners[i];
        offer_chord(search, (ef_vec2){corner.x, center.y}, (ef_vec2){0, 1}, corner.x - center.x);
        offer_chord(search, (ef_vec2){center.x, corner.y}, (ef_vec2){1, 0}, corner.y - center.y);
    }
}

void ef_separate_destinations(ef_vec2 *points, size_t count, double separation, ef_bounds bounds) {
    for (size_t i = 0; i < count; i++) {
        if (ef_is_absent(points[i])) {
            points[i] = EF_NOWHERE;
            continue;
        }
        ef_vec2 wanted = ef_clamp_to_bounds(points[i], bounds);
        double rim = separation + 0x1p-48 * (ef_magnitude(wanted) + separation * (double)count);
        ef_vec2 neighbors[MOST_NEIGHBORS];
        placement search = {points, i,      separation, rim,       bounds,
                            wanted, wanted, EF_INF,     neighbors, 0};
        offer(&search, wanted);
        // The latest are on the outside of a crowd, where the free points are.
        for (size_t other = i; other > 0 && search.best_distance > 0; other--) {
            search_rim(&search, other - 1);
        }
        points[i] = search.best;
    }
}

double ef_following_speed(ef_vec2 position, ef_vec2 facing, double speed, ef_vec2 teammate,
                          ef_vec2 teammate_velocity, const ef_following_settings *settings) {
    ef_vec2 offset = ef_unrotate(ef_sub(teammate, position), facing);
    double distance = ef_distance(position, teammate);
    if (!(offset.x > 0 && fabs(offset.y) <= settings->lane && distance < settings->slow_distance)) {
        return speed;
    }
    double matched = ef_min(ef_max(ef_dot(teammate_velocity, facing), 0), speed);
    if (distance <= settings->match_distance) {
        return matched;
    }
    double room = (distance - settings->match_distance) /
                  (settings->slow_distance - settings->match_distance);
    return matched + (speed - matched) * room;
}

int64_t ef_right_of_way(const ef_vec2 *positions, const ef_vec2 *goals, size_t count,
                        ef_vec2 opening, double width, const ef_opening_settings *settings,
                        bool *wait) {
    bool narrow = width < settings->narrow_width;
    int64_t first = -1;
    double nearest = EF_INF;
    for (size_t i = 0; i < count; i++) {
        double distance = ef_distance(positions[i], opening);
        bool approaching = ef_dot(ef_sub(positions[i], opening), ef_sub(goals[i], opening)) < 0;
        // A tank whose goal is near the opening does not count, or it would block the others for
        // ever.
        bool clearing = distance < settings->clear_distance &&
                        ef_distance(goals[i], opening) >= settings->clear_distance;
        wait[i] = narrow && approaching && distance <= settings->wait_distance;
        if (narrow && (approaching || clearing) && distance < nearest) {
            first = (int64_t)i;
            nearest = distance;
        }
    }
    if (first >= 0) {
        wait[first] = false;
    }
    return first;
}
