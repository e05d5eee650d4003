#include "tank/brain/orders.h"

#include "tactics/formation.h"
#include "tank/brain/navigator.h"

#define SQUAD_COLUMN_SPACING 95.0 // For a column of three, before `spacing_scale`.

enum { MOST_STOPS = 1 << 20 };

const char *ef_check_orders(const ef_orders *orders) {
    if (orders->formation < -1 || orders->formation > EF_COLUMN) {
        return "a formation must be a wedge, a line or a column";
    }
    if (orders->route_count > (orders->patrols ? MOST_STOPS : 1)) {
        return "a platoon has one objective, or a patrol of at most 1,048,576 points";
    }
    for (size_t i = 0; i < orders->route_count; i++) {
        if (!ef_is_in_range(orders->route[i])) {
            return "an objective and the points of a patrol must be within ±1e9";
        }
    }
    return NULL;
}

static double spacing_of(const ef_platoon *platoon, const ef_doctrine *doctrine) {
    bool is_squad = platoon->formation == EF_COLUMN && platoon->count == 3;
    double usual =
        is_squad ? SQUAD_COLUMN_SPACING : ef_usual_spacing((ef_formation_kind)platoon->formation);
    return isnan(doctrine->spacing) ? usual * doctrine->spacing_scale : doctrine->spacing;
}

void ef_write_orders(ef_simulation *simulation, size_t platoon, const ef_orders *orders) {
    ef_platoon *own = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + platoon;
    const ef_doctrine *doctrines = ef_rows_of(simulation, &ef_doctrine_layout);
    ef_vec2 *route = (ef_vec2 *)ef_rows_of(simulation, &ef_route_layout) + own->route_first;
    if (orders->formation >= 0) {
        own->formation = orders->formation;
        own->spacing = spacing_of(own, &doctrines[platoon]);
    }
    // A game may repeat an order in every frame, and the platoon must then carry on with it.
    bool is_repeated =
        own->patrols == orders->patrols && (size_t)own->route_count == orders->route_count;
    for (size_t i = 0; i < orders->route_count; i++) {
        is_repeated &= ef_same_point(route[i], orders->route[i]);
        route[i] = orders->route[i];
    }
    if (!is_repeated) {
        own->patrols = orders->patrols;
        own->route_count = (int32_t)orders->route_count;
        own->next_stop = 0;
        own->arrived = own->route_is_checked = own->is_cut_off = false;
    }
}

// The first point of the route that the crew has no way to, or -1.
static int32_t find_unreachable(const ef_crew *crew) {
    const ef_platoon *platoon = crew->platoon;
    ef_vec2 origin = ef_crew_origin(crew);
    for (int32_t i = 0; i < platoon->route_count; i++) {
        ef_vec2 stop =
            ef_nearest_free(crew->map, platoon->route[i], EF_ARRIVAL_SLACK * crew->radius);
        if (!ef_are_connected(crew->map, origin, stop)) {
            return i;
        }
    }
    return -1;
}

void ef_check_route(ef_platoon *platoon) {
    for (int32_t member = 0; !platoon->route_is_checked && member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        if (ef_crew_is_alive(crew)) {
            int32_t stop = find_unreachable(crew);
            if (stop >= 0 && !platoon->is_cut_off) {
                ef_crew_log(crew, EF_UNREACHABLE, -1, platoon->route[stop], stop);
            }
            platoon->is_cut_off = stop >= 0;
            platoon->route_is_checked = true;
        }
    }
}
