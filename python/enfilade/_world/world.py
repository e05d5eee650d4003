"""A level's obstacles, and the questions that they answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._world import geo, paths, visibility
from enfilade._world.shapes import (
    KINDS,
    MAX_COORDINATE,
    Blocks,
    Hulls,
    Shapes,
    grid_boxes,
    packed_hulls,
    read_blocks,
)

Bounds: TypeAlias = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True, eq=False)
class Hit(Result):
    """The first thing that each line touches.

    Attributes
    ----------
    hit : bool, shape (...)
    fraction : float, shape (...)
        From 0 at the start to 1 at the end; inf for a miss.
    point : float, shape (..., 2)
        On the line: with a radius, the disc's centre. NaN for a miss.
    normal : float, shape (..., 2)
        The unit vector out of what was hit. Zero if the line is blocked from its start, and NaN
        for a miss.
    obstacle, hull : int, shape (...)
        The index of what was hit, in the order given, or −1. Both are −1 for the world's bounds.
    """

    _test = "hit"

    hit: Bools
    fraction: Floats
    point: Floats
    normal: Floats
    obstacle: Ints
    hull: Ints


def _read_bounds(bounds: ArrayLike) -> Bounds:
    values = np.asarray(bounds)
    if values.shape == (4,) and values.dtype.kind in "iuf":
        xmin, ymin, xmax, ymax = map(float, values)
        if xmin < xmax and ymin < ymax and max(-xmin, -ymin, xmax, ymax) <= MAX_COORDINATE:
            return xmin, ymin, xmax, ymax
    raise ValueError(
        "bounds must be (xmin, ymin, xmax, ymax), within ±1e9 and with each min below its max, "
        f"not {bounds!r:.80}"
    )


class World:
    """Obstacles under a spatial index. A world never changes, so threads can share it.

    Shapes are solid and closed: touching one, or starting inside it, blocks.

    Parameters
    ----------
    obstacles : iterable of Shapes
        From `boxes`, `circles`, `walls` and `polygon`. They are numbered from 0 in this order.
    bounds : (xmin, ymin, xmax, ymax), optional
        Movement beyond them is blocked; sight and shots are not. Their edge is inside.
    y_down : bool
        Whether pictures put +y downward, as a screen does. Nothing else depends on it.

    Examples
    --------
    >>> world = ef.World([ef.boxes((100, 0), (40, 40)), ef.circles((100, 200), 20)])
    >>> print(world.line_of_sight((0, 0), [(200, 0), (200, 100)]))
    [False  True]
    """

    __slots__ = ("__weakref__", "_bounds", "_native", "_obstacles", "_y_down")

    def __init__(
        self,
        obstacles: Iterable[Shapes] | Shapes = (),
        *,
        bounds: ArrayLike | None = None,
        y_down: bool = False,
    ) -> None:
        self._obstacles = (obstacles,) if isinstance(obstacles, Shapes) else tuple(obstacles)
        for shapes in self._obstacles:
            if not isinstance(shapes, Shapes):
                raise TypeError(
                    "obstacles must come from boxes, circles, walls or polygon, "
                    f"not {type(shapes).__name__}"
                )
        self._bounds = None if bounds is None else _read_bounds(bounds)
        self._y_down = bool(y_down)
        self._native = _core.create_world(
            tuple((KINDS.index(s.kind), s.values, s.blocks, s.ring_sizes) for s in self._obstacles),
            self._bounds or (-inf, -inf, inf, inf),
        )

    @classmethod
    def from_grid(
        cls,
        solid: ArrayLike,
        *,
        cell_size: ArrayLike = 1,
        origin: ArrayLike = (0, 0),
        blocks: ArrayLike = Blocks.ALL,
        y_down: bool = True,
    ) -> Self:
        """A world from a tile map, with solid cells merged into few boxes.

        Its bounds are the map's extent.

        Parameters
        ----------
        solid : array_like, shape (rows, columns)
            ``solid[y, x]`` is true or non-zero where the cell from (x, y) to (x + 1, y + 1) is.
        cell_size : float or (width, height)
        origin : (x, y)
            Where the map's corner of lowest x and y lies.
        blocks : Blocks or array_like of them, shape (rows, columns)
            What the solid cells stop.
        y_down : bool
            By default pictures show row 0 at the top, as the array prints.

        Examples
        --------
        >>> ef.World.from_grid([[1, 1, 0], [1, 1, 0]], cell_size=16)
        <World: 1 obstacle, bounds (0, 0, 48, 32)>
        """
        cells = np.asarray(solid)
        if cells.ndim != 2 or cells.size == 0 or cells.dtype.kind not in "biuf":
            raise ValueError(
                "solid must be booleans or numbers of shape (rows, columns), with at least one "
                f"cell, not {cells.dtype} of shape {cells.shape}"
            )
        if cells.dtype.kind == "f" and np.isnan(cells).any():
            raise ValueError("solid has a NaN, which is neither solid nor open")
        corner = np.asarray(origin, float)
        if corner.shape != (2,) or not (abs(corner) <= MAX_COORDINATE).all():
            raise ValueError(f"origin must be one point within ±1e9, not {origin!r:.80}")
        flags = read_blocks(blocks, cells.shape).reshape(cells.shape) * (cells != 0)
        merged = grid_boxes(flags, cell_size=cell_size, origin=corner)
        far_corner = corner + np.multiply(cells.shape[::-1], cell_size)
        return cls(merged, bounds=(*corner.tolist(), *far_corner.tolist()), y_down=y_down)

    @classmethod
    def from_geo(
        cls,
        geometry: object,
        *,
        blocks: Blocks | None = None,
        bounds: ArrayLike | None = None,
        y_down: bool | None = None,
    ) -> Self:
        """A world from Shapely geometry, or anything else with a ``__geo_interface__``.

        Parameters
        ----------
        geometry
            A geometry, a feature, a collection or a list of them.
        blocks : Blocks, optional
            What they stop. By default a feature's own ``blocks`` property, or else everything.
        bounds, y_down
            As for `World`. Geometry that a world exported brings its own.

        Examples
        --------
        >>> ef.World.from_geo({"type": "LineString", "coordinates": [(0, 0), (9, 0), (9, 9)]})
        <World: 2 obstacles>
        """
        interface = getattr(geometry, "__geo_interface__", geometry)
        exported = geo.world_settings(interface)
        return cls(
            geo.shapes_from_geo(interface, blocks),
            bounds=exported.get("bounds") if bounds is None else bounds,
            y_down=exported.get("y_down", False) if y_down is None else y_down,
        )

    @property
    def __geo_interface__(self) -> dict[str, object]:
        """The obstacles as a GeoJSON geometry collection, for Shapely and its kin."""
        return geo.geometry_collection(self)

    @property
    def obstacles(self) -> tuple[Shapes, ...]:
        """The shapes that the world was made from."""
        return self._obstacles

    @property
    def blocks(self) -> NDArray[np.uint8]:
        """The `Blocks` of each obstacle, by index."""
        return np.concatenate([np.empty(0, np.uint8), *(s.blocks for s in self._obstacles)])

    @property
    def bounds(self) -> Bounds | None:
        """(xmin, ymin, xmax, ymax), or None."""
        return self._bounds

    @property
    def y_down(self) -> bool:
        """Whether pictures put +y downward."""
        return self._y_down

    def __len__(self) -> int:
        return sum(map(len, self._obstacles))

    def __bool__(self) -> bool:
        return True  # Open ground is a world too.

    def __repr__(self) -> str:
        edges = ", ".join(f"{edge:g}" for edge in self._bounds or ())
        bounds = f", bounds ({edges})" if edges else ""
        return f"<World: {len(self):,} obstacle{'' if len(self) == 1 else 's'}{bounds}>"

    def _repr_png_(self) -> bytes:
        from enfilade.plot._world import world_png  # matplotlib is slow to import.

        return world_png(self)

    def __getstate__(self) -> dict[str, object]:
        return {"obstacles": self._obstacles, "bounds": self._bounds, "y_down": self._y_down}

    def __setstate__(self, arguments: dict[str, object]) -> None:
        World.__init__(self, **arguments)  # type: ignore[arg-type]

    def with_blocks(self, indices: ArrayLike, blocks: ArrayLike) -> Self:
        """A new world, with the same indices, in which some obstacles stop other things.

        Parameters
        ----------
        indices : array_like of int, or a boolean for each obstacle
            Negative ones are refused, because −1 is what a miss gives.
        blocks : Blocks or array_like of them

        Examples
        --------
        >>> shut = ef.World([ef.walls((5, -1), (5, 1))])
        >>> print(shut.with_blocks(0, ef.Blocks.NONE).line_of_sight((0, 0), (9, 0)))
        True
        """
        flags = self.blocks
        chosen = np.asarray(indices)
        if chosen.dtype == bool and chosen.shape == flags.shape:
            chosen = np.flatnonzero(chosen)
        if chosen.size and (
            chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= len(flags)
        ):
            raise ValueError(
                f"indices must be integers that number this world's {len(flags)} obstacles from 0, "
                f"or a boolean for each, not {indices!r:.80}"
            )
        flags[chosen.astype(np.intp).ravel()] = read_blocks(blocks, chosen.shape)
        parts = np.split(flags, np.cumsum([len(shapes) for shapes in self._obstacles], dtype=int))
        changed = [
            shapes if np.array_equal(shapes.blocks, part) else replace(shapes, blocks=part)
            for shapes, part in zip(self._obstacles, parts[:-1], strict=True)
        ]
        return type(self)(changed, bounds=self._bounds, y_down=self._y_down)

    def line_of_sight(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        against: Blocks = Blocks.SIGHT,
        radius: ArrayLike = 0,
        hulls: Hulls | None = None,
        workers: int = 1,
    ) -> Bools:
        """Whether each line is clear.

        A line that is blocked in exact arithmetic is never reported clear. A clear one may be
        reported blocked only if it passes within 1e-12 of the largest coordinate involved.
        Swapping the ends never changes the answer. A line with a NaN end is not clear.

        Parameters
        ----------
        start, end : array_like, shape (..., 2)
        against : Blocks
            An obstacle counts if it stops any of these.
        radius : array_like, shape (...)
            Makes the line a moving disc.
        hulls : Hulls, optional
            A hull that contains either end is ignored, so tanks hide neither themselves nor their
            targets.

        Examples
        --------
        >>> traps = ef.World([ef.circles((50, 0), 5, blocks=ef.Blocks.MOVEMENT)])
        >>> print(traps.line_of_sight((0, 0), (100, 0)))
        True
        >>> print(traps.line_of_sight((0, 20), (100, 20), against=ef.Blocks.MOVEMENT, radius=15))
        False
        """
        return _core.line_of_sight(
            self._native, start, end, against, radius, packed_hulls(hulls), workers
        )

    def raycast(
        self,
        start: ArrayLike,
        end: ArrayLike,
        *,
        against: Blocks,
        radius: ArrayLike = 0,
        hulls: Hulls | None = None,
        workers: int = 1,
    ) -> Hit:
        """The first thing that each line touches. The parameters are those of `line_of_sight`.

        Only a hull that contains the start is ignored, so a shell leaves its own tank and hits
        another. Of hits at the same place, an obstacle comes before a hull, and a lower index
        before a higher.

        Touching blocks, so a unit moved right up to a hit is stuck there. Stop it short, at
        ``hit.point + 0.01 * hit.normal``.

        Examples
        --------
        >>> world = ef.World([ef.boxes((3, 1), (2, 2))])
        >>> hit = world.raycast((0, 1), (8, 1), against=ef.Blocks.SHOTS)
        >>> print(hit.fraction, hit.point, hit.normal, hit.obstacle)
        0.25 [2. 1.] [-1.  0.] 0
        """
        return Hit(
            *_core.raycast(self._native, start, end, against, radius, packed_hulls(hulls), workers)
        )

    def contains(
        self,
        points: ArrayLike,
        *,
        against: Blocks = Blocks.MOVEMENT,
        radius: ArrayLike = 0,
        workers: int = 1,
    ) -> Bools:
        """Whether each point, or a disc round it, touches an obstacle.

        For movement, reaching beyond the bounds counts too. A NaN point gives False.

        Examples
        --------
        >>> world = ef.World([ef.circles((0, 0), 10)])
        >>> print(world.contains([(10, 0), (11, 0)]), world.contains((11, 0), radius=1))
        [ True False] True
        """
        return _core.contains(self._native, points, against, radius, workers)

    visibility_polygon = visibility.visibility_polygon
    exposure = visibility.exposure
    find_path = paths.find_path
    path_length = paths.path_length
    nearest_free = paths.nearest_free
    find_openings = paths.find_openings


def native(world: World) -> object:
    """A world as the core takes it."""
    if not isinstance(world, World):
        hint = "; for a level, pass its .world" if hasattr(world, "world") else ""
        raise TypeError(f"world must be a World, not {type(world).__name__}{hint}")
    return world._native
