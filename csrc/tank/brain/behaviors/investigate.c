// A guard that grows suspicious stops and turns to look. If it is still unsure after a while, or
// has lost sight of the thing, it goes to see. It looks round there, and then gives up.
#include "tank/brain/behaviors/behavior.h"

#include "crowd/navigator.h"
#include "tank/brain/driver.h"
#include "tank/brain/progress.h"
#include "tank/brain/restraint.h"

// These times are in seconds.
#define STARE_TIME 2.5
#define LOOK_ROUND_TIME 3.0
#define PATIENCE 8.0 // Without getting any nearer.

typedef struct {
    ef_vec2 place; // Of the latest glimpse. Absent unless the platoon is suspicious.
    double sets_off_at;
    ef_watchdog progress;
} investigation;

static const ef_field fields[] = {
    {EF_FIELD(investigation, place, EF_REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
    {EF_FIELD(investigation, sets_off_at, EF_REAL)},
    EF_WATCHDOG_FIELDS(investigation, progress),
};

static const ef_layout layout = EF_PLATOON_LAYOUT("investigations", investigation, fields);

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    investigation *own = state;
    if (ef_is_absent(own->place) || !ef_crew_is_armed(crew)) {
        return false;
    }
    bool stares = ef_crew_time(crew) < own->sets_off_at || !ef_crew_can_move(crew);
    if (stares || !ef_may_go_to(crew->platoon, own->place) || !ef_has_way_to(crew, own->place)) {
        *order = ef_order_to_stand(EF_INVESTIGATING, ef_bearing(crew->tank.position, own->place));
        return true;
    }
    *order = ef_order_to_drive(EF_INVESTIGATING, own->place);
    if (crew == situation->leader && !ef_is_absent(crew->goal)) {
        ef_note_distance_left(&own->progress, ef_crew_time(crew),
                              ef_remaining_distance(crew->agent), crew->radius);
    }
    return true;
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    (void)orders;
    investigation *own = state;
    const ef_crew *leader = situation->leader;
    ef_platoon *platoon = leader->platoon;
    double now = ef_crew_time(leader);
    if (situation->threats.count > 0) {
        own->place = EF_NOWHERE;
        return;
    }
    for (int32_t member = platoon->count; member-- > 0;) {
        ef_vec2 glimpse = platoon->crews[member]->senses->glimpse;
        if (!ef_is_absent(glimpse)) {
            own->sets_off_at = ef_is_absent(own->place) ? now + STARE_TIME : own->sets_off_at;
            own->place = glimpse;
            ef_note_progress(&own->progress, ef_max(now, own->sets_off_at));
        }
    }
    // It comes back afterwards, even to a post that it was given in the meantime.
    platoon->is_recalled |= !ef_is_absent(own->place);
    if (!ef_is_absent(own->place) &&
        ef_has_stalled(&own->progress, now,
                       ef_is_absent(leader->goal) ? LOOK_ROUND_TIME : PATIENCE)) {
        ef_crew_log(leader, EF_GAVE_UP, -1, own->place, 0);
        own->place = EF_NOWHERE;
    }
}

const ef_behavior ef_investigate_behavior = {
    {"Investigating", EF_MOOD_MOVING, "It has glimpsed something, and wants a better look."},
    .state = &layout,
    .give_order = give_order,
    .review = review,
};
