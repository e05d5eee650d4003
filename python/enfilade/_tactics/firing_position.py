"""The search for a place to shoot from."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._defaults import DEFAULTS
from enfilade._results import Bools, Floats, Result
from enfilade._settings import DOCTRINE
from enfilade._tactics.cover import path_map_for
from enfilade._world.shapes import Blocks
from enfilade._world.world import World, native

FIRING_RANGE, RING_COUNT, BEARING_COUNT = (
    int(getattr(DEFAULTS, name)) for name in ("firing_range", "firing_rings", "firing_bearings")
)


@dataclass(frozen=True, slots=True, eq=False)
class FiringPosition(Result):
    """The best spot for each unit to shoot from.

    Attributes
    ----------
    found : bool, shape (...)
        False if no spot within reach has a clear line to the target.
    point : float, shape (..., 2)
    score : float, shape (...)
        Both are NaN unless found.
    """

    found: Bools
    point: Floats
    score: Floats


def find_firing_position(
    world: World,
    position: ArrayLike,
    target: ArrayLike,
    *,
    threats: ArrayLike | None = None,
    radius: ArrayLike = 0,
    min_range: ArrayLike = 0,
    max_range: ArrayLike = FIRING_RANGE,
    against: Blocks = Blocks.SIGHT | Blocks.SHOTS,
    hide_radius: ArrayLike = 0,
    distance: Literal["straight", "path"] = "straight",
    ring_count: int = RING_COUNT,
    bearing_count: int = BEARING_COUNT,
    hidden_weight: ArrayLike = DOCTRINE.hidden_weight,
    distance_weight: ArrayLike = DOCTRINE.distance_weight,
    workers: int = 1,
) -> FiringPosition:
    """The spot to shoot at a target from that hides from the most threats for the least driving.

    ``score = hidden_weight * threats hidden from - distance_weight * distance``

    Spots lie on rings round the target. Those that are blocked, that the unit has no way to or
    that have no clear line to the target are dropped. The highest score wins. A unit that is best
    off where it stands gets its own position back, exactly.

    Parameters
    ----------
    world : World
    position, target : array_like, shape (..., 2)
    threats : array_like, shape (k, 2) or (..., k, 2), optional
        Others to hide from, padded with NaN. The target may be among them, and is ignored.
    radius : array_like, shape (...)
        The clearance that a spot and the way there need.
    min_range, max_range : array_like, shape (...)
        How far from the target a spot may be, inclusive. At most 1e9.
    against : Blocks
        What breaks a line, whether to the target or from a threat.
    hide_radius, distance
        As in `find_cover`.
    ring_count : int
        Up to 64 rings divide the ranges evenly, with the last at `max_range`. One more passes
        through the unit, or as near as the ranges allow.
    bearing_count : int
        Spots on each ring, evenly spaced from the unit's own bearing. Up to 4096.
    hidden_weight, distance_weight : array_like, shape (...)

    Examples
    --------
    >>> world = ef.World([ef.boxes((200, 0), (20, 60))])
    >>> spot = ef.find_firing_position(world, [(400, 0), (0, 300)], (0, 0))
    >>> print(spot.point.round().tolist(), spot.score.round())
    [[386.0, 104.0], [0.0, 300.0]] [-52.   0.]
    """
    return FiringPosition(
        *_core.find_firing_position(
            native(world),
            position,
            target,
            threats,
            radius,
            min_range,
            max_range,
            against,
            hide_radius,
            path_map_for(world, distance, radius),
            ring_count,
            bearing_count,
            hidden_weight,
            distance_weight,
            workers,
        )
    )
