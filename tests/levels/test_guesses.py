"""The default rules never give wrong walls in silence, and a warning's `blocks` puts them right."""

import ast
import re

import numpy as np
import pytest
from level_files import SHEET, extents, group, properties, rectangle, sheet_with, things, tiles

WALL = things(rectangle(0, 0, 10, 10))
FIRST, SECOND = [0, 0, 10, 10], [10, 0, 20, 10]


def described(*entries):
    """A sheet whose tiles, from gid 1, have these fields."""
    return [SHEET | {"tiles": [{"id": index} | entry for index, entry in enumerate(entries)]}]


def having(**values):
    return {"properties": properties(**values)}


@pytest.fixture
def corrected(load):
    """Loads a map, expects one warning, and loads it again with the `blocks` that it gives."""

    def corrected(message, *layers, **fields):
        with pytest.warns(UserWarning, match=message) as told:
            load(*layers, **fields)
        (warning,) = told
        blocks = ast.literal_eval(re.search(r"blocks=(\{.*?\})", str(warning.message))[1])
        return load(*layers, **fields | {"blocks": blocks})

    return corrected


@pytest.mark.parametrize("name", ["collision", "Collide", "isSolid", "has_collision", "collidable"])
@pytest.mark.parametrize(("yes", "no"), [(True, False), ("True", "false"), (1, 0), ("yes", "no")])
def test_a_property_that_says_collision_decides(load, name, yes, no):
    tilesets = described(having(**{name: yes}), having(**{name: no}))
    assert extents(load(tiles([[1, 2, 3]], name="ground"), tilesets=tilesets)) == [FIRST]
    assert extents(load(tiles([[3, 2]]), tilesets=tilesets)) == [FIRST]


def test_a_layers_blocks_property_still_says_what_such_a_tile_stops(load):
    layer = tiles([[1]], **having(blocks="movement"))
    assert load(layer, tilesets=described(having(collision=True))).world.blocks.tolist() == [4]


def holders(name):
    inner = tiles([[0, 1]], name="a")
    return inner | {"name": name}, things(rectangle(10), name=name), group(inner, name=name)


@pytest.mark.parametrize("name", ["PropsOnCollide", "Edge Collisions", "NPCBlockers", "impassable"])
def test_a_layer_that_is_named_for_collision_blocks(load, name):
    for layer in holders(name):
        assert extents(load(WALL, layer)) == [FIRST, SECOND]


def test_a_layer_that_may_be_only_a_picture_of_walls_is_named(corrected):
    for layer in holders("Outer Walls 2"):
        assert extents(corrected("layers 'Outer Walls 2' look", WALL, layer)) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("fields", "flags"),
    [
        ({"type": "collision-line"}, 7),
        (having(walkable=False), 4),
        (having(blocked="true"), 7),
        (having(ge_collide=True), 7),
        (having(collision="Full"), 7),
        (having(type="wall"), 7),
        (having(blocks="true"), 7),
    ],
)
def test_a_tile_or_object_that_says_it_collides_blocks(load, fields, flags):
    for level in (
        load(tiles([[2, 1, 2]], name="ground"), tilesets=described(fields)),
        load(things(rectangle(10, **fields), rectangle(20), name="props")),
    ):
        assert (extents(level), level.world.blocks.tolist()) == ([SECOND], [flags])


def test_an_unwalkable_tile_in_a_solid_layer_stops_everything(load):
    level = load(tiles([[1]]), tilesets=described(having(walkable=False)))
    assert level.world.blocks.tolist() == [7]


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"type": "StoneWall"}, "'StoneWall'"),
        (having(collideUp=True), "with 'collideUp=true'"),
        (having(collision="Top"), "with 'collision=top'"),
    ],
)
def test_a_tile_or_object_that_looks_like_a_collider_is_named(corrected, fields, key):
    ground = tiles([[2, 1, 2]], name="ground")
    level = corrected(f"tiles {key} look", WALL, ground, tilesets=described(fields))
    assert extents(level) == [FIRST, SECOND]
    props = things(rectangle(10, **fields), rectangle(20), name="props")
    assert extents(corrected(f"objects {key} look", WALL, props)) == [FIRST, SECOND]


@pytest.mark.parametrize(
    "layer",
    [
        *(
            tiles([[0, 1]], name=name)
            for name in ["wallpaper", "Wall_tops", "no collision", "NonCollidable", "behind walls"]
        ),
        tiles([[0, 1]], name="Coliseum"),
        tiles([[0, 1]], name="Camera Collisions"),
        tiles([[1, 0]], name="Stone Walls"),  # Another obstacle covers it.
        tiles([[1, 1]], name="Stone Walls"),  # The picture of a wall overhangs its collider.
        tiles([[0, 0]], name="Edge Collisions"),
        tiles([[0, 1]], name="Edge Collisions", **having(blocks="none")),
        things({"x": 15, "y": 5}, name="Edge Collisions"),
        things(rectangle(10, name="wall_torch"), name="props"),
        things(rectangle(10, **having(destroyOnCollision=True, collisionGroup=1)), name="props"),
    ],
)
def test_what_is_rightly_left_out_draws_no_warning(load, layer):
    assert extents(load(WALL, layer)) == [FIRST]


