// A crew that dodges never stands still under fire. It drives back and forth across the enemy's
// line, reversing at random, at a range that gives it time to step off the line of a shell. It
// closes that range for as long as its own shells miss.
#include "tank/brain/behaviors/positions.h"

#include "tactics/armor.h"
#include "tank/brain/gunner.h"
#include "tank/brain/tracker.h"

// The range that it wants is FARTHEST / sqrt(1 + STEP_IN * misses) times the pinning range.
#define FARTHEST 1.3
#define STEP_IN 0.4
#define TOO_NEAR 0.7 // An enemy within this share of that range is too near.

#define SLANT 0.7        // Radians off the bearing of an enemy that it closes on.
#define STRIDE 2.5       // How far ahead it looks along its run, in radii.
#define SHORTEST_RUN 0.8 // Seconds between reversals.
#define LONGEST_RUN 2.0

typedef struct {
    bool backs;
    double shift_at;
} dodge;

static const ef_field fields[] = {
    {EF_FIELD(dodge, backs, EF_FLAG)},
    {EF_FIELD(dodge, shift_at, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("weaves", dodge, fields);

static bool can_run(const ef_crew *crew, ef_vec2 goal, ef_vec2 enemy) {
    return ef_is_drive_clear(crew, goal) &&
           ef_has_line_of_fire(crew, ef_lerp(crew->tank.position, goal, 0.6), enemy);
}

// The tank approaches at a slant, since one that faces a shell cannot drive off its line.
static ef_order close_in(const ef_crew *crew, ef_vec2 enemy, double heading) {
    ef_vec2 at = crew->tank.position;
    double slant = ef_turn_toward(ef_bearing(at, enemy), heading, SLANT);
    ef_vec2 goal = ef_advance(at, ef_direction(slant), 2 * STRIDE * crew->radius);
    return ef_order_to_drive(EF_DODGING, can_run(crew, goal, enemy) ? goal : enemy);
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    dodge *own = (dodge *)state + crew->member;
    if (!crew->skill->dodge || !ef_crew_can_move(crew) || !ef_gunner_can_fight(crew) ||
        situation->watched.count == 0) {
        return false;
    }
    ef_vec2 at = crew->tank.position;
    ef_vec2 enemy = crew->gunner->mark;
    double pin_range = crew->platoon->doctrine->pin_range;
    double distance = ef_distance(at, ef_nearest_threat(&situation->watched, at));
    double slack = crew->assignment == EF_DODGING ? STRIDE * crew->radius : 0;
    if (distance > FARTHEST * pin_range + slack) {
        return false;
    }
    double range = FARTHEST * pin_range / sqrt(1 + STEP_IN * ef_tracker_misses(crew));
    double heading = ef_gunner_fighting_heading(crew, &situation->threats);
    if (distance > range + slack / 2) {
        *order = close_in(crew, enemy, heading);
        return true;
    }
    ef_vec2 stride = ef_scale(ef_direction(heading), STRIDE * crew->radius);
    double now = ef_crew_time(crew);
    bool backs = crew->assignment == EF_DODGING && own->backs != (now >= own->shift_at);
    // A tank that faces an enemy that is too near only reverses.
    backs |= distance < TOO_NEAR * range &&
             ef_dot(stride, ef_normalize(ef_sub(enemy, at))) > crew->radius;
    for (int tries = 0; tries < 2; tries++, backs = !backs) {
        ef_vec2 goal = backs ? ef_sub(at, stride) : ef_add(at, stride);
        if ((!backs || crew->design->reverse_speed > 0) && can_run(crew, goal, enemy)) {
            if (backs != own->backs || now >= own->shift_at) {
                *own = (dodge){backs,
                               now + ef_random_between(&crew->random, SHORTEST_RUN, LONGEST_RUN)};
            }
            *order = ef_order_to_shift(EF_DODGING, goal, backs);
            return true;
        }
    }
    *order = ef_order_to_stand(EF_DODGING, heading);
    return true;
}

const ef_behavior ef_dodge_behavior = {
    {"Dodging", EF_MOOD_FIGHTING,
     "It keeps moving, ready to step off the line of a shell or to parry it.",
     EF_HOLDS_GROUND | EF_COUNTS_AS_CLOSE},
    .state = &layout,
    .give_order = give_order,
};
