"""The records that cross between a ship brain and the physics."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._dogfight.scene import check_counts


# These two are not frozen, because that would treble the cost of making them in every frame.
@dataclass(slots=True, eq=False)
class Ships:
    """What a game tells a `ShipBrain` about every ship, in the order that they were added.

    The arrays are not copied, and are checked when they are used.

    Attributes
    ----------
    position : array_like, shape (n, 3)
        NaN for a ship that is not there. The rest of its row is then ignored.
    orientation : array_like, shape (n, 4)
        Quaternions (x, y, z, w), of any length.
    velocity : array_like, shape (n, 3), optional
        By default it is worked out from the positions.
    health : array_like, shape (n,), optional
        0 or less for a wreck. By default it is as last given, and full at first.
    hit_from : array_like, shape (n, 3), optional
        For a ship that was hit since the last call, the direction toward the shooter; or NaN.
    """

    position: ArrayLike
    orientation: ArrayLike
    _: KW_ONLY
    velocity: ArrayLike | None = None
    health: ArrayLike | None = None
    hit_from: ArrayLike | None = None


@dataclass(slots=True, eq=False)
class Rocks:
    """Boxes, which block ships, bullets and sight.

    Attributes
    ----------
    center : array_like, shape (k, 3)
    half_extents : array_like
        One number, shape (3,) or (k, 3), or (k, 1) for cubes.
    orientation : array_like, shape (4,) or (k, 4), optional
        By default they lie along the axes.
    velocity : array_like, shape (3,) or (k, 3), optional
    """

    center: ArrayLike
    half_extents: ArrayLike
    _: KW_ONLY
    orientation: ArrayLike | None = None
    velocity: ArrayLike | None = None

    def _columns(self) -> tuple[Any, ...]:
        """Each with a row for each rock, or None."""
        center = _core.as_array(self.center)
        if center.size and (center.ndim not in (1, 2) or center.shape[-1] != 3):
            raise ValueError(f"center must have shape (k, 3), not {center.shape}")
        count = center.size // 3
        check_counts(0, count)
        columns = [center.reshape(count, 3)]
        for name, width in (("half_extents", 3), ("orientation", 4), ("velocity", 3)):
            given, is_size = getattr(self, name), name == "half_extents"
            if given is not None or is_size:
                given = _core.as_array(given)
                if given.shape != (count, width):
                    shapes = [(width,), (1, width)] + [(), (count, 1)] * is_size
                    if given.shape not in shapes and (count or given.size):
                        raise ValueError(
                            f"{name} has shape {given.shape}, but center has {(count, 3)}"
                        )
                    given = np.broadcast_to(given if count else 0, (count, width))
            columns.append(given)
        return tuple(columns)


@dataclass(frozen=True, slots=True, eq=False)
class Stick:
    """The controls of some ships. Each is one value, or has one for each ship.

    Attributes
    ----------
    ships : int or array_like of int
    yaw, pitch, roll : array_like
        From −1 to 1. Positive is right, up, and the right wing rising.
    throttle : array_like
        From 0 to 1.
    boost, fire : array_like of bool
    """

    ships: ArrayLike
    yaw: ArrayLike = 0.0
    pitch: ArrayLike = 0.0
    roll: ArrayLike = 0.0
    throttle: ArrayLike = 0.0
    boost: ArrayLike = False
    fire: ArrayLike = False
