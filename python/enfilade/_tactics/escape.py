"""The way out of a crossfire."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from enfilade import _core
from enfilade._results import Bools, Floats, Result
from enfilade._settings import DOCTRINE
from enfilade._world.world import World, native


@dataclass(frozen=True, slots=True, eq=False)
class EscapeArc(Result):
    """The widest gap between the threats round each unit. An absent unit has False and NaN.

    Attributes
    ----------
    found : bool, shape (...)
        Whether any threat is in range.
    heading : float, shape (...)
        The middle of the gap; NaN with no threat.
    gap : float, shape (...)
        Its width: a full turn with one threat or none.
    span : float, shape (...)
        The rest of the circle, which holds all the threats.
    crossfire : bool, shape (...)
    """

    found: Bools
    heading: Floats
    gap: Floats
    span: Floats
    crossfire: Bools


def escape_arc(
    position: ArrayLike,
    threats: ArrayLike,
    *,
    max_range: ArrayLike = DOCTRINE.threat_range,
    crossfire_span: ArrayLike = DOCTRINE.crossfire_span,
    workers: int = 1,
) -> EscapeArc:
    """The widest gap between the bearings of the threats in range, on open ground.

    Of equal gaps, the one that starts at the lowest bearing wins.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    threats : array_like, shape (k, 2) or (..., k, 2)
        Pad with NaN. One at the unit's own position has no bearing and is ignored.
    max_range : array_like, shape (...)
        Threats farther than this are ignored.
    crossfire_span : array_like, shape (...)
        Threats that span more than this are a crossfire. The default is 110°.

    Examples
    --------
    >>> arc = ef.escape_arc((0, 0), [(-100, 100), (-100, -100)])
    >>> print(np.degrees([arc.heading, arc.gap, arc.span]), arc.crossfire)
    [  0. 270.  90.] False
    """
    return EscapeArc(*_core.escape_arc(position, threats, max_range, crossfire_span, workers))


@dataclass(frozen=True, slots=True, eq=False)
class Escape(Result):
    """The way out that each unit can really drive. An absent unit has False and NaN.

    Attributes
    ----------
    found : bool, shape (...)
        False with no threat in range, and when trapped.
    heading : float, shape (...)
        NaN unless found.
    gap : float, shape (...)
        The width of the gap taken: a full turn with no threat, and NaN when trapped.
    crossfire : bool, shape (...)
    trapped : bool, shape (...)
        There are threats, and no gap is open.
    """

    found: Bools
    heading: Floats
    gap: Floats
    crossfire: Bools
    trapped: Bools


def plan_escape(
    world: World,
    position: ArrayLike,
    threats: ArrayLike,
    *,
    max_range: ArrayLike = DOCTRINE.threat_range,
    crossfire_span: ArrayLike = DOCTRINE.crossfire_span,
    probe_length: ArrayLike = DOCTRINE.probe_length,
    probe_angle: ArrayLike = DOCTRINE.probe_angle,
    all_probes: bool = False,
    radius: ArrayLike = 0,
    workers: int = 1,
) -> Escape:
    """The widest gap between the threats that is not walled off.

    Gaps are tried from the widest to the narrowest. Each is probed along its middle, then at plus
    and minus `probe_angle`, against what blocks movement. The first clear probe that lies inside
    the gap gives the heading.

    Parameters
    ----------
    world : World
    position, threats, max_range, crossfire_span
        As in `escape_arc`.
    probe_length : array_like, shape (...)
        A probe is a whole segment, so a thin wall counts.
    probe_angle : array_like, shape (...)
        The default is 25°.
    all_probes : bool
        Demand that all three probes are clear. The heading is then the gap's middle.
    radius : array_like, shape (...)
        The clearance that a probe needs. A disc that overlaps an obstacle first steps clear of it.

    Examples
    --------
    >>> world = ef.World([ef.circles((150, 0), 20)])
    >>> way = ef.plan_escape(world, (0, 0), [(-100, 100), (-100, -100)])
    >>> print(np.degrees(way.heading).round(), way.trapped)
    25.0 False
    """
    return Escape(
        *_core.plan_escape(
            position,
            threats,
            max_range,
            crossfire_span,
            native(world),
            probe_length,
            probe_angle,
            all_probes,
            radius,
            workers,
        )
    )
