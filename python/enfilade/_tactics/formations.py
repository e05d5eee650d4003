"""Where each tank of a squad belongs, and when the leader waits."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Result
from enfilade._settings import DOCTRINE

# The core's number for each formation, and its default spacing.
FORMATIONS = dict(
    zip(("wedge", "line", "column"), enumerate(_core.default_spacings()), strict=True)
)


def read_formation(name: str) -> tuple[int, float]:
    """The core's number for a formation, and its default spacing."""
    if not isinstance(name, str) or name not in FORMATIONS:
        raise ValueError(
            f"formation must be one of {', '.join(map(repr, FORMATIONS))}, not {name!r}"
        )
    return FORMATIONS[name]


def formation_slots(
    leader: ArrayLike,
    heading: ArrayLike,
    count: int,
    *,
    formation: Literal["wedge", "line", "column"] = "wedge",
    spacing: ArrayLike | None = None,
    wedge_depth: ArrayLike = DOCTRINE.wedge_depth,
    workers: int = 1,
) -> Floats:
    """Where each tank of a squad belongs. Slot 0 is the leader's own; an absent leader gives NaN.

    Parameters
    ----------
    leader : array_like, shape (..., 2)
    heading : array_like, shape (...)
    count : int
        From 1. A wedge of four is a diamond, and more tanks add more diamonds behind it.
    formation : {"wedge", "line", "column"}
        Slot 1 of a wedge or a line is at +90° from the heading: on the left, if y points up.
    spacing : array_like, shape (...), optional
        Between neighbours in a line (100) or a column (90); from a wedge's axis to a wing (90).
    wedge_depth : array_like, shape (...)
        Between the ranks of a wedge.

    Returns
    -------
    ndarray, shape (..., count, 2)

    Examples
    --------
    >>> print(ef.formation_slots((0, 0), 0, 4).tolist())
    [[0.0, 0.0], [-80.0, 90.0], [-80.0, -90.0], [-160.0, 0.0]]
    """
    kind, default_spacing = read_formation(formation)
    spacing = default_spacing if spacing is None else spacing
    return _core.formation_slots(leader, heading, count, kind, spacing, wedge_depth, workers)


@dataclass(frozen=True, slots=True, eq=False)
class Leash(Result):
    """How fast each squad's leader may drive. An absent leader has NaN and False.

    Attributes
    ----------
    speed : float, shape (...)
    waiting : bool, shape (...)
        Pass it back to `leash_speed` on the next tick.
    """

    _test = "waiting"

    speed: Floats
    waiting: Bools


def leash_speed(
    positions: ArrayLike,
    slots: ArrayLike,
    speed: ArrayLike,
    *,
    waiting: ArrayLike = False,
    exempt: ArrayLike = False,
    stray_distance: ArrayLike = DOCTRINE.stray_distance,
    formed_distance: ArrayLike = DOCTRINE.formed_distance,
    waiting_speed: ArrayLike = DOCTRINE.waiting_speed,
    workers: int = 1,
) -> Leash:
    """Slow a leader from when a wingman strays until the squad has formed up again.

    Parameters
    ----------
    positions, slots : array_like, shape (..., n, 2)
        Tank 0 leads. Pad with NaN.
    speed : array_like, shape (...)
        What the leader would drive at otherwise. The leash never raises it.
    waiting : array_like of bool, shape (...)
        From the last tick's result.
    exempt : array_like of bool, shape (n,) or (..., n)
        Tanks that are flanking, escaping or pinned. Nobody waits for them, and they never wait.
    stray_distance, formed_distance : array_like, shape (...)
        The wait starts when a wingman is more than the first from its slot, and ends when all
        are at most the second.
    waiting_speed : array_like, shape (...)

    Examples
    --------
    >>> slots = ef.formation_slots((0, 0), 0, 2, formation="column")
    >>> leash = ef.leash_speed([(0, 0), (-400, 0)], slots, 120)
    >>> print(leash.speed, leash.waiting)
    35.0 True
    >>> print(ef.leash_speed([(0, 0), (-200, 0)], slots, 120, waiting=[True, False]).speed)
    [ 35. 120.]
    """
    return Leash(
        *_core.leash_speed(
            positions,
            slots,
            speed,
            waiting,
            exempt,
            stray_distance,
            formed_distance,
            waiting_speed,
            workers,
        )
    )
