// Thins a graph to a spanner: far fewer links, and no route more than 1% dearer.
#pragma once

#include "navigation/landmarks.h"

// `link_gates` is as in ef_roadmap, and is thinned alike. A link may then be listed under only one
// of its ends. Returns false if memory runs out or it is interrupted.
bool ef_thin_graph(ef_graph *graph, uint32_t *link_gates, ef_interrupt interrupt);
