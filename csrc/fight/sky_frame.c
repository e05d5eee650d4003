#include "fight/sky_frame.h"

#define FASTEST 1e19 // More than any flight model can reach.

static const char *check_rock(const ef_rock *rock) {
    ef_vec3 half = rock->half_extents;
    if (!(ef_vec3_is_within(rock->center, EF_SKY_LIMIT) &
          ef_vec3_is_within(rock->velocity, EF_SKY_LIMIT))) {
        return "center and velocity must be within ±1e9";
    }
    if (!(ef_vec3_is_within(half, EF_SKY_LIMIT) & (half.x >= 0) & (half.y >= 0) & (half.z >= 0))) {
        return "half_extents must be from 0 to 1e9";
    }
    return ef_is_orientation(rock->orientation) ? NULL : EF_ORIENTATION_RULE;
}

bool ef_set_rocks(ef_fight *fight, const ef_rock *rocks, size_t count, ef_error *error) {
    ef_dogfight *own = ef_dogfight_of(fight);
    ef_table *table = ef_table_of(fight->simulation, &ef_rock_layout);
    if (count > EF_MAX_ROCKS) {
        return ef_reject(error, "a fight holds at most 100,000 rocks");
    }
    for (size_t i = 0; i < count; i++) {
        if (!ef_check_fault(error, check_rock(&rocks[i]))) {
            return ef_name_item(error, "rock", i);
        }
    }
    if (count == table->count) {
        ef_update_rocks(&own->sky.field, rocks);
        return true;
    }
    ef_rock *rows = calloc(count + 1, sizeof *rows);
    for (size_t i = 0; rows && i < count; i++) {
        rows[i] = rocks[i];
    }
    ef_rock_field field = {0};
    if (!ef_check_memory(error, rows && ef_open_rock_field(&field, rows, count))) {
        ef_close_rock_field(&field);
        free(rows);
        return false;
    }
    field.edition = own->sky.field.edition + 1;
    ef_close_rock_field(&own->sky.field);
    free(table->rows);
    own->sky.field = field;
    *table = (ef_table){table->layout, rows, count};
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        own->brain.pilots[i].rock = -1;
    }
    return true;
}

static bool is_nowhere(ef_vec3 v) {
    return isnan(v.x) || isnan(v.y) || isnan(v.z);
}

static const char *check_report(const ef_sky_frame *frame, const ef_ship_report *ship) {
    if (!ef_vec3_is_within(ship->position, EF_SKY_LIMIT)) {
        return is_nowhere(ship->position)
                   ? NULL
                   : "position must be within ±1e9, or NaN for a ship that is not there";
    }
    if (frame->has_velocity && !ef_vec3_is_within(ship->velocity, FASTEST)) {
        return "velocity must be within ±1e19";
    }
    if (frame->has_health && !(fabs(ship->health) <= EF_LARGEST_STATE)) {
        return "health must be within ±1e30";
    }
    if (!is_nowhere(ship->hit_from) && !ef_vec3_is_within(ship->hit_from, EF_LARGEST_STATE)) {
        return "hit_from must be a finite direction, or NaN";
    }
    return ef_is_orientation(ship->orientation) ? NULL : EF_ORIENTATION_RULE;
}

static void take_report(const ef_sky_frame *frame, const ef_ship_report *told, bool has_thought,
                        ef_ship *ship) {
    bool was_there = has_thought && !ship->absent;
    ship->absent = ship->removed || is_nowhere(told->position);
    if (!ship->absent) {
        if (frame->has_velocity || !was_there) {
            ship->velocity = frame->has_velocity ? told->velocity : EF_ZERO3;
        } else if (frame->dt > 1e-9) {
            ship->velocity =
                ef_vec3_scale(ef_vec3_sub(told->position, ship->position), 1 / frame->dt);
        }
        ship->position = told->position;
        ship->orientation = told->orientation;
        ship->heading = ef_heading_of(ef_axes_of(told->orientation).nose);
        ship->health = frame->has_health ? told->health : ship->health;
        bool is_short = ef_vec3_is_within(told->hit_from, 2); // Our own physics gives these.
        ship->hit_from = is_nowhere(told->hit_from)
                             ? EF_NOWHERE3
                             : (is_short ? told->hit_from : ef_vec3_unit(told->hit_from));
    }
    ship->alive = !ship->absent && ship->health > 0;
}

bool ef_think_of_ships(ef_fight *brain, const ef_sky_frame *frame, ef_error *error) {
    ef_dogfight *own = ef_dogfight_of(brain);
    ef_simulation *simulation = brain->simulation;
    if (own->has_physics) {
        return ef_reject(error, "this fight is a dogfight, not a ship_brain");
    }
    if (!ef_is_valid_dt(frame->dt)) {
        return ef_reject(error, EF_DT_RULE ", not %g", frame->dt);
    }
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        if (!own->sky.ships[i].removed &&
            !ef_check_fault(error, check_report(frame, &frame->ships[i]))) {
            return ef_name_item(error, "ship", i);
        }
    }
    if (frame->rocks && !ef_set_rocks(brain, frame->rocks, frame->rock_count, error)) {
        return false;
    }
    double dt = ef_limit_dt(frame->dt);
    bool has_thought = simulation->match->tick > 0;
    if (!frame->rocks && has_thought) {
        ef_drift_rocks(&own->sky.field, dt);
    }
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        take_report(frame, &frame->ships[i], has_thought, &own->sky.ships[i]);
        own->brain.pilots[i].manual = frame->ships[i].manual;
        own->brain.pilots[i].stick = (ef_stick){0};
    }
    // The events of a pause belong to the next frame in which time passes.
    double now = own->brain.clock->now;
    simulation->time = dt > 0 ? now + dt : nextafter(now, EF_INF);
    simulation->match->tick = ef_next_tick(simulation->match);
    ef_ship_brain_think(&own->brain, dt);
    return ef_check_memory(error, !simulation->out_of_memory);
}

ef_ship_report ef_report_ship(const ef_fight *fight, size_t ship) {
    const ef_dogfight *own = ef_dogfight_of(fight);
    const ef_ship *now = &own->sky.ships[ship];
    bool is_gone = now->removed || (now->absent && own->has_physics);
    return (ef_ship_report){is_gone ? EF_NOWHERE3 : now->position,
                            now->orientation,
                            now->velocity,
                            now->alive || now->absent ? now->health : 0,
                            now->hit_from,
                            !own->has_physics && own->brain.pilots[ship].manual};
}
