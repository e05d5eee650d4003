// Along a ring, spots lie ever further from the unit. So the rings are merged to give the spots
// from the nearest outward, and the search ends at the first that is too far to win. Lines are much
// cheaper to test in batches, which grow as the search goes on.
#include "tactics/firing_position.h"

#include "math/trig.h"
#include "tactics/concealment.h"

#include <string.h>

enum { LARGEST_BATCH = 64, THREATS_BETWEEN_INTERRUPTS = 32 };

// A ring, and the pair of spots on it that comes next, one to either side of the unit's bearing.
typedef struct {
    double range;
    size_t steps;    // From the unit's bearing.
    ef_vec2 turn;    // The same, as a direction.
    double distance; // From the unit. Infinite once the ring is done.
} ring;

typedef struct {
    const ef_firing_search *search;
    ef_vec2 axis; // From the target toward the unit.
    ef_vec2 step; // From one bearing to the next, as a direction.
    double own_range;
    size_t present; // How many of the threats count.
    ring *rings;
    size_t ring_count;
    ef_firing_position best;
} search_state;

// Spots that may still win, nearest first. The spare place lets a pair stay together.
typedef struct {
    size_t count;
    ef_vec2 points[LARGEST_BATCH + 1];
    double distance[LARGEST_BATCH + 1];
    size_t hidden_from[LARGEST_BATCH + 1]; // An upper bound.
} candidate_batch;

static bool counts(const ef_firing_search *search, ef_vec2 threat) {
    return !ef_is_absent(threat) && !ef_same_point(threat, search->target);
}

static double score_of(const search_state *own, size_t hidden_from, double distance) {
    const ef_firing_search *search = own->search;
    return search->hidden_weight * (double)hidden_from - search->distance_weight * distance;
}

static bool could_win(const search_state *own, size_t hidden_from, double distance) {
    return score_of(own, hidden_from, distance) > own->best.score;
}

static ring start_ring(const search_state *own, double range) {
    return (ring){range, 0, {1, 0}, fabs(range - own->own_range)};
}

static void lay_rings(search_state *own) {
    ring *rings = own->rings;
    const ef_firing_search *search = own->search;
    // Rings keep a little inside the ranges, so that rounding puts no spot outside them.
    double span = search->max_range - search->min_range;
    double slack = ef_min(0x1p-46 * (search->max_range + ef_magnitude(search->target)), span / 2);
    double low = search->min_range + slack;
    double high = search->max_range - slack;
    bool in_range = search->min_range <= own->own_range && own->own_range <= search->max_range;
    size_t count = 0;
    rings[count++] =
        start_ring(own, in_range ? own->own_range : ef_clamp(own->own_range, low, high));
    for (size_t i = 0; i < search->ring_count; i++) {
        double range = high - (high - low) * (double)i / (double)search->ring_count;
        if (range != rings[0].range) {
            rings[count++] = start_ring(own, range);
        }
    }
    own->ring_count = count;
}

static void add_pair(const search_state *own, ring *from, candidate_batch *spots) {
    const ef_firing_search *search = own->search;
    size_t bearing_count = search->bearing_count;
    bool single = from->steps == 0 || 2 * from->steps == bearing_count;
    ef_vec2 turn = from->turn;
    for (int i = single; i < 2; i++) {
        ef_vec2 spot = ef_advance(search->target, ef_rotate(turn, own->axis), from->range);
        spots->points[spots->count] = from->distance == 0 ? search->position : spot;
        spots->distance[spots->count] = from->distance;
        spots->hidden_from[spots->count++] = own->present;
        turn.y = -turn.y;
    }
    from->steps++;
    ef_vec2 next = ef_rotate(from->turn, own->step);
    // One step of Newton's method keeps it a unit vector.
    from->turn = ef_scale(next, 1.5 - 0.5 * ef_dot(next, next));
    from->distance =
        2 * from->steps > bearing_count
            ? EF_INF
            : ef_distance(ef_scale(from->turn, from->range), (ef_vec2){own->own_range, 0});
}

// Returns false if no spot is left that could win.
static bool fill_batch(search_state *own, size_t size, candidate_batch *spots) {
    spots->count = 0;
    while (spots->count < size) {
        size_t nearest = 0;
        double least = EF_INF;
        for (size_t i = 0; i < own->ring_count; i++) {
            nearest = own->rings[i].distance < least ? i : nearest;
            least = ef_min(own->rings[i].distance, least);
        }
        if (least == EF_INF || !could_win(own, own->present, least)) {
            break;
        }
        add_pair(own, &own->rings[nearest], spots);
    }
    return spots->count > 0;
}

