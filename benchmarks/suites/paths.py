"""Paths.

Each path is one call of `find_path` from Python. brc202d is every 25th row of its scenario, at
radius 0.25. tcod's A* steps between eight neighbours, and needs no preparation. Tanks have radius
40; near goals are up to 1,500 away, and the others anywhere. Scaling compares loading and preparing
one copy of brc202d with ten side by side. A change is `with_blocks` on one changeable obstacle and
the next path, to anywhere: the slowest of twenty, against preparing that world afresh. Terrain
is 40 patches of mud and 10 roads, over a third of a bounded field, with goals anywhere: singly
by `find_path`, and in one batch by `path_cost`.

Against Recast and Detour the levels are bounded, the city's radius is 6, and goals are anywhere.
Both sides find a batch of paths in one call. Recast's outlines are only as exact as its cells, so
its paths can be shorter than clearance allows.
"""

import copy
import platform
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import (
    Row,
    Unavailable,
    best_times,
    duration,
    if_available,
    mostly_equal,
    race,
    rows_if_available,
    scaled_row,
    timed_row,
)
from benchmarks.peers import recast
from benchmarks.suites.memory import bytes_beyond_result
from benchmarks.workloads import Field, Floats

MAP = "movingai/brc202d.map"
CELL_RADIUS = 0.25
TANK_RADIUS = 40
CITY_RADIUS = 6


def map_rows() -> list[str]:
    return workloads.level_path(MAP).read_text().splitlines()[4:]


def find_paths(world: ef.World, ends: Floats, radius: float) -> list[Floats | None]:
    return [world.find_path(start, goal, radius=radius) for start, goal in ends]


def against_tcod(name: str, stride: int) -> Row:
    from tcod.path import AStar

    scenario = workloads.level_path(f"{MAP}.scen")
    cells = np.loadtxt(scenario, int, skiprows=1, usecols=range(4, 8))[::stride]
    world = ef.load_level(workloads.level_path(MAP)).world
    costs = np.array([list(row) for row in map_rows()]).T == "."
    finder = AStar(costs.astype(np.int8), diagonal=2**0.5)

    def agree(ours: list[Floats], theirs: list[list[tuple[int, int]]]) -> bool:
        # tcod cuts corners and leaves out the start, and our paths take any angle.
        steps = [np.array([row[:2], *path]) for row, path in zip(cells, theirs, strict=True)]
        lengths = [[np.hypot(*np.diff(p, axis=0).T).sum() for p in side] for side in (ours, steps)]
        return bool(np.allclose(lengths[0], lengths[1], rtol=0.1, atol=1))

    return race(
        name,
        partial(find_paths, world, cells.reshape(-1, 2, 2) + 0.5, CELL_RADIUS),
        "tcod's A*",
        lambda: [finder.get_path(*row) for row in cells.tolist()],
        agree=agree,
        count=len(cells),
    )


def prepare(world: ef.World, radius: float) -> Floats:
    """Prepare a copy, since a world keeps what it has prepared."""
    return copy.copy(world).path_length([(0, 0)], (0, 0), radius=radius)


def load_and_prepare(file: Path) -> Floats:
    return ef.load_level(file).world.path_length([(0, 0)], (0, 0), radius=CELL_RADIUS)


def preparation(name: str, preparing: Callable[[], Floats]) -> Row:
    (seconds,) = best_times(preparing)
    return Row(f"preparing {name}", duration(seconds))


def growth(quick: bool) -> Iterator[Row]:
    file = workloads.level_path(MAP)
    preparing = partial(prepare, ef.load_level(file).world, CELL_RADIUS)
    yield preparation("brc202d", preparing)
    if platform.libc_ver()[0] != "glibc":
        raise Unavailable("measuring memory needs the GNU C library")
    yield Row("preparing brc202d, peak memory", f"{bytes_beyond_result(preparing) / 2**20:.1f} MiB")
    if quick:
        return
    rows = [row * 5 for row in map_rows()] * 2
    with TemporaryDirectory() as folder:
        larger = Path(folder, "larger.map")
        header = ["type octile", f"height {len(rows)}", f"width {len(rows[0])}", "map"]
        larger.write_text("\n".join(header + rows))
        one, ten = partial(load_and_prepare, file), partial(load_and_prepare, larger)
        costs = {"time": best_times(one, ten), "memory": [*map(bytes_beyond_result, (one, ten))]}
    for name, (small, large) in costs.items():
        yield Row(f"ten times the cells, {name}", f"{large / small:.1f} times")


def tanks(name: str, level: Field, count: int) -> Iterator[Row]:
    world, start = level.world(), level.points(count)
    near = start + workloads.offsets(np.random.default_rng(2), count, 0, 1500)
    for kind, goal in (("near", near), ("any", level.points(count, seed=3))):
        ends = np.stack([start, goal], axis=1)
        ends = ends[~world.contains(ends, radius=TANK_RADIUS).any(axis=1)]
        (seconds,) = best_times(partial(find_paths, world, ends, TANK_RADIUS))
        yield Row(f"tank, {name}, {kind} goal", duration(seconds / len(ends)))


