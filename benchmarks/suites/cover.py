"""The search for cover.

Times are for one unit of 10,000, each with four threats 100 to 750 away, and include finding its
escape heading. Numba has no index. It tests obstacles in vectorised runs, and abandons a spot as
soon as it cannot win. A firing position has one of the four for its target.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, best_times, duration, if_available, race, same_fields
from benchmarks.workloads import City, Field, Floats


def skirmishes(level: Field | City, count: int) -> tuple[ef.World, Floats, Floats]:
    position = level.points(count)
    around = workloads.offsets(np.random.default_rng(2), (count, 4), 100, 750)
    return level.world(), position, position[:, None] + around


def against_numba(name: str, count: int) -> Row:
    from benchmarks.peers import cover_with_numba

    level = workloads.field(200)
    world, position, threats = skirmishes(level, count)
    return race(
        name,
        partial(ef.find_cover, world, position, threats),
        "Numba",
        partial(cover_with_numba.find_cover, *level.shape_columns(), position, threats),
        agree=partial(same_fields, names=["index", "score"]),
        count=count,
    )


def run(quick: bool) -> Iterator[Row]:
    count = 200 if quick else 10_000
    name = "find_cover, field 200"
    yield if_available(name, against_numba, name, count)
    world, position, threats = field = skirmishes(workloads.field(200), count)
    searches = {
        "explain_cover, field 200": partial(ef.explain_cover, *field),
        "find_cover by path, radius 20, field 200": partial(
            ef.find_cover, *field, distance="path", radius=20
        ),
        "find_cover for a hull, from shells, field 200": partial(
            ef.find_cover, *field, against=ef.Blocks.SHOTS, hide_radius=38
        ),
        "find_firing_position, field 200": partial(
            ef.find_firing_position, world, position, threats[:, 0], threats=threats, radius=20
        ),
        "find_cover, towns": partial(ef.find_cover, *skirmishes(workloads.towns(), count)),
    }
    for name, seconds in zip(searches, best_times(*searches.values()), strict=True):
        yield Row(name, duration(seconds / count))
