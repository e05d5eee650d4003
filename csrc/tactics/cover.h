// The search for cover: the spot that hides from the most threats for the least driving.
//
//     score = hidden_weight * threats hidden from - distance_weight * distance + extra
//
// Spots that are blocked, unreachable or hidden from nobody are dropped. Of the rest the highest
// score wins, and of equals the first.
#pragma once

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
} ef_cover_settings;

// Without cover, the index is -1, the point and score are NaN, and it hides from none.
typedef struct {
    int64_t index;
    ef_vec2 point;
    double score;
    int64_t hidden_from;
} ef_cover;

// One unit, by the pattern and by straight distances. A NaN heading finds nothing.
ef_cover ef_find_cover(const ef_world *world, ef_vec2 position, double escape_heading,
                       const ef_vec2 *threats, size_t threat_count,
                       const ef_cover_settings *settings);

// The first of these that applies.
typedef enum {
    EF_SPOT_KEPT,
    EF_SPOT_ABSENT,   // It or its unit has a NaN.
    EF_SPOT_EXCLUDED, // Its extra score is NaN or -inf.
    EF_SPOT_BLOCKED,
    EF_SPOT_EXPOSED,
    EF_SPOT_UNREACHABLE,
} ef_spot_verdict;

// Why each spot won or lost. Every array has a row for each unit and an entry for each spot.
typedef struct {
    ef_vec2 *points;
    int64_t *verdict, *hidden_from;
    double *distance; // NaN if it was not measured, and infinite if there is no way.
    double *hidden_score, *distance_score;
    double *score; // Those two and the extra score, or NaN if the spot was dropped.
} ef_cover_report;

// The general search, with a unit for each row.
typedef struct {
    const ef_world *world;
    ef_column position, threats; // Each row of `threats` is `threat_count` points.
    size_t threat_count;
    ef_column hidden_weight, distance_weight, radius;

    // Each row of `spots` is `spot_count` points. If it has no data, the pattern is laid along
    // each unit's heading instead, and must have that many.
    ef_column spots, heading;
    size_t spot_count;
    ef_cover_pattern pattern;
    ef_column extra; // Optional: a score for each spot.

    // Optional. The length of the drive to a spot: infinite if there is no way. It is asked only
    // where the straight distance leaves a chance of winning.
    double (*drive)(void *context, ef_vec2 from, ef_vec2 to);
    // Optional. Once this is true the search returns, with its results unfinished.
    bool (*should_stop)(void *context);
    void *context;
} ef_cover_search;

enum { EF_COVER_BATCH = 256 };

// Takes at most EF_COVER_BATCH rows. Without a report, it skips what cannot change a winner.
void ef_search_cover(size_t rows, const ef_cover_search *search, ef_cover *best,
                     const ef_cover_report *report);
