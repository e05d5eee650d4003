"""The flight rules in NumPy. Each coordinate is a contiguous array."""

import numpy as np

from benchmarks.workloads import Floats
from enfilade._defaults import DEFAULTS


def lengths_squared(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->j", vectors, vectors)


def cross(a: Floats, b: Floats) -> Floats:
    out = np.empty_like(a)
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        np.multiply(a[j], b[k], out=out[i])
        out[i] -= a[k] * b[j]
    return out


def to_local(q: Floats, scale: Floats, vectors: Floats) -> Floats:
    twice = cross(vectors, q)
    twice *= scale
    local = cross(twice, q)
    twice *= q[3]
    local += twice
    local += vectors
    return local


def chase_assist(position: Floats, q: Floats, target: Floats) -> tuple[object, ...]:
    offset = target - position
    distance = np.sqrt(lengths_squared(offset))
    local = to_local(q, 2 / lengths_squared(q), offset)
    local /= distance
    angle = np.arccos(np.clip(-local[2], -1, 1))
    held = (angle < DEFAULTS.lost_angle) & (distance <= DEFAULTS.chase_range)
    assisted = held & (angle >= DEFAULTS.assist_angle)
    mode = 2 * (~held).view(np.int8) + assisted
    stick = np.sign(local[:2])
    stick *= DEFAULTS.chase_step * assisted
    speed = (distance - DEFAULTS.follow_distance) / DEFAULTS.follow_weight + DEFAULTS.cruise_speed
    return mode, angle, local.T, *stick, np.clip(speed, 0, DEFAULTS.max_chase_speed, out=speed)


def orbit_pilot(
    position: Floats, q: Floats, target: Floats, phase: Floats, dt: float, reach: float
) -> tuple[object, ...]:
    offset = target - position
    distance = np.sqrt(lengths_squared(offset))
    scale = 2 / lengths_squared(q)
    (qx, qy, qz, qw), (x, y, z) = q, offset
    ahead = (
        scale * (z * (qx * qx + qy * qy) + y * (qw * qx - qy * qz) - x * (qx * qz + qw * qy)) - z
    )
    fire = (ahead >= np.cos(DEFAULTS.fire_angle) * distance) & (distance <= reach) & (distance > 1)

    phase = phase + DEFAULTS.angular_velocity * dt
    theta = phase + DEFAULTS.look_ahead * DEFAULTS.angular_velocity
    radius = np.clip(distance * (2 / reach) - 1, 0, 1) * DEFAULTS.orbit_radius
    x += radius * np.cos(theta)
    z += radius * np.sin(theta)
    x, y, z = to_local(q, scale, offset)
    yaw, pitch = np.arctan2(x, -z), np.arctan(y / np.sqrt(x * x + z * z))
    sticks = DEFAULTS.turn_gain * yaw, DEFAULTS.turn_gain * pitch, -DEFAULTS.bank_gain * yaw
    for stick in sticks:
        np.clip(stick, -1, 1, out=stick)
    return *sticks, np.full_like(phase, DEFAULTS.throttle), np.zeros_like(fire), fire, phase
