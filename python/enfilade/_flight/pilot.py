"""The orbit pilot: it circles a target, swings in to fire, and dodges rocks."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._results import Bools, Floats, Result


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
    orbit_radius: ArrayLike = DEFAULTS.orbit_radius,
    orbit_height: ArrayLike = 0.0,
    angular_velocity: ArrayLike = DEFAULTS.angular_velocity,
    gun_range: ArrayLike = 0.0,
    blend: ArrayLike = True,
    rocks: ArrayLike | None = None,
    rock_half_extents: ArrayLike | None = None,
    look_ahead: ArrayLike = DEFAULTS.look_ahead,
    full_blend: ArrayLike = DEFAULTS.full_blend,
    turn_gain: ArrayLike = DEFAULTS.turn_gain,
    bank_gain: ArrayLike = DEFAULTS.bank_gain,
    dodge_bank: ArrayLike = DEFAULTS.dodge_bank,
    throttle: ArrayLike = DEFAULTS.throttle,
    fire_angle: ArrayLike = DEFAULTS.fire_angle,
    min_range: ArrayLike = DEFAULTS.min_fire_range,
    avoid_range: ArrayLike = DEFAULTS.avoid_range,
    avoid_angle: ArrayLike = DEFAULTS.avoid_angle,
    avoid_clearance: ArrayLike = DEFAULTS.avoid_clearance,
    avoid_strength: ArrayLike = DEFAULTS.avoid_strength,
    avoid_brake: ArrayLike = DEFAULTS.avoid_brake,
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
