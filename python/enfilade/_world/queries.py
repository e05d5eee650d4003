"""The questions that a world answers: sight, rays, free ground and paths."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._settings import DOCTRINE, TANK
from enfilade._world.shapes import Blocks, Hulls, packed_hulls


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


class Queries:
    """The methods of `World` that need only the core's world."""

    __slots__ = ("_native",)
    _native: object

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


def path_map(world: Queries, radius: ArrayLike) -> object:
    """What the core has prepared for a radius. It is built on first use, and never changes."""
    return _core.path_map(world._native, _read_one_number(radius, "radius"))
