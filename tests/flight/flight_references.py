"""Both flight rules for one ship, written plainly on SciPy's rotations."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

LEVEL = (0, 0, 0, 1)
ORIGIN = (0, 0, 0)
NOSE = np.array([0.0, 0.0, -1.0])


def random_poses(seed, count):
    """Quaternions of many lengths, and half of the targets roughly ahead."""
    rng = np.random.default_rng(seed)
    position = rng.uniform(-1000, 1000, (count, 3))
    orientation = rng.normal(size=(count, 4)) * 10.0 ** rng.uniform(-3, 3, (count, 1))
    local = rng.normal(size=(count, 3))
    local[::2] = NOSE + local[::2] * 0.2
    local *= rng.uniform(0, 500, (count, 1))
    return position, orientation, position + Rotation.from_quat(orientation).apply(local)


def in_own_frame(position, orientation, point):
    return Rotation.from_quat(orientation).inv().apply(np.subtract(point, position))


def off_nose(local):
    return np.arctan2(np.hypot(local[..., 0], local[..., 1]), -local[..., 2])


def clamp(x, low=-1, high=1):
    return min(max(x, low), high)


def chase(position, orientation, target, smooth, follow_distance):
    local = in_own_frame(position, orientation, target)
    distance, angle = np.linalg.norm(local), off_nose(local)
    speed = clamp(200 + (distance - follow_distance) / 2, 0, 400)
    mode, stick = 1, 0.6 * np.sign(local[:2])
    if smooth:
        stick = min(3 * (angle - math.radians(5)), 0.6) * local[:2] / np.hypot(*local[:2])
    if angle < math.radians(5):
        mode, stick = 0, (0, 0)
    if angle >= math.radians(60) or distance > 1000:
        mode, stick = 2, (0, 0)
    return mode, angle, local / distance, *stick, speed


def threat(position, orientation, center, half):
    local = in_own_frame(position, orientation, center)
    gap = math.dist(position, np.clip(position, center - half, center + half))
    cone = math.radians(25)
    width = np.linalg.norm(half) + 15 - local[2] * math.sin(cone)
    centrality = 1 - math.hypot(*local[:2]) * math.cos(cone) / width
    return max(centrality, 0) * max(1 - gap / 120, 0) if local[2] < 0 else 0


def pilot(position, orientation, target, phase, radius, height, rate, gun, blend, rocks, halves):
    """With dt = 0.1."""
    phase += rate * 0.1
    theta = phase + 1.8 * rate
    point = target + np.array([radius * math.cos(theta), height, radius * math.sin(theta)])
    distance = math.dist(position, target)
    if gun > 0 and blend:
        point += (target - point) * clamp((gun - distance) / (gun / 2), 0, 1)
    x, y, z = in_own_frame(position, orientation, point)
    yaw, pitch = math.atan2(x, -z), math.atan2(y, math.hypot(x, z))

    threats = [threat(position, orientation, *rock) for rock in zip(rocks, halves, strict=True)]
    worst, nudge = max(threats, default=0), np.zeros(2)
    if worst > 0:
        aside = in_own_frame(position, orientation, rocks[np.argmax(threats)])[:2]
        nudge = -12 * worst * aside / np.hypot(*aside)

    ahead = off_nose(in_own_frame(position, orientation, target)) <= math.radians(20)
    return (
        clamp(2 * yaw + nudge[0]),
        clamp(2 * pitch + nudge[1]),
        clamp(-1.4 * (yaw + 0.4 * nudge[0])),
        0.42 * (1 - 0.7 * worst),
        False,
        bool(ahead and 1 < distance <= gun),
        phase,
    )
