// Where a platoon's leader should go: at the enemy, in search of it, or along the route.
#include "battle/battle.h"

enum { SEARCHES = 3, SEARCH_TRIES = 8 };

// In radii of the tank.
#define NEAR_ENOUGH 3.0
// As shares of the sight range: how far from the last contact the search goes.
#define NEAREST_SEARCH 0.2
#define FARTHEST_SEARCH 0.7

static bool is_near(const ef_battle *battle, const ef_tank *leader, ef_vec2 point) {
    return ef_distance(leader->position, point) < NEAR_ENOUGH * ef_radius_of(battle, leader) ||
           ef_has_settled(battle, leader, point);
}

// The deadline allows for a winding road, and ends a search that has become a grand tour.
static void search_at(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader,
                      ef_vec2 point) {
    platoon->search_point = point;
    platoon->search_until =
        battle->now + 5 +
        3 * ef_distance(leader->position, point) / ef_max(platoon->tank.top_speed, 1);
}

static void search_elsewhere(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader) {
    ef_vec2 origin = ef_free_origin(battle, leader);
    ef_vec2 point = platoon->last_contact;
    for (int i = 0; i < SEARCH_TRIES; i++) {
        double bearing = ef_random_between(&platoon->random, -EF_PI, EF_PI);
        double share = ef_random_between(&platoon->random, NEAREST_SEARCH, FARTHEST_SEARCH);
        ef_vec2 tried = ef_advance(platoon->last_contact, ef_direction(bearing),
                                   share * platoon->tank.sight_range);
        if (ef_are_connected(ef_map_of(battle, leader), origin, tried)) {
            point = tried;
            break;
        }
    }
    search_at(battle, platoon, leader, point);
}

// The most recent of what the platoon remembers, or else nothing.
static ef_vec2 freshest_memory(const ef_battle *battle, const ef_platoon *platoon) {
    const ef_known_enemy *contacts = ef_contacts_of(battle, platoon);
    const ef_known_enemy *freshest = NULL;
    for (const ef_known_enemy *contact = contacts; contact < contacts + EF_CONTACTS; contact++) {
        if (contact->tank >= 0 && (!freshest || contact->time > freshest->time)) {
            freshest = contact;
        }
    }
    return freshest ? freshest->position : EF_NOWHERE;
}

// It looks where the enemy was last known to be, and then round about. With its objective taken
// it has nothing better to do, and so keeps looking.
static bool keeps_searching(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader) {
    if (!platoon->tactics.search || ef_is_absent(platoon->last_contact)) {
        return false;
    }
    if (platoon->searches_left > 0 && ef_is_absent(platoon->search_point)) {
        ef_vec2 memory = freshest_memory(battle, platoon);
        platoon->last_contact = ef_is_absent(memory) ? platoon->last_contact : memory;
        search_at(battle, platoon, leader, platoon->last_contact);
    }
    if (platoon->searches_left <= 0 && platoon->arrived) {
        platoon->searches_left = SEARCHES;
        search_elsewhere(battle, platoon, leader);
    }
    if (platoon->searches_left > 0 &&
        (is_near(battle, leader, platoon->search_point) || battle->now >= platoon->search_until)) {
        platoon->searches_left--;
        search_elsewhere(battle, platoon, leader);
    }
    return platoon->searches_left > 0;
}

static ef_order follow_route(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader) {
    if (platoon->route_count == 0) {
        // A guard that has left its post to fight goes back there.
        bool has_left = !ef_is_absent(platoon->last_contact);
        return has_left ? ef_go(EF_ADVANCING, platoon->post, leader)
                        : ef_stand(EF_HOLDING, leader->heading);
    }
    const ef_route_stop *stops = &battle->route[platoon->route_first];
    ef_vec2 stop = stops[platoon->next_stop % platoon->route_count].point;
    if (platoon->patrols) {
        if (is_near(battle, leader, stop)) {
            platoon->next_stop = (platoon->next_stop + 1) % platoon->route_count;
        }
        return ef_go(EF_PATROLLING, stops[platoon->next_stop % platoon->route_count].point, leader);
    }
    // Settling counts only close by: the objective may be in a wall, or have a crowd on it.
    if (!platoon->arrived && is_near(battle, leader, stop) &&
        ef_distance(leader->position, stop) < 4 * NEAR_ENOUGH * ef_radius_of(battle, leader)) {
        const ef_path_map *map = ef_map_of(battle, leader);
        platoon->arrived = ef_are_connected(map, ef_free_origin(battle, leader),
                                            ef_nearest_free(map, stop, EF_INF));
        if (platoon->arrived) {
            ef_report(battle, EF_REACHED_OBJECTIVE, leader, -1, leader->position, 0);
        }
    }
    return ef_go(EF_ADVANCING, stop, leader);
}

ef_order ef_lead_platoon(ef_battle *battle, ef_platoon *platoon, const ef_tank *leader,
                         const ef_threats *threats) {
    if (threats->count > 0) {
        platoon->last_contact = ef_nearest_threat(threats, leader->position);
        platoon->search_point = EF_NOWHERE;
        platoon->searches_left = SEARCHES;
        return ef_go(EF_ATTACKING, platoon->last_contact, leader);
    }
    return keeps_searching(battle, platoon, leader)
               ? ef_go(EF_SEARCHING, platoon->search_point, leader)
               : follow_route(battle, platoon, leader);
}
