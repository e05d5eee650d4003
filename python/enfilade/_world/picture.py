"""The picture of a world, drawn from its obstacles and its terrain."""

import io
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from enfilade._drawing.style import Z_OBSTACLES, Z_TERRAIN, map_axes, offscreen_axes, show_area
from enfilade._palette import GROUND, OBSTACLE_COLORS, terrain_color
from enfilade._results import Floats
from enfilade._world.shapes import Blocks, Bounds, Shapes, Terrain, terrain_rings, wound

# Hatching tells the kinds apart without relying on colour.
_HATCHES: dict[int, str] = {
    Blocks.MOVEMENT: "xxxx",
    Blocks.SHOTS: "....",
    Blocks.SIGHT: "....",
    Blocks.SIGHT | Blocks.MOVEMENT: "////",
    Blocks.SIGHT | Blocks.SHOTS: "||||",
}
_MANY_OBSTACLES = 2000  # Past this, obstacles are too small to need smooth arcs or bold edges.


def _describe(blocks: int) -> str:
    if blocks in (Blocks.NONE, Blocks.ALL):
        return "blocks everything" if blocks else "blocks nothing"
    return "blocks " + " and ".join(str(flag.name).lower() for flag in Blocks(blocks))


def _rings_by_blocks(obstacles: Sequence[Shapes], arc_segments: int) -> dict[int, list[Floats]]:
    rings = defaultdict(list)
    for shapes in obstacles:
        for blocks, own in zip(shapes.blocks.tolist(), shapes.outlines(arc_segments), strict=True):
            rings[blocks].extend(wound(own) if shapes.kind == "polygon" else own)
    return rings


def _closed_path(rings: list[Floats]) -> Path:
    """Rings as one path, which draws far faster than one each and shows no seams."""
    ends = np.cumsum([len(ring) for ring in rings], dtype=int)
    vertices = np.concatenate([np.empty((0, 2)), *rings])
    starts = ends - np.diff(ends, prepend=0)
    codes = np.full(len(vertices), Path.LINETO)
    codes[starts] = Path.MOVETO
    return Path(
        np.insert(vertices, ends, vertices[starts], axis=0), np.insert(codes, ends, Path.CLOSEPOLY)
    )


def _draw_terrain(ax: Axes, terrain: Terrain) -> None:
    named = set()
    for speed, run in groupby(terrain_rings(terrain), itemgetter(0)):
        path = _closed_path([ring for _, ring in run])
        patch = PathPatch(path, facecolor=terrain_color(speed), linewidth=0, zorder=Z_TERRAIN)
        patch.set(label="" if speed in named else f"speed {speed:g}", in_layout=False, snap=False)
        named.add(speed)
        ax.add_artist(patch)
        ax.update_datalim(path.vertices)


def draw_world(
    ax: Axes, obstacles: Sequence[Shapes], terrain: Terrain, bounds: Bounds | None, *, y_down: bool
) -> None:
    map_axes(ax, y_down=y_down)
    ax.set_facecolor(GROUND)
    _draw_terrain(ax, terrain)
    linewidth, arc_segments = (0.3, 12) if sum(map(len, obstacles)) > _MANY_OBSTACLES else (0.8, 48)
    for blocks, rings in sorted(_rings_by_blocks(obstacles, arc_segments).items()):
        path = _closed_path(rings)
        fill, edge = OBSTACLE_COLORS[blocks]
        patch = PathPatch(path, facecolor=fill, edgecolor=edge, hatch=_HATCHES.get(blocks))
        patch.set(linewidth=linewidth, linestyle="-" if blocks else ":", label=_describe(blocks))
        patch.set(zorder=Z_OBSTACLES, in_layout=False, snap=False)
        ax.add_artist(patch)  # add_patch would walk the path in Python, to find its limits.
        ax.update_datalim(path.vertices)
    if bounds:
        show_area(ax, bounds, y_down=y_down)
    else:
        ax.autoscale_view()


def world_png(
    obstacles: Sequence[Shapes], terrain: Terrain, bounds: Bounds | None, *, y_down: bool
) -> bytes:
    """What a world looks like in Jupyter."""
    figure, ax = offscreen_axes(6.4, 4.8)
    draw_world(ax, obstacles, terrain, bounds, y_down=y_down)
    if terrain or any((shapes.blocks != Blocks.ALL).any() for shapes in obstacles):
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=100, bbox_inches="tight")
    return image.getvalue()
