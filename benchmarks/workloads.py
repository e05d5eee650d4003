"""The seeded inputs that suites share, as raw arrays from which each side builds its own form."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import enfilade as ef
from benchmarks.harness import Unavailable

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

FIELD_SIZES = (200, 2_000, 20_000)
CIRCLE_SIDES = 16
SEGMENTS = 500_000
CITY_CELL = 16
LEVELS = Path(__file__).resolve().parents[2] / "shared" / "levels"


@dataclass(frozen=True)
class Field:
    """Rotated boxes and circles, in squares of one side whose lower corners are `origins`."""

    side: float
    origins: Floats
    box_center: Floats
    box_size: Floats
    box_angle: Floats
    circle_center: Floats
    circle_radius: Floats

    def world(self, bounds: tuple[float, float, float, float] | None = None) -> ef.World:
        boxes = ef.boxes(self.box_center, self.box_size, self.box_angle)
        return ef.World([boxes, ef.circles(self.circle_center, self.circle_radius)], bounds=bounds)

    def shape_columns(self) -> tuple[Floats, Floats]:
        """Return the boxes and the circles as Numba's peers take them: a row for each figure."""
        boxes = [*self.box_center.T, *unit(self.box_angle).T, *self.box_size.T / 2]
        return np.array(boxes), np.array([*self.circle_center.T, self.circle_radius])

    def box_corners(self) -> Floats:
        """Return shape (boxes, 4, 2)."""
        along = unit(self.box_angle) * self.box_size[:, :1] / 2
        across = unit(self.box_angle + np.pi / 2) * self.box_size[:, 1:] / 2
        corners = [along + across, across - along, -along - across, along - across]
        return self.box_center[:, None] + np.stack(corners, axis=1)

    def circle_corners(self) -> Floats:
        """Return inscribed polygons, shape (circles, 16, 2), for peers that have no circles."""
        spokes = unit(np.arange(CIRCLE_SIDES) * (2 * np.pi / CIRCLE_SIDES))
        return self.circle_center[:, None] + self.circle_radius[:, None, None] * spokes

    def edges(self) -> Floats:
        """Return the outlines of all obstacles, shape (edges, 2, 2)."""
        rings = self.box_corners(), self.circle_corners()
        pairs = [np.stack([ring, np.roll(ring, -1, axis=1)], axis=2) for ring in rings]
        return np.concatenate([pair.reshape(-1, 2, 2) for pair in pairs])

    def rings(self) -> list[Floats]:
        """Return the corners of each obstacle."""
        return [*self.box_corners(), *self.circle_corners()]

    def points(self, count: int, seed: int = 1) -> Floats:
        """Return uniform points, shape (count, 2). A few lie inside obstacles."""
        return _scatter(np.random.default_rng(seed), count, self.side, self.origins)

    def hulls(self, count: int) -> ef.Hulls:
        return ef.Hulls(self.points(count, 5), np.random.default_rng(5).uniform(0, np.pi, count))

    def segments(self, count: int, seed: int = 1) -> tuple[Floats, Floats]:
        """Return starts and ends; each segment stays in the square where it starts."""
        rng = np.random.default_rng(seed)
        start = rng.uniform(0, self.side, (count, 2))
        end = segment_ends(rng, start, self.side)
        origin = rng.choice(self.origins, count)
        return origin + start, origin + end

    def fans(self, count: int, size: int = 16) -> tuple[Floats, Floats]:
        """Return the starts and ends of `count` segments, of which `size` in a row share an eye."""
        start = self.points(count // size).repeat(size, axis=0)
        return start, segment_ends(np.random.default_rng(2), start, self.side)


@dataclass(frozen=True)
class City:
    """A tile map, ``solid[y, x]``, at 16 pixels a cell."""

    solid: Bools

    @property
    def side(self) -> float:
        return max(self.solid.shape) * CITY_CELL

    def world(self) -> ef.World:
        return ef.World.from_grid(self.solid, cell_size=CITY_CELL)

    def edges(self) -> Floats:
        """Return the borders between solid and open cells, merged into straight runs."""
        along_y = _border_runs(self.solid.T)[..., ::-1]
        return np.concatenate([_border_runs(self.solid), along_y]) * float(CITY_CELL)

    def rings(self) -> list[Floats]:
        """Return the corners of each solid cell."""
        cells = np.argwhere(self.solid)[:, None, ::-1]
        return list((cells + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])) * float(CITY_CELL))

    def points(self, count: int, seed: int = 1) -> Floats:
        """Return uniform points in open cells."""
        cells = np.argwhere(~self.solid)[:, ::-1] * float(CITY_CELL)
        return _scatter(np.random.default_rng(seed), count, CITY_CELL, cells)

    def segments(self, count: int, seed: int = 1) -> tuple[Floats, Floats]:
        start = self.points(count, seed)
        rng = np.random.default_rng(seed + 1)
        return start, segment_ends(rng, start, self.side)


