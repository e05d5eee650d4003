// A tank that knows of an enemy closes in. Once its platoon has deployed, one without a shot looks
// for a firing position of its own, so that they fan out instead of piling up behind the first.
#include "tank/brain/behaviors/positions.h"

#include "crowd/navigator.h"
#include "geometry/sight.h"
#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"

#define SPOT_TIME 2.0       // Seconds between searches for a position.
#define COMMITMENT_TIME 4.0 // Seconds more, after it has found one among several enemies.
#define PIN_SHARE 0.85      // A position is within this share of the pinning range.
// These distances are in radii of the tank.
#define POINT_BLANK 5.0 // An attacker with a shot comes no nearer, unless its gun is that short.
#define BLIND_RANGE 3.5 // An enemy unseen at this range will not be found by driving at it.

typedef struct {
    ef_vec2 spot; // Absent unless it is on its way to a firing position.
    ef_vec2 last_spot;
    ef_watchdog progress; // Toward the spot.
    double search_at;
    bool stays; // It has a shot, and no better place.
} attack;

static const ef_field fields[] = {
    {EF_FIELD(attack, spot, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(attack, last_spot, EF_REAL), EF_MAYBE_NAN},
    EF_WATCHDOG_FIELDS(attack, progress),
    {EF_FIELD(attack, search_at, EF_REAL)},
    {EF_FIELD(attack, stays, EF_FLAG)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("attacks", attack, fields);

static double point_blank(const ef_crew *crew) {
    return ef_min(POINT_BLANK * crew->radius, PIN_SHARE * crew->design->gun_range);
}

// A spot is kept while it has a line to any enemy, or a tank would turn to and fro between two.
static bool still_serves(const ef_crew *crew, ef_vec2 spot, const ef_threats *enemies) {
    for (size_t i = 0; crew->platoon->tactics->commitment && i < enemies->count; i++) {
        ef_line line = {spot, enemies->positions[i], 0};
        if (ef_distance(spot, line.end) < 1.1 * ef_longest_shot(crew) &&
            ef_is_clear(crew->brain->world, line, EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS)) {
            return true;
        }
    }
    return false;
}

static void choose_spot(attack *own, ef_crew *crew, const ef_threats *enemies, ef_vec2 enemy,
                        bool has_shot) {
    double now = ef_crew_time(crew);
    ef_vec2 at = crew->tank.position;
    if (!ef_is_absent(own->spot) && ef_distance(crew->goal, own->spot) < crew->radius) {
        ef_note_distance_left(&own->progress, now, ef_remaining_distance(crew->agent),
                              crew->radius);
    }
    double patience =
        2 * EF_LEEWAY + EF_PI / crew->design->turn_rate + ef_crew_driving_time(crew, crew->radius);
    if (ef_distance(at, own->spot) < crew->radius / 2 || ef_driver_has_settled(crew, own->spot) ||
        (!ef_is_absent(own->spot) && ef_has_stalled(&own->progress, now, patience))) {
        own->last_spot = own->spot;
        own->spot = EF_NOWHERE;
        own->search_at = ef_min(own->search_at, now + SPOT_TIME / 4);
    }
    if (now < own->search_at) {
        return;
    }
    own->search_at = now + SPOT_TIME;
    ef_claims claims;
    ef_find_claims(&claims, crew, enemy);
    if (still_serves(crew, own->spot, enemies) && !ef_is_taken(&claims, own->spot)) {
        return;
    }
    // The spot that it last tried in vain counts as taken.
    if (!ef_is_absent(own->last_spot) && claims.count < EF_MOST_CLAIMS) {
        claims.places[claims.count++] = own->last_spot;
    }
    double least = 2.5 * crew->radius;
    double best = ef_max(
        PIN_SHARE * ef_min(crew->platoon->doctrine->pin_range, crew->design->gun_range), least);
    double nearest = ef_clamp(ef_min(point_blank(crew), ef_distance(at, enemy)), least, best);
    // A tank that can shoot from where it is moves only to come within the best range. Only a
    // crowd round a single enemy needs the spots beyond that.
    bool is_placed = has_shot && !ef_is_taken(&claims, at);
    double farthest = is_placed || enemies->count > 1 ? best : ef_max(ef_longest_shot(crew), best);
    own->spot = ef_find_firing_spot(&claims, crew, (ef_spot_wishes){nearest, best, farthest});
    own->stays =
        is_placed && claims.count > 0 && !(ef_distance(at, own->spot) < ef_distance(at, enemy));
    own->spot = own->stays ? EF_NOWHERE : own->spot;
    ef_note_progress(&own->progress, now);
    // In a melee the best spot changes all the time, and a tank that followed it would only turn.
    bool commits = crew->platoon->tactics->commitment && !ef_is_absent(own->spot);
    own->search_at += commits && enemies->count > 1 ? COMMITMENT_TIME : 0;
}

// A tank whose gun is shorter than POINT_BLANK makes an exact move, or traffic rules would keep it
// out of range.
static ef_order close_in(const ef_crew *crew, ef_vec2 enemy, const ef_threats *threats) {
    ef_vec2 offset = ef_sub(crew->tank.position, enemy);
    ef_order order = ef_order_to_drive(EF_ATTACKING, enemy);
    if (crew->target >= 0 && !ef_gunner_can_reach(crew) &&
        ef_length(offset) < POINT_BLANK * crew->radius) {
        order.is_exact = true;
    } else if (crew->target >= 0 && crew->gunner->shotless == 0) {
        order.standoff = point_blank(crew);
        order.face = ef_gunner_fighting_heading(crew, threats);
    }
    return order;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    attack *own = (attack *)state + crew->member;
    if (situation->threats.count == 0 || !ef_crew_is_armed(crew)) {
        return false;
    }
    if (crew->assignment != EF_ATTACKING) {
        own->spot = own->last_spot = EF_NOWHERE;
        own->stays = false;
        own->search_at = 0;
    }
    // An enemy that is in view is a better bet than one that was heard, or seen a while ago.
    const ef_threats *threats =
        situation->watched.count > 0 ? &situation->watched : &situation->threats;
    ef_vec2 enemy = ef_nearest_threat(threats, crew->tank.position);
    bool has_shot = ef_gunner_can_fight(crew);
    bool is_blind =
        crew->target < 0 && ef_distance(crew->tank.position, enemy) < BLIND_RANGE * crew->radius;
    bool fans_out = situation->is_deployed && situation->watched.count > 0 &&
                    (!has_shot || (crew->platoon->tactics->pinning && ef_makes_room(situation)));
    bool is_held_off = ef_driver_has_settled(crew, enemy);
    if (!ef_crew_can_move(crew) || (crew->target >= 0 && !ef_gunner_can_reach(crew) &&
                                    !is_held_off && ef_is_absent(own->spot))) {
        own->spot = EF_NOWHERE;
    } else if (fans_out || is_blind || is_held_off || !ef_is_absent(own->spot)) {
        choose_spot(own, crew, threats, enemy, has_shot);
    }
    own->stays &= has_shot && fans_out;
    if (own->stays) {
        *order = ef_order_to_stand(EF_ATTACKING, ef_gunner_fighting_heading(crew, threats));
    } else {
        *order = ef_is_absent(own->spot) ? close_in(crew, enemy, threats)
                                         : ef_order_to_drive(EF_ATTACKING, own->spot);
    }
    order->claim = own->spot;
    return true;
}

const ef_behavior ef_attack_behavior = {
    {"Attacking", EF_MOOD_FIGHTING, "Its platoon knows of an enemy to go after.",
     EF_HAS_CHOSEN_GOAL | EF_HALTS_TO_FIRE | EF_HOLDS_GROUND_AT_REST | EF_PURSUES},
    .state = &layout,
    .give_order = give_order,
};
