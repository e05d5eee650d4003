import itertools

import numpy as np
import pytest
from tests.safety.example_calls import CALLS, MANY_ROWS, assert_same, each_call

import enfilade as ef


def fail_each_allocation(spy, call, workers):
    """Returns how many there were."""
    rows = MANY_ROWS if workers > 1 else 5
    expected = call.run(**call.draw(rows), workers=1)
    for failing in itertools.count(1):
        arguments = call.draw(rows)
        spy.until_failure.value = failing
        try:
            result = call.run(**arguments, workers=workers)
        except MemoryError:
            assert spy.until_failure.value <= 0
        else:
            assert spy.until_failure.value > 0, f"allocation {failing} failed unreported"
            break
        finally:
            spy.until_failure.value = 0
    assert_same(result, expected)
    return failing - 1


def test_the_spy_sees_a_world_come_and_go(spy):
    before = spy.count_live_blocks()
    world = ef.World(ef.circles((0, 0), 1))
    assert spy.count_live_blocks() > before
    del world
    assert spy.count_live_blocks() == before
    assert fail_each_allocation(spy, CALLS["World"], workers=1) > 5


@each_call
@pytest.mark.parametrize("workers", [1, 2])
def test_each_failed_allocation_raises_memory_error_and_leaks_nothing(spy, call, workers):
    call.run(**call.draw(1), workers=1)  # A world that the calls share keeps what it caches.
    before = spy.count_live_blocks()
    fail_each_allocation(spy, call, workers)
    assert spy.count_live_blocks() == before


def test_a_result_too_large_for_any_machine_raises_memory_error():
    with pytest.raises(MemoryError):
        ef.wrap_angle(np.broadcast_to(0.0, 2**55))
