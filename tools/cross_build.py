"""Builds the C library for other systems with Zig's C compiler: `make binaries`.

Each platform gets a folder in build/binaries, laid out as `make lib` installs. Name some platforms
to build only those.
"""

import shlex
import shutil
import sys
from pathlib import Path

from tools.c_library import ROOT, install

# CMake's system, and Zig's target with the oldest release of that system to run on.
PLATFORMS = {
    "windows-x86_64": ("Windows", "x86_64-windows-gnu"),
    "windows-arm64": ("Windows", "aarch64-windows-gnu"),
    "macos-x86_64": ("Darwin", "x86_64-macos.11.0"),
    "macos-arm64": ("Darwin", "aarch64-macos.11.0"),
    "linux-x86_64": ("Linux", "x86_64-linux-gnu.2.17"),
    "linux-arm64": ("Linux", "aarch64-linux-gnu.2.17"),
}


def zig_tool(platform: str, tool: str) -> Path:
    """A script that runs Zig's cc, ar or ranlib, since CMake wants each to be one program."""
    import ziglang

    command = [str(Path(ziglang.__file__).with_name("zig")), tool]
    command += ["-target", PLATFORMS[platform][1]] if tool == "cc" else []
    script = ROOT / "build" / "libraries" / platform / f"zig-{tool}"
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    return script


def build(platform: str) -> Path:
    system, target = PLATFORMS[platform]
    options = {
        "SYSTEM_NAME": system,
        "SYSTEM_PROCESSOR": target.partition("-")[0],
        "C_COMPILER": zig_tool(platform, "cc"),
        "AR": zig_tool(platform, "ar"),
        "RANLIB": zig_tool(platform, "ranlib"),
        "C_FLAGS": "-g0",  # Zig adds debug information unless it is told not to.
        "SHARED_LINKER_FLAGS": "-s",
        # CMake looks for these two, though nothing here needs them.
        "RC_COMPILER": "true",
        "INSTALL_NAME_TOOL": "true",
        # An engine wants one file, and no chain of links to it.
        "PLATFORM_NO_VERSIONED_SONAME": "ON",
    }
    installed = install(platform, *(f"-DCMAKE_{name}={value}" for name, value in options.items()))
    folder = ROOT / "build" / "binaries" / platform
    shutil.rmtree(folder, ignore_errors=True)
    return shutil.copytree(installed, folder)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PLATFORMS):
        sys.exit(f"there is no platform {min(unknown)}; choose from {', '.join(PLATFORMS)}")
    for name in sys.argv[1:] or PLATFORMS:
        print(build(name).relative_to(ROOT), flush=True)
