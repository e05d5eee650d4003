"""The flight rules in Numba. Each coordinate is a contiguous array, and NumPy allocates results."""

import math
from collections import namedtuple

import numpy as np

from benchmarks.peers.with_numba import compiled
from benchmarks.workloads import Bools, Floats
from enfilade._defaults import DEFAULTS

# Numba compiles a named tuple's fields in as constants.
RULES = namedtuple("Rules", vars(DEFAULTS))(**vars(DEFAULTS))
FIRE_COSINE = math.cos(RULES.fire_angle)

Vector = tuple[float, float, float]
Columns = tuple[Floats, ...]


def columns(count: int, rows: int) -> Columns:
    """Apart, as enfilade's are: one large block would be mapped and zeroed afresh on each call."""
    return tuple(np.empty(rows) for _ in range(count))


@compiled
def to_local(q: Floats, i: int, x: float, y: float, z: float) -> Vector:
    qx, qy, qz, qw = q[0, i], q[1, i], q[2, i], q[3, i]
    scale = 2 / (qx * qx + qy * qy + qz * qz + qw * qw)
    tx, ty, tz = scale * (y * qz - z * qy), scale * (z * qx - x * qz), scale * (x * qy - y * qx)
    return (
        x + qw * tx + ty * qz - tz * qy,
        y + qw * ty + tz * qx - tx * qz,
        z + qw * tz + tx * qy - ty * qx,
    )


@compiled
def chase_into(
    position: Floats, q: Floats, target: Floats, mode: Floats, local: Floats, out: Columns
) -> None:
    angles, yaw, pitch, speed = out
    for i in range(len(mode)):
        x, y = target[0, i] - position[0, i], target[1, i] - position[1, i]
        z = target[2, i] - position[2, i]
        distance = math.sqrt(x * x + y * y + z * z)
        x, y, z = to_local(q, i, x / distance, y / distance, z / distance)
        angle = math.acos(min(max(-z, -1.0), 1.0))
        held = (angle < RULES.lost_angle) & (distance <= RULES.chase_range)
        assisted = held & (angle >= RULES.assist_angle)
        mode[i] = 2 * (not held) + assisted
        angles[i], local[0, i], local[1, i], local[2, i] = angle, x, y, z
        step = RULES.chase_step * assisted
        yaw[i], pitch[i] = step * ((x > 0) - (x < 0)), step * ((y > 0) - (y < 0))
        closing = (distance - RULES.follow_distance) / RULES.follow_weight
        speed[i] = min(max(RULES.cruise_speed + closing, 0.0), RULES.max_chase_speed)


def chase_assist(position: Floats, orientation: Floats, target: Floats) -> tuple[object, ...]:
    count = position.shape[1]
    mode, local, out = np.empty(count, np.int8), np.empty((3, count)), columns(4, count)
    chase_into(position, orientation, target, mode, local, out)
    return mode, out[0], local.T, *out[1:]


@compiled
def pilot_into(
    ships: tuple[Floats, Floats, Floats, Floats], dt: float, reach: float, fire: Bools, out: Columns
) -> None:
    position, q, target, phase = ships
    yaws, pitches, rolls, throttles, phases = out
    for i in range(len(fire)):
        x, y = target[0, i] - position[0, i], target[1, i] - position[1, i]
        z = target[2, i] - position[2, i]
        distance = math.sqrt(x * x + y * y + z * z)
        ahead = -to_local(q, i, x, y, z)[2]
        fire[i] = (ahead >= FIRE_COSINE * distance) & (distance <= reach) & (distance > 1)
        phases[i] = now = phase[i] + RULES.angular_velocity * dt
        radius = RULES.orbit_radius * min(max(2 * distance / reach - 1, 0.0), 1.0)
        if radius > 0:
            theta = now + RULES.look_ahead * RULES.angular_velocity
            x, z = x + radius * math.cos(theta), z + radius * math.sin(theta)
        x, y, z = to_local(q, i, x, y, z)
        yaw, pitch = math.atan2(x, -z), math.atan(y / math.sqrt(x * x + z * z))
        yaws[i] = min(max(RULES.turn_gain * yaw, -1.0), 1.0)
        pitches[i] = min(max(RULES.turn_gain * pitch, -1.0), 1.0)
        rolls[i] = min(max(-RULES.bank_gain * yaw, -1.0), 1.0)
        throttles[i] = RULES.throttle


def orbit_pilot(
    position: Floats, orientation: Floats, target: Floats, phase: Floats, dt: float, reach: float
) -> tuple[object, ...]:
    fire, out = np.empty(len(phase), bool), columns(5, len(phase))
    pilot_into((position, orientation, target, phase), dt, reach, fire, out)
    return *out[:4], np.zeros_like(fire), fire, out[4]
