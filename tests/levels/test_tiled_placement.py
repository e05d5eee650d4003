"""Where things land. Every figure is worked by hand from Tiled's documentation."""

import gzip
import math
import zlib

import numpy as np
import pytest
import shapely
from level_files import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    SHEET,
    encoded,
    extents,
    geometries,
    group,
    rectangle,
    sheet_with,
    things,
    tiles,
    xml_map,
)

from enfilade._levels.cells import zstd

ROWS = [[1, 2, 0], [0, 0, 3 | FLIP_X]]
ROWS_EXTENTS = [[0, 0, 20, 10], [20, 10, 30, 20]]
PACKED = np.array(ROWS, "<u4").tobytes()
CORNER = rectangle(1, 2, 3, 1)  # Each flip takes it somewhere else.
ISOMETRIC = {"orientation": "isometric", "tilewidth": 40, "tileheight": 20}


def kinds(level):
    return [shapes.kind for shapes in level.world.obstacles]


@pytest.mark.parametrize(
    ("compression", "pack"),
    [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", zstd.compress)],
)
def test_each_compression_gives_the_same_cells(load, compression, pack):
    layer = tiles(ROWS, data=encoded(pack(PACKED)), encoding="base64", compression=compression)
    assert extents(load(layer)) == ROWS_EXTENTS


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\n1,2,0,\n0, 0,2147483651\n</data>',
        '<data encoding="CSV">1,2,0,0,0,3,</data>',
        f'<data encoding="base64">\n  {encoded(PACKED)}\n</data>',
        '<data><tile gid="1"/><tile gid="2"/><tile/><tile/><tile/><tile gid="3"/></data>',
    ],
)
def test_each_encoding_in_xml_gives_the_same_cells(load_text, data):
    text = xml_map(f'<layer name="walls" width="3" height="2">{data}</layer>')
    assert extents(load_text(text, "level.tmx")) == ROWS_EXTENTS


def chunked(*corners):
    chunks = [rectangle(x, y, 2, 1, data=[1, 1]) for x, y in corners]
    return {"type": "tilelayer", "name": "walls", "chunks": chunks}


def test_walls_merge_across_chunks_at_negative_places(load):
    level = load(chunked((-2, -1), (0, -1)), infinite=True)
    assert extents(level) == [[-20, -10, 20, 0]]
    assert level.world.bounds == (-160, -160, 160, 0)


def test_chunks_far_apart_cost_no_more_than_their_cells(load):
    level = load(chunked((-(10**7), -(10**7)), (10**7, 10**7)), infinite=True)
    assert extents(level) == [[-1e8, -1e8, -1e8 + 20, -1e8 + 10], [1e8, 1e8, 1e8 + 20, 1e8 + 10]]


def test_an_infinite_map_with_no_tiles_is_as_large_as_its_objects(load_text):
    body = """<layer name="a" width="3" height="2"><data encoding="csv"/></layer>
    <objectgroup name="walls"><object x="-50" y="5" width="9" height="70"/></objectgroup>"""
    assert load_text(xml_map(body, 'infinite="1"'), "a.tmx").world.bounds == (-50, 5, -41, 75)


def test_the_offsets_of_groups_and_layers_add_up(load):
    inner = group(tiles([[1]], offsetx=1), things(rectangle(), offsety=2), offsetx=30)
    level = load(group(inner, offsetx=100, offsety=-7))
    assert extents(level) == [[131, -7, 141, 3], [130, -5, 140, 5]]


@pytest.mark.parametrize(
    ("rotation", "expected"),
    [(90, [96, 50, 100, 60]), (180, [90, 46, 100, 50]), (-90, [100, 40, 104, 50])],
)
def test_a_rectangle_turns_clockwise_about_its_top_left(load, rotation, expected):
    assert extents(load(things(rectangle(100, 50, 10, 4, rotation=rotation)))) == [expected]


def test_a_rectangle_at_any_angle_is_a_box(load):
    level = load(things(rectangle(0, 0, 10, 5, rotation=math.degrees(math.atan2(3, 4)))))
    expected = shapely.Polygon([(0, 0), (8, 6), (5, 10), (-3, 4)])
    assert kinds(level) == ["box"]
    assert geometries(level)[0].hausdorff_distance(expected) < 1e-12
    assert level.objects[0].position == pytest.approx((2.5, 5))


