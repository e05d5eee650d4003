#include "tank/brain/orders.h"

#include "tactics/formation.h"
#include "tank/brain/navigator.h"

#define SQUAD_COLUMN_SPACING 95.0 // For a column of three, before `spacing_scale`.

static double spacing_of(const ef_platoon *platoon, const ef_doctrine *doctrine) {
    bool is_squad = platoon->formation == EF_COLUMN && platoon->count == 3;
    double base =
        is_squad ? SQUAD_COLUMN_SPACING : ef_default_spacing((ef_formation_kind)platoon->formation);
    return isnan(doctrine->spacing) ? base * doctrine->spacing_scale : doctrine->spacing;
}

void ef_write_orders(ef_simulation *simulation, size_t platoon, const ef_orders *orders) {
    ef_platoon *own = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + platoon;
    const ef_doctrine *doctrines = ef_rows_of(simulation, &ef_doctrine_layout);
    if (orders->formation >= 0) {
        own->formation = orders->formation;
        own->spacing = spacing_of(own, &doctrines[platoon]);
    }
    ef_set_route(&own->route, ef_rows_of(simulation, &ef_route_layout), orders, 2);
}

// The first point of the route that the crew has no way to, or -1.
static int32_t find_unreachable(const ef_crew *crew) {
    const ef_platoon *platoon = crew->platoon;
    ef_vec2 origin = ef_crew_origin(crew);
    for (int32_t i = 0; i < platoon->route.count; i++) {
        ef_vec2 stop =
            ef_nearest_free(crew->map, platoon->waypoints[i], EF_ARRIVAL_SLACK * crew->radius);
        if (!ef_are_connected(crew->map, origin, stop)) {
            return i;
        }
    }
    return -1;
}

void ef_check_route(ef_platoon *platoon) {
    for (int32_t member = 0; !platoon->route.is_checked && member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        if (ef_crew_is_alive(crew)) {
            int32_t stop = find_unreachable(crew);
            if (stop >= 0 && !platoon->route.is_cut_off) {
                ef_crew_log(crew, EF_UNREACHABLE, -1, platoon->waypoints[stop], stop);
            }
            platoon->route.is_cut_off = stop >= 0;
            platoon->route.is_checked = true;
        }
    }
}
