"""Pictures of a level, and of what can be seen in it."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from enfilade._drawing.style import (
    Z_AREAS,
    Z_HEAT,
    Z_MARKS,
    add_colorbar,
    as_points,
    for_each,
    map_axes,
    plain,
    write_names,
)
from enfilade._palette import GROUND, INK, TEAM_COLORS
from enfilade._results import Floats
from enfilade._settings import TANK
from enfilade._world.picture import draw_world
from enfilade._world.shapes import Blocks, Bounds
from enfilade._world.world import World, native, read_bounds


def _axes_for(world: World, ax: Axes | None) -> Axes:
    native(world)  # It refuses anything but a world.
    return map_axes(ax, y_down=world.y_down)


def world(
    world: World, *, markers: Mapping[str, ArrayLike] | None = None, ax: Axes | None = None
) -> Axes:
    """Draws a world's obstacles and terrain, and frames its bounds if it has them.

    Obstacles that block sight are dark and the others pale. Slow ground is brown and fast ground
    blue. ``ax.legend()`` names each kind.

    Parameters
    ----------
    world : World
    markers : mapping of str to array_like of shape (..., 2), optional
        Named points, such as a level's.
    ax : Axes, optional
        By default, pyplot's current axes.

    Examples
    --------
    >>> from enfilade import plot
    >>> level = ef.village()
    >>> ax = plot.world(level.world, markers=level.markers)
    """
    ax = _axes_for(world, ax)
    for name, places in (markers or {}).items():
        points = as_points(places, f"marker {name!r}").reshape(-1, 2)
        ax.plot(*points.T, "+", color=INK, zorder=Z_MARKS)
        write_names(ax, points, [name] * len(points), rise=-16)
    draw_world(ax, world.obstacles, world.terrain, world.bounds, y_down=world.y_down)
    return ax


def cones(
    world: World,
    origin: ArrayLike,
    heading: ArrayLike | None = None,
    *,
    fov: ArrayLike = TANK.fov,
    max_range: ArrayLike = TANK.sight_range,
    against: Blocks = Blocks.SIGHT,
    color: ColorType = TEAM_COLORS[0],
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draws what each unit sees, cut by the obstacles. Where cones overlap they are darker.

    Parameters
    ----------
    world : World
    origin : array_like, shape (..., 2)
    heading, fov, max_range : array_like, shape (...)
    against : Blocks
        These are as in `World.visibility_polygon`: without a heading the view is all round.
    color, label, ax
        As in `units`.

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.cones(ef.village().world, (1100, 980), 0.2)
    """
    ax = _axes_for(world, ax)
    points = as_points(origin, "origin")
    views = zip(
        points.reshape(-1, 2),
        for_each(points, 0 if heading is None else heading, "heading"),
        for_each(points, 2 * np.pi if heading is None else fov, "fov"),
        for_each(points, max_range, "max_range"),
        strict=True,
    )
    rings = [
        world.visibility_polygon(eye, heading=facing, fov=width, max_range=reach, against=against)
        for eye, facing, width, reach in views
    ]
    regions = PolyCollection(rings, facecolors=to_rgba(color, 0.15), edgecolors=to_rgba(color, 0.6))
    regions.set(linewidth=0.5, label=plain(label), zorder=Z_AREAS)
    ax.add_collection(regions)
    ax.autoscale_view()
    return ax


def _reach(observers: Floats, max_range: ArrayLike) -> Bounds:
    """The box that holds all that the observers could see."""
    present = observers[~np.isnan(observers).any(axis=1)]
    margin = float(np.max(max_range))
    if len(present) == 0 or not 0 < margin < np.inf:
        raise ValueError("give bounds=, since neither the world nor the observers' range has any")
    (xmin, ymin), (xmax, ymax) = present.min(axis=0) - margin, present.max(axis=0) + margin
    return xmin, ymin, xmax, ymax


def _cell_centers(bounds: Bounds, resolution: int) -> Floats:
    xmin, ymin, xmax, ymax = bounds
    if resolution < 1:
        raise ValueError(f"resolution must be at least 1, not {resolution}")
    cell = max(xmax - xmin, ymax - ymin) / resolution
    x, y = (
        np.linspace(low, high, 2 * max(round((high - low) / cell), 1) + 1)[1::2]
        for low, high in ((xmin, xmax), (ymin, ymax))
    )
    return np.stack(np.meshgrid(x, y), axis=-1)


def exposure(
    world: World,
    observers: ArrayLike,
    *,
    headings: ArrayLike | None = None,
    fov: ArrayLike = TANK.fov,
    max_range: ArrayLike = TANK.sight_range,
    against: Blocks = Blocks.SIGHT,
    bounds: ArrayLike | None = None,
    resolution: int = 512,
    colorbar: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draws a heat map of how many observers see the ground. Dead ground stays bare.

    Parameters
    ----------
    world : World
    observers : array_like, shape (k, 2)
    headings, fov, max_range, against
        As in `World.exposure`.
    bounds : (xmin, ymin, xmax, ymax), optional
        What to cover: by default the world's bounds, or else the observers' range.
    resolution : int
        The number of cells along the longer side.
    colorbar : bool
    ax : Axes, optional

    Examples
    --------
    >>> from enfilade import plot
    >>> ax = plot.exposure(ef.village().world, [(1100, 980), (1750, 1300)], resolution=128)
    """
    ax = _axes_for(world, ax)
    eyes = as_points(observers, "observers").reshape(-1, 2)
    area = read_bounds(bounds) or world.bounds or _reach(eyes, max_range)
    xmin, ymin, xmax, ymax = area
    ground = _cell_centers(area, resolution)
    counts = world.exposure(
        eyes, ground, headings=headings, fov=fov, max_range=max_range, against=against
    )
    most = max(int(counts.max()), 1)
    # The ramp stops short of its dark end, where obstacles and units would be lost.
    shades = [to_rgba(GROUND), *colormaps["Purples"](np.linspace(0.22, 0.58, most))]
    image = ax.imshow(
        counts,
        ListedColormap(shades),
        vmin=-0.5,
        vmax=most + 0.5,
        origin="lower",
        extent=(xmin, xmax, ymin, ymax),
        interpolation="nearest",
        zorder=Z_HEAT,
    )
    _axes_for(world, ax)  # imshow has turned +y upward.
    if colorbar:
        add_colorbar(ax, image, "seen by").set_ticks(MaxNLocator(integer=True))
    return ax
