// A platoon that has lost the enemy goes to where it was last known to be, and then looks nearby.
// It looks once more after it has reached its objective. After a mere noise it soon gives up.
#include "tank/brain/behaviors/behavior.h"

#include "tank/brain/driver.h"
#include "tank/brain/restraint.h"

// How many points it visits.
enum { AFTER_A_NOISE = 2, AFTER_AN_ENEMY = 3, AFTER_ARRIVING = 9 };
enum { SEARCH_TRIES = 8 };

// How far from the last contact the search goes, as shares of the sight range.
#define NEAREST_SEARCH 0.2
#define FARTHEST_SEARCH 0.7

typedef struct {
    ef_vec2 point; // Absent until the search begins.
    int32_t points_left;
    double until;
    bool is_due;       // It has had contact since its last search began.
    bool has_lost_one; // An enemy that it knew of has got away.
} search;

static const ef_field fields[] = {
    {EF_FIELD(search, point, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(search, points_left, EF_INT)},
    {EF_FIELD(search, until, EF_REAL)},
    {EF_FIELD(search, is_due, EF_FLAG)},
    {EF_FIELD(search, has_lost_one, EF_FLAG)},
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

static const ef_contact *latest_to_pursue(const ef_crew *leader) {
    ef_memory memory = leader->platoon->memory;
    const ef_contact *latest = NULL;
    for (const ef_contact *own = memory.contacts; own < memory.contacts + memory.row_count; own++) {
        if (!isnan(own->time) && !own->judgement.is_given_up && ef_may_pursue(leader, own) &&
            (!latest || own->time > latest->time)) {
            latest = own;
        }
    }
    return latest;
}

static void lead_search(search *own, const ef_crew *leader) {
    ef_platoon *platoon = leader->platoon;
    const ef_contact *lost = own->is_due ? latest_to_pursue(leader) : NULL;
    own->is_due = false;
    if (lost) {
        own->has_lost_one |= lost->unit >= 0;
        own->points_left = lost->unit >= 0 ? AFTER_AN_ENEMY : AFTER_A_NOISE;
        platoon->last_contact = ef_xy(lost->position);
        search_at(own, leader, platoon->last_contact);
    }
    if (own->points_left <= 0 && own->has_lost_one && platoon->route.arrived &&
        platoon->route.count > 0) {
        own->has_lost_one = false;
        own->points_left = AFTER_ARRIVING;
        search_elsewhere(own, leader);
    }
    if (own->points_left > 0 &&
        (ef_driver_is_near(leader, own->point) || ef_crew_time(leader) >= own->until)) {
        if (--own->points_left > 0) {
            search_elsewhere(own, leader);
        } else {
            ef_crew_log(leader, EF_GAVE_UP, -1, platoon->last_contact, 0);
        }
    }
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    search *own = state;
    if (!crew->platoon->tactics->search || ef_is_absent(crew->platoon->last_contact)) {
        *own = (search){EF_NOWHERE};
        return false;
    }
    if (!ef_crew_is_armed(crew) || !ef_crew_can_move(crew)) {
        return false;
    }
    if (crew == situation->leader || !ef_crew_is_armed(situation->leader)) {
        lead_search(own, crew);
    }
    *order = ef_order_to_drive(EF_SEARCHING, own->point);
    return own->points_left > 0;
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    (void)orders;
    if (situation->threats.count > 0) {
        search *own = state;
        *own = (search){EF_NOWHERE, .is_due = true, own->has_lost_one};
    }
}

const ef_behavior ef_search_behavior = {
    {"Searching", EF_MOOD_MOVING, "It has lost the enemy, and looks nearby.", EF_PURSUES},
    .state = &layout,
    .give_order = give_order,
    .review = review,
};
