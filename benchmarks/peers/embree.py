"""Embree 4, through the loops in embree.c. EMBREE_PREFIX names an install outside the system."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from ctypes import c_char_p, c_size_t, c_void_p
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import Unavailable, best_times
from benchmarks.workloads import Bools, Floats

Singles = NDArray[np.float32]

MEDIUM_QUALITY, HIGH_QUALITY = 1, 2
HALF_HEIGHT = 1.0
HIT = np.dtype([("fraction", "f4"), ("normal", "f4", 2), ("quad", "u4")])
# How many rays go in a call, and whether Embree is told that they are coherent.
ENTRY_POINTS = [(1, False), (8, False), (8, True), (16, False), (16, True)]


@cache
def _library() -> ctypes.CDLL:
    command = [*shlex.split(os.environ.get("CC", "cc")), "-O3", "-march=native", "-shared", "-fPIC"]
    command.append(str(Path(__file__).with_suffix(".c")))
    if prefix := os.environ.get("EMBREE_PREFIX"):
        command += [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    with tempfile.TemporaryDirectory() as folder:
        command += ["-lembree4", "-o", f"{folder}/loops.so"]
        if subprocess.run(command, capture_output=True).returncode != 0:
            raise Unavailable("Embree 4 was not found; install it, or set EMBREE_PREFIX")
        try:
            library = ctypes.CDLL(f"{folder}/loops.so")
        except OSError as error:
            raise Unavailable(f"Embree does not load: {error}") from error
    library.version.restype = c_char_p
    library.open_device.restype = library.build_scene.restype = c_void_p
    return library


@cache
def _device() -> c_void_p:
    return c_void_p(_library().open_device())


def _address(array: NDArray[Any]) -> c_void_p:
    return array.ctypes.data_as(c_void_p)


def name() -> str:
    return f"Embree {_library().version().decode()}"


def upright_quads(edges: Floats) -> tuple[Singles, NDArray[np.uint32]]:
    """Return the padded vertices and the indices of edges raised into walls."""
    vertices = np.zeros((len(edges), 4, 4), np.float32)
    vertices[..., :2] = edges[:, [0, 1, 1, 0]]
    vertices[..., 2] = -HALF_HEIGHT, -HALF_HEIGHT, HALF_HEIGHT, HALF_HEIGHT
    return vertices, np.arange(4 * len(edges), dtype=np.uint32)


def lines(start: Floats, end: Floats) -> Singles:
    return np.hstack([start, end - start]).astype(np.float32)


class Scene:
    def __init__(
        self, vertices: Singles, quads: NDArray[np.uint32], quality: int = HIGH_QUALITY
    ) -> None:
        self._shared = vertices, quads  # Embree reads these in place.
        self._loops = _library()
        mesh = _address(vertices), _address(quads), c_size_t(len(vertices))
        self._scene = c_void_p(self._loops.build_scene(_device(), *mesh, quality))

    def __del__(self) -> None:
        if hasattr(self, "_scene"):
            self._loops.release_scene(self._scene)

    def line_of_sight(self, rays: Singles, width: int = 1, coherent: bool = False) -> Bools:
        return self._trace(self._loops.line_of_sight, rays, np.dtype(bool), width, coherent)

    def raycast(self, rays: Singles, width: int = 1, coherent: bool = False) -> NDArray[np.void]:
        return self._trace(self._loops.raycast, rays, HIT, width, coherent)

    def _trace(self, loop: Any, rays: Singles, dtype: Any, width: int, coherent: bool) -> Any:
        assert len(rays) % width == 0
        out = np.empty(len(rays), dtype)
        loop(self._scene, _address(rays), c_size_t(len(rays)), _address(out), width, coherent)
        return out


def fastest(query: Callable[..., Any], rays: Singles) -> tuple[str, Callable[[], Any]]:
    """Return the name and the call of the entry point that is quickest with these rays."""
    trials = [partial(query, rays[:32_000], *entry) for entry in ENTRY_POINTS]
    width, coherent = ENTRY_POINTS[int(np.argmin(best_times(*trials)))]
    function = "rtcOccluded" if query.__name__ == "line_of_sight" else "rtcIntersect"
    return f"Embree's {function}{width}", partial(query, rays, width, coherent)
