"""Other builds of the C library give Python's hashes and saved games: `make lib-platforms`.

It needs MinGW, Wine, qemu, Clang with wasi-libc, and node, and compiles the library for each test.
"""

import os
import re
import shutil
from pathlib import Path

import pytest
from tests.library.fights import siege, skirmish_hash
from tests.safety.example_calls import make_dogfight
from tools import cross_build
from tools.c_library import ROOT, install, install_for_webassembly, run

from enfilade import _core

PROGRAMS = ROOT / "tests" / "library" / "programs"
STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]


@pytest.fixture
def assert_agrees(tmp_path, monkeypatch):
    """Runs a build of fight.c, which continues a battle and a dogfight that Python saved."""
    monkeypatch.chdir(tmp_path)

    def check(*command, **environment):
        for sim in (siege().start(seed=3), make_dogfight(60).start(seed=3)):
            sim.step(ticks=100)
            getattr(sim, "save_game", sim.save)("begun.save")
            sim.step(ticks=10**6)
            hashes = run(*command, "begun.save", "ended.save", **environment).split()
            assert list(map(int, hashes)) == [skirmish_hash(), sim.state_hash]
            # Python would write a dogfight's scene afresh, where C only carries it.
            scene = _core.describe_fight(type(sim).load("begun.save")._state.native)[2]
            assert Path("ended.save").read_bytes() == _core.save_fight(sim._state.native, scene)

    return check


def test_the_windows_dll_under_wine(assert_agrees):
    compiler = "x86_64-w64-mingw32-gcc"
    package = install("windows", "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_C_COMPILER={compiler}")
    dll = shutil.copy(package / "bin" / "enfilade.dll", ".")
    listing = run("x86_64-w64-mingw32-objdump", "-p", dll)
    exported = listing.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    assert {line.split()[-1][:4] for line in exported.splitlines()[1:]} == {"enf_"}
    library = f"-I{package}/include", package / "lib" / "libenfilade.dll.a"
    run(compiler, *STRICT, PROGRAMS / "fight.c", *library, "-o", "fight.exe")
    assert_agrees("wine", "fight.exe", WINEPREFIX=str(package.parent / "wine"), WINEDEBUG="-all")


def link_to_binary(platform):
    """Builds fight.c against the shared library of `make binaries`, and returns both."""
    package = cross_build.build(platform)
    [library] = (path for path in package.glob("*/*") if path.suffix in (".dll", ".dylib", ".so"))
    linked = package / "lib" / "libenfilade.dll.a" if library.suffix == ".dll" else library
    compiler = cross_build.zig_tool(platform, "cc")
    run(
        compiler,
        *STRICT,
        "-O1",
        PROGRAMS / "fight.c",
        f"-I{package}/include",
        linked,
        "-o",
        "fight.exe",
    )
    return "./fight.exe", Path(shutil.copy(library, "."))


@pytest.mark.parametrize("processor", ["x86_64", "arm64"])
def test_the_binary_for_linux(assert_agrees, processor):
    program, _ = link_to_binary(f"linux-{processor}")
    machine = {"arm64": "aarch64"}.get(processor, processor)
    emulator = [f"qemu-{machine}", "-L", f"/usr/{machine}-linux-gnu"]
    assert_agrees(*emulator[: 3 * (machine != os.uname().machine)], program, LD_LIBRARY_PATH=".")


def test_the_binary_for_windows_under_wine(assert_agrees):
    program, _ = link_to_binary("windows-x86_64")
    prefix = ROOT / "build" / "libraries" / "wine"
    assert_agrees("wine", program, WINEPREFIX=str(prefix), WINEDEBUG="-all")


@pytest.mark.parametrize("platform", ["windows-arm64", "macos-x86_64", "macos-arm64"])
def test_a_program_links_to_a_binary_that_cannot_run_here(platform, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program, library = link_to_binary(platform)
    for file in (program, library):
        assert re.search(
            {"x86_64": "x86.64", "arm64": "(?i)a(rm|arch)64"}[platform.partition("-")[2]],
            run("file", file),
        )
    assert library.name.encode() in Path(program).read_bytes()


@pytest.mark.parametrize("flag", ["-O2", "-DEF_PLAIN_C"])
def test_clang_for_the_msvc_target_under_wine(assert_agrees, flag):
    """MinGW gives the headers and the run-time library, and links."""
    headers = f"-idirafter /usr/x86_64-w64-mingw32/include -include {PROGRAMS}/mingw_headers.h"
    package = install(
        f"msvc{flag}",
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_C_COMPILER=clang",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        f"-DCMAKE_C_FLAGS=--target=x86_64-pc-windows-msvc {headers} {flag}",
    )
    library = f"-I{package}/include", *package.glob("lib/*enfilade*.*")
    stack_probe = "-Wl,--defsym=__chkstk=___chkstk_ms,-u,___chkstk_ms"
    run("x86_64-w64-mingw32-gcc", PROGRAMS / "fight.c", *library, stack_probe, "-o", "fight.exe")
    assert_agrees("wine", "fight.exe", WINEPREFIX=str(package.parent / "wine"), WINEDEBUG="-all")


def test_webassembly_under_node(assert_agrees):
    package = install_for_webassembly("wasm")
    library = f"-I{package}/include", package / "lib" / "libenfilade.a"
    stack = "-Wl,--stack-first,-z,stack-size=262144"  # With it first, an overflow traps.
    run(
        "clang",
        "--target=wasm32-wasi",
        *STRICT,
        PROGRAMS / "fight.c",
        *library,
        stack,
        "-o",
        "fight.wasm",
    )
    assert_agrees("node", PROGRAMS / "run_wasi.mjs", "fight.wasm")


@pytest.mark.parametrize("how", ["add_subdirectory", "FetchContent"])
def test_a_game_that_builds_the_library_itself(assert_agrees, how):
    """With no type of build, nothing is optimised."""
    shutil.copytree(PROGRAMS, "game")
    run("cmake", "-S", "game", "-B", "built", f"-DHOW={how}", f"-DCHECKOUT={ROOT}")
    run("cmake", "--build", "built", "--parallel", 2, "--target", "fight_c")
    assert_agrees("built/fight_c")
