// A ghost is a pilot's picture of a ship some time ahead. Each SIMD lane flies a different plan,
// with the steering law that the real ship will be flown with.
#pragma once

#include "ship/brain/pilot.h"

// A ship's limits as they were declared, with the delays that its pilot has felt.
typedef struct {
    double yaw_rate, pitch_rate, roll_rate, acceleration;
    double lag;   // Seconds for its rates of turn to follow the stick.
    double drift; // Seconds for its velocity to follow its nose.
} ef_handling;

typedef struct {
    ef_wide3 position, velocity, nose, up;
    ef_wide3 rates; // As in ef_ship_feel.
    ef_wide speed;  // Along the nose, once it has stopped drifting.
} ef_ghost;

// `judge` has felt the delays, and takes every ship to have the same.
ef_handling ef_handling_of(const ef_pilot *pilot, const ef_pilot *judge);

// Positions are measured from `origin`.
EF_INLINE ef_ghost ef_ghost_of(const ef_pilot *pilot, ef_vec3 origin) {
    const ef_ship *ship = pilot->ship;
    return (ef_ghost){ef_splat3(ef_vec3_sub(ship->position, origin)),
                      ef_splat3(ship->velocity),
                      ef_splat3(pilot->axes.nose),
                      ef_splat3(pilot->axes.up),
                      ef_splat3(pilot->plan->feel.rates),
                      ef_splat(ef_vec3_length(ship->velocity))};
}

EF_INLINE ef_wide ef_wide_limit(ef_wide x, double most) {
    return ef_wide_clamp(x, ef_splat(-most), ef_splat(most));
}

// The shortest that an offset gets within some seconds, if it changes at this velocity.
EF_INLINE ef_wide3 ef_nearest_offset(ef_wide3 offset, ef_wide3 velocity, double seconds) {
    ef_wide when = -ef_wide3_dot(offset, velocity) / (ef_wide3_dot(velocity, velocity) + DBL_MIN);
    return ef_wide3_step(offset, velocity, ef_wide_clamp(when, ef_splat(0), ef_splat(seconds)));
}

// The rates that bring the nose on to a unit `direction` in about `settling` seconds, and keep it
// there as that changes by `sweep` in a second.
EF_INLINE ef_wide3 ef_steering(const ef_ghost *ship, const ef_handling *handling,
                               ef_wide3 direction, ef_wide3 sweep, double settling) {
    ef_wide3 right = ef_wide3_cross(ship->nose, ship->up);
    ef_wide ahead = ef_wide3_dot(direction, ship->nose);
    ef_wide x = ef_wide3_dot(direction, right);
    ef_wide y = ef_wide3_dot(direction, ship->up);
    // For what is behind, the error goes on growing with the angle. Dead astern, the ship pulls up.
    ef_mask is_behind = ahead < 0.0;
    if (ef_any(is_behind)) {
        ef_wide rising = y + 1e-3;
        ef_wide stretch = (1.0 - ahead) / ef_wide_sqrt(x * x + rising * rising + DBL_MIN);
        x = ef_select(is_behind, x * stretch, x);
        y = ef_select(is_behind, rising * stretch, y);
    }
    ef_wide2 follow = {ef_wide3_dot(sweep, right), ef_wide3_dot(sweep, ship->up)};

    // A ship that lags turns on after the stick is centred, so that much is as good as done.
    double gain = 1 / settling;
    double coasting = 0.6 * handling->lag;
    ef_wide yaw = follow.x + gain * (x - coasting * (ship->rates.x - follow.x));
    ef_wide pitch = follow.y + gain * (y - coasting * (ship->rates.y - follow.y));

    // The nose moves fastest with yaw and pitch both at their limits. A hard turn rolls until it
    // lies that way, which makes a ship with a weak yaw bank. A gentle one levels the wings.
    ef_wide2 turn = {follow.x + 1.5 * x, follow.y + 1.5 * y};
    ef_wide size = ef_wide_sqrt(turn.x * turn.x + turn.y * turn.y + DBL_MIN);
    double corner = sqrt(handling->yaw_rate * handling->yaw_rate +
                         handling->pitch_rate * handling->pitch_rate) +
                    1e-9;
    ef_wide best_x = ef_wide_copysign(ef_splat(handling->yaw_rate / corner), turn.x);
    ef_wide best_y = ef_negate_where(turn.y < -0.3 * size, ef_splat(handling->pitch_rate / corner));
    ef_wide bank = (turn.y * best_x - turn.x * best_y) / size;
    double easy = ef_max(ef_min(handling->yaw_rate, handling->pitch_rate), 0.1 * corner);
    ef_wide urgency = ef_wide_clamp(size * (1 / easy) - 0.5, ef_splat(0), ef_splat(1));
    ef_wide level = -0.25 * right.y - (0.3 / corner) * turn.x;
    ef_wide roll =
        ef_min(gain, 6.0) * (level + urgency * (bank - level) - coasting * ship->rates.z);
    return (ef_wide3){ef_wide_limit(yaw, handling->yaw_rate),
                      ef_wide_limit(pitch, handling->pitch_rate),
                      ef_wide_limit(roll, handling->roll_rate)};
}

EF_INLINE void ef_fly_ghost(ef_ghost *ship, const ef_handling *handling, ef_wide3 rates,
                            ef_wide speed, double dt) {
    ef_wide step = ef_splat(dt);
    ef_wide3 change = ef_wide3_sub(rates, ship->rates);
    ef_wide3 turn = ef_wide3_step(ship->rates, change, ef_splat(dt / (dt + 2 * handling->lag)));
    turn = ef_wide3_scale(turn, step);
    ship->rates = ef_wide3_step(ship->rates, change, ef_splat(ef_response(handling->lag, dt)));
    ef_wide3 right = ef_wide3_cross(ship->nose, ship->up);
    ef_wide3 up = ef_wide3_step(ship->up, right, -turn.z);
    ship->nose =
        ef_wide3_unit(ef_wide3_step(ef_wide3_step(ship->nose, right, turn.x), ship->up, turn.y));
    ship->up = ef_wide3_unit(ef_wide3_step(up, ship->nose, -ef_wide3_dot(up, ship->nose)));
    ship->speed += ef_wide_limit(speed - ship->speed, handling->acceleration * dt);
    ef_wide3 slip = ef_wide3_sub(ef_wide3_scale(ship->nose, ship->speed), ship->velocity);
    ef_wide3 velocity =
        ef_wide3_step(ship->velocity, slip, ef_splat(ef_response(handling->drift, dt)));
    ship->position =
        ef_wide3_step(ship->position, ef_wide3_add(ship->velocity, velocity), 0.5 * step);
    ship->velocity = velocity;
}
