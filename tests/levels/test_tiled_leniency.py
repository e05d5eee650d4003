"""Maps that are stale, edited by hand or lean on a project, and that Tiled still opens."""

import json
import pickle
import re

import pytest
from level_files import (
    MAPS,
    SHEET,
    extents,
    json_map,
    properties,
    rectangle,
    sheet_with,
    summary,
    things,
    tiles,
)

import enfilade as ef

CRATE = {"name": "Crate", "type": "class", "members": properties(solid=True, health=5)}


def test_tags_attributes_and_keys_may_be_in_any_letter_case(maps):
    for file in maps.rglob("*.t*"):
        names = r"(?<=<)/?\w+|\w+(?==\")" if file.suffix.endswith("x") else r'(?<=")\w+(?=" *:)'
        header, body = re.fullmatch(r"(<\?xml.*?>)?(.*)", file.read_text(), re.DOTALL).groups("")
        file.write_text(header + re.sub(names, lambda match: match[0].title(), body))
    for name in ("outpost.tmx", "outpost.tmj"):
        assert summary(ef.load_level(maps / name)) == summary(ef.load_level(MAPS / name))


def test_a_repeated_key_is_warned_of(load_text):
    text = json_map(things(rectangle())).replace('"layers"', '"layers": [], "layers"')
    with pytest.warns(UserWarning, match="'layers' appears twice in one object of level.tmj"):
        assert len(load_text(text).world) == 1


@pytest.mark.parametrize("kind", [{}, {"ellipse": True}, {"capsule": True}, {"gid": 1}])
def test_a_negative_size_reaches_left_and_up(load, kind):
    tilesets = [SHEET | {"objectalignment": "topleft"}]
    level = load(things(rectangle(80, 40, -30, -20, **kind)), tilesets=tilesets)
    assert extents(level) == [[50, 20, 80, 40]]


def test_a_sheet_has_the_tiles_that_fit_its_image(load):
    image = {"tilecount": 1, "imagewidth": 36, "imageheight": 24, "margin": 1, "spacing": 2}
    assert len(load(tiles([[6]]), tilesets=[SHEET | image]).world) == 1
    with pytest.raises(ValueError, match="tile 7 is in no tileset"):
        load(tiles([[7]]), tilesets=[SHEET | image])


def test_x_and_y_move_a_tile_layer_by_cells_and_an_object_layer_not_at_all(load):
    level = load(tiles([[1]], x=2, y=1), things(rectangle(), x=2, y=1))
    assert extents(level) == [[20, 10, 30, 20], [0, 0, 10, 10]]


def test_a_stale_tile_matters_only_where_it_might_block(load):
    scenery = tiles([[0, 99]], name="flowers"), things(rectangle(gid=99), name="props")
    assert len(load(tiles([[1]]), *scenery).world) == 1
    with pytest.raises(ValueError, match="layer 'props': object 1: tile 99 is in no tileset"):
        load(*scenery, blocks={"props": "all"})
    with pytest.warns(UserWarning, match="layer 'trees' has obstacles, and its tile 99 is in no"):
        load(tiles([[1, 99]], name="trees"), tilesets=sheet_with(rectangle()))


def test_a_list_within_a_class_has_plain_values(load):
    ids = [{"type": "int", "value": 1}, {"type": "list", "value": [{"value": "b"}]}]
    member = {"name": "p", "type": "class", "value": {"Inner": {"ids": ids}}}
    (thing,) = load(things(rectangle(properties=[member]))).objects
    assert thing.properties == {"p": {"Inner": {"ids": [1, ["b"]]}}}


def test_the_group_of_a_tiles_shapes_says_what_they_stop_unless_they_do(load):
    shapes = rectangle(width=2), rectangle(width=3, properties=properties(solid=True))
    tile = {"objectgroup": things(*shapes, properties=properties(blocks="movement"))}
    assert load(tiles([[1]]), tilesets=sheet_with(tile=tile)).world.blocks.tolist() == [4, 7]


def test_blank_fields_stand_for_the_templates(load, tmp_path):
    template = '<template><object name="wall" type="K" width="20" height="5"/></template>'
    (tmp_path / "a.tx").write_text(template)
    (thing,) = load(things({"template": "a.tx", "name": "", "class": "", "width": 3})).objects
    assert (thing.name, thing.class_, thing.size) == ("wall", "K", (20, 5))


