"""``enfilade dogfight``: runs a scene of ships and rocks."""

import argparse
from typing import TYPE_CHECKING, Any

from enfilade._cli.fight import add_fight_command, run_fight
from enfilade._dogfight import Dogfight
from enfilade._dogfight.raid import convoy_raid
from enfilade._replay.replay import Replay

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def add_command(commands: Any) -> None:
    file_help = "a scenario, as --save writes it (default: a raid on a convoy)"
    add_fight_command(commands, "dogfight", file_help).set_defaults(run=_run)


def _draw(replay: Replay) -> "Figure":
    from matplotlib.figure import Figure  # matplotlib is slow to import.

    from enfilade.plot import dogfight_tracks

    figure = Figure((16, 8), layout="constrained")
    whole, moment = figure.subplots(1, 2, subplot_kw={"projection": "3d"})
    hits = replay.events["time"][replay.events["kind"] == "hit"]
    # A hit may be a kill, which ends the chase, so the picture is of a moment before one.
    time = max(hits[len(hits) // 2] - 0.5, 0) if len(hits) else replay.duration
    dogfight_tracks(replay, ax=whole).set_title("The whole fight")
    dogfight_tracks(replay, ax=moment, time=time).set_title(f"Who chases whom at {time:.1f} s")
    return figure


def _run(options: argparse.Namespace) -> None:
    file = options.file
    run_fight(options, lambda: convoy_raid() if file is None else Dogfight.load(file), _draw)
