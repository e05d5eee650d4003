"""Seeded worlds that strain the index in different ways, and lines through them."""

import numpy as np

import enfilade as ef


def directions(angles):
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def star(rng, center, size, corners=7):
    """A simple concave ring that keeps well clear of its centre."""
    angles = (np.arange(corners) + rng.uniform(0, 0.5, corners)) * 2 * np.pi / corners
    return center + directions(angles) * rng.uniform(0.5, 1, (corners, 1)) * size


def scatter(rng, centers, size):
    """Obstacles of every kind, with every combination of flags."""
    boxes, circles, walls = centers[0::3], centers[1::3], centers[2::3]

    def sizes(*shape):
        return rng.uniform(0.1, 1, shape) * size

    def flags(group):
        return rng.choice([*range(8), *[ef.Blocks.ALL] * 8], len(group))

    return [
        ef.boxes(boxes, sizes(len(boxes), 2), rng.uniform(-4, 4, len(boxes)), blocks=flags(boxes)),
        ef.circles(circles, sizes(len(circles)) / 2, blocks=flags(circles)),
        ef.walls(
            walls,
            walls + sizes(len(walls), 2) * rng.choice([-1, 0, 1], walls.shape),
            thickness=sizes(len(walls)) * rng.choice([0, 0.2], len(walls)),
            blocks=flags(walls),
        ),
    ]


def field(rng, side=1000, offset=0, count=150):
    return scatter(rng, offset + rng.uniform(0, side, (count, 2)), side / 25)


def clusters(rng):
    towns = [(0, 0), (3e4, 1e3), (1e6, -1e6)]
    return [shapes for town in towns for shapes in field(rng, 300, np.array(town), 60)]


def nested(rng):
    return [shapes for side in (1e-3, 1, 1e3, 1e6) for shapes in field(rng, side, side, 45)]


def pile(rng):
    return [*scatter(rng, rng.normal(0, 1, (120, 2)), 30), *field(rng, count=30)]


def spokes(rng):
    tips = directions(rng.uniform(0, np.pi, 100)) * 1000
    return [ef.walls(-tips[:50], tips[:50]), ef.walls(tips[50:] / 2, tips[50:])]


def row(rng):
    return scatter(rng, rng.uniform(0, 1e5, (120, 1)) * (1, 0), 10)


def courtyards(rng):
    return [
        ef.polygon(star(rng, at, 90), holes=[star(rng, at, 30)], blocks=rng.choice([1, 4, 7, 7]))
        for at in rng.uniform(0, 1000, (25, 2))
    ] + field(rng, count=30)


def tiles(rng):
    return ef.World.from_grid(rng.random((24, 24)) < 0.15, cell_size=16).obstacles


LAYOUTS = {
    "field": field,
    "few": lambda rng: field(rng, count=6),
    "tiny": lambda rng: field(rng, 1e-40),
    "huge": lambda rng: field(rng, 1.6e9, -8e8),
    "far away": lambda rng: field(rng, 100, 9e8),
    "clusters": clusters,
    "nested": nested,
    "pile": pile,
    "spokes": spokes,
    "row": row,
    "courtyards": courtyards,
    "tiles": tiles,
}


def lines_through(rng, world, count):
    """Lines that pass through or by the obstacles' corners, from no length to the longest."""
    rings = [ring for shapes in world.obstacles for rings in shapes.outlines(4) for ring in rings]
    picked = [rings[i] for i in rng.integers(len(rings), size=count)]
    corners = np.array([ring[rng.integers(len(ring))] for ring in picked])
    sizes = np.array([[np.ptp(ring, axis=0).max()] for ring in picked])
    via = corners + sizes * rng.normal(size=(count, 2)) * rng.choice([0, 1e-7, 1, 3], (count, 1))
    heading = directions(rng.uniform(-4, 4, count))
    heading = np.where(rng.random((count, 1)) < 0.3, heading.round(), heading)
    reach = sizes * rng.choice([0, 0.3, 1, 3, 10, 30, 1e3, 1e6], (2, count, 1))
    start, end = np.clip([via - heading * reach[0], via + heading * reach[1]], -1e9, 1e9)
    return start, end, sizes[:, 0]