@pytest.mark.parametrize(
    ("shape", "kind", "values"),
    [
        (rectangle(5, 5, 8, 8, ellipse=True, rotation=90), "circle", [1, 9, 4]),
        (rectangle(5, 5, 8, 8, capsule=True), "circle", [9, 9, 4]),
        (rectangle(0, 0, 30, 10, capsule=True), "wall", [5, 5, 25, 5, 10]),
        (rectangle(0, 0, 10, 30, capsule=True, rotation=90), "wall", [-5, 5, -25, 5, 10]),
        (rectangle(2, 0, 0, 10, ellipse=True), "box", [2, 5, 0, 10, 0]),
        ({"x": 1, "polygon": [{"x": 0, "y": 0}, {"x": 3, "y": 4}]}, "wall", [1, 0, 4, 4, 0]),
    ],
)
def test_a_shape_that_the_core_has_is_exact(load, shape, kind, values):
    (shapes,) = load(things(shape)).world.obstacles
    assert (shapes.kind, shapes.values.tolist()) == (kind, [values])


def test_a_polygon_encloses_an_ellipse_closely(load):
    level = load(things(rectangle(-40, -10, 80, 20, ellipse=True)))
    angles = np.linspace(0, 2 * np.pi, 1000)
    edge = np.column_stack([40 * np.cos(angles), 10 * np.sin(angles)])
    assert extents(level) == [[-40, -10, 40, 10]]
    assert level.world.contains(edge, against=1).all()
    assert not level.world.contains(edge * 1.0013, against=1).any()


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, [1, 2, 4, 3]),
        (FLIP_X, [6, 2, 9, 3]),
        (FLIP_Y, [1, 7, 4, 8]),
        (FLIP_X | FLIP_Y, [6, 7, 9, 8]),
        (FLIP_DIAGONAL, [2, 1, 3, 4]),
        (FLIP_DIAGONAL | FLIP_X, [7, 1, 8, 4]),
        (FLIP_DIAGONAL | FLIP_Y, [2, 6, 3, 9]),
        (FLIP_DIAGONAL | FLIP_X | FLIP_Y, [7, 6, 8, 9]),
        (1 << 28, [1, 2, 4, 3]),
    ],
)
def test_collision_shapes_flip_with_their_tile_diagonal_first(load, flips, expected):
    assert extents(load(tiles([[1 | flips]]), tilesets=sheet_with(CORNER))) == [expected]


@pytest.mark.parametrize(
    ("tileset", "flips", "expected"),
    [
        ({}, 0, [0, -20, 20, 10]),
        ({}, FLIP_DIAGONAL, [0, -10, 30, 10]),
        ({"tileoffset": {"x": 3, "y": -4}}, FLIP_X, [3, -24, 23, 6]),
        ({"tilerendersize": "grid"}, 0, [0, 0, 10, 10]),
        ({"tilerendersize": "grid", "fillmode": "preserve-aspect-fit"}, 0, [5 / 3, 0, 25 / 3, 10]),
    ],
)
def test_a_large_tile_hangs_from_the_bottom_left_of_its_cell(load, tileset, flips, expected):
    tilesets = [SHEET | {"tilewidth": 20, "tileheight": 30} | tileset]
    assert extents(load(tiles([[1 | flips]]), tilesets=tilesets))[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("shape", "first"),
    [
        (rectangle(1, 2, 4, 4, ellipse=True), [1, 2, 5, 6]),
        ({"polyline": [{"x": 1, "y": 2}, {"x": 5, "y": 7}]}, [1, 2, 5, 7]),
        ({"polygon": [{"x": 1, "y": 2}, {"x": 5, "y": 7}, {"x": 0, "y": 7}]}, [0, 2, 5, 7]),
    ],
)
def test_every_cell_of_a_tile_gets_its_shape(load, shape, first):
    level = load(tiles([[1, 0, 0], [0, 0, 1]]), tilesets=sheet_with(shape))
    assert extents(level) == [first, np.add(first, [20, 10, 20, 10]).tolist()]


def test_tiles_whose_shape_fills_the_cell_merge(load):
    level = load(tiles([[1, 1 | FLIP_X, 1]] * 2, name="a"), tilesets=sheet_with(rectangle()))
    assert extents(level) == [[0, 0, 30, 20]]


@pytest.mark.parametrize(
    ("alignment", "expected"),
    [
        ("unspecified", [100, 10, 120, 50]),
        ("topleft", [100, 50, 120, 90]),
        ("center", [90, 30, 110, 70]),
        ("bottom", [90, 10, 110, 50]),
        ("right", [80, 30, 100, 70]),
    ],
)
def test_a_tile_object_hangs_from_its_tilesets_alignment(load, alignment, expected):
    tilesets = [SHEET | {"objectalignment": alignment}]
    assert extents(load(things(rectangle(100, 50, 20, 40, gid=1)), tilesets=tilesets)) == [expected]


