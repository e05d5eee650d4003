// A skilled pilot thinks ahead. It flies a ghost of itself through each of a few manoeuvres,
// against ghosts of its target and of whoever else is after it, and takes the one that trades hits
// best and leaves it best placed.
#include "ship/brain/ghost.h"

enum { STEPS = 20, MOST_ENEMIES = 2, MANEUVERS = 16, FEW_MANEUVERS = 4, LAST = 2 };

#define STEP_ANGLE 0.07  // A step lasts as long as the ship takes to turn this far.
#define TURNING_PACE 0.4 // The share of its top speed that a ship slows to for a hard turn.
#define ENEMY_DELAY 0.18 // The seconds by which an enemy's idea of the pilot is taken to be late.

// What a manoeuvre scores in a step. A step in which both ships hit with every bullet has a gain
// and a loss that add up to 1.
#define FADING 0.97   // Each step counts for this share of the one before.
#define CAUTION 1.3   // A hit taken costs this many hits given, at first.
#define BOLDNESS 0.03 // It grows less cautious at this rate for each second without a shot.
#define FACING 0.16   // For having its nose toward the target.
#define COLLISION 3.6 // Against one that is about to happen.

typedef struct {
    const ef_pilot *pilot;
    ef_handling handling;
    bool is_after_me;
} opponent;

typedef struct {
    const ef_pilot *pilot;
    ef_handling handling;
    double step, caution;
    double scale; // Makes the two ships' rates of harm add up to 1.
    ef_vec3 across, out;
    size_t enemy_count;
    opponent enemies[MOST_ENEMIES]; // The target comes first.
} duel;

// One ghost's shot at another.
typedef struct {
    ef_wide3 direction, sweep;
    ef_wide distance;
} shot;

EF_INLINE shot aim_at(const ef_ghost *shooter, const ef_ghost *target, const ef_machine_gun *gun) {
    ef_wide3 offset = ef_wide3_sub(target->position, shooter->position);
    ef_wide range =
        ef_wide_min(ef_wide_sqrt(ef_wide3_dot(offset, offset)), ef_splat(2 * gun->range));
    offset = ef_wide3_step(offset, target->velocity, range * (1 / gun->bullet_speed));
    ef_wide distance = ef_wide_sqrt(ef_wide3_dot(offset, offset) + DBL_MIN);
    ef_wide inverse = 1.0 / distance;
    ef_wide3 direction = ef_wide3_scale(offset, inverse);
    ef_wide3 moving = ef_wide3_sub(target->velocity, shooter->velocity);
    moving = ef_wide3_step(moving, direction, -ef_wide3_dot(moving, direction));
    return (shot){direction, ef_wide3_scale(moving, inverse), distance};
}

// The share of a gun's bullets that hit, roughly.
EF_INLINE ef_wide hit_rate(const ef_ghost *shooter, const shot *aim, const ef_machine_gun *gun,
                           double radius) {
    ef_wide squared = aim->distance * aim->distance;
    ef_wide miss = 2.0 * (1.0 - ef_wide3_dot(shooter->nose, aim->direction)) * squared;
    ef_wide blur = radius * radius + gun->spread * gun->spread * squared;
    ef_wide in_range = ef_wide_clamp((1.05 * gun->range - aim->distance) * (10 / gun->range),
                                     ef_splat(0), ef_splat(1));
    return in_range * (radius * radius) * blur / (blur * blur + 0.55 * miss * miss + DBL_MIN);
}

// From 1 if two ghosts meet within this step, to 0 if they stay `clear` apart.
EF_INLINE ef_wide closeness(const ef_ghost *a, const ef_ghost *b, double clear, double step) {
    ef_wide3 offset = ef_nearest_offset(ef_wide3_sub(a->position, b->position),
                                        ef_wide3_sub(a->velocity, b->velocity), step);
    return ef_wide_max(1.0 - ef_wide3_dot(offset, offset) * (1 / (clear * clear)), ef_splat(0));
}

// The share of a ship's health that a gun on target takes in a second.
static double harm_rate(const ef_pilot *shooter, const ef_pilot *target) {
    return shooter->design->gun.damage * shooter->design->gun.fire_rate /
           ef_max(target->ship->health, 1e-9);
}

// An enemy that is after the pilot flies lead pursuit, and slows for a hard turn. It aims by where
// the pilot was heading a moment ago, and so misses one that curves. Any other holds its turn.
EF_INLINE void fly_enemy(ef_ghost *ghost, const opponent *enemy, const shot *aim, ef_wide3 curving,
                         double step) {
    ef_wide3 rates = ef_wide3_scale(ghost->rates, ef_splat(0.9));
    ef_wide speed = ghost->speed;
    if (enemy->is_after_me) {
        ef_wide flight = aim->distance * (1 / enemy->pilot->design->gun.bullet_speed);
        ef_wide behind = ENEMY_DELAY * (0.5 * ENEMY_DELAY + flight) / aim->distance;
        ef_wide3 direction = ef_wide3_unit(ef_wide3_step(aim->direction, curving, -behind));
        ef_wide3 sweep = ef_wide3_scale(aim->sweep, ef_splat(0.25));
        rates = ef_steering(ghost, &enemy->handling, direction, sweep, ef_max(0.2, step));
        speed = ef_select(ef_wide3_dot(ghost->nose, aim->direction) > 0.87,
                          ef_splat(ef_pace(enemy->pilot, 1)),
                          ef_splat(ef_pace(enemy->pilot, TURNING_PACE)));
    }
    ef_fly_ghost(ghost, &enemy->handling, rates, speed, step);
}

