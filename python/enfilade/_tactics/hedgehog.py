"""The last resort of a tank that is trapped or without cover."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Result
from enfilade._settings import DOCTRINE, TANK
from enfilade._world.world import World, native


@dataclass(frozen=True, slots=True, eq=False)
class Stance(Result):
    """Where each tank makes its stand. An absent tank has False and NaN.

    Attributes
    ----------
    found : bool, shape (...)
        It has backed up to an obstacle.
    angled : bool, shape (...)
        It faces its attacker at an angle. With no attacker, or no room to pivot, it keeps its
        heading.
    position : float, shape (..., 2)
    heading : float, shape (...)
        The final pose.
    via : float, shape (..., 2)
        Where the first straight drive ends, which is mostly `position`. A tank that will stand
        side on to the obstacle turns its rear to `position` there and reverses again, as a car
        parks.
    """

    found: Bools
    angled: Bools
    position: Floats
    heading: Floats
    via: Floats


def hedgehog(
    world: World,
    position: ArrayLike,
    heading: ArrayLike,
    threats: ArrayLike,
    *,
    size: ArrayLike = (TANK.length, TANK.width),
    offset: ArrayLike = DOCTRINE.hull_offset,
    gap: ArrayLike = DOCTRINE.hedgehog_gap,
    reach: ArrayLike = DOCTRINE.hedgehog_reach,
    workers: int = 1,
) -> Stance:
    """Reverse to the obstacle behind the hull, and angle the armour to the nearest attacker.

    The hull touches nothing on the way: it stops short, or pulls forward, to leave room for its
    corners to swing. With nothing behind it, the tank angles where it stands. One with no
    attacker, or that touches an obstacle already, stays as it is.

    Parameters
    ----------
    world : World
        Its bounds count as an obstacle.
    position : array_like, shape (..., 2)
    heading : array_like, shape (...)
    threats : array_like, shape (k, 2) or (..., k, 2)
        Pad with NaN. One at the tank's own position is ignored.
    size : array_like, shape (..., 2)
        The hull's length and width.
    offset : array_like, shape (...)
        As in `hull_angle`, but the tank takes the larger turn if only that has room.
    gap : array_like, shape (...)
        The hull ends within this of the obstacle.
    reach : array_like, shape (...)
        How far behind the hull to look.

    Examples
    --------
    >>> world = ef.World([ef.walls((-200, -300), (-200, 300))])
    >>> stance = ef.hedgehog(world, (0, 0), 0, [(500, 0)])
    >>> print(stance.found, stance.position.round(-1), np.degrees(stance.heading).round())
    True [-160.    0.] 24.0
    """
    return Stance(
        *_core.hedgehog(
            native(world), position, heading, threats, size, offset, gap, reach, workers
        )
    )
