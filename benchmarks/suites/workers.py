"""Two workers.

This table is in wall time, so it needs two idle cores.
"""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import workloads
from benchmarks.harness import Row, Unavailable, best_times, timed_row
from enfilade import _core


def run(quick: bool) -> Iterator[Row]:
    if _core.count_threads(-1) < 2:
        raise Unavailable("this machine has one core")
    count = 20_000 if quick else workloads.SEGMENTS
    level = workloads.field(2_000)
    sight = partial(level.world().line_of_sight, *level.segments(count))
    if not np.array_equal(sight(workers=2), sight()):
        raise AssertionError("two workers and one disagree")
    two, one = best_times(partial(sight, workers=2), sight, clock=time.perf_counter)
    yield timed_row("line of sight, field 2,000", two / count, "one worker", one / count)
