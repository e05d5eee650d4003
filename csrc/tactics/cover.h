// The search for cover: the spot that hides from the most threats for the least driving.
//
//     score = hidden_weight * threats hidden from - distance_weight * distance + extra
//
// Spots that are blocked, unreachable or hidden from nobody are dropped. Of the rest the highest
// score wins, and of equals the first.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/sight.h"

// Spots ring by ring round a unit, each ring with every angle from its escape heading.
typedef struct {
    const double *rings, *angles;
    size_t ring_count, angle_count;
} ef_cover_pattern;

// Fills ring_count * angle_count spots.
void ef_cover_candidates(const ef_cover_pattern *pattern, ef_vec2 position, double heading,
                         ef_vec2 *spots);

typedef struct {
    ef_cover_pattern pattern;
    double hidden_weight, distance_weight; // Neither is negative.
    double radius;                         // The clearance that a spot needs.
    unsigned against;                      // What hides a spot.
    double hide_radius; // A spot hides from a threat if ef_is_disc_hidden says so of this disc.
} ef_cover_settings;

// Without cover, the index is -1, the point and score are NaN, and it hides from none.
typedef struct {
    int64_t index;
    ef_vec2 point;
    double score;
    int64_t hidden_from;
} ef_cover;

// The first of these that applies.
typedef enum {
    EF_SPOT_KEPT,
    EF_SPOT_ABSENT,   // It or its unit has a NaN.
    EF_SPOT_EXCLUDED, // Its extra score is NaN or -inf.
    EF_SPOT_BLOCKED,
    EF_SPOT_EXPOSED,
    EF_SPOT_UNREACHABLE,
} ef_spot_verdict;

// Why each spot won or lost. Every array has an entry for each spot.
typedef struct {
    ef_vec2 *points;
    int64_t *verdict, *hidden_from;
    double *distance; // NaN if it was not measured, and infinite if there is no way.
    double *hidden_score, *distance_score;
    double *score; // Those two and the extra score, or NaN if the spot was dropped.
} ef_cover_report;

// The general search.
typedef struct {
    const ef_world *world;
    const ef_cover_settings *settings;
    ef_vec2 position;
    const ef_vec2 *threats;
    size_t threat_count;

    // Without spots of the caller's own, the pattern is laid along the escape heading.
    const ef_vec2 *spots;
    size_t spot_count;
    double escape_heading;
    const double *extra; // Optional: a score for each spot.

    // Both are optional, and asked only where the straight distance leaves a chance of winning.
    // `allows` is false for a spot that is out of reach. `drive` gives the length of the drive to
    // it: infinite if there is no way.
    bool (*allows)(void *context, ef_vec2 spot);
    double (*drive)(void *context, ef_vec2 from, ef_vec2 to);
    void *context;
    // Optional, and asked only in long searches. Once it is requested, the result is unfinished.
    ef_interrupt interrupt;
} ef_cover_search;

// Without a report, it skips what cannot change the winner.
ef_cover ef_search_cover(const ef_cover_search *search, const ef_cover_report *report);
