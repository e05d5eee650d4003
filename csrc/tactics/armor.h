// Armour: where to hit a tank, what a hit does, and how to stand so that it does least.
#pragma once

#include "geometry/shape.h"

// The point `setback` hull lengths behind a tank's centre.
ef_vec2 ef_weakpoint(ef_vec2 target, double heading, double length, double setback);

// A gunner aims at the weakpoint from at least `off_nose` round from the target's nose. For one
// that is flanking, 45 degrees is enough.
bool ef_uses_weakpoint(ef_vec2 shooter, ef_vec2 target, double target_heading, bool flanking,
                       double off_nose);

// Whether a shell at `shell`, flying on along `direction`, crosses the rear `engine_share` of a
// hull. It may meet the front plate first.
bool ef_is_engine_hit(const ef_shape *hull, ef_vec2 shell, ef_vec2 direction, double engine_share);

typedef struct {
    double effective; // The thickness along the shell's path.
    bool ricochet;
} ef_impact;

// `angle` is from the plate's normal seen from above, and `slope` is the plate's lean from upright.
// At exactly `ricochet_angle` a shell does not ricochet. Either face of a plate may be hit.
ef_impact ef_armor_impact(double thickness, double angle, double slope, double ricochet_angle);

// The bearing to the threat plus or minus `offset`, whichever is the smaller turn; plus if they
// are equal. A threat at the tank's own position leaves the heading as it is.
double ef_hull_angle(ef_vec2 position, double heading, ef_vec2 threat, double offset);
