import io
import sys

import pytest

import enfilade as ef
from enfilade._cli import main


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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
        ("battle Farm.TMX", "Farm.TMX is a level"),
        ("battle missing.json", "missing.json: No such file"),
        ("dogfight --seed -1", "a seed must be"),
    ],
)
def test_bad_input_is_one_line_and_no_fight(arguments, cause, capsys):
    assert main(arguments.split()) == 1
    printed, complaint = capsys.readouterr()
    (line,) = complaint.splitlines()
    assert (printed, cause in line) == ("", True)
