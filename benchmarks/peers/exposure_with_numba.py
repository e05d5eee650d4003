"""Exposure in Numba, with the same vectorised obstacle test as the peer for `detect`."""

import math

import numpy as np
from numpy.typing import NDArray

from benchmarks.peers.with_numba import _is_clear, compiled
from benchmarks.workloads import Floats


@compiled
def _within(shapes: Floats, radius: Floats, x: float, y: float, reach: float) -> Floats:
    near = np.hypot(shapes[0] - x, shapes[1] - y) <= reach + radius
    return np.ascontiguousarray(shapes[:, near])


@compiled
def exposure(
    boxes: Floats,
    circles: Floats,
    observers: Floats,
    headings: Floats,
    points: Floats,
    settings: tuple[float, float, bool],
) -> NDArray[np.int64]:
    """With `cull`, each observer first lists the obstacles in its range."""
    fov, reach, cull = settings
    least = math.cos(fov / 2)
    counts = np.zeros(len(points), np.int64)
    for i, (x0, y0) in enumerate(observers):
        near_boxes, near_circles = boxes, circles
        if cull:
            near_boxes = _within(boxes, np.hypot(boxes[4], boxes[5]), x0, y0, reach)
            near_circles = _within(circles, circles[2], x0, y0, reach)
        cos, sin = math.cos(headings[i]), math.sin(headings[i])
        for j in range(len(points)):
            x, y = points[j, 0] - x0, points[j, 1] - y0
            squared = x * x + y * y
            if squared <= reach * reach and x * cos + y * sin >= least * math.sqrt(squared):
                counts[j] += _is_clear(near_boxes, near_circles, x0, y0, x, y)
    return counts
