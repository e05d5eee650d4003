"""Both builds come out right with a user's own flags, and with the compilers of Windows."""

import re
import shutil
import sys

import pytest
from tools.c_library import ROOT, run

pytestmark = pytest.mark.unsanitized

PROBE = """
__attribute__((visibility("default"))) int keeps_to_ieee(double nan, double large) {
    return nan != nan && (1 + large) - large == 0;
}
"""
BUILD_PROBE = """
from setup import BuildVariants
from setuptools import Extension, setup
setup(
    script_args=["build_ext", "--inplace"],
    ext_modules=[Extension("probe", ["probe.c"])],
    cmdclass={"build_ext": BuildVariants},
)
"""


def after_loading(library, expression):
    """A library that is linked with fast-math changes its whole process, so this starts one."""
    program = f"from ctypes import *; import sys; c = CDLL(sys.argv[1]); print({expression})"
    return run(sys.executable, "-c", program, library).strip()


def keeps_subnormals(library):
    return after_loading(library, "sys.float_info.min / 2 * 2 == sys.float_info.min") == "True"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "flags", ["-ffast-math", "-O2 -Ofast", "-ffinite-math-only", "-funsafe-math-optimizations"]
)
def test_setup_undoes_a_users_fast_math(compiler, flags, tmp_path, monkeypatch):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "probe.c").write_text(PROBE)
    environment = {"CC": compiler, "CFLAGS": flags, "LDFLAGS": flags, "PYTHONPATH": str(ROOT)}
    # Clang remarks that the user's flag is overridden, which is no error in a user's build.
    run(sys.executable, "-c", BUILD_PROBE, ENFILADE_WERROR="", **environment)
    (probe,) = tmp_path.glob("probe*.so")
    assert after_loading(probe, "c.keeps_to_ieee(c_double(float('nan')), c_double(1e30))") == "1"
    assert keeps_subnormals(probe)


def test_a_library_built_with_fast_math_leaves_its_process_alone(installed):
    assert keeps_subnormals(installed / "lib" / "libenfilade.so")


def windows_commands(folder, compiler, target, *options, **environment):
    """What Ninja would run. Listing that needs no Windows SDK."""
    if not all(map(shutil.which, ("cmake", "ninja", compiler))):
        pytest.skip(f"CMake, Ninja or {compiler} is not installed")
    options += (
        "-DCMAKE_SYSTEM_NAME=Windows",
        f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_COMPILER_TARGET={target}",
        "-DCMAKE_RC_COMPILER=true",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
    )
    run("cmake", "-G", "Ninja", "-S", ROOT / "csrc", "-B", folder, *options, **environment)
    return run("ninja", "-C", folder, "-t", "commands")


def test_clang_for_msvc_optimises_and_gives_each_library_its_own_name(tmp_path):
    commands = windows_commands(tmp_path, "clang", "x86_64-pc-windows-msvc")
    assert {"-O3" in line for line in commands.splitlines() if " -c " in line} == {True}
    assert set(re.findall(r"enfilade\w*\.lib", commands)) == {"enfilade.lib", "enfilade_static.lib"}


@pytest.mark.parametrize(
    ("options", "environment"),
    [(["-DCMAKE_BUILD_TYPE=Debug"], {}), ([], {"CMAKE_BUILD_TYPE": "Debug"})],
)
def test_a_debug_build_is_made_when_asked_for(tmp_path, options, environment):
    commands = windows_commands(
        tmp_path, "clang", "x86_64-pc-windows-msvc", *options, **environment
    )
    assert {"-O0" in line for line in commands.splitlines() if " -c " in line} == {True}


@pytest.mark.parametrize("compiler", ["x86_64-w64-mingw32-gcc", "clang"])
def test_only_gcc_links_its_runtime_into_the_dll(tmp_path, compiler):
    """`zig cc` is a Clang for MinGW, and makes no DLL if it is given -static."""
    commands = windows_commands(tmp_path, compiler, "x86_64-w64-mingw32")
    (link,) = (line for line in commands.splitlines() if "-o enfilade.dll " in line)
    assert ("-static" in link.split()) == compiler.endswith("gcc")
