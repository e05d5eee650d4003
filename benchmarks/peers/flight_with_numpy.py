"""The flight rules in NumPy. Each coordinate is a contiguous array."""

import numpy as np

from benchmarks.workloads import Floats
from enfilade._flight import chase as chase_rule
from enfilade._flight import pilot as pilot_rule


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
    held = (angle < chase_rule.LOST_ANGLE) & (distance <= chase_rule.CHASE_RANGE)
    assisted = held & (angle >= chase_rule.ASSIST_ANGLE)
    mode = 2 * (~held).view(np.int8) + assisted
    stick = np.sign(local[:2])
    stick *= chase_rule.CHASE_STEP * assisted
    speed = (
        distance - chase_rule.FOLLOW_DISTANCE
    ) / chase_rule.FOLLOW_WEIGHT + chase_rule.CRUISE_SPEED
    return mode, angle, local.T, *stick, np.clip(speed, 0, chase_rule.MAX_CHASE_SPEED, out=speed)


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
    fire = (
        (ahead >= np.cos(pilot_rule.FIRE_ANGLE) * distance) & (distance <= reach) & (distance > 1)
    )

    phase = phase + pilot_rule.ANGULAR_VELOCITY * dt
    theta = phase + pilot_rule.LOOK_AHEAD * pilot_rule.ANGULAR_VELOCITY
    radius = np.clip(distance * (2 / reach) - 1, 0, 1) * pilot_rule.ORBIT_RADIUS
    x += radius * np.cos(theta)
    z += radius * np.sin(theta)
    x, y, z = to_local(q, scale, offset)
    yaw, pitch = np.arctan2(x, -z), np.arctan(y / np.sqrt(x * x + z * z))
    sticks = pilot_rule.TURN_GAIN * yaw, pilot_rule.TURN_GAIN * pitch, -pilot_rule.BANK_GAIN * yaw
    for stick in sticks:
        np.clip(stick, -1, 1, out=stick)
    return *sticks, np.full_like(phase, pilot_rule.THROTTLE), np.zeros_like(fire), fire, phase
