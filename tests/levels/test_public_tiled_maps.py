"""Other people's maps, against their own text and against pytiled-parser."""

import json
import math
from xml.etree import ElementTree

import numpy as np
import pytest
import pytiled_parser
import shapely
from level_files import MAPS, extents, geometries
from shapely import affinity

import enfilade as ef
from enfilade import Blocks


@pytest.fixture
def tiled(real_levels):
    return real_levels / "tiled"


def cell_centers(shape, size, origin=(0, 0)):
    return (np.stack(np.indices(shape)[::-1], axis=-1) + origin + 0.5) * size


def leaves(layers):
    for layer in layers:
        yield from leaves(layer.layers) if hasattr(layer, "layers") else [layer]


@pytest.mark.filterwarnings("ignore:.*nothing in this level blocks")
def test_every_public_map_loads_with_the_size_that_tiled_draws(tiled):
    sizes = {}
    for file in tiled.rglob("*.*"):
        if file.suffix in (".tmx", ".tmj", ".json"):
            left, top, right, bottom = ef.load_level(file).world.bounds
            sizes[file.stem] = (right - left, bottom - top)
    assert len(sizes) >= 11
    assert sizes["tiled_base64_zlib_infinite"] == (1536, 1536)  # From tmxrasterizer.
    assert sizes["orthogonal-infinite"] == (1792, 1280)
    assert sizes["finite_diamond"] == (2320, 1100)


def test_the_shooters_walls_and_spawns_are_where_its_text_says(tiled):
    file = tiled / "kidscancode/level1.tmx"
    rectangles = {}
    for thing in ElementTree.parse(file).iter("object"):
        x, y, width, height = (float(thing.get(key)) for key in ("x", "y", "width", "height"))
        rectangles.setdefault(thing.get("name"), []).append([x, y, x + width, y + height])
    level = ef.load_level(file, blocks={"wall": Blocks.ALL})
    assert len(level.world) == 58
    np.testing.assert_allclose(extents(level), rectangles.pop("wall"))
    assert level.markers.keys() == rectangles.keys()
    assert ef.load_level(file).markers.keys() == level.markers.keys()
    assert level.markers["player"].tolist() == [[352, 224]]
    assert len(level.markers["zombie"]) == 30


def test_the_arenas_hidden_layer_has_full_and_half_cover(tiled):
    file = tiled / "tosios/gigantic.json"
    gids = np.reshape(json.loads(file.read_text())["layers"][4]["data"], (48, 32))
    world = ef.load_level(file, blocks={"full": Blocks.ALL, "half": Blocks.MOVEMENT}).world
    centers = cell_centers(gids.shape, 16)
    np.testing.assert_array_equal(world.contains(centers, against=Blocks.SIGHT), gids == 100)
    np.testing.assert_array_equal(world.contains(centers), np.isin(gids, [100, 101]))


@pytest.mark.parametrize(
    ("name", "key", "number", "position", "extent"),
    [
        # The template's coin is 16 square, and its outline spans (3, 1.73) to (13, 13.91).
        (
            "excalibur-tiled/orthogonal-infinite.tmj",
            "Coin",
            2,
            (60.25, 87.5),
            [55.25, 81.227, 65.25, 93.409],
        ),
        ("rs-tiled/tiled_object_capsule.tmx", "Object Layer 1", 1, (16, 32), [8, 8, 24, 56]),
        # x = 1160 + (337.828 − 331.506) × 116/110 and y = (337.828 + 331.506)/2, at its foot.
        (
            "bevy_ecs_tiled/maps/isometric/finite_diamond.tmx",
            "Object Layer 1",
            7,
            (1166.667, 158.667),
            [1084.667, 160.667, 1268.667, 286.667],
        ),
        ("sticker-knight/map/sandbox.tmx", "hero", 58, (109, 899.5), [45, 819.5, 173, 979.5]),
    ],
)
def test_an_object_is_where_arithmetic_puts_it(tiled, name, key, number, position, extent):
    level = ef.load_level(tiled / name, blocks={key: Blocks.ALL})
    (thing,) = (thing for thing in level.objects if thing.id == number)
    assert thing.position == pytest.approx(position, abs=1e-3)
    assert extents(level)[thing.obstacles[0]] == pytest.approx(extent, abs=1e-3)