def against_recast(name: str, world: ef.World, points: Floats, radius: float) -> Iterator[Row]:
    outlines = recast.Outlines(world)
    building = partial(recast.Level, outlines, radius)
    yield race(f"preparing {name}", partial(prepare, world, radius), "Recast", building, agree=None)

    ends = points.reshape(-1, 2, 2)
    ends = ends[~world.contains(ends, radius=radius).any(axis=1)]
    ours = partial(world.path_length, ends[:, 0], ends[:, 1], radius=radius)
    theirs = partial(building().path_lengths, recast.on_the_ground(ends))

    def agree(ours: Floats, theirs: Floats) -> bool:
        return mostly_equal(np.isfinite(ours), np.isfinite(theirs), 0.98)

    row = race(f"path, {name}", ours, "Detour", theirs, agree=agree, count=len(ends))
    lengths = np.array([ours(), theirs()])
    mine, peers = lengths[:, np.isfinite(lengths).all(axis=0)]
    mean, most = peers.sum() / mine.sum() - 1, (peers / mine).max() - 1
    yield replace(row, note=f"Detour's are {mean:.1%} longer, and up to {most:.0%}")


def recast_rows(quick: bool) -> Iterator[Row]:
    count = 200 if quick else 2000
    for size in workloads.FIELD_SIZES[: 1 if quick else 2]:
        level = workloads.field(size)
        world = level.world((0, 0, level.side, level.side))
        yield from against_recast(
            f"bounded field {size:,}", world, level.points(count), TANK_RADIUS
        )
    if not quick:
        city = workloads.city()
        yield from against_recast("city", city.world(), city.points(count), CITY_RADIUS)


def change_and_find_path(world: ef.World, obstacle: int, ends: Floats) -> Floats | None:
    blocks = world.blocks[obstacle] ^ ef.Blocks.ALL
    return world.with_blocks(obstacle, blocks).find_path(*ends, radius=TANK_RADIUS)


def changes(name: str, level: Field, marked: int) -> Row:
    world = level.world()
    gates = np.random.default_rng(4).permutation(len(world))[:marked]
    world = world.with_changeable(gates).with_blocks(gates[::2], ef.Blocks.NONE)
    ends = world.nearest_free(level.points(40), radius=TANK_RADIUS).reshape(-1, 2, 2)
    calls = [partial(change_and_find_path, world, *row) for row in zip(gates, ends, strict=False)]
    afresh, *changing = best_times(partial(prepare, world, TANK_RADIUS), *calls)
    return timed_row(
        f"a change, {name}, {marked:,} changeable", max(changing), "preparing afresh", afresh
    )


def over_terrain(size: int, count: int) -> Iterator[Row]:
    level, rng = workloads.field(size), np.random.default_rng(5)
    bare = level.world((0, 0, level.side, level.side))
    at, sizes = level.points(50, seed=6), level.side * rng.uniform(0.04, 0.16, (50, 2))
    ends = at[40:] + workloads.offsets(rng, 10, level.side / 4, level.side / 2)
    regions = [
        ef.boxes(at[:20], sizes[:20], rng.uniform(0, np.pi, 20)),
        ef.circles(at[20:40], sizes[20:40, 0] / 2),
        ef.walls(at[40:], ends, thickness=120),
    ]
    world = bare.with_terrain(regions, [*rng.uniform(0.3, 0.8, 40), *[1.5] * 10])
    pairs = bare.nearest_free(level.points(2 * count), radius=TANK_RADIUS).reshape(-1, 2, 2)
    for name, call, share in (
        ("path", lambda own: find_paths(own, pairs, TANK_RADIUS), count),
        ("batch", lambda own: own.path_cost(*pairs.swapaxes(0, 1), radius=TANK_RADIUS), count),
        ("preparing", lambda own: prepare(own, TANK_RADIUS), 1),
    ):
        ours, base = np.divide(best_times(partial(call, world), partial(call, bare)), share)
        yield scaled_row(f"50 regions, field {size:,}, {name}", ours, "that without", base)


def run(quick: bool) -> Iterator[Row]:
    yield if_available("path, brc202d", against_tcod, "path, brc202d", 1000 if quick else 25)
    yield from rows_if_available("growth, brc202d", partial(growth, quick))
    for size in workloads.FIELD_SIZES[: 1 if quick else 2]:
        name = f"field {size:,}"
        yield from tanks(name, workloads.field(size), 100 if quick else 1000)
        yield preparation(name, partial(prepare, workloads.field(size).world(), TANK_RADIUS))
        yield from over_terrain(size, 100 if quick else 1000)
    yield from rows_if_available("Recast and Detour", partial(recast_rows, quick))
    size = workloads.FIELD_SIZES[0 if quick else 1]
    for marked in (20, size // 10, size)[: 1 if quick else 3]:
        yield changes(f"field {size:,}", workloads.field(size), marked)
