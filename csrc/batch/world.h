// Worlds and hulls as operands of batch functions.
#pragma once

#include "batch/function.h"

#include "geometry/world.h"

#define EF_WORLD_CAPSULE "enfilade.World"
#define EF_WORLD_OPERAND {"world", .capsule = EF_WORLD_CAPSULE}

// A row of this is EF_AXIS(block, 'h') ef_shapes, which pack_hulls has checked.
#define EF_HULLS_OPERAND(more_flags) {"hulls", "h7", &ef_anything, EF_OPTIONAL | (more_flags)}

// Whether a world may be made of these shapes. It does not look at what they block.
ef_fault ef_check_shapes(const ef_obstacles *group);

// Whether they are within the limit of coordinates, with each low end below its high one.
bool ef_are_bounds(ef_bounds bounds);
