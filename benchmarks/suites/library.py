"""The C library.

It is built with the instructions that Python's module uses, and called through cffi. Both sides
check their input. Times are for one line of 500,000.
"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from tools import c_library

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import Row, Unavailable, race
from enfilade import _core

ffi = c_library.declarations()


def sight_lines(c: Any, obstacles: int, count: int) -> Row:
    level = workloads.field(obstacles)
    world, (start, end) = level.world(), level.segments(count)
    battle = ef.Battle(world)
    battle.add_platoon("blue", start[0], count=1)
    own = ffi.new("enf_world **")
    c.enf_fight_world(load(c, battle.brain()), own)
    ends = [ffi.from_buffer("enf_vec2[]", np.ascontiguousarray(points)) for points in (start, end)]

    def ours() -> Any:
        clear = np.empty(count, bool)
        flags = ffi.from_buffer("uint8_t[]", clear)
        c.enf_world_line_of_sight(own[0], count, *ends, c.ENF_BLOCKS_SIGHT, ffi.NULL, flags)
        return clear

    row = race(
        f"sight lines, field {obstacles:,}",
        ours,
        "Python",
        lambda: world.line_of_sight(start, end),
        agree=np.array_equal,
        count=count,
    )
    c.enf_world_destroy(own[0])
    return row


def load(c: Any, fight: ef.Brain | ef.BattleSimulation) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        fight.save(Path(folder, "fight.save"))
        saved = Path(folder, "fight.save").read_bytes()
    own = ffi.new("enf_fight **")
    c.enf_fight_load(saved, len(saved), own)
    return ffi.gc(own[0], c.enf_fight_destroy)


def run(quick: bool) -> Iterator[Row]:
    if not shutil.which("cmake"):
        raise Unavailable("CMake is not installed")
    package = c_library.install("timed", f"-DENFILADE_AVX2={_core.build_facts()[0] == 'AVX2'}")
    c = ffi.dlopen(str(next(package.glob("lib/libenfilade.[sd][oy]*"))))
    for obstacles in (200, 2000):
        yield sight_lines(c, obstacles, 20_000 if quick else 500_000)
