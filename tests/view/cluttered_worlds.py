import enfilade as ef


def jumble(rng):
    """Every kind of shape, thickly enough that many overlap."""
    starts = rng.uniform(-300, 300, (12, 2))
    return ef.World(
        [
            ef.boxes(rng.uniform(-300, 300, (15, 2)), rng.uniform(0, 90, (15, 2)), rng.random(15)),
            ef.circles(rng.uniform(-300, 300, (15, 2)), rng.uniform(0, 40, 15)),
            ef.walls(starts, starts + rng.normal(0, 70, (12, 2)), thickness=[0, 14] * 6),
            ef.polygon(rng.uniform(100, 300, (7, 2)), blocks=rng.integers(8)),
        ],
        bounds=(-320, -320, 320, 320),
    )


def tiles(rng):
    """Faces in line and corners that touch."""
    return ef.World.from_grid(rng.random((20, 20)) < 0.2, cell_size=32, origin=(-320, -320))
