import re

import numpy as np
import pytest

import enfilade as ef
from enfilade._cli import main
from enfilade._cli.ground import CLEARANCE
from enfilade._cli.skirmish import NAMES, SPEED, stage
from enfilade._cli.survey_picture import draw

VILLAGE = ef.village().world


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.map").write_text("type octile\nheight 2\nwidth 4\nmap\n.W.@\n.W..\n")
    (tmp_path / "cut.map").write_text("type octile\nheight 2\nwidth 4\nmap\n....\n")


@pytest.mark.parametrize("seed", range(5))
def test_the_village_always_shows_a_crossfire_with_cover_and_gunners(seed):
    fight = stage(VILLAGE, seed)
    assert not VILLAGE.contains(fight.position, radius=CLEARANCE).any()
    assert (fight.arc.crossfire & fight.escape.found & fight.cover.found).any()
    gunners = np.flatnonzero(fight.target >= 0)
    flight = np.hypot(*(fight.aim - fight.position)[gunners].T) / 500
    drive = np.hypot(*(fight.aim - fight.position[fight.target])[gunners].T) / SPEED
    assert len(gunners) >= 3
    np.testing.assert_allclose(flight, drive)


def test_the_table_has_the_seeds_own_tanks_and_the_picture_is_saved(tmp_path, capsys):
    assert main(["survey", "--seed", "7"]) == 0
    rows = re.findall(r"^([BR]\d) +\((\d+), (\d+)\)", capsys.readouterr().out, re.MULTILINE)
    assert tuple(name for name, *_ in rows) == NAMES
    places = np.array(rows)[:, 1:].astype(float)
    np.testing.assert_allclose(places, stage(VILLAGE, 7).position, atol=0.5)
    assert not np.allclose(places, stage(VILLAGE, 8).position, atol=0.5)
    assert (tmp_path / "survey.png").read_bytes().startswith(b"\x89PNG")


def test_scale_blocks_and_output_are_heeded_on_ground_without_cover(tmp_path, capsys):
    open_ground = ["--blocks", "wall=none", "--blocks", "water=none"]
    assert main(["survey", "tiny.map", "--scale", "800", *open_ground, "-o", "map.SVG"]) == 0
    printed = capsys.readouterr().out
    assert "bounds (0, 0, 3200, 1600)" in printed
    assert ") from " not in printed
    picture = (tmp_path / "map.SVG").read_text(encoding="utf-8")
    assert "<svg" in picture
    assert "finds no cover" in picture


def test_a_level_that_is_too_small_is_enlarged_and_the_scale_is_told(capsys):
    assert main(["survey", "tiny.map"]) == 0
    told, title = capsys.readouterr().out.splitlines()[:2]
    scale = int(re.fullmatch(r"Tanks .* do not fit .* --scale (\d+)", told)[1])
    assert f"bounds (0, 0, {4 * scale}, {2 * scale})" in title


def test_cover_is_never_behind_a_door_that_is_narrower_than_a_tank():
    corners = np.mgrid[100:1700:420, 100:1700:420].reshape(2, -1).T
    outline = np.array([(97, 250), (0, 250), (0, 0), (250, 0), (250, 250), (163, 250)])
    huts = corners[:, None] + outline
    world = ef.World([ef.walls(huts[:, :-1], huts[:, 1:], thickness=10)], bounds=(0, 0, 1920, 1920))
    found = 0
    for seed in range(3):
        fight = stage(world, seed)
        ends = np.stack([fight.position, fight.cover.point])[:, fight.cover.found, None]
        in_hut = ((ends > corners) & (ends < corners + 250)).all(axis=-1)
        assert (in_hut[0] == in_hut[1]).all()
        found += fight.cover.found.sum()
    assert found > 8


def test_the_picture_starts_with_the_whole_level_however_large():
    world = ef.World(VILLAGE.obstacles, bounds=(0, 0, 30000, 9000))
    level = draw(stage(world, 0)).axes[0]
    assert (level.get_xlim(), level.get_ylim()) == ((0, 30000), (0, 9000))
    assert "blocks everything" in [text.get_text() for text in level.get_legend().get_texts()]


def test_a_level_with_no_room_for_tanks_is_still_shown(tmp_path, capsys):
    assert main(["survey", "tiny.map", "--blocks", "ground=all", "-o", "solid.svg"]) == 1
    assert "solid.svg shows the level" in capsys.readouterr().err
    assert "The whole level" in (tmp_path / "solid.svg").read_text(encoding="utf-8")


def test_a_real_city_has_room_for_a_crossfire(real_levels):
    city = ef.load_level(real_levels / "movingai" / "Berlin_0_256.map", scale=16)
    assert stage(city.world, 0).arc.crossfire.any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.tmx", "missing.tmx: No such file"),
        ("cut.map", "cut.map"),
        ("tiny.map --scale 1", "enlarge the level with --scale"),
        ("tiny.map --blocks ground=all", "open it up with --blocks"),
        ("tiny.map --level 1", "is for an LDtk project"),
        ("tiny.map --scale 0", "scale must be"),
        ("tiny.map --blocks wall", "NAME=FLAGS"),
        ("--scale 2", "need a LEVEL"),
        ("--seed -1", "--seed must be"),
        ("-o tiny.map", "must end in .png"),
        ("-o nowhere/survey.png", "no folder"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(arguments, cause, capsys):
    assert main(["survey", *arguments.split()]) == 1
    printed, complaint = capsys.readouterr()
    (line,) = complaint.splitlines()
    assert (printed, cause in line) == ("", True)