// What an enemy costs the pilot in a step. A collision that is some way off can still be avoided at
// a later decision, so it counts for less.
EF_INLINE ef_wide cost_of(const duel *own, const ef_ghost *ship, const ef_ghost *ghost,
                          const ef_pilot *enemy, const shot *aim, int step) {
    const ef_ship_design *design = enemy->design;
    double radius = own->pilot->design->radius;
    ef_wide cost = COLLISION * (1 - step / (double)STEPS) *
                   closeness(ship, ghost, 1.8 * (radius + design->radius), own->step);
    if (design->gun.range > 0) {
        cost += own->caution * harm_rate(enemy, own->pilot) * own->scale *
                hit_rate(ghost, aim, &design->gun, radius);
    }
    return cost;
}

static ef_wide score(const duel *own, const ef_maneuver *maneuvers, ef_lanes at) {
    const ef_pilot *pilot = own->pilot;
    const ef_pilot *target = own->enemies[0].pilot;
    const ef_machine_gun *gun = &pilot->design->gun;
    ef_ghost ship = ef_ghost_of(pilot, pilot->ship->position);
    ef_ghost enemies[MOST_ENEMIES] = {ef_ghost_of(target, pilot->ship->position)};
    for (size_t i = 1; i < MOST_ENEMIES && i < own->enemy_count; i++) {
        enemies[i] = ef_ghost_of(own->enemies[i].pilot, pilot->ship->position);
    }
    ef_wide3 bias = ef_wide3_step(
        ef_wide3_scale(ef_splat3(own->across), ef_load(EF_COLUMN(maneuvers, across), at)),
        ef_splat3(own->out), ef_load(EF_COLUMN(maneuvers, out), at));
    ef_wide pursuit = ef_load(EF_COLUMN(maneuvers, pursuit), at);
    ef_wide seconds = ef_load(EF_COLUMN(maneuvers, seconds), at);
    ef_wide slowest = ef_splat(ef_pace(pilot, TURNING_PACE));
    ef_wide speed = ef_wide_max(
        ef_load(EF_COLUMN(maneuvers, pace), at) * pilot->design->model.top_speed, slowest);
    ef_wide3 acceleration = ef_splat3(pilot->plan->feel.acceleration);
    ef_wide total = ef_splat(0);
    double weight = 1;
    for (int step = 0; step < STEPS; step++) {
        shot mine = aim_at(&ship, &enemies[0], gun);
        ef_wide gain = harm_rate(pilot, target) * own->scale *
                           hit_rate(&ship, &mine, gun, target->design->radius) +
                       FACING * ef_wide3_dot(ship.nose, mine.direction);
        for (size_t i = 0; i < own->enemy_count; i++) {
            const opponent *enemy = &own->enemies[i];
            shot theirs = aim_at(&enemies[i], &ship, &enemy->pilot->design->gun);
            gain -= cost_of(own, &ship, &enemies[i], enemy->pilot, &theirs, step);
            fly_enemy(&enemies[i], enemy, &theirs, acceleration, own->step);
        }
        total += weight * gain;
        weight *= FADING;

        ef_mask is_turning_in = seconds <= step * own->step;
        ef_wide3 direction =
            ef_select3(is_turning_in, mine.direction,
                       ef_wide3_unit(ef_wide3_step(bias, mine.direction, pursuit)));
        ef_wide3 sweep =
            ef_wide3_scale(mine.sweep, ef_select(is_turning_in, ef_splat(1), ef_splat(0)));
        ef_wide3 velocity = ship.velocity;
        ef_fly_ghost(&ship, &own->handling,
                     ef_steering(&ship, &own->handling, direction, sweep, own->step),
                     ef_select(is_turning_in & (seconds > 0.0), slowest, speed), own->step);
        acceleration =
            ef_wide3_scale(ef_wide3_sub(ship.velocity, velocity), ef_splat(1 / own->step));
    }
    return total;
}

// An enemy is taken to be after the nearest of the squadron, unless its guns say otherwise.
static opponent size_up(const ef_pilot *pilot, const ef_pilot *enemy) {
    bool is_nearest = true;
    for (int32_t member = 0; member < pilot->squadron->count; member++) {
        const ef_pilot *other = ef_wingman(pilot, member);
        is_nearest &= !other || ef_range_to(enemy, other) >= ef_range_to(enemy, pilot);
    }
    return (opponent){enemy, ef_handling_of(enemy, pilot),
                      enemy->design->gun.range > 0 &&
                          (is_nearest || enemy->index == pilot->threat)};
}

