"""Platoon command: who holds, who goes round, and who shoots at whom."""

from dataclasses import dataclass
from math import inf

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._settings import DOCTRINE
from enfilade._world.shapes import Hulls, packed_hulls
from enfilade._world.world import World, native, read_bounds


def flank_crescent(
    enemy: ArrayLike,
    anvil: ArrayLike,
    hammer: ArrayLike,
    count: int,
    *,
    standoff: ArrayLike = DOCTRINE.standoff,
    flank_angle: ArrayLike = DOCTRINE.flank_angle,
    slot_angle: ArrayLike = DOCTRINE.slot_angle,
    separation: ArrayLike = DOCTRINE.separation,
    bounds: ArrayLike | None = None,
    workers: int = 1,
) -> Floats:
    """Firing positions on an enemy's flank, for the section that hooks round.

    They lie on the side where the hammer is already, so that it never crosses the anvil's line of
    fire. A hammer on that line goes the way that angles grow. Slot 0 is the farthest round.

    Parameters
    ----------
    enemy, anvil, hammer : array_like, shape (..., 2)
        The centres of the enemy, of the section that holds and of the one that hooks. A NaN in
        any gives NaN. An anvil on top of the enemy has the bearing 0.
    count : int
        From 1 to 500.
    standoff : array_like, shape (...)
        The distance from the enemy.
    flank_angle, slot_angle : array_like, shape (...)
        Seen from the enemy: from the anvil to the crescent's middle, and from slot to slot.
    separation : array_like, shape (...)
    bounds : (xmin, ymin, xmax, ymax), optional
        Slots are pulled inside and kept apart, as by `separate_destinations`.

    Returns
    -------
    ndarray, shape (..., count, 2)

    Examples
    --------
    >>> print(ef.flank_crescent((0, 0), (-600, 0), (-700, 100), 2).round(2).tolist())
    [[141.64, 736.5], [-141.64, 736.5]]
    """
    inside = read_bounds(bounds)
    return _core.flank_crescent(
        enemy, anvil, hammer, count, standoff, flank_angle, slot_angle, separation, inside, workers
    )


def is_pinned(
    world: World,
    position: ArrayLike,
    enemies: ArrayLike,
    *,
    engaged: ArrayLike = True,
    max_range: ArrayLike = DOCTRINE.pin_range,
    hulls: Hulls | None = None,
    workers: int = 1,
) -> Bools:
    """Whether a tank must hold its ground: it is engaged, with a line of sight to a near enemy.

    Parameters
    ----------
    world : World
    position : array_like, shape (..., 2)
    enemies : array_like, shape (k, 2) or (..., k, 2)
        Pad with NaN.
    engaged : array_like of bool, shape (...)
        Whether the tank's section is in a fight.
    max_range : array_like, shape (...)
        An enemy at exactly this distance does not pin.
    hulls : Hulls, optional
        As in `World.line_of_sight`.

    Examples
    --------
    >>> print(ef.is_pinned(ef.World(), [(0, 0), (-50, 0)], [(600, 0)]))
    [ True False]
    """
    return _core.is_pinned(
        native(world), position, enemies, engaged, max_range, packed_hulls(hulls), workers
    )


@dataclass(frozen=True, slots=True, eq=False)
class Assignment(Result):
    """Who shoots at whom.

    Attributes
    ----------
    found : bool, shape (..., n)
        False for a tank that is absent or sees no target.
    target : int, shape (..., n)
        The index of each tank's target; −1 unless found.
    guns : int, shape (..., m)
        How many tanks chose each target.
    """

    found: Bools
    target: Ints
    guns: Ints


def assign_targets(
    positions: ArrayLike,
    targets: ArrayLike,
    visible: ArrayLike | None = None,
    *,
    priority: ArrayLike = 0,
    max_guns: ArrayLike = DOCTRINE.max_guns,
    overkill_penalty: ArrayLike = inf,
    workers: int = 1,
) -> Assignment:
    """Let tanks choose their targets in turn, so that their fire is massed but not wasted.

    Each takes the visible target with the highest ``priority - distance``, and of equals the first.

    Parameters
    ----------
    positions : array_like, shape (..., n, 2)
    targets : array_like, shape (m, 2) or (..., m, 2)
        Pad either with NaN.
    visible : array_like of bool, shape (n, m) or (..., n, m), optional
        Such as ``detect(...).seen``. By default every tank sees every target.
    priority : array_like, shape (m,) or (..., m)
        What each target is worth, as a distance. NaN or −inf rules it out.
    max_guns : array_like, shape (...)
    overkill_penalty : array_like, shape (...)
        A target that `max_guns` tanks hold loses this, and again for each further one. With the
        default, a tank joins them only if it sees nothing less crowded.

    Examples
    --------
    >>> choice = ef.assign_targets(np.zeros((8, 2)), [(300, 0), (400, 0), (500, 0)])
    >>> print(choice.target, choice.guns)
    [0 0 0 1 1 1 2 2] [3 3 2]
    """
    return Assignment(
        *_core.assign_targets(
            positions, targets, visible, priority, max_guns, overkill_penalty, workers
        )
    )
