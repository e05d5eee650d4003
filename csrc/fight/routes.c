#include "fight/routes.h"

#include "state/change.h"
#include "tank/brain/orders.h"

static size_t rows_for(const ef_platoon *platoon, bool is_marked, size_t route_count) {
    return ef_route_rows(ef_max_size((size_t)platoon->route.count, is_marked ? route_count : 0));
}

size_t ef_count_route_rows(ef_simulation *simulation, const bool *marked, size_t route_count) {
    const ef_table *platoons = ef_table_of(simulation, &ef_platoon_layout);
    size_t rows = 0;
    for (size_t i = 0; i < platoons->count; i++) {
        rows += rows_for(ef_table_row(platoons, i), marked[i], route_count);
    }
    return rows;
}

void ef_pack_routes(ef_simulation *simulation, ef_simulation *before, const bool *marked,
                    size_t route_count) {
    const ef_table *platoons = ef_table_of(simulation, &ef_platoon_layout);
    const ef_vec2 *old = ef_rows_of(before, &ef_route_layout);
    ef_vec2 *route = ef_rows_of(simulation, &ef_route_layout);
    size_t first = 0;
    for (size_t i = 0; i < platoons->count; i++) {
        ef_platoon *platoon = ef_table_row(platoons, i);
        memcpy(route + first, old + platoon->route.first,
               (size_t)platoon->route.count * sizeof *route);
        platoon->route.first = (int32_t)first;
        first += rows_for(platoon, marked[i], route_count);
    }
}

const char *ef_reserve_routes(ef_simulation *simulation, const bool *marked, size_t route_count) {
    size_t rows = ef_count_route_rows(simulation, marked, route_count);
    if (rows == ef_count_route_rows(simulation, marked, 0)) {
        return NULL;
    }
    if (rows > EF_MAX_ROUTE_ROWS) {
        return EF_TOO_MANY_WAYPOINTS;
    }
    size_t counts[EF_MAX_TABLES];
    ef_count_rows(simulation, counts);
    counts[ef_table_index(simulation, &ef_route_layout)] = rows;
    ef_simulation before;
    if (!ef_begin_change(simulation, counts, &before)) {
        return ef_out_of_memory;
    }
    ef_pack_routes(simulation, &before, marked, route_count);
    const char *fault = ef_open_simulation(simulation);
    ef_end_change(simulation, &before, !fault);
    return fault;
}
