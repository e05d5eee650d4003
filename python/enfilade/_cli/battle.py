"""``enfilade battle``: runs a tank battle."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from enfilade._angles import bearing
from enfilade._battle import Battle
from enfilade._cli.fight import add_fight_command, run_fight
from enfilade._cli.ground import add_level_options, load_battle
from enfilade._levels.load import is_level
from enfilade._replay.replay import Replay
from enfilade._results import Floats
from enfilade._world.world import World

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_VIEW = 4000.0


def add_command(commands: Any) -> None:
    file_help = (
        "a scenario, as --save writes it, or a Tiled, LDtk or Moving AI level to fight on "
        "(default: eight against eight in the village)"
    )
    parser = add_fight_command(commands, "battle", file_help)
    add_level_options(parser)
    parser.set_defaults(run=_run)


def _meeting(world: World, blue: Floats, red: Floats, count: int) -> Battle:
    """Two platoons, each of which drives to where the other starts."""
    battle = Battle(world)
    for team, post, objective in (("blue", blue, red), ("red", red, blue)):
        heading = float(bearing(post, objective))
        battle.add_platoon(team, post, heading=heading, count=count, objective=objective)
    return battle


def _load(options: argparse.Namespace) -> Battle:
    file, save = options.file, options.save
    if file and save and is_level(file) and Path(save).resolve() == Path(file).resolve():
        raise ValueError(f"--save would replace the level, {file}")
    return load_battle(options, partial(_meeting, count=8), partial(_meeting, count=4))


def _window(along: Floats, start: float, end: float) -> tuple[float, float]:
    """An axis's limits, narrowed to the tracks if the level is far larger than they are."""
    low, high = float(np.nanmin(along)), float(np.nanmax(along))
    half = max(_LEAST_VIEW, 1.5 * (high - low)) / 2
    if abs(end - start) <= 2 * half:
        return start, end
    middle = min(max((low + high) / 2, min(start, end) + half), max(start, end) - half)
    return (middle - half, middle + half) if start < end else (middle + half, middle - half)


def _draw(replay: Replay) -> "Figure":
    from enfilade._drawing.style import offscreen_axes
    from enfilade.plot import battle_tracks  # matplotlib is slow to import.

    figure, ax = offscreen_axes(11, 8.5)
    battle_tracks(replay, ax=ax)
    x, y = replay.position.reshape(-1, 2).T
    ax.set(xlim=_window(x, *ax.get_xlim()), ylim=_window(y, *ax.get_ylim()))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize="small")
    return figure


def _run(options: argparse.Namespace) -> None:
    run_fight(options, lambda: _load(options), _draw)
