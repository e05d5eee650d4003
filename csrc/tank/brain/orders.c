#include "tank/brain/orders.h"

#include "tactics/formation.h"

#define SQUAD_COLUMN_SPACING 95.0 // For a column of three, before `spacing_scale`.

double ef_spacing_of(const ef_platoon *platoon, const ef_doctrine *doctrine) {
    bool is_squad = platoon->formation == EF_COLUMN && platoon->count == 3;
    double base =
        is_squad ? SQUAD_COLUMN_SPACING : ef_default_spacing((ef_formation_kind)platoon->formation);
    return isnan(doctrine->spacing) ? base * doctrine->spacing_scale : doctrine->spacing;
}

bool ef_write_orders(ef_simulation *simulation, size_t platoon, const ef_orders *orders) {
    ef_platoon *own = (ef_platoon *)ef_rows_of(simulation, &ef_platoon_layout) + platoon;
    const ef_doctrine *doctrines = ef_rows_of(simulation, &ef_doctrine_layout);
    if (orders->formation >= 0) {
        own->formation = orders->formation;
        own->spacing = ef_spacing_of(own, &doctrines[platoon]);
    }
    return ef_set_route(&own->route, ef_rows_of(simulation, &ef_route_layout), orders, 2);
}

const char *ef_make_room_for_route(ef_brain *brain, ef_route *route, size_t count) {
    ef_table *table = ef_table_of(brain->simulation, &ef_route_layout);
    size_t capacity = table->capacity;
    const char *fault = ef_make_route_room(route, table, count);
    for (size_t i = 0; table->capacity != capacity && i < brain->platoon_count; i++) {
        brain->platoons[i].waypoints = ef_table_row(table, (size_t)brain->platoons[i].route.first);
    }
    return fault;
}

void ef_take_post(ef_platoon *platoon) {
    for (int32_t member = platoon->count; member-- > 0;) {
        ef_crew *crew = platoon->crews[member];
        crew->post = EF_NOWHERE;
        if (ef_crew_is_alive(crew)) {
            platoon->post = crew->tank.position;
            platoon->post_heading = crew->tank.heading;
        }
    }
    platoon->last_contact = EF_NOWHERE; // This calls off a search.
    platoon->is_recalled = false;
}

void ef_end_obsolete_orders(ef_platoon *platoon) {
    ef_route *route = &platoon->route;
    int32_t tank = route->target >= 0 ? ef_quarry_of(route) : ef_ward_of(route);
    const ef_crew *other =
        tank >= 0 && platoon->count > 0 ? &platoon->crews[0]->brain->crews[tank] : NULL;
    if (other && (ef_crew_is_gone(other) || other->platoon == platoon)) {
        route->arrived = true;
        ef_take_post(platoon);
    }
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
