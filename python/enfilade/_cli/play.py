"""``enfilade play``: drives a tank against the crews."""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

from enfilade._angles import bearing
from enfilade._cli.ground import check_seed, load_battle
from enfilade._cli.output import say, spare_name, warnings_as_lines
from enfilade._files import check_writable
from enfilade._play.game import Game, siege


def run(options: argparse.Namespace) -> None:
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
