"""Builds the C core, once for each instruction set.

ENFILADE_WERROR=1 makes warnings errors. ENFILADE_PORTABLE=1 adds the build without SIMD, so that
tests can compare it with the others.
"""

import copy
import os
import sysconfig
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# The C library's own files are built by csrc/CMakeLists.txt, which must have the same flags.
FILES = sorted(path for path in Path("csrc").rglob("*") if path.parts[1] not in ("api", "include"))
SOURCES = [path.as_posix() for path in FILES if path.suffix == ".c"]
HEADERS = [path.as_posix() for path in FILES if path.suffix == ".h"]

# These come after the user's own flags. Fast-math would lose NaN, which marks an absent unit. A
# fused multiply-add rounds once, which would change results from one machine to the next.
EXACT_MATH = ["-fno-fast-math", "-ffp-contract=off", "-fno-math-errno"]
GNU_FLAGS = ["-std=c11", "-O3", "-fvisibility=hidden", *EXACT_MATH]
# Linking with fast-math or -Ofast adds code that flushes subnormals in the whole process.
GNU_LINK_FLAGS = ["-O3", "-fno-fast-math", "-fno-unsafe-math-optimizations"]
# GCC 12 fuses the products of a rotation all the same, given a target such as -march=native.
NO_FMA = ["-mno-fma", "-mno-fma4", "-mno-avx512f"]
GNU_WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Wno-missing-field-initializers"]
# Without the definition, NAN is no constant in the Windows SDK 10.0.26100.
MSVC_FLAGS = ["/std:c11", "/O2", "/fp:precise", "/utf-8", "/D_UCRT_NOISY_NAN"]
# MinGW's gcc misaligns AVX registers on the stack, so its assembler makes their moves unaligned.
AVX2_FLAGS = {"msvc": ["/arch:AVX2"], "mingw32": ["-mavx2", "-Wa,-muse-unaligned-vector-move"]}

HAS_LIMITED_API = not sysconfig.get_config_var("Py_GIL_DISABLED")
OLDEST_MACOS = (10, 15)  # The first with timespec_get.


def variant(name: str, *flags: str) -> Extension:
    limits = [("Py_LIMITED_API", "0x030B0000")] if HAS_LIMITED_API else []
    return Extension(
        f"enfilade.{name}",
        SOURCES,
        depends=HEADERS,
        include_dirs=["csrc", numpy.get_include()],
        define_macros=[("EF_MODULE", name), *limits],
        extra_compile_args=list(flags),
        py_limited_api=HAS_LIMITED_API,
    )


def variants() -> list[Extension]:
    chosen = [variant("_baseline")]
    if sysconfig.get_platform().endswith(("x86_64", "win-amd64")):
        chosen.append(variant("_avx2"))
    if os.environ.get("ENFILADE_PORTABLE"):
        chosen.append(variant("_portable", "-DEF_WIDTH=1"))
    return chosen


class BuildVariants(build_ext):
    """Builds the variants side by side, with the flags of the compiler at hand."""

    def build_extensions(self) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        flags = MSVC_FLAGS if is_msvc else GNU_FLAGS + GNU_WARNINGS
        if not is_msvc and "CFLAGS" not in os.environ:
            flags = [*flags, "-g0"]  # Python's own -g makes the build a third slower.
        levels = [flag for flag in os.environ.get("CFLAGS", "").split() if flag.startswith("-O")]
        if levels and levels[-1] != "-Ofast":
            flags = [flag for flag in flags if flag != "-O3"]
        if sysconfig.get_platform() == "linux-x86_64":
            flags = flags + NO_FMA
        if os.environ.get("ENFILADE_WERROR"):
            flags = [*flags, "/WX" if is_msvc else "-Werror"]
        for extension in self.extensions:
            if extension.name == "enfilade._avx2":
                extension.extra_compile_args = AVX2_FLAGS.get(
                    self.compiler.compiler_type, ["-mavx2"]
                )
            extension.extra_compile_args = flags + extension.extra_compile_args
            extension.extra_link_args = [] if is_msvc else GNU_LINK_FLAGS
        # The MSVC driver sets itself up on first use, which is not safe from two threads.
        self.parallel = None if is_msvc else len(self.extensions)
        super().build_extensions()

    def build_extension(self, extension: Extension) -> None:
        # The variants share their sources, so each needs an object folder of its own.
        builder = copy.copy(self)
        builder.build_temp = str(Path(self.build_temp, extension.name))
        build_ext.build_extension(builder, extension)


def raise_macos_target() -> None:
    """Only a Python for macOS has a target. The compiler and the wheel's tag both follow it."""
    name = "MACOSX_DEPLOYMENT_TARGET"
    target = os.environ.get(name) or sysconfig.get_config_var(name)
    if target and tuple(map(int, str(target).split("."))) < OLDEST_MACOS:
        os.environ[name] = ".".join(map(str, OLDEST_MACOS))


if __name__ == "__main__":
    raise_macos_target()
    setup(
        ext_modules=variants(),
        cmdclass={"build_ext": BuildVariants},
        options={"bdist_wheel": {"py_limited_api": "cp311"}} if HAS_LIMITED_API else {},
    )
