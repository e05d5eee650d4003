#include "tactics/cover.h"

#include "math/trig.h"

#include <string.h>

enum { MAX_TRIALS = 2 * EF_COVER_BATCH };

// One spot, as one unit sees it.
typedef struct {
    uint32_t row;
    uint32_t hidden_from; // At most: threats not traced yet are taken to be blind to it.
    size_t spot;
    double distance, extra;
} trial;

// The spots in play. Their lines to one threat after another are traced together, across units.
typedef struct {
    const ef_cover_search *search;
    const ef_cover_report *report;
    ef_cover *best;
    ef_vec2 facing[EF_COVER_BATCH];
    uint32_t present[EF_COVER_BATCH]; // How many of each unit's threats are not padding.
    size_t count;
    trial trials[MAX_TRIALS];
    ef_vec2 points[MAX_TRIALS];
} contest;

static ef_vec2 ring_spot(ef_vec2 position, ef_vec2 facing, ef_vec2 direction, double ring) {
    return ef_advance(position, ef_rotate(direction, facing), ring);
}

void ef_cover_candidates(const ef_cover_pattern *pattern, ef_vec2 position, double heading,
                         ef_vec2 *spots) {
    ef_vec2 facing = ef_is_absent(position) ? EF_NOWHERE : ef_direction(heading);
    for (size_t angle = 0; angle < pattern->angle_count; angle++) {
        ef_vec2 direction = ef_direction(pattern->angles[angle]);
        for (size_t ring = 0; ring < pattern->ring_count; ring++) {
            spots[ring * pattern->angle_count + angle] =
                ring_spot(position, facing, direction, pattern->rings[ring]);
        }
    }
}

EF_INLINE double hidden_score(const ef_cover_search *search, const trial *spot) {
    return ef_at(search->hidden_weight, spot->row) * spot->hidden_from;
}

EF_INLINE double distance_score(const ef_cover_search *search, const trial *spot) {
    return -ef_at(search->distance_weight, spot->row) * spot->distance;
}

EF_INLINE double score_of(const ef_cover_search *search, const trial *spot) {
    return hidden_score(search, spot) + distance_score(search, spot) + spot->extra;
}

// A trial's score can only fall as more is learnt, so one that fails this can be abandoned.
EF_INLINE bool may_win(const contest *game, const trial *spot) {
    return (spot->hidden_from > 0) & (score_of(game->search, spot) > game->best[spot->row].score);
}

static bool should_stop(const ef_cover_search *search) {
    return search->should_stop && search->should_stop(search->context);
}

// Puts one spot of every unit in play.
static void enter_spot(contest *game, size_t rows, size_t index) {
    const ef_cover_search search = *game->search;
    ef_vec2 direction = EF_NOWHERE;
    double ring = 0;
    if (!search.spots.data) {
        direction = ef_direction(search.pattern.angles[index % search.pattern.angle_count]);
        ring = search.pattern.rings[index / search.pattern.angle_count];
    }
    size_t count = game->count;
    for (size_t row = 0; row < rows; row++) {
        ef_vec2 position = ef_at2(search.position, row);
        trial spot = {(uint32_t)row, game->present[row], index, ring,
                      search.extra.data ? ef_row(search.extra, row)[index] : 0};
        if (search.spots.data) {
            game->points[count] = ef_points_at(search.spots, row)[index];
            spot.distance = ef_distance(position, game->points[count]);
        } else {
            game->points[count] = ring_spot(position, game->facing[row], direction, ring);
        }
        game->trials[count] = spot;
        count += game->report || may_win(game, &spot);
    }
    game->count = count;
}

static void trace_threat(contest *game, size_t threat) {
    const ef_cover_search *search = game->search;
    size_t count = game->count;
    ef_vec2 eyes[MAX_TRIALS];
    bool seen[MAX_TRIALS];
    for (size_t i = 0; i < count; i++) {
        eyes[i] = ef_points_at(search->threats, game->trials[i].row)[threat];
    }
    memset(seen, true, count);
    ef_lines lines = {ef_points(game->points), ef_points(eyes), .against = EF_BLOCKS_SIGHT};
    ef_keep_clear(search->world, count, &lines, seen);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        trial spot = game->trials[i];
        spot.hidden_from -= seen[i];
        game->trials[kept] = spot;
        game->points[kept] = game->points[i];
        kept += (game->report != NULL) | may_win(game, &spot);
    }
    game->count = kept;
}

