"""Reading a level: what a point sees, and what sees a point. These are methods of `World`."""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._defaults import DEFAULTS, FOV, SIGHT_RANGE
from enfilade._results import Floats, Ints
from enfilade._world.shapes import Blocks, Hulls, packed_hulls

if TYPE_CHECKING:
    from enfilade._world.world import World

ARC_TOLERANCE = DEFAULTS["arc_tolerance"]


def visibility_polygon(
    world: "World",
    origin: ArrayLike,
    *,
    heading: float | None = None,
    fov: float = FOV,
    max_range: float = SIGHT_RANGE,
    against: Blocks = Blocks.SIGHT,
    tolerance: float = ARC_TOLERANCE,
) -> Floats:
    """The region seen from one point.

    Away from its boundary, a point is inside exactly when `in_cone` and `line_of_sight` both say
    so. Corners and the edges of shadows are exact, however small the obstacle or the gap.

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
        all round. It is empty if the origin is NaN or touches an obstacle, or the cone has no area.

    Examples
    --------
    >>> world = ef.World([ef.walls((10, -50), (10, 50))])
    >>> print(world.visibility_polygon((0, 0), heading=0, fov=np.pi / 2).round(9))
    [[  0.   0.]
     [ 10. -10.]
     [ 10.  10.]]
    """
    view = _core.pack_view(origin, heading, fov, max_range, tolerance, against, 1)
    return _core.visibility_polygon(world._native, tuple(view.tolist()))


def exposure(
    world: "World",
    observers: ArrayLike,
    points: ArrayLike,
    *,
    headings: ArrayLike | None = None,
    fov: ArrayLike = FOV,
    max_range: ArrayLike = SIGHT_RANGE,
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
        world._native,
        points,
        observers,
        headings,
        fov,
        max_range,
        against,
        packed_hulls(hulls),
        workers,
    )
