"""Sight lines and raycasts.

Times are for one line of 500,000. Shapely does the first 20,000. Hulls are scattered over the
field, and their rows include indexing them. Embree is asked through whichever of its entry points
is fastest for that row.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import (
    Row,
    best_times,
    if_available,
    mostly_equal,
    race,
    scaled_row,
    timed_row,
)
from benchmarks.peers import embree
from benchmarks.workloads import FIELDS, LEVELS_BY_NAME, City, Field

Maker = Callable[[], Field | City]


def against_embree(name: str, make: Maker, count: int) -> Row:
    level = make()
    world, (start, end) = level.world(), level.segments(count)
    scene, rays = embree.Scene(*embree.upright_quads(level.edges())), embree.lines(start, end)
    return race(
        name,
        lambda: world.line_of_sight(start, end),
        *embree.fastest(scene.line_of_sight, rays),
        agree=mostly_equal,
        count=count,
    )


def against_shapely(name: str, level: Field, count: int) -> Row:
    import shapely

    world, (start, end) = level.world(), level.segments(count)
    few = count // 25
    outlines = level.box_corners(), level.circle_corners()
    tree = shapely.STRtree(np.concatenate([shapely.polygons(rings) for rings in outlines]))
    lines = shapely.linestrings(np.stack([start[:few], end[:few]], axis=1))

    def theirs() -> workloads.Bools:
        clear = np.ones(few, bool)
        clear[tree.query(lines, predicate="intersects")[0]] = False
        return clear

    return race(
        name,
        lambda: world.line_of_sight(start, end),
        "Shapely's STRtree",
        theirs,
        agree=lambda ours, clear: mostly_equal(ours[:few], clear),
        count=count,
        peer_count=few,
    )


def raycasts(name: str, level: Field, count: int) -> Row:
    world, (start, end) = level.world(), level.segments(count)
    scene, rays = embree.Scene(*embree.upright_quads(level.edges())), embree.lines(start, end)

    def agree(ours: ef.Hit, theirs: NDArray[np.void]) -> bool:
        # Quads are hollow, and a 16-gon lies up to half a pixel inside its circle.
        slack = 3 / np.maximum(np.hypot(*(end - start).T), 1)
        close = np.isclose(ours.fraction, theirs["fraction"], rtol=0, atol=slack)
        return mostly_equal(close[ours.fraction > 0], True, 0.99)

    return race(
        name,
        lambda: world.raycast(start, end, against=ef.Blocks.SIGHT),
        *embree.fastest(scene.raycast, rays),
        agree=agree,
        count=count,
    )


def building(name: str, level: Field) -> Row:
    mesh = embree.upright_quads(level.edges())
    ours, theirs = best_times(level.world, lambda: embree.Scene(*mesh, embree.MEDIUM_QUALITY))
    return timed_row(name, ours, embree.name(), theirs)


def against_plain_lines(count: int) -> Iterator[Row]:
    level = workloads.field(2_000)
    start, end = level.segments(count)
    plain = partial(level.world().line_of_sight, start, end)
    kinds = {
        "past 16 hulls": partial(plain, hulls=level.hulls(16)),
        "past 1,000 hulls": partial(plain, hulls=level.hulls(1000)),
        "with radius 38": partial(plain, radius=38),
        "from float32": partial(plain.func, start.astype("f4"), end.astype("f4")),
    }
    for name, ours in kinds.items():
        own, base = (seconds / count for seconds in best_times(ours, plain))
        yield scaled_row(f"{name}, field 2,000", own, "a plain line", base)


def run(quick: bool) -> Iterator[Row]:
    count = 20_000 if quick else workloads.SEGMENTS
    for name, make in LEVELS_BY_NAME.items():
        row = f"line of sight, {name}"
        yield if_available(row, against_embree, row, make, count)
    yield from against_plain_lines(count)
    for kind, measure in (("line of sight", against_shapely), ("raycast", raycasts)):
        for name, make_field in FIELDS.items():
            row = f"{kind}, {name}"
            yield if_available(row, measure, row, make_field(), count)
    row = "building field 20,000"
    yield if_available(row, building, row, workloads.field(20_000))
