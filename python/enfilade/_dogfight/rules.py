"""The rule of enfilade's flight physics, for a game that has its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._battle.rules import read_each
from enfilade._dogfight.components import TOP_SPEED, FlightModel, checked
from enfilade._results import Floats, Result

_STANDARD = FlightModel()


def _settings(model: FlightModel) -> tuple[float, ...]:
    """In the order of csrc/flight/model.h."""
    model = checked(model, FlightModel)
    top_speed = TOP_SPEED if model.top_speed is None else model.top_speed
    rates = model.turn_rate, model.roll_rate, model.level_rate
    yaw_rate = nan if model.yaw_rate is None else model.yaw_rate
    return top_speed, model.acceleration, model.boost_factor, *rates, model.min_speed, yaw_rate


@dataclass(frozen=True, slots=True, eq=False)
class ShipMotion(Result):
    """Each ship after a frame. An absent one has NaN throughout.

    Attributes
    ----------
    position : float, shape (..., 3)
    orientation : float, shape (..., 4)
        Of unit length.
    velocity : float, shape (..., 3)
        Along the new nose.
    """

    _test = "position"

    position: Floats
    orientation: Floats
    velocity: Floats


def move_ship(
    position: ArrayLike,
    orientation: ArrayLike,
    velocity: ArrayLike,
    yaw: ArrayLike,
    pitch: ArrayLike,
    roll: ArrayLike,
    throttle: ArrayLike,
    dt: ArrayLike,
    *,
    boost: ArrayLike = False,
    model: FlightModel | Sequence[FlightModel] = _STANDARD,
    workers: int = 1,
) -> ShipMotion:
    """How a ship moves under its stick in enfilade's dogfights, when nothing is in its way.

    Parameters
    ----------
    position : array_like, shape (..., 3)
    orientation : array_like, shape (..., 4)
    velocity : array_like, shape (..., 3)
        Only its length counts, since a ship goes where its nose points.
    yaw, pitch, roll, throttle, boost : array_like, shape (...)
        As in `Stick`. One beyond its range counts as at the limit.
    dt : array_like, shape (...)
        In seconds.
    model : FlightModel or list of FlightModel
        A list is an array of shape (n,).

    Examples
    --------
    >>> moved = ef.move_ship((0, 0, 0), (0, 0, 0, 1), (0, 0, -50), 0, 0, 0, [1, 0], dt=0.5)
    >>> print(moved.velocity[:, 2], moved.position[:, 2])
    [-80. -20.] [-40. -10.]
    """
    state = position, orientation, velocity, yaw, pitch, roll, throttle, boost, dt
    arguments: tuple[Any, ...] = *state, *read_each(model, "model", _settings, _STANDARD), workers
    return ShipMotion(*_core.move_ship(*arguments))
