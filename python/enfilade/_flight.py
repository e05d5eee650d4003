"""Flight rules for a game to call each frame: chase assist and the orbit pilot."""

from dataclasses import dataclass
from enum import IntEnum
from math import nan, radians

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade import _core
from enfilade._results import Bools, Floats, Result

ASSIST_ANGLE = radians(5)
LOST_ANGLE = radians(60)
CHASE_RANGE = 1000.0
CHASE_STEP = 0.6
CHASE_GAIN = 3.0
CRUISE_SPEED = 200.0
FOLLOW_DISTANCE = 100.0
FOLLOW_WEIGHT = 2.0
MAX_CHASE_SPEED = 400.0

ORBIT_RADIUS = 200.0
ANGULAR_VELOCITY = 0.2
LOOK_AHEAD = 1.8
FULL_BLEND = 0.5
TURN_GAIN = 2.0
BANK_GAIN = 1.4
DODGE_BANK = 0.4
THROTTLE = 0.42
FIRE_ANGLE = radians(20)
MIN_FIRE_RANGE = 1.0
AVOID_RANGE = 120.0
AVOID_ANGLE = radians(25)
AVOID_CLEARANCE = 15.0
AVOID_STRENGTH = 12.0
AVOID_BRAKE = 0.7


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
    assist_angle: ArrayLike = ASSIST_ANGLE,
    lost_angle: ArrayLike = LOST_ANGLE,
    max_range: ArrayLike = CHASE_RANGE,
    step: ArrayLike = CHASE_STEP,
    smooth: ArrayLike = False,
    gain: ArrayLike = CHASE_GAIN,
    cruise_speed: ArrayLike = CRUISE_SPEED,
    target_speed: ArrayLike | None = None,
    follow_distance: ArrayLike = FOLLOW_DISTANCE,
    weight: ArrayLike = FOLLOW_WEIGHT,
    min_speed: ArrayLike = 0.0,
    max_speed: ArrayLike = MAX_CHASE_SPEED,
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


@dataclass(frozen=True, slots=True, eq=False)
class Pilot(Result):
    """What each pilot does with the controls. An absent ship has NaN and False.

    Attributes
    ----------
    yaw, pitch, roll : float, shape (...)
        From −1 to 1. Positive is right, up, and the right wing rising.
    throttle : float, shape (...)
    boost, fire : bool, shape (...)
    phase : float, shape (...)
        To pass in on the next frame. It is not wrapped.
    """

    _test = "fire"

    yaw: Floats
    pitch: Floats
    roll: Floats
    throttle: Floats
    boost: Bools
    fire: Bools
    phase: Floats


def orbit_pilot(
    position: ArrayLike,
    orientation: ArrayLike,
    target: ArrayLike,
    phase: ArrayLike,
    dt: ArrayLike,
    *,
    orbit_radius: ArrayLike = ORBIT_RADIUS,
    orbit_height: ArrayLike = 0.0,
    angular_velocity: ArrayLike = ANGULAR_VELOCITY,
    gun_range: ArrayLike = 0.0,
    blend: ArrayLike = True,
    rocks: ArrayLike | None = None,
    rock_half_extents: ArrayLike | None = None,
    look_ahead: ArrayLike = LOOK_AHEAD,
    full_blend: ArrayLike = FULL_BLEND,
    turn_gain: ArrayLike = TURN_GAIN,
    bank_gain: ArrayLike = BANK_GAIN,
    dodge_bank: ArrayLike = DODGE_BANK,
    throttle: ArrayLike = THROTTLE,
    fire_angle: ArrayLike = FIRE_ANGLE,
    min_range: ArrayLike = MIN_FIRE_RANGE,
    avoid_range: ArrayLike = AVOID_RANGE,
    avoid_angle: ArrayLike = AVOID_ANGLE,
    avoid_clearance: ArrayLike = AVOID_CLEARANCE,
    avoid_strength: ArrayLike = AVOID_STRENGTH,
    avoid_brake: ArrayLike = AVOID_BRAKE,
    workers: int = 1,
) -> Pilot:
    """Circle a target, swing in to fire at it, and dodge rocks.

    A steering point dead astern gives full right yaw. An absent target gives neutral sticks and no
    throttle. Every setting may have a value for each ship.

    Parameters
    ----------
    position, orientation, target
        As in `chase_assist`.
    phase, dt : array_like, shape (...)
        The angle round the orbit, from +x toward +z, and the seconds since the last frame.
    orbit_radius, orbit_height, angular_velocity : array_like
        The orbit is level, and centered above the target. The sign sets its direction. A ship
        faster than ``orbit_radius * abs(angular_velocity)`` never settles on it.
    gun_range : array_like
        0 is unarmed. Within it, the steering point slides from the orbit onto the target.
    blend : array_like
        False keeps the steering point on the orbit, to break off after a pass.
    rocks, rock_half_extents : array_like, shape (k, 3) or (..., k, 3), optional
        The centers and half sizes of boxes along the axes. Pad with NaN. One size, of shape
        (3,), may serve all.
    look_ahead : array_like
        The steering point is this many seconds further round the orbit.
    full_blend : array_like
        Within this share of `gun_range`, the steering point is the target.
    turn_gain, bank_gain, dodge_bank : array_like
        Yaw is ``turn_gain * error + nudge``, and so is pitch. Roll is
        ``-bank_gain * (yaw error + dodge_bank * yaw nudge)``.
    throttle : array_like
    fire_angle, min_range : array_like
        It fires at a target in range, within this angle of the nose (20°) and beyond `min_range`.
    avoid_range, avoid_angle, avoid_clearance : array_like
        A rock's threat grows from 0 to 1 as its surface comes nearer than `avoid_range`, and as
        it, widened by `avoid_clearance`, moves from `avoid_angle` off the nose (25°) to dead ahead.
    avoid_strength, avoid_brake : array_like
        The greatest threat times these gives the nudge, and the share of the throttle given up.

    Examples
    --------
    >>> pilot = ef.orbit_pilot((0, 0, 0), (0, 0, 0, 1), (10, 0, -100), 0, 1 / 30, gun_range=300)
    >>> print(pilot.yaw.round(5), pilot.pitch, pilot.roll.round(5), pilot.fire)
    0.19934 0.0 -0.13954 True
    """
    if (rocks is None) != (rock_half_extents is None):
        raise ValueError("rocks and rock_half_extents must be given together")
    return Pilot(
        *_core.orbit_pilot(
            position,
            orientation,
            target,
            phase,
            rocks,
            rock_half_extents,
            look_ahead,
            full_blend,
            turn_gain,
            bank_gain,
            dodge_bank,
            throttle,
            fire_angle,
            min_range,
            avoid_range,
            avoid_angle,
            avoid_clearance,
            avoid_strength,
            avoid_brake,
            dt,
            orbit_radius,
            orbit_height,
            angular_velocity,
            gun_range,
            blend,
            workers,
        )
    )
