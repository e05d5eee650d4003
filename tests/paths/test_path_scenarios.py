"""The Moving AI scenarios: a sample of their rows, or with ENFILADE_FULL=1 all of them."""

import os

import numpy as np
import pytest
import shapely
from tests.paths.path_checks import checked_path, length_of

import enfilade as ef

RADIUS = 0.25


@pytest.mark.parametrize("name", ["arena", "den312d", "Berlin_0_256", "brc202d"])
def test_paths_are_clear_and_beat_the_published_lengths(real_levels, name):
    file = real_levels / "movingai" / f"{name}.map"
    rows = np.loadtxt(f"{file}.scen", skiprows=1, usecols=range(4, 9))
    rows = rows if os.environ.get("ENFILADE_FULL") == "1" else rows[:: len(rows) // 50]
    world = ef.load_level(file).world
    paths = [checked_path(world, row[:2] + 0.5, row[2:4] + 0.5, RADIUS) for row in rows]

    cells = np.array([list(line) for line in file.read_text().splitlines()[4:]])
    y, x = np.nonzero(np.pad(~np.isin(cells, list(".GS")), 1, constant_values=True))
    tiles = shapely.STRtree(shapely.box(x - 1, y - 1, x, y))
    legs = shapely.linestrings(np.concatenate([np.stack([p[:-1], p[1:]], axis=1) for p in paths]))
    assert tiles.query(legs, predicate="dwithin", distance=RADIUS).size == 0

    lengths, published = np.array([*map(length_of, paths)]), rows[:, 4]
    assert (lengths <= 1.01 * published).all()
    assert lengths.mean() < published.mean()
