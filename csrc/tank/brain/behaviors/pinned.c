// A tank that sees a near enemy stands and trades fire. If there is cover within a length or so
// from which it can still shoot, it takes it.
#include "tank/brain/behaviors/positions.h"

#include "tactics/command.h"
#include "tank/brain/gunner.h"

enum { DIRECTIONS = 8, MOST_THREATS = 4 };

// These times are in seconds.
#define PATIENCE 1.0           // A tank without a shot for this long moves on.
#define COVER_CHECK_PERIOD 4.0 // Between looks for cover.
#define NEWS_TIME 2.0          // Being pinned again within this is not reported.

#define WORTH_MOVING 0.3 // The least drop in exposure worth a move. One gun's clear shot counts 1.
static const double strides[] = {0.6, 1.2}; // In hull lengths.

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

// Adds up, for each gun, the share of three points across the hull that it can hit. The sum stops
// once it is past `enough`.
static double exposure(const ef_crew *crew, ef_vec2 spot, const ef_threats *threats,
                       double enough) {
    double total = 0;
    for (size_t i = 0; i < ef_min_size(threats->count, MOST_THREATS) && total <= enough; i++) {
        ef_vec2 across = ef_perpendicular(ef_normalize(ef_sub(spot, threats->positions[i])));
        for (int side = 0; side < 3; side++) {
            double aside = (side == 2 ? -1 : side) * crew->design->width / 2;
            ef_line line = {threats->positions[i], ef_advance(spot, across, aside), 0};
            bool is_open = ef_is_clear(crew->brain->world, line, EF_BLOCKS_SHOTS);
            if (side == 0 && !is_open) {
                break;
            }
            total += is_open / 3.0;
        }
    }
    return total;
}

static ef_vec2 find_shelter(const ef_crew *crew, const ef_threats *seen) {
    ef_vec2 at = crew->tank.position;
    ef_vec2 enemy = ef_gunner_mark(crew);
    double length = crew->design->length;
    if (!ef_is_blocked(crew->brain->world, at, 4 * length, EF_BLOCKS_SHOTS)) {
        return EF_NOWHERE;
    }
    ef_claims claims;
    ef_find_claims(&claims, crew, enemy);
    ef_vec2 best = EF_NOWHERE;
    double least = exposure(crew, at, seen, EF_INF) - WORTH_MOVING;
    for (size_t i = 0; i < DIRECTIONS * EF_COUNT_OF(strides) && least > 0; i++) {
        ef_vec2 local = ef_direction(EF_TAU * (double)(i % DIRECTIONS) / DIRECTIONS);
        ef_vec2 spot = ef_advance(at, ef_rotate(local, ef_crew_facing(crew)),
                                  strides[i / DIRECTIONS] * length);
        // A move to the side shows its flank for a while.
        double risk = 0.1 * fabs(local.y);
        if (risk >= least || ef_is_taken(&claims, spot)) {
            continue;
        }
        double cost = exposure(crew, spot, seen, least - risk) + risk;
        if (cost < least && ef_has_line_of_fire(crew, spot, enemy) &&
            ef_is_drive_clear(crew, spot)) {
            least = cost;
            best = spot;
        }
    }
    return best;
}

// A tank that stopped here would take a friend's line of fire.
static bool must_drive_on(const ef_crew *crew) {
    if (crew->target < 0 || crew->manual || !ef_crew_can_move(crew)) {
        return false;
    }
    ef_claims claims;
    ef_find_claims(&claims, crew, ef_gunner_mark(crew));
    return ef_is_taken(&claims, crew->tank.position);
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    pin *own = (pin *)state + crew->member;
    const ef_platoon *platoon = crew->platoon;
    double now = ef_crew_time(crew);
    if (!platoon->tactics->pinning || !crew->senses->sees ||
        ef_gunner_time_without_shot(crew) > PATIENCE) {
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
    if (crew->assignment != EF_PINNED && must_drive_on(crew)) {
        return false;
    }
    if (now >= own->reported_until && !crew->manual) {
        ef_crew_log(crew, EF_TOOK_PIN, crew->target, at, 0);
    }
    own->reported_until = now + NEWS_TIME;
    if (now >= own->cover_check_at && platoon->tactics->cover && crew->target >= 0 &&
        ef_crew_can_move(crew)) {
        own->cover_check_at = now + COVER_CHECK_PERIOD;
        own->spot = find_shelter(crew, &seen);
    } else if (!is_moving || ef_distance(at, own->spot) < crew->radius / 10 ||
               crew->stalled > 0.5) {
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
