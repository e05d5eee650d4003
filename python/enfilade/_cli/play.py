"""``enfilade play``: drives a tank against the crews."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from enfilade._angles import bearing
from enfilade._battle.settings import SKILLS
from enfilade._cli.ground import add_level_options, check_seed, load_battle
from enfilade._cli.output import say, spare_name, warnings_as_lines
from enfilade._files import check_writable
from enfilade._play.game import Game, siege


def add_command(commands: Any) -> None:
    summary = "drive a tank against waves of crews, and save the replay"
    parser = commands.add_parser("play", help=summary, description=summary)
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a scenario, or a Tiled, LDtk or Moving AI level (default: the village)",
    )
    parser.add_argument(
        "--skill",
        type=str.lower,
        choices=SKILLS,
        help="your enemies' (default: veteran, or as the scenario says)",
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="REPLAY",
        help="an .html page to watch, or an .npz file for Replay.load (default: play.html)",
    )
    add_level_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    output = options.output or spare_name(Path("play.html"))
    suffix = output.suffix.lower()
    if suffix not in (".html", ".npz"):
        raise ValueError(f"--output must end in .html or .npz, not {output.name!r}")
    check_writable(output)
    check_seed(options.seed)
    if find_spec("pygame") is None:
        raise OSError("the game needs pygame-ce; install it with `pip install pygame-ce`")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    import pygame

    if not getattr(pygame, "IS_CE", False):
        raise OSError(
            "the game needs pygame-ce, which replaces pygame: "
            "`pip uninstall pygame`, then `pip install pygame-ce`"
        )
    from enfilade._play.window import play

    with warnings_as_lines():
        battle = load_battle(
            options,
            lambda world, post, _: siege(world, post),
            lambda world, post, far_side: siege(world, post, float(bearing(post, far_side))),
        )
        game = Game(battle, options.skill, options.seed)
    try:
        play(game)
    finally:  # Ctrl-C keeps the replay too.
        if game.sim.tick:
            say(f"{game.ending or 'You left'}: {game.score}.")
            replay = game.sim.replay()
            (replay.save if suffix == ".npz" else replay.save_html)(output)
            say(f"Saved {output}")
