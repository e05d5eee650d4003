"""A level's obstacles, and the questions that they answer."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._settings import DOCTRINE, TANK
from enfilade._world import geo
from enfilade._world.shapes import (
    KINDS,
    MAX_COORDINATE,
    Blocks,
    Bounds,
    Hulls,
    Shapes,
    Terrain,
    grid_boxes,
    packed_hulls,
    read_blocks,
)

CHANGEABLE = 8  # The core's mark, beside an obstacle's Blocks.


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


@dataclass(frozen=True, slots=True, eq=False)
class Openings(Result):
    """The narrow openings along a path, in order. ``len`` gives their number.

    Attributes
    ----------
    center : float, shape (n, 2)
        Midway between the two sides, where they are closest.
    width : float, shape (n,)
        From side to side there.
    distance : float, shape (n,)
        How far along the path that is.
    enter, leave : float, shape (n,)
        How far along the path the first and last narrows of the opening are: the two mouths of a
        corridor.
    """

    _test = "width.size"

    center: Floats
    width: Floats
    distance: Floats
    enter: Floats
    leave: Floats

    def __len__(self) -> int:
        return len(self.width)


def _read_one_number(value: ArrayLike, name: str) -> float:
    if isinstance(value, float | int):
        return float(value)
    array = _core.as_array(value)
    if array.ndim or array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be one number for the whole call, not {value!r:.80}")
    return float(array)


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

    __slots__ = (
        "__weakref__",
        "_bounds",
        "_native",
        "_obstacles",
        "_starts",
        "_terrain",
        "_y_down",
    )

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

    def speed_at(self, points: ArrayLike, *, workers: int = 1) -> Floats:
        """The terrain's factor on top speed at each point: 1 on open ground, and NaN for NaN.

        A region includes its edge, and obstacles make no difference.

        Examples
        --------
        >>> world = ef.World().with_terrain(ef.circles((0, 0), 10), 0.5)
        >>> print(world.speed_at([(10, 0), (11, 0)]))
        [0.5 1. ]
        """
        return _core.speed_at(self._native, points, workers)

    def visibility_polygon(
        self,
        origin: ArrayLike,
        *,
        heading: float | None = None,
        fov: float = TANK.fov,
        max_range: float = TANK.sight_range,
        against: Blocks = Blocks.SIGHT,
        tolerance: float = DEFAULTS.arc_tolerance,
    ) -> Floats:
        """The region seen from one point.

        Away from its boundary, a point is inside exactly when `in_cone` and `line_of_sight` both
        say so. Corners and the edges of shadows are exact, however small the obstacle or the gap.

        Parameters
        ----------
        origin : (x, y)
        heading : float, optional
            The middle of the cone. Without it the view is all round, whatever `fov` is.
        fov : float
            The cone's full width, from 0 to 2π. The default is 120°.
        max_range : float
            It must be finite, since sight does not end at the world's bounds.
        against : Blocks
            An obstacle counts if it stops any of these. ``Blocks.SHOTS`` gives a field of fire.
        tolerance : float
            How far a side may stray from the arc that it stands for, on the rim or on a round
            obstacle. A full circle gets from 16 to 4096 sides, so the least is 3e-7 of its radius.

        Returns
        -------
        ndarray, shape (k, 2)
            An unclosed ring with the bearing growing, which starts at the origin unless the view is
            all round. It is empty if the origin is NaN or touches an obstacle, or the cone has no
            area.

        Examples
        --------
        >>> world = ef.World([ef.walls((10, -50), (10, 50))])
        >>> print(world.visibility_polygon((0, 0), heading=0, fov=np.pi / 2).round(9))
        [[  0.   0.]
         [ 10. -10.]
         [ 10.  10.]]
        """
        view = _core.pack_view(origin, heading, fov, max_range, tolerance, against, 1)
        return _core.visibility_polygon(self._native, tuple(view.tolist()))

    def exposure(
        self,
        observers: ArrayLike,
        points: ArrayLike,
        *,
        headings: ArrayLike | None = None,
        fov: ArrayLike = TANK.fov,
        max_range: ArrayLike = TANK.sight_range,
        against: Blocks = Blocks.SIGHT,
        hulls: Hulls | None = None,
        workers: int = 1,
    ) -> Ints:
        """How many observers see each point: 0 is dead ground.

        A point that is NaN or touches an obstacle is seen by nobody. The memory that it needs
        beyond its result does not grow with the number of points or of observers.

        Parameters
        ----------
        observers : array_like, shape (k, 2) or (..., k, 2)
            Pad with NaN.
        points : array_like, shape (..., 2)
        headings : array_like, shape (k,) or (..., k), optional
            Without them, the observers see all round, whatever `fov` is.
        fov, max_range : float or array_like, shape (k,) or (..., k)
            As in `in_cone`.
        against, hulls
            As in `line_of_sight`.

        Returns
        -------
        int, shape (...)

        Examples
        --------
        >>> world = ef.World([ef.boxes((100, 0), (40, 40))])
        >>> print(world.exposure([(0, 0), (200, 200)], [(0, 100), (200, 0), (100, 0)]))
        [2 1 0]
        """
        return _core.exposure(
            self._native,
            points,
            observers,
            headings,
            fov,
            max_range,
            against,
            packed_hulls(hulls),
            workers,
        )

    def find_path(self, start: ArrayLike, goal: ArrayLike, *, radius: float = 0) -> Floats | None:
        """The quickest path for a disc, clear of the bounds and all that blocks movement.

        It takes any angle. Without terrain it is the shortest, and with terrain it bends where the
        speed changes.

        Every leg passes ``line_of_sight(against=Blocks.MOVEMENT, radius=radius)``. Touching blocks,
        so a gap must be wider than the disc, by 1e-9 of the world's largest coordinate. The first
        call with a radius prepares the world for it, and at least the last eight radii are kept.

        Parameters
        ----------
        start, goal : array_like, shape (2,)
        radius : float

        Returns
        -------
        float, shape (k, 2), or None
            The start, each bend and the goal. None if there is no way, or an end is blocked or NaN.

        Examples
        --------
        >>> world = ef.World([ef.boxes((50, 10), (20, 60))])
        >>> print(world.find_path((0, 0), (100, 0)).round(3).tolist())
        [[0.0, 0.0], [40.0, -20.0], [60.0, -20.0], [100.0, 0.0]]
        >>> print(world.find_path((0, 0), (100, 0), radius=40))
        None
        """
        points = _core.find_path(path_map(self, radius), start, goal)
        return points if len(points) else None

    def path_length(
        self, start: ArrayLike, goal: ArrayLike, *, radius: float = 0, workers: int = 1
    ) -> Floats:
        """The length of the path that `find_path` gives, for each pair of points.

        Parameters
        ----------
        start, goal : array_like, shape (..., 2)
        radius : float
            One for the whole call.

        Returns
        -------
        float, shape (...)
            inf where there is no path, and NaN where an end is NaN.

        Examples
        --------
        >>> world = ef.World([ef.walls((4, -3), (4, 3))])
        >>> print(world.path_length((0, 0), [(2, 0), (8, 0), (4, 0)]).round(3))
        [ 2. 10. inf]
        """
        return _core.path_length(path_map(self, radius), start, goal, workers)

    def path_cost(
        self, start: ArrayLike, goal: ArrayLike, *, radius: float = 0, workers: int = 1
    ) -> Floats:
        """The sum of length / speed along the path that `find_path` gives, for each pair of points.

        Divide it by a top speed for the time. The parameters and results are as for `path_length`,
        which it equals in a world without terrain.

        Examples
        --------
        >>> world = ef.World().with_terrain(ef.boxes((50, 0), (20, 500)), 0.5)
        >>> print(world.path_cost((0, 0), [(30, 0), (100, 0)]).round(3))
        [ 30. 120.]
        """
        return _core.path_cost(path_map(self, radius), start, goal, workers)

    def nearest_free(
        self,
        points: ArrayLike,
        *,
        radius: float = 0,
        reach: ArrayLike = np.inf,
        workers: int = 1,
    ) -> Floats:
        """A nearby spot where a disc can stand, for a spawn or a goal that may be blocked.

        A free point is returned as it is. Any other moves to just clear of the nearest side.
        Beside curves, a crevice or a pocket that barely holds the disc may be passed over for a
        spot farther away. The spot may be walled off from the rest of the world.

        Parameters
        ----------
        points : array_like, shape (..., 2)
        radius : float
            One for the whole call. It prepares the world as `find_path` does.
        reach : array_like, shape (...)
            The farthest that a point may move. Exactly this far is allowed.

        Returns
        -------
        float, shape (..., 2)
            NaN where no spot is within reach, or the point is NaN.

        Examples
        --------
        >>> world = ef.World([ef.boxes((50, 50), (40, 20))])
        >>> print(world.nearest_free([(10, 10), (50, 47)], radius=5).round(3).tolist())
        [[10.0, 10.0], [50.0, 35.0]]
        """
        return _core.nearest_free(path_map(self, radius), points, reach, workers)

    def find_openings(
        self, path: ArrayLike, *, max_width: float = DOCTRINE.narrow_width
    ) -> Openings:
        """Where a path passes through a gap between things that block movement, or the bounds.

        A corridor counts once, and so do gaps less than `max_width` apart along the path.

        Parameters
        ----------
        path : array_like, shape (k, 2)
        max_width : float
            A gap of exactly this width is not narrow.

        Examples
        --------
        >>> world = ef.World([ef.boxes([(300, -250), (300, 250)], (40, 400))])
        >>> door = world.find_openings([(0, 0), (600, 0)])
        >>> print(door.center, door.width, door.enter, door.leave)
        [[300.   0.]] [100.] [280.] [320.]
        """
        if path is None:
            raise TypeError(
                "path is None, which find_path gives when there is no way; test for that"
            )
        rows = _core.find_openings(self._native, path, _read_one_number(max_width, "max_width"))
        return Openings(rows[:, :2], *rows[:, 2:].T)


def native(world: World) -> object:
    """A world as the core takes it."""
    if not isinstance(world, World):
        hint = "; for a level, pass its .world" if hasattr(world, "world") else ""
        raise TypeError(f"world must be a World, not {type(world).__name__}{hint}")
    return world._native


def path_map(world: World, radius: ArrayLike) -> object:
    """What the core has prepared for a radius. It is built on first use, and never changes."""
    return _core.path_map(world._native, _read_one_number(radius, "radius"))
