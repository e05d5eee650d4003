#include "tank/physics/guns.h"

#include "tank/events.h"
#include "tank/movement.h"
#include "tank/physics/shells.h"

// The shell goes exactly where the barrel points.
static void fire(ef_physics *physics, size_t tank, bool high) {
    ef_unit *unit = &physics->units[tank];
    const ef_tank_design *design = &physics->designs[tank];
    size_t row = tank * physics->shells_per_tank;
    size_t end = row + physics->shells_per_tank;
    while (row < end && !ef_is_absent(physics->shells[row].position)) {
        row++;
    }
    if (row == end) {
        return;
    }
    ef_vec2 direction = ef_direction(unit->turret_heading);
    physics->shells[row] =
        (ef_shell){unit->position, ef_scale(direction, design->shell_speed), (int32_t)tank};
    physics->trajectories[row] = (ef_trajectory){direction, design->gun_range, .high = high};
    ef_trace_shell(physics, row);
    double *loaded_at = &physics->bodies[tank].loaded_at;
    *loaded_at = ef_next_loaded_time(design, *loaded_at, physics->simulation->time, physics->dt);
    unit->fired = true;
    ef_log_tank_event(physics->simulation, EF_FIRED, (int32_t)tank, -1, unit->position,
                      unit->turret_heading);
}

void ef_work_guns(ef_physics *physics, const ef_controls *controls) {
    ef_unit *units = physics->units;
    size_t count = physics->tank_count;
    // A gun counts as loaded in the tick that is nearest to the end of its reload.
    double next_tick = physics->simulation->time + 1.5 * physics->dt;
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        ef_wide heading = ef_load(EF_COLUMN(units, turret_heading), at);
        ef_wide goal = ef_load(EF_COLUMN(controls, turret_heading), at);
        ef_wide step = ef_load(EF_COLUMN(physics->designs, turret_rate), at) * physics->dt;
        heading = ef_wide_steer_turret(heading, goal, step);
        for (size_t lane = 0, i = at.row; lane < at.count; lane++, i++) {
            units[i].fired = false;
            units[i].hit_from = EF_NAN;
            if (physics->hulls.hulls[i].alive) {
                const ef_tank_design *design = &physics->designs[i];
                units[i].turret_heading =
                    ef_has_full_traverse(design)
                        ? ef_lane(heading, lane)
                        : ef_turn_turret(design, units[i].heading, units[i].turret_heading,
                                         controls[i].turret_heading, physics->dt);
                if (controls[i].fire && units[i].loaded) {
                    fire(physics, i, controls[i].aim_high);
                }
                units[i].loaded = next_tick >= physics->bodies[i].loaded_at;
            }
        }
    }
}
