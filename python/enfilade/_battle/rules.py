"""The rules of enfilade's tank physics, for a game that has its own."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from math import nan
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._battle.settings import Tank
from enfilade._results import Floats, Result
from enfilade._world.world import World, native

_STANDARD = Tank()
# These are in the order of csrc/batch/tank.h.
_MOVEMENT = attrgetter(
    "top_speed", "reverse_speed", "acceleration", "turn_rate", "turret_rate", "traverse"
)
_GUN = attrgetter("damage", "penetration")
_ARMOR = attrgetter(
    *("length", "width", "front_armor", "side_armor", "rear_armor", "armor_slope"),
    *("ricochet_angle", "engine_share", "engine_multiplier", "engine_guard_angle"),
    *("engine_shield_gap", "flat_damage"),
)


def read_each(
    given: Any, name: str, read: Callable[[Any], tuple[float, ...]], standard: object = _STANDARD
) -> Iterable[Any]:
    """Each setting that `read` picks, as one number or as a number for each of a list."""
    kind = type(standard)
    if isinstance(given, kind):
        return read(given)
    if not isinstance(given, list | tuple) or not all(isinstance(each, kind) for each in given):
        raise TypeError(f"{name} must be a {kind.__name__} or a list of them, not {given!r:.80}")
    return np.array(list(map(read, given)), float).reshape(-1, len(read(standard))).T


@dataclass(frozen=True, slots=True, eq=False)
class TankMotion(Result):
    """Each tank after a frame. An absent one has NaN throughout.

    Attributes
    ----------
    position : float, shape (..., 2)
    heading : float, shape (...)
    velocity : float, shape (..., 2)
        Along the new heading.
    turret_heading : float, shape (...)
    """

    _test = "position"

    position: Floats
    heading: Floats
    velocity: Floats
    turret_heading: Floats


def move_tank(
    position: ArrayLike,
    heading: ArrayLike,
    velocity: ArrayLike,
    throttle: ArrayLike,
    steer: ArrayLike,
    dt: ArrayLike,
    *,
    turret_heading: ArrayLike = 0,
    turret_goal: ArrayLike = nan,
    tank: Tank | Sequence[Tank] = _STANDARD,
    world: World | None = None,
    workers: int = 1,
) -> TankMotion:
    """How a tank moves under its controls in enfilade's battles, when nothing is in its way.

    With a physics engine, give each body its new velocity and let the engine move it.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    heading : array_like, shape (...)
    velocity : array_like, shape (..., 2)
        Only its part along the heading counts, since tracks do not slide.
    throttle, steer : array_like, shape (...)
        As in `Controls`.
    dt : array_like, shape (...)
        In seconds.
    turret_heading : array_like, shape (...)
        Where the barrel points now.
    turret_goal : array_like, shape (...)
        The `turret_heading` of the controls. NaN leaves the turret where it is.
    tank : Tank or list of Tank
        A list is an array of shape (n,).
    world : World, optional
        Its terrain changes the top speed. Its obstacles stop nothing here.

    Examples
    --------
    >>> moved = ef.move_tank((0, 0), 0, (100, 0), throttle=[1, -1], steer=0, dt=0.1)
    >>> print(moved.velocity[:, 0], moved.position[:, 0])
    [120.  60.] [12.  6.]
    """
    ground = None if world is None else native(world)
    state = position, heading, velocity, throttle, steer, dt, turret_heading, turret_goal
    arguments: tuple[Any, ...] = ground, *state, *read_each(tank, "tank", _MOVEMENT), workers
    return TankMotion(*_core.move_tank(*arguments))


class StrikeKind(IntEnum):
    """What a shell does to a hull. In lower case, all but a miss are kinds of event."""

    MISS = 0
    RICOCHET = 1
    STOPPED = 2
    HIT = 3
    ENGINE_HIT = 4


@dataclass(frozen=True, slots=True, eq=False)
class Strike(Result):
    """What each shell does. A miss has no damage, an infinite fraction and a NaN point.

    Attributes
    ----------
    kind : int8, shape (...)
        A `StrikeKind`.
    damage : float, shape (...)
        The health that the tank loses.
    fraction : float, shape (...)
        The share of the line that lies before the hull. Of several hulls, the least is struck.
    point : float, shape (..., 2)
    """

    _test = "kind"

    kind: NDArray[np.int8]
    damage: Floats
    fraction: Floats
    point: Floats


def shell_strike(
    start: ArrayLike,
    end: ArrayLike,
    position: ArrayLike,
    heading: ArrayLike,
    *,
    aim_high: ArrayLike = False,
    shooter: Tank | Sequence[Tank] = _STANDARD,
    tank: Tank | Sequence[Tank] = _STANDARD,
    world: World | None = None,
    workers: int = 1,
) -> Strike:
    """What a shell does to a hull in enfilade's battles. The crews plan by this rule.

    A shell that does not move misses. One that starts inside the hull meets a side plate.

    Parameters
    ----------
    start, end : array_like, shape (..., 2)
        The shell's flight in this frame, or any longer part of its line.
    position : array_like, shape (..., 2)
    heading : array_like, shape (...)
        Those of the tank that it may strike.
    aim_high : array_like of bool, shape (...)
        As in the `Controls` that fired it.
    shooter, tank : Tank or list of Tank
        The type that fired, and the type that is struck. A list is an array of shape (n,).
    world : World, optional
        An obstacle just behind a tank shields its engine. Obstacles stop no shell here.

    Examples
    --------
    >>> strike = ef.shell_strike((-500, 0), (0, 0), (0, 0), [np.pi, 0], aim_high=True)
    >>> print([ef.StrikeKind(kind).name for kind in strike.kind], strike.damage.round(1))
    ['HIT', 'ENGINE_HIT'] [17.1 45. ]
    """
    ground = None if world is None else native(world)
    settings = *read_each(shooter, "shooter", _GUN), *read_each(tank, "tank", _ARMOR)
    arguments: tuple[Any, ...] = ground, position, heading, start, end, aim_high, *settings, workers
    return Strike(*_core.shell_strike(*arguments))