def test_shifted_isometric_layers_add_their_groups_offset(tiled):
    level = ef.load_level(tiled / "flame/test_shifted.tmx", blocks={"shifted2": Blocks.ALL})
    # Cell (2, 3) has its top at (256, 160), and the offsets are (32, 16) and (−128, 0).
    assert extents(level) == [[96, 176, 224, 240]]


@pytest.mark.parametrize(
    ("name", "layer_name"),
    [
        ("rs-tiled/tiled_base64_gzip.tmx", "Tile Layer 1"),
        ("rs-tiled/tiled_base64_zlib_infinite.tmx", "Background"),
        ("rs-tiled/tiled_base64_zlib_infinite.tmx", "Ground"),
        ("tosios/gigantic.json", "decor"),
    ],
)
def test_tile_layers_agree_with_pytiled_parser(tiled, name, layer_name):
    theirs = pytiled_parser.parse_map(tiled / name)
    (layer,) = (layer for layer in theirs.layers if layer.name == layer_name)
    world = ef.load_level(tiled / name, blocks={layer_name: Blocks.SIGHT}).world
    chunks = [(chunk.coordinates, chunk.data) for chunk in layer.chunks or []]
    for origin, gids in chunks or [((0, 0), layer.data)]:
        centers = cell_centers(np.shape(gids), theirs.tile_size, origin)
        blocked = world.contains(centers, against=Blocks.SIGHT)
        np.testing.assert_array_equal(blocked, np.not_equal(gids, 0))


def test_the_zstd_map_is_its_gzip_twin(tiled):
    first, second = (
        ef.load_level(tiled / f"rs-tiled/tiled_base64_{name}.tmx", blocks={"Tile Layer 1": 7})
        for name in ("gzip", "zstandard")
    )
    assert extents(first) == extents(second)


def drawn_by_shapely(thing):
    (x, y), (width, height) = thing.coordinates, thing.size
    match type(thing).__name__:
        case "Polygon":
            shape = shapely.Polygon(thing.points)
        case "Polyline":
            shape = shapely.LineString(thing.points)
        case "Ellipse":
            disc = shapely.Point(1, 1).buffer(1, quad_segs=64)
            shape = affinity.scale(disc, width / 2, height / 2, origin=(0, 0))
        case "Tile":
            shape = shapely.box(0, -height, width, 0)
        case _:
            shape = shapely.box(0, 0, width, height)
    return affinity.translate(affinity.rotate(shape, thing.rotation, origin=(0, 0)), x, y)


@pytest.mark.parametrize(
    ("name", "layer_name", "numbers"),
    [
        ("rs-tiled/tiled_base64_gzip.tmx", "Object group", None),
        ("bevy_ecs_tiled/maps/orthogonal/group_layers.tmx", "Collisions", {3, 5, 6, 8, 34}),
        *(("sticker-knight/map/sandbox.tmx", name, None) for name in ["ground", "shading", "game"]),
    ],
)
def test_objects_agree_with_pytiled_parser_and_shapely(tiled, name, layer_name, numbers):
    layers = leaves(pytiled_parser.parse_map(tiled / name).layers)
    (layer,) = (layer for layer in layers if layer.name == layer_name)
    level = ef.load_level(tiled / name, blocks={layer_name: Blocks.ALL})
    shapes, ours = geometries(level), {thing.id: thing for thing in level.objects}
    for thing in layer.tiled_objects:
        if numbers is None or thing.id in numbers:  # The others' collision shapes are smaller.
            loaded = shapely.GeometryCollection([shapes[i] for i in ours[thing.id].obstacles])
            allowed = 0.0013 * math.hypot(*thing.size) if "Ellipse" in repr(thing) else 1e-9
            assert loaded.hausdorff_distance(drawn_by_shapely(thing)) < allowed


def test_the_sample_map_is_one_that_pytiled_parser_reads_alike():
    layers = leaves(pytiled_parser.parse_map(MAPS / "outpost.tmx").layers)
    theirs = [
        (thing.id, thing.name, layer.name)
        for layer in layers
        for thing in getattr(layer, "tiled_objects", [])
    ]
    assert [(t.id, t.name, t.layer) for t in ef.load_level(MAPS / "outpost.tmx").objects] == theirs
