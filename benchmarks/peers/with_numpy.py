"""The kernels in NumPy, on a contiguous array for each coordinate, which is its fastest form."""

import numpy as np

from benchmarks.workloads import Bools, Floats


def in_cone(origin: Floats, heading: Floats, target: Floats, fov: float, reach: float) -> Bools:
    x, y = target - origin
    distance = np.sqrt(x * x + y * y)
    along = x * np.cos(heading) + y * np.sin(heading)
    inside: Bools = (along >= distance * np.cos(fov / 2)) & (distance <= reach)
    return inside


def intercept(
    shooter: Floats, target: Floats, velocity: Floats, speed: float
) -> tuple[Bools, Floats, Floats, Floats]:
    offset = target - shooter
    a = np.einsum("in,in->n", velocity, velocity) - speed * speed
    b = np.einsum("in,in->n", offset, velocity)
    c = np.einsum("in,in->n", offset, offset)
    with np.errstate(invalid="ignore", divide="ignore"):
        time = c / (np.sqrt(b * b - a * c) - b)
        found = (time >= 0) & (time < np.inf)
        time[~found] = np.nan
        point = velocity * time
        offset += point
        offset /= speed * time
    point += target
    return found, time, point.T, offset.T


def escape_arc(
    position: Floats, threats: Floats, reach: float, crossfire_span: float
) -> tuple[Bools, Floats, Floats, Floats, Bools]:
    x, y = threats - position[..., None]
    counts = x * x + y * y <= reach * reach
    rows = np.arange(len(x))
    bearings = np.arctan2(y, x)
    # A threat out of range repeats one that is in range, and so adds no gap.
    bearings = np.where(counts, bearings, bearings[rows, counts.argmax(axis=1), None])
    bearings.sort(axis=1)
    gaps = np.diff(bearings, axis=1, append=bearings[:, :1] + 2 * np.pi)
    widest = gaps.argmax(axis=1)
    found, gap = counts.any(axis=1), gaps[rows, widest]
    heading = bearings[rows, widest] + gap / 2
    heading[heading > np.pi] -= 2 * np.pi
    heading[~found] = np.nan
    span = 2 * np.pi - gap
    return found, heading, gap, span, span > crossfire_span
