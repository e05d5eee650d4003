"""Pictures of decisions: which way out, where to hide and where to aim."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from enfilade._drawing.style import (
    Z_AIMS,
    Z_AREAS,
    Z_LINES,
    Z_MARKS,
    Z_TEXT,
    add_colorbar,
    as_points,
    for_each,
    map_axes,
    plain,
    write_names,
)
from enfilade._palette import INK, TEAM_COLORS
from enfilade._results import Floats
from enfilade._settings import DOCTRINE
from enfilade._tactics.cover import CoverReport, CoverVerdict
from enfilade._tactics.escape import Escape, EscapeArc

_DROPPED = {
    CoverVerdict.EXPOSED: (".", "hides from nobody"),
    CoverVerdict.BLOCKED: ("X", "blocked"),
    CoverVerdict.UNREACHABLE: ("s", "unreachable"),
    CoverVerdict.EXCLUDED: ("v", "excluded"),
}


def _toward(heading: Floats) -> Floats:
    return np.stack([np.cos(heading), np.sin(heading)], axis=-1)


def _once(ax: Axes, label: str) -> str | None:
    """The label, unless the legend has it already."""
    return None if label in ax.get_legend_handles_labels()[1] else label


def escape_arcs(
    position: ArrayLike,
    arc: EscapeArc,
    escape: Escape | None = None,
    *,
    radius: float = DOCTRINE.probe_length,
    color: ColorType = TEAM_COLORS[0],
    ax: Axes | None = None,
) -> Axes:
    """Draws each unit's widest gap as a fan, the threats' span as a band, and its way out.

    The band is solid in a crossfire. A unit with no threat in range gets nothing.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    arc : EscapeArc
        From `escape_arc`.
    escape : Escape, optional
        From `plan_escape`. The arrow then shows the way that can be driven, which need not be in
        the widest gap, and a cross marks a unit that is trapped.
    radius : float
        The arrow's length.
    color, ax
        As in `units`.

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.escape_arcs((0, 0), ef.escape_arc((0, 0), [(-300, 200), (100, -400)]))
    """
    if not isinstance(arc, EscapeArc):
        raise TypeError(f"arc must come from escape_arc, not be {type(arc).__name__}")
    ax = map_axes(ax)
    points = as_points(position, "position")
    flat, fan = points.reshape(-1, 2), 0.65 * radius
    middle, gap = (for_each(points, field, "arc")[:, None] for field in (arc.heading, arc.gap))
    crossfire, is_drawn = for_each(points, arc.crossfire, "arc") > 0, ~np.isnan(middle[:, 0])
    way = for_each(points, (arc if escape is None else escape).heading, "escape")
    sweep = np.linspace(-0.5, 0.5, 49)
    gaps, spans = _toward(middle + gap * sweep), -_toward(middle + (2 * np.pi - gap) * sweep)
    fans = flat[:, None] + fan * np.concatenate([gaps, 0 * gaps[:, :1]], axis=1)
    bands = flat[:, None] + fan * np.concatenate([spans, 7 / 8 * spans[:, ::-1]], axis=1)
    for rings, label, fill, edge, zorder in (
        (fans[is_drawn], "widest gap", to_rgba(color, 0.2), "none", Z_AREAS),
        (bands[is_drawn & crossfire], "crossfire", INK, INK, Z_LINES),
        (bands[is_drawn & ~crossfire], "span of threats", "white", INK, Z_LINES),
    ):
        if len(rings):
            areas = PolyCollection(list(rings), facecolor=fill, edgecolor=edge, zorder=zorder)
            ax.add_collection(areas).set_label(_once(ax, label))
    if (has_way := ~np.isnan(way)).any():
        tails, arrows = flat[has_way], radius * _toward(way[has_way])
        style: dict[str, Any] = {
            "angles": "xy",
            "scale_units": "xy",
            "units": "inches",
            "width": 0.028,
        }
        ax.quiver(*tails.T, *arrows.T, scale=1, color=color, zorder=Z_MARKS, **style)
        ax.update_datalim(tails + arrows)
    if escape is not None and escape.trapped.any():
        trapped = flat[for_each(points, escape.trapped, "escape") > 0]
        (cross,) = ax.plot(*trapped.T, "X", color=INK, mec="white", ms=11, zorder=Z_TEXT)
        cross.set_label(_once(ax, "trapped"))
    ax.autoscale_view()
    return ax


def candidates(report: CoverReport, *, colorbar: bool = True, ax: Axes | None = None) -> Axes:
    """Draws a search for cover: kept spots by score, dropped ones by reason, and the best.

    ``ax.legend()`` names the reasons.

    Parameters
    ----------
    report : CoverReport
        From `explain_cover`.
    colorbar : bool
    ax : Axes, optional

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.candidates(ef.explain_cover(ef.village().world, (1450, 1000), [(1000, 970)]))
    """
    if not isinstance(report, CoverReport):
        raise TypeError(f"report must come from explain_cover, not be {type(report).__name__}")
    ax = map_axes(ax)
    for verdict, (marker, reason) in _DROPPED.items():
        if len(spots := report.points[report.verdict == verdict]):
            (dropped,) = ax.plot(*spots.T, marker, mfc="white", mec=INK, mew=0.7, zorder=Z_MARKS)
            dropped.set_label(_once(ax, reason))
    kept = report.verdict == CoverVerdict.KEPT
    if kept.any():
        x, y = report.points[kept].T
        dots = ax.scatter(x, y, 48, report.score[kept], cmap="viridis", edgecolors=INK, lw=0.7)
        dots.set_zorder(Z_MARKS)
        if colorbar:
            add_colorbar(ax, dots, "score")
        best = report.best.point[report.best.found]
        (ring,) = ax.plot(*best.T, "o", ms=15, mfc="none", mec=INK, mew=2, zorder=Z_MARKS)
        ring.set_label(_once(ax, "best cover"))
        write_names(
            ax, best, [f"{score:.0f}" for score in report.best.score[report.best.found]], rise=10
        )
    return ax


def aim_points(
    shooter: ArrayLike,
    target: ArrayLike,
    aim: ArrayLike,
    *,
    color: ColorType = TEAM_COLORS[0],
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws each line of fire to a cross at its aim point, and dots from the target to there.

    Parameters
    ----------
    shooter, target, aim : array_like, shape (..., 2)
        `aim` comes from `lead_point`, `intercept` or `weakpoint`. A NaN one is left out.
    color, label, ax
        As in `units`.

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.aim_points((0, 0), (600, 0), ef.lead_point((0, 0), (600, 0), (0, 150)))
    """
    ax = map_axes(ax)
    shots = np.broadcast_arrays(
        as_points(shooter, "shooter"), as_points(target, "target"), as_points(aim, "aim")
    )
    guns, targets, aims = (points.reshape(-1, 2) for points in shots)
    fire, lead = (list(np.stack([start, aims], axis=1)) for start in (guns, targets))
    ax.add_collection(LineCollection(fire, colors=color, linewidths=1.3, zorder=Z_LINES))
    ax.add_collection(LineCollection(lead, colors=INK, linestyles=":", zorder=Z_LINES))
    ax.plot(*aims.T, "P", color=color, mec="white", ms=10, label=plain(label), zorder=Z_AIMS)
    return ax
