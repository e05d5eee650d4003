// Firing positions: the spot from which a unit can shoot at a target, for the least driving and
// the least exposure to other threats.
//
//     score = hidden_weight * threats hidden from - distance_weight * distance
//
// Spots lie on rings round the target. One ring passes through the unit, or as near as the ranges
// allow. The others divide the ranges evenly, with the last at max_range. Each ring has its first
// spot on the unit's own bearing, so a unit that is well placed stays exactly where it is. Spots
// that are blocked, unreachable or have no clear line to the target are dropped. Of the rest the
// highest score wins, and of two equals on a ring the one at the greater bearing from the target.
#pragma once

#include "geometry/interrupt.h"
#include "geometry/sight.h"

enum { EF_MAX_FIRING_RINGS = 64 };

typedef struct {
    double min_range, max_range;           // From the target. Finite, and in that order.
    size_t ring_count;                     // Besides the unit's own. Up to EF_MAX_FIRING_RINGS.
    size_t bearing_count;                  // Spots on each ring, evenly spaced. At least 1.
    double hidden_weight, distance_weight; // Neither is negative.
    double radius;                         // The clearance that a spot needs.
    double hide_radius;                    // The disc that must be hidden from a threat.
    unsigned against; // What breaks a line, whether to the target or from a threat.

    const ef_world *world;
    ef_vec2 position, target;
    const ef_vec2 *threats; // Absent ones are ignored, and so is one at the target.
    size_t threat_count;

    // Both are optional, and asked only about a spot that could be the best so far.
    // `allows` comes first, and rules a spot out by returning false. `drive` gives the length of
    // the drive to it: infinite if there is no way.
    bool (*allows)(void *context, ef_vec2 spot);
    double (*drive)(void *context, ef_vec2 from, ef_vec2 to);
    void *context;
    // Optional. Once it is requested, the result is unfinished.
    ef_interrupt interrupt;
} ef_firing_search;

// Without a spot, or if the unit or the target is absent, the point and the score are NaN.
typedef struct {
    ef_vec2 point;
    double score;
} ef_firing_position;

ef_firing_position ef_find_firing_position(const ef_firing_search *search);
