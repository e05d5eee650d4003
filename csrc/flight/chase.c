#include "flight/chase.h"

EF_INLINE ef_wide step_toward(ef_wide error, ef_wide step) {
    return ef_select(error == 0.0, ef_splat(0), ef_negate_where(error < 0.0, step));
}

// (yaw, pitch) for a target that is `aside` of the nose, in the direction (local.x, local.y).
EF_INLINE ef_wide2 assisted_stick(const ef_wide *set, ef_wide3 local, ef_wide aside,
                                  ef_wide angle) {
    ef_wide step = set[EF_CHASE_STEP];
    ef_wide2 stick = {step_toward(local.x, step), step_toward(local.y, step)};
    ef_mask smooth = (set[EF_CHASE_SMOOTH] != 0.0) & (aside > 0.0);
    if (ef_any(smooth)) {
        ef_wide ramp = set[EF_CHASE_GAIN] * (angle - set[EF_CHASE_ASSIST_ANGLE]);
        ef_wide scale = ef_wide_min(ramp, step) / aside;
        stick.x = ef_select(smooth, ef_wide_clamp(local.x * scale, -step, step), stick.x);
        stick.y = ef_select(smooth, ef_wide_clamp(local.y * scale, -step, step), stick.y);
    }
    return stick;
}

EF_INLINE ef_wide following_speed(const ef_wide *set, ef_wide distance) {
    ef_wide cruise = set[EF_CHASE_CRUISE_SPEED];
    ef_wide matched = set[EF_CHASE_TARGET_SPEED];
    ef_wide closing = (distance - set[EF_CHASE_FOLLOW_DISTANCE]) / set[EF_CHASE_WEIGHT];
    ef_wide speed = ef_select(ef_wide_isnan(matched), cruise, matched) + closing;
    return ef_wide_clamp(ef_select(ef_wide_isnan(distance), cruise, speed), set[EF_CHASE_MIN_SPEED],
                         set[EF_CHASE_MAX_SPEED]);
}

EF_INLINE void store_modes(int8_t *out, ef_lanes at, ef_mask held, ef_mask assisted) {
    uint32_t modes = EF_CHASE_LOST * ef_bits_to_bytes(~ef_mask_bits(held) & 15U) +
                     EF_CHASE_ASSIST * ef_bits_to_bytes(ef_mask_bits(assisted));
    for (size_t lane = 0; lane < at.count; lane++) {
        out[at.row + lane] = (int8_t)((modes >> (8 * lane)) & 3U);
    }
}

// What one stage hands to the next.
typedef struct {
    ef_wide3 local; // The offset to the target, in the ship's frame.
    ef_wide distance, neutral, aside, angle;
} sighting;

EF_INLINE void look(const ef_pursuits *in, ef_lanes at, sighting *seen) {
    ef_wide3 position = ef_load3(in->position, at);
    ef_wide_axes axes = ef_wide_axes_of(ef_load_quat(in->orientation, at));
    ef_wide3 offset = ef_wide3_sub(ef_load3(in->target, at), position);
    seen->distance = ef_wide_sqrt(ef_wide3_dot(offset, offset));
    seen->neutral = ef_neutral_stick(position, &axes);
    seen->local = ef_wide_to_local(&axes, offset);
}

EF_INLINE void measure(const ef_wide *set, ef_lanes at, sighting *seen, const ef_chases *out) {
    ef_wide3 local = seen->local;
    ef_wide inverse = 1.0 / seen->distance;
    ef_mask on_top = seen->distance == 0.0;
    if (ef_any(on_top)) {
        ef_wide zero = seen->neutral;
        seen->local = local = ef_select3(on_top, (ef_wide3){zero, zero, zero - 1.0}, local);
        inverse = ef_select(on_top, ef_splat(1), inverse);
    }
    seen->aside = ef_wide_sqrt(local.x * local.x + local.y * local.y);
    ef_store_point(out->local_direction, at, ef_wide3_scale(local, inverse), 3);
    ef_store(out->speed, at, following_speed(set, seen->distance) + seen->neutral);
}

EF_INLINE void decide(const ef_wide *set, ef_lanes at, const sighting *seen, const ef_chases *out) {
    ef_wide angle = seen->angle;
    ef_mask held = (angle < set[EF_CHASE_LOST_ANGLE]) & (seen->distance <= set[EF_CHASE_MAX_RANGE]);
    ef_mask assisted = held & (angle >= set[EF_CHASE_ASSIST_ANGLE]);
    ef_wide2 stick = assisted_stick(set, seen->local, seen->aside, angle);
    store_modes(out->mode, at, held, assisted);
    ef_store(out->angle, at, angle);
    ef_store(out->yaw, at, ef_select(assisted, stick.x, seen->neutral));
    ef_store(out->pitch, at, ef_select(assisted, stick.y, seen->neutral));
}

typedef struct {
    size_t rows;
    ef_pursuits in;
    ef_chases out;
    ef_wide_settings *settings;
} batch;

// Processes `count` SIMD groups of `lanes` rows each, starting at `row`.
EF_INLINE void chase_run(const batch *job, size_t row, size_t count, size_t lanes) {
    const ef_wide *set = job->settings->value;
    sighting seen[EF_RUN];
    for (size_t i = 0; i < count; i++) {
        look(&job->in, (ef_lanes){row + i * EF_WIDTH, lanes}, &seen[i]);
    }
    for (size_t i = 0; i < count; i++) {
        measure(set, ef_load_settings(job->settings, row, i, lanes), &seen[i], &job->out);
    }
    for (size_t i = 0; i < count; i++) {
        ef_prefetch_pursuits(&job->in, job->rows + row + i * EF_WIDTH);
        seen[i].angle = ef_wide_atan2(seen[i].aside, -seen[i].local.z);
    }
    for (size_t i = 0; i < count; i++) {
        decide(set, ef_load_settings(job->settings, row, i, lanes), &seen[i], &job->out);
    }
}

void ef_chase_assist(size_t rows, const ef_pursuits *pursuits,
                     const ef_column settings[EF_CHASE_SETTINGS], ef_chases out) {
    ef_wide_settings wide;
    ef_open_settings(&wide, settings, EF_CHASE_SETTINGS);
    batch job = {rows, *pursuits, out, &wide};
    size_t whole = rows / EF_WIDTH;
    for (size_t done = 0; done < whole; done += EF_RUN) {
        chase_run(&job, done * EF_WIDTH, ef_min_size(EF_RUN, whole - done), EF_WIDTH);
    }
    if (rows % EF_WIDTH) {
        chase_run(&job, whole * EF_WIDTH, 1, rows % EF_WIDTH);
    }
}
