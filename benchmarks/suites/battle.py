"""Tank battles.

Eight against eight on field 200, from posts 2,000 to 3,000 px apart by path, fought to the end by
`run_many` with a different pair of posts for each battle. The time includes setting up each
battle, but not preparing the world's paths. A tick is compared with 128 of Embree's sight lines on
the same field. For scaling, ten such fights share field 2,000, and both sizes run for 25 s, by
when most tanks are still alive. The row for two workers is in wall time.
"""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

import enfilade as ef
from benchmarks import arenas, workloads
from benchmarks.harness import Row, best_times, duration, if_available, timed_row
from benchmarks.peers import embree

LINES_FOR_A_TICK = 128


def _tick_seconds(*groups: list[ef.Battle], seeds: int) -> list[float]:
    def ticks(battles: list[ef.Battle]) -> int:
        return sum(battle.run_many(range(seeds)).ticks.sum() for battle in battles)

    counts = [ticks(battles) for battles in groups]
    times = best_times(*(partial(ticks, battles) for battles in groups))
    return [seconds / count for seconds, count in zip(times, counts, strict=True)]


def _against_embree(quick: bool) -> Row:
    battles = [arenas.encounter("field", seed) for seed in range(2 if quick else 12)]
    [tick] = _tick_seconds(battles, seeds=4)
    lines = LINES_FOR_A_TICK * embree.sight_line_seconds(20_000 if quick else workloads.SEGMENTS)
    return timed_row("a tick of 16 tanks", tick, f"{LINES_FOR_A_TICK} Embree lines", lines, 1)


def _crowded(fights: int, seed: int) -> ef.Battle:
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


def run(quick: bool) -> Iterator[Row]:
    yield if_available("a tick of 16 tanks", _against_embree, quick)

    few = [_crowded(1, seed) for seed in range(1 if quick else 10)]
    small, large = _tick_seconds(few, [_crowded(10, 0)], seeds=3)
    yield timed_row("a tick of 160 tanks", large, "15 ticks of 16 tanks", 15 * small, 1)

    seeds = range(4 if quick else 48)
    battle = arenas.encounter("field", 0)
    many = partial(battle.run_many, seeds)
    two, one = best_times(partial(many, workers=2), many, clock=time.perf_counter)
    yield timed_row("a battle, two workers", two / len(seeds), "one worker", one / len(seeds), 1.8)
    yield Row("a battle with its replay", duration(*best_times(battle.run)))
