"""Cones of sight, and who detects whom."""

from dataclasses import dataclass
from math import inf

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Result
from enfilade._settings import TANK
from enfilade._world.shapes import Hulls, packed_hulls
from enfilade._world.world import World, native


def in_cone(
    origin: ArrayLike,
    heading: ArrayLike,
    target: ArrayLike,
    *,
    fov: ArrayLike = TANK.fov,
    max_range: ArrayLike = TANK.sight_range,
    workers: int = 1,
) -> Bools:
    """Whether each target is inside a cone. The apex, the edges and the rim are inside.

    Parameters
    ----------
    origin, target : array_like, shape (..., 2)
    heading : array_like, shape (...)
    fov : array_like, shape (...)
        The full width, from 0 to 2π. The default is 120°.
    max_range : array_like, shape (...)

    Examples
    --------
    >>> print(ef.in_cone((0, 0), 0, [(100, 100), (0, 100), (1300, 0), (1301, 0)]))
    [ True False  True False]
    """
    return _core.in_cone(origin, heading, target, fov, max_range, workers)


def in_cone_3d(
    origin: ArrayLike,
    direction: ArrayLike,
    target: ArrayLike,
    *,
    fov: ArrayLike,
    max_range: ArrayLike = inf,
    workers: int = 1,
) -> Bools:
    """Whether each target is inside a round cone in space. Its apex and surface are inside.

    Parameters
    ----------
    origin, target : array_like, shape (..., 3)
    direction : array_like, shape (..., 3)
        The cone's axis, of any length but zero.
    fov : array_like, shape (...)
        The full width, from 0 to 2π.
    max_range : array_like, shape (...)

    Examples
    --------
    >>> print(ef.in_cone_3d((0, 0, 0), (0, 0, -1), [(1, 0, -9), (9, 0, -1)], fov=np.radians(40)))
    [ True False]
    """
    return _core.in_cone_3d(origin, direction, target, fov, max_range, workers)


@dataclass(frozen=True, slots=True, eq=False)
class Detection(Result):
    """What each of n observers knows of each of m targets.

    Attributes
    ----------
    seen : bool, shape (..., n, m)
        From the turret or the hull.
    heard : bool, shape (..., n, m)
    detected : bool, shape (..., n, m)
        Seen or heard.
    """

    _test = "detected"

    seen: Bools
    heard: Bools
    detected: Bools


def detect(
    world: World,
    observers: ArrayLike,
    headings: ArrayLike,
    targets: ArrayLike,
    *,
    fov: ArrayLike = TANK.fov,
    max_range: ArrayLike = TANK.sight_range,
    pivots: ArrayLike | None = None,
    hull_headings: ArrayLike | None = None,
    hull_fov: ArrayLike = TANK.hull_fov,
    hull_range: ArrayLike = TANK.hull_range,
    hearing_range: ArrayLike = TANK.hearing_range,
    walls_stop_sound: bool = False,
    hulls: Hulls | None = None,
    workers: int = 1,
) -> Detection:
    """Which targets each observer sees or hears.

    A target is seen if it is in the turret's cone or the hull's, with a clear line to its centre.
    It is heard if it is near enough, whatever the facing. Every range and width may differ from
    one observer to the next.

    Parameters
    ----------
    world : World
    observers : array_like, shape (..., n, 2)
        The hulls' centres. A single observer, of shape (2,), adds no axis to the result.
    headings : array_like, shape (..., n)
        Where the barrels point.
    targets : array_like, shape (..., m, 2)
        A single target adds no axis either.
    fov, max_range : array_like, shape (..., n)
        The turret's cone: by default 120° wide and 1300 long.
    pivots : array_like, shape (..., n, 2), optional
        Where the turrets turn, if not at the hulls' centres.
    hull_headings : array_like, shape (..., n), optional
        Adds a second cone from each hull's centre.
    hull_fov, hull_range : array_like, shape (..., n)
        That cone: by default 90° wide and 500 long.
    hearing_range : array_like, shape (..., n)
    walls_stop_sound : bool
        Whether obstacles that block sight also block hearing. Hulls never do.
    hulls : Hulls, optional
        Tanks that block sight. Pass them all: those of the observer and the target are ignored.

    Examples
    --------
    >>> world = ef.World([ef.boxes((100, 0), (20, 80))])
    >>> found = ef.detect(world, [(0, 0)], [0], [(200, 0), (600, 0), (600, 500)])
    >>> print(found.seen, found.heard)
    [[False False  True]] [[ True False False]]
    """
    return Detection(
        *_core.detect(
            native(world),
            observers,
            headings,
            targets,
            fov,
            max_range,
            pivots,
            hull_headings,
            hull_fov,
            hull_range,
            hearing_range,
            walls_stop_sound,
            packed_hulls(hulls),
            workers,
        )
    )
