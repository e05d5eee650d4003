"""Every compiler and processor gives the same bits: `make platforms`.

It needs clang, a cross compiler, qemu-user and MinGW, so `make test` leaves it out.
"""

import platform
import subprocess
import sysconfig
from math import inf
from pathlib import Path

import numpy as np
import pytest
from setup import GNU_FLAGS, GNU_WARNINGS
from tests.battle.staging import village_battle
from tests.safety.example_calls import FIGHTS, make_world

from enfilade._world.shapes import KINDS

ROOT = Path(__file__).parents[2]
SOURCES = sorted(ROOT.glob("csrc/**/*.c"))
# The binding, the library, and what only they use.
INTERFACES = [
    path
    for path in SOURCES
    if path.relative_to(ROOT).parts[1] in ("batch", "level", "fight", "api", "binding")
]
CORE = [path for path in SOURCES if path not in INTERFACES]
FLAGS = [*GNU_FLAGS, *GNU_WARNINGS, "-Werror", f"-I{ROOT / 'csrc'}"]

# The processor, the compiler, and the instructions that the program must report. The other tests
# compare gcc's builds for this machine with each other.
REFERENCE = (platform.machine(), "gcc -DEF_WIDTH=1", "portable")
BUILDS = [
    ("x86_64", "clang --target=x86_64-linux-gnu -mavx2", "AVX2"),
    ("aarch64", "aarch64-linux-gnu-gcc", "NEON"),
    ("aarch64", "clang --target=aarch64-linux-gnu", "NEON"),
]

SEED = 0
TIME_LIMIT = 90
# The village is the fight whose hash the tests of battles pin.
SCENARIOS = {name: make for name, (make, _) in FIGHTS.items()} | {"village": village_battle}


def world_items(world):
    yield len(world.obstacles)
    for shapes in world.obstacles:
        yield from (KINDS.index(shapes.kind), len(shapes.values), shapes.values, shapes.blocks)
        yield from (len(shapes.ring_sizes), shapes.ring_sizes)
    yield world.bounds or (-inf, -inf, inf, inf)


def fight_items(scenario):
    state = scenario._unstarted()
    setup = state.setup
    yield setup.kind.encode()
    yield list(state.counts.values())
    yield from (1, *world_items(setup.world)) if setup.world else (0,)
    yield from (state[name] for name in state.layout.fields)


@pytest.fixture(scope="module")
def fingerprint(tmp_path_factory):
    items = [*world_items(make_world()), len(SCENARIOS)]
    for name, make in SCENARIOS.items():
        items += [name.encode(), *fight_items(make(TIME_LIMIT)), SEED]
    blobs = [np.asarray(item).tobytes() for item in items]
    dump = b"".join(len(blob).to_bytes(8, "little") + blob for blob in blobs)

    def build_and_run(machine, compiler, instructions):
        program = tmp_path_factory.mktemp("fingerprint") / "fingerprint"
        sources = [*CORE, *Path(__file__).parent.glob("*.c")]
        command = [*compiler.split(), *FLAGS, *sources, "-static", "-lm", "-o", program]
        subprocess.run(command, check=True)
        emulator = [] if machine == platform.machine() else [f"qemu-{machine}", "-cpu", "max"]
        output = subprocess.check_output([*emulator, program], input=dump, timeout=600)
        hashes = dict(line.split() for line in output.decode().splitlines())
        assert hashes.pop("instructions") == instructions
        return hashes

    return build_and_run


@pytest.fixture(scope="module")
def reference(fingerprint):
    return fingerprint(*REFERENCE)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_fight_run_from_c_ends_as_it_does_from_python(reference, name):
    assert int(reference[name]) == SCENARIOS[name](TIME_LIMIT).run(seed=SEED).state_hash


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build[1])
def test_another_build_gives_the_same_bits(fingerprint, reference, build):
    assert fingerprint(*build) == reference


def test_the_library_compiles_and_links_for_windows(tmp_path):
    example = ROOT / "examples" / "ambush.c"
    program = tmp_path / "ambush.exe"
    sources = [example, *(path for path in SOURCES if path.parent.name != "binding")]
    flags = [*FLAGS, "-O1", f"-I{ROOT / 'csrc' / 'include'}"]
    command = ["x86_64-w64-mingw32-gcc", *flags, *sources, "-o", program]
    subprocess.run(command, check=True)
    assert program.read_bytes().startswith(b"MZ")


def test_clang_accepts_the_binding_and_the_library_without_a_warning():
    includes = [f"-isystem{path}" for path in (sysconfig.get_path("include"), np.get_include())]
    defines = ["-DEF_MODULE=_baseline", "-DPy_LIMITED_API=0x030B0000"]
    result = subprocess.run(["clang", "-fsyntax-only", *FLAGS, *includes, *defines, *INTERFACES])
    assert result.returncode == 0
