"""The named tasks, and their maps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from enfilade._battle.scenario import Battle
from enfilade._levels.village import village
from enfilade._settings import at_most
from enfilade._simulation import read_seed
from enfilade._state import State
from enfilade._world.shapes import boxes, circles
from enfilade._world.world import World

Task: TypeAlias = str | Battle | Callable[[int], Battle]

_MAX_MAPS = 250_000
_CELL = 400  # A field has at most one obstacle in each square of this side.


@dataclass(frozen=True)
class _Named:
    blue: int
    red: int
    cells: tuple[int, ...]  # Along a field's side, for each seed in turn. The village has none.
    time_limit: float


TASKS = {
    # Sizes vary, or an agent could learn a fixed search pattern that finds the enemy blindly.
    "duel": _Named(1, 1, (5, 6), 60),
    "3v3": _Named(3, 3, (5,), 90),
    "5v5": _Named(5, 5, (6,), 120),
    "8v8": _Named(8, 8, (7,), 120),
    "5v6": _Named(5, 6, (6,), 120),
    "village": _Named(8, 8, (), 180),
}


def _field(cells: int, seed: int) -> World:
    """Houses and rocks, with room between any two for a tank to pass."""
    # NumPy keeps a bit generator's raw stream the same from one version to the next.
    draws = np.random.PCG64(seed).random_raw((cells**2, 6)) / 2.0**64
    kind, length, width, angle = draws[:, 2:].T
    centers = (np.argwhere(np.ones((cells, cells))) + 0.35 + 0.3 * draws[:, :2]) * _CELL
    houses, rocks = kind < 0.45, kind > 0.75
    sizes = np.stack([80 + 80 * length, 50 + 50 * width], axis=1)
    return World(
        [
            boxes(centers[houses], sizes[houses], np.pi * angle[houses]),
            circles(centers[rocks], 30 + 40 * length[rocks]),
        ],
        bounds=(0, 0, cells * _CELL, cells * _CELL),
    )


@lru_cache(maxsize=2048)
def _named_map(name: str, seed: int) -> State:
    """The core draws each episode's starts, and falls back on these."""
    task = TASKS[name]
    world = _field(task.cells[seed % len(task.cells)], seed) if task.cells else village().world
    assert world.bounds
    _, _, width, height = world.bounds
    west, east = (0.15 * width, height / 2), (0.85 * width, height / 2)
    battle = Battle(world, task.time_limit)
    battle.add_platoon("blue", west, count=task.blue, patrol=[east, west])
    battle.add_platoon("red", east, count=task.red, patrol=[west, east], heading=np.pi)
    return battle._set_up("battle")


def _own_map(battle: object) -> State:
    if not isinstance(battle, Battle):
        raise TypeError(f"a task's function must return a Battle, not {battle!r:.80}")
    return battle._set_up("battle")


def _read_maps(maps: Iterable[int]) -> list[int]:
    if not np.iterable(maps):
        raise TypeError(f"maps must be several seeds, such as range(512), not {maps!r:.80}")
    refusal = f"maps must have at most {_MAX_MAPS:,} seeds, since every map is kept in memory"
    if not (seeds := at_most(maps, _MAX_MAPS, refusal)):
        raise ValueError("maps must have at least one seed")
    return list(map(read_seed, seeds))


def prepare_maps(task: Task, maps: Iterable[int]) -> list[State]:
    """An unstarted battle for each map. Arenas share them, and never change them."""
    if isinstance(task, Battle):
        return [_own_map(task)]
    if callable(task):
        return [_own_map(task(seed)) for seed in _read_maps(maps)]
    if not isinstance(task, str) or (name := task.strip().lower()) not in TASKS:
        raise ValueError(
            f"task must be {', '.join(TASKS)}, a Battle, or a function from a map's seed to a "
            f"Battle, not {task!r:.80}"
        )
    return [_named_map(name, seed) for seed in (_read_maps(maps) if TASKS[name].cells else [0])]
