"""Builds the C library and binds it from its header, for the tests and the benchmarks."""

import fcntl
import os
import re
import subprocess
from pathlib import Path

import cffi

ROOT = Path(__file__).parents[1]
HEADER = ROOT / "csrc" / "include" / "enfilade.h"


def run(*command: object, **options: str) -> str:
    """Returns what it prints. The options are added to its environment."""
    # A sanitizer that is preloaded for Python would slow the compilers down.
    environment = {k: v for k, v in os.environ.items() if k != "LD_PRELOAD"} | options
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def install(name: str, *options: str) -> Path:
    """Returns where it is installed. Later calls with this name compile only what has changed."""
    folder = ROOT / "build" / "libraries" / name
    folder.mkdir(parents=True, exist_ok=True)
    options += ("-DENFILADE_WERROR=ON", "-DCMAKE_INSTALL_LIBDIR=lib")
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Test workers share one build.
        run("cmake", "-S", ROOT / "csrc", "-B", folder, *options)
        run("cmake", "--build", folder, "--parallel", os.cpu_count())
        run("cmake", "--install", folder, "--prefix", folder / "installed")
    return folder / "installed"


def install_plain() -> Path:
    """The default library as MSVC would see it, without GNU's extensions. It is not optimised."""
    # Without optimising, gcc cannot tell that an array is filled before it is passed on.
    flags = "-DEF_PLAIN_C -Wno-maybe-uninitialized -Wno-unknown-warning-option"
    return install("plain", "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_C_FLAGS={flags}")


def install_for_webassembly(name: str, *options: str) -> Path:
    compiler = "-DCMAKE_C_COMPILER=clang", "-DCMAKE_C_COMPILER_TARGET=wasm32-wasi"
    return install(name, "-DCMAKE_SYSTEM_NAME=Generic", *compiler, *options)


def declarations() -> cffi.FFI:
    text = re.sub(r"(?s)#ifdef __cplusplus.*?#endif", "", HEADER.read_text("utf-8"))
    ffi = cffi.FFI()
    ffi.cdef(re.sub(r"(?m)^#.*|ENF_API", "", text))
    return ffi
