// The parts of a ship's brain, as they call one another.
#pragma once

#include "ship/brain/state.h"

static inline double ef_pilot_time(const ef_pilot *pilot) {
    return pilot->brain->clock->now;
}

// NULL for -1, and for a ship that is not flying.
static inline const ef_pilot *ef_flying_pilot(const ef_pilot *pilot, int32_t ship) {
    return ef_is_flying(pilot->brain->sky, ship) ? &pilot->brain->pilots[ship] : NULL;
}

// NULL past the last, and for a member that is not flying.
static inline const ef_pilot *ef_wingman(const ef_pilot *pilot, int32_t member) {
    return member < pilot->squadron->count
               ? ef_flying_pilot(pilot, pilot->squadron->members[member])
               : NULL;
}

static inline ef_vec3 ef_direction_to(const ef_pilot *pilot, ef_vec3 point) {
    return ef_vec3_unit(ef_vec3_sub(point, pilot->ship->position));
}

static inline double ef_distance_to(const ef_pilot *pilot, ef_vec3 point) {
    return ef_vec3_distance(pilot->ship->position, point);
}

// From the pilot to the surface of another's ship.
static inline double ef_range_to(const ef_pilot *pilot, const ef_pilot *other) {
    return ef_distance_to(pilot, other->ship->position) - other->design->radius;
}

// The cosine of the angle from the pilot's nose to another's ship.
static inline double ef_facing(const ef_pilot *pilot, const ef_pilot *other) {
    return ef_vec3_dot(pilot->axes.nose, ef_direction_to(pilot, other->ship->position));
}

// The speed at which another's ship flies away from where the pilot is.
static inline double ef_receding(const ef_pilot *pilot, const ef_ship *other) {
    return ef_vec3_dot(other->velocity, ef_direction_to(pilot, other->position));
}

// The length that a pilot's tactics go by: its gun's range, or a like one if it is unarmed.
static inline double ef_reach_of(const ef_pilot *pilot) {
    return pilot->design->gun.range > 0 ? pilot->design->gun.range : 50 * pilot->design->radius;
}

static inline double ef_sensor_range_of(const ef_pilot *pilot) {
    return isnan(pilot->design->sensor_range) ? 4 * ef_reach_of(pilot)
                                              : pilot->design->sensor_range;
}

// For a fighter.
static inline bool ef_is_enemy_ship(const ef_pilot *pilot, int32_t ship) {
    return ef_is_enemy(&pilot->squadron->route, ship,
                       ef_relation_of_ships(pilot->brain->sky, pilot->index, ship));
}

// The ship that its squadron escorts, if that is flying.
static inline const ef_pilot *ef_ward_ship(const ef_pilot *pilot) {
    return ef_flying_pilot(pilot, ef_ward_of(&pilot->squadron->route));
}

// A speed as a share of the top speed, but no less than the ship can fly.
static inline double ef_pace(const ef_pilot *pilot, double share) {
    return ef_max(share * pilot->design->model.top_speed, pilot->design->model.min_speed);
}

static inline double ef_boosted_speed(const ef_pilot *pilot) {
    return ef_pace(pilot, ef_max(pilot->design->model.boost_factor, 1));
}

// Of a turn at top speed.
static inline double ef_turn_radius(const ef_pilot *pilot) {
    const ef_flight_model *model = &pilot->design->model;
    return model->top_speed / ef_max(ef_max(model->turn_rate, ef_yaw_rate_of(model)), 1e-3);
}

// For how long it has been doing this, which is 0 if it is not.
static inline double ef_time_at(const ef_pilot *pilot, ef_ship_activity activity) {
    return pilot->plan->intent == (int32_t)activity ? ef_pilot_time(pilot) - pilot->plan->since : 0;
}

// The share of the way to its goal that something with this delay goes in `dt`.
static inline double ef_response(double delay, double dt) {
    return ef_min(dt / (delay + 0.5 * dt), 1);
}

// ---- senses.c

// The squadron looks round, and brings its contacts and its pilots' threats up to date.
void ef_scan(ef_ship_brain *brain, ef_squadron *squadron);

// Whether a rock lies between the two.
bool ef_is_hidden_from(const ef_pilot *pilot, const ef_pilot *other);

// Whether it has had time to react to being hit, or to an enemy on its tail.
bool ef_is_under_fire(const ef_pilot *pilot);

// The direction from which it is.
ef_vec3 ef_danger_direction(const ef_pilot *pilot);

// ---- gunner.c

void ef_choose_ship_targets(ef_ship_brain *brain, ef_squadron *squadron);

// Whether the squadron's orders let it go after this contact, and it has not given up on that.
bool ef_may_chase(const ef_pilot *pilot, const ef_contact *contact);

// Whether its stance lets it fire at this enemy, which is -1 for an unseen gun.
bool ef_may_attack(const ef_pilot *pilot, int32_t enemy);

// How to hit the target, as the pilot judges it.
typedef struct {
    ef_vec3 direction;
    ef_vec3 sweep;   // The change in that direction in a second.
    double distance; // That the bullet has to fly. Infinite if there is no target.
} ef_firing_solution;

// The seconds for a bullet to meet a ship that flies straight on, or NaN if it cannot.
double ef_bullet_time(const ef_pilot *pilot, const ef_ship *target);

ef_firing_solution ef_solve_shot(const ef_pilot *pilot);
bool ef_pull_trigger(ef_pilot *pilot, const ef_firing_solution *shot);

// ---- handling.c

// Takes in how the ship has moved in the last `dt` seconds.
void ef_feel_ship(ef_pilot *pilot, double dt);

// Writes all of the stick but the trigger. `sweep` is the change in `direction` in a second.
void ef_steer(ef_pilot *pilot, ef_vec3 direction, ef_vec3 sweep, double speed);

// ---- avoidance.c

// Returns whether the ship must leave this direction, a unit vector, or this speed. If so it
// changes them, and sets the pilot's `rock`. Rocks whose half diagonal is at most `least_rock` are
// passed over.
bool ef_avoid(ef_pilot *pilot, double least_rock, ef_vec3 *direction, double *speed);

// The point to make for on the way to `goal`: the goal itself, or the edge of a rock that is
// between.
ef_vec3 ef_way_round(ef_pilot *pilot, double least_rock, ef_vec3 goal);

// ---- behaviors/

// Whether it is too big or too slow to be followed round a turn.
bool ef_is_sitting_target(const ef_pilot *pilot, const ef_pilot *target);

// Whether its target, which it must have, is behind a wingman.
bool ef_is_clearing_a_tail(const ef_pilot *pilot);

// These set the pilot's course and goal.
void ef_fly_along(ef_pilot *pilot, ef_vec3 direction, double speed);
void ef_fly_to(ef_pilot *pilot, ef_vec3 goal, double speed);
void ef_fly_at(ef_pilot *pilot, const ef_pilot *target, double speed);
// The pilot keeps to a point that moves.
void ef_keep_station(ef_pilot *pilot, ef_vec3 point, ef_vec3 velocity);
void ef_circle(ef_pilot *pilot, ef_vec3 center, ef_vec3 velocity, double radius);

// A unit vector at right angles to `axis`. It changes at random, about twice a second.
ef_vec3 ef_swerve(ef_pilot *pilot, ef_vec3 axis);

// The offset of a slot of a formation from its leader: x is to the right, and z astern.
ef_vec3 ef_slot_offset(int32_t formation, int32_t slot, double spacing);

// ---- autopilot.c and assist.c

void ef_run_autopilots(ef_ship_brain *brain, double dt);
void ef_run_chase_assist(ef_ship_brain *brain);