def test_a_layer_whose_tiles_bring_their_own_shapes_was_not_left_out(load):
    layer = tiles([[1, 1, 2]], name="Props Collide")
    assert len(load(layer, tilesets=sheet_with(rectangle(width=2))).world) == 2


def test_kinds_of_collider_share_a_collision_layer_without_a_warning(load):
    kinds = ["collision", "collision-line", "wall_north"]
    assert len(load(things(*(rectangle(type=kind) for kind in kinds))).world) == 3


@pytest.mark.parametrize(
    "name", ["zombie", "Player_start", "big enemy 2", "health", "door trigger"]
)
@pytest.mark.parametrize("fields", [{}, having(collision=True), having(solid=True)])
def test_actors_among_walls_are_markers(load, name, fields):
    level = load(things(rectangle(), rectangle(10, name=name), name="Obstacles", **fields))
    assert (extents(level), list(level.markers)) == ([FIRST], [name])


def test_an_unknown_name_among_walls_is_named(corrected):
    layer = things(rectangle(name="wall"), rectangle(10, name="Bob"), name="Obstacles")
    level = corrected("objects 'Bob' block only", layer)
    assert (extents(level), list(level.markers)) == ([FIRST], ["Bob"])


@pytest.mark.parametrize(
    ("sprite", "tile", "layer"),
    [
        ({"name": "player"}, {}, "a"),
        ({"type": "Enemy"}, having(collidable=True), "a"),
        ({}, {"type": "coin"}, "a"),
        ({"name": "Bob"}, {}, "NPCs"),
        ({}, {}, "Player"),
        (having(isTrigger=True), {}, "walls"),
    ],
)
def test_an_actors_hit_box_is_no_wall_unless_the_caller_says_so(load, sprite, tile, layer):
    layers = WALL, things(rectangle(10, 10, gid=1, **sprite), name=layer)
    tilesets = sheet_with(rectangle(name="collision"), tile=tile)
    assert extents(load(*layers, tilesets=tilesets)) == [FIRST]
    blocks = {layer: "all", "others": "default"}
    assert extents(load(*layers, tilesets=tilesets, blocks=blocks)) == [FIRST, SECOND]


@pytest.mark.parametrize(
    "layer",
    [
        *(things(rectangle(0, 10, gid=1, name=n), name="a") for n in ["", "oak tree", "key_block"]),
        things(rectangle(name="player bounds")),
        things(rectangle(name="enemy", **having(solid=True)), name="a"),
        things(rectangle(name="enemy"), name="a", **having(blocks="all")),
        tiles([[1]], name="Below Player"),
        tiles([[1]], name="Player"),
    ],
)
def test_scenery_and_what_is_said_to_block_is_no_actor(load, layer):
    assert extents(load(layer, tilesets=sheet_with(rectangle()))) == [FIRST]


def test_a_sprite_of_an_unknown_name_is_named(corrected):
    sprites, tilesets = (
        things(rectangle(10, 10, gid=1, name="Bob"), name="a"),
        sheet_with(rectangle()),
    )
    level = corrected("'Bob' block only because their tiles", WALL, sprites, tilesets=tilesets)
    assert extents(level) == [FIRST]


@pytest.mark.parametrize(
    "sensor",
    [{"type": "sensor"}, {"name": "attack_sensor_up"}, having(collidable=True, sensor=True)],
)
def test_a_sensor_on_a_solid_tile_is_open(load, sensor):
    tilesets = sheet_with(rectangle(), rectangle(width=30, **sensor))
    for layer in (
        tiles([[1]], **having(blocks="all")),
        things(rectangle(0, 10, gid=1, **having(solid=True))),
    ):
        assert extents(load(layer, tilesets=tilesets)) == [FIRST]


@pytest.mark.parametrize(
    "filler", [{"type": "Empty"}, having(walkable=True), having(collision=False)]
)
@pytest.mark.parametrize("fields", [{}, having(solid=True)])
def test_a_tile_that_calls_itself_open_is_open_in_a_solid_layer(load, filler, fields):
    assert extents(load(tiles([[2, 1]], **fields), tilesets=described(filler))) == [FIRST]


@pytest.mark.parametrize("mark", [having(collision=True), {"objectgroup": things(rectangle())}])
@pytest.mark.parametrize(
    "fields",
    [
        having(collision=True),
        having(collides=True),
        having(blocks="all"),
        {"name": "Ground Collision"},
    ],
)
@pytest.mark.parametrize("infinite", [False, True])
def test_on_a_floor_that_collides_only_the_marked_tiles_do(load, mark, fields, infinite):
    floor = tiles([[1, 2, 2], [2, 2, 2]], name="Terrain") | fields
    assert extents(load(floor, tilesets=described(mark), infinite=infinite)) == [FIRST]


def test_unmarked_tiles_beside_marked_ones_in_a_layer_with_gaps_are_named(corrected):
    layer, tilesets = tiles([[1, 2]], name="a", **having(solid=True)), described(having(solid=True))
    assert extents(corrected("tiles 'sheet:1' block only", layer, tilesets=tilesets)) == [FIRST]


