// What a squadron does when it has nobody to fight: its leader flies to its orders, and the rest
// form on the leader.
#include "ship/brain/pilot.h"

#define CRUISE 0.7 // A leader flies at this share of its top speed, so that wingmen can keep up.

// A wingman forms on the first member that is not away fighting.
static ef_ship_activity follow(ef_pilot *pilot) {
    const ef_pilot *leader = NULL;
    int32_t slot = 0;
    for (int32_t member = 0; pilot->squadron->members[member] != pilot->index; member++) {
        const ef_pilot *other = ef_wingman(pilot, member);
        bool forms =
            other && (other->manual ||
                      ef_ship_behaviors[other->plan->intent]->info.traits & EF_IN_FORMATION);
        leader = forms && !leader ? other : leader;
        slot += forms;
    }
    if (!leader) {
        return EF_SHIP_IDLE;
    }
    // The formation stays level when the leader rolls, unless it is flying straight up or down.
    ef_axes frame = leader->axes;
    frame.right =
        ef_vec3_unit(ef_vec3_step((ef_vec3){-frame.nose.z, 0, frame.nose.x}, frame.right, 0.05));
    double spacing = EF_WING_SPACING * ef_max(pilot->design->radius, leader->design->radius);
    ef_vec3 offset = ef_to_world(&frame, ef_slot_offset(pilot->squadron->formation, slot, spacing));
    ef_vec3 station = ef_vec3_add(leader->ship->position, offset);
    ef_vec3 velocity = ef_vec3_step(leader->ship->velocity, leader->plan->feel.acceleration, 0.4);
    if (ef_vec3_length(leader->ship->velocity) <
            ef_max(0.8 * ef_pace(pilot, 0), ef_pace(pilot, 0.1) - ef_pace(pilot, 0)) &&
        leader->manual) {
        ef_circle(pilot, leader->ship->position, leader->ship->velocity,
                  ef_turn_radius(pilot) + slot * spacing);
    } else {
        ef_keep_station(pilot, station, velocity);
    }
    return EF_SHIP_FOLLOW;
}

// It flies to where an enemy would be now, had that flown straight on.
static ef_ship_activity search(ef_pilot *pilot) {
    ef_contact *contacts = pilot->squadron->memory.contacts;
    const ef_contact *latest = NULL;
    for (const ef_contact *own = contacts; own < contacts + EF_CONTACTS; own++) {
        if (!own->is_watched && own->time > (latest ? latest->time : -1) &&
            ef_may_chase(pilot, own) && ef_may_attack(pilot, own->unit)) {
            latest = own;
        }
    }
    if (!latest || pilot->design->gun.range == 0) {
        return EF_SHIP_IDLE;
    }
    double age = ef_min(ef_pilot_time(pilot) - latest->time, 3);
    ef_fly_to(pilot, ef_vec3_step(latest->position, latest->velocity, age), ef_pace(pilot, 0.9));
    return EF_SHIP_SEARCH;
}

// It flies beside a ship that is fast enough, and circles a slower one.
static ef_ship_activity escort(ef_pilot *pilot) {
    const ef_pilot *ward = ef_ward_ship(pilot);
    if (!ward) {
        return EF_SHIP_IDLE;
    }
    ef_vec3 velocity = ward->ship->velocity;
    double room = ward->design->radius + 2 * EF_WING_SPACING * pilot->design->radius;
    if (ef_vec3_length(velocity) < ef_max(1.1 * ef_pace(pilot, 0), ef_pace(pilot, 0.3))) {
        ef_circle(pilot, ward->ship->position, velocity, room + ef_turn_radius(pilot));
    } else {
        ef_vec3 aside =
            ef_vec3_unit((ef_vec3){-velocity.z, 0.5 * ef_vec3_length(velocity), velocity.x});
        ef_keep_station(pilot, ef_vec3_step(ward->ship->position, aside, room), velocity);
    }
    return EF_SHIP_ESCORT;
}

// Flies to the route's next point. Returns whether the ship is there, or as near as a rock lets it.
static bool fly_route(ef_pilot *pilot) {
    const ef_route *route = &pilot->squadron->route;
    ef_vec3 point = ((const ef_vec3 *)pilot->brain->route->rows)[route->first + route->next];
    ef_fly_to(pilot, point, ef_pace(pilot, CRUISE));
    double reach = ef_turn_radius(pilot) + 2 * pilot->design->radius;
    return ef_distance_to(pilot, point) < reach ||
           (pilot->rock >= 0 &&
            ef_gap_to_rock(&pilot->brain->sky->field, (size_t)pilot->rock, point) < reach);
}

static ef_ship_activity patrol(ef_pilot *pilot) {
    ef_route *route = &pilot->squadron->route;
    if (!route->patrols || route->count < 2) {
        return EF_SHIP_IDLE;
    }
    if (fly_route(pilot)) {
        ef_log_ship(pilot->brain->sky, EF_SKY_WAYPOINT, pilot->index, -1, route->next);
        route->next = (route->next + 1) % route->count;
    }
    return EF_SHIP_PATROL;
}

static ef_ship_activity advance(ef_pilot *pilot) {
    ef_route *route = &pilot->squadron->route;
    if (route->count == 0 || route->arrived) {
        return EF_SHIP_IDLE;
    }
    if (fly_route(pilot)) {
        ef_log_ship(pilot->brain->sky, EF_SKY_ARRIVED, pilot->index, -1, 0);
        route->arrived = true;
    }
    return EF_SHIP_ADVANCE;
}

static ef_ship_activity hold(ef_pilot *pilot) {
    const ef_squadron *squadron = pilot->squadron;
    const ef_vec3 *points = pilot->brain->route->rows;
    ef_vec3 post = squadron->route.count ? points[squadron->route.first] : squadron->post;
    ef_circle(pilot, post, EF_ZERO3,
              ef_turn_radius(pilot) + 2 * EF_WING_SPACING * pilot->design->radius);
    return EF_SHIP_HOLD;
}

const ef_ship_behavior ef_ship_follow = {
    {"In formation", EF_MOOD_MOVING, "It keeps its place on its leader's wing.", EF_IN_FORMATION},
    follow};
const ef_ship_behavior ef_ship_search = {
    {"Searching", EF_MOOD_MOVING, "It has lost an enemy, and flies to where that should be.",
     EF_IN_FORMATION | EF_TURNS_ASIDE},
    search};
const ef_ship_behavior ef_ship_escort = {{"Escorting", EF_MOOD_MOVING,
                                          "It stays by the ship that it was ordered to defend.",
                                          EF_IN_FORMATION},
                                         escort};
const ef_ship_behavior ef_ship_patrol = {
    {"Patrolling", EF_MOOD_MOVING, "It flies to the next point of its patrol.", EF_IN_FORMATION},
    patrol};
const ef_ship_behavior ef_ship_advance = {
    {"Advancing", EF_MOOD_MOVING, "It flies to its objective.", EF_IN_FORMATION}, advance};
const ef_ship_behavior ef_ship_hold = {
    {"Holding", EF_MOOD_STILL, "It has nowhere to go, so it circles its post.", EF_IN_FORMATION},
    hold};
