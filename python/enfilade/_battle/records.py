"""The two records that cross between a brain and the physics: what tanks are, and what they do."""

from dataclasses import KW_ONLY, dataclass
from math import nan

from numpy.typing import ArrayLike


# It is not frozen, because that would treble the cost of making one in every frame.
@dataclass(slots=True, eq=False)
class Units:
    """What a game tells a `Brain` about every tank, in the order that `add_platoon` numbered them.

    Only the first two are required. The arrays are not copied, and are checked when they are used.
    Where a field has one number for each tank, one number may stand for them all.

    Attributes
    ----------
    position : array_like, shape (n, 2)
        NaN for a tank that is not there. The rest of its row is then ignored.
    heading : array_like, shape (n,)
    turret_heading : array_like, shape (n,), optional
        Where each barrel points in the world, and not relative to the hull. By default the turret
        is taken to obey the brain at its `turret_rate`, and a player's to point ahead.
    velocity : array_like, shape (n, 2), optional
        By default it is worked out from the positions.
    health : array_like, shape (n,), optional
        0 or less for a wreck. By default it is as last given, and full at first.
    loaded : array_like of bool, shape (n,), optional
        Whether each gun can fire now. By default, once `reload_time` has passed since it was fired.
    fired : array_like of bool, shape (n,), optional
        Whether each has fired since the last call. By default, whether the brain told it to.
    hit_from : array_like, shape (n,), optional
        For a tank that was hit since the last call, the heading toward the shooter. Otherwise NaN.
    visibility : array_like, shape (n,), optional
        From 0 to 1, for darkness or camouflage: the share of their range at which others see each
        tank. By default it is as last given, and 1 at first.
    shells, shell_velocity : array_like, shape (k, 2), optional
        The shells in flight.
    shell_shooter : array_like of int, shape (k,), optional
        The tank that fired each, or −1 if that is not known.
    """

    position: ArrayLike
    heading: ArrayLike
    _: KW_ONLY
    turret_heading: ArrayLike | None = None
    velocity: ArrayLike | None = None
    health: ArrayLike | None = None
    loaded: ArrayLike | None = None
    fired: ArrayLike | None = None
    hit_from: ArrayLike | None = None
    visibility: ArrayLike | None = None
    shells: ArrayLike | None = None
    shell_velocity: ArrayLike | None = None
    shell_shooter: ArrayLike | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Controls:
    """What some tanks do in one step. A player gives these, and a `Brain` gives the very same.

    Attributes
    ----------
    tanks : int or array_like of int
        Their indices. Each other field is one value for them all, or one for each.
    throttle : float
        From −1, for `reverse_speed`, to 1, for `top_speed`. Values beyond are clamped.
    steer : float
        From −1 to 1, as a share of the turn rate. Positive makes the heading grow.
    turret_heading : float
        Where the turret should turn to, in the world. NaN leaves it where it is.
    fire : bool
        Fire as soon as the gun is loaded. The shell goes exactly where the barrel points.
    aim_high : bool
        The shell flies high, at the engine, as one aimed at the `weakpoint` does.
    """

    tanks: ArrayLike
    throttle: ArrayLike = 0.0
    steer: ArrayLike = 0.0
    turret_heading: ArrayLike = nan
    fire: ArrayLike = False
    aim_high: ArrayLike = False
