"""A whole level: what blocks, its markers, its objects and its repr."""

import dataclasses
import json
import pickle

import numpy as np
import pytest
from level_files import (
    MAPS,
    SHEET,
    extents,
    group,
    properties,
    rectangle,
    sheet_with,
    summary,
    things,
    tiles,
    xml_map,
)

import enfilade as ef
from enfilade import Blocks
from enfilade._levels.rules import parse_blocks

OUTPOST_EXTENTS = [
    [34, 84, 42, 94],  # A post, and its mirror image.
    [182, 116, 190, 126],
    [82, 60, 90, 100],  # The door.
    [110, 90, 130, 110],  # The tree.
    [140, 80, 170, 80],  # The fence.
    [170, 80, 170, 90],
    [10, 100, 30, 120],  # The triangle.
]


@pytest.fixture(params=["outpost.tmx", "outpost.tmj"])
def outpost(request):
    return MAPS / request.param


@pytest.mark.parametrize("scale", [1, 0.25])
def test_obstacles_bounds_markers_and_objects_scale_alike(outpost, scale):
    level = ef.load_level(outpost, scale=scale)
    assert extents(level) == (np.array(OUTPOST_EXTENTS) * scale).tolist()
    assert level.world.blocks.tolist() == [7, 7, 7, 7, 4, 4, 7]
    assert level.world.bounds == (0, 0, 192 * scale, 128 * scale)
    assert level.objects[0].position == (86 * scale, 80 * scale)
    assert {name: (points / scale).tolist() for name, points in level.markers.items()} == {
        "red": [[16, 48]],
        "blue": [[180, 20]],
        "spawn": [[16, 48], [180, 20]],
        "supplies": [[104, 24]],
        "Crate": [[104, 24]],
    }


def test_the_repr_says_what_each_layer_gave(outpost):
    assert repr(ef.load_level(outpost)).splitlines()[1:4] == [
        "  layer 'Ground': 2 boxes (all)",
        "  layer 'Collisions': 1 box (all), 1 circle (all), 2 walls (movement), 1 polygon (all)",
        "  layer 'Things': 3 markers",
    ]


def test_a_hit_is_traced_to_the_door_which_can_then_open(outpost):
    level = ef.load_level(outpost)
    hits = level.world.raycast((60, 90), [(100, 90), (0, 90), (60, 0)], against=Blocks.SHOTS)
    door, post, miss = map(level.find_object, hits.obstacle)
    traits = {"health": 50, "locked": True}
    assert door == ef.LevelObject(1, "door", "", "Collisions", (86, 80), traits, range(2, 3))
    assert (post, miss) == (None, None)
    assert level.world.with_blocks(door.obstacles, Blocks.NONE).line_of_sight((60, 90), (100, 90))
    assert level.find_object(4) is level.find_object(5) is level.objects[2]


def test_finding_an_object_looks_through_the_objects_only_once():
    looks = []

    class Watched(ef.LevelObject):
        def __getattribute__(self, name):
            looks.append(name)
            return super().__getattribute__(name)

    posts = tuple(Watched(i, "post", "", "", (0, 0), obstacles=range(i, i + 2)) for i in range(50))
    level = ef.Level(ef.World(), {}, posts)
    assert [level.find_object(i).id for i in range(51)] == [0, *range(50)]
    assert looks.count("obstacles") == 50


def test_an_object_that_is_added_to_a_callers_list_is_found():
    level = ef.Level(ef.World(), {}, [])
    assert level.find_object(0) is None
    level.objects.append(ef.LevelObject(1, "door", "", "", (0, 0), obstacles=range(1)))
    assert level.find_object(0).name == "door"


def test_an_object_inherits_from_its_template_and_its_tile(outpost):
    traits = {"weight": 2.5, "loot": "fuel", "rounds": 12}
    expected = ef.LevelObject(7, "supplies", "Crate", "Things", (104, 24), traits)
    assert ef.load_level(outpost).objects[6] == expected


