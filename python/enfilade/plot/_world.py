"""Pictures of a level."""

import io
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from enfilade._palette import OBSTACLE_COLORS
from enfilade._results import Floats
from enfilade._world.shapes import Blocks
from enfilade._world.world import World, native
from enfilade.plot._style import (
    GROUND,
    INK,
    Z_MARKS,
    Z_OBSTACLES,
    as_points,
    map_axes,
    offscreen_axes,
    write_names,
)

# With these, hue carries no meaning alone.
_HATCHES: dict[int, str] = {
    Blocks.MOVEMENT: "xxxx",
    Blocks.SHOTS: "....",
    Blocks.SIGHT: "....",
    Blocks.SIGHT | Blocks.MOVEMENT: "////",
    Blocks.SIGHT | Blocks.SHOTS: "||||",
}
_MANY_OBSTACLES = 2000  # Past this they are specks, and need neither smooth arcs nor bold edges.


def _describe(blocks: int) -> str:
    if blocks in (Blocks.NONE, Blocks.ALL):
        return "blocks everything" if blocks else "blocks nothing"
    return "blocks " + " and ".join(str(flag.name).lower() for flag in Blocks(blocks))


def _wound(ring: Floats, *, hole: bool) -> Floats:
    """Matplotlib leaves a hole only if it winds against its outline."""
    (x, y), (next_x, next_y) = (ring - ring[0]).T, np.roll(ring - ring[0], -1, axis=0).T
    return ring[::-1] if (x @ next_y > y @ next_x) == hole else ring


def _rings_by_blocks(world: World) -> dict[int, list[Floats]]:
    rings = defaultdict(list)
    arc_segments = 12 if len(world) > _MANY_OBSTACLES else 48
    for shapes in world.obstacles:
        for blocks, own in zip(shapes.blocks.tolist(), shapes.outlines(arc_segments), strict=True):
            if shapes.kind == "polygon":
                own = [_wound(ring, hole=i > 0) for i, ring in enumerate(own)]
            rings[blocks].extend(own)
    return rings


def closed_path(rings: list[Floats]) -> Path:
    """Rings as one path, which draws far faster than one each and shows no seams."""
    ends = np.cumsum([len(ring) for ring in rings], dtype=int)
    vertices = np.concatenate([np.empty((0, 2)), *rings])
    starts = ends - np.diff(ends, prepend=0)
    codes = np.full(len(vertices), Path.LINETO)
    codes[starts] = Path.MOVETO
    return Path(
        np.insert(vertices, ends, vertices[starts], axis=0), np.insert(codes, ends, Path.CLOSEPOLY)
    )


def orient(ax: Axes, world: World) -> None:
    """Puts the axes the right way up for a world."""
    native(world)
    if ax.yaxis_inverted() != world.y_down:
        ax.set_ylim(*ax.get_ylim()[::-1], auto=None)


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
    ax.set_facecolor(GROUND)
    linewidth = 0.3 if len(world) > _MANY_OBSTACLES else 0.8
    for blocks, rings in sorted(_rings_by_blocks(world).items()):
        path = closed_path(rings)
        fill, edge = OBSTACLE_COLORS[blocks]
        patch = PathPatch(path, facecolor=fill, edgecolor=edge, hatch=_HATCHES.get(blocks))
        patch.set(linewidth=linewidth, linestyle="-" if blocks else ":", label=_describe(blocks))
        patch.set(zorder=Z_OBSTACLES, in_layout=False, snap=False)
        ax.add_artist(patch)  # add_patch would walk the path in Python, to find its limits.
        ax.update_datalim(path.vertices)
    for name, places in (markers or {}).items():
        points = as_points(places, f"marker {name!r}").reshape(-1, 2)
        ax.plot(*points.T, "+", color=INK, zorder=Z_MARKS)
        write_names(ax, points, [name] * len(points), rise=-16)
    if world.bounds:
        xmin, ymin, xmax, ymax = world.bounds
        ax.set(xlim=(xmin, xmax), ylim=(ymax, ymin) if world.y_down else (ymin, ymax))
    else:
        ax.autoscale_view()
    return ax


def world_png(shown: World) -> bytes:
    """What a world looks like in Jupyter."""
    figure, ax = offscreen_axes(6.4, 4.8)
    world(shown, ax=ax)
    if (shown.blocks != Blocks.ALL).any():
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, bbox_inches="tight")
    return image.getvalue()
