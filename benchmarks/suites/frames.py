"""Frames of large battles.

Platoons of eight, of two teams, start at random on a field, and each drives to a random place up to
3,000 px away. Every tick of the first 20 s is timed through `step`, the first included. A tick's
time is the least of three runs of the same fight, which leaves out the machine's own hiccups.

The last rows keep the density of 1,000 tanks on field 2,000, and fight for 10 s. Memory is how far
the process grows while the fight starts and takes a step, with the world's paths prepared.
"""

import time
from collections.abc import Iterator

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, duration
from benchmarks.suites.memory import bytes_beyond_result
from benchmarks.workloads import Floats


def melee(tanks: int, obstacles: int, seed: int = 0) -> ef.Battle:
    field, rng = workloads.field(obstacles), np.random.default_rng(seed)
    world = field.world((0, 0, field.side, field.side))
    battle = ef.Battle(world, victory=None)
    for platoon, post in enumerate(rng.uniform(0, field.side, (tanks // 8, 2))):
        objective = np.clip(post + rng.uniform(-2100, 2100, 2), 0, field.side)
        post, objective = world.nearest_free([post, objective], radius=90)
        team, heading = ("blue", "red")[platoon % 2], ef.bearing(post, objective)
        battle.add_platoon(team, post, heading=heading, count=8, objective=objective)
    return battle


def frame_times(battle: ef.Battle, ticks: int) -> Floats:
    clocks = np.empty((3, ticks + 1))
    for run in clocks:
        simulation = battle.start()
        for tick in range(ticks):
            run[tick] = time.thread_time()
            simulation.step()
        run[-1] = time.thread_time()
    return np.diff(clocks).min(axis=0)


def run(quick: bool) -> Iterator[Row]:
    for tanks in (64,) if quick else (256, 1000):
        times = frame_times(melee(tanks, 200 if quick else 2000), 30 if quick else 600)
        note = f"the worst is {duration(times.max())}, {times.max() / times.mean():.1f} times that"
        yield Row(f"a mean frame of {tanks:,} tanks", duration(times.mean()), note=note)

    costs = []
    for tanks in (16, 32) if quick else (104, 10_000):
        battle = melee(tanks, 2 * tanks)
        mean = frame_times(battle, 10 if quick else 300).mean()
        memory = bytes_beyond_result(lambda battle=battle: battle.start().step() or np.empty(0))
        costs.append(mean / tanks)
        note = f"{duration(costs[-1])} a tank, {costs[-1] / costs[0]:.2f} times the first row's"
        note += f"; {memory / 1e6:.1f} MB"
        yield Row(f"a frame of {tanks:,} tanks at one density", duration(mean), note=note)