def level_path(name: str) -> Path:
    """Return the path of a public map, such as ``movingai/arena.map``."""
    if not (LEVELS / name).is_file():
        raise Unavailable(f"../shared/levels/{name} is missing")
    return LEVELS / name


def _tile_map(name: str) -> City:
    rows = level_path(f"movingai/{name}.map").read_text().splitlines()[4:]
    return City(np.array([list(row) for row in rows]) != ".")


def city() -> City:
    return _tile_map("Berlin_0_256")


def dungeon() -> City:
    return _tile_map("brc202d")


def field(count: int) -> Field:
    """Return `count` obstacles in one square, which grows to keep their density the same."""
    return _fill(count, 4096 * (count / 200) ** 0.5, np.zeros((1, 2)))


def cluster() -> Field:
    """Return field 2,000 and one far obstacle, which stretches any uniform grid."""
    near = field(2_000)
    return replace(
        near,
        circle_center=np.vstack([near.circle_center, [1e6, 1e6]]),
        circle_radius=np.append(near.circle_radius, 16),
    )


def towns() -> Field:
    """Return eight towns far apart, each of about 1,000 obstacles at five times field density."""
    return _fill(8_000, 4096, np.random.default_rng(2).uniform(0, 500_000, (8, 2)))


FIELDS = {f"field {size:,}": partial(field, size) for size in FIELD_SIZES}
LEVELS_BY_NAME: dict[str, Callable[[], Field | City]] = {
    **FIELDS,
    "city": city,
    "cluster": cluster,
    "towns": towns,
}


def unit(angle: Floats) -> Floats:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def offsets(
    rng: np.random.Generator, shape: int | tuple[int, ...], low: float, high: float
) -> Floats:
    """Return vectors in any direction, with lengths uniform between `low` and `high`."""
    return unit(rng.uniform(-np.pi, np.pi, shape)) * rng.uniform(low, high, shape)[..., None]


def segment_ends(rng: np.random.Generator, start: Floats, side: float) -> Floats:
    """Return ends 50 to 1300 away, cut short where the segment leaves the square [0, side]²."""
    step = offsets(rng, len(start), 50, 1300)
    to_border = (np.where(step > 0, side, 0) - start) / step
    end: Floats = start + step * np.minimum(to_border.min(axis=1, keepdims=True), 1)
    return end


def _scatter(rng: np.random.Generator, count: int, side: float, origins: Floats) -> Floats:
    return rng.uniform(0, side, (count, 2)) + rng.choice(origins, count)


def _fill(count: int, side: float, origins: Floats) -> Field:
    rng = np.random.default_rng(0)
    half = count // 2
    return Field(
        side,
        origins,
        box_center=_scatter(rng, half, side, origins),
        box_size=rng.uniform((30, 20), (120, 80), (half, 2)),
        box_angle=rng.uniform(-np.pi, np.pi, half),
        circle_center=_scatter(rng, half, side, origins),
        circle_radius=rng.uniform(8, 24, half),
    )


def _border_runs(solid: Bools) -> NDArray[np.intp]:
    border = np.diff(np.pad(solid, 1), axis=0)
    return np.argwhere(np.diff(border, axis=1))[:, ::-1].reshape(-1, 2, 2)
