"""Why a tank acts as it does, from the fields that a replay records and its player shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from enfilade._directing import FIRES, MOVES
from enfilade._replay.player.words import describe_behavior
from enfilade._results import Floats, Ints
from enfilade._state import Arrays

COVER_SECONDS = 4  # How long a search is shown, unless the tank is still in cover.

_CONTACT = np.dtype(
    [("tank", np.int32), ("x", float), ("y", float), ("seen", bool), ("heard", bool)]
)
_SPOT = np.dtype([("x", float), ("y", float), ("score", float)])


@dataclass(frozen=True, slots=True, eq=False)
class Explanation:
    """What one crew knows and intends: all that the replay player shows of it.

    Attributes
    ----------
    behavior : str
    reason : str
        A sentence.
    goal : float, shape (2,)
        NaN if it is going nowhere.
    path : float, shape (k, 2)
        The way that it means to drive, from where it is; empty if it has no goal. It ends short of
        a goal that it cannot reach, or that has moved a little since the path was planned.
    target : int
        The tank that it aims at, or −1.
    aim : float, shape (2,)
        The point that it aims at, or NaN.
    contacts : structured array
        What its platoon knows of the enemy. The columns are tank (−1 for a noise or an unseen gun),
        x and y as last known, and whether this crew has seen or heard it at its last look.
    escape_heading, escape_gap : float
        The middle and the width of the widest gap between the threats round it; NaN with none.
    cover : structured array
        Its recent search for cover, if any. The columns are x, y and score, which is NaN for a spot
        that was dropped.
    move, fire : str
        Its platoon's stance.
    hunts, escorts : int
        The tank that its platoon is ordered to hunt, and to escort, or −1.
    face : float
        The heading that its platoon is ordered to stand at, or NaN.
    priority, max_attackers : float
        Its own, as a target.
    awareness : float
        From 0 to 1: the most that it suspects of any enemy.
    """

    behavior: str
    reason: str
    goal: Floats
    path: Floats
    target: int
    aim: Floats
    contacts: NDArray[np.void]
    escape_heading: float
    escape_gap: float
    cover: NDArray[np.void]
    move: str
    fire: str
    hunts: int
    escorts: int
    face: float
    priority: float
    max_attackers: float
    awareness: float


def latest_notes(events: NDArray[np.void], kind: int, tank: int) -> NDArray[np.void]:
    """A tank's notes of one kind, from the last tick in which it made any."""
    own = events[(events["kind"] == kind) & (events["unit"] == tank)]
    latest: NDArray[np.void] = own[own["tick"] == own["tick"].max(initial=0)]
    return latest


class CrewView(NamedTuple):
    """One crew at one moment, from the core or from a replay's arrays."""

    behavior: str
    position: ArrayLike
    goal: ArrayLike
    waypoints: bytes  # What is left of its path, as float64 points.
    target: int
    aim: ArrayLike
    contacts: list[tuple[int, float, float, int, int]]  # With the columns of `Explanation`'s.
    escape_heading: float
    escape_gap: float
    has_given_up: bool
    told: Sequence[Any]  # `Explanation`'s fields from `move` on, with the stance as numbers.


def recorded_contacts(arrays: Arrays, frames: int | Ints) -> Floats:
    """Where each row of a replay's contacts is in these frames, with NaN for the empty rows."""
    is_known = (arrays["contacts.tank"][frames] >= 0) | arrays["contacts.is_rough"][frames]
    return np.where(is_known[..., None], arrays["contacts.position"][frames], np.nan)


def explain(crew: CrewView, search: NDArray[np.void], search_age: float) -> Explanation:
    """`search` is the notes of its last search for cover."""
    words = describe_behavior("battle", crew.behavior)
    is_there, goal = words.mood != "gone", np.array(crew.goal)
    path = np.empty((0, 2))
    if is_there and not np.isnan(goal[0]):
        waypoints = np.frombuffer(crew.waypoints).reshape(-1, 2)
        path = np.vstack([crew.position, waypoints if len(waypoints) else goal])
    is_recent = is_there and (words.shows_cover or round(search_age, 6) < COVER_SECONDS)
    return Explanation(
        crew.behavior,
        words.reason_after_giving_up if crew.has_given_up else words.reason,
        goal,
        path,
        int(crew.target),
        np.array(crew.aim),
        np.array(crew.contacts if is_there else [], _CONTACT),
        float(crew.escape_heading),
        float(crew.escape_gap),
        search[["x", "y", "value"]][: None if is_recent else 0].astype(_SPOT),
        MOVES[crew.told[0]],
        FIRES[crew.told[1]],
        *crew.told[2:],
    )
