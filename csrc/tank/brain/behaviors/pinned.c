// A tank that sees a near enemy stands and trades fire. If there is cover within a length or so
// from which it can still shoot, it takes it.
#include "tank/brain/behaviors/positions.h"

#include "tactics/command.h"
#include "tank/brain/gunner.h"

// These times are in seconds.
#define PATIENCE 1.0           // A tank without a shot for this long moves on.
#define COVER_CHECK_PERIOD 4.0 // Between looks for cover.
#define NEWS_TIME 2.0          // Being pinned again within this is not reported.

#define SHELTER_REACH 1.2 // In hull lengths.
#define CAUTION 0.1       // Enough that it turns aside only to hide from a whole gun.

typedef struct {
    ef_vec2 spot; // The cover that the tank is moving to, or absent.
    double cover_check_at, reported_until;
} pin;

static const ef_field fields[] = {
    {EF_FIELD(pin, spot, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(pin, cover_check_at, EF_REAL)},
    {EF_FIELD(pin, reported_until, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("pins", pin, fields);

// A tank that stopped here would take a friend's line of fire.
static bool must_drive_on(const ef_crew *crew) {
    if (crew->target < 0 || crew->manual || !ef_crew_can_move(crew)) {
        return false;
    }
    ef_claims claims;
    ef_find_claims(&claims, crew, crew->gunner->mark);
    return ef_is_taken(&claims, crew->tank.position);
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    pin *own = (pin *)state + crew->member;
    const ef_platoon *platoon = crew->platoon;
    double now = ef_crew_time(crew);
    if (!platoon->tactics->pinning || !crew->senses->sees || crew->gunner->shotless > PATIENCE) {
        return false;
    }
    ef_threats seen = ef_threats_in_sight(crew);
    double range = ef_min(platoon->doctrine->pin_range, crew->design->gun_range);
    ef_vec2 at = crew->tank.position;
    bool is_moving = crew->assignment == EF_PINNED && !ef_is_absent(own->spot);
    if (!is_moving &&
        !ef_is_pinned(crew->brain->world, at, seen.positions, seen.count, range, EF_NO_HULLS)) {
        return false;
    }
    if (crew->assignment != EF_PINNED && ef_makes_room(situation) && must_drive_on(crew)) {
        return false;
    }
    if (now >= own->reported_until && !crew->manual) {
        ef_crew_log(crew, EF_TOOK_PIN, crew->target, at, 0);
    }
    own->reported_until = now + NEWS_TIME;
    if (now >= own->cover_check_at && platoon->tactics->cover && crew->target >= 0 &&
        ef_crew_can_move(crew)) {
        own->cover_check_at = now + COVER_CHECK_PERIOD;
        own->spot = ef_find_shelter(crew, SHELTER_REACH, CAUTION);
    } else if (!is_moving || ef_distance(at, own->spot) < crew->radius / 10 ||
               crew->agent->stalled > 0.5) {
        own->spot = EF_NOWHERE;
    }
    *order = ef_order_to_stand(EF_PINNED, ef_gunner_fighting_heading(crew, &situation->threats));
    if (!ef_is_absent(own->spot)) {
        *order = ef_order_to_shift(EF_PINNED, own->spot, ef_lies_behind(crew, own->spot));
    }
    order->claim = ef_is_absent(own->spot) ? at : own->spot;
    return true;
}

const ef_behavior ef_pinned_behavior = {
    {"Pinned", EF_MOOD_FIGHTING, "An enemy is close and in view, so it stands and trades fire.",
     EF_HOLDS_GROUND | EF_NEEDS_A_SHOT},
    .state = &layout,
    .give_order = give_order,
};