def test_an_objects_own_tile_and_shape_replace_its_templates(load, tmp_path):
    (tmp_path / "a.tx").write_text('<template><object width="4" height="2" gid="99"/></template>')
    (tmp_path / "b.tj").write_text(json.dumps({"object": {"polygon": [{"x": 0, "y": 0}] * 3}}))
    line = [{"x": 0, "y": 0}, {"x": 5, "y": 6}]
    layer = things({"template": "a.tx", "gid": 1}, {"template": "b.tj", "polyline": line})
    assert extents(load(layer)) == [[0, -2, 4, 0], [0, 0, 5, 6]]


def test_a_level_is_frozen_and_pickles(outpost):
    level = ef.load_level(outpost)
    assert summary(pickle.loads(pickle.dumps(level))) == summary(level)
    with pytest.raises(dataclasses.FrozenInstanceError):
        level.world = ef.World()


def test_a_level_draws_itself(outpost):
    assert ef.load_level(outpost)._repr_png_().startswith(b"\x89PNG")


def test_files_with_a_bom_crlf_and_blank_lines_load_the_same(outpost, maps):
    for file in maps.rglob("*.t*"):
        file.write_bytes(("\ufeff\n" + file.read_text()).replace("\n", "\r\n").encode())
    assert summary(ef.load_level(maps / outpost.name)) == summary(ef.load_level(outpost))


def test_either_syntax_of_map_takes_parts_in_the_other(maps):
    for name, ours, theirs in [("outpost.tmx", "x", "j"), ("outpost.tmj", "j", "x")]:
        text = (maps / name).read_text().replace(f'.ts{ours}"', f'.ts{theirs}"')
        (maps / name).write_text(text.replace(f'.t{ours}"', f'.t{theirs}"'))
        assert summary(ef.load_level(maps / name)) == summary(ef.load_level(MAPS / name))


def test_with_blocks_what_matches_nothing_blocks_nothing(outpost):
    level = ef.load_level(outpost, blocks={"ROCK": Blocks.ALL, "water": "movement", "crate": 2})
    assert extents(level) == [[0, 0, 96, 32], [128, 32, 160, 64], [96, 16, 112, 32]]
    assert level.world.blocks.tolist() == [7, 4, 2]
    assert "door" in level.markers
    assert "supplies" not in level.markers


def test_the_innermost_match_wins(load):
    objects = things(
        rectangle(name="a", type="b"), rectangle(type="b"), rectangle(), rectangle(name="gap")
    )
    layers = group(objects, things(rectangle(), name="other"))
    level = load(layers, blocks={"a": 1, "b": 2, "walls": 3, "group": 4, "gap": Blocks.NONE})
    assert level.world.blocks.tolist() == [1, 2, 3, 4]
    assert list(level.markers) == ["gap"]


def test_a_collision_shapes_match_beats_its_tiles_which_beats_the_layers(load):
    tilesets = sheet_with(
        rectangle(width=2, name="trunk"), rectangle(width=5), tile={"type": "oak"}
    )
    level = load(tiles([[1, 2]]), tilesets=tilesets, blocks={"trunk": 1, "oak": 2, "walls": 4})
    flags = dict(zip([right for _, _, right, _ in extents(level)], level.world.blocks, strict=True))
    assert flags == {2: 1, 5: 2, 20: 4}


def test_a_key_that_matches_nothing_lists_what_the_file_has(outpost):
    message = r"outpost.*nothing matches 'wal'.*layers 'Ground'.*'Rock'.*objects 'door', 'tree'"
    with pytest.raises(ValueError, match=message):
        ef.load_level(outpost, blocks={"wal": Blocks.ALL, "door": Blocks.ALL})


