// A tank that knows of an enemy closes in. Once its platoon has deployed, one without a shot looks
// for a firing position of its own, so that they fan out instead of piling up behind the first.
#include "tank/brain/behaviors/positions.h"

#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"

#define SPOT_TIME 2.0  // Seconds between searches for a position.
#define PIN_SHARE 0.85 // A position is within this share of the pinning range.
// These distances are in radii of the tank.
#define POINT_BLANK 5.0 // An attacker with a shot comes no nearer, unless its gun is that short.
#define BLIND_RANGE 3.5 // An enemy unseen at this range will not be found by driving at it.

typedef struct {
    ef_vec2 spot; // Absent unless it is on its way to a firing position.
    double search_at;
} attack;

static const ef_field fields[] = {
    {EF_FIELD(attack, spot, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(attack, search_at, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("attacks", attack, fields);

static double point_blank(const ef_crew *crew) {
    return ef_min(POINT_BLANK * crew->radius, PIN_SHARE * crew->design->gun_range);
}

static void choose_spot(attack *own, const ef_situation *situation, ef_crew *crew, ef_vec2 enemy) {
    double now = ef_crew_time(crew);
    if (now >= own->search_at) {
        own->search_at = now + SPOT_TIME;
        double range =
            PIN_SHARE * ef_min(crew->platoon->doctrine->pin_range, crew->design->gun_range);
        bool keeps = crew->platoon->tactics->commitment &&
                     ef_distance(own->spot, enemy) < range / PIN_SHARE &&
                     ef_has_line_of_fire(crew, own->spot, enemy);
        if (!keeps) {
            double nearest = ef_min(point_blank(crew), ef_distance(crew->tank.position, enemy));
            double least = 2.5 * crew->radius;
            own->spot = ef_find_firing_spot(situation, crew, enemy, ef_max(nearest, least),
                                            ef_max(range, least));
        }
    }
    if (ef_distance(crew->tank.position, own->spot) < crew->radius / 2 ||
        ef_driver_has_settled(crew, own->spot)) {
        own->spot = EF_NOWHERE;
    }
}

// A tank whose gun is shorter than POINT_BLANK makes an exact move, or traffic rules would keep it
// out of range.
static ef_order close_in(const ef_crew *crew, ef_vec2 enemy, const ef_threats *threats) {
    ef_vec2 offset = ef_sub(crew->tank.position, enemy);
    ef_order order = ef_order_to_drive(EF_ATTACKING, enemy);
    if (crew->target >= 0 && !ef_gunner_can_reach(crew) &&
        ef_length(offset) < POINT_BLANK * crew->radius) {
        order.is_exact = true;
    } else if (crew->target >= 0 && ef_gunner_time_without_shot(crew) == 0) {
        order.standoff = point_blank(crew);
        order.face = ef_gunner_fighting_heading(crew, threats);
    }
    return order;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    attack *own = (attack *)state + crew->member;
    if (situation->threats.count == 0) {
        return false;
    }
    if (crew->assignment != EF_ATTACKING) {
        own->spot = EF_NOWHERE;
    }
    // An enemy that is in view is a better bet than one that was heard, or seen a while ago.
    const ef_threats *threats =
        situation->watched.count > 0 ? &situation->watched : &situation->threats;
    ef_vec2 enemy = ef_nearest_threat(threats, crew->tank.position);
    bool has_shot = crew->target >= 0 && ef_gunner_time_without_shot(crew) == 0;
    bool is_blind =
        crew->target < 0 && ef_distance(crew->tank.position, enemy) < BLIND_RANGE * crew->radius;
    bool fans_out = situation->is_deployed && situation->watched.count > 0 &&
                    (!has_shot || crew->platoon->tactics->pinning);
    if (crew->target >= 0 && !ef_gunner_can_reach(crew)) {
        own->spot = EF_NOWHERE;
    } else if (fans_out || is_blind || !ef_is_absent(own->spot)) {
        choose_spot(own, situation, crew, enemy);
    }
    *order = ef_is_absent(own->spot) ? close_in(crew, enemy, threats)
                                     : ef_order_to_drive(EF_ATTACKING, own->spot);
    return true;
}

const ef_behavior ef_attack_behavior = {
    {"Attacking", EF_MOOD_FIGHTING, "Its platoon knows of an enemy to go after.",
     EF_CLAIMS_ITS_GOAL | EF_HOLDS_GROUND_AT_REST},
    .state = &layout,
    .give_order = give_order,
};
