"""One query from Python.

Each call takes tuples, in a Python loop over 20,000 different queries on field 200. The peer is
always pymunk's `segment_query_first` on the same boxes and circles.
"""

from collections.abc import Iterator
from math import inf

import numpy as np
import pymunk

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, mostly_equal, race


def space_for(level: workloads.Field) -> pymunk.Space:
    space = pymunk.Space()
    body = space.static_body
    space.add(*(pymunk.Poly(body, corners) for corners in level.box_corners().tolist()))
    for radius, center in zip(level.circle_radius, level.circle_center.tolist(), strict=True):
        space.add(pymunk.Circle(body, radius, center))
    return space


def run(quick: bool) -> Iterator[Row]:
    level = workloads.field(200)
    start, end = level.segments(2_000 if quick else 20_000)
    lines = list(zip(map(tuple, start.tolist()), map(tuple, end.tolist()), strict=True))
    world, space = level.world(), space_for(level)
    everything, sight = pymunk.ShapeFilter(), ef.Blocks.SIGHT
    outside = ~world.contains(start)

    def theirs() -> list[float]:
        hits = (space.segment_query_first(a, b, 0, everything) for a, b in lines)
        return [hit.alpha if hit else inf for hit in hits]

    ours = {
        "line_of_sight": (
            lambda: [world.line_of_sight(a, b) for a, b in lines],
            lambda clear, fractions: mostly_equal(clear, np.isinf(fractions)),
        ),
        "raycast": (
            lambda: [world.raycast(a, b, against=sight).fraction for a, b in lines],
            lambda own, fractions: mostly_equal(np.isclose(own, fractions)[outside], True),
        ),
        "in_cone": (lambda: [ef.in_cone(a, 1.0, b) for a, b in lines], None),
        "intercept": (lambda: [ef.intercept(a, b, (0.0, 150.0)).time for a, b in lines], None),
    }
    for name, (call, agree) in ours.items():
        yield race(f"`{name}`", call, "pymunk", theirs, agree=agree, count=len(lines))
