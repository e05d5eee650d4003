#include "tactics/intercept.h"

#include "tactics/ballistics.h"

// `aim` is where the target will be, in the frame in which the shell flies straight.
EF_INLINE void store_intercept(ef_intercepts out, ef_lanes at, ef_wide time, ef_wide3 point,
                               ef_wide3 aim, size_t dimensions) {
    ef_wide length = ef_wide_sqrt(ef_wide_dot_in(dimensions, aim, aim));
    ef_wide3 direction =
        ef_select3(length == 0.0, ef_splat3((ef_vec3){1, 0, 0}), ef_wide3_scale(aim, 1.0 / length));
    ef_store_mask(out.found, at, time >= 0.0);
    ef_store(out.time, at, time);
    ef_store_point(out.point, at, point, dimensions);
    ef_store_point(out.direction, at, direction, dimensions);
}

EF_INLINE void intercept_lanes(ef_shots shots, ef_lanes at, ef_intercepts out, size_t dimensions) {
    ef_wide3 target = ef_load_point(shots.target, at, dimensions);
    ef_wide3 velocity = ef_load_point(shots.target_velocity, at, dimensions);
    ef_wide3 offset = ef_wide3_sub(target, ef_load_point(shots.shooter, at, dimensions));
    ef_wide time =
        ef_wide_intercept_time(dimensions, offset, velocity, ef_load(shots.shell_speed, at));
    ef_wide3 travel = ef_wide3_scale(velocity, time);
    store_intercept(out, at, time, ef_wide3_add(target, travel), ef_wide3_add(offset, travel),
                    dimensions);
}

// The fast path for dense arrays that share one shell speed. Returns how many rows it solved, which
// is all that fill whole SIMD groups.
EF_INLINE size_t intercept_plain_rows(size_t rows, ef_shots shots, ef_intercepts out,
                                      size_t dimensions) {
    const ptrdiff_t step = (ptrdiff_t)dimensions;
    if (shots.shooter.step != step || shots.target.step != step ||
        shots.target_velocity.step != step || shots.shell_speed.step != 0) {
        return 0;
    }
    ef_lanes at = {0, EF_WIDTH};
    for (; at.row + EF_WIDTH <= rows; at.row += EF_WIDTH) {
        ef_prefetch_next_block(shots.shooter, at.row);
        ef_prefetch_next_block(shots.target, at.row);
        ef_prefetch_next_block(shots.target_velocity, at.row);
        ef_prefetch_result(out.time + at.row);
        ef_prefetch_result(out.point + at.row * dimensions);
        ef_prefetch_result(out.direction + at.row * dimensions);
        intercept_lanes(shots, at, out, dimensions);
    }
    return at.row;
}

EF_INLINE void intercept_rows(size_t rows, ef_shots shots, ef_intercepts out, size_t dimensions) {
    size_t done = intercept_plain_rows(rows, shots, out, dimensions);
    for (ef_lanes at = ef_lanes_at(done, rows); at.count; at = ef_next_lanes(at, rows)) {
        intercept_lanes(shots, at, out, dimensions);
    }
}

static ef_wide3 load_or_zero(ef_column column, ef_lanes at, size_t dimensions) {
    return column.data ? ef_load_point(column, at, dimensions) : ef_splat3((ef_vec3){0, 0, 0});
}

// Only the lanes that accelerate need the quartic.
EF_INLINE ef_wide meeting_times(const ef_relative_motion *relative, ef_wide speed, ef_lanes at,
                                bool latest) {
    ef_mask is_steady = ef_wide3_dot(relative->acceleration, relative->acceleration) == 0.0;
    unsigned curved = ef_mask_bits(ef_not(is_steady)) & ((1U << at.count) - 1);
    return ef_select(is_steady,
                     ef_wide_intercept_time(3, relative->offset, relative->velocity, speed),
                     curved ? ef_meeting_time(relative, speed, latest, curved) : speed);
}

static void intercept_curved(size_t rows, const ef_shots *shots, ef_intercepts out) {
    size_t dimensions = shots->dimensions;
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_relative_motion target = {ef_load_point(shots->target, at, dimensions),
                                     ef_load_point(shots->target_velocity, at, dimensions),
                                     load_or_zero(shots->target_acceleration, at, dimensions)};
        ef_relative_motion relative = {
            ef_wide3_sub(target.offset, ef_load_point(shots->shooter, at, dimensions)),
            ef_wide3_sub(target.velocity, load_or_zero(shots->shooter_velocity, at, dimensions)),
            ef_wide3_sub(target.acceleration, load_or_zero(shots->gravity, at, dimensions))};
        ef_wide time =
            meeting_times(&relative, ef_load(shots->shell_speed, at), at, shots->high_arc);
        store_intercept(out, at, time, ef_offset_at(&target, time), ef_offset_at(&relative, time),
                        dimensions);
    }
}

void ef_intercept(size_t rows, const ef_shots *shots, ef_intercepts intercepts) {
    if (shots->shooter_velocity.data || shots->target_acceleration.data || shots->gravity.data) {
        intercept_curved(rows, shots, intercepts);
    } else if (shots->dimensions == 2) {
        intercept_rows(rows, *shots, intercepts, 2);
    } else {
        intercept_rows(rows, *shots, intercepts, 3);
    }
}

void ef_intercept_one(size_t dimensions, const double *shooter, const double *target,
                      const double *target_velocity, double shell_speed, ef_intercepts intercept) {
    ef_shots shot = {dimensions, ef_shared(shooter), ef_shared(target), ef_shared(target_velocity),
                     ef_shared(&shell_speed)};
    if (dimensions == 2) {
        intercept_lanes(shot, (ef_lanes){0, 1}, intercept, 2);
    } else {
        intercept_lanes(shot, (ef_lanes){0, 1}, intercept, 3);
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
            ef_wide true_time = ef_wide_intercept_time(dimensions, offset, velocity, speed);
            time = ef_select(true_time >= 0.0, true_time, time);
        }
        ef_wide3 travel = ef_wide3_scale(velocity, ef_load(lead, at) * time);
        ef_store_point(points, at, ef_wide3_add(target, travel), dimensions);
    }
}
