// Concealment: whether obstacles hide the whole of a disc from a point.
#pragma once

#include "geometry/sight.h"

// Whether every line from the eye to a point of the disc touches an obstacle that blocks any of
// `against`. Obstacles may do it together, as the tiles of a wall do. A gap between them is open
// unless, seen from the eye, it is narrower than a millionth of the disc's radius. With no radius
// this is the opposite of ef_is_clear. If either point is absent it is false.
bool ef_is_disc_hidden(const ef_world *world, ef_vec2 eye, ef_vec2 center, double radius,
                       unsigned against);
