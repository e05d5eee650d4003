"""Exposure and visibility polygons.

Exposure is for 16 observers and 512 by 512 points on field 200, or 256 by 256 for the row of 1,000.
Numba has no index; "culled" first lists the obstacles within each observer's range, which is a kind
of index. Each polygon is all round, its range takes in the whole level, and its time is the mean
over 200 origins, called from Python. Nothing is prepared for polygons.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import workloads
from benchmarks.harness import (
    Row,
    best_times,
    duration,
    if_available,
    mostly_equal,
    race,
    scaled_row,
)
from benchmarks.workloads import LEVELS_BY_NAME, Field, Floats
from enfilade._settings import TANK

OBSERVERS = 16


def ground(level: Field, side: int) -> Floats:
    ticks = np.linspace(0, level.side, side)
    return np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)


def heat_map(name: str, side: int, cones: bool, cull: bool) -> Row:
    from benchmarks.peers.exposure_with_numba import exposure

    level = workloads.field(200)
    observers = level.points(OBSERVERS)
    headings = np.random.default_rng(0).uniform(-np.pi, np.pi, OBSERVERS)
    points = ground(level, side)
    settings = TANK.fov if cones else 2 * np.pi, TANK.sight_range, cull
    return race(
        name,
        partial(level.world().exposure, observers, points, headings=headings if cones else None),
        "Numba, culled" if cull else "Numba",
        partial(exposure, *level.shape_columns(), observers, headings, points, settings),
        agree=partial(mostly_equal, share=0.9999),
    )


def polygons(name: str, count: int) -> Row:
    level = workloads.dungeon() if name == "dungeon" else LEVELS_BY_NAME[name]()
    world, spots = level.world(), level.points(2 * count)
    origins = spots[~world.contains(spots)][:count]
    view = partial(world.visibility_polygon, max_range=1.5 * level.side)
    (seconds,) = best_times(lambda: list(map(view, origins)))
    return Row(f"visibility polygon, {name}", duration(seconds / len(origins)))


def many_observers(side: int) -> Row:
    level = workloads.field(200)
    exposure = partial(level.world().exposure, points=ground(level, side))
    few, many = best_times(*(partial(exposure, level.points(n)) for n in (100, 1000)))
    return scaled_row("exposure, 1,000 observers", many, "100 observers", few)


def run(quick: bool) -> Iterator[Row]:
    for cones, name in ((False, "exposure, all round"), (True, "exposure, in cones")):
        for cull in (False, True):
            yield if_available(name, heat_map, name, 64 if quick else 512, cones, cull)
    yield many_observers(64 if quick else 256)
    for name in ("city", "dungeon", "field 200"):
        yield if_available(f"visibility polygon, {name}", polygons, name, 2 if quick else 200)
    yield polygons("field 20,000", 2 if quick else 200)
