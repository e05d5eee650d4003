// A platoon that has lost the enemy goes to where it was last known to be, and then looks nearby. A
// platoon that has reached its objective keeps looking indefinitely.
#include "tank/brain/behaviors/behavior.h"

#include "tank/brain/driver.h"
#include "tank/brain/navigator.h"

enum { SEARCHES = 3, SEARCH_TRIES = 8 };

// How far from the last contact the search goes, as shares of the sight range.
#define NEAREST_SEARCH 0.2
#define FARTHEST_SEARCH 0.7

typedef struct {
    ef_vec2 point; // Absent until the search begins.
    int32_t points_left;
    double until;
} search;

static const ef_field fields[] = {
    {EF_FIELD(search, point, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(search, points_left, EF_INT)},
    {EF_FIELD(search, until, EF_REAL)},
};

static const ef_layout layout = EF_PLATOON_LAYOUT("searches", search, fields);

// Sets the next point to search. The deadline allows for a winding road, but not a huge detour.
static void search_at(search *own, const ef_crew *leader, ef_vec2 point) {
    double time = ef_crew_driving_time(leader, ef_distance(leader->tank.position, point));
    own->point = point;
    own->until = ef_crew_time(leader) + 2 * EF_LEEWAY + 3 * time;
}

static void search_elsewhere(search *own, const ef_crew *leader) {
    ef_platoon *platoon = leader->platoon;
    ef_vec2 origin = ef_crew_origin(leader);
    ef_vec2 point = platoon->last_contact;
    for (int i = 0; i < SEARCH_TRIES; i++) {
        double bearing = ef_random_between(&platoon->random, -EF_PI, EF_PI);
        double share = ef_random_between(&platoon->random, NEAREST_SEARCH, FARTHEST_SEARCH);
        ef_vec2 tried = ef_advance(platoon->last_contact, ef_direction(bearing),
                                   share * leader->design->sight_range);
        if (ef_are_connected(leader->map, origin, tried)) {
            point = tried;
            break;
        }
    }
    search_at(own, leader, point);
}

static void lead_search(search *own, const ef_crew *leader) {
    ef_platoon *platoon = leader->platoon;
    if (own->points_left > 0 && ef_is_absent(own->point)) {
        const ef_contact *latest = ef_latest_contact(platoon->memory);
        platoon->last_contact = latest ? ef_xy(latest->position) : platoon->last_contact;
        search_at(own, leader, platoon->last_contact);
    }
    if (own->points_left <= 0 && platoon->route.arrived) {
        own->points_left = SEARCHES;
        search_elsewhere(own, leader);
    }
    if (own->points_left > 0 &&
        (ef_driver_is_near(leader, own->point) || ef_crew_time(leader) >= own->until)) {
        own->points_left--;
        search_elsewhere(own, leader);
    }
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    search *own = state;
    if (!crew->platoon->tactics->search || ef_is_absent(crew->platoon->last_contact)) {
        return false;
    }
    if (crew == situation->leader) {
        lead_search(own, crew);
    }
    *order = ef_order_to_drive(EF_SEARCHING, own->point);
    return own->points_left > 0;
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    (void)orders;
    if (situation->threats.count > 0) {
        *(search *)state = (search){EF_NOWHERE, SEARCHES};
    }
}

const ef_behavior ef_search_behavior = {
    {"Searching", EF_MOOD_MOVING, "It has lost the enemy, and looks nearby."},
    .state = &layout,
    .give_order = give_order,
    .review = review,
};
