import runpy
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_guard_of_the_game_loop_hits_the_runner_past_the_barn(capsys):
    runpy.run_path(str(ROOT / "examples" / "game_loop.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(" s: ")[1] for line in lines] == ["guard 0 fires", "the runner is hit"]


def test_the_c_example_builds_without_python_and_prints_what_was_worked_out(compile_c):
    core = [
        path
        for part in ("math", "geometry", "visibility", "tactics")
        for path in ROOT.glob(f"csrc/{part}/*.c")
    ]
    program = compile_c(ROOT / "examples" / "ambush.c", *core, f"-I{ROOT / 'csrc'}", "-lm")
    output = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    # The barn's near face is at x = 200 - 40. The second shot is a 3-4-5 triangle.
    assert output.splitlines() == [
        "target 0: hidden by obstacle 0 at (160, 0)",
        "target 1: aim at (300, 400), 1.00 s ahead",
    ]


def test_the_aces_of_the_pymunk_game_win_and_it_is_short(capsys):
    game = ROOT / "examples" / "pymunk_game.py"
    runpy.run_path(str(game), run_name="__main__")
    assert capsys.readouterr().out.endswith("left standing: blue\n")
    assert len(game.read_text("utf-8").splitlines()) < 150
