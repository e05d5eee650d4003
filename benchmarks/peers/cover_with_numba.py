"""The standard cover search in Numba, testing every obstacle in vectorised runs."""

import math

import numpy as np
from numpy.typing import NDArray

from benchmarks.peers.with_numba import _is_clear, compiled
from benchmarks.workloads import Floats

RINGS = (120.0, 200.0, 280.0, 360.0)
ANGLES = (0.0, 0.38, -0.38, 0.75, -0.75, 1.57, -1.57)
PROBES = (0.0, math.radians(25), -math.radians(25))


@compiled
def _escape_heading(
    boxes: Floats,
    circles: Floats,
    x: float,
    y: float,
    threats: Floats,
    bearings: Floats,
    gaps: Floats,
) -> float:
    count = 0
    for j in range(len(threats)):
        dx, dy = threats[j, 0] - x, threats[j, 1] - y
        if 0 < dx * dx + dy * dy <= 750**2:
            bearing = math.atan2(dy, dx)
            for place in range(count):
                held = bearings[place]
                bearings[place], bearing = min(held, bearing), max(held, bearing)
            bearings[count] = bearing
            count += 1
    bearings[count] = bearings[0] + 2 * np.pi
    for j in range(count):
        gaps[j] = bearings[j + 1] - bearings[j]
    for _ in range(count):
        widest = 0
        for j in range(1, count):
            widest = j if gaps[j] > gaps[widest] else widest
        for probe in PROBES:
            heading = bearings[widest] + gaps[widest] / 2 + probe
            dx, dy = 200 * math.cos(heading), 200 * math.sin(heading)
            if abs(probe) < gaps[widest] / 2 and _is_clear(boxes, circles, x, y, dx, dy):
                return heading
        gaps[widest] = 0
    return np.nan


@compiled
def find_cover(
    boxes: Floats, circles: Floats, position: Floats, threats: Floats
) -> tuple[NDArray[np.int64], Floats]:
    """Return each unit's best spot, or -1, and its score. Obstacles are as for `detect`.

    A spot is abandoned as soon as it can no longer beat the best so far.
    """
    count = threats.shape[1]
    index, scores = np.full(len(position), -1), np.full(len(position), np.nan)
    bearings, gaps = np.zeros(count + 1), np.empty(count)
    turns = np.exp(1j * np.array(ANGLES))
    for i in range(len(position)):
        x0, y0 = position[i, 0], position[i, 1]
        heading = _escape_heading(boxes, circles, x0, y0, threats[i], bearings, gaps)
        if math.isnan(heading):
            continue
        facing, best = complex(math.cos(heading), math.sin(heading)), -np.inf
        for spot in range(len(RINGS) * len(ANGLES)):
            ring = RINGS[spot // len(ANGLES)]
            offset = facing * turns[spot % len(ANGLES)] * ring
            x, y = x0 + offset.real, y0 + offset.imag
            hidden = count
            for j in range(count):
                if 1000 * hidden - 0.5 * ring <= best:
                    break
                hidden -= _is_clear(
                    boxes, circles, x, y, threats[i, j, 0] - x, threats[i, j, 1] - y
                )
            score = 1000 * hidden - 0.5 * ring
            if hidden and score > best and _is_clear(boxes, circles, x, y, 0.0, 0.0):
                index[i], scores[i], best = spot, score, score
    return index, scores
