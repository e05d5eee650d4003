// A platoon's standing orders: its formation, and an objective, a patrol, a unit to hunt or to
// escort, or a post to guard.
#pragma once

#include "tank/brain/crew.h"

// An objective may be in a wall or have a crowd on it. Free ground within this many radii will do.
#define EF_ARRIVAL_SLACK 12.0

// The distance between the tanks of the platoon's formation.
double ef_spacing_of(const ef_platoon *platoon, const ef_doctrine *doctrine);

// The platoon's rows of the route table must have room. It need not be linked. Returns whether the
// orders differ from its last, in more than their formation and their heading.
bool ef_write_orders(ef_simulation *simulation, size_t platoon, const ef_orders *orders);

// As ef_make_route_room, and if the table moves it links every platoon to its waypoints again.
const char *ef_make_room_for_route(ef_brain *brain, ef_route *route, size_t count);

// Posts the platoon where its leader stands, and calls off any search. A platoon that holds goes
// back there if it leaves to fight.
void ef_take_post(ef_platoon *platoon);

// Has the platoon hold, if the unit that it hunts or escorts is gone or has joined it.
void ef_end_obsolete_orders(ef_platoon *platoon);

// Call this at each decision. After a platoon's orders or the ground have changed, it logs the
// first point of the route that the platoon cannot reach.
void ef_check_route(ef_platoon *platoon);
