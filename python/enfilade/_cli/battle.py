"""``enfilade battle``: runs a tank battle."""

import argparse
from typing import TYPE_CHECKING, Any

from enfilade._angles import bearing
from enfilade._battle import Battle
from enfilade._cli.fight import add_fight_command, run_fight
from enfilade._levels.village import village
from enfilade._replay.replay import Replay

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_command(commands: Any) -> None:
    add_fight_command(commands, "battle", "eight against eight in the village").set_defaults(
        run=_run
    )


def _village_battle() -> Battle:
    level = village()
    west, east = level.markers["west"][0], level.markers["east"][0]
    battle = Battle(level.world)
    for team, post, objective in (("blue", west, east), ("red", east, west)):
        heading = float(bearing(post, objective))
        battle.add_platoon(team, post, heading=heading, count=8, objective=objective)
    return battle


def _draw(replay: Replay) -> "Figure":
    from enfilade.plot import battle_tracks  # matplotlib is slow to import.
    from enfilade.plot._style import offscreen_axes

    figure, ax = offscreen_axes(11, 8.5)
    battle_tracks(replay, ax=ax)
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize="small")
    return figure


def _run(options: argparse.Namespace) -> None:
    file = options.file
    if file is not None and file.lower().endswith((".tmx", ".tmj", ".map")):
        raise ValueError(
            f"{file} is a level, with no platoons. `enfilade survey` takes one; to fight on it, "
            "add platoons to ef.Battle(ef.load_level(path).world)"
        )
    run_fight(options, lambda: _village_battle() if file is None else Battle.load(file), _draw)
