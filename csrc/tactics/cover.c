#include "tactics/cover.h"

#include "math/trig.h"
#include "tactics/concealment.h"
#include "visibility/sight_matrix.h"

#include <string.h>

// Spots `first` to `first + count` of the pattern, with their rings' radii if those are wanted.
static void lay_pattern(const ef_cover_pattern *pattern, ef_vec2 position, double heading,
                        size_t first, size_t count, ef_vec2 *spots, double *radii) {
    size_t period = pattern->angle_count;
    size_t distinct = ef_min_size(period, count);
    ef_vec2 origin = ef_is_absent(position) ? EF_NOWHERE : position;
    size_t ring = count ? first / period : 0;
    size_t angle = first - ring * period;
    for (ef_lanes at = ef_lanes_at(0, distinct); at.count; at = ef_next_lanes(at, distinct)) {
        double angles[EF_WIDTH] = {0};
        size_t rings[EF_WIDTH];
        for (size_t lane = 0; lane < at.count; lane++) {
            angles[lane] = pattern->angles[angle];
            rings[lane] = ring;
            ring += ++angle == period;
            angle = angle == period ? 0 : angle;
        }
        ef_wide2 directions = ef_wide_direction(heading + ef_wide_gather(angles, 1));
        for (size_t lane = 0; lane < at.count; lane++) {
            const double *radius = pattern->rings + rings[lane];
            for (size_t i = at.row + lane; i < count; i += period, radius++) {
                spots[i] = ef_advance(origin, ef_lane2(directions, lane), *radius);
                if (radii) {
                    radii[i] = *radius;
                }
            }
        }
    }
}

static size_t size_of(const ef_cover_pattern *pattern) {
    return pattern->ring_count * pattern->angle_count;
}

void ef_cover_candidates(const ef_cover_pattern *pattern, ef_vec2 position, double heading,
                         ef_vec2 *spots) {
    lay_pattern(pattern, position, ef_wrap_angle(heading), 0, size_of(pattern), spots, NULL);
}

// A batch of spots, as many as one sight matrix holds.
typedef struct {
    size_t count;
    size_t index[EF_SIGHT_MATRIX_SIZE];
    ef_vec2 points[EF_SIGHT_MATRIX_SIZE];
    double distance[EF_SIGHT_MATRIX_SIZE], extra[EF_SIGHT_MATRIX_SIZE];
    uint32_t hidden_from[EF_SIGHT_MATRIX_SIZE];
} candidate_batch;

typedef struct {
    const ef_cover_search *search;
    const ef_cover_report *report;
    uint32_t present; // How many of the threats are not padding.
    ef_cover best;
} search_state;

// The result of examining one spot.
typedef struct {
    ef_vec2 point;
    uint32_t hidden_from;
    double distance, extra;
    ef_spot_verdict verdict;
} trial;

static double hidden_score(const ef_cover_settings *settings, uint32_t hidden_from) {
    return settings->hidden_weight * (int32_t)hidden_from;
}

static double distance_score(const ef_cover_settings *settings, double distance) {
    return -settings->distance_weight * distance;
}

static double score_of(const search_state *own, uint32_t hidden_from, double distance,
                       double extra) {
    const ef_cover_settings *settings = own->search->settings;
    return hidden_score(settings, hidden_from) + distance_score(settings, distance) + extra;
}

static bool beats_the_best(const search_state *own, double score, size_t index) {
    return score > own->best.score ||
           (score == own->best.score && (int64_t)index < own->best.index);
}

static void record(search_state *own, size_t index, trial spot) {
    bool kept = spot.verdict == EF_SPOT_KEPT;
    double score = kept ? score_of(own, spot.hidden_from, spot.distance, spot.extra) : EF_NAN;
    if (beats_the_best(own, score, index)) {
        own->best = (ef_cover){(int64_t)index, spot.point, score, spot.hidden_from};
    }
    const ef_cover_report *report = own->report;
    if (report) {
        report->points[index] = spot.point;
        report->verdict[index] = spot.verdict;
        report->hidden_from[index] = spot.hidden_from;
        report->distance[index] = spot.distance;
        report->hidden_score[index] = hidden_score(own->search->settings, spot.hidden_from);
        report->distance_score[index] = distance_score(own->search->settings, spot.distance);
        report->score[index] = score;
    }
}