// Completes a trial whose lines have all been traced.
static ef_spot_verdict examine(const ef_cover_search *search, trial *spot, ef_vec2 point) {
    ef_vec2 position = ef_at2(search->position, spot->row);
    double straight = spot->distance;
    if (ef_is_absent(position) || ef_is_absent(point)) {
        spot->hidden_from = 0;
        spot->distance = EF_NAN;
        return EF_SPOT_ABSENT;
    }
    spot->distance = search->drive ? EF_NAN : straight;
    if (!(spot->extra > -EF_INF)) {
        return EF_SPOT_EXCLUDED;
    }
    if (ef_is_blocked(search->world, point, ef_at(search->radius, spot->row), EF_BLOCKS_MOVEMENT)) {
        return EF_SPOT_BLOCKED;
    }
    if (spot->hidden_from == 0) {
        return EF_SPOT_EXPOSED;
    }
    if (search->drive) {
        // Rounding must not decide between spots that are all straight down one ring.
        double drive = search->drive(search->context, position, point);
        double rounding = 0x1p-40 * (straight + ef_magnitude(position));
        spot->distance = drive <= straight + rounding ? straight : drive;
    }
    return spot->distance < EF_INF ? EF_SPOT_KEPT : EF_SPOT_UNREACHABLE;
}

static void judge(contest *game, trial spot, ef_vec2 point) {
    const ef_cover_search *search = game->search;
    const ef_cover_report *report = game->report;
    ef_spot_verdict verdict = examine(search, &spot, point);
    double score = verdict == EF_SPOT_KEPT ? score_of(search, &spot) : EF_NAN;
    if (score > game->best[spot.row].score) {
        game->best[spot.row] = (ef_cover){(int64_t)spot.spot, point, score, spot.hidden_from};
    }
    if (report) {
        size_t at = spot.row * search->spot_count + spot.spot;
        report->points[at] = ef_is_absent(point) ? EF_NOWHERE : point;
        report->hidden_from[at] = spot.hidden_from;
        report->distance[at] = spot.distance;
        report->hidden_score[at] = hidden_score(search, &spot);
        report->distance_score[at] = distance_score(search, &spot);
        report->score[at] = score;
        report->verdict[at] = verdict;
    }
}

// Returns false if it was told to stop.
static bool play_round(contest *game) {
    const ef_cover_search *search = game->search;
    for (size_t threat = 0; threat < search->threat_count && game->count > 0; threat++) {
        if (threat % 64 == 0 && should_stop(search)) {
            return false;
        }
        trace_threat(game, threat);
    }
    for (size_t i = 0; i < game->count; i++) {
        if (game->report || may_win(game, &game->trials[i])) {
            if (search->drive && should_stop(search)) {
                return false;
            }
            judge(game, game->trials[i], game->points[i]);
        }
    }
    return true;
}

static void enter_unit(contest *game, size_t row) {
    const ef_cover_search *search = game->search;
    const ef_vec2 *threats = search->threat_count ? ef_points_at(search->threats, row) : NULL;
    game->present[row] = 0;
    for (size_t i = 0; i < search->threat_count; i++) {
        game->present[row] += !ef_is_absent(threats[i]);
    }
    game->facing[row] = search->spots.data ? EF_NOWHERE : ef_direction(ef_at(search->heading, row));
    game->best[row] = (ef_cover){-1, EF_NOWHERE, -EF_INF, 0};
}

void ef_search_cover(size_t rows, const ef_cover_search *search, ef_cover *best,
                     const ef_cover_report *report) {
    contest game;
    game.search = search;
    game.report = report;
    game.best = best;
    for (size_t row = 0; row < rows; row++) {
        enter_unit(&game, row);
    }
    // Short rounds set a score to beat early; long ones fill the tracer's waves.
    for (size_t next = 0; next < search->spot_count;) {
        size_t end = ef_min_size(search->spot_count, ef_max_size(8, 2 * next));
        for (game.count = 0; next < end && game.count + rows <= MAX_TRIALS; next++) {
            enter_spot(&game, rows, next);
        }
        if (!play_round(&game)) {
            break;
        }
    }
    for (size_t row = 0; row < rows; row++) {
        best[row].score = best[row].index < 0 ? EF_NAN : best[row].score;
    }
}

ef_cover ef_find_cover(const ef_world *world, ef_vec2 position, double escape_heading,
                       const ef_vec2 *threats, size_t threat_count,
                       const ef_cover_settings *settings) {
    ef_cover_search search = {
        .world = world,
        .position = ef_points(&position),
        .threats = ef_points(threats),
        .threat_count = threat_count,
        .hidden_weight = ef_shared(&settings->hidden_weight),
        .distance_weight = ef_shared(&settings->distance_weight),
        .radius = ef_shared(&settings->radius),
        .heading = ef_shared(&escape_heading),
        .spot_count = settings->pattern.ring_count * settings->pattern.angle_count,
        .pattern = settings->pattern,
    };
    ef_cover cover;
    ef_search_cover(1, &search, &cover, NULL);
    return cover;
}
