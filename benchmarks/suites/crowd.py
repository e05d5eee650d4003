"""Crowds.

1,000 friendly tanks cross field 2,000, singly or in platoons of four, each by a march of 5,000 to
6,000 along its path. DetourCrowd's agents start where the tanks do, with the same goals, radius,
top speed and acceleration. They need not turn to steer, keep no formation and may overlap. A unit
has arrived once it has been within 400 of its goal, which is room for two platoons.

DetourCrowd's best quality is its sample's highest, with turns anticipated and paths optimised. Its
lowest is the sample's lowest, with avoidance alone. A tick is the mean of the first 20 s. Ours
includes perception, gunners and physics.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, best_times, timed_row
from benchmarks.peers import recast
from benchmarks.workloads import Floats

RADIUS = 40
NEAR = 400


def marches(world: ef.World, tanks: int, size: int, seed: int = 0) -> tuple[ef.Battle, Floats]:
    """Return a battle of platoons of `size` on the march, and each tank's objective."""
    assert world.bounds
    rng, count = np.random.default_rng(seed), tanks // size
    ends = rng.uniform(world.bounds[:2], world.bounds[2:], (20 * count, 2, 2))
    ends = world.nearest_free(
        ends[np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) < 6000], radius=60
    )
    ends = ends[abs(world.path_length(ends[:, 0], ends[:, 1], radius=RADIUS) - 5500) < 500][:count]
    assert len(ends) == count
    battle = ef.Battle(world, time_limit=600, victory=None)
    for start, goal in ends:
        heading = float(ef.bearing(start, goal))
        battle.add_platoon("blue", start, heading=heading, count=size, objective=goal)
    return battle, ends[:, 1].repeat(size, axis=0)


def arrival_times(step: Callable[[int], Floats], goals: Floats, seconds: int) -> Floats:
    """Return the second in which each unit arrives, or infinity."""
    times = np.full(len(goals), np.inf)
    for second in range(1, seconds + 1):
        is_near = np.linalg.norm(step(30) - goals, axis=1) < NEAR
        times[is_near & np.isinf(times)] = second
    return times


def stepper(battle: ef.Battle) -> Callable[[int], Floats]:
    simulation = battle.start()

    def step(ticks: int) -> Floats:
        simulation.step(ticks=ticks)
        return simulation.position

    return step


def _rows(world: ef.World, level: recast.Level, tanks: int, size: int, end: int) -> Iterator[Row]:
    battle, goals = marches(world, tanks, size)
    name = f"{tanks:,} {'singly' if size == 1 else 'in platoons'}"
    ends = recast.on_the_ground(np.stack([battle.start().position, goals], axis=1))
    crowd = partial(recast.Crowd, level, ends, ef.Tank())
    times = [
        arrival_times(step, goals, end) for step in (stepper(battle), crowd(is_best=True).step)
    ]
    for limit in (60, end):
        ours, theirs = (float(np.mean(each <= limit)) for each in times)
        shares = f"{ours:.1%}", "DetourCrowd, best", f"{theirs:.1%}"
        yield Row(f"{name}, arrived by {limit} s", *shares, ours / theirs if theirs else None)
    ticks = 600
    ours, theirs = best_times(
        lambda: stepper(battle)(ticks), lambda: crowd(is_best=False).step(ticks)
    )
    yield timed_row(f"{name}, a tick", ours / ticks, "DetourCrowd, lowest", theirs / ticks)


def run(quick: bool) -> Iterator[Row]:
    field = workloads.field(2_000)
    world = field.world((0, 0, field.side, field.side))
    level = recast.Level(recast.Outlines(world), RADIUS)
    for size in (1, 4):
        yield from _rows(world, level, 20 if quick else 1000, size, 180)
