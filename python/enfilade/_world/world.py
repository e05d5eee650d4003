"""A level's obstacles and terrain: making a world, and making others from it."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._results import Bools, Floats, Ints
from enfilade._world import geo
from enfilade._world.queries import Queries
from enfilade._world.shapes import (
    KINDS,
    MAX_COORDINATE,
    Blocks,
    Bounds,
    Shapes,
    Terrain,
    grid_boxes,
    read_blocks,
)

CHANGEABLE = 8  # The core's mark, beside an obstacle's Blocks.


def read_bounds(bounds: ArrayLike | None) -> Bounds | None:
    if bounds is None:
        return None
    values = _core.as_array(bounds)
    if values.shape == (4,) and values.dtype.kind in "iuf":
        xmin, ymin, xmax, ymax = map(float, values)
        if _core.are_bounds(xmin, ymin, xmax, ymax):
            return xmin, ymin, xmax, ymax
    raise ValueError(
        "bounds must be (xmin, ymin, xmax, ymax), within ±1e9 and with each min below its max, "
        f"not {bounds!r:.80}"
    )


def _read_obstacles(
    obstacles: Iterable[Shapes] | Shapes, name: str = "obstacles"
) -> tuple[Shapes, ...]:
    groups = (obstacles,) if isinstance(obstacles, Shapes) else tuple(obstacles)
    for shapes in groups:
        if not isinstance(shapes, Shapes):
            raise TypeError(
                f"{name} must come from boxes, circles, walls or polygon, "
                f"not {type(shapes).__name__}"
            )
    return groups


def _read_speeds(speed: ArrayLike, count: int) -> Floats:
    speeds = _core.as_array(speed)
    if speeds.dtype.kind not in "iuf":
        raise TypeError(f"speed must be a number, or one for each shape, not {speed!r:.80}")
    if speeds.ndim and speeds.size != count:
        raise ValueError(f"speed has {speeds.size} numbers, but there are {count} shapes")
    return np.broadcast_to(speeds.ravel(), count).astype(float)


def _packed(groups: tuple[Shapes, ...]) -> tuple[object, ...]:
    return tuple((KINDS.index(s.kind), s.values, s.blocks, s.ring_sizes) for s in groups)


def _group_starts(groups: tuple[Shapes, ...]) -> Ints:
    """The index of each group's first obstacle, and then the number of obstacles."""
    return np.cumsum([0, *map(len, groups)])


def _paired(groups: tuple[Shapes, ...], speeds: Floats) -> Terrain:
    speeds.flags.writeable = False
    pairs = zip(groups, np.split(speeds, _group_starts(groups)[1:]), strict=False)
    return tuple(pair for pair in pairs if len(pair[0]))


def _blocks_of(native: object) -> NDArray[np.uint8]:
    flags: NDArray[np.uint8] = _core.world_flags(native) & np.uint8(Blocks.ALL)
    return flags


def read_indices(indices: ArrayLike, count: int, name: str = "indices") -> Ints:
    chosen = _core.as_array(indices)
    if chosen.dtype == bool and chosen.shape == (count,):
        return np.flatnonzero(chosen)
    if chosen.size and (chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= count):
        raise ValueError(
            f"{name} must be integers that number this world's {count} obstacles from 0, "
            f"or a boolean for each, not {indices!r:.80}"
        )
    return chosen.astype(np.int64)


