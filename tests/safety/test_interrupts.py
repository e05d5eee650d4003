"""Time is the process's CPU time here, so that a busy machine changes nothing."""

import signal
import time
from functools import partial

import numpy as np
import pytest
from tests.safety.example_calls import (
    BATCH_CALLS,
    FIGHTS,
    assert_same,
    make_endless_fight,
    make_world,
    with_arrays,
)

import enfilade as ef

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="no interval timers")

ROWS = 20_000_000  # All views of one row. Few pages of the results are ever touched.


def assert_answers_ctrl_c(run, pressed_after):
    previous = signal.signal(signal.SIGPROF, signal.default_int_handler)
    started = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, pressed_after)
        with pytest.raises(KeyboardInterrupt):
            run()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
    assert time.process_time() - started < pressed_after + 1


# AddressSanitizer takes seconds to allocate the 9 GB result of cover_candidates.
LONG_BATCHES = [
    pytest.param(call, id=name, marks=pytest.mark.unsanitized if name == "cover_candidates" else ())
    for name, call in BATCH_CALLS.items()
]


@pytest.mark.parametrize("call", LONG_BATCHES)
def test_ctrl_c_stops_a_long_batch_and_the_next_call_is_right(call):
    arguments = call.draw(5)
    expected = call.run(**arguments)
    endless = with_arrays(arguments, lambda rows: np.broadcast_to(rows[0], (ROWS, *rows.shape[1:])))
    assert_answers_ctrl_c(partial(call.run, **endless, workers=2), pressed_after=0.005)
    assert_same(call.run(**arguments, workers=2), expected)


def crowd(count, dimensions=2):
    return np.random.default_rng(3).uniform(0, 1000, (count, dimensions))


PILE = ef.Hulls(crowd(100_000) / 100, 0)  # All hold (0, 0), so a line to there must try each.

# Each prepares a call that has few rows, or one, and would take many seconds.
SLOW_CALLS = {
    "many hulls": lambda world: partial(world.line_of_sight, crowd(50_000), (0, 0), hulls=PILE),
    "many threats": lambda world: partial(ef.escape_arc, crowd(5000), crowd(50_000)),
    "detect": lambda world: partial(ef.detect, world, crowd(20_000), 0, crowd(20_000)),
    "cover from many": lambda world: partial(ef.find_cover, world, crowd(500), crowd(50_000)),
    "many spots": lambda world: partial(
        ef.find_cover, world, (5, 5), crowd(2000), candidates=crowd(500_000)
    ),
    "hiding a disc from many": lambda world: partial(
        ef.explain_cover, world, crowd(500), crowd(50_000), escape_heading=0, hide_radius=9
    ),
    "firing among many": lambda world: partial(
        ef.find_firing_position, world, crowd(500), (-20, -20), threats=crowd(50_000)
    ),
    "many to assign": lambda world: partial(ef.assign_targets, crowd(60_000), crowd(60_000)),
    "path map": lambda world: partial(
        ef.World(ef.circles(crowd(100_000) * 100, 20)).find_path, (0, 0), (9e4, 9e4), radius=9
    ),
    "exposure": lambda world: partial(world.exposure, crowd(20_000), crowd(20_000)),
    "exposure among hulls": lambda world: partial(
        ef.World().exposure, crowd(20_000), (0, 0), hulls=PILE
    ),
    "visibility polygon": lambda world: partial(
        ef.World(ef.circles(crowd(50_000) * 30, 5)).visibility_polygon,
        (0, 0),
        max_range=1e6,
        tolerance=1e-9,
    ),
    "crowded crescents": lambda world: partial(
        ef.flank_crescent, crowd(14), (-600, 0), (0, 5), 500, standoff=0
    ),
    "hedgehog in gravel": lambda world: partial(
        ef.hedgehog,
        ef.World(
            ef.circles(crowd(30_000) * (0.6, 0.03) + (-300, 30), 0.5), bounds=(-200, -30, 300, 90)
        ),
        np.zeros((10, 2)),
        0,
        [(0, 500)],
        gap=0.1,
    ),
    "recorded fight": lambda world: make_endless_fight().run,
    "many rocks": lambda world: partial(
        ef.orbit_pilot,
        crowd(20_000, 3),
        (0, 0, 0, 1),
        (0, 0, 0),
        0,
        0.1,
        rocks=crowd(500_000, 3),
        rock_half_extents=(5, 5, 5),
    ),
}


each_slow_call = pytest.mark.parametrize("prepare", SLOW_CALLS.values(), ids=SLOW_CALLS)


@each_slow_call
def test_ctrl_c_stops_a_call_whose_rows_are_slow(prepare):
    assert_answers_ctrl_c(prepare(make_world()), pressed_after=0.15)


@each_slow_call
def test_a_call_that_ctrl_c_stops_frees_all_that_it_took(spy, prepare):
    before = spy.count_live_blocks()
    assert_answers_ctrl_c(prepare(make_world()), pressed_after=0.15)
    assert spy.count_live_blocks() == before


@pytest.mark.parametrize("name", FIGHTS)
def test_ctrl_c_stops_many_fights(name):
    scenario = FIGHTS[name][0](180)
    assert_answers_ctrl_c(partial(scenario.run_many, range(50_000), workers=2), pressed_after=0.3)


def test_ctrl_c_stops_one_long_fight_which_can_then_go_on():
    simulation = make_endless_fight().start()
    assert_answers_ctrl_c(partial(simulation.step, ticks=10**7), pressed_after=0.05)
    tick = simulation.tick
    simulation.step()
    assert simulation.tick == tick + 1
