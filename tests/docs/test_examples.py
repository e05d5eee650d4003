import runpy
from pathlib import Path

from tools import write_csharp

ROOT = Path(__file__).parents[2]


def test_the_guard_of_the_game_loop_hits_the_runner_past_the_barn(capsys):
    runpy.run_path(str(ROOT / "examples" / "game_loop.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(" s: ")[1] for line in lines] == ["guard 0 fires", "the runner is hit"]


def test_the_aces_of_the_pymunk_game_win_and_it_is_short(capsys):
    game = ROOT / "examples" / "pymunk_game.py"
    runpy.run_path(str(game), run_name="__main__")
    assert capsys.readouterr().out.endswith("left standing: blue\n")
    assert len(game.read_text("utf-8").splitlines()) < 150


def test_the_csharp_declarations_are_current():
    committed = write_csharp.OUTPUT.read_text("utf-8")
    assert committed == write_csharp.declarations(), "run `make generate`"
