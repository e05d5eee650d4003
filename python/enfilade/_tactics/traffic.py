"""How teammates keep out of each other's way."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._settings import DOCTRINE, TANK
from enfilade._world.world import read_bounds


def separate_destinations(
    destinations: ArrayLike,
    *,
    separation: ArrayLike = DOCTRINE.separation,
    bounds: ArrayLike | None = None,
    workers: int = 1,
) -> Floats:
    """Move destinations until no two are closer than `separation`.

    Earlier ones have priority: each moves to the nearest point that is far enough from all before
    it. One that coincides with another moves toward +x if it can. Obstacles are not considered.

    Parameters
    ----------
    destinations : array_like, shape (..., n, 2)
        At most 500 to a group. NaN padding stays NaN.
    separation : array_like, shape (...)
    bounds : (xmin, ymin, xmax, ymax), optional
        Every result lies inside. One for which they have no room left stays too close.

    Returns
    -------
    ndarray, shape (..., n, 2)

    Examples
    --------
    >>> print(ef.separate_destinations([(0, 0), (0, 30), (200, 0)]).round(6).tolist())
    [[0.0, 0.0], [0.0, 80.0], [200.0, 0.0]]
    """
    return _core.separate_destinations(destinations, separation, read_bounds(bounds), workers)


def following_speed(
    position: ArrayLike,
    heading: ArrayLike,
    speed: ArrayLike,
    teammates: ArrayLike,
    teammate_velocities: ArrayLike,
    *,
    size: ArrayLike = (TANK.length, TANK.width),
    slow_at: ArrayLike = DOCTRINE.slow_at,
    match_at: ArrayLike = DOCTRINE.match_at,
    workers: int = 1,
) -> Floats:
    """The speed at which a tank does not run into the teammates ahead of it. NaN if it is absent.

    It falls evenly from `speed` to the teammate's own speed along `heading`, and never rises. An
    oncoming teammate counts as standing still.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    heading, speed : array_like, shape (...)
        How the tank wants to drive.
    teammates, teammate_velocities : array_like, shape (k, 2) or (..., k, 2)
        Pad with NaN. One at the tank's own position is ignored, so a whole team can be passed.
    size : array_like, shape (..., 2)
        A hull's length and width. A teammate more than a width to one side is not in the way.
    slow_at, match_at : array_like, shape (...)
        In lengths, from centre to centre: where it starts to slow, and where it has matched.

    Examples
    --------
    >>> print(ef.following_speed([(-128, 0), (-96, 0), (-64, 0)], 0, 120, [(0, 0)], [(40, 0)]))
    [120.  80.  40.]
    """
    return _core.following_speed(
        position, heading, speed, teammates, teammate_velocities, size, slow_at, match_at, workers
    )


@dataclass(frozen=True, slots=True, eq=False)
class RightOfWay(Result):
    """Whose turn it is at each opening.

    Attributes
    ----------
    first : int, shape (...)
        The tank that has the opening; −1 if it is wide, or if nobody needs it.
    wait : bool, shape (..., n)
        The tanks that must stop where they are.
    """

    _test = "wait"

    first: Ints
    wait: Bools


def right_of_way(
    positions: ArrayLike,
    goals: ArrayLike,
    opening: ArrayLike,
    width: ArrayLike,
    *,
    narrow_width: ArrayLike = DOCTRINE.narrow_width,
    wait_distance: ArrayLike = DOCTRINE.wait_distance,
    clear_distance: ArrayLike = DOCTRINE.clear_distance,
    workers: int = 1,
) -> RightOfWay:
    """Send tanks through a narrow opening one at a time, the nearest first.

    Of equally near tanks, the one listed first goes. Call it every tick; it needs no state.

    Parameters
    ----------
    positions : array_like, shape (..., n, 2)
        Pad with NaN.
    goals : array_like, shape (..., n, 2) or (2,)
        A tank has yet to pass while it and its goal are more than 90° apart, seen from the opening.
        So for a route that turns back after the opening, give a point straight beyond it.
    opening : array_like, shape (..., 2)
        Its middle.
    width : array_like, shape (...)
    narrow_width : array_like, shape (...)
        At an opening this wide or wider, nobody waits.
    wait_distance : array_like, shape (...)
        The others drive up to this far from the opening, and wait there.
    clear_distance : array_like, shape (...)
        A tank that is through holds the opening until it is this far off, unless its goal is
        nearer than that.

    Examples
    --------
    >>> turn = ef.right_of_way([(-150, 40), (-100, 0), (-600, 0)], (500, 0), (0, 0), 100)
    >>> print(turn.first, turn.wait)
    1 [ True False False]
    """
    return RightOfWay(
        *_core.right_of_way(
            positions, goals, opening, width, narrow_width, wait_distance, clear_distance, workers
        )
    )
