"""Whether platoons get through mazes, for the table in docs/reference/strength.md.

Run it as `python -m benchmarks.mazes [[FIRST] END]`. Each seed gives a maze with a yard at each
end. It is driven by 2, 4 and 8 tanks: alone, against as many friends coming the other way, and so
again with the first platoon's objective inside a lane on the friends' road. A crossing is judged by
how far from its objective each tank ends, by road.
"""

import sys
from typing import NamedTuple

import numpy as np

import enfilade as ef
from benchmarks.workloads import Floats

YARD = 900
FORMATIONS = ("wedge", "line", "column")
TRAFFIC = ("alone", "head on", "into a lane")
SCALES = (1, 0.75, 0.5)  # Of the oncoming tanks.


class Maze(NamedTuple):
    world: ef.World
    posts: Floats
    width: float


def _carve(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Return a grid that is solid but for cells at odd indices and the passages between them."""
    solid = np.ones((2 * rows + 1, 2 * columns + 1), bool)
    solid[1, 1] = False
    stack = [(1, 1)]
    # Going on from the newest cell gives long corridors, and from any other gives junctions.
    branching = rng.choice([0, 0.3])
    while stack:
        y, x = stack.pop(rng.integers(len(stack)) if rng.random() < branching else -1)
        steps = [
            (dy, dx)
            for dy, dx in ((0, 2), (2, 0), (0, -2), (-2, 0))
            if 0 < y + dy < 2 * rows and 0 < x + dx < 2 * columns and solid[y + dy, x + dx]
        ]
        if steps:
            dy, dx = steps[rng.integers(len(steps))]
            solid[y + dy, x + dx] = solid[y + dy // 2, x + dx // 2] = False
            stack += [(y, x), (y + dy, x + dx)]
    loops = rng.random(solid.shape) < rng.choice([0, 0, 0.15])
    between = np.add.outer(np.arange(2 * rows + 1), np.arange(2 * columns + 1)) % 2 == 1
    solid[1:-1, 1:-1] &= ~(loops & between)[1:-1, 1:-1]
    solid[2 * rng.integers(rows) + 1, 0] = solid[2 * rng.integers(rows) + 1, -1] = False
    return solid


def maze(seed: int) -> Maze:
    """Return corridors from 84 to 200 wide, between walls that are thin or as thick as those."""
    rng = np.random.default_rng(seed)
    width = rng.uniform(84, 200) if seed % 4 else rng.uniform(84, 100)
    wall = rng.choice([width, rng.uniform(10, 60)])
    solid = _carve(rng, rng.integers(3, 7), rng.integers(2, 7))
    ys, xs = (np.cumsum([0, *np.resize([wall, width], size)]) for size in solid.shape)
    rows, columns = np.nonzero(solid)
    low = np.column_stack([xs[columns], ys[rows]])
    high = np.column_stack([xs[columns + 1], ys[rows + 1]])
    # A low maze is walled above and below, so that its yards are square at least.
    spare = max(YARD - ys[-1], 0) / 2
    low[rows == 0, 1] -= spare
    high[rows == len(solid) - 1, 1] += spare
    bounds = (-YARD, -spare, xs[-1] + YARD, ys[-1] + spare)
    world = ef.World([ef.boxes((low + high) / 2, high - low)], bounds=bounds)
    posts = np.array([(-YARD / 2, ys[-1] / 2), (xs[-1] + YARD / 2, ys[-1] / 2)])
    return Maze(world, posts + rng.uniform(-150, 150, (2, 2)), width)


def objectives(world: ef.World, posts: Floats, traffic: str, seed: int) -> Floats:
    """Return each platoon's objective."""
    ends = posts[::-1][: 1 + (traffic != "alone")].copy()
    if traffic == "into a lane":
        road = world.find_path(*posts, radius=40)
        assert road is not None
        assert world.bounds
        points = np.linspace(road[:-1], road[1:], 20).reshape(-1, 2)
        inside = points[(points[:, 0] > 0) & (points[:, 0] < world.bounds[2] - YARD)]
        ends[0] = np.random.default_rng(seed).choice(inside)
    return ends


def crossing(world: ef.World, posts: Floats, count: int, traffic: str, seed: int) -> ef.Battle:
    """Return a platoon that sets out from the first post, and perhaps one from the second."""
    rng = np.random.default_rng([seed, count])
    battle = ef.Battle(world, 900)
    for start, end in zip(posts, objectives(world, posts, traffic, seed), strict=False):
        is_second = np.array_equal(start, posts[1])
        battle.add_platoon(
            "blue",
            start,
            heading=ef.bearing(start, end) if rng.random() < 0.7 else rng.uniform(-3, 3),
            count=count,
            formation=FORMATIONS[rng.integers(3)],
            objective=end,
            tank=ef.Tank().scaled(rng.choice(SCALES, p=(0.8, 0.1, 0.1)) if is_second else 1),
        )
    return battle


def has_crossed(sim: ef.BattleSimulation, world: ef.World, ends: Floats, count: int) -> bool:
    """Whether each platoon is at rest, with a tank on its objective and none beyond a column."""
    places = world.nearest_free(sim.position, radius=19).reshape(-1, count, 2)
    left = world.path_length(places, ends[:, None], radius=19)
    return bool(
        sim.outcome == "arrived" and left.min(axis=1).max() < 113 and left.max() < 150 + 90 * count
    )


def cross(world: ef.World, posts: Floats, count: int, traffic: str, seed: int) -> float:
    """Return the seconds that a crossing takes, or infinity if any tank ends out of place."""
    sim = crossing(world, posts, count, traffic, seed).start(seed)
    sim.step(ticks=900 * 30)
    ends = objectives(world, posts, traffic, seed)
    return sim.time if has_crossed(sim, world, ends, count) else np.inf


def main() -> None:
    seeds = range(*map(int, sys.argv[1:] or ["1000"]))
    cases = [(count, traffic) for traffic in TRAFFIC for count in (2, 4, 8)]
    times = np.empty((len(seeds), len(cases)))
    for row, seed in enumerate(seeds):
        world, posts, _ = maze(seed)
        drive = world.path_length(*posts, radius=40) / ef.Tank().top_speed
        times[row] = [cross(world, posts, *case, seed) / drive for case in cases]
    print("| tanks | mazes crossed | median time | longest | seeds that fail |")
    print("| --- | --- | --- | --- | --- |")
    for (count, traffic), ratios in zip(cases, times.T, strict=True):
        done = ratios[np.isfinite(ratios)]
        failed = " ".join(map(str, np.array(seeds)[np.isinf(ratios)][:12])) or "none"
        name = f"{count}, {traffic}"
        print(f"| {name} | {len(done)} | {np.median(done):.1f} | {done.max():.1f} | {failed} |")


if __name__ == "__main__":
    main()
