#include "tank/physics/physics.h"

#include "math/trig.h"
#include "tank/physics/guns.h"
#include "tank/physics/motion.h"
#include "tank/physics/shells.h"

static const ef_field unit_fields[] = {EF_UNIT_FIELDS(ef_unit, , EF_RECORDED, EF_MAYBE_NAN)};

static const ef_field body_fields[] = {
    {EF_FIELD(ef_body, speed, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(ef_body, free_run, EF_REAL)},
    {EF_FIELD(ef_body, loaded_at, EF_REAL)},
};

static const ef_field shell_fields[] = {
    {EF_FIELD(ef_shell, position, EF_REAL), EF_RECORDED | EF_MAYBE_NAN, EF_ANY_PLACE},
    {EF_FIELD(ef_shell, velocity, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(ef_shell, shooter, EF_INT), EF_TANK_OR_NONE},
};

static const ef_field trajectory_fields[] = {
    {EF_FIELD(ef_trajectory, direction, EF_REAL), 0, EF_UNIT_LENGTH},
    {EF_FIELD(ef_trajectory, range_left, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(ef_trajectory, range_beyond, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(ef_trajectory, obstacle, EF_INT), 0, -1, 1e9},
    {EF_FIELD(ef_trajectory, high, EF_FLAG)},
};

static const ef_field destructible_fields[] = {
    {EF_FIELD(ef_destructible, obstacle, EF_INT), EF_SETTING, -1, 1e9},
    {EF_FIELD(ef_destructible, health, EF_REAL), 0, 0, 1e6},
};

const ef_layout ef_unit_layout = EF_TANK_LAYOUT("units", ef_unit, unit_fields);
const ef_layout ef_shell_layout = EF_LAYOUT("shells", ef_shell, shell_fields);
const ef_layout ef_destructible_layout =
    EF_LAYOUT("destructibles", ef_destructible, destructible_fields);
static const ef_layout body_layout = EF_TANK_LAYOUT("bodies", ef_body, body_fields);
static const ef_layout trajectory_layout =
    EF_CHILD_LAYOUT("trajectories", ef_trajectory, trajectory_fields, "shells", 1);

const ef_layout *ef_physics_layout(size_t index) {
    static const ef_layout *const layouts[] = {&ef_unit_layout, &body_layout, &ef_shell_layout,
                                               &trajectory_layout, &ef_destructible_layout};
    return index < EF_COUNT_OF(layouts) ? layouts[index] : NULL;
}

double ef_shells_in_flight(const ef_tank_design *design, double dt) {
    double flight_ticks = design->gun_range / design->shell_speed / dt + 1;
    return ceil(flight_ticks / ef_max(1, design->reload_time / dt - 1));
}

void ef_link_physics(ef_physics *physics, ef_simulation *simulation, const ef_world *world) {
    size_t tank_count = ef_table_of(simulation, &ef_unit_layout)->count;
    *physics = (ef_physics){
        .simulation = simulation,
        .world = world,
        .dt = simulation->match->tick_seconds,
        .tank_count = tank_count,
        .designs = ef_rows_of(simulation, &ef_tank_layout),
        .units = ef_rows_of(simulation, &ef_unit_layout),
        .bodies = ef_rows_of(simulation, &body_layout),
        .shells_per_tank =
            ef_table_of(simulation, &ef_shell_layout)->count / ef_max_size(tank_count, 1),
        .shells = ef_rows_of(simulation, &ef_shell_layout),
        .trajectories = ef_rows_of(simulation, &trajectory_layout),
        .destructible_count = ef_table_of(simulation, &ef_destructible_layout)->count,
        .destructibles = ef_rows_of(simulation, &ef_destructible_layout),
        .hulls = physics->hulls,
        .nearby = physics->nearby,
    };
    for (size_t i = 0; i < tank_count; i++) {
        double speed = ef_max(physics->designs[i].top_speed, physics->designs[i].reverse_speed);
        physics->longest_move = ef_max(physics->longest_move, speed * physics->dt);
    }
    ef_fit_hulls(&physics->hulls, simulation);
}

void ef_close_physics(ef_physics *physics) {
    ef_free_hull_set(&physics->hulls);
    free(physics->nearby.items);
}

void ef_place_bodies(ef_physics *physics) {
    for (size_t i = 0; i < physics->tank_count; i++) {
        ef_hull *hull = &physics->hulls.hulls[i];
        hull->shape.center = physics->units[i].position;
        hull->shape.axis = ef_direction(physics->units[i].heading);
        hull->alive = physics->units[i].health > 0 && !ef_is_absent(hull->shape.center);
    }
    ef_sort_hulls(&physics->hulls);
}

void ef_retrace_shells(ef_physics *physics) {
    for (size_t row = 0; row < physics->tank_count * physics->shells_per_tank; row++) {
        if (!ef_is_absent(physics->shells[row].position)) {
            ef_trace_shell(physics, row);
        }
    }
}

void ef_remove_body(ef_physics *physics, size_t tank) {
    physics->units[tank] = (ef_unit){.position = EF_NOWHERE, .hit_from = EF_NAN};
    physics->bodies[tank] = (ef_body){0};
    for (size_t i = 0; i < physics->shells_per_tank; i++) {
        physics->shells[tank * physics->shells_per_tank + i].position = EF_NOWHERE;
    }
}

void ef_extend_shells(const ef_physics *physics, size_t tank_count, size_t shells_per_tank) {
    const ef_layout *const layouts[] = {&ef_shell_layout, &trajectory_layout};
    size_t old = physics->shells_per_tank;
    for (size_t i = 0; i < EF_COUNT_OF(layouts); i++) {
        ef_table *table = ef_table_of(physics->simulation, layouts[i]);
        ef_extend_table(table, tank_count * shells_per_tank);
        // Working from the last tank back, no shell is overwritten before it has moved.
        for (size_t tank = physics->tank_count; shells_per_tank > old && tank-- > 0;) {
            ef_table own = {layouts[i], ef_table_row(table, tank * shells_per_tank), old};
            memmove(own.rows, ef_table_row(table, tank * old), old * layouts[i]->row_bytes);
            ef_extend_table(&own, shells_per_tank);
        }
    }
}

void ef_step_physics(ef_physics *physics, const ef_controls *controls) {
    ef_work_guns(physics, controls);
    ef_move_hulls(physics, controls);
    ef_fly_shells(physics);
}
