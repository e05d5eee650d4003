// A crew that peeks slips behind cover after each shot, and comes out as its gun is loaded.
#include "tank/brain/behaviors/positions.h"

#include "tactics/concealment.h"
#include "tank/brain/gunner.h"
#include "tank/brain/tracker.h"

enum { MOST_MISSES = 2 }; // Past this, peeking only prolongs a stalemate.

#define NEAR 0.7 // Within this share of the pinning range, the tank keeps its front to the enemy.
#define LEAST_RELOAD 1.5 // Seconds of reloading that must be left, for hiding to be worth it.
#define LINGER 0.6       // Seconds that the crew looks for its target after coming out.

// The spots to try for cover: radians off the hull's axis, and radii along it.
static const double turns[] = {0, 0.5, -0.5};
static const double strides[] = {-1.2, 1.2, -2, 2, 2.8};

typedef struct {
    ef_vec2 hide, out;
    double until; // When the tank gives up.
} peek;

static const ef_field fields[] = {
    {EF_FIELD(peek, hide, EF_REAL)},
    {EF_FIELD(peek, out, EF_REAL)},
    {EF_FIELD(peek, until, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("peeks", peek, fields);

static bool hides(const ef_crew *crew, ef_vec2 spot, const ef_threats *guns) {
    for (size_t i = 0; i < guns->count; i++) {
        if (!ef_is_disc_hidden(crew->brain->world, guns->positions[i], spot,
                               crew->design->width / 2, EF_BLOCKS_SHOTS)) {
            return false;
        }
    }
    return true;
}

// Whether a hull with this heading would show its engine to an enemy that is near.
static bool shows_side(const ef_crew *crew, double heading, const ef_threats *threats) {
    ef_vec2 at = crew->tank.position;
    ef_vec2 enemy = ef_nearest_threat(threats, at);
    return !crew->design->flat_damage &&
           ef_distance(at, enemy) < NEAR * crew->platoon->doctrine->pin_range &&
           fabs(ef_wrap_angle(ef_bearing(at, enemy) - heading)) > crew->design->engine_guard_angle;
}

static ef_vec2 find_hide(const ef_crew *crew) {
    ef_threats guns = ef_threats_in_sight(crew);
    for (size_t i = 0; i < EF_COUNT_OF(turns) * EF_COUNT_OF(strides); i++) {
        double heading = crew->tank.heading + turns[i / EF_COUNT_OF(strides)];
        ef_vec2 way = ef_direction(heading);
        ef_vec2 spot =
            ef_advance(crew->tank.position, way, strides[i % EF_COUNT_OF(strides)] * crew->radius);
        if (hides(crew, spot, &guns) && ef_is_drive_clear(crew, spot) &&
            !shows_side(crew, heading, &guns)) {
            return spot;
        }
    }
    return EF_NOWHERE;
}

// The crew looks for cover once after each shot.
static bool begin(peek *own, const ef_crew *crew) {
    double reload = ef_gunner_reload_left(crew);
    double now = ef_crew_time(crew);
    if (crew->target < 0 || reload < LEAST_RELOAD || now < own->until - EF_LEEWAY ||
        crew->assignment == EF_HOOKING || ef_tracker_misses(crew) > MOST_MISSES) {
        return false;
    }
    ef_vec2 hide = find_hide(crew);
    own->until = now + reload + EF_LEEWAY;
    if (!ef_is_absent(hide)) {
        own->hide = hide;
        own->out = crew->tank.position;
    }
    return !ef_is_absent(hide);
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    peek *own = (peek *)state + crew->member;
    if (!crew->skill->peek || !ef_crew_can_move(crew) || situation->threats.count == 0 ||
        shows_side(crew, crew->tank.heading, &situation->threats)) {
        return false;
    }
    double now = ef_crew_time(crew);
    ef_vec2 at = crew->tank.position;
    if (!begin(own, crew) && (crew->assignment != EF_PEEKING || now >= own->until)) {
        return false;
    }
    double reload = ef_gunner_reload_left(crew);
    // The tank starts from rest, so it averages less than its top speed.
    double way_out = 1.4 * ef_crew_driving_time(crew, ef_distance(own->hide, own->out));
    bool comes_out = reload < way_out;
    ef_vec2 goal = comes_out ? own->out : own->hide;
    if (ef_distance(at, goal) > crew->radius / 4) {
        *order = ef_order_to_shift(EF_PEEKING, goal, ef_lies_behind(crew, goal));
        return true;
    }
    *order = ef_order_to_stand(EF_PEEKING, EF_NAN);
    if (comes_out && reload == 0) {
        own->until = ef_min(own->until, now + LINGER);
    }
    // If the crew sees an enemy from its hiding place, the cover has failed.
    return comes_out || !crew->senses->sees;
}

const ef_behavior ef_peek_behavior = {
    {"Peeking", EF_MOOD_FIGHTING, "It reloads behind cover, and comes out to fire.",
     EF_HOLDS_GROUND},
    .state = &layout,
    .give_order = give_order,
};
