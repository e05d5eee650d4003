// A badly hurt tank falls back until its friends are nearer to the enemy, and fights from there.
#include "tank/brain/behaviors/positions.h"

#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"

#define BEHIND 5.0    // In radii: how much farther from the enemy than its friends the tank stays.
#define SPOT_TIME 2.0 // Seconds between searches for a position.

typedef struct {
    ef_vec2 spot; // The position that the tank is driving to, or absent.
    double search_at;
} retreat;

static const ef_field fields[] = {
    {EF_FIELD(retreat, spot, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(retreat, search_at, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("retreats", retreat, fields);

static bool is_badly_hurt(const ef_crew *crew) {
    return crew->tank.health < crew->skill->retreat_health * crew->design->health;
}

// From an enemy to the nearest friend that is still fit; infinite if there is none.
static double front_line(const ef_crew *crew, ef_vec2 enemy) {
    double front = EF_INF;
    for (int32_t member = 0; member < crew->platoon->count; member++) {
        const ef_crew *friend = crew->platoon->crews[member];
        if (ef_crew_is_alive(friend) && !is_badly_hurt(friend)) {
            front = ef_min(front, ef_distance(friend->tank.position, enemy));
        }
    }
    return front;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    retreat *own = (retreat *)state + crew->member;
    // With only enemies that it must leave alone, there is no fight to wait out.
    const ef_threats *threats = &situation->fair_threats;
    if (!is_badly_hurt(crew) || threats->count == 0 || !ef_crew_can_move(crew) ||
        !ef_crew_is_armed(crew)) {
        return false;
    }
    ef_vec2 at = crew->tank.position;
    ef_vec2 enemy = ef_nearest_threat(threats, at);
    double front = front_line(crew, enemy);
    if (front == EF_INF) {
        return false;
    }
    double farthest = ef_longest_shot(crew);
    double range = ef_min(front + BEHIND * crew->radius, farthest);
    bool is_behind = ef_distance(at, enemy) > range - crew->radius;
    bool has_shot = crew->target >= 0 && crew->gunner->shotless == 0;
    if (crew->assignment != EF_RETREATING || (is_behind && has_shot) ||
        ef_distance(at, own->spot) < crew->radius || ef_driver_has_settled(crew, own->spot)) {
        own->spot = EF_NOWHERE;
    }
    if (!(is_behind && has_shot) && ef_crew_time(crew) >= own->search_at) {
        own->search_at = ef_crew_time(crew) + SPOT_TIME;
        ef_claims claims;
        ef_find_claims(&claims, crew, enemy);
        double most = ef_min(range + BEHIND * crew->radius, farthest);
        own->spot = ef_find_firing_spot(&claims, crew,
                                        (ef_spot_wishes){range - crew->radius / 2, most, most});
        if (ef_is_absent(own->spot) && !is_behind) {
            own->spot = ef_advance(enemy, ef_normalize(ef_sub(at, enemy)), range);
        }
    }
    *order = ef_order_to_drive(EF_RETREATING, own->spot);
    order->claim = own->spot;
    order->face = ef_gunner_fighting_heading(crew, threats);
    order->reverses = crew->target >= 0 && ef_dot(ef_sub(own->spot, at), ef_sub(enemy, at)) < 0;
    return true;
}

const ef_behavior ef_retreat_behavior = {
    {"Falling back", EF_MOOD_EVADING, "It is badly hurt, so it fights from behind its friends.",
     EF_WITHDRAWS},
    .state = &layout,
    .give_order = give_order,
};
