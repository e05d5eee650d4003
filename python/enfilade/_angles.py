"""Headings: radians, 0 along +x, growing toward +y."""

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Floats


def bearing(origin: ArrayLike, target: ArrayLike, *, workers: int = 1) -> Floats:
    """The heading from `origin` to `target`, in (−π, π].

    Parameters
    ----------
    origin, target : array_like, shape (..., 2)
        Where they coincide the bearing is 0.

    Examples
    --------
    >>> print(np.degrees(ef.bearing((0, 0), [(1, 1), (-1, 0)])))
    [ 45. 180.]
    """
    return _core.bearing(origin, target, workers)


def wrap_angle(angle: ArrayLike, *, workers: int = 1) -> Floats:
    """The same direction in (−π, π]. An angle that is there already is unchanged.

    Examples
    --------
    >>> print(np.degrees(ef.wrap_angle(np.radians([270, -180]))))
    [-90. 180.]
    """
    return _core.wrap_angle(angle, workers)


def turn_toward(
    heading: ArrayLike, goal: ArrayLike, max_turn: ArrayLike, *, workers: int = 1
) -> Floats:
    """The new heading after turning the short way toward `goal`, by at most `max_turn`.

    A goal within reach is met exactly, so a turret does not jitter. For one dead astern the turn
    is positive.

    Examples
    --------
    >>> turned = ef.turn_toward(np.radians(170), np.radians(-170), np.radians([5, 90]))
    >>> print(np.degrees(turned).round())
    [ 175. -170.]
    """
    return _core.turn_toward(heading, goal, max_turn, workers)
