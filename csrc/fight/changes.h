// What a game may do to a battle or a lone brain between two steps. ef_add_platoon is in setup.h.
//
// Each checks its arguments, and returns what is wrong, or ef_no_memory, or NULL. After a fault
// nothing has changed. After a success the tables and the cache may have moved.
#pragma once

#include "tank/brain/orders.h"

// Tanks by their indices. None may be named twice, or have been removed.
typedef struct {
    const int32_t *indices;
    size_t count;
} ef_tank_list;

// The terrain needs a path map for every tank's ef_path_radius, and the old one may go once this
// has succeeded. To add a map for a new size of tank, give the same world again. A destructible
// keeps its state if the new world has the same shape at its index, and is forgotten otherwise.
const char *ef_set_terrain(ef_simulation *simulation, ef_terrain terrain);

// The tanks and their shells vanish, and everyone forgets them. ef_add_platoon reuses their rows.
const char *ef_remove_tanks(ef_simulation *simulation, ef_tank_list tanks);

// To the platoon of each of these tanks. With no route, it holds where its leader is.
const char *ef_give_orders(ef_simulation *simulation, ef_tank_list tanks, const ef_orders *orders);

// The crews within `radius` go to look, except those of `team`, which may be -1.
const char *ef_report_noise(ef_simulation *simulation, ef_vec2 position, double radius,
                            int32_t team);

// Each member is NULL to leave that alone, or has a value for each tank of the list.
typedef struct {
    const ef_vec2 *positions; // A tank that does not fit there goes to the nearest free spot.
    const double *headings;
    const double *healths; // 0 or less makes a wreck, and more brings one back.
} ef_tank_states;

// For a battle only, since a lone brain is told the state at every call.
const char *ef_set_tank_states(ef_simulation *simulation, ef_tank_list tanks,
                               ef_tank_states states);
