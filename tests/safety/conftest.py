import ctypes
import gc
import platform
import sys
from pathlib import Path

import pytest

from enfilade import _core


class Spy:
    """The counters of allocation_spy.c."""

    def __init__(self, library):
        self.live_blocks = ctypes.c_long.in_dll(library, "live_blocks")
        self.granted_bytes = ctypes.c_long.in_dll(library, "granted_bytes")
        self.until_failure = ctypes.c_long.in_dll(library, "until_failure")

    def count_live_blocks(self):
        gc.collect()
        return self.live_blocks.value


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
