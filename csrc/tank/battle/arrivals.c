#include "tank/battle/arrivals.h"

#include "geometry/sight.h"
#include "tank/battle/spawn.h"
#include "tank/brain/orders.h"
#include "tank/brain/slots.h"

#define RETRY_TIME 1.0 // Seconds.
#define GRAZE 1e-6     // A tank that has driven up to something may overlap it by this many radii.

static bool is_in_obstacle(const ef_crew *crew, ef_vec2 spot) {
    return ef_is_blocked(crew->brain->world, spot, (1 - GRAZE) * crew->radius, EF_BLOCKS_MOVEMENT);
}

ef_vec2 ef_find_room(const ef_battle *battle, size_t tank, ef_vec2 wanted) {
    const ef_crew *crew = &battle->brain.crews[tank];
    ef_occupants occupants = {battle->physics.units};
    if (!is_in_obstacle(crew, wanted) &&
        ef_is_vacant(crew, wanted, -GRAZE * crew->radius, occupants)) {
        return wanted;
    }
    ef_vec2 anchor = ef_nearest_free(crew->map, wanted, EF_INF);
    double heading = battle->physics.units[tank].heading;
    return ef_is_absent(anchor) ? anchor : ef_find_spot(crew, anchor, anchor, heading, occupants);
}

void ef_mark_objective(ef_battle *battle, size_t tank) {
    const ef_crew *crew = &battle->brain.crews[tank];
    const ef_platoon *platoon = crew->platoon;
    ef_objective *own = &battle->referee.objectives[tank];
    ef_vec2 earlier = own->point;
    own->is_set = platoon->route.count > 0 && !platoon->route.patrols;
    own->point = EF_NOWHERE;
    if (own->is_set) {
        double slack = EF_ARRIVAL_SLACK * crew->radius;
        double rank = ef_max(ef_max(platoon->spacing, platoon->doctrine->wedge_depth),
                             EF_FILE_SPACING * crew->radius);
        own->point = ef_nearest_free(crew->map, platoon->waypoints[0], slack);
        own->reach = slack + rank * (platoon->count - 1);
    }
    if (!ef_same_point(earlier, own->point)) {
        own->still_since = ef_time_of(crew->brain->simulation->match);
    }
}

void ef_mark_objectives(ef_battle *battle, const ef_platoon *platoon) {
    for (int32_t member = 0; battle->has_physics && member < platoon->count; member++) {
        ef_mark_objective(battle, (size_t)platoon->members[member]);
    }
}

static bool enter(ef_battle *battle, size_t tank, double now, bool has_room) {
    ef_arrival *arrival = &battle->referee.arrivals[tank];
    ef_vec2 spot = has_room ? arrival->position : ef_find_room(battle, tank, arrival->position);
    if (ef_is_absent(spot)) {
        arrival->time = now + RETRY_TIME;
        return false;
    }
    ef_unit *unit = &battle->physics.units[tank];
    unit->position = spot;
    unit->health = battle->physics.designs[tank].health;
    unit->loaded = true;
    arrival->time = EF_NAN;
    battle->referee.objectives[tank].still_since = now;
    ef_brain_note_arrival(&battle->brain, tank);
    return true;
}

void ef_book_arrival(ef_battle *battle, const ef_platoon *platoon, double time,
                     bool during_set_up) {
    double now = ef_time_of(battle->brain.simulation->match);
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_unit *spawned = &platoon->crews[member]->tank;
        size_t tank = (size_t)platoon->members[member];
        battle->physics.units[tank] = (ef_unit){.position = EF_NOWHERE,
                                                .heading = spawned->heading,
                                                .turret_heading = spawned->heading,
                                                .visibility = 1,
                                                .hit_from = EF_NAN};
        battle->referee.arrivals[tank] = (ef_arrival){time, spawned->position};
        battle->referee.objectives[tank].heading = spawned->heading;
        ef_mark_objective(battle, tank);
        if (time <= now) {
            enter(battle, tank, now, during_set_up);
        }
    }
    battle->next_arrival = 0;
}

void ef_admit_arrivals(ef_battle *battle) {
    ef_simulation *simulation = battle->brain.simulation;
    // A tank arrives in the tick that is nearest to its time.
    double horizon = simulation->time + battle->physics.dt / 2;
    if (horizon < battle->next_arrival) {
        return;
    }
    battle->next_arrival = EF_INF;
    for (size_t i = 0; i < battle->brain.crew_count; i++) {
        const ef_arrival *arrival = &battle->referee.arrivals[i];
        if (arrival->time <= horizon && enter(battle, i, simulation->time, false)) {
            ef_log_tank_event(simulation, EF_JOINED, (int32_t)i, -1,
                              battle->physics.units[i].position, 0);
        } else if (arrival->time < battle->next_arrival) {
            battle->next_arrival = arrival->time;
        }
    }
    ef_place_bodies(&battle->physics);
}

static const char *free_trapped_tanks(ef_battle *battle) {
    ef_physics *physics = &battle->physics;
    for (size_t i = 0; i < physics->tank_count; i++) {
        ef_unit *unit = &physics->units[i];
        physics->bodies[i].free_run = 0;
        if (physics->hulls.hulls[i].alive &&
            is_in_obstacle(&battle->brain.crews[i], unit->position)) {
            ef_vec2 spot = ef_find_room(battle, i, unit->position);
            // The nearest free ground may be a pocket that is full. Then any spot will do.
            unit->position = ef_is_absent(spot)
                                 ? ef_find_spot(&battle->brain.crews[i], EF_NOWHERE, unit->position,
                                                unit->heading, (ef_occupants){physics->units})
                                 : spot;
            if (ef_is_absent(unit->position)) {
                return "that world has no room for every tank";
            }
        }
        ef_mark_objective(battle, i);
    }
    ef_place_bodies(physics);
    return NULL;
}

const char *ef_adapt_to_world(ef_battle *battle, const ef_world *old) {
    if (battle->has_physics) {
        ef_retrace_shells(&battle->physics);
    }
    if (ef_is_same_to_drive(old, battle->brain.world)) {
        return NULL;
    }
    battle->brain.clock->must_replan = true;
    return battle->has_physics ? free_trapped_tanks(battle) : NULL;
}
