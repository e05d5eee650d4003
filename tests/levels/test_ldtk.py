"""LDtk projects. Field names and meanings are those of LDtk's JSON schema, version 1.5.3."""

import json

import numpy as np
import pytest
from level_files import extents, summary

import enfilade as ef
from enfilade._levels import limits

VALUES = [
    {"value": 3, "identifier": "water", "groupUid": 9},
    {"value": 1, "identifier": "wall", "groupUid": 0},
    {"value": 2, "identifier": None, "groupUid": 9},
]
DEFINITIONS = {
    "layers": [
        {
            "uid": 1,
            "intGridValues": VALUES,
            "intGridValuesGroups": [{"uid": 9, "identifier": "wet"}],
        }
    ],
    "tilesets": [
        {"uid": 5, "identifier": "Art", "enumTags": [{"enumValueId": "Rock", "tileIds": [0]}]}
    ],
    "entities": [{"identifier": "Boss", "tags": []}],
}


def layer(name, kind, **fields):
    grid = {"__cWid": 3, "__cHei": 2, "__gridSize": 16, "layerDefUid": 1}
    return {"__identifier": name, "__type": kind} | grid | fields


def int_grid(*values, name="Ground", **fields):
    return layer(name, "IntGrid", intGridCsv=[*values, *[0] * (6 - len(values))], **fields)


def entity(name="Guard", **fields):
    return {"__identifier": name, "px": [16, 32], "width": 8, "height": 4} | fields


def entities(*instances, **fields):
    return layer("Things", "Entities", entityInstances=instances, **fields)


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value}


def level(*layers, name="Start", **fields):
    place = {"identifier": name, "worldX": 512, "worldY": 256, "pxWid": 48, "pxHei": 32}
    return place | {"layerInstances": layers} | fields


def project(*levels, **fields):
    return json.dumps({"jsonVersion": "1.5.3", "defs": DEFINITIONS, "levels": levels} | fields)


@pytest.fixture
def load(load_text):
    return lambda *layers, **options: load_text(project(level(*layers)), "game.ldtk", **options)


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        (None, [0]),
        ({"ground": 7}, [0, 1, 2, 3]),
        ({"Water": 4}, [2]),
        ({"wet": 4}, [1, 2]),
        ({"Ground:2": 4}, [1]),
        ({"Ground:1": 4, "Ground:8": 4}, [0, 3]),  # The project no longer defines 8.
        ({"Ground": 7, "wet": 0}, [0, 3]),
    ],
)
def test_int_grid_cells_block_by_layer_name_group_or_number(load, blocks, expected):
    world = load(int_grid(1, 2, 3, 8), blocks=blocks).world
    centers = [(x, y) for y in (8, 24) for x in (8, 24, 40)]
    assert np.flatnonzero(world.contains(centers)).tolist() == expected


def test_cells_merge_and_move_with_their_layer_in_the_levels_own_pixels(load):
    loaded = load(int_grid(0, 1, 1, __pxTotalOffsetX=3, __pxTotalOffsetY=-2), scale=2)
    assert extents(loaded) == [[38, -4, 102, 28]]
    assert (loaded.world.bounds, loaded.world.y_down) == ((0, 0, 96, 64), True)


@pytest.mark.parametrize(("kind", "key"), [("Tiles", "gridTiles"), ("AutoLayer", "autoLayerTiles")])
def test_tiles_block_by_their_tags_though_stacked_or_off_the_grid(load, kind, key):
    placed = [(16, 0, 4), (16, 0, 0), (0, 16, 4), (35, 17, 0), (-16, 0, 0)]
    art = layer("Art", kind, __tilesetDefUid=5) | {key: [{"px": p, "t": t} for *p, t in placed]}
    rocks = [[16, 0, 32, 16], [35, 17, 51, 33], [-16, 0, 0, 16]]
    assert extents(load(art, blocks={"rock": 7})) == rocks
    assert extents(load(art, blocks={"Art:4": 7})) == [[16, 0, 32, 16], [0, 16, 16, 32]]


