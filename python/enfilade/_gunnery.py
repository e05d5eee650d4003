"""Where to aim."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._defaults import SHELL_SPEED
from enfilade._results import Bools, Floats, Result

__all__ = ["Intercept", "intercept", "lead_point"]


@dataclass(frozen=True, slots=True, eq=False)
class Intercept(Result):
    """Where and when each shell meets its target. Where it never can, all but `found` are NaN.

    Attributes
    ----------
    found : bool, shape (...)
    time : float, shape (...)
    point : float, shape (..., 2 or 3)
    direction : float, shape (..., 2 or 3)
        The unit vector to fire along.
    """

    found: Bools
    time: Floats
    point: Floats
    direction: Floats


def intercept(
    shooter: ArrayLike,
    target: ArrayLike,
    target_velocity: ArrayLike,
    *,
    shell_speed: ArrayLike = SHELL_SPEED,
    workers: int = 1,
) -> Intercept:
    """The earliest meeting of a shell and a moving target, in 2D or 3D.

    A target at the muzzle is met at time 0, with the direction +x.

    Parameters
    ----------
    shooter, target, target_velocity : array_like, shape (..., 2) or (..., 3)
    shell_speed : array_like, shape (...)

    Examples
    --------
    >>> shot = ef.intercept((0, 0), (1000, 0), (0, 150))
    >>> print(shot.time.round(5), shot.point.round(3))
    2.09657 [1000.     314.485]
    """
    return Intercept(*_core.intercept(shooter, target, target_velocity, shell_speed, workers))


def lead_point(
    shooter: ArrayLike,
    target: ArrayLike,
    target_velocity: ArrayLike,
    *,
    shell_speed: ArrayLike = SHELL_SPEED,
    lead: ArrayLike = 1,
    exact: bool = False,
    workers: int = 1,
) -> Floats:
    """Where a gunner aims: ``target + lead * target_velocity * flight_time``.

    Parameters
    ----------
    shooter, target, target_velocity : array_like, shape (..., 2) or (..., 3)
    shell_speed : array_like, shape (...)
    lead : array_like, shape (...)
        The gunner's skill: 0 for a recruit, 0.65 for a veteran and 1 for an ace.
    exact : bool
        The flight time is the present distance over the shell's speed, which is an estimate. With
        `exact` it is the time from `intercept`, where there is one.

    Examples
    --------
    >>> print(ef.lead_point((0, 0), (1000, 0), (0, 150), lead=[0, 0.65, 1])[:, 1])
    [  0. 195. 300.]
    """
    return _core.lead_point(shooter, target, target_velocity, shell_speed, lead, exact, workers)
