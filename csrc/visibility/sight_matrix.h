// A sight matrix: the lines from each of a few eyes to each of a few points.
#pragma once

#include "geometry/sight.h"

enum { EF_SIGHT_MATRIX_SIZE = 32 };

// For each point, counts the eyes that ef_is_clear says can see it. There are at most
// EF_SIGHT_MATRIX_SIZE of either. No point may be absent; an absent eye sees nothing.
void ef_count_viewers(const ef_world *world, unsigned against, const ef_vec2 *eyes,
                      size_t eye_count, const ef_vec2 *points, size_t point_count,
                      uint32_t viewers[EF_SIGHT_MATRIX_SIZE]);
