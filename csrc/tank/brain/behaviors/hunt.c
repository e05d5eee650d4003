// A platoon that is told to hunt a unit is not told where that is. It goes to where it last knew
// the unit to be, and sweeps the ground in a spiral from there, or else from its post. Walls may
// hide much from a wide spiral, so each that finds nothing is followed by a tighter one.
#include "tank/brain/behaviors/behavior.h"

#include "crowd/navigator.h"
#include "tank/brain/driver.h"

enum { TRIES = 16 }; // Points in one decision.

#define FIRST_PITCH 1.4 // From one round of the first spiral to the next, in sight ranges.
#define LEAST_PITCH 8.0 // In radii of the tank.

typedef struct {
    int32_t quarry;
    ef_vec2 center, point;
    double bearing, radius; // Of that point, from the centre.
    double pitch;
    double missed; // The angle through which the spiral has found no ground to drive to.
    ef_watchdog progress;
} hunt;

static const ef_field fields[] = {
    {EF_FIELD(hunt, quarry, EF_INT), EF_TANK_OR_NONE},
    {EF_FIELD(hunt, center, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(hunt, point, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(hunt, bearing, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(hunt, radius, EF_REAL)},
    {EF_FIELD(hunt, pitch, EF_REAL)},
    {EF_FIELD(hunt, missed, EF_REAL)},
    EF_WATCHDOG_FIELDS(hunt, progress),
};

static const ef_layout layout = EF_PLATOON_LAYOUT("hunts", hunt, fields);

static void begin(hunt *own, const ef_crew *leader, ef_vec2 center, double heading) {
    *own = (hunt){leader->platoon->route.target, center, center, heading,
                  .pitch = FIRST_PITCH * leader->design->sight_range};
    ef_note_progress(&own->progress, ef_crew_time(leader));
}

static void move_on(hunt *own, const ef_crew *leader) {
    const ef_platoon *platoon = leader->platoon;
    double limit =
        platoon->stance->move == EF_DEFEND ? ef_chase_range(platoon->doctrine) : EF_MAX_COORDINATE;
    for (int i = 0; i < TRIES; i++) {
        if (own->missed > EF_TAU) {
            own->pitch /= 2;
            own->radius = own->missed = 0;
        }
        own->pitch = ef_max(own->pitch, LEAST_PITCH * leader->radius);
        double step = own->pitch / 2;
        double turn = step / ef_max(own->radius, step);
        own->bearing = ef_wrap_angle(own->bearing + turn);
        own->radius = ef_max(own->radius + own->pitch * turn / EF_TAU, step / 2);
        ef_vec2 point = ef_advance(own->center, ef_direction(own->bearing), own->radius);
        if (own->radius <= limit && ef_is_in_range(point)) {
            point = ef_nearest_free(leader->map, point, step);
            if (ef_is_in_range(point) &&
                ef_are_connected(leader->map, ef_crew_origin(leader), point)) {
                own->point = point;
                own->missed = 0;
                return;
            }
        }
        own->missed += turn;
    }
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    hunt *own = state;
    int32_t quarry = ef_quarry_of(&crew->platoon->route);
    if (quarry < 0) {
        return false;
    }
    if (own->quarry != quarry) {
        begin(own, crew, crew->platoon->post, crew->tank.heading);
    }
    if (crew == situation->leader) {
        double now = ef_crew_time(crew);
        double patience = 4 * EF_LEEWAY + EF_PI / crew->design->turn_rate +
                          ef_crew_driving_time(crew, crew->radius);
        if (crew->assignment != EF_HUNTING) {
            ef_note_progress(&own->progress, now);
        } else if (!ef_is_absent(crew->goal)) {
            ef_note_distance_left(&own->progress, now, ef_remaining_distance(crew->agent),
                                  crew->radius);
        }
        if (ef_driver_is_near(crew, own->point) || ef_has_stalled(&own->progress, now, patience)) {
            move_on(own, crew);
            ef_note_progress(&own->progress, now);
        }
    }
    *order = ef_order_to_drive(EF_HUNTING, own->point);
    return true;
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    (void)orders;
    hunt *own = state;
    const ef_platoon *platoon = situation->leader->platoon;
    int32_t quarry = ef_quarry_of(&platoon->route);
    const ef_contact *contact = quarry >= 0 ? ef_find_contact(platoon->memory, quarry) : NULL;
    if (quarry < 0) {
        own->quarry = -1;
    } else if (contact && !ef_same_point(own->center, ef_xy(contact->position))) {
        begin(own, situation->leader, ef_xy(contact->position), contact->heading);
    }
}

const ef_behavior ef_hunt_behavior = {
    {"Hunting", EF_MOOD_MOVING, "It sweeps the ground for the unit that it was told to destroy.",
     EF_CARRIES_OUT_ORDERS},
    .state = &layout,
    .give_order = give_order,
    .review = review,
};
