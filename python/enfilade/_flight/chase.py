"""Chase assist: it keeps a player's ship behind a target."""

from dataclasses import dataclass
from enum import IntEnum
from math import nan

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._results import Floats, Result


class ChaseMode(IntEnum):
    """What chase assist does with the stick."""

    MANUAL = 0
    ASSIST = 1
    LOST = 2


@dataclass(frozen=True, slots=True, eq=False)
class Chase(Result):
    """What chase assist asks of each ship. An absent ship is LOST, with NaN for the rest.

    Attributes
    ----------
    mode : int8, shape (...)
        A `ChaseMode`.
    angle : float, shape (...)
        From the nose to the target.
    local_direction : float, shape (..., 3)
        The unit vector to the target in the ship's frame, where (0, 0, −1) is ahead.
    yaw, pitch : float, shape (...)
        Positive is right and up. Both are 0 unless the mode is ASSIST.
    speed : float, shape (...)
    """

    _test = "mode"

    mode: NDArray[np.int8]
    angle: Floats
    local_direction: Floats
    yaw: Floats
    pitch: Floats
    speed: Floats


def chase_assist(
    position: ArrayLike,
    orientation: ArrayLike,
    target: ArrayLike,
    *,
    assist_angle: ArrayLike = DEFAULTS.assist_angle,
    lost_angle: ArrayLike = DEFAULTS.lost_angle,
    max_range: ArrayLike = DEFAULTS.chase_range,
    step: ArrayLike = DEFAULTS.chase_step,
    smooth: ArrayLike = False,
    gain: ArrayLike = DEFAULTS.chase_gain,
    cruise_speed: ArrayLike = DEFAULTS.cruise_speed,
    target_speed: ArrayLike | None = None,
    follow_distance: ArrayLike = DEFAULTS.follow_distance,
    weight: ArrayLike = DEFAULTS.follow_weight,
    min_speed: ArrayLike = 0.0,
    max_speed: ArrayLike = DEFAULTS.max_chase_speed,
    workers: int = 1,
) -> Chase:
    """Help a player to keep a target ahead, and to keep station behind it.

    A target at the ship's own position counts as dead ahead. An absent one is LOST, with a neutral
    stick and the cruise speed. Every setting may have a value for each ship.

    Parameters
    ----------
    position, target : array_like, shape (..., 3)
    orientation : array_like, shape (..., 4)
        A quaternion (x, y, z, w) of any length. The ship faces −z, with +y up.
    assist_angle : array_like
        With the target this far off the nose or farther, assist takes the stick. The default is 5°.
    lost_angle, max_range : array_like
        At this angle (60°) or more, or beyond this range, the target is lost.
    step : array_like
        How far the stick moves on each axis, from 0 to 1.
    smooth, gain : array_like
        Push the stick straight toward the target instead, by `gain` for each radian past
        `assist_angle`, up to `step`.
    cruise_speed, follow_distance, weight, min_speed, max_speed : array_like
        The speed is ``cruise_speed + (distance - follow_distance) / weight``, within the limits.
    target_speed : array_like, optional
        Replaces `cruise_speed`, so that the ship settles at `follow_distance` behind any target.

    Examples
    --------
    >>> chase = ef.chase_assist((0, 0, 0), (0, 0, 0, 1), (96, 0, -128))
    >>> print(ef.ChaseMode(chase.mode).name, chase.yaw, chase.pitch, chase.speed)
    ASSIST 0.6 0.0 230.0
    """
    return Chase(
        *_core.chase_assist(
            position,
            orientation,
            target,
            assist_angle,
            lost_angle,
            max_range,
            step,
            smooth,
            gain,
            cruise_speed,
            nan if target_speed is None else target_speed,
            follow_distance,
            weight,
            min_speed,
            max_speed,
            workers,
        )
    )
