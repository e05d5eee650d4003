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
    bool is_held[EF_WIDTH];
    bool is_assisted[EF_WIDTH];
    ef_store_mask(is_held, (ef_lanes){0, EF_WIDTH}, held);
    ef_store_mask(is_assisted, (ef_lanes){0, EF_WIDTH}, assisted);
    for (size_t lane = 0; lane < at.count; lane++) {
        out[at.row + lane] = (int8_t)(EF_CHASE_LOST * !is_held[lane] + is_assisted[lane]);
    }
}

EF_INLINE void chase_lanes(const ef_pursuits *in, const ef_wide *set, ef_lanes at, ef_chases out) {
    ef_wide3 position = ef_load3(in->position, at);
    ef_wide_axes axes = ef_wide_axes_of(ef_load_quat(in->orientation, at));
    ef_wide3 offset = ef_wide3_sub(ef_load3(in->target, at), position);
    ef_wide distance = ef_wide_sqrt(ef_wide3_dot(offset, offset));
    ef_wide neutral = ef_neutral_stick(position, &axes);

    ef_wide3 local = ef_wide_to_local(&axes, offset);
    ef_wide inverse = 1.0 / distance;
    if (ef_any(distance == 0.0)) {
        local = ef_select3(distance == 0.0, (ef_wide3){neutral, neutral, neutral - 1.0}, local);
        inverse = ef_select(distance == 0.0, ef_splat(1), inverse);
    }
    ef_wide aside = ef_wide_sqrt(local.x * local.x + local.y * local.y);
    ef_wide angle = ef_wide_atan2(aside, -local.z);

    ef_mask held = (angle < set[EF_CHASE_LOST_ANGLE]) & (distance <= set[EF_CHASE_MAX_RANGE]);
    ef_mask assisted = held & (angle >= set[EF_CHASE_ASSIST_ANGLE]);
    ef_wide2 stick = assisted_stick(set, local, aside, angle);
    store_modes(out.mode, at, held, assisted);
    ef_store(out.angle, at, angle);
    ef_store_point(out.local_direction, at, ef_wide3_scale(local, inverse), 3);
    ef_store(out.yaw, at, ef_select(assisted, stick.x, neutral));
    ef_store(out.pitch, at, ef_select(assisted, stick.y, neutral));
    ef_store(out.speed, at, following_speed(set, distance) + neutral);
}

void ef_chase_assist(size_t rows, const ef_pursuits *pursuits,
                     const ef_column settings[EF_CHASE_SETTINGS], ef_chases out) {
    ef_wide_settings wide;
    ef_open_settings(&wide, settings, EF_CHASE_SETTINGS);
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        ef_load_settings(&wide, at);
        chase_lanes(pursuits, wide.value, at, out);
    }
}
