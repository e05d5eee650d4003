"""The C library.

It is built as `make lib` builds it, so it chooses its instructions at run time. Times are for one
row of 500,000, or of 20,000 for escape and cover, and include checking the input. Embree is asked
through whichever of its entry points is fastest for that row. A fan is 16 lines from one eye.

The rows from "without vector types" on are on field 2,000, from the program benchmarks/queries.c.
That build defines `EF_PLAIN_C`, which gives gcc or Clang the code that MSVC gets. WebAssembly runs
under node, and needs Clang, lld and wasi-libc.
"""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tools import c_library
from tools.c_library import ROOT, install, install_for_webassembly

import enfilade as ef
from benchmarks import workloads
from benchmarks.harness import (
    Row,
    Unavailable,
    best_readings,
    if_available,
    mostly_equal,
    race,
    rows_if_available,
    scaled_row,
    timed_row,
)
from benchmarks.peers import embree
from benchmarks.workloads import FIELDS, Field, Floats

ffi = c_library.declarations()
Command = tuple[object, ...]
# Each query of queries.c, with the share of the rows that it is given.
QUERIES = {"line_of_sight": 1, "raycast": 1, "contains": 1, "intercept": 1}
QUERIES |= {"plan_escape": 25, "find_cover": 25}
# It optimises from the start. With fast calls, node 20's WASI crashes once memory has grown large.
NODE_OPTIONS = "--no-liftoff", "--no-turbo-fast-api-calls"


def load(c: Any, fight: ef.Brain | ef.BattleSimulation) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        fight.save(Path(folder, "fight.save"))
        saved = Path(folder, "fight.save").read_bytes()
    own = ffi.new("enf_fight **")
    c.enf_fight_load(saved, len(saved), own)
    return ffi.gc(own[0], c.enf_fight_destroy)


def against_embree(c: Any, name: str, level: Field, start: Floats, end: Floats) -> Row:
    scene = embree.Scene(*embree.upright_quads(level.edges()))
    battle = ef.Battle(level.world())
    battle.add_platoon("blue", start[0], count=1)
    own = ffi.new("enf_world **")
    c.enf_fight_world(load(c, battle.brain()), own)
    world = ffi.gc(own[0], c.enf_world_destroy)
    ends = [ffi.from_buffer("enf_vec2[]", np.ascontiguousarray(points)) for points in (start, end)]

    def ours() -> Any:
        clear = np.empty(len(start), bool)
        flags = ffi.from_buffer("uint8_t[]", clear)
        c.enf_world_line_of_sight(world, len(start), *ends, c.ENF_BLOCKS_SIGHT, ffi.NULL, flags)
        return clear

    peer = embree.fastest(scene.line_of_sight, embree.lines(start, end))
    return race(name, ours, *peer, agree=mostly_equal, count=len(start))


def write_work(count: int) -> None:
    """Write the two files for queries.c, each named for its share of the rows."""
    level = workloads.field(2_000)
    boxes = np.column_stack([level.box_center, level.box_size, level.box_angle])
    circles = np.column_stack([level.circle_center, level.circle_radius])
    for share in set(QUERIES.values()):
        counts = len(boxes), len(circles), count // share
        parts = counts, boxes, circles, *level.segments(count // share)
        np.concatenate([np.ravel(part) for part in parts]).tofile(f"share{share}")


def link(name: str, package: Path, *compiler: str) -> str:
    library = f"-I{package}/include", package / "lib" / "libenfilade.a"
    c_library.run(*compiler, "-O2", ROOT / "benchmarks/queries.c", *library, "-lm", "-o", name)
    return f"./{name}"


def compare(query: str, count: int, *sides: tuple[Command, bool]) -> list[float]:
    """Return the seconds for a row, for each command and whether it makes a call for each row."""
    share, sums = QUERIES[query], set()

    def reading(command: Command, is_single: bool) -> float:
        rows = 1 if is_single else count // share
        seconds, total = c_library.run(*command, f"share{share}", query, rows, 3).split()
        sums.add(total)
        return float(seconds) * count * 3  # About how long it ran, which limits the rounds.

    best = best_readings(*(partial(reading, *side) for side in sides))
    if len(sums) > 1:
        raise AssertionError(f"{query}: the builds disagree")
    return [seconds / count / 3 for seconds in best]


def between_builds(name: str, ours: Command, peer: str, base: Command, count: int) -> Iterator[Row]:
    for query in ("line_of_sight", "raycast", "intercept", "find_cover"):
        own, theirs = compare(query, count, (ours, False), (base, False))
        yield timed_row(f"{name}, {query}", own, peer, theirs)


def webassembly(count: int) -> Iterator[Row]:
    if not all(map(shutil.which, ("clang", "wasm-ld", "node"))):
        raise Unavailable("Clang, lld or node is not installed")

    def build(name: str, *options: str) -> Command:
        package = install_for_webassembly(name, *options)
        program = link(name, package, "clang", "--target=wasm32-wasi", "-Wl,-z,stack-size=262144")
        return "node", *NODE_OPTIONS, ROOT / "tests/library/programs/run_wasi.mjs", program

    wide, scalar = build("wasm"), build("scalar-wasm", "-DCMAKE_C_FLAGS=-mno-simd128")
    yield from between_builds("WebAssembly", wide, "without SIMD128", scalar, count)


def run(quick: bool) -> Iterator[Row]:
    if not shutil.which("cmake"):
        raise Unavailable("CMake is not installed")
    count = 4_000 if quick else workloads.SEGMENTS
    package = c_library.install_plain() if quick else install("default")
    c = ffi.dlopen(str(next(package.glob("lib/libenfilade.[sd][oy]*"))))
    kinds: dict[str, Callable[..., Any]] = {"sight lines": Field.segments, "fans": Field.fans}
    for kind, make_lines in kinds.items():
        for name, make in FIELDS.items():
            row, level = f"{kind}, {name}", make()
            yield if_available(row, against_embree, c, row, level, *make_lines(level, count))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_work(count)
        default = (link("default", package, "cc"),)
        if not quick:  # These compile the library three more times.
            plain = (link("plain", install("plain-timed", "-DCMAKE_C_FLAGS=-DEF_PLAIN_C"), "cc"),)
            yield from between_builds("without vector types", plain, "the default", default, count)
            yield from rows_if_available("WebAssembly", partial(webassembly, count))
        for query in QUERIES:
            single, row = compare(query, count, (default, True), (default, False))
            yield scaled_row(f"one call of {query}", single, "its row in a batch", row)
