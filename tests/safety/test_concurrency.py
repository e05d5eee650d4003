import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from example_calls import CALLS, assert_same, each_call, make_stage

ROWS = 2500  # Enough to release the GIL and to start a second worker.
THREADS = 6


@each_call
def test_threads_that_share_a_new_world_all_get_the_answer_of_one(call):
    expected = call(make_stage(ROWS))
    stage = make_stage(ROWS, workers=2)
    together = threading.Barrier(THREADS)

    def run(_):
        together.wait()
        return call(stage)

    with ThreadPoolExecutor(THREADS) as pool:
        for result in pool.map(run, range(THREADS)):
            assert_same(result, expected)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_uses_its_parents_world_and_workers():
    stage = make_stage(ROWS, workers=2)
    expected = {name: call(stage) for name, call in CALLS.items()}

    def check():
        for name, call in CALLS.items():
            assert_same(call(stage), expected[name])

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(timeout=120)
    child.kill()
    assert child.exitcode == 0
