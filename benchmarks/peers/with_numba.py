"""The kernels in Numba, with every fast-math licence that leaves NaN usable as an answer."""

import math

import numpy as np
from numba import njit

from benchmarks.workloads import Bools, Floats

compiled = njit(fastmath={"nsz", "arcp", "contract", "afn", "reassoc"}, error_model="numpy")


@compiled
def in_cone(origin: Floats, heading: Floats, target: Floats, fov: float, reach: float) -> Bools:
    inside = np.empty(len(heading), np.bool_)
    least = math.cos(fov / 2)
    for i in range(len(heading)):
        x, y = target[i, 0] - origin[i, 0], target[i, 1] - origin[i, 1]
        squared = x * x + y * y
        inside[i] = squared <= reach * reach and (
            x * math.cos(heading[i]) + y * math.sin(heading[i]) >= least * math.sqrt(squared)
        )
    return inside


@compiled
def intercept_into(
    shooter: Floats,
    target: Floats,
    velocity: Floats,
    speed: float,
    out: tuple[Bools, Floats, Floats, Floats],
) -> None:
    """Each coordinate is a contiguous array, and nothing branches, so the loop vectorises."""
    found, times, point, direction = out
    for i in range(len(found)):
        x, y = target[0, i] - shooter[0, i], target[1, i] - shooter[1, i]
        vx, vy = velocity[0, i], velocity[1, i]
        a, b, c = vx * vx + vy * vy - speed * speed, x * vx + y * vy, x * x + y * y
        time = c / (np.sqrt(b * b - a * c) - b)
        found[i] = meets = (time >= 0) & (time < np.inf)
        times[i] = time = time if meets else np.nan
        point[0, i], point[1, i] = target[0, i] + vx * time, target[1, i] + vy * time
        scale = 1 / (speed * time)
        direction[0, i], direction[1, i] = (x + vx * time) * scale, (y + vy * time) * scale


def intercept(
    shooter: Floats, target: Floats, velocity: Floats, speed: float
) -> tuple[Bools, Floats, Floats, Floats]:
    # NumPy asks for huge pages, which Numba's own allocator does not.
    rows = target.shape[1]
    out = np.empty(rows, bool), np.empty(rows), np.empty((2, rows)), np.empty((2, rows))
    intercept_into(shooter, target, velocity, speed, out)
    return out[0], out[1], out[2].T, out[3].T


@compiled
def escape_arc(
    position: Floats, threats: Floats, reach: float, crossfire_span: float
) -> tuple[Bools, Floats, Floats, Floats, Bools]:
    rows = len(position)
    found, heading, gap = np.zeros(rows, np.bool_), np.empty(rows), np.empty(rows)
    bearings = np.empty(threats.shape[1])
    for i in range(rows):
        count = 0
        for j in range(threats.shape[1]):
            x, y = threats[i, j, 0] - position[i, 0], threats[i, j, 1] - position[i, 1]
            if 0 < x * x + y * y <= reach * reach:
                bearing = math.atan2(y, x)
                for place in range(count):  # An insertion sort with no branch to mispredict.
                    held = bearings[place]
                    bearings[place], bearing = min(held, bearing), max(held, bearing)
                bearings[count] = bearing
                count += 1
        start, widest = np.nan, 2 * np.pi
        if count:
            start = bearings[count - 1]
            widest += bearings[0] - start
        for j in range(count - 1):
            width = bearings[j + 1] - bearings[j]
            start, widest = bearings[j] if width > widest else start, max(width, widest)
        middle = start + widest / 2
        found[i], heading[i], gap[i] = count > 0, middle - 2 * np.pi * (middle > np.pi), widest
    span = 2 * np.pi - gap
    return found, heading, gap, span, span > crossfire_span


