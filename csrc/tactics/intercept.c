#include "tactics/intercept.h"

EF_INLINE void intercept_rows(size_t rows, ef_shots shots, ef_intercepts out, size_t dimensions) {
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide3 target = ef_load_point(shots.target, at, dimensions);
        ef_wide3 velocity = ef_load_point(shots.target_velocity, at, dimensions);
        ef_wide3 offset = ef_wide3_sub(target, ef_load_point(shots.shooter, at, dimensions));
        ef_wide time = ef_wide_intercept_time(offset, velocity, ef_load(shots.shell_speed, at));

        ef_wide3 travel = ef_wide3_scale(velocity, time);
        ef_wide3 aim = ef_wide3_add(offset, travel);
        ef_wide length = ef_wide_sqrt(ef_wide3_dot(aim, aim));
        ef_wide3 direction = ef_select3(length == 0.0, ef_splat3((ef_vec3){1, 0, 0}),
                                        ef_wide3_scale(aim, 1.0 / length));
        ef_store_mask(out.found, at, time >= 0.0);
        ef_store(out.time, at, time);
        ef_store_point(out.point, at, ef_wide3_add(target, travel), dimensions);
        ef_store_point(out.direction, at, direction, dimensions);
    }
}

void ef_intercept(size_t rows, const ef_shots *shots, ef_intercepts intercepts) {
    if (shots->dimensions == 2) {
        intercept_rows(rows, *shots, intercepts, 2);
    } else {
        intercept_rows(rows, *shots, intercepts, 3);
    }
}

void ef_lead_point(size_t rows, const ef_shots *shots, ef_column lead, bool exact, double *points) {
    size_t dimensions = shots->dimensions;
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_wide3 target = ef_load_point(shots->target, at, dimensions);
        ef_wide3 velocity = ef_load_point(shots->target_velocity, at, dimensions);
        ef_wide3 offset = ef_wide3_sub(target, ef_load_point(shots->shooter, at, dimensions));
        ef_wide speed = ef_load(shots->shell_speed, at);
        ef_wide time = ef_wide_sqrt(ef_wide3_dot(offset, offset)) / speed;
        if (exact) {
            ef_wide true_time = ef_wide_intercept_time(offset, velocity, speed);
            time = ef_select(true_time >= 0.0, true_time, time);
        }
        ef_wide3 travel = ef_wide3_scale(velocity, ef_load(lead, at) * time);
        ef_store_point(points, at, ef_wide3_add(target, travel), dimensions);
    }
}
