import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import enfilade as ef
from enfilade._cli import main


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken.html").mkdir()
    (tmp_path / "hall.json").write_text(json.dumps(two_halls(cell=4)))


def two_halls(cell):
    """A Tiled map of two rooms of 10 by 11 cells, with a door of one cell between them."""
    cells = np.zeros((11, 21), int)
    cells[:5, 10] = cells[6:, 10] = 1
    size, tile = {"width": 21, "height": 11}, {"tilewidth": cell, "tileheight": cell}
    walls = {"type": "tilelayer", "name": "walls", "data": cells.ravel().tolist()} | size
    parts = {"tilesets": [{"firstgid": 1} | tile], "layers": [walls]}
    return {"orientation": "orthogonal"} | size | tile | parts


@pytest.mark.parametrize(("cell", "scale"), [(4, 32), (100, 1)])
def test_a_battle_on_a_level_is_at_a_scale_that_suits_tanks(tmp_path, capsys, cell, scale):
    (tmp_path / "a.json").write_text(json.dumps(two_halls(cell)))
    assert main(["battle", "a.json", "--save", "fight.json"]) == 0
    printed = capsys.readouterr().out
    assert (f"so using --scale {scale}\n" in printed) == (scale > 1)
    battle = ef.Battle.load("fight.json")
    replay = battle.run()
    assert battle.world.bounds == (0, 0, 21 * cell * scale, 11 * cell * scale)
    assert list(replay.team) == ["blue"] * 4 + ["red"] * 4
    assert (replay.events["kind"] == "hit").any()
    assert f"after {replay.duration:.1f} s" in printed


def test_an_ldtk_level_is_chosen_by_name_or_index(tmp_path, capsys):
    levels = [
        {"identifier": name, "pxWid": side, "pxHei": side, "layerInstances": []}
        for name, side in (("Yard", 900), ("Field", 1500))
    ]
    (tmp_path / "a.ldtk").write_text(json.dumps({"defs": {}, "levels": levels}))
    for choice in ("field", "1"):
        assert main(["battle", "a.ldtk", "--level", choice, "--scale", "0.01"]) == 1
        assert "bounds (0, 0, 15, 15)" in capsys.readouterr().err


@pytest.mark.unsanitized
@pytest.mark.usefixtures("_short_battle")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_no_error_and_the_files_are_still_saved(tmp_path, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["battle", "own.json"], ["--help"]):
        command = [sys.executable, "-m", "enfilade", *arguments]
        environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        ended = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=environment)
        assert (ended.returncode, ended.stderr) == (0, b"")
    os.close(writer)
    assert (tmp_path / "battle.html").exists()


@pytest.fixture
def _short_battle():
    battle = ef.Battle(ef.World(), time_limit=1)
    battle.add_platoon("blue", (0, 0), count=1)
    battle.save("own.json")


@pytest.mark.usefixtures("_short_battle")
@pytest.mark.parametrize(
    ("arguments", "own", "saved"),
    [
        ("battle own.json -o index.png", ["index.html"], ["index.png", "index-2.html"]),
        ("battle own.json", ["battle.png", "battle-2.png"], ["battle-3.png", "battle-3.html"]),
        ("survey", ["survey.png"], ["survey-2.png"]),
    ],
)
def test_a_file_that_was_not_named_is_replaced_only_if_it_is_ours(arguments, own, saved, capsys):
    for name in own:
        Path(name).write_bytes(b"<!doctype html>mine")
    before = set(Path().iterdir())
    for _ in range(2):
        assert main(arguments.split()) == 0
        assert f"Saved {', and '.join(saved)}" in capsys.readouterr().out
    assert set(Path().iterdir()) - before == set(map(Path, saved))
    assert {Path(name).read_bytes() for name in own} == {b"<!doctype html>mine"}


@pytest.mark.usefixtures("_short_battle")
def test_a_picture_that_was_named_is_replaced():
    Path("battle.png").write_bytes(b"mine")
    assert main(["battle", "own.json", "-o", "battle.png"]) == 0
    assert Path("battle.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.usefixtures("_short_battle")
def test_saving_to_a_closed_pipe_gives_141():
    reader, writer = os.pipe()
    os.close(reader)
    assert main(["battle", "own.json", "--save", f"/dev/fd/{writer}"]) == 141
    os.close(writer)


@pytest.mark.parametrize("arguments", ["", "battle --sead 1", "battle --seed one"])
def test_a_command_line_that_does_not_parse_gives_the_usage_and_2(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    assert capsys.readouterr().err.startswith("usage: enfilade")


def test_names_that_the_terminal_or_the_font_lacks_do_no_harm(tmp_path, monkeypatch, capsys):
    battle = ef.Battle(ef.World(), time_limit=10)
    battle.add_platoon("Héros 戦", (0, 0), count=1)
    battle.add_platoon("red", (300, 0), count=1, tank=ef.Tank(health=1, gun_range=0))
    battle.save("own.json")
    printed = io.BytesIO()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(printed, "ascii", write_through=True))
        assert main(["battle", "own.json"]) == 0
        assert printed.getvalue().startswith(rb"Victory for H\xe9ros \u6226 after")
    assert (tmp_path / "battle.html").exists()
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("enfilade: warning: Glyph")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("battle -o fight.html", "must end in .png"),
        ("dogfight -o fight", "must end in .png"),
        ("battle Farm.TMX", "Farm.TMX: No such file"),
        ("battle hall.json --scale 1", "enlarge the level with --scale"),
        ("battle hall.json --seed -1", "--seed must be"),
        ("battle hall.json --save hall.json", "would replace the level"),
        ("battle --blocks wall=all", "need a LEVEL"),
        ("battle -o nowhere/a.png", "no folder"),
        ("battle -o taken.png", "taken.html: Is a directory"),
        ("dogfight --save nowhere/a.json", "no folder"),
        ("dogfight --save dogfight.html", "would replace the picture or the page"),
        ("battle missing.json", "missing.json: No such file"),
        ("battle missing.json --scale 2", "missing.json: No such file"),
        ("dogfight --seed -1", "a seed must be"),
    ],
)
def test_bad_input_is_one_line_and_no_fight(arguments, cause, capsys):
    assert main(arguments.split()) == 1
    printed, complaint = capsys.readouterr()
    (line,) = complaint.splitlines()
    assert (printed, cause in line) == ("", True)