static void lay_spots(const ef_cover_search *search, size_t first, size_t count,
                      candidate_batch *spots) {
    spots->count = count;
    for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i++) {
        spots->index[i] = first + i;
        spots->distance[i] = spots->extra[i] = 0;
    }
    for (size_t i = 0; search->extra && i < count; i++) {
        spots->extra[i] = search->extra[first + i];
    }
    if (search->spots) {
        for (size_t i = 0; i < count; i++) {
            spots->points[i] = search->spots[first + i];
            spots->distance[i] = ef_distance(search->position, spots->points[i]);
        }
    } else {
        lay_pattern(&search->settings->pattern, search->position,
                    ef_wrap_angle(search->escape_heading), first, count, spots->points,
                    spots->distance);
    }
}

// Drops absent spots, and those that would lose even if they were hidden from every threat.
static void thin_out(search_state *own, candidate_batch *spots) {
    // A pattern is absent as a whole or not at all, and at first there is no score to beat.
    if (!own->search->spots && own->best.index < 0 && !ef_is_absent(spots->points[0])) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < spots->count; i++) {
        ef_vec2 point = spots->points[i];
        double distance = spots->distance[i];
        double extra = spots->extra[i];
        if (isunordered(point.x, distance)) {
            point = ef_is_absent(point) ? EF_NOWHERE : point;
            record(own, spots->index[i], (trial){point, 0, EF_NAN, extra, EF_SPOT_ABSENT});
        } else if (own->report || score_of(own, own->present, distance, extra) > own->best.score) {
            spots->index[kept] = spots->index[i];
            spots->points[kept] = point;
            spots->distance[kept] = distance;
            spots->extra[kept++] = extra;
        }
    }
    spots->count = kept;
}

// Counts the threats that each spot's centre hides from. Returns false if it was told to stop.
static bool count_hidden_centers(const search_state *own, candidate_batch *spots) {
    const ef_cover_search *search = own->search;
    for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i++) {
        spots->hidden_from[i] = own->present;
    }
    for (size_t first = 0; first < search->threat_count; first += EF_SIGHT_MATRIX_SIZE) {
        if (first > 0 && !ef_may_go_on(search->interrupt)) {
            return false;
        }
        uint32_t viewers[EF_SIGHT_MATRIX_SIZE];
        const ef_vec2 *eyes = search->threats + first;
        size_t eye_count = ef_min_size(EF_SIGHT_MATRIX_SIZE, search->threat_count - first);
        ef_count_viewers(search->world, search->settings->against, eyes, eye_count, spots->points,
                         spots->count, viewers);
        for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i++) {
            spots->hidden_from[i] -= viewers[i];
        }
    }
    return true;
}

// Counts the threats that the whole disc at a spot hides from. Unless there is a report to fill, a
// spot that turns out unable to win hides from none, which spares the drive to it.
static uint32_t count_hidden_disc(const search_state *own, const candidate_batch *spots, size_t i) {
    const ef_cover_search *search = own->search;
    uint32_t hidden_from = own->present;
    for (size_t k = 0; k < search->threat_count; k++) {
        hidden_from -= !ef_is_absent(search->threats[k]) &&
                       !ef_is_disc_hidden(search->world, search->threats[k], spots->points[i],
                                          search->settings->hide_radius, search->settings->against);
        double bound = score_of(own, hidden_from, spots->distance[i], spots->extra[i]);
        if ((!own->report && !beats_the_best(own, bound, spots->index[i])) ||
            ((k + 1) % EF_SIGHT_MATRIX_SIZE == 0 && !ef_may_go_on(search->interrupt))) {
            return 0;
        }
    }
    // A hairline gap may show the centre and still count as closed for the disc.
    return (uint32_t)ef_min_size(hidden_from, spots->hidden_from[i]);
}

