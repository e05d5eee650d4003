// Path maps as operands of batch functions. Python gets one from the binding's path_map.
#pragma once

#include "batch/function.h"

#define EF_PATH_MAP_CAPSULE "enfilade.PathMap"
#define EF_PATH_MAP_OPERAND(more_flags)                                                            \
    {"path_map", .flags = (more_flags), .capsule = EF_PATH_MAP_CAPSULE}
