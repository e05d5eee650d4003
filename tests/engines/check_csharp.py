"""The C# declarations and example, under Mono: `make engines`.

With ENFILADE_DOTNET set to a `dotnet` program, they are built and run by that instead.
"""

import math
import os
import re
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest
from tests.library.calling import ffi
from tests.library.fights import siege
from tools.c_library import HEADER, ROOT, run

import enfilade as ef
from enfilade import _core

EXAMPLE = ROOT / "examples" / "csharp"
RUNTIME_NAMES = {
    "char": "Byte",
    "uint8_t": "Byte",
    "int32_t": "Int32",
    "uint32_t": "UInt32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "size_t": "UIntPtr",
    "double": "Double",
    "void": "Void",
}


@pytest.fixture
def run_csharp(installed, tmp_path, monkeypatch):
    """Compiles a program with the declarations, and returns the lines that it prints."""
    monkeypatch.chdir(tmp_path)

    def compile_and_run(source, *arguments):
        sources = [shutil.copy(path, ".") for path in (source, EXAMPLE / "Enfilade.cs")]
        if dotnet := os.environ.get("ENFILADE_DOTNET"):
            shutil.copy(EXAMPLE / "Game.csproj", ".")
            run(dotnet, "build", "--output", "out", "-warnaserror", "--disable-build-servers")
            program = dotnet, "out/Game.dll"
        else:
            run("mcs", "-unsafe", "-warnaserror", "-out:Game.exe", *sources)
            program = "mono", "Game.exe"
        return run(*program, *arguments, LD_LIBRARY_PATH=str(installed / "lib")).splitlines()

    return compile_and_run


def runtime_name(type):
    if type.kind == "function":
        return "enf_allocator"
    return re.sub(r"\w+", lambda word: RUNTIME_NAMES.get(word[0], word[0]), type.cname).replace(
        " ", ""
    )


def described_by_c(installed, compile_c):
    """The C compiler gives each offset and constant, and cffi's parser each type."""
    prints = [
        f'printf("{struct}.{name} {runtime_name(field.type)} at %zu of %zu\\n", '
        f"offsetof({struct}, {name}), sizeof({struct}));"
        for struct in ffi.list_types()[1]
        for name, field in ffi.typeof(f"struct {struct}").fields or []
    ]
    library = ffi.dlopen(str(installed / "lib" / "libenfilade.so"))
    names = [*dir(library), "ENF_VERSION_NUMBER"]
    prints += [f'printf("{name} = %d\\n", {name});' for name in names if name.isupper()]
    body = "\n".join(prints)
    Path("layout.c").write_text(f'#include <stdio.h>\n#include "{HEADER}"\nint main() {{{body}}}')
    lines = run(compile_c("layout.c")).splitlines()
    for name in filter(str.islower, names):
        type = ffi.typeof(getattr(library, name))
        parameters = ", ".join(map(runtime_name, type.args))
        lines.append(f"{runtime_name(type.result)} {name}({parameters})")
    return lines


def test_the_declarations_are_those_of_c_and_get_pythons_hash(run_csharp, installed, compile_c):
    sim = siege().start(seed=4)
    sim.save("siege.save")
    *lines, digest = run_csharp(Path(__file__).with_name("Describe.cs"), "siege.save")
    assert len(lines) > 500
    assert sorted(lines) == sorted(described_by_c(installed, compile_c))
    sim.report_noise((1500, 100), 900)
    sim.step(ticks=10**6)
    assert int(digest) == sim.state_hash != siege().run(seed=4).state_hash


def play_as_the_example(brain, dt=1 / 60):
    """The same loop in Python. Returns the tanks' health."""
    tank, world, shells = ef.Tank(), brain.world, []
    now = ef.TankMotion(brain.position, brain.heading, 0 * brain.position, brain.turret_heading)
    health, hit_from = np.full((2, len(now.heading)), [[tank.health], [np.nan]])
    for _ in range(60 * 60):
        told = {"turret_heading": now.turret_heading, "velocity": now.velocity, "health": health}
        controls = brain.think(dt, ef.Units(now.position, now.heading, hit_from=hit_from, **told))
        hit_from[:] = np.nan
        for shooter in np.flatnonzero(controls.fire):
            at, aim = now.position[shooter], controls.turret_heading[shooter]
            way = np.array([math.cos(aim), math.sin(aim)])
            wall = world.raycast(at, at + way * tank.gun_range, against=ef.Blocks.SHOTS)
            reach = tank.gun_range * min(wall.fraction, 1)
            shells.append((at, way, reach, shooter, controls.aim_high[shooter]))
        now = ef.move_tank(
            *(now.position, now.heading, now.velocity, controls.throttle, controls.steer, dt),
            turret_heading=now.turret_heading,
            turret_goal=controls.turret_heading,
            world=world,
        )
        stride = tank.shell_speed * dt
        for i in reversed(range(len(shells))):
            at, way, reach, shooter, is_high = shells[i]
            line = at + way * (-stride / 2), at + way * min(stride, reach)
            strike = ef.shell_strike(
                *line, now.position, now.heading, aim_high=is_high, world=world
            )
            struck = [k for k in np.flatnonzero(strike.kind) if k != shooter and health[k] > 0]
            for victim in struck[:1]:
                health[victim] -= strike.damage[victim]
                hit_from[victim] = math.atan2(-way[1], -way[0])
            shells[i] = line[1], way, reach - stride, shooter, is_high
            if struck or reach <= stride:
                shells[i] = shells[-1]
                shells.pop()
    return health


def test_the_example_allocates_nothing_and_gets_the_hash_of_the_same_loop_in_python(run_csharp):
    runpy.run_path(str(ROOT / "examples" / "love" / "export.py"))
    brain = ef.Brain.load("village.save")
    left = (play_as_the_example(brain) > 0).sum()
    assert left < 6
    assert run_csharp(EXAMPLE / "Game.cs", "village.save") == [
        "bytes allocated: 0",
        f"tanks left: {left}",
        f"hash: {_core.state_hash(brain._state.native)}",
    ]