def test_objects_tiles_and_layers_take_their_classes_defaults(load, tmp_path):
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": [CRATE]}))
    broken = rectangle(type="Crate", properties=properties(solid=False))
    level = load(
        things(rectangle(type="Crate"), broken, name="a"),
        tiles([[2, 1]], name="b"),
        tiles([[0, 0, 2]], name="c") | {"class": "Crate"},
        tilesets=sheet_with(tile={"type": "Crate"}),
    )
    assert [left for left, *_ in extents(level)] == [0, 10, 20]
    assert level.objects[1].properties == {"solid": False, "health": 5}


def test_a_project_above_the_map_counts_if_it_lists_the_maps_folder(load_text, tmp_path):
    (tmp_path / "maps").mkdir()
    text, project = (
        json_map(things(rectangle(type="Crate"), name="a")),
        tmp_path / "a.tiled-project",
    )
    project.write_text(json.dumps({"folders": ["."], "propertyTypes": [CRATE]}))
    assert len(load_text(text, "maps/a.tmj").world) == 1
    project.write_text(json.dumps({"folders": ["art"], "propertyTypes": [CRATE]}))
    with pytest.warns(UserWarning, match="nothing .* blocks.*Resolve object types and properties"):
        load_text(text, "maps/a.tmj")


@pytest.mark.parametrize(("other", "cause"), [("{", "broken"), ("{}", "its projects differ")])
def test_a_project_that_cannot_be_used_is_only_warned_of(load, tmp_path, other, cause):
    (tmp_path / "a.tiled-project").write_text(json.dumps({"propertyTypes": [CRATE]}))
    (tmp_path / "b.tiled-project").write_text(other)
    with pytest.warns(UserWarning, match=f"{cause}.*Resolve object types and properties"):
        assert len(load(things(rectangle(type="Crate"))).world) == 1


def test_an_objects_own_class_replaces_its_tiles(load, tmp_path):
    prop = {"name": "Prop", "type": "class", "members": properties(solid=False, weight=1)}
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": [CRATE, prop]}))
    layer = things(rectangle(gid=1, type="Prop"), rectangle(gid=1), name="a")
    tile = {"type": "Crate", "properties": properties(weight=2)}
    own, inherited = load(layer, tilesets=sheet_with(tile=tile)).objects
    assert (own.properties, len(own.obstacles)) == ({"solid": False, "weight": 2}, 0)
    assert inherited.properties == {"solid": True, "health": 5, "weight": 2}
    assert len(inherited.obstacles) == 1


@pytest.mark.parametrize(
    ("are_flags", "number", "expected"), [(False, 0, 4), (False, 2, 1), (True, 3, 6), (True, 4, 1)]
)
def test_an_enum_saved_as_a_number_means_its_values(load, tmp_path, are_flags, number, expected):
    stops = {"type": "enum", "name": "Stops", "values": ["Movement", "Shots", "Sight"]}
    value = {"name": "blocks", "type": "int", "propertytype": "Stops", "value": number}
    types = [CRATE | {"members": [value]}, stops | {"valuesAsFlags": are_flags}]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    layers = things(rectangle(properties=[value]), rectangle(type="Crate")), tiles([[1]])
    level = load(*layers, tilesets=sheet_with(tile={"properties": [value]}))
    assert level.world.blocks.tolist() == [expected] * 3
    assert pickle.loads(pickle.dumps(level)).objects[0].properties == {"blocks": number}
    assert len(level.region(f"blocks={number}")) == 3


def test_an_enums_number_is_not_taken_for_flags_without_its_project(load):
    value = {"name": "blocks", "type": "int", "propertytype": "Stops", "value": 1}
    with pytest.warns(UserWarning, match="'blocks=1' do not say"):
        assert load(things(rectangle(properties=[value]))).world.blocks.tolist() == [7]


@pytest.mark.parametrize("source", [":/automap-tiles.tsx", "qrc:/automap-tiles.tsx"])
def test_the_tileset_that_is_built_into_tiled_needs_no_file(load, source):
    layers = tiles([[1]]), tiles([[0, 14]], name="rules")
    level = load(*layers, tilesets=[SHEET, {"firstgid": 10, "source": source}])
    assert extents(level) == [[0, 0, 10, 10]]
