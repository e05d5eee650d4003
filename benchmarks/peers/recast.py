"""Recast and Detour, through the loops in recast.cpp. On Debian they are in librecast-dev."""

import ctypes
import os
import shlex
import subprocess
import tempfile
from ctypes import c_float, c_void_p
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

import enfilade as ef
from benchmarks.harness import Unavailable
from benchmarks.workloads import CIRCLE_SIDES, Floats

Singles = NDArray[np.float32]

CELLS_IN_A_RADIUS = 2  # As in Recast's sample.


@cache
def _library() -> ctypes.CDLL:
    compiler = [*shlex.split(os.environ.get("CXX", "c++")), "-O3", "-shared", "-fPIC"]
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(__file__).with_suffix(".cpp")), "-o", f"{folder}/loops.so"]
        try:
            subprocess.run(
                [*compiler, *files, "-lRecast", "-lDetour", "-lDetourCrowd"],
                capture_output=True,
                check=True,
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise Unavailable("Recast or a C++ compiler was not found") from error
        library = ctypes.CDLL(f"{folder}/loops.so")
    library.build_level.restype = library.start_crowd.restype = c_void_p
    return library


def on_the_ground(points: ArrayLike) -> Singles:
    return np.ascontiguousarray(np.insert(np.asarray(points, np.float32), 1, 0, axis=-1))


class Outlines:
    """A bounded world of convex obstacles, in the form that Recast takes."""

    def __init__(self, world: ef.World) -> None:
        assert world.bounds
        left, low, right, high = world.bounds
        rings = [rings[0] for shapes in world.obstacles for rings in shapes.outlines(CIRCLE_SIDES)]
        self.ground = on_the_ground([(left, low), (left, high), (right, high), (right, low)])
        self.corners = on_the_ground(np.concatenate(rings))
        self.starts = np.cumsum([0, *map(len, rings)], dtype=np.intc)


class Level:
    def __init__(self, outlines: Outlines, radius: float) -> None:
        self._loops = _library()
        arrays = outlines.ground.ctypes, outlines.corners.ctypes, outlines.starts.ctypes
        cell = c_float(radius / CELLS_IN_A_RADIUS)
        count = len(outlines.starts) - 1
        self._level = c_void_p(self._loops.build_level(*arrays, count, cell, CELLS_IN_A_RADIUS))
        if not self._level:
            raise RuntimeError("Recast could not build the level")

    def __del__(self) -> None:
        if hasattr(self, "_level"):
            self._loops.free_level(self._level)

    def path_lengths(self, ends: Singles) -> Floats:
        """`ends` has shape (paths, 2, 3). A length is inf if the goal is not reached."""
        lengths = np.empty(len(ends))
        self._loops.path_lengths(self._level, ends.ctypes, len(ends), lengths.ctypes)
        return lengths


class Crowd:
    """DetourCrowd's agents, with a tank's size, top speed and acceleration."""

    def __init__(self, level: Level, ends: Singles, tank: ef.Tank, *, is_best: bool) -> None:
        self._level, self._count = level, len(ends)
        figures = np.hypot(tank.length, tank.width) / 2, tank.top_speed, tank.acceleration
        self._crowd = c_void_p(
            level._loops.start_crowd(
                level._level, ends.ctypes, len(ends), *map(c_float, figures), is_best
            )
        )

    def __del__(self) -> None:
        self._level._loops.free_crowd(self._crowd)

    def step(self, ticks: int) -> Floats:
        """Return where the agents are, after that many thirtieths of a second."""
        positions = np.empty((self._count, 3), np.float32)
        self._level._loops.step_crowd(self._crowd, ticks, c_float(1 / 30), positions.ctypes)
        return positions[:, ::2].astype(float)
