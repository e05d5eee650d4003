"""Tank battles.

Eight against eight on field 200, from posts 2,000 to 3,000 px apart by path, fought to the end by
`run_many` with a different pair of posts for each battle. The time includes starting each
battle, but not preparing the world's paths. For scaling, ten such fights share field 2,000, and
both sizes run for 25 s, when most tanks are still alive. The row for two workers is in wall time.

The calls from Python are made tick by tick through the first 20 s of the same battles, and include
the tick itself. `think` includes making its `Units` from arrays that the game has already. `step`
is given controls for all 16 tanks, so their crews look out but do not drive.

A change is made to those 160 tanks 5 s in, and a door is one of the 2,000 obstacles. Each includes
the next 0.2 s of the fight, in which the crews decide again.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

import enfilade as ef
from benchmarks import arenas, workloads
from benchmarks.harness import (
    Row,
    best_readings,
    best_times,
    duration,
    scaled_row,
    seconds_for,
    timed_row,
)


def _tick_seconds(*groups: list[ef.Battle], seeds: int) -> list[float]:
    counts = [_ticks(battles, seeds) for battles in groups]
    times = best_times(*(partial(_ticks, battles, seeds) for battles in groups))
    return [seconds / count for seconds, count in zip(times, counts, strict=True)]


def _battles(quick: bool, skill: str = "veteran") -> list[ef.Battle]:
    side, world = {"skill": skill}, arenas.ground("field")
    seeds = range(2 if quick else 12)
    return [arenas.face_off(world, arenas.spawns("field", seed), side, side) for seed in seeds]


def _ticks(battles: list[ef.Battle], seeds: int = 4) -> int:
    return sum(int(battle.run_many(range(seeds)).ticks.sum()) for battle in battles)


def _frames(battle: ef.Battle) -> list[tuple[dict[str, Any], ef.Controls]]:
    """Return the arrays of each tick's units, and the controls that its crews gave."""
    simulation, brain, frames = battle.start(), battle.brain(), []
    while simulation.time < 20 and not simulation.done:
        units = simulation.units
        frames.append((asdict(units), brain.think(1 / 30, units)))
        simulation.step(frames[-1][1])
    return frames


def _calls_from_python(quick: bool) -> Iterator[Row]:
    battles = _battles(quick)
    films = [(battle, _frames(battle)) for battle in battles]
    frame_count = sum(len(frames) for _, frames in films)

    def think() -> None:
        for battle, frames in films:
            brain = battle.brain()
            for arrays, _ in frames:
                brain.think(1 / 30, ef.Units(**arrays))

    def step() -> None:
        for battle, frames in films:
            simulation = battle.start()
            for _, controls in frames:
                simulation.step(controls)

    def start() -> None:
        for battle in battles * 20:
            battle.start()

    fight, *times = best_times(partial(_ticks, battles), think, step, start)
    tick = fight / _ticks(battles)
    yield Row("a tick of 16 tanks", duration(tick))
    names = ("`think` for 16 tanks", "`step` with `Controls` for 16 tanks", "`start`")
    counts = frame_count, frame_count, 20 * len(battles)
    for name, seconds, count in zip(names, times, counts, strict=True):
        yield Row(name, duration(seconds / count))


def crowded(fights: int, seed: int) -> ef.Battle:
    """Return fights side by side, each with the area of field 200 to itself."""
    field = workloads.field(200 * fights)
    battle = ef.Battle(field.world((0, 0, field.side, field.side)), time_limit=25)
    columns = 2 if fights > 1 else 1
    cell = field.side / np.array([columns, fights / columns])
    for fight, jitter in enumerate(np.random.default_rng(seed).uniform(-300, 300, (fights, 2))):
        middle = (np.array(divmod(fight, columns))[::-1] + 0.5) * cell + jitter
        for team, side in (("blue", -1), ("red", 1)):
            post, objective = (middle + np.array([1200 * s, 0]) for s in (side, -side))
            heading = ef.bearing(post, objective)
            battle.add_platoon(team, post, heading=heading, count=8, objective=objective)
    return battle


def _changes() -> Iterator[Row]:
    battle = crowded(10, 0)
    shut = battle.world = battle.world.with_changeable(0)
    simulation = battle.start()
    simulation.step(ticks=150)
    post = simulation.position[0]

    def after(change: Callable[[ef.BattleSimulation], object]) -> float:
        twin = simulation.copy()
        return seconds_for(lambda: (change(twin), twin.step(ticks=6)))

    changes = {
        "a door": lambda twin: twin.set_world(shut.with_blocks(0, ef.Blocks.NONE)),
        "a new platoon": lambda twin: twin.add_platoon("blue", post),
    }
    readings = best_readings(*(partial(after, change) for change in changes.values()))
    for name, seconds in zip(changes, readings, strict=True):
        yield Row(f"{name}, among 160 tanks", duration(seconds))


def run(quick: bool) -> Iterator[Row]:
    yield from _calls_from_python(quick)
    yield from _changes()
    elite, veteran = _tick_seconds(_battles(quick, "elite"), _battles(quick), seeds=2)
    yield scaled_row("a tick of 16 elites", elite, "a tick of veterans", veteran)

    few = [crowded(1, seed) for seed in range(1 if quick else 10)]
    small, large = _tick_seconds(few, [crowded(10, 0)], seeds=3)
    yield scaled_row("a tick of 160 tanks", large, "a tick of 16", small)

    seeds = range(4 if quick else 48)
    battle = arenas.encounter("field", 0)
    many = partial(battle.run_many, seeds)
    two, one = best_times(partial(many, workers=2), many, clock=time.perf_counter)
    yield timed_row("a battle, two workers", two / len(seeds), "one worker", one / len(seeds))
    yield Row("a battle with its replay", duration(*best_times(battle.run)))