def test_a_tile_objects_shapes_stretch_then_flip_then_turn(load):
    crate = rectangle(100, 50, 20, 40, gid=1 | FLIP_X, rotation=90)
    level = load(things(crate), tilesets=sheet_with(CORNER))
    # Before turning it spans 12 to 18 to the right of the anchor, and 28 to 32 above it.
    assert extents(level) == [[128, 62, 132, 68]]
    assert level.objects[0].position == (120, 60)


def test_a_tile_object_with_no_size_has_that_of_its_image(load):
    image = {"id": 7, "image": "a.png", "imagewidth": 30, "imageheight": 6}
    level = load(things({"gid": 8, "x": 0, "y": 6}), tilesets=[SHEET | {"tiles": [image]}])
    assert extents(level) == [[0, 0, 30, 6]]


def test_isometric_cells_are_diamonds_that_merge(load):
    level = load(tiles([[1, 1, 0], [0, 0, 0]]), **ISOMETRIC)
    (wall,) = geometries(level)
    assert wall.equals(shapely.Polygon([(40, 0), (80, 20), (60, 30), (20, 10)]))
    assert level.world.bounds == (0, 0, 100, 50)


def test_isometric_objects_are_measured_in_tile_heights_and_turn_on_the_screen(load):
    cell = rectangle(20, 0, 20, 20)
    level = load(things(cell, cell | {"rotation": 90}, cell | {"gid": 1}), **ISOMETRIC)
    assert extents(level) == [[40, 10, 80, 30], [40, -10, 60, 30], [50, -10, 70, 10]]


def test_shapes_on_a_tilesets_isometric_grid_lie_at_the_foot_of_the_image(load):
    grid = {"orientation": "isometric", "width": 40, "height": 20}
    tilesets = sheet_with(rectangle(0, 0, 10, 10), tilewidth=40, tileheight=60, grid=grid)
    assert extents(load(tiles([[1]]), tilesets=tilesets, **ISOMETRIC)) == [[30, 0, 50, 10]]


def test_an_oblique_map_shears_cells_and_shapes_but_not_images(load):
    """As Tiled's ObliqueRenderer does, which takes (x, y) here to (x + 0.4y, y − 0.2x)."""
    layers = tiles([[0, 0, 1], [0, 2, 0]]), things(rectangle(10, 10), rectangle(10, 20, gid=2))
    tilesets = sheet_with(rectangle(width=2, height=3))
    level = load(*layers, orientation="oblique", skewx=4, skewy=-2, tilesets=tilesets)
    cell, post, square, sprite = geometries(level)
    assert cell.equals(shapely.Polygon([(14, 8), (24, 6), (28, 16), (18, 18)]))
    assert square.hausdorff_distance(cell) < 1e-9
    assert post.bounds == (24, -4, 26, -1)  # The image's bottom left is its cell's, (24, 6).
    assert sprite.bounds == pytest.approx((18, 8, 28, 18))
    assert level.world.bounds == (0, -6, 38, 20)


@pytest.mark.parametrize("grid", [{}, ISOMETRIC])
@pytest.mark.parametrize("rotation", [0, 30, 180])
def test_rectangles_that_are_alike_land_where_each_would_alone(load, grid, rotation):
    rows = np.random.default_rng(0).uniform(-20, 60, (30, 4)).tolist()
    boxes = [rectangle(*row, rotation=rotation) for row in rows]
    together = load(things(*boxes, offsetx=7), scale=0.3, **grid)
    alone = load(*(things(box, offsetx=7) for box in boxes), scale=0.3, **grid)
    assert together.world.__geo_interface__ == alone.world.__geo_interface__
    assert [(one.position, one.size, one.obstacles) for one in together.objects] == [
        (one.position, one.size, one.obstacles) for one in alone.objects
    ]


@pytest.mark.parametrize("fault", [{"x": True}, {"y": [1]}, {"width": "nan"}, {"x": 2e9}])
def test_a_fault_in_a_rectangle_is_found_though_it_is_like_the_last(load, fault):
    with pytest.raises(ValueError, match=f"object 2: '{next(iter(fault))}' must be a number"):
        load(things(rectangle(), rectangle() | fault))
