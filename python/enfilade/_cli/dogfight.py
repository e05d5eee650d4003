"""``enfilade dogfight``: runs a scene and draws its tracks."""

import argparse
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from enfilade._dogfight import Dogfight
from enfilade._dogfight.raid import convoy_raid
from enfilade._files import replacing
from enfilade._replay import Replay

_MOST_LINES = 20


def add_command(commands: Any) -> None:
    summary = "run a dogfight, print how it ended and save a picture of the tracks"
    parser = commands.add_parser("dogfight", help=summary, description=summary)
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="a JSON scene (default: a raid on a convoy)"
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "-o", "--output", default="dogfight.png", help="the picture (default: dogfight.png)"
    )
    parser.add_argument("--save-scene", metavar="JSON", help="also write the scene, to edit")
    parser.set_defaults(run=_run)


def _ending(replay: Replay) -> str:
    endings = {"victory": f"Victory for {replay.winner}", "arrived": "Arrived", "draw": "A draw"}
    return f"{endings.get(replay.outcome, 'Time ran out')} after {replay.duration:.1f} s"


def _report(replay: Replay) -> str:
    events = replay.events
    shots, hits, crashes = (np.sum(events["kind"] == k) for k in ("fired", "hit", "collision"))
    lines = [f"{_ending(replay)}. Shots: {shots}, hits: {hits}, collisions with rocks: {crashes}."]
    losses = events[events["kind"] == "destroyed"]
    for loss in losses[:_MOST_LINES]:
        cause = repr(replay.names[loss["other"]]) if loss["other"] >= 0 else "a rock"
        lines.append(f"{loss['time']:7.1f} s  {replay.names[loss['unit']]!r} destroyed by {cause}")
    if len(losses) > _MOST_LINES:
        lines.append(f"and {len(losses) - _MOST_LINES} more destroyed")
    return "\n".join(lines)


def _save_picture(replay: Replay, path: Path) -> None:
    from matplotlib.figure import Figure

    from enfilade.plot import flight_tracks

    figure = Figure((10, 8), layout="constrained")
    flight_tracks(replay, ax=figure.add_subplot(projection="3d")).set_title(_ending(replay))
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower() or "png", dpi=120)


def _run(options: argparse.Namespace) -> None:
    picture = Path(options.output)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fight = convoy_raid() if options.file is None else Dogfight.load(options.file)
        replay = fight.run(options.seed)
    for warning in caught:
        print(f"enfilade: warning: {warning.message}", file=sys.stderr)
    print(_report(replay))
    _save_picture(replay, picture)
    print(f"Saved {picture}")
    if options.save_scene:
        fight.save(options.save_scene)
        print(f"Saved {options.save_scene}")
