"""Pictures of tanks, alone and in formation, and of where they drive."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from enfilade._drawing.style import (
    Z_LINES,
    Z_UNITS,
    as_points,
    for_each,
    map_axes,
    plain,
    write_names,
)
from enfilade._palette import INK, TEAM_COLORS
from enfilade._results import Floats
from enfilade._settings import TANK

# As (ahead, aside), in hull lengths and widths. The pointed bow shows which way a hull faces.
_HULL = np.array([(0.5, 0), (0.3, 0.5), (-0.5, 0.5), (-0.5, -0.5), (0.3, -0.5)])
_BARREL = np.array([(0, 0), (0.85, 0)])


def _placed(glyph: Floats, points: Floats, heading: ArrayLike, name: str) -> list[Floats]:
    """A copy of a glyph at each point that is present, turned to its heading."""
    turn = np.exp(1j * for_each(points, heading, name))[:, None]
    copies = points.reshape(-1, 2) @ [[1], [1j]] + turn * (glyph @ [1, 1j])
    copies = copies[np.isfinite(copies).all(axis=1)]
    return list(np.stack([copies.real, copies.imag], axis=-1))


def units(
    position: ArrayLike,
    heading: ArrayLike | None = None,
    *,
    turret_heading: ArrayLike | None = None,
    size: tuple[float, float] = (TANK.length, TANK.width),
    names: Iterable[object] | None = None,
    color: ColorType = TEAM_COLORS[0],
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws units: as hulls to scale or, without a heading, as dots. A NaN one is left out.

    Parameters
    ----------
    position : array_like, shape (..., 2)
    heading, turret_heading : array_like, shape (...), optional
        Where the hulls and the barrels point.
    size : (length, width)
    names : iterable, optional
        What to write over each unit.
    color : color
        `TEAM_COLORS` has some that colour-blind people can tell apart.
    label : str, optional
        For the legend.
    ax : Axes, optional

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.units([(0, 0), (150, 60)], [0, 0.4], turret_heading=1, names=["A1", "A2"])
    """
    ax = map_axes(ax)
    points = as_points(position, "position")
    flat = points.reshape(-1, 2)
    if heading is None:
        ax.scatter(*flat.T, color=color, edgecolors=INK, label=plain(label), zorder=Z_UNITS)
    else:
        hulls = PolyCollection(
            _placed(_HULL * size, points, heading, "heading"), facecolors=color, edgecolors=INK
        )
        hulls.set(linewidth=0.6, label=plain(label), zorder=Z_UNITS)
        ax.add_collection(hulls)
    if turret_heading is not None:
        barrels = _placed(_BARREL * size, points, turret_heading, "turret_heading")
        ax.add_collection(LineCollection(barrels, colors=INK, linewidths=1.4, zorder=Z_UNITS))
    if names is not None:
        write_names(ax, flat, names, color, rise=9)
    ax.autoscale_view()
    return ax


def formation(
    slots: ArrayLike,
    heading: ArrayLike = 0,
    *,
    size: tuple[float, float] = (TANK.length, TANK.width),
    color: ColorType = TEAM_COLORS[0],
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws slots as empty hulls, numbered from 0, so that units drawn too can be told from them.

    Parameters
    ----------
    slots : array_like, shape (..., count, 2)
        From `formation_slots` or `flank_crescent`.
    heading : array_like, shape (...) or (..., count)
        One for each squad, as `formation_slots` takes it, or one for each slot.
    size, color, label, ax
        As in `units`.

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.formation([(0, 0), (-80, 90), (-80, -90)])
    """
    ax = map_axes(ax)
    points = np.atleast_2d(as_points(slots, "slots"))
    if np.ndim(heading) == points.ndim - 2:
        heading = np.expand_dims(heading, -1)
    outlines = PolyCollection(
        _placed(_HULL * size, points, heading, "heading"), facecolors="none", edgecolors=color
    )
    outlines.set(linewidth=1.2, label=plain(label), zorder=Z_LINES)
    ax.add_collection(outlines)
    numbers = np.broadcast_to(np.arange(points.shape[-2]), points.shape[:-1])
    write_names(ax, points.reshape(-1, 2), numbers.ravel(), color)
    ax.autoscale_view()
    return ax


def path(
    points: ArrayLike | None,
    *,
    color: ColorType = TEAM_COLORS[0],
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws a path, with a ring at its start and a star at its goal.

    Parameters
    ----------
    points : array_like of shape (k, 2), or None
        What `World.find_path` returns. None draws nothing.
    color, label, ax
        As in `units`.

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.path([(0, 0), (120, 40), (200, 160)])
    """
    ax = map_axes(ax)
    if points is None:
        return ax
    corners = as_points(points, "points")
    if corners.ndim != 2:
        raise ValueError(f"points must have shape (k, 2), not {corners.shape}")
    ax.plot(*corners.T, color=color, linewidth=1.8, label=plain(label), zorder=Z_LINES)
    ax.plot(*corners[:1].T, "o", color=color, markerfacecolor="white", zorder=Z_LINES)
    ax.plot(*corners[-1:].T, "*", color=color, markersize=12, zorder=Z_LINES)
    return ax
