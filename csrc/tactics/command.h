// Platoon command: flanking slots, pinning and the choice of targets.
#pragma once

#include "geometry/sight.h"
#include "math/vec3.h"

typedef struct {
    double standoff;    // The radius of the circle round the enemy.
    double flank_angle; // From the holding section's bearing to the middle of the crescent.
    double slot_angle;  // Between neighbouring slots.
    double separation;  // The least distance between slots.
    ef_bounds bounds;   // Slots are pulled inside these; EF_UNBOUNDED for none.
} ef_crescent_settings;

// Places slots round the enemy. `anvil` is the section that holds, and `hammer` the one that
// flanks, on the side that it is on already. Slot 0 is the farthest round. If any of the three
// points is absent, so are the slots.
void ef_flank_crescent(ef_vec2 enemy, ef_vec2 anvil, ef_vec2 hammer, size_t count,
                       const ef_crescent_settings *settings, ef_vec2 *slots);

// Whether a tank of an engaged section has a line of sight to an enemy nearer than `max_range`.
bool ef_is_pinned(const ef_world *world, ef_vec2 position, const ef_vec2 *enemies,
                  size_t enemy_count, double max_range, ef_hulls hulls);

typedef struct {
    const double *positions; // `dimensions` numbers for each target.
    size_t dimensions;       // 2 or 3.
    const double *priority;  // Added to each target's score, or NULL. NaN or -inf rules it out.
    size_t count;
    size_t max_guns; // A target that this many guns hold loses `penalty`, and again for each more.
    double penalty;  // May be infinite.
    int64_t *guns;   // How many have chosen each. Zero it before the first tank chooses.
} ef_targets;

// Chooses one unit's target: the visible one with the highest priority minus distance and penalty,
// and the first of equals. Adds one to its `guns`, and returns its index, or -1 for none.
int64_t ef_choose_target(const ef_targets *targets, ef_vec3 position, const bool *visible);