class World(Queries):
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

    __slots__ = ("__weakref__", "_bounds", "_obstacles", "_starts", "_terrain", "_y_down")

    def __init__(
        self,
        obstacles: Iterable[Shapes] | Shapes = (),
        *,
        bounds: ArrayLike | None = None,
        y_down: bool = False,
    ) -> None:
        self._obstacles = _read_obstacles(obstacles)
        self._starts = _group_starts(self._obstacles)
        self._terrain: Terrain = ()
        self._bounds = read_bounds(bounds)
        self._y_down = bool(y_down)
        edges = self._bounds or (-inf, -inf, inf, inf)
        self._native = _core.create_world(_packed(self._obstacles), edges, self._y_down)

    @classmethod
    def _of_native(cls, native: object) -> Self:
        """For a world that the core has made by itself, from a saved game."""
        groups, bounds, y_down = _core.describe_world(native)
        world = object.__new__(cls)
        world._obstacles = tuple(
            Shapes(
                KINDS[kind],
                np.frombuffer(values).reshape(rows, -1).copy(),
                np.frombuffer(flags, np.uint8) & np.uint8(Blocks.ALL),
                np.frombuffer(rings, np.int64).copy(),
            )
            for kind, rows, values, flags, rings in groups
        )
        world._native, world._starts = native, _group_starts(world._obstacles)
        world._bounds, world._y_down = None if bounds[0] == -inf else bounds, bool(y_down)
        world._terrain = ()
        if terrain := _core.describe_terrain(native):
            world._terrain = _paired(
                cls._of_native(terrain[0]).obstacles, np.frombuffer(terrain[1])
            )
        return world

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
        cells = _core.as_array(solid)
        if cells.ndim != 2 or cells.size == 0 or cells.dtype.kind not in "biuf":
            raise ValueError(
                "solid must be booleans or numbers of shape (rows, columns), with at least one "
                f"cell, not {cells.dtype} of shape {cells.shape}"
            )
        if cells.dtype.kind == "f" and np.isnan(cells).any():
            raise ValueError("solid has a NaN, which is neither solid nor open")
        corner = np.asarray(_core.as_array(origin), float)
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
            As for `World`. Geometry that a world exported brings its own, and its terrain.

        Examples
        --------
        >>> ef.World.from_geo({"type": "LineString", "coordinates": [(0, 0), (9, 0), (9, 9)]})
        <World: 2 obstacles>
        """
        interface = getattr(geometry, "__geo_interface__", geometry)
        exported = geo.world_settings(interface)
        world = cls(
            geo.shapes_from_geo(interface, blocks),
            bounds=exported.get("bounds") if bounds is None else bounds,
            y_down=exported.get("y_down", False) if y_down is None else y_down,
        )
        return world._with_regions(geo.terrain_from_geo(exported.get("terrain", ())))

    @property
    def __geo_interface__(self) -> dict[str, object]:
        """The obstacles as a GeoJSON geometry collection, for Shapely and its kin."""
        return geo.geometry_collection(
            self._obstacles, self._terrain, self._bounds, y_down=self._y_down
        )

    @property
    def obstacles(self) -> tuple[Shapes, ...]:
        """The shapes that the world was made from."""
        return self._obstacles

    @property
    def terrain(self) -> Terrain:
        """What `with_terrain` was given, in order: pairs of `Shapes` and the speed of each."""
        return self._terrain

    @property
    def blocks(self) -> NDArray[np.uint8]:
        """The `Blocks` of each obstacle, by index."""
        return _blocks_of(self._native)

    @property
    def changeable(self) -> Bools:
        """Whether `with_changeable` has marked each obstacle, by index."""
        return _core.world_flags(self._native) >= CHANGEABLE

    @property
    def bounds(self) -> Bounds | None:
        """(xmin, ymin, xmax, ymax), or None."""
        return self._bounds

    @property
    def y_down(self) -> bool:
        """Whether pictures put +y downward."""
        return self._y_down

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __bool__(self) -> bool:
        return True  # Open ground is a world too.

    def __repr__(self) -> str:
        edges = ", ".join(f"{edge:g}" for edge in self._bounds or ())
        bounds = f", bounds ({edges})" if edges else ""
        count = sum(len(shapes) for shapes, _ in self._terrain)
        regions = f", {count:,} region{'' if count == 1 else 's'} of terrain" if count else ""
        return f"<World: {len(self):,} obstacle{'' if len(self) == 1 else 's'}{regions}{bounds}>"

    def _repr_png_(self) -> bytes:
        from enfilade._world.picture import world_png  # matplotlib is slow to import.

        return world_png(self._obstacles, self._terrain, self._bounds, y_down=self._y_down)

    def __getstate__(self) -> dict[str, object]:
        state = {"obstacles": self._obstacles, "bounds": self._bounds, "y_down": self._y_down}
        return {**state, "changeable": self.changeable, "terrain": self._terrain}

    def __setstate__(self, state: dict[str, Any]) -> None:
        World.__init__(self, state["obstacles"], bounds=state["bounds"], y_down=state["y_down"])
        if np.any(state.get("changeable")):
            self._native = self.with_changeable(state["changeable"])._native
        laid = self._with_regions(state.get("terrain", ()))
        self._native, self._terrain = laid._native, laid._terrain

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A world never changes, so its copy shares the prepared paths."""
        twin = memo[id(self)] = self._derive(self._native, self._obstacles, self._starts)
        getattr(twin, "__dict__", {}).update(deepcopy(getattr(self, "__dict__", {}), memo))
        return twin

    def _derive(self, native: object, obstacles: tuple[Shapes, ...], starts: Ints) -> Self:
        world = object.__new__(type(self))
        getattr(world, "__dict__", {}).update(getattr(self, "__dict__", {}))  # A subclass's own.
        world._native, world._obstacles, world._starts = native, obstacles, starts
        world._bounds, world._y_down, world._terrain = self._bounds, self._y_down, self._terrain
        return world

    def _with_flags_of(self, native: object) -> Self:
        """For a world of the core that differs from this one only in its obstacles' flags."""
        flags, groups = _blocks_of(native), list(self._obstacles)
        changed = np.flatnonzero(flags != self.blocks)
        for group in set((np.searchsorted(self._starts, changed, side="right") - 1).tolist()):
            start, end = self._starts[group : group + 2]
            groups[group] = replace(groups[group], blocks=flags[start:end].copy())
        return self._derive(native, tuple(groups), self._starts)

    def _change(self, indices: Ints, flags: ArrayLike) -> object:
        changes = np.column_stack([indices.ravel(), flags]).astype(np.uint32)
        return _core.change_world(self._native, changes)

    def with_obstacles(self, shapes: Iterable[Shapes] | Shapes) -> Self:
        """A new world with more obstacles, numbered after this one's.

        If none of them blocks movement, as with smoke, paths need no new preparation.

        Examples
        --------
        >>> world = ef.World([ef.boxes((0, 50), (20, 20))])
        >>> smoky = world.with_obstacles(ef.circles((50, 0), 10, blocks=ef.Blocks.SIGHT))
        >>> print(smoky.raycast((0, 0), (100, 0), against=ef.Blocks.SIGHT).obstacle)
        1
        """
        added = _read_obstacles(shapes)
        native = _core.extend_world(self._native, _packed(added))
        starts = np.concatenate([self._starts[:-1], len(self) + _group_starts(added)])
        return self._derive(native, self._obstacles + added, starts)

    def with_terrain(self, shapes: Iterable[Shapes] | Shapes, speed: ArrayLike) -> Self:
        """A new world in which the ground under these shapes is faster or slower.

        Terrain blocks nothing, whatever the shapes' ``blocks``, and has no obstacle indices. Where
        regions overlap, the later one counts. Paths are prepared afresh.

        Parameters
        ----------
        shapes : Shapes, or an iterable of them
            From `boxes`, `circles`, `polygon`, or `walls` with a thickness, which make good roads.
        speed : float, or one for each shape
            A factor on top speed, from 0.01 to 100: 0.5 for mud, or 1.5 for a road.

        Examples
        --------
        >>> world = ef.World().with_terrain(ef.circles((0, 0), 100), 0.5)
        >>> world = world.with_terrain(ef.walls((-200, 0), (200, 0), thickness=40), 1.5)
        >>> print(world.speed_at([(0, 0), (0, 50), (0, 150)]))
        [1.5 0.5 1. ]
        """
        added = _read_obstacles(shapes, "shapes")
        speeds = _read_speeds(speed, sum(map(len, added)))
        native = _core.extend_world(self._native, _packed(added), speeds)
        world = self._derive(native, self._obstacles, self._starts)
        world._terrain += _paired(added, speeds)
        return world

    def _with_regions(self, terrain: Iterable[tuple[Shapes, ArrayLike]]) -> Self:
        """`with_terrain` for each pair, in one step."""
        pairs = [(shapes, _read_speeds(speed, len(shapes))) for shapes, speed in terrain]
        if not pairs:
            return self
        groups, speeds = zip(*pairs, strict=True)
        return self.with_terrain(groups, np.concatenate(speeds))

    def with_changeable(self, indices: ArrayLike) -> Self:
        """A new world in which these obstacles, too, are marked as ones that open, close or break.

        Paths are then prepared once for every state of them, so that `with_blocks` on one fits in
        a frame. The marks pass to every world made from this one, and are saved with it.

        Parameters
        ----------
        indices : array_like of int, or a boolean for each obstacle

        Examples
        --------
        >>> world = ef.World([ef.walls((4, -3), (4, 3))]).with_changeable(0)
        >>> opened = world.with_blocks(0, ef.Blocks.NONE)
        >>> print(world.path_length((0, 0), (8, 0)).round(3), opened.path_length((0, 0), (8, 0)))
        10.0 8.0
        """
        chosen = read_indices(indices, len(self)).ravel()
        native = self._change(chosen, self.blocks[chosen] | CHANGEABLE)
        return self._derive(native, self._obstacles, self._starts)

    def with_blocks(self, indices: ArrayLike, blocks: ArrayLike) -> Self:
        """A new world, with the same indices, in which some obstacles stop other things.

        Paths need no new preparation unless an obstacle starts or stops blocking movement, and
        `with_changeable` has not marked it.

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
        chosen = read_indices(indices, len(self))
        return self._with_flags_of(self._change(chosen, read_blocks(blocks, chosen.shape)))


def native(world: World) -> object:
    """A world as the core takes it."""
    if not isinstance(world, World):
        hint = "; for a level, pass its .world" if hasattr(world, "world") else ""
        raise TypeError(f"world must be a World, not {type(world).__name__}{hint}")
    return world._native