def test_a_key_may_name_a_tile_that_this_map_does_not_use(outpost):
    assert len(ef.load_level(outpost, blocks={"lava": 4, "door": 7}).world) == 1


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        *(({"name": name}, [7]) for name in ["Collision", "WALLS 2", "collision_layer", "Solid"]),
        *(({"name": name}, []) for name in ["wallpaper", "wall shadows", "no collision"]),
        ({"name": "a", "class": "Obstacles"}, [7]),
        ({"name": "a", "properties": properties(collides=True)}, [7]),
        ({"name": "a", "properties": properties(Blocks="Sight, Movement")}, [5]),
        ({"name": "a", "properties": properties(blocks="shots")}, [2]),
        ({"name": "walls", "properties": properties(solid=False)}, []),
        ({"name": "walls", "properties": properties(blocks="")}, [7]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*nothing in this level blocks")
def test_by_default_properties_and_telling_names_decide(load, layer, expected):
    assert load(tiles([[1]], **layer)).world.blocks.tolist() == expected


def test_a_layers_property_says_what_its_tiles_shapes_stop(load):
    layer = tiles([[1]], properties=properties(blocks="shots"))
    assert load(layer, tilesets=sheet_with(rectangle(width=2))).world.blocks.tolist() == [2]


@pytest.mark.filterwarnings("error")
def test_a_collision_layer_that_leaves_no_doubt_gives_no_warning(load):
    wall, rock = rectangle(name="wall"), rectangle(name="rock")
    stated = rock | {"properties": properties(solid=True)}
    for pair in [(rock, rectangle(name="tree")), (wall, rectangle()), (wall, stated)]:
        assert len(load(things(*pair)).world) == 2
    assert len(load(things(wall, rock), blocks={"walls": "all"}).world) == 2


def test_points_and_text_are_markers_even_in_a_solid_layer(load):
    sign = rectangle(name="sign", text={"text": "Halt"})
    level = load(things(rectangle(), {"name": "wall", "x": 3, "y": 4}, sign))
    assert len(level.world) == 1
    assert summary(level)[1] == {"wall": [[3, 4]], "sign": [[5, 5]]}


def test_an_empty_world_warns_unless_it_was_asked_for(load):
    with pytest.warns(UserWarning, match="nothing in this level blocks.*layers 'grass'"):
        load(tiles([[1]], name="grass"))
    with pytest.warns(UserWarning, match="nothing in this level blocks"):
        load(tiles([[0]]), blocks={"walls": Blocks.ALL})
    assert len(load(tiles([[1]]), blocks={}).world) == 0


def test_json_from_before_tiled_1_2_keeps_its_properties(load):
    tileset = SHEET | {
        "tiles": {"0": {"type": "wall"}},
        "tileproperties": {"1": {"blocks": "movement"}},
    }
    assert load(tiles([[1, 2, 3]], name="a"), tilesets=[tileset]).world.blocks.tolist() == [7, 4]


def test_properties_in_xml_become_python_values(load_text):
    body = """<objectgroup name="walls"><object width="1" height="1"><properties>
    <property name="note">two\nlines</property>
    <property name="target" type="object" value="9007199254740993"/>
    <property name="gun" type="class"><properties>
     <property name="range" type="float" value="1.5"/></properties></property>
    <property name="rota" type="list"><item type="bool" value="false"/><item value="b"/></property>
    </properties></object></objectgroup>"""
    old_doctype = '<!DOCTYPE map SYSTEM "map.dtd">'
    assert load_text(old_doctype + xml_map(body), "a.tmx").objects[0].properties == {
        "note": "two\nlines",
        "target": 9007199254740993,
        "gun": {"range": 1.5},
        "rota": [False, "b"],
    }


def test_the_command_lines_blocks_become_a_mapping():
    texts = ["Wall=all", "a=b = Sight+movement", "gap=none", "wall=ALL"]
    assert parse_blocks(texts) == {"wall": 7, "a=b": 5, "gap": 0}
    assert parse_blocks([]) is parse_blocks(None) is None


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["wall"], "NAME=FLAGS"),
        (["wall="], "all, none, or any of"),
        (["wall=sight+smell"], "not 'sight.smell'"),
        (["wall=all", "WALL=sight"], "twice"),
    ],
)
def test_bad_blocks_on_the_command_line_are_explained(texts, message):
    with pytest.raises(ValueError, match=message):
        parse_blocks(texts)
