"""Seeded battles on three kinds of ground, for the benchmarks, the studies and the tests."""

from functools import cache

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.workloads import Floats

TANK_CLEARANCE = 40
GROUNDS = ("village", "field", "city")


@cache
def ground(name: str) -> ef.World:
    """Return the village, field 200, Berlin_0_256 at 32 pixels a cell, or battleground at 16."""
    if name == "village":
        return ef.village().world
    if name == "city":
        return ef.World.from_grid(workloads.city().solid, cell_size=32)
    if name == "forest":
        return ef.load_level(workloads.level_path("movingai/battleground.map"), scale=16).world
    field = workloads.field(200)
    return field.world((0, 0, field.side, field.side))


@cache
def _largest_region(name: str) -> Floats:
    """Return random points of the largest region that a tank can drive round."""
    world = ground(name)
    assert world.bounds
    points = np.random.default_rng(0).uniform(world.bounds[:2], world.bounds[2:], (1000, 2))
    points = points[~world.contains(points, radius=TANK_CLEARANCE)]
    connected = np.isfinite(world.path_length(points[:8, None], points, radius=TANK_CLEARANCE))
    return points[connected[connected.sum(axis=1).argmax()]]


def spawns(name: str, seed: int) -> Floats:
    """Return two points of the largest region that are 2,000 to 3,000 apart by path."""
    rng = np.random.default_rng(seed)
    while True:
        pair = rng.choice(_largest_region(name), 2)
        if 2000 <= ground(name).path_length(*pair, radius=TANK_CLEARANCE) <= 3000:
            return pair


def face_off(world: ef.World, posts: Floats, blue=(), red=(), time_limit: float = 300) -> ef.Battle:
    """Return eight against eight, each side's post being the other's objective."""
    battle = ef.Battle(world, time_limit)
    for team, (own, other), settings in (("blue", posts, blue), ("red", posts[::-1], red)):
        arguments = {"count": 8, "heading": ef.bearing(own, other), "objective": other}
        battle.add_platoon(team, own, **arguments | dict(settings))
    return battle


def encounter(name: str, seed: int) -> ef.Battle:
    return face_off(ground(name), spawns(name, seed))


@cache
def mirrored(variant: int) -> tuple[ef.World, Floats]:
    """Return a field that is its own reflection from west to east, and a post on each side."""
    rng = np.random.default_rng(variant)
    centers = rng.uniform((0, -1200), (1700, 1200), (40, 2))
    sizes = rng.uniform((30, 20), (120, 80), (20, 2))
    angles, radii = rng.uniform(0, np.pi, 20), rng.uniform(8, 24, 20)
    shapes = []
    for side in (1, -1):
        shapes.append(ef.boxes(centers[:20] * (side, 1), sizes, side * angles))
        shapes.append(ef.circles(centers[20:] * (side, 1), radii))
    world = ef.World(shapes, bounds=(-2000, -1200, 2000, 1200))
    return world, np.array([(-1200.0, 0.0), (1200.0, 0.0)])
