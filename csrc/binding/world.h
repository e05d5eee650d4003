// Worlds and hulls as operands of batch functions.
#pragma once

#include "binding/batch.h"

#define EF_WORLD_CAPSULE "enfilade.World"
#define EF_WORLD_OPERAND {"world", .capsule = EF_WORLD_CAPSULE}

// A row of this is EF_AXIS(block, 'h') ef_shapes, which pack_hulls has checked.
#define EF_HULLS_OPERAND(more_flags) {"hulls", "h7", &ef_anything, EF_OPTIONAL | (more_flags)}
