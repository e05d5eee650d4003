"""Frames for the interfaces' "rgb_array" mode. Matplotlib would take ten times as long."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from enfilade._palette import GROUND, INK, OBSTACLE_COLORS, team_colors, terrain_color
from enfilade._results import Floats
from enfilade._world.shapes import Blocks, as_one_ring, boxes, terrain_rings
from enfilade.rl._arena import Arena

SIZE = 512
_OVERSAMPLING = 2
_WRECK = "#9a9a9a"
_OUT_OF_BOUNDS = "#d9d6cd"


def read_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be 'rgb_array' or None, not {mode!r:.80}")
    return mode


def draw_fight(arena: Arena, env: int) -> NDArray[np.uint8]:
    """A square picture from above, including what the agents cannot see."""
    fight = arena._snapshot(env)
    world, state = fight.world, fight._state
    sizes = np.stack([state["tank.length"], state["tank.width"]], axis=1)
    present = np.flatnonzero(~np.isnan(fight.position[:, 0]))
    places = fight.position[present] if present.size else np.zeros((1, 2))
    margin = 4 * sizes.max()
    low, high = np.reshape(
        world.bounds or (places.min(axis=0) - margin, places.max(axis=0) + margin), (2, 2)
    )
    side = SIZE * _OVERSAMPLING
    scale = np.array([1, 1 if world.y_down else -1]) * side / (high - low).max()

    def pixels(points: Floats) -> list[float]:
        flat: list[float] = ((points - (low + high) / 2) * scale + side / 2).ravel().tolist()
        return flat

    image = Image.new("RGB", (side, side), _OUT_OF_BOUNDS if world.bounds else GROUND)
    pen = ImageDraw.Draw(image)
    pen.polygon(pixels(np.array([low, (high[0], low[1]), high, (low[0], high[1])])), GROUND)
    for speed, ring in terrain_rings(world.terrain):
        pen.polygon(pixels(ring), terrain_color(speed))
    outlines = [rings for shapes in world.obstacles for rings in shapes.outlines()]
    for rings, blocks in zip(outlines, world.blocks.tolist(), strict=True):
        fill, edge = OBSTACLE_COLORS[blocks]
        if blocks != Blocks.NONE:
            closed = [np.vstack([ring, ring[:1]]) for ring in rings]  # So even a dot has two ends.
            pen.polygon(pixels(as_one_ring(closed)), fill)
            for ring in closed:
                pen.line(pixels(ring), edge, _OVERSAMPLING + 1)
    colors = team_colors(state.setup.teams)
    for tank in present:
        at, turret, alive = fight.position[tank], fight.turret_heading[tank], fight.alive[tank]
        [[hull]] = boxes(at, sizes[tank], fight.heading[tank]).outlines()
        pen.polygon(pixels(hull), colors[state["roster.team"][tank]] if alive else _WRECK)
        if alive:
            muzzle = at + 0.8 * sizes[tank, 0] * np.array([np.cos(turret), np.sin(turret)])
            pen.line(pixels(np.array([at, muzzle])), INK, 2 * _OVERSAMPLING)
    for x, y in np.reshape(pixels(fight.shells), (-1, 2)):
        pen.ellipse((x - 4, y - 4, x + 4, y + 4), INK)
    return np.array(image.reduce(_OVERSAMPLING))
