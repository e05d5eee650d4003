"""Cones, intercepts, escape arcs, moves and detection.

Times are for one row of 1,000,000 independent rows, or for one pair of `detect`'s 1,000,000. The
peers return the same fields. A copy moves as many bytes as the call's arguments and results hold
together, into memory that is mapped already.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, if_available, race, same_fields
from benchmarks.workloads import Floats, offsets
from enfilade._settings import DOCTRINE, TANK


def arrays_of(result: Any) -> list[Any]:
    if isinstance(result, np.ndarray):
        return [result]
    return [getattr(result, field.name) for field in fields(result)]


def agree(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, np.ndarray):
        return np.array_equal(ours, theirs)
    return same_fields(ours, theirs, [field.name for field in fields(ours)])


def by_coordinate(*arrays: Floats) -> list[Floats]:
    """Return the arrays with x and y as the first axis, and contiguous."""
    return [np.ascontiguousarray(np.moveaxis(array, -1, 0)) for array in arrays]


def against(name: str, ours: partial[Any], count: int, peer: str, *arguments: object) -> Row:
    def measure() -> Row:
        module = import_module(f"benchmarks.peers.with_{peer.lower()}")
        theirs = partial(getattr(module, ours.func.__name__), *arguments)
        return race(name, ours, peer, theirs, agree=agree, count=count)

    return if_available(name, measure)


def against_a_copy(name: str, ours: partial[Any], count: int) -> Row:
    size = sum(array.nbytes for array in (*ours.args, *arrays_of(ours())))
    copy: Callable[[], None] = partial(np.copyto, np.ones(size, "u1"), np.ones(size, "u1"))
    return race(name, ours, f"copying {size // count} bytes", copy, agree=None, count=count)


def cones(rng: np.random.Generator, origin: Floats) -> Iterator[Row]:
    count = len(origin)
    heading, target = rng.uniform(-np.pi, np.pi, count), origin + offsets(rng, count, 0, 1500)
    ours, settings = (
        partial(ef.in_cone, origin, heading, target),
        (TANK.fov, TANK.sight_range),
    )
    yield against("cone", ours, count, "Numba", origin, heading, target, *settings)
    yield against("cone", ours, count, "NumPy", *by_coordinate(origin, heading, target), *settings)
    yield against_a_copy("cone", ours, count)


def intercepts(rng: np.random.Generator, shooter: Floats) -> Iterator[Row]:
    count = len(shooter)
    shots = shooter, shooter + offsets(rng, count, 50, 1300), offsets(rng, count, 0, 600)
    ours, theirs = partial(ef.intercept, *shots), (*by_coordinate(*shots), TANK.shell_speed)
    yield against("intercept", ours, count, "Numba", *theirs)
    yield against("intercept", ours, count, "NumPy", *theirs)
    yield against_a_copy("intercept", ours, count)


def escapes(rng: np.random.Generator, position: Floats) -> Iterator[Row]:
    count = len(position)
    units = position, position[:, None] + offsets(rng, (count, 8), 50, 700)
    ours, settings = (
        partial(ef.escape_arc, *units),
        (DOCTRINE.threat_range, DOCTRINE.crossfire_span),
    )
    yield against("escape arc", ours, count, "Numba", *units, *settings)
    yield against("escape arc", ours, count, "NumPy", *by_coordinate(*units), *settings)


def moves(rng: np.random.Generator, position: Floats) -> Iterator[Row]:
    count = len(position)
    heading, turret, goal = rng.uniform(-np.pi, np.pi, (3, count))
    state = position, heading, offsets(rng, count, 0, 150), *rng.uniform(-1, 1, (2, count)), 1 / 60
    ours = partial(ef.move_tank, *state, turret_heading=turret, turret_goal=goal)
    rates = TANK.top_speed, TANK.reverse_speed, TANK.acceleration, TANK.turn_rate, TANK.turret_rate
    yield against("move a tank", ours, count, "Numba", *state, turret, goal, rates)


def detection(rng: np.random.Generator, count: int) -> Row:
    level = workloads.field(2_000)
    units = level.points(count, 1), rng.uniform(-np.pi, np.pi, count), level.points(count, 2)
    settings = TANK.fov, TANK.sight_range, TANK.hearing_range
    name = f"detect, {count:,} by {count:,} on field 2,000"
    ours = partial(ef.detect, level.world(), *units)
    return against(name, ours, count**2, "Numba", *level.shape_columns(), *units, settings)


def run(quick: bool) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    points = rng.uniform(0, 4096, (20_000 if quick else 1_000_000, 2))
    for kernel in (cones, intercepts, escapes, moves):
        yield from kernel(rng, points)
    yield detection(rng, 200 if quick else 1_000)
