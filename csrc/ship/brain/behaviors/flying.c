// The ways of flying that behaviours are made of.
#include "ship/brain/pilot.h"

#include "tactics/formation.h"

#define CLOSING_TIME 2.0 // Seconds in which a ship would close on its station at the present rate.

void ef_fly_along(ef_pilot *pilot, ef_vec3 direction, double speed) {
    direction = ef_vec3_unit(direction);
    pilot->plan->course = (ef_course){0, direction, speed};
    pilot->goal = ef_vec3_step(pilot->ship->position, direction, speed);
}

void ef_fly_to(ef_pilot *pilot, ef_vec3 goal, double speed) {
    ef_fly_along(pilot, ef_direction_to(pilot, ef_way_round(pilot, 0, goal)), speed);
    pilot->goal = goal;
}

void ef_fly_at(ef_pilot *pilot, const ef_pilot *target, double speed) {
    pilot->plan->course = (ef_course){1, EF_ZERO3, speed};
    pilot->goal = target->ship->position;
    if (ef_is_hidden_from(pilot, target)) {
        ef_fly_to(pilot, pilot->goal, speed);
    }
}

// As nearly as the ship can.
static void match_velocity(ef_pilot *pilot, ef_vec3 velocity, ef_vec3 goal) {
    ef_fly_along(pilot, velocity,
                 ef_clamp(ef_vec3_length(velocity), ef_pace(pilot, 0), ef_boosted_speed(pilot)));
    pilot->goal = goal;
}

void ef_keep_station(ef_pilot *pilot, ef_vec3 point, ef_vec3 velocity) {
    ef_vec3 gap = ef_vec3_sub(ef_way_round(pilot, 0, point), pilot->ship->position);
    // A ship that is a little ahead of its station slows down, and does not turn back.
    ef_vec3 forward = ef_vec3_unit(velocity);
    double along = ef_vec3_dot(gap, forward);
    double lead = ef_max(-along - 0.5 * CLOSING_TIME * ef_vec3_length(velocity), 0);
    gap = ef_vec3_step(gap, forward, lead < 2 * ef_turn_radius(pilot) ? lead : 0);
    match_velocity(pilot, ef_vec3_step(velocity, gap, 1 / CLOSING_TIME), point);
}

void ef_circle(ef_pilot *pilot, ef_vec3 center, ef_vec3 velocity, double radius) {
    ef_vec3 offset = ef_vec3_sub(pilot->ship->position, center);
    ef_vec3 out = ef_vec3_unit((ef_vec3){offset.x + 1e-6 * radius, 0, offset.z});
    // This makes for a point an eighth of the way round, and a little outside, to stay on the
    // circle.
    ef_vec3 spoke = {out.x - out.z, 0, out.z + out.x};
    ef_vec3 goal = ef_vec3_step(center, spoke, 0.9 * radius);
    bool is_far = ef_vec3_length(offset) > 2 * radius;
    ef_vec3 way = ef_direction_to(pilot, ef_way_round(pilot, 0, goal));
    match_velocity(pilot, ef_vec3_step(velocity, way, ef_pace(pilot, is_far ? 1 : 0.5)), goal);
}

ef_vec3 ef_swerve(ef_pilot *pilot, ef_vec3 axis) {
    ef_vec3 side = ef_vec3_across(pilot->plan->side, axis);
    if (ef_vec3_dot(side, side) < 0.1) {
        side = ef_vec3_across(ef_vec3_step(pilot->axes.up, pilot->axes.nose, 0.1), axis);
    }
    side = ef_vec3_unit(side);
    if (ef_random_between(&pilot->random, 0, 1) < 2 * pilot->brain->clock->interval) {
        ef_vec2 turn = ef_direction(ef_random_between(&pilot->random, 0.5 * EF_PI, 1.5 * EF_PI));
        side = ef_vec3_step(ef_vec3_scale(side, turn.x), ef_vec3_cross(axis, side), turn.y);
    }
    return pilot->plan->side = ef_vec3_unit(side);
}

ef_vec3 ef_slot_offset(int32_t formation, int32_t slot, double spacing) {
    ef_vec2 slots[EF_SQUADRON_SIZE];
    ef_formation_slots((ef_formation){(ef_formation_kind)formation, spacing, spacing},
                       (ef_vec2){0, 0}, 0, (size_t)slot + 1, slots);
    return (ef_vec3){slots[slot].y, 0, -slots[slot].x};
}
