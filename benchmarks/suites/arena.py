"""The learning arena.

Times are for one agent's step, with 256 fights, random actions, observations, masks and restarts.
Each side faces its own scripted enemy: veterans, and SMAX's heuristic. SMAX needs the extra `smax`.
A step costs more once the sides have met. Tanks that move at random know of an enemy in about half
of the steps of `3v3`, and in 3% of those of `8v8`. In the rows marked "advancing", four moves in
five lead toward the enemy's start, and the tanks know of an enemy in 80% of the steps or more.
The last row is in wall time, so it needs two idle cores.
"""

import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.harness import (
    Row,
    Unavailable,
    duration,
    if_available,
    seconds_for,
    timed_row,
)
from enfilade import _core, rl

FIGHTS = 256
ROUNDS = 9  # The fights fill the cache that cores share, so other programs disturb many readings.


def advance(arena: rl.Arena, step: rl.Step, actions: np.ndarray, rng: np.random.Generator) -> None:
    """Turn four of five moves toward the goal. A tank turns round rather than reverse there."""
    x, y, _ = np.moveaxis(step.observation[..., arena.features["goal"]], -1, 0)
    toward = np.where(x < 0, 3, 1 + np.round(np.arctan2(y, x) / (np.pi / 4)) % 8)
    actions[..., 0] = np.where(rng.random(x.shape) < 0.8, toward, actions[..., 0])


def arena_timer(
    task: str,
    quick: bool,
    workers: int = 1,
    clock: Callable[[], float] = time.process_time,
    *,
    advances: bool = False,
) -> Callable[[], float]:
    """A reading lasts as many steps as the longest 3v3 has."""
    arena = rl.Arena(task, FIGHTS, workers=workers, maps=range(8 if quick else 512))
    agents, rng = len(arena.agents), np.random.default_rng(0)
    choices = np.argwhere(np.ones((9, 1 + agents)))  # Every move with every target.
    steps = 3 if quick else 450

    def play() -> None:
        step = arena.reset(seed=0)
        for _ in range(steps):
            actions = choices.take(rng.integers(len(choices), size=(FIGHTS, agents)), axis=0)
            if advances:
                advance(arena, step, actions, rng)
            step = arena.step(actions)

    return lambda: seconds_for(play, clock) / (steps * FIGHTS * agents)


def best_of_rounds(*timers: Callable[[], float]) -> list[float]:
    return np.min([[timer() for timer in timers] for _ in range(ROUNDS)], axis=0).tolist()


def against_smax(task: str, scenario: str, quick: bool) -> Iterator[Row]:
    ours, advancing = arena_timer(task, quick), arena_timer(task, quick, advances=True)
    if not importlib.util.find_spec("jaxmarl") or not hasattr(os, "sched_setaffinity"):
        yield Row(task, duration(ours()), note="SMAX not run: it needs jaxmarl and Linux")
        yield Row(f"{task}, advancing", duration(advancing()))
        return
    command = [sys.executable, "-m", "benchmarks.peers.smax", scenario, str(FIGHTS), "40"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def theirs() -> float:
            print(file=peer.stdin, flush=True)
            return float(peer.stdout.readline())

        their_time, our_time, advancing_time = best_of_rounds(theirs, ours, advancing)
    yield timed_row(task, our_time, f"SMAX {scenario}", their_time)
    yield timed_row(f"{task}, advancing", advancing_time, f"SMAX {scenario}", their_time)


def two_workers(quick: bool) -> Row:
    if _core.count_threads(-1) < 2:
        raise Unavailable("this machine has one core")
    two, one = best_of_rounds(*(arena_timer("3v3", quick, n, time.perf_counter) for n in (2, 1)))
    return timed_row("3v3, two workers", two, "one worker", one)


def run(quick: bool) -> Iterator[Row]:
    yield from against_smax("3v3", "3m", quick)
    yield from against_smax("8v8", "10m_vs_11m", quick)
    yield if_available("3v3, two workers", two_workers, quick)
