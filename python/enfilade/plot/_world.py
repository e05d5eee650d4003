"""Pictures of a level."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from enfilade._drawing.style import (
    INK,
    Z_MARKS,
    as_points,
    map_axes,
    set_y_down,
    write_names,
)
from enfilade._world.picture import draw_world
from enfilade._world.world import World, native


def orient(ax: Axes, world: World) -> None:
    """Puts the axes the right way up for a world."""
    native(world)
    set_y_down(ax, world.y_down)


def world(
    world: World, *, markers: Mapping[str, ArrayLike] | None = None, ax: Axes | None = None
) -> Axes:
    """Draws a world's obstacles, and frames its bounds if it has them.

    Obstacles that block sight are dark and the others pale. ``ax.legend()`` names each kind.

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
    ax = map_axes(ax)
    orient(ax, world)
    for name, places in (markers or {}).items():
        points = as_points(places, f"marker {name!r}").reshape(-1, 2)
        ax.plot(*points.T, "+", color=INK, zorder=Z_MARKS)
        write_names(ax, points, [name] * len(points), rise=-16)
    draw_world(ax, world.obstacles, world.bounds, y_down=world.y_down)
    return ax
