// The reflex of a crew that dodges: it overrules the driver to step off the line of a shell that it
// has seen, or to parry one that is due. It acts at every call, since a shell does not wait for the
// next decision.
#pragma once

#include "tank/brain/crew.h"

extern const ef_layout ef_reflex_layout;

// Amends the throttle and the steering that the drivers have set.
void ef_dodge_shells(ef_brain *brain, const ef_units *units, ef_controls *controls);
