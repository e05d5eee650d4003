// Finds where tanks start: each on its slot, or on the nearest free spot.
#pragma once

#include "brain/crew.h"

// Places the platoon's tanks clear of every tank that is present. Returns what is wrong, or NULL.
const char *ef_muster_platoon(ef_platoon *platoon);