// A pilot that is quick, but lacks the skill to dodge, thinks ahead only on its way in.
static size_t count_maneuvers(const ef_pilot *pilot, const ef_pilot *target) {
    if (pilot->skill->dodge) {
        return MANEUVERS;
    }
    bool has_time = ef_range_to(pilot, target) > 0.5 * ef_reach_of(pilot);
    return pilot->skill->reaction_time <= 0.3 && has_time ? FEW_MANEUVERS : 0;
}

static duel size_up_duel(const ef_pilot *pilot, const ef_pilot *target) {
    const ef_pilot *threat = ef_flying_pilot(pilot, pilot->threat);
    double waiting = ef_max(ef_pilot_time(pilot) - pilot->plan->duel.progress_at, 0);
    duel own = {pilot,
                ef_handling_of(pilot, pilot),
                .caution = CAUTION / (1 + BOLDNESS * waiting),
                .scale = 1 / (harm_rate(pilot, target) + harm_rate(target, pilot) + DBL_MIN),
                .enemy_count = 1,
                .enemies = {size_up(pilot, target)}};
    own.step =
        STEP_ANGLE / ef_clamp(ef_max(own.handling.pitch_rate, own.handling.yaw_rate), 0.3, 3);
    if (threat && threat != target) {
        own.enemies[own.enemy_count++] = size_up(pilot, threat);
    }
    ef_vec3 toward = ef_direction_to(pilot, target->ship->position);
    own.across =
        ef_vec3_unit(ef_vec3_across(ef_vec3_step(pilot->axes.nose, pilot->axes.up, 0.05), toward));
    own.out = ef_vec3_cross(toward, own.across);
    return own;
}

// It tries two direct attacks, the rest of its last manoeuvre, and some that are drawn by lot. So a
// good one is kept from one decision to the next until a better turns up.
static ef_maneuver find_best(ef_pilot *pilot, const duel *own, size_t count) {
    ef_maneuver maneuvers[MANEUVERS] = {{1, 0, 0, 1, 0}, {1, 0, 0, 0, 0}, pilot->plan->maneuver};
    maneuvers[LAST].seconds =
        ef_clamp(maneuvers[LAST].seconds - pilot->brain->clock->interval, 0, 2);
    for (size_t i = LAST + 1; i < count; i++) {
        ef_vec2 aside = ef_direction(ef_random_between(&pilot->random, -EF_PI, EF_PI));
        double pursuit = ef_random_between(&pilot->random, -1, 1.4);
        double pace = ef_random_between(&pilot->random, 0, 1) < 0.5;
        maneuvers[i] = (ef_maneuver){pursuit, aside.x, aside.y, pace,
                                     ef_random_between(&pilot->random, 0.2, 2)};
    }
    double scores[MANEUVERS] = {0};
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        ef_store(scores, at, score(own, maneuvers, at));
    }
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return maneuvers[best];
}

static ef_ship_activity choose(ef_pilot *pilot) {
    const ef_pilot *target = ef_flying_pilot(pilot, pilot->target);
    size_t count = target ? count_maneuvers(pilot, target) : 0;
    if (!target || count == 0 || ef_is_sitting_target(pilot, target) ||
        ef_range_to(pilot, target) > 1.6 * ef_reach_of(pilot)) {
        return EF_SHIP_IDLE;
    }
    ef_pilot_plan *plan = pilot->plan;
    if (ef_range_to(pilot, target) > ef_reach_of(pilot)) {
        ef_note_progress(&plan->duel, ef_pilot_time(pilot));
    }
    duel own = size_up_duel(pilot, target);
    ef_maneuver best = plan->maneuver = find_best(pilot, &own, count);
    plan->has_searched = count == MANEUVERS; // A few may all come too close.
    double speed = ef_pace(pilot, ef_max(best.pace, TURNING_PACE));
    if (best.seconds == 0) {
        ef_fly_at(pilot, target, speed);
        return ef_is_clearing_a_tail(pilot) ? EF_SHIP_DEFEND : EF_SHIP_PURSUE;
    }
    ef_vec3 bias = ef_vec3_step(ef_vec3_scale(own.across, best.across), own.out, best.out);
    ef_vec3 toward = ef_direction_to(pilot, target->ship->position);
    ef_fly_along(pilot, ef_vec3_step(bias, toward, best.pursuit), speed);
    plan->course = (ef_course){best.pursuit, bias, speed};
    return pilot->threat >= 0 ? EF_SHIP_JINK : EF_SHIP_MANEUVER;
}

const ef_ship_behavior ef_ship_maneuver = {
    {"Manoeuvring", EF_MOOD_FIGHTING,
     "It gives up a turn at its target, to come on it from a better place.", EF_TURNS_ASIDE},
    choose};
