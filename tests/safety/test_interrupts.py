"""Time is the process's CPU time here, so that a busy machine changes nothing."""

import signal
import time
from functools import partial

import numpy as np
import pytest
from example_calls import ROW_WISE, assert_same, make_stage

import enfilade as ef

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timers")

ROWS = 50_000_000  # All views of one row. Few pages of the results are ever touched.
PRESSED_AFTER = 0.02


def assert_answers_ctrl_c(run):
    previous = signal.signal(signal.SIGPROF, signal.default_int_handler)
    started = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, PRESSED_AFTER)
        with pytest.raises(KeyboardInterrupt):
            run()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
    assert time.process_time() - started < 1


@pytest.mark.parametrize("call", ROW_WISE.values(), ids=ROW_WISE)
def test_ctrl_c_stops_a_long_batch_and_the_next_call_is_right(call):
    stage = make_stage(workers=2)
    expected = call(make_stage())
    endless = stage.with_arrays(lambda array: np.broadcast_to(array[0], (ROWS, *array.shape[1:])))
    assert_answers_ctrl_c(lambda: call(endless))
    assert_same(call(stage), expected)


def crowd(count):
    return np.random.default_rng(3).uniform(0, 2000, (count, 2))


# Each prepares a call that has few rows, or one, and would take many seconds.
SLOW_CALLS = {
    "many hulls": lambda s: partial(
        s.world.line_of_sight, crowd(50_000), (0, 0), hulls=ef.Hulls(crowd(100_000) + 5000, 0)
    ),
    "many threats": lambda s: partial(ef.escape_arc, crowd(5000), crowd(50_000)),
}


@pytest.mark.parametrize("prepare", SLOW_CALLS.values(), ids=SLOW_CALLS)
def test_ctrl_c_stops_a_call_whose_rows_are_slow(prepare):
    assert_answers_ctrl_c(prepare(make_stage()))
