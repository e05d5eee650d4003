import contextlib
import gc
import sys

import numpy as np
import pytest
from tests.core.batch_calls import HULLS, WORLD
from tests.safety.example_calls import BATCH_CALLS, each_call, with_arrays

REPEATS = 20
SHARED = [None, True, False, np.True_, np.False_, WORLD, WORLD._native, HULLS._packed]
SHARED += map(np.dtype, ["f4", "?", "i8", "i1", "u1", "u8"])
# Python's cache of attribute look-ups holds on to thousands of names.
forget_lookups = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def with_last(value):
    def spoil(array):
        spoilt = array.copy()
        spoilt.flat[-1] = value
        return spoilt

    return spoil


# Each takes another way out of the core: refused when read, when broadcast, or when checked.
INPUTS = {
    "good": lambda array: array,
    "float32": lambda array: array.astype(np.float32),
    "absent": with_last(np.nan),
    "infinite": with_last(np.inf),
    "text": lambda array: array.astype(str),
    "misshapen": lambda array: np.stack([array[: array.ndim + 1]] * 7, axis=-1),
}


@pytest.fixture(scope="module", autouse=True)
def _quick_collections():
    gc.collect()
    gc.freeze()
    yield
    gc.unfreeze()


def drift(run, watched):
    """The most by which a reference count, or the number of objects, changes for each run."""

    def counts_after(repeats):
        for _ in range(repeats):
            run()
        gc.collect()
        forget_lookups()
        return np.array([sys.getallocatedblocks(), *map(sys.getrefcount, watched)])

    # Caches take a while to fill, and only a leak goes on for ever.
    before, least = counts_after(2), np.inf
    for _ in range(6):
        after = counts_after(REPEATS)
        least = min(least, abs(after - before).max() / REPEATS)
        if least < 0.5:
            break
        before = after
    return least


def test_the_measure_sees_a_leaked_reference():
    kept, item = [], object()
    assert drift(lambda: kept.append(item), [item]) >= 1


@each_call
def test_no_call_leaks_or_steals_a_reference_whatever_its_input(call):
    good = call.draw(3)
    # NumPy 2.4's own `zeros` leaks a reference to float64, so watch it only where just C runs.
    shared = [*SHARED, np.dtype("f8")] if call in BATCH_CALLS.values() else SHARED
    for name, change in INPUTS.items():
        arguments = with_arrays(good, change)

        def run(arguments=arguments, name=name):
            with contextlib.suppress(*(() if name == "good" else (ValueError, TypeError))):
                call.run(**arguments, workers=1)

        assert drift(run, [*arguments.values(), *shared]) < 0.5, name
