// Every platoon's route lies in one table, which is packed afresh when a route outgrows its rows.
#pragma once

#include "state/simulation.h"

enum { EF_MAX_ROUTE_ROWS = 1 << 24 };
#define EF_TOO_MANY_WAYPOINTS "the patrols of a battle hold at most 16,777,216 points in all"

// `marked` has a flag for each platoon. Gives those that it marks room for a route of this many
// points, and keeps every route as it is. Returns what is wrong, or NULL.
const char *ef_reserve_routes(ef_simulation *simulation, const bool *marked, size_t route_count);

// The two halves of that, for a caller that has a change of its own to make. The first gives the
// rows that the table will need. The second packs the routes of `before` into it.
size_t ef_count_route_rows(ef_simulation *simulation, const bool *marked, size_t route_count);
void ef_pack_routes(ef_simulation *simulation, ef_simulation *before, const bool *marked,
                    size_t route_count);
