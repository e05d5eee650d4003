"""Times two sides in turn, and describes the result as a row of a table."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

MIN_ROUNDS = 3
MAX_ROUNDS = 25
SECONDS_FOR_A_ROW = 1.5


class Unavailable(Exception):
    """A peer or an input is not on this machine."""


@dataclass(frozen=True)
class Row:
    """One line of a table. `ratio` is above 1 where enfilade is ahead.

    A row with no peer gives just `workload` and `ours`.
    """

    workload: str
    ours: str = ""
    peer: str = ""
    theirs: str = ""
    ratio: float | None = None
    note: str = ""


def duration(seconds: float) -> str:
    """Return three significant figures and a unit."""
    for unit, scale in (("ns", 1e9), ("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds:.3g} s"


def seconds_for(
    call: Callable[[], object], clock: Callable[[], float] = time.process_time
) -> float:
    began = clock()
    call()
    return clock() - began


def best_readings(*timers: Callable[[], float]) -> list[float]:
    """Return the least seconds that each timer gives. They take turns, so noise falls on all."""
    best = [inf] * len(timers)
    spent = 0.0
    gc.collect()
    for done in range(MAX_ROUNDS):
        if done >= MIN_ROUNDS and spent >= SECONDS_FOR_A_ROW:
            break
        readings = [timer() for timer in timers]
        best = list(map(min, best, readings))
        spent += sum(readings)
    return best


def best_times(
    *calls: Callable[[], object], clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Return each call's best time in seconds."""
    return best_readings(*(partial(seconds_for, call, clock) for call in calls))


def timed_row(workload: str, ours: float, peer: str, theirs: float) -> Row:
    """Return the row for two times in seconds."""
    return Row(workload, duration(ours), peer, duration(theirs), theirs / ours)


def scaled_row(workload: str, ours: float, baseline: str, base: float) -> Row:
    """Return the row for a time that is set against a simpler job of enfilade's own."""
    return Row(workload, duration(ours), note=f"{ours / base:.3g} times {baseline}")


def race(
    workload: str,
    ours: Callable[[], Any],
    peer: str,
    theirs: Callable[[], Any],
    *,
    agree: Callable[[Any, Any], bool] | None,
    count: int = 1,
    peer_count: int | None = None,
) -> Row:
    """Check that both sides agree, which also warms them up, and then time them in turn.

    Times are shown for one of `count` queries. A slow peer may do just `peer_count` of them.
    `agree` takes both results; it is None only where the sides do not compute the same thing.
    """
    our_result, their_result = ours(), theirs()
    if agree is not None and not agree(our_result, their_result):
        raise AssertionError(f"{workload}: enfilade and {peer} disagree")
    del our_result, their_result
    our_time, their_time = best_times(ours, theirs)
    return timed_row(workload, our_time / count, peer, their_time / (peer_count or count))


def mostly_equal(ours: ArrayLike, theirs: ArrayLike, share: float = 0.995) -> bool:
    """Whether at least `share` of the answers are equal, for a peer that approximates shapes."""
    return bool(np.mean(np.equal(ours, theirs)) >= share)


def same_fields(ours: object, theirs: Sequence[ArrayLike], names: Sequence[str]) -> bool:
    """Whether the named fields of a result are close to a peer's arrays, NaN matching NaN."""
    return all(
        np.allclose(getattr(ours, name), field, rtol=1e-7, atol=1e-7, equal_nan=True)
        for name, field in zip(names, theirs, strict=True)
    )


def if_available(workload: str, measure: Callable[..., Row], *arguments: object) -> Row:
    """Return ``measure(*arguments)``, or a row that says which peer or input is missing."""
    (row,) = rows_if_available(workload, lambda: iter([measure(*arguments)]))
    return row


def rows_if_available(workload: str, rows: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    """Yield the rows, and end with one that says so if a peer or an input is missing."""
    try:
        yield from rows()
    except ModuleNotFoundError as error:
        yield Row(workload, note=f"not run: {error.name} is not installed")
    except Unavailable as error:
        yield Row(workload, note=f"not run: {error}")