@compiled
def _is_clear(boxes: Floats, circles: Floats, x0: float, y0: float, dx: float, dy: float) -> bool:
    """Tests obstacles in vectorised runs, and stops after the first run that holds a hit."""
    run = 128
    half_x, half_y = dx / 2, dy / 2
    for first in range(0, boxes.shape[1], run):
        hits = 0
        for k in range(np.uint64(first), np.uint64(min(first + run, boxes.shape[1]))):
            x, y = boxes[0, k] - (x0 + half_x), boxes[1, k] - (y0 + half_y)
            cos, sin, length, width = boxes[2, k], boxes[3, k], boxes[4, k], boxes[5, k]
            along, across = abs(half_x * cos + half_y * sin), abs(half_y * cos - half_x * sin)
            hits += (
                (abs(x * cos + y * sin) <= length + along)
                & (abs(y * cos - x * sin) <= width + across)
                & (abs(y * half_x - x * half_y) <= length * across + width * along)
            )
        if hits:
            return False
    inverse = 1 / max(dx * dx + dy * dy, 1e-300)
    hits = 0
    for k in range(circles.shape[1]):
        x, y = circles[0, k] - x0, circles[1, k] - y0
        nearest = min(max((x * dx + y * dy) * inverse, 0.0), 1.0)
        hits += (x - nearest * dx) ** 2 + (y - nearest * dy) ** 2 <= circles[2, k] ** 2
    return hits == 0


@compiled
def detect(
    boxes: Floats,
    circles: Floats,
    observers: Floats,
    headings: Floats,
    targets: Floats,
    settings: tuple[float, float, float],
) -> tuple[Bools, Bools, Bools]:
    """Rows of `boxes`: x, y, cos, sin, half length and half width. Of `circles`: x, y, radius."""
    fov, reach, hearing = settings
    least = math.cos(fov / 2)
    shape = len(observers), len(targets)
    seen, heard = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
    for i in range(len(observers)):
        x0, y0 = observers[i, 0], observers[i, 1]
        cos, sin = math.cos(headings[i]), math.sin(headings[i])
        for j in range(len(targets)):
            x, y = targets[j, 0] - x0, targets[j, 1] - y0
            squared = x * x + y * y
            if squared <= max(reach, hearing) ** 2:
                heard[i, j] = squared <= hearing * hearing
                if squared <= reach * reach and x * cos + y * sin >= least * math.sqrt(squared):
                    seen[i, j] = _is_clear(boxes, circles, x0, y0, x, y)
    return seen, heard, seen | heard


@compiled
def wrapped(angle: float) -> float:
    return angle - math.tau * np.rint(angle / math.tau)


@compiled
def move_tank(
    position: Floats,
    heading: Floats,
    velocity: Floats,
    throttle: Floats,
    steer: Floats,
    dt: float,
    turret: Floats,
    goal: Floats,
    settings: tuple[float, ...],
) -> tuple[Floats, Floats, Floats, Floats]:
    top_speed, reverse_speed, acceleration, turn_rate, turret_rate = settings
    places, velocities = np.empty_like(position), np.empty_like(position)
    headings, turrets = np.empty_like(heading), np.empty_like(heading)
    for i in range(len(heading)):
        speed = velocity[i, 0] * math.cos(heading[i]) + velocity[i, 1] * math.sin(heading[i])
        wanted = throttle[i] * (reverse_speed if throttle[i] < 0 else top_speed)
        change = acceleration * dt * (2 if (wanted - speed) * speed < 0 else 1)
        speed = min(max(wanted, speed - change), speed + change)
        headings[i] = angle = wrapped(heading[i] + steer[i] * turn_rate * dt)
        x, y = math.cos(angle) * speed, math.sin(angle) * speed
        velocities[i, 0], velocities[i, 1] = x, y
        places[i, 0], places[i, 1] = position[i, 0] + x * dt, position[i, 1] + y * dt
        swing = min(max(wrapped(goal[i] - turret[i]), -turret_rate * dt), turret_rate * dt)
        turrets[i] = wrapped(turret[i] + swing)
    return places, headings, velocities, turrets