static trial examine(const search_state *own, const candidate_batch *spots, size_t i) {
    const ef_cover_search *search = own->search;
    double straight = spots->distance[i];
    trial spot = {spots->points[i], spots->hidden_from[i], search->drive ? EF_NAN : straight,
                  spots->extra[i], EF_SPOT_KEPT};
    if (search->settings->hide_radius > 0 && spot.hidden_from > 0) {
        spot.hidden_from = count_hidden_disc(own, spots, i);
    }
    if (!(spot.extra > -EF_INF)) {
        spot.verdict = EF_SPOT_EXCLUDED;
    } else if (ef_is_blocked(search->world, spot.point, search->settings->radius,
                             EF_BLOCKS_MOVEMENT)) {
        spot.verdict = EF_SPOT_BLOCKED;
    } else if (spot.hidden_from == 0) {
        spot.verdict = EF_SPOT_EXPOSED;
    } else if (search->allows && !search->allows(search->context, spot.point)) {
        spot.verdict = EF_SPOT_UNREACHABLE;
    } else if (search->drive) {
        // Rounding must not decide between spots that are all straight down one ring.
        double drive = search->drive(search->context, search->position, spot.point);
        double rounding = 0x1p-40 * (straight + ef_magnitude(search->position));
        spot.distance = drive <= straight + rounding ? straight : drive;
        spot.verdict = drive < EF_INF ? EF_SPOT_KEPT : EF_SPOT_UNREACHABLE;
    }
    return spot;
}

// The place of the highest, and of equals the first. None may be NaN.
static size_t highest_of(const double scores[EF_SIGHT_MATRIX_SIZE]) {
    ef_wide lanes = ef_splat(-EF_INF);
    for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i += EF_WIDTH) {
        lanes = ef_wide_max(ef_wide_gather(scores + i, 1), lanes);
    }
    double most = ef_highest_lane(lanes);
    uint32_t leaders = 0;
    for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i += EF_WIDTH) {
        leaders |= ef_mask_bits(ef_wide_gather(scores + i, 1) == most) << i;
    }
    return ef_lowest_bit(leaders);
}

// Examines spots from the highest possible score down, until none can win. That is safe because
// examining a spot can only lower its score. Returns false if it was interrupted.
static bool judge(search_state *own, const candidate_batch *spots) {
    const ef_cover_search *search = own->search;
    double bound[EF_SIGHT_MATRIX_SIZE];
    for (size_t i = 0; i < EF_SIGHT_MATRIX_SIZE; i++) {
        double score = score_of(own, spots->hidden_from[i], spots->distance[i], spots->extra[i]);
        bound[i] = ef_max(score + (spots->hidden_from[i] ? 0 : -EF_INF), -EF_INF);
    }
    for (size_t i = spots->count; i < EF_SIGHT_MATRIX_SIZE; i++) {
        bound[i] = -EF_INF;
    }
    for (size_t turn = 0; turn < spots->count; turn++) {
        size_t next = own->report ? turn : highest_of(bound);
        if (!own->report && !beats_the_best(own, bound[next], spots->index[next])) {
            break;
        }
        if (search->drive && !ef_may_go_on(search->interrupt)) {
            return false;
        }
        record(own, spots->index[next], examine(own, spots, next));
        if (!own->report && own->best.score == bound[next] &&
            own->best.index == (int64_t)spots->index[next]) {
            break;
        }
        bound[next] = -EF_INF;
    }
    return true;
}

ef_cover ef_search_cover(const ef_cover_search *search, const ef_cover_report *report) {
    search_state own = {search, report, 0, {-1, EF_NOWHERE, -EF_INF, 0}};
    for (size_t i = 0; i < search->threat_count; i++) {
        own.present += !ef_is_absent(search->threats[i]);
    }
    size_t count = search->spots ? search->spot_count : size_of(&search->settings->pattern);
    for (size_t first = 0; first < count; first += EF_SIGHT_MATRIX_SIZE) {
        candidate_batch spots;
        lay_spots(search, first, ef_min_size(EF_SIGHT_MATRIX_SIZE, count - first), &spots);
        thin_out(&own, &spots);
        if ((first > 0 && !ef_may_go_on(search->interrupt)) ||
            !count_hidden_centers(&own, &spots) || !judge(&own, &spots)) {
            break;
        }
    }
    own.best.score = own.best.index < 0 ? EF_NAN : own.best.score;
    return own.best;
}
