// A tank that is hit where it stands moves to better ground nearby: to the edge of some cover, with
// its gun just clear of the corner.
#include "tank/brain/behaviors/positions.h"

#include "tank/brain/gunner.h"

#define REACH 4.2     // In hull lengths.
#define CAUTION 0.02  // Little, since it is being hit anyway.
#define REST_TIME 3.0 // Seconds from one look for better ground to the next.

typedef struct {
    ef_vec2 spot;
    ef_watchdog progress;
    double look_at;
} reposition;

static const ef_field fields[] = {
    {EF_FIELD(reposition, spot, EF_REAL), EF_MAYBE_NAN},
    EF_WATCHDOG_FIELDS(reposition, progress),
    {EF_FIELD(reposition, look_at, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("repositions", reposition, fields);

static bool is_hit_in_the_open(const ef_crew *crew) {
    return !isnan(crew->tank.hit_from) && ef_is_absent(crew->goal) && crew->target >= 0 &&
           ef_behavior_infos[crew->assignment]->mood == EF_MOOD_FIGHTING;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    reposition *own = (reposition *)state + crew->member;
    if (!crew->platoon->tactics->reposition || crew->manual || !ef_crew_can_move(crew) ||
        situation->threats.count == 0) {
        return false;
    }
    double now = ef_crew_time(crew);
    if (crew->assignment != EF_REPOSITIONING) {
        if (now < own->look_at || !is_hit_in_the_open(crew)) {
            return false;
        }
        own->look_at = now + REST_TIME;
        own->spot = ef_find_shelter(crew, REACH, CAUTION);
        ef_note_progress(&own->progress, now);
    }
    double left = ef_distance(crew->tank.position, own->spot);
    if (!(left > crew->radius / 10)) {
        return false;
    }
    ef_note_distance_left(&own->progress, now, left, crew->radius / 10);
    *order = ef_order_to_shift(EF_REPOSITIONING, own->spot, ef_lies_behind(crew, own->spot));
    order->claim = own->spot;
    return !ef_has_stalled(&own->progress, now, 1 + EF_PI / 2 / crew->design->turn_rate);
}

const ef_behavior ef_reposition_behavior = {
    {"Moving to cover", EF_MOOD_FIGHTING,
     "It was hit in the open, and moves to ground that hides more of it.", EF_HOLDS_GROUND},
    .state = &layout,
    .give_order = give_order,
};
