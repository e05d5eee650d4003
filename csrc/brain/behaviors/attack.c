// How a tank that has no shot gets one: it looks for a firing position of its own, so that a
// platoon fans out instead of piling up behind the first tank that stopped.
#include "brain/behaviors/behavior.h"

#include "brain/driver.h"
#include "brain/gunner.h"
#include "brain/navigator.h"
#include "geometry/sight.h"

enum { ARC_STEPS = 6, MOST_PATHS = 2 };

#define SPOT_TIME 3.0  // Seconds that it keeps to a position before it looks again.
#define PIN_SHARE 0.85 // A position is this share of the pinning range from the enemy.
// These distances are in radii of the tank.
#define POINT_BLANK 5.0 // An attacker with a shot comes no nearer.
#define BLIND_RANGE 3.5 // This near, driving at an unseen enemy will not uncover it.
#define ARC_STEP 3.0
#define ELBOW_ROOM 2.8

typedef struct {
    ef_vec2 spot; // Absent unless it is on its way to a firing position.
    double spot_until;
} attack;

static const ef_field fields[] = {
    {EF_FIELD(attack, spot, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(attack, spot_until, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("attacks", attack, fields);

static double point_blank(const ef_crew *crew) {
    return ef_min(POINT_BLANK * crew->radius, 0.8 * crew->design->gun_range);
}

// Whether a member of its platoon stands there, is going there, or would be in the line of fire.
static bool is_taken(const attack *attacks, const ef_crew *crew, ef_line shot) {
    const ef_platoon *platoon = crew->platoon;
    double radius = crew->radius;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *other = platoon->crews[member];
        ef_vec2 place =
            other->behavior == EF_ATTACKING ? attacks[member].spot : other->tank.position;
        if (other == crew || !ef_crew_is_alive(other) || ef_is_absent(place)) {
            continue;
        }
        ef_shape disc = ef_make_circle(place, 1.5 * radius);
        if (ef_distance(place, shot.start) < ELBOW_ROOM * radius || ef_line_touches(&disc, shot)) {
            return true;
        }
    }
    return false;
}

// Tries an arc round the enemy, outward from its own bearing. Absent if no spot is worth the drive.
static ef_vec2 find_firing_spot(const attack *attacks, ef_crew *crew, ef_vec2 enemy) {
    const ef_platoon *platoon = crew->platoon;
    double radius = crew->radius;
    double distance = ef_distance(crew->tank.position, enemy);
    double range = PIN_SHARE * ef_min(platoon->doctrine->pin_range, crew->design->gun_range);
    range = ef_max(ef_min(range, distance), ef_max(point_blank(crew), 2.5 * radius));
    double bearing = ef_bearing(enemy, crew->tank.position);
    ef_vec2 origin = ef_crew_origin(crew);
    int side = ef_cross(ef_sub(crew->tank.position, enemy), ef_crew_facing(crew)) < 0 ? -1 : 1;
    // Two that chose alike would circle the tree between them for ever.
    if (distance < BLIND_RANGE * radius) {
        side = ef_random_between(&crew->random, -1, 1) < 0 ? -1 : 1;
    }
    for (int i = 0, paths = 0; i <= 2 * ARC_STEPS && paths < MOST_PATHS; i++) {
        int steps = (i + 1) / 2 * (i % 2 ? side : -side);
        ef_vec2 spot =
            ef_advance(enemy, ef_direction(bearing + steps * ARC_STEP * radius / range), range);
        ef_line shot = {spot, enemy, 0};
        if (ef_distance(spot, crew->tank.position) < radius ||
            !ef_is_clear(crew->brain->world, shot, EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS,
                         EF_NO_HULLS) ||
            is_taken(attacks, crew, shot) ||
            ef_is_blocked(crew->brain->world, spot, radius + 2 * ef_path_margin(crew->design),
                          EF_BLOCKS_MOVEMENT)) {
            continue;
        }
        if (ef_crew_can_drive(crew, origin, spot)) {
            return spot;
        }
        paths++;
        double drive = ef_path_length(crew->map, crew->search, origin, spot);
        if (drive < 1.5 * ef_distance(origin, spot) + POINT_BLANK * radius) {
            return spot;
        }
    }
    return EF_NOWHERE;
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    attack *own = (attack *)state + crew->member;
    const ef_platoon *platoon = crew->platoon;
    const ef_threats *threats = &situation->threats;
    if (threats->count == 0) {
        return false;
    }
    own->spot = crew->assignment == EF_ATTACKING ? own->spot : EF_NOWHERE;
    double radius = crew->radius;
    ef_vec2 enemy = ef_nearest_threat(threats, crew->tank.position);
    bool fans_out = situation->is_deployed && platoon->tactics->pinning;
    fans_out |=
        crew->target < 0 && (ef_distance(crew->tank.position, enemy) < BLIND_RANGE * radius ||
                             !ef_is_absent(own->spot));
    if (fans_out && ef_crew_time(crew) >= own->spot_until) {
        // A spot that still commands the enemy is kept.
        bool keeps = platoon->tactics->commitment &&
                     ef_is_clear(crew->brain->world, (ef_line){own->spot, enemy, 0},
                                 EF_BLOCKS_SIGHT, EF_NO_HULLS);
        own->spot = keeps ? own->spot : find_firing_spot(state, crew, enemy);
        own->spot_until = ef_crew_time(crew) + SPOT_TIME;
    }
    if (!fans_out || ef_distance(crew->tank.position, own->spot) < radius ||
        ef_driver_has_settled(crew, own->spot)) {
        own->spot = EF_NOWHERE;
    }
    *order = ef_order_to_drive(EF_ATTACKING, ef_is_absent(own->spot) ? enemy : own->spot);
    if (ef_is_absent(own->spot) && crew->target >= 0 && ef_gunner_time_without_shot(crew) == 0) {
        order->standoff = point_blank(crew);
        order->face = ef_gunner_fighting_heading(crew, threats);
    }
    return true;
}

const ef_behavior ef_attack_behavior = {&layout, give_order};