@pytest.mark.parametrize("fields", [having(collision=True), having(blocks="all")])
def test_a_level_that_a_property_makes_all_solid_is_named(corrected, fields):
    layer = tiles([[1, 2, 2], [2, 2, 2]], name="a", **fields)
    assert extents(corrected("nearly .* 'sheet:1'", layer)) == [FIRST]


@pytest.mark.parametrize("value", ["player", "movment", 12, 0.5])
def test_a_games_own_blocks_property_is_left_to_the_other_rules(load, corrected, value):
    gate = things(rectangle(10, **having(blocks=value)), name="a")
    with pytest.warns(UserWarning, match=f"'blocks={value}' do not say"):
        level = load(WALL, gate)
    assert (extents(level), level.objects[1].properties) == ([FIRST], {"blocks": value})
    assert extents(corrected("do not say", WALL, gate)) == [FIRST, SECOND]


def test_a_bare_number_is_read_as_flags_but_named(load):
    with pytest.warns(UserWarning, match="'blocks=2' do not say"):
        assert load(tiles([[1]], **having(blocks=2))).world.blocks.tolist() == [2]


@pytest.mark.parametrize("name", ["blocks", "solid", "collides", "walkable", "name", "type"])
@pytest.mark.parametrize(
    "value",
    [
        {"type": "class", "value": {"a": 1}},
        {"type": "list", "value": [{"type": "int", "value": 1}]},
        {"value": "long" * 2000},
    ],
)
@pytest.mark.filterwarnings("ignore:.*do not say")
def test_no_value_of_a_property_that_the_rules_read_refuses_a_map(load, name, value):
    tilesets = described({"properties": [{"name": name} | value]})
    assert extents(load(tiles([[1]]), tilesets=tilesets)) == [FIRST]


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
@pytest.mark.parametrize("infinite", [False, True])
def test_a_nameless_filler_is_found_by_its_number(load, corrected, orientation, infinite):
    fields = {"width": 9, "height": 9, "orientation": orientation, "infinite": infinite}
    level = corrected(
        "nearly everything is solid, and 'sheet:4'", tiles(5 - 4 * np.eye(9)), **fields
    )
    assert extents(level) == extents(load(tiles(np.eye(9)), **fields))


def test_a_filler_is_known_by_its_name_though_walls_outnumber_it(corrected):
    tilesets = described({"type": "void"})
    level = corrected("nearly .* 'void'", tiles([[2, 1, 2]]), height=1, tilesets=tilesets)
    assert extents(level) == [FIRST, [20, 0, 30, 10]]


def test_a_shape_round_the_whole_level_is_named(corrected):
    layer = things(rectangle(name="rock"), rectangle(0, 0, 90, 90, name="bounds"))
    assert extents(corrected("nearly .* 'bounds'", layer, width=9, height=9)) == [FIRST]


def test_a_dungeon_that_is_mostly_rock_draws_no_warning(load):
    assert load(tiles(1 - np.eye(10)), width=10, height=10).world.contains((15, 5))


def test_advice_keeps_the_callers_keys_and_a_right_guess_can_be_confirmed(load, corrected):
    layers = WALL, tiles([[0, 1]], name="Edge Walls"), tiles([[0, 0, 1]], name="water")
    blocks = {"water": "movement", "Others": "Default"}
    assert corrected("Edge", *layers, blocks=blocks).world.blocks.tolist() == [7, 7, 4]
    assert load(*layers, blocks=blocks | {"edge walls": 0}).world.blocks.tolist() == [7, 4]


@pytest.mark.parametrize("key", ["deep", "Deep=True", "terrain = WATER", "depth=2", "Sheet:0"])
def test_blocks_matches_a_tile_by_property_or_number(load, key):
    tilesets = described(having(deep=True, terrain="water", depth=2.0), having(deep=False, depth=1))
    assert extents(load(tiles([[1, 2, 3]]), tilesets=tilesets, blocks={key: 4})) == [FIRST]


def test_a_key_that_is_a_name_does_not_match_a_property_too(load):
    boat = things(rectangle(10, **having(water=True)), name="boats")
    assert extents(load(tiles([[1]], name="water"), boat, blocks={"water": 4})) == [FIRST]


@pytest.mark.parametrize("key", ["deep=false", "sheet:9", "other:0"])
def test_a_property_or_number_that_no_tile_has_is_an_error(load, key):
    with pytest.raises(ValueError, match=f"nothing matches '{key}'.*tile properties 'deep=true'"):
        load(tiles([[1]]), tilesets=described(having(deep=True)), blocks={key: 4})


def test_saying_that_the_filler_is_solid_ends_the_warning(load):
    rock = tiles([[1] * 12] + [[2] * 12] * 11)
    with pytest.warns(UserWarning, match="nearly everything is solid, and 'sheet:1'"):
        load(rock, width=12, height=12)
    level = load(rock, width=12, height=12, blocks={"sheet:1": "all", "others": "default"})
    assert level.world.contains([(5, 5), (60, 60)]).all()
