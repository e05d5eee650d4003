"""Hexagonal and staggered maps. The positions are those that tmxrasterizer 1.8.2 drew."""

import numpy as np
import pytest
import shapely
from level_files import extents, geometries, rectangle, sheet_with, things, tiles

SIZE = {"width": 4, "height": 3, "tilewidth": 40, "tileheight": 28, "hexsidelength": 12}
# The size of the picture, and the top left corners of cells (1, 1) and (2, 2).
DRAWN = [
    ("hexagonal", "x", "odd", (118, 98), [26, 42], [52, 56]),
    ("hexagonal", "x", "even", (118, 98), [26, 28], [52, 70]),
    ("hexagonal", "y", "odd", (180, 68), [60, 20], [80, 40]),
    ("hexagonal", "y", "even", (180, 68), [40, 20], [100, 40]),
    ("staggered", "x", "odd", (100, 98), [20, 42], [40, 56]),
    ("staggered", "x", "even", (100, 98), [20, 28], [40, 70]),
    ("staggered", "y", "odd", (180, 56), [60, 14], [80, 28]),
    ("staggered", "y", "even", (180, 56), [40, 14], [100, 28]),
]


def grid(orientation, axis="y", index="odd"):
    return SIZE | {"orientation": orientation, "staggeraxis": axis, "staggerindex": index}


@pytest.mark.parametrize(("orientation", "axis", "index", "size", "first", "second"), DRAWN)
def test_cells_and_their_shapes_are_where_tiled_draws_them(
    load, orientation, axis, index, size, first, second
):
    layer, fields = tiles(np.diag([0, 1, 1, 0])[:3]), grid(orientation, axis, index)
    level = load(layer, **fields)
    assert level.world.bounds == (0, 0, *size)
    assert extents(level) == [[x, y, x + 40, y + 28] for x, y in (first, second)]
    tilesets = sheet_with(rectangle(1, 2, 3, 4), tilewidth=40, tileheight=28)
    shaped = load(layer, tilesets=tilesets, **fields)
    assert extents(shaped) == [[x + 1, y + 2, x + 4, y + 6] for x, y in (first, second)]


@pytest.mark.parametrize("kind", [row[:3] for row in DRAWN])
def test_cells_leave_no_gap_or_overlap_at_any_size_and_scale(load, kind):
    fields = grid(*kind) | {"tilewidth": 41, "tileheight": 29, "hexsidelength": 13}
    cells = geometries(load(tiles(np.ones((5, 5), int)), scale=0.3, blocks={"walls": 7}, **fields))
    whole = shapely.union_all(cells)
    assert (whole.geom_type, len(whole.interiors)) == ("Polygon", 0)
    assert whole.area == pytest.approx(25 * cells[0].area)
    assert len(cells[0].exterior.coords) - 1 == (6 if kind[0] == "hexagonal" else 4)


@pytest.mark.parametrize(
    ("orientation", "flags", "center"),
    [
        ("hexagonal", 0b0000, (92, 26)),
        ("hexagonal", 0b0010, (92.8, 40.3)),
        ("hexagonal", 0b0001, (81, 48.4)),
        ("hexagonal", 0b0011, (68, 42)),
        ("hexagonal", 0b1010, (81, 19.6)),
        ("hexagonal", 0b0101, (67.2, 40.3)),
        ("staggered", 0b0010, (66, 34)),
        ("staggered", 0b0001, (92, 20)),
        ("staggered", 0b1010, (82, 34)),
    ],
)
def test_only_hexagons_turn_by_sixths(load, orientation, flags, center):
    tilesets = sheet_with(rectangle(30, 4, 4, 4), tilewidth=40, tileheight=28)
    level = load(tiles([[0, 0], [0, 1 | flags << 28]]), tilesets=tilesets, **grid(orientation))
    assert geometries(level)[0].centroid.coords[0] == pytest.approx(center, abs=0.3)


def test_an_infinite_map_keeps_its_stagger_at_negative_places(load):
    layer = {"type": "tilelayer", "name": "walls", "chunks": [rectangle(-1, -1, 1, 1, data=[1])]}
    level = load(layer, infinite=True, **grid("hexagonal"))
    assert extents(level) == [[-20, -20, 20, 8]]
    assert level.world.bounds == (-640, -320, 20, 8)


def test_objects_are_in_plain_pixels(load):
    level = load(things(rectangle(5, 6, 7, 8), rectangle(50, 50, gid=1)), **grid("staggered"))
    assert extents(level) == [[5, 6, 12, 14], [50, 40, 60, 50]]