@pytest.mark.parametrize(
    ("size", "pivot", "flips", "expected"),
    [
        (32, (0, 0), 0, [16, 16, 48, 48]),
        (32, (0.5, 1), 0, [8, 0, 40, 32]),
        (32, (0, 0), 1, [0, 16, 32, 48]),
        (32, (0, 0), 2, [16, 0, 48, 32]),
        (8, (0, 0), 0, [16, 16, 24, 24]),
        (16, (0.5, 1), 3, [16, 16, 32, 32]),
    ],
)
def test_a_tile_has_its_tilesets_size_and_its_layers_pivot(load_text, size, pivot, flips, expected):
    definitions = {
        "layers": [{"uid": 1, "tilePivotX": pivot[0], "tilePivotY": pivot[1]}],
        "tilesets": [{"uid": 5, "identifier": "Art", "tileGridSize": size}],
    }
    tile = {"px": [16, 16], "t": 0, "f": flips}
    walls = layer("Walls", "Tiles", __tilesetDefUid=5, gridTiles=[tile])
    assert extents(load_text(project(level(walls), defs=definitions), "a.ldtk")) == [expected]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Sight", "Shots"], ef.Blocks.SIGHT | ef.Blocks.SHOTS),
        (["Movement", None], ef.Blocks.MOVEMENT),
        ([], ef.Blocks.ALL),  # The field was left blank, so the name decides.
    ],
)
def test_an_array_of_an_enum_says_what_an_entity_blocks(load, words, expected):
    wall = entity("Wall", fieldInstances=[field("Blocks", "Array<LocalEnum.Stops>", words)])
    (shapes,) = load(entities(wall)).world.obstacles
    assert shapes.blocks.tolist() == [expected]


def test_an_entity_hangs_from_its_pivot_and_keeps_its_fields(load):
    elsewhere = {"entityIid": "z", "levelIid": "other"}
    fields = [
        field("beat", "Array<Point>", [{"cx": 0, "cy": 0}, {"cx": 2, "cy": 1}]),
        field("home", "Point", None),
        field("keys", "Array<EntityRef>", [{"entityIid": "b"}, elsewhere]),
        field("Rank", "LocalEnum.Rank", "Major"),
    ]
    guard = entity(__pivot=[0.5, 1], __tags=["enemy"], fieldInstances=fields)
    gate = entity("Gate", iid="b", fieldInstances=[field("solid", "Bool", True)])
    loaded = load(entities(guard, gate, __pxTotalOffsetX=100), scale=2)
    traits = {"beat": [(216, 16), (280, 48)], "home": None, "keys": [2, elsewhere], "Rank": "Major"}
    assert loaded.objects[0] == ef.LevelObject(1, "Guard", "Guard", "Things", (232, 60), traits)
    assert loaded.objects[0].size == (16, 8)
    assert summary(loaded)[1] == {"Guard": [[232, 60]], "enemy": [[232, 60]]}
    assert (extents(loaded), loaded.find_object(0).name) == ([[232, 64, 248, 72]], "Gate")
    assert loaded.region("rank=major").contains((232, 60))
    assert len(loaded.region("Boss")) == 0


def test_guesses_about_an_int_grid_are_warned_of(load):
    with pytest.warns(UserWarning, match="IntGrid layers 'Ground' were left out.*'Ground': 'all'"):
        load(int_grid(2), entities(entity("Wall")))
    with pytest.warns(UserWarning, match="IntGrid values 'water' block only"):
        load(int_grid(1, 3, name="Collisions"))


def test_a_level_is_chosen_by_name_or_index(load_text):
    text = project(level(int_grid(1)), level(int_grid(0, 1), name="Cave"))
    for choice in ("Cave", " cave", 1, -1, np.int64(1)):
        assert extents(load_text(text, "a.json", level=choice)) == [[16, 0, 32, 16]]
    for choice, fault in [
        (None, "are 2 levels"),
        ("Mine", "is no level 'Mine'"),
        (2, "is no level 2"),
    ]:
        with pytest.raises(ValueError, match=f"a.ldtk: there {fault}.*level=.*'Start', 'Cave'"):
            load_text(text, "a.ldtk", level=choice)
    with pytest.raises(TypeError, match="a name or an index"):
        load_text(text, "a.ldtk", level=1.0)


def test_levels_of_one_name_are_told_apart_by_their_worlds(load_text):
    first, second = level(int_grid(1)), level(int_grid(0, 1))
    worlds = [{"identifier": "A", "levels": [first]}, {"identifier": "B", "levels": [second]}]
    assert extents(load_text(project(worlds=worlds), "a.ldtk", level="b/start"))[0][0] == 16
    with pytest.raises(ValueError, match=r"2 levels.*'A/Start', 'B/Start'"):
        load_text(project(worlds=worlds), "a.ldtk", level="Start")


