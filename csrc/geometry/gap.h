// The gaps between shapes.
#pragma once

#include "geometry/world.h"

// A shape's core is the box inside its radius.
ef_vec2 ef_nearest_in_core(const ef_shape *shape, ef_vec2 point);

enum { EF_BRIDGE_COUNT = 8 };

// The lines between each corner of either core and the nearest point of the other, all running
// from `a` to `b`. Unless the cores overlap, the shortest of them is the shortest there is. Returns
// its index.
size_t ef_bridge_cores(const ef_shape *a, const ef_shape *b, ef_edge bridges[EF_BRIDGE_COUNT]);

// A line that covers the shape, for asking what is near it.
ef_line ef_line_over(const ef_shape *shape);

// The world's bounds as walls. Returns how many there are: four, or none.
size_t ef_border_walls(const ef_world *world, ef_shape walls[4]);
