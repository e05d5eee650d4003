"""Random obstacles in a square of side 100, of the kinds that trouble a triangulation."""

from itertools import pairwise

import numpy as np
from tests.core.made_worlds import star
from tests.paths.path_checks import box_corners, turned

import enfilade as ef


def box(center, size, angle):
    """Each maker gives an obstacle, its core for Shapely, and the radius round that."""
    return ef.boxes(center, size, angle), box_corners(center, size, angle), 0


def wall(start, end, thickness):
    return ef.walls(start, end, thickness=thickness), np.array([start, end]), thickness / 2


def circle(center, radius):
    return ef.circles(center, radius), center[None], radius


def jumble(rng):
    for at in rng.uniform(0, 100, (5, 4, 2)):
        ring = star(rng, at[3], 15)
        yield box(at[0], rng.uniform(0, 30, 2), rng.uniform(0, 7))
        yield wall(at[1], at[1] + rng.uniform(-40, 40, 2), rng.choice([0, 5]))
        yield circle(at[2], rng.uniform(0, 15))
        yield ef.polygon(ring), ring, 0


def round_numbers(rng):
    """Full of shared corners, sides that overlap and exact touches."""
    for at in rng.integers(0, 21, (8, 3, 2)) * 5.0:
        yield box(at[0], rng.integers(0, 6, 2) * 5.0, rng.integers(8) * np.pi / 4)
        yield wall(at[1], at[1] + rng.integers(-6, 7, 2) * 5, rng.choice([0, 5]))
        yield circle(at[2], rng.integers(3) * 5)


def tilted_tiles(rng):
    """Sides that are in line but for rounding."""
    angle = rng.uniform(0, 7)
    for cell in np.argwhere(rng.random((10, 10)) < 0.35):
        yield box(turned(cell * 10 - 45, angle) + 50, np.array([10, 10]), angle)


def spokes(rng):
    for reach in rng.uniform(-60, 60, (8, 2)):
        yield wall(50 - reach, 50 + reach, 0)


def forest(rng):
    for at in rng.uniform(0, 100, (25, 2)):
        yield circle(at, rng.uniform(0, 15))


def curves(rng):
    """Edges that are short beside the disc, in smooth runs that bend both ways."""
    turns = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    for at in rng.uniform(0, 100, (4, 2)):
        reach = rng.uniform(1, 12) * (1 + rng.uniform(0, 0.4) * np.sin(rng.integers(2, 6) * turns))
        ring = at + reach[:, None] * np.c_[np.cos(turns), np.sin(turns)]
        yield ef.polygon(ring), ring, 0
    headings = np.cumsum(rng.uniform(-0.6, 0.6, 40))
    steps = rng.uniform(0, 3, (40, 1)) * np.c_[np.cos(headings), np.sin(headings)]
    for start, end in pairwise(50 + np.cumsum(steps, axis=0)):
        yield wall(start, end, 2)


MAKERS = [jumble, round_numbers, tilted_tiles, spokes, forest, curves]