def test_only_the_chosen_levels_own_file_is_read(load_text, tmp_path):
    (tmp_path / "a").mkdir()
    text = "\ufeff" + json.dumps(level(int_grid(1)), indent=1).replace("\n", "\r\n")
    (tmp_path / "a/Start.ldtkl").write_bytes(text.encode())
    stubs = [
        level(name=n, layerInstances=None, externalRelPath=f"a/{n}.ldtkl")
        for n in ("Start", "Lost")
    ]
    assert extents(load_text(project(*stubs), "a.ldtk", level=0)) == [[0, 0, 16, 16]]
    with pytest.raises(FileNotFoundError, match=r"'Lost': file 'a/Lost\.ldtkl': there is no"):
        load_text(project(*stubs), "a.ldtk", level=1)
    with pytest.raises(ValueError, match=r"Load the \.ldtk file, with level='Start'"):
        ef.load_level(tmp_path / "a/Start.ldtkl")


@pytest.mark.parametrize(
    ("damaged", "message"),
    [
        (int_grid(__cHei=3), "there are 6 cells, but 3 × 3 needs 9"),
        (int_grid(0, -1), "value 2 of the data is no tile number"),
        (int_grid(2**31), "the IntGrid has a value above the limit"),
        (int_grid(__gridSize=0), "'__gridSize' must be a number from 1"),
        (int_grid(__cWid=5000, __cHei=5000), "more cells in one layer than the limit"),
        (int_grid(__pxTotalOffsetX="left"), "'__pxTotalOffsetX' must be a number"),
        (layer("a", "IntGrid", intGrid=[]), "it has the IntGrid format of LDtk before 0.8"),
        (layer("a", "Sky"), "'__type' must be intgrid or"),
        (layer("a", "Tiles", gridTiles=[{"px": [0], "t": 1}]), "tile 1: 'px' must be two numbers"),
        (entities(entity(px=[1e9, 0])), "entity 1: .*beyond ±1e9"),
        (entities(entity(__tags="enemy")), "entity 1: '__tags' must be a list"),
        (entities(entity(fieldInstances=[field("p", "Point", 3)])), "entity 1: field 'p': 3 is no"),
    ],
)
def test_a_damaged_layer_is_named(load, damaged, message):
    with pytest.raises(ValueError, match=rf"game.ldtk: level 'Start': layer '\w+': {message}"):
        load(damaged)


@pytest.mark.parametrize(
    "what", ["characters", "elements", "cells", "different tiles", "obstacles"]
)
def test_the_totals_hold(load, monkeypatch, what):
    monkeypatch.setitem(limits.TOTALS, what, 0)
    with pytest.raises(ValueError, match=f"game.ldtk: .*more {what} than the limit of 0"):
        load(int_grid(1))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_one_wrong_value_loads_or_is_a_value_error(load_text):
    fields = [
        field("p", "Array<Point>", [{"cx": 0, "cy": 0}]),
        field("r", "EntityRef", {"entityIid": "a"}),
    ]
    art = layer("Walls", "Tiles", __tilesetDefUid=5, gridTiles=[{"px": [0, 0], "t": 0}])
    text = project(level(int_grid(1), art, entities(entity(fieldInstances=fields))))
    refusals = []
    for *parents, key in list(places(json.loads(text)))[1:]:
        for wrong in (None, "x", 0, -1, 10**400, float("nan"), [[]], {}):
            holder = document = json.loads(text)
            for parent in parents:
                holder = holder[parent]
            holder[key] = wrong
            try:
                load_text(json.dumps(document), "a.ldtk")
            except ValueError as error:
                refusals.append(str(error))
    assert len(refusals) > 400
    assert all("a.ldtk: " in message for message in refusals)


@pytest.mark.parametrize(("index", "name"), [(0, "Desert"), (0, "Sand_Traps"), (1, "Forest")])
def test_a_real_games_cells_are_under_the_tiles_that_ldtk_painted_on_them(real_levels, index, name):
    file = real_levels / "ldtk/escort-mission/maps.ldtk"
    layers = json.loads(file.read_text())["levels"][index]["layerInstances"]
    painted = next(layer["autoLayerTiles"] for layer in layers if layer["__identifier"] == name)
    corners = np.mgrid[:3200:32, :3200:32].reshape(2, -1).T
    solid = ef.load_level(file, level=index, blocks={name: "all"}).world.contains(corners + 16)
    assert set(map(tuple, corners[solid].tolist())) == {tuple(tile["px"]) for tile in painted}
