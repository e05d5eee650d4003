"""The search for cover."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Ints, Result
from enfilade._settings import DOCTRINE
from enfilade._world.queries import path_map
from enfilade._world.shapes import Blocks
from enfilade._world.world import World, native


def cover_candidates(
    position: ArrayLike,
    escape_heading: ArrayLike,
    *,
    rings: ArrayLike = DOCTRINE.cover_rings,
    angles: ArrayLike = DOCTRINE.cover_angles,
    workers: int = 1,
) -> Floats:
    """The spots that `find_cover` tries, ring by ring: 28 by default. NaN without a heading.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    escape_heading : array_like, shape (...)
    rings : array_like, shape (r,)
        Distances from the unit.
    angles : array_like, shape (a,)
        From the escape heading.

    Returns
    -------
    ndarray, shape (..., r * a, 2)

    Examples
    --------
    >>> spots = ef.cover_candidates((0, 0), 0)
    >>> print(spots.shape, spots[0], spots[1].round(1))
    (28, 2) [120.   0.] [111.4  44.5]
    """
    return _core.cover_candidates(position, escape_heading, rings, angles, workers)


@dataclass(frozen=True, slots=True, eq=False)
class Cover(Result):
    """The best spot for each unit.

    Attributes
    ----------
    found : bool, shape (...)
        False if no spot within reach hides from anyone.
    point : float, shape (..., 2)
    score : float, shape (...)
        Both are NaN unless found.
    hidden_from : int, shape (...)
        How many threats it hides from; 0 unless found.
    index : int, shape (...)
        Its place among the candidates; −1 unless found.
    """

    found: Bools
    point: Floats
    score: Floats
    hidden_from: Ints
    index: Ints


def path_map_for(world: World, distance: str, radius: ArrayLike) -> object:
    """The path map that `distance` calls for, or None."""
    if distance == "straight":
        return None
    if distance != "path":
        raise ValueError(f"distance must be 'straight' or 'path', not {distance!r}")
    if np.ndim(radius):
        raise ValueError("radius must be a single value with distance='path'")
    return path_map(world, radius)


def find_cover(
    world: World,
    position: ArrayLike,
    threats: ArrayLike,
    *,
    escape_heading: ArrayLike | None = None,
    radius: ArrayLike = 0,
    against: Blocks = Blocks.SIGHT,
    hide_radius: ArrayLike = 0,
    distance: Literal["straight", "path"] = "straight",
    rings: ArrayLike = DOCTRINE.cover_rings,
    angles: ArrayLike = DOCTRINE.cover_angles,
    candidates: ArrayLike | None = None,
    extra_score: ArrayLike | None = None,
    hidden_weight: ArrayLike = DOCTRINE.hidden_weight,
    distance_weight: ArrayLike = DOCTRINE.distance_weight,
    max_range: ArrayLike = DOCTRINE.threat_range,
    probe_length: ArrayLike = DOCTRINE.probe_length,
    probe_angle: ArrayLike = DOCTRINE.probe_angle,
    workers: int = 1,
) -> Cover:
    """The spot that hides from the most threats for the least driving.

    ``score = hidden_weight * threats hidden from - distance_weight * distance + extra_score``

    Spots that are blocked, that hide from nobody or that the unit has no way to are dropped. The
    highest score wins, and of equals the first. `explain_cover` shows the working.

    Parameters
    ----------
    world : World
    position : array_like, shape (..., 2)
    threats : array_like, shape (k, 2) or (..., k, 2)
        Pad with NaN. All the others count in the score, however far off.
    escape_heading : array_like, shape (...), optional
        By default it comes from `plan_escape`, so a unit that is trapped, or has no threat within
        `max_range`, finds no cover.
    radius : array_like, shape (...)
        The clearance that a spot, an escape probe and the way there need.
    against : Blocks
        What hides a spot. ``Blocks.SHOTS`` asks for cover from shells, which smoke does not give.
    hide_radius : array_like, shape (...)
        A spot hides from a threat only if the whole disc of this radius does. Half a hull's
        diagonal hides the hull whichever way it faces.
    distance : {"straight", "path"}
        With "path" it is the length of the real drive. That takes a single `radius`.
    rings, angles
        As in `cover_candidates`.
    candidates : array_like, shape (s, 2) or (..., s, 2), optional
        Points of your own to try instead, padded with NaN. They need no escape heading.
    extra_score : array_like, shape (s,) or (..., s), optional
        Added to each spot's score. NaN or −inf excludes a spot.
    hidden_weight, distance_weight : array_like, shape (...)
    max_range, probe_length, probe_angle : array_like, shape (...)
        For `plan_escape`.

    Examples
    --------
    >>> world = ef.World([ef.boxes((160, 0), (20, 60))])
    >>> cover = ef.find_cover(world, (0, 0), [(-400, 20), (-400, -20)], escape_heading=0)
    >>> print(cover.point, cover.hidden_from, cover.score)
    [200.   0.] 2 1900.0
    """
    return Cover(
        *_core.find_cover(
            position,
            escape_heading,
            rings,
            angles,
            native(world),
            threats,
            radius,
            candidates,
            extra_score,
            hidden_weight,
            distance_weight,
            path_map_for(world, distance, radius),
            max_range,
            probe_length,
            probe_angle,
            against,
            hide_radius,
            workers,
        )
    )


class CoverVerdict(IntEnum):
    """What became of a candidate for cover. The first reason that applies is given.

    Attributes
    ----------
    KEPT
        It was scored.
    ABSENT
        It is padding, or its unit is absent or has no escape heading.
    EXCLUDED
        Its extra score is NaN or −inf.
    BLOCKED
        Movement is blocked there.
    EXPOSED
        It hides from nobody.
    UNREACHABLE
        No path leads there.
    """

    KEPT = 0
    ABSENT = 1
    EXCLUDED = 2
    BLOCKED = 3
    EXPOSED = 4
    UNREACHABLE = 5


@dataclass(frozen=True, slots=True, eq=False)
class CoverReport(Result):
    """Every candidate of a cover search, with its score's terms and its fate.

    Attributes
    ----------
    best : Cover
        What `find_cover` returns.
    points : float, shape (..., s, 2)
    verdict : int, shape (..., s)
        Values of `CoverVerdict`.
    hidden_from : int, shape (..., s)
    distance : float, shape (..., s)
        A path is inf if unreachable, and NaN for a spot that was dropped before it was measured.
    hidden_score, distance_score, extra_score : float, shape (..., s)
    score : float, shape (..., s)
        The sum of those three, or NaN for a spot that was dropped.
    """

    _test = "best.found"

    best: Cover
    points: Floats
    verdict: Ints
    hidden_from: Ints
    distance: Floats
    hidden_score: Floats
    distance_score: Floats
    score: Floats
    extra_score: Floats


def explain_cover(
    world: World,
    position: ArrayLike,
    threats: ArrayLike,
    *,
    escape_heading: ArrayLike | None = None,
    radius: ArrayLike = 0,
    against: Blocks = Blocks.SIGHT,
    hide_radius: ArrayLike = 0,
    distance: Literal["straight", "path"] = "straight",
    rings: ArrayLike = DOCTRINE.cover_rings,
    angles: ArrayLike = DOCTRINE.cover_angles,
    candidates: ArrayLike | None = None,
    extra_score: ArrayLike | None = None,
    hidden_weight: ArrayLike = DOCTRINE.hidden_weight,
    distance_weight: ArrayLike = DOCTRINE.distance_weight,
    max_range: ArrayLike = DOCTRINE.threat_range,
    probe_length: ArrayLike = DOCTRINE.probe_length,
    probe_angle: ArrayLike = DOCTRINE.probe_angle,
    workers: int = 1,
) -> CoverReport:
    """The search of `find_cover`, with the same arguments, showing every candidate.

    It is slower, because it also works out the spots that cannot win.

    Examples
    --------
    >>> world = ef.World([ef.boxes((160, 0), (20, 60))])
    >>> spots = [(0, 90), (160, 0), (200, 0)]
    >>> report = ef.explain_cover(world, (0, 0), [(-400, 0)], candidates=spots)
    >>> print([ef.CoverVerdict(verdict).name for verdict in report.verdict], report.score)
    ['EXPOSED', 'BLOCKED', 'KEPT'] [ nan  nan 900.]
    """
    roads = path_map_for(world, distance, radius)
    fields = _core.explain_cover(
        position,
        escape_heading,
        rings,
        angles,
        native(world),
        threats,
        radius,
        candidates,
        extra_score,
        hidden_weight,
        distance_weight,
        roads,
        max_range,
        probe_length,
        probe_angle,
        against,
        hide_radius,
        workers,
    )
    extra = np.full_like(fields[-1], 0 if extra_score is None else _core.as_array(extra_score))
    return CoverReport(Cover(*fields[:5]), *fields[5:], extra)
