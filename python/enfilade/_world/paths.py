"""Paths for a disc through a world, and the narrow openings along them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Floats, Result
from enfilade._settings import DOCTRINE

if TYPE_CHECKING:
    from enfilade._world.world import World

NARROW_WIDTH = DOCTRINE.narrow_width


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


def _one_number(value: ArrayLike, name: str) -> float:
    if isinstance(value, float | int):
        return float(value)
    array = _core.as_array(value)
    if array.ndim or array.dtype.kind not in "iuf":
        raise TypeError(f"{name} must be one number for the whole call, not {value!r:.80}")
    return float(array)


def path_map(world: "World", radius: ArrayLike) -> object:
    """What the core has prepared for a radius. It is built on first use, and never changes."""
    return _core.path_map(world._native, _one_number(radius, "radius"))


def find_path(
    world: "World", start: ArrayLike, goal: ArrayLike, *, radius: float = 0
) -> Floats | None:
    """A short path for a disc, at any angle, clear of the bounds and all that blocks movement.

    Every leg passes ``line_of_sight(against=Blocks.MOVEMENT, radius=radius)``. Touching blocks, so
    a gap must be wider than the disc, by 1e-9 of the world's largest coordinate. The first call
    with a radius prepares the world for it, and at least the last eight radii are kept.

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
    points = _core.find_path(path_map(world, radius), start, goal)
    return points if len(points) else None


def path_length(
    world: "World", start: ArrayLike, goal: ArrayLike, *, radius: float = 0, workers: int = 1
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
    return _core.path_length(path_map(world, radius), start, goal, workers)


def nearest_free(
    world: "World",
    points: ArrayLike,
    *,
    radius: float = 0,
    reach: ArrayLike = np.inf,
    workers: int = 1,
) -> Floats:
    """A nearby spot where a disc can stand, for a spawn or a goal that may be blocked.

    A free point is returned as it is. Any other moves to just clear of the nearest side.
    Beside curves, a crevice or a pocket that barely holds the disc may be passed over for a spot
    farther away. The spot may be walled off from the rest of the world.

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
    return _core.nearest_free(path_map(world, radius), points, reach, workers)


def find_openings(world: "World", path: ArrayLike, *, max_width: float = NARROW_WIDTH) -> Openings:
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
        raise TypeError("path is None, which find_path gives when there is no way; test for that")
    rows = _core.find_openings(world._native, path, _one_number(max_width, "max_width"))
    return Openings(rows[:, :2], *rows[:, 2:].T)
