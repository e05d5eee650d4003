// What the functions that angle a hull share.
#pragma once

#include "batch/function.h"

extern const ef_domain ef_acute_angle; // From 0 to a quarter turn.
