"""Memory beyond the result.

Each call runs at 10,000 rows and at 4,000,000. The figure is how far the process's resident memory
peaks above the result's own size, so it counts C's allocations as well as NumPy's. It counts as
constant if it grows by less than 1 MiB, which is a quarter of a byte for each row.
"""

import ctypes
import re
from collections.abc import Callable, Iterator
from math import isqrt
from pathlib import Path

import numpy as np

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, Unavailable
from benchmarks.suites.kernels import arrays_of

PROCESS = Path("/proc/self")
PR_SET_THP_DISABLE = 41
ALLOWED_GROWTH = 2**20


def peak_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", (PROCESS / "status").read_text())[0])


def bytes_beyond_result(call: Callable[[], object]) -> int:
    libc = ctypes.CDLL(None)
    call()  # So that its code is resident.
    libc.malloc_trim(0)  # Or memory that was freed would be reused unseen.
    libc.prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0)  # Huge pages would round the figure to 2 MiB.
    (PROCESS / "clear_refs").write_text("5")  # Resets the peak.
    before = peak_bytes()
    result = call()
    grown = peak_bytes() - before
    libc.prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0)
    return max(grown - sum(array.nbytes for array in arrays_of(result)), 0)


def calls(rows: int) -> dict[str, Callable[[], object]]:
    level = workloads.field(2_000)
    world, (start, end), side = level.world(), level.segments(rows), isqrt(rows)
    swapped = np.asfortranarray(end)
    narrow, hulls = (start.astype("f4"), end.astype("f4")), level.hulls(1000)
    return {
        "line of sight": lambda: world.line_of_sight(start, end),
        "line of sight, strided input": lambda: world.line_of_sight(start[::-1], swapped),
        "line of sight, float32": lambda: world.line_of_sight(*narrow),
        "line of sight, 1,000 hulls": lambda: world.line_of_sight(start, end, hulls=hulls),
        "raycast": lambda: world.raycast(start, end, against=ef.Blocks.SHOTS),
        "cone, (n, 1) by (n,)": lambda: ef.in_cone(start[:side, None], 0.0, end[:side]),
        "detect, n by n": lambda: ef.detect(world, start[:side], start[:side, 0], end[:side]),
        "intercept, one shooter": lambda: ef.intercept((0, 0), end, (0, 150)),
        "escape arc, shared threats": lambda: ef.escape_arc(start, end[:8]),
    }


def run(quick: bool) -> Iterator[Row]:
    if not (PROCESS / "clear_refs").exists() or not hasattr(ctypes.CDLL(None), "malloc_trim"):
        raise Unavailable("this needs Linux with the GNU C library")
    small, large = calls(10_000), calls(250_000 if quick else 4_000_000)
    for name in small:
        few, many = bytes_beyond_result(small[name]), bytes_beyond_result(large[name])
        verdict = "constant" if many - few < ALLOWED_GROWTH else "grows"
        yield Row(name, f"{few // 1024:,} KiB, then {many // 1024:,} KiB", note=verdict)
