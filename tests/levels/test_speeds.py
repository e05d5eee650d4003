"""Terrain from the names in a level's file."""

import pytest
from tests.levels.level_files import json_map, rectangle, sheet_with, things, tiles

import enfilade as ef
from enfilade._cli import main

TOP_ROW = [(5, 5), (15, 5), (25, 5)]


@pytest.fixture
def speeds_of(tmp_path):
    def load(text, speeds, name="map.tmj", **options):
        (tmp_path / name).write_text(text)
        world = ef.load_level(tmp_path / name, blocks={}, speeds=speeds, **options).world
        return world.speed_at(TOP_ROW).tolist()

    return load


@pytest.mark.parametrize("speeds", [{"MUD": 0.5, "road": 2}, {"road": 2, "mud ": 0.5}])
def test_what_is_drawn_on_top_counts(speeds_of, speeds):
    mud = tiles([[1, 1, 0], [0, 0, 0]], name="Mud")
    road, puddle = rectangle(10, width=20, type="road"), rectangle(20, name="mud")
    assert speeds_of(json_map(mud, things(road, puddle, name="Things")), speeds) == [0.5, 2, 0.5]


@pytest.mark.parametrize(("order", "speed"), [({}, 2), ({"draworder": "index"}, 0.5)])
def test_tiled_draws_lower_objects_on_top_unless_told_to_keep_their_order(speeds_of, order, speed):
    road, mud = rectangle(0, 2, name="road"), rectangle(0, name="mud")
    text = json_map(things(road, mud, name="Things", **order))
    assert speeds_of(text, {"mud": 0.5, "road": 2})[0] == speed


def test_a_tiles_own_name_beats_its_layers(speeds_of):
    text = json_map(tiles([[1, 2, 0], [0, 0, 0]], name="Mud"))
    assert speeds_of(text, {"sheet:0": 3, "mud": 0.5}) == [3, 0.5, 1]


def test_a_tile_counts_whole_whatever_its_collision_shapes(speeds_of):
    floor = tiles([[1, 2, 1], [2, 2, 2]], name="Mud")
    text = json_map(floor, tilesets=sheet_with(rectangle(0, 0, 2, 2)))
    assert speeds_of(text, {"mud": 0.5}) == [0.5] * 3


def test_a_grid_map_has_speeds_at_any_scale(speeds_of):
    text = "type octile\nheight 1\nwidth 3\nmap\n.S.\n"
    assert speeds_of(text, {"Swamp": 0.25}, "fen.map", scale=10) == [1, 0.25, 1]


@pytest.mark.parametrize(
    ("speeds", "words"),
    [
        ({"mdu": 0.5}, "nothing matches 'mdu' in speeds.*'Mud'"),
        ({"mud": 0}, "the speed of 'mud' must be from 0.01 to 100"),
        ({"mud": "slow"}, "the speed of 'mud'"),
        ({"mud": 0.5, "Mud": 0.6}, "twice"),
        ({3: 0.5}, "must be names"),
        (["mud"], "must map names to numbers"),
        ({"track": 2}, "layer 'Mud'.*object 2.*a line covers no ground"),
    ],
)
def test_bad_speeds_are_refused(speeds_of, speeds, words):
    track = {"name": "track", "x": 0, "y": 0, "polyline": [{"x": 0, "y": 0}, {"x": 9, "y": 9}]}
    with pytest.raises((TypeError, ValueError), match=words):
        speeds_of(json_map(things(rectangle(), track, name="Mud")), speeds)


def test_the_command_line_takes_speeds(tmp_path, capsys):
    level, saved = tmp_path / "fen.map", tmp_path / "battle.json"
    level.write_text("type octile\nheight 3\nwidth 3\nmap\n...\n.S.\n...\n")
    command = [
        "battle",
        str(level),
        "--scale=600",
        "--save",
        str(saved),
        "-o",
        str(tmp_path / "a.png"),
    ]
    assert main([*command, "--speed", "swamp=0.4"]) == 0
    assert ef.Battle.load(saved).world.speed_at([(900, 900), (9, 9)]).tolist() == [0.4, 1]
    assert main([*command, "--speed", "swamp"]) != 0
    assert "NAME=FACTOR" in capsys.readouterr().err