// Drops the spots with no line to the target or, for a threat, those that can no longer win.
static void look_from(const search_state *own, ef_vec2 eye, bool is_target,
                      candidate_batch *spots) {
    bool clear[LARGEST_BATCH + 1];
    memset(clear, true, sizeof clear);
    ef_lines lines = {ef_shared(&eye.x), ef_points(spots->points), .against = own->search->against};
    ef_keep_clear(own->search->world, spots->count, &lines, clear);
    size_t kept = 0;
    for (size_t i = 0; i < spots->count; i++) {
        spots->points[kept] = spots->points[i];
        spots->distance[kept] = spots->distance[i];
        spots->hidden_from[kept] = spots->hidden_from[i] - (clear[i] & !is_target);
        kept +=
            is_target ? clear[i] : could_win(own, spots->hidden_from[kept], spots->distance[kept]);
    }
    spots->count = kept;
}

static bool may_look_from(const ef_firing_search *search, size_t threat) {
    return (threat + 1) % THREATS_BETWEEN_INTERRUPTS != 0 || ef_may_go_on(search->interrupt);
}

// The spot's final score, or -inf if it is dropped or falls below the best.
static double examine(const search_state *own, ef_vec2 spot, size_t hidden_from, double distance) {
    const ef_firing_search *search = own->search;
    size_t blind = own->present;
    for (size_t i = 0; search->hide_radius > 0 && hidden_from > 0 && i < search->threat_count;
         i++) {
        blind -= counts(search, search->threats[i]) &&
                 !ef_is_disc_hidden(search->world, search->threats[i], spot, search->hide_radius,
                                    search->against);
        hidden_from = ef_min_size(hidden_from, blind);
        if (score_of(own, hidden_from, distance) < own->best.score || !may_look_from(search, i)) {
            return -EF_INF;
        }
    }
    if (ef_is_blocked(search->world, spot, search->radius, EF_BLOCKS_MOVEMENT) ||
        (search->allows && !search->allows(search->context, spot))) {
        return -EF_INF;
    }
    if (search->drive) {
        // Rounding must not decide between two spots that are both straight ahead.
        double drive = search->drive(search->context, search->position, spot);
        double rounding = 0x1p-40 * (distance + own->own_range + ef_magnitude(search->position));
        distance = drive <= distance + rounding ? distance : drive;
    }
    return distance < EF_INF ? score_of(own, hidden_from, distance) : -EF_INF;
}

// Examines spots from the highest possible score down, since examining can only lower a score.
static void judge(search_state *own, const candidate_batch *spots) {
    double bound[LARGEST_BATCH + 1];
    for (size_t i = 0; i < spots->count; i++) {
        bound[i] = score_of(own, spots->hidden_from[i], spots->distance[i]);
    }
    for (size_t turn = 0; turn < spots->count; turn++) {
        size_t next = 0;
        for (size_t i = 1; i < spots->count; i++) {
            next = bound[i] > bound[next] ? i : next;
        }
        if (bound[next] <= own->best.score || (turn > 0 && !ef_may_go_on(own->search->interrupt))) {
            return;
        }
        double score =
            examine(own, spots->points[next], spots->hidden_from[next], spots->distance[next]);
        if (score > own->best.score) {
            own->best = (ef_firing_position){spots->points[next], score};
        }
        bound[next] = -EF_INF;
    }
}

ef_firing_position ef_find_firing_position(const ef_firing_search *search) {
    if (ef_is_absent(search->position) || ef_is_absent(search->target)) {
        return (ef_firing_position){EF_NOWHERE, EF_NAN};
    }
    ef_vec2 offset = ef_sub(search->position, search->target);
    ring rings[EF_MAX_FIRING_RINGS + 1];
    search_state own = {
        .search = search,
        .axis = ef_normalize(offset),
        .step = ef_direction(EF_TAU / (double)search->bearing_count),
        .own_range = ef_length(offset),
        .rings = rings,
        .best = {EF_NOWHERE, -EF_INF},
    };
    for (size_t i = 0; i < search->threat_count; i++) {
        own.present += counts(search, search->threats[i]);
    }
    lay_rings(&own);
    // With threats about, the nearest spot with a shot is seldom the best.
    size_t size = own.present ? LARGEST_BATCH / 4 : 1;
    for (candidate_batch spots; fill_batch(&own, size, &spots);
         size = ef_min_size(4 * size, LARGEST_BATCH)) {
        look_from(&own, search->target, true, &spots);
        for (size_t i = 0; i < search->threat_count && spots.count && may_look_from(search, i);
             i++) {
            if (counts(search, search->threats[i])) {
                look_from(&own, search->threats[i], false, &spots);
            }
        }
        judge(&own, &spots);
        if (size == LARGEST_BATCH && !ef_may_go_on(search->interrupt)) {
            break;
        }
    }
    return (ef_firing_position){own.best.point, own.best.score > -EF_INF ? own.best.score : EF_NAN};
}
