// Worlds, path maps and hulls as operands of batch functions.
#pragma once

#include "batch/function.h"

#include "geometry/sight.h"

#define EF_WORLD_CAPSULE "enfilade.World"
#define EF_WORLD_OPERAND {"world", .capsule = EF_WORLD_CAPSULE}
#define EF_PATH_MAP_CAPSULE "enfilade.PathMap"
#define EF_PATH_MAP_OPERAND(more_flags)                                                            \
    {"path_map", .flags = (more_flags), .capsule = EF_PATH_MAP_CAPSULE}

// A row of this is EF_AXIS(block, 'h') ef_shapes, which pack_hulls has checked.
#define EF_HULLS_OPERAND(more_flags) {"hulls", "h7", &ef_anything, EF_OPTIONAL | (more_flags)}

// A function whose hulls are EF_PREPARED takes these two as its `prepare` and `release`.
ef_failure ef_make_room_for_hull_index(ef_block *block);
void ef_release_hull_index(void *scratch);

// Reads such hulls for a block that may trace this many lines, and indexes those that all its rows
// share. Returns false if memory runs out.
bool ef_read_hulls(const ef_block *block, size_t operand, size_t lines, ef_hull_rows *hulls);

// Whether a world may be made of these shapes. It does not look at what they block.
ef_fault ef_check_shapes(const ef_obstacles *group);

// Whether they are within the limit of coordinates, with each low end below its high one.
bool ef_are_bounds(ef_bounds bounds);
