import os
import shutil

import pytest
from tests.library.calling import Library
from tools import c_library

SANITIZERS = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"


@pytest.fixture(scope="session")
def installed():
    """Where the library is installed. Under `make sanitize` it has the sanitizers too."""
    if not shutil.which("cmake"):
        pytest.skip("CMake is not installed")
    if "libasan" in os.environ.get("LD_PRELOAD", ""):
        flags = f"-DCMAKE_C_FLAGS=-O1 -g1 {SANITIZERS}"
        return c_library.install(
            "sanitized", "-DCMAKE_BUILD_TYPE=None", "-DENFILADE_DISPATCH=OFF", flags
        )
    # A game's own flags reach a library that it builds, and must not change the results.
    return c_library.install(
        "tested",
        "-DCMAKE_C_FLAGS=-ffast-math -funsafe-math-optimizations -march=native",
        "-DCMAKE_C_FLAGS_RELEASE=-Ofast -DNDEBUG",
    )


@pytest.fixture(scope="session")
def c(installed):
    return Library(next(installed.glob("lib/libenfilade.[sd][oy]*")))
