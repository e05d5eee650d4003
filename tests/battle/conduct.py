"""Judges a replay's driving with Shapely and NumPy, from its public arrays alone."""

import numpy as np
import shapely

import enfilade as ef

CORNERS = np.array([32 + 20j, -32 + 20j, -32 - 20j, 32 - 20j])


def hulls(replay, ticks, tanks, inset):
    """Polygons of the standard hull, shrunk on every side."""
    corners = CORNERS - inset * (np.sign(CORNERS.real) + 1j * np.sign(CORNERS.imag))
    turned = np.exp(1j * replay.heading[ticks, tanks])[:, None] * corners
    return shapely.polygons(
        replay.position[ticks, tanks, None] + np.dstack([turned.real, turned.imag])
    )


def ground_overlaps(replay, obstacles):
    """The ticks at which a live hull is more than 1 px into an obstacle or out of bounds."""
    # A hull lies within 38 of its centre, so only those that near to something need Shapely.
    ticks, tanks = np.nonzero(replay.alive & replay.world.contains(replay.position, radius=38))
    shrunk = hulls(replay, ticks, tanks, 1)
    outside = ~shapely.within(shrunk, shapely.box(*replay.world.bounds))
    return np.union1d(ticks[obstacles.query(shrunk, "intersects")[0]], ticks[outside])


def obstacle_tree(world):
    return shapely.STRtree(
        [
            shapely.make_valid(shapely.Polygon(rings[0], rings[1:]))
            for shapes in world.obstacles
            for rings, blocks in zip(shapes.outlines(), shapes.blocks, strict=True)
            if blocks & ef.Blocks.MOVEMENT
        ]
    )


def hull_overlaps(replay):
    """The ticks at which two live hulls overlap by more than 1 px."""
    first, second = np.triu_indices(replay.alive.shape[1], 1)
    place = replay.position @ (1, 1j)
    near = abs(place[:, first] - place[:, second]) < 76
    ticks, pairs = np.nonzero(near & replay.alive[:, first] & replay.alive[:, second])
    one, other = (hulls(replay, ticks, tanks[pairs], 0.5) for tanks in (first, second))
    return ticks[shapely.intersects(one, other)]


def stuck(replay):
    """(second, tank) wherever a tank has a goal for 10 s and stays within 8 px of one spot.

    A queue excuses nothing here, which is stricter than need be.
    """
    every, window = 6, 51
    place, goal = replay.position[1::every] @ (1, 1j), replay.goal[1::every, :, 0]
    if len(place) < window:
        return []
    places = np.lib.stride_tricks.sliding_window_view(place, window, axis=0)
    wants = np.lib.stride_tricks.sliding_window_view(~np.isnan(goal), window, axis=0).all(axis=-1)
    stays = np.maximum(np.ptp(places.real, axis=-1), np.ptp(places.imag, axis=-1)) <= 16
    return [(frame * every / 30, tank) for frame, tank in np.argwhere(wants & stays).tolist()]
