import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

import pytest
from tests.safety.example_calls import CALLS, MANY_ROWS, assert_same, each_call, make_endless_fight

THREADS = 6


@each_call
def test_threads_that_share_a_world_all_get_the_answer_of_one(call):
    expected = call.run(**call.draw(MANY_ROWS), workers=1)
    arguments = call.draw(MANY_ROWS)
    together = threading.Barrier(THREADS)

    def run(_):
        together.wait()
        return call.run(**arguments, workers=2)

    with ThreadPoolExecutor(THREADS) as pool:
        for result in pool.map(run, range(THREADS)):
            assert_same(result, expected)


def test_a_simulation_that_one_thread_steps_refuses_another_and_is_unharmed():
    simulation, alone = make_endless_fight().start(), make_endless_fight().start()
    refusals = []
    with ThreadPoolExecutor(1) as pool:
        for _ in range(10):  # On a busy machine a step may end before this thread's turn.
            stepping = pool.submit(simulation.step, ticks=2000)
            while not refusals and wait([stepping], timeout=0.001).not_done:
                try:
                    simulation.copy()
                except RuntimeError as error:
                    refusals.append(str(error))
            stepping.result()
            if refusals:
                break
    assert "give each thread its own copy" in "".join(refusals)
    alone.step(ticks=simulation.tick)
    assert simulation.state_hash == alone.state_hash


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_uses_its_parents_world_and_workers():
    runs = [partial(call.run, **call.draw(MANY_ROWS), workers=2) for call in CALLS.values()]
    answers = [run() for run in runs]

    def check():
        for run, answer in zip(runs, answers, strict=True):
            assert_same(run(), answer)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(timeout=120)
    child.kill()
    assert child.exitcode == 0
