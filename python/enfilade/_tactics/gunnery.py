"""Where to aim, and how to take a hit."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Result
from enfilade._settings import DOCTRINE, TANK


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
    shell_speed: ArrayLike = TANK.shell_speed,
    shooter_velocity: ArrayLike | None = None,
    target_acceleration: ArrayLike | None = None,
    gravity: ArrayLike | None = None,
    arc: Literal["low", "high"] = "low",
    workers: int = 1,
) -> Intercept:
    """The earliest meeting of a shell and a moving target, in 2D or 3D.

    A target at the muzzle is met at time 0, with the direction +x. A target at the very limit of
    the shell's reach is met too.

    Parameters
    ----------
    shooter, target, target_velocity : array_like, shape (..., 2) or (..., 3)
    shell_speed : array_like, shape (...)
        At the muzzle, relative to the shooter.
    shooter_velocity : array_like, shape (..., 2) or (..., 3), optional
        The shell inherits it.
    target_acceleration : array_like, shape (..., 2) or (..., 3), optional
    gravity : array_like, shape (..., 2) or (..., 3), optional
        A vector that pulls on the shell alone. For a target that falls too, pass it as
        `target_acceleration` as well.
    arc : {"low", "high"}
        The high arc, which needs `gravity`, is the latest meeting. Where shell and target
        accelerate alike, both arcs give the earliest.

    Examples
    --------
    >>> shot = ef.intercept((0, 0), (1000, 0), (0, 150))
    >>> print(shot.time.round(5), shot.point.round(3))
    2.09657 [1000.     314.485]
    >>> lob = ef.intercept((0, 0), (10, -5), (0, 0), shell_speed=10, gravity=(0, -10), arc="high")
    >>> print(lob.time.round(3), lob.direction.round(3))
    2.236 [0.447 0.894]
    """
    high = arc != "low"
    if high and arc != "high":
        raise ValueError(f"arc must be 'low' or 'high', not {arc!r}")
    return Intercept(
        *_core.intercept(
            shooter,
            target,
            target_velocity,
            shell_speed,
            shooter_velocity,
            target_acceleration,
            gravity,
            high,
            workers,
        )
    )


def lead_point(
    shooter: ArrayLike,
    target: ArrayLike,
    target_velocity: ArrayLike,
    *,
    shell_speed: ArrayLike = TANK.shell_speed,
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


def weakpoint(
    target: ArrayLike,
    target_heading: ArrayLike,
    *,
    length: ArrayLike = TANK.length,
    setback: ArrayLike = DOCTRINE.weakpoint_setback,
    workers: int = 1,
) -> Floats:
    """Where to aim for a tank's engine: a little behind its centre. NaN for an absent tank.

    Parameters
    ----------
    target : array_like, shape (..., 2)
        The hull's centre. For a moving tank, pass the point from `lead_point`.
    target_heading : array_like, shape (...)
    length : array_like, shape (...)
        The hull's length.
    setback : array_like, shape (...)
        How far behind the centre, in hull lengths.

    Examples
    --------
    >>> print(ef.weakpoint((100, 0), 0))
    [85.92  0.  ]
    """
    return _core.weakpoint(target, target_heading, length, setback, workers)


@dataclass(frozen=True, slots=True, eq=False)
class Impact(Result):
    """What each shell meets. A NaN angle gives NaN and False.

    Attributes
    ----------
    effective : float, shape (...)
        The plate's thickness along the shell's path, also for a shell that ricochets.
    ricochet : bool, shape (...)
        The shell glances off and does no damage.
    """

    _test = "ricochet"

    effective: Floats
    ricochet: Bools


def armor_impact(
    thickness: ArrayLike,
    angle: ArrayLike,
    *,
    slope: ArrayLike = 0,
    ricochet_angle: ArrayLike = TANK.ricochet_angle,
    workers: int = 1,
) -> Impact:
    """How thick a plate is to a shell that strikes it at an angle, and whether it glances off.

    The thickness is divided by ``cos(angle) * cos(slope)``, the cosine of the true angle.

    Parameters
    ----------
    thickness : array_like, shape (...)
    angle : array_like, shape (...)
        From the plate's normal, seen from above. Past 90°, the shell strikes the other face.
    slope : array_like, shape (...)
        The plate's lean from upright.
    ricochet_angle : array_like, shape (...)
        A shell ricochets above this true angle, and not at it. The default is 60°.

    Examples
    --------
    >>> impact = ef.armor_impact(50, np.radians([0, 45, 60, 66]))
    >>> print(impact.effective.round(2), impact.ricochet)
    [ 50.    70.71 100.   122.93] [False False False  True]
    """
    return Impact(*_core.armor_impact(thickness, angle, slope, ricochet_angle, workers))


def hull_angle(
    position: ArrayLike,
    heading: ArrayLike,
    threat: ArrayLike,
    *,
    offset: ArrayLike = DOCTRINE.hull_offset,
    workers: int = 1,
) -> Floats:
    """The heading that angles a tank's armour: the threat's bearing plus or minus `offset`.

    The smaller turn wins, and plus if they are equal. A threat at the tank's own position leaves
    the heading as it is, and an absent one gives NaN.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    heading : array_like, shape (...)
    threat : array_like, shape (..., 2)
    offset : array_like, shape (...)
        The default of 24° shows the side plate at 66°, where shells ricochet.

    Examples
    --------
    >>> print(np.degrees(ef.hull_angle((0, 0), [0.1, -0.1], (500, 0))))
    [ 24. -24.]
    """
    return _core.hull_angle(position, heading, threat, offset, workers)
