import ctypes
import gc
import itertools
import platform
import sys
from pathlib import Path

import numpy as np
import pytest
from tests.safety.example_calls import CALLS, MANY_ROWS, assert_same, each_call

import enfilade as ef
from enfilade import _core


class Spy:
    def __init__(self, library):
        self.live_blocks = ctypes.c_long.in_dll(library, "live_blocks")
        self.until_failure = ctypes.c_long.in_dll(library, "until_failure")

    def count_live_blocks(self):
        gc.collect()
        return self.live_blocks.value

    def fail_each_allocation(self, call, workers):
        """Returns how many there were."""
        rows = MANY_ROWS if workers > 1 else 5
        expected = call.run(**call.draw(rows), workers=1)
        for failing in itertools.count(1):
            arguments = call.draw(rows)
            self.until_failure.value = failing
            try:
                result = call.run(**arguments, workers=workers)
            except MemoryError:
                assert self.until_failure.value <= 0
            else:
                assert self.until_failure.value > 0, f"allocation {failing} failed unreported"
                break
            finally:
                self.until_failure.value = 0
        assert_same(result, expected)
        return failing - 1


@pytest.fixture(scope="module")
def spy(compile_c):
    if platform.libc_ver()[0] != "glibc" or sys.maxsize < 2**32:
        pytest.skip("the allocation spy needs 64-bit glibc")
    library = ctypes.CDLL(
        compile_c(Path(__file__).with_name("allocation_spy.c"), "-shared", "-fPIC")
    )
    core = ctypes.c_void_p(ctypes.CDLL(sys.modules[f"enfilade._{_core.BUILD}"].__file__)._handle)
    gc.collect()
    gc.freeze()  # Collections are then quick.
    assert library.set_spying(core, True) >= 4
    yield Spy(library)
    library.set_spying(core, False)
    gc.unfreeze()


def test_the_spy_sees_a_world_come_and_go(spy):
    before = spy.count_live_blocks()
    world = ef.World(ef.circles((0, 0), 1))
    assert spy.count_live_blocks() > before
    del world
    assert spy.count_live_blocks() == before
    assert spy.fail_each_allocation(CALLS["World"], workers=1) > 5


@each_call
@pytest.mark.parametrize("workers", [1, 2])
def test_each_failed_allocation_raises_memory_error_and_leaks_nothing(spy, call, workers):
    call.run(**call.draw(1), workers=1)  # A world that the calls share keeps what it caches.
    before = spy.count_live_blocks()
    spy.fail_each_allocation(call, workers)
    assert spy.count_live_blocks() == before


def test_a_result_too_large_for_any_machine_raises_memory_error():
    with pytest.raises(MemoryError):
        ef.wrap_angle(np.broadcast_to(0.0, 2**55))
