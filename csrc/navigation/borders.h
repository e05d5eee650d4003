// The borders between grounds of different speed, cut into short pieces. They become edges of the
// navigation mesh, so that each triangle has one speed, and a search can cross at their vertices.
#pragma once

#include "navigation/clearance.h"

// Adds the borders of the world's terrain to the seams. Returns false if memory runs out or it is
// interrupted.
bool ef_trace_borders(ef_clearance *clearance, const ef_world *world, ef_interrupt interrupt);
