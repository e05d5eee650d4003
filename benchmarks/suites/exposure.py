"""Exposure and visibility polygons.

Exposure is for 16 observers and 512 by 512 points on field 200, and times are for the whole map.
Numba has no index; "culled" first lists the obstacles within each observer's range, which is a kind
of index, so those rows have no target. Each polygon is all round, and its range takes in the whole
field.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import workloads
from benchmarks.harness import Row, best_times, duration, if_available, mostly_equal, race
from enfilade._defaults import FOV, SIGHT_RANGE

OBSERVERS = 16


def heat_map(name: str, side: int, cones: bool, cull: bool) -> Row:
    from benchmarks.peers.exposure_with_numba import exposure

    level = workloads.field(200)
    observers = level.points(OBSERVERS)
    headings = np.random.default_rng(0).uniform(-np.pi, np.pi, OBSERVERS)
    ticks = np.linspace(0, level.side, side)
    points = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    figures = FOV if cones else 2 * np.pi, SIGHT_RANGE, cull
    return race(
        name,
        partial(level.world().exposure, observers, points, headings=headings if cones else None),
        "Numba, culled" if cull else "Numba",
        partial(exposure, *level.shape_columns(), observers, headings, points, figures),
        agree=partial(mostly_equal, share=0.9999),
        target=None if cull else 8,
    )


def polygon(size: int) -> Row:
    level = workloads.field(size)
    world, spots = level.world(), level.points(8)
    origin = spots[~world.contains(spots)][0]
    (seconds,) = best_times(partial(world.visibility_polygon, origin, max_range=2 * level.side))
    return Row(f"visibility polygon, field {size:,}", duration(seconds))


def run(quick: bool) -> Iterator[Row]:
    for cones, name in ((False, "exposure, all round"), (True, "exposure, in cones")):
        for cull in (False, True):
            yield if_available(name, heat_map, name, 64 if quick else 512, cones, cull)
    yield from map(polygon, workloads.FIELD_SIZES)
