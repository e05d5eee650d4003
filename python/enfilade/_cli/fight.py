"""What the commands that run a fight share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from enfilade._battle import Battle
from enfilade._cli.output import (
    add_picture_option,
    choose_picture,
    save_picture,
    say,
    spare_name,
    warnings_as_lines,
)
from enfilade._dogfight import Dogfight
from enfilade._files import check_writable
from enfilade._replay.player.words import ending
from enfilade._replay.replay import Replay

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LOSSES = 20


def add_fight_command(commands: Any, name: str, file_help: str) -> argparse.ArgumentParser:
    summary = f"run a {name}, print how it ended, and save a picture and a page that plays it"
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("file", nargs="?", metavar="FILE", help=file_help)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    add_picture_option(parser, f"{name}.png", "; the page goes beside it, as .html")
    parser.add_argument("--save", metavar="JSON", help="also write the scenario, to edit")
    return parser


def _headline(replay: Replay) -> str:
    return f"{ending(replay._header)} after {replay.duration:.1f} s"


def _report(replay: Replay) -> str:
    events = replay.events
    hits = sum((events["kind"] == kind).sum() for kind in ("hit", "engine_hit"))
    shots = (events["kind"] == "fired").sum()
    lines = [f"{_headline(replay)}: {shots} shots, {hits} hits."]
    losses = events[events["kind"] == "destroyed"]
    for loss in losses[:_MOST_LOSSES]:
        cause = repr(replay.names[loss["other"]]) if loss["other"] >= 0 else "a rock"
        lines.append(f"{loss['time']:7.1f} s  {replay.names[loss['unit']]!r} destroyed by {cause}")
    if len(losses) > _MOST_LOSSES:
        lines.append(f"and {len(losses) - _MOST_LOSSES} more destroyed")
    return "\n".join(lines)


def run_fight(
    options: argparse.Namespace,
    load: Callable[[], Battle | Dogfight],
    draw: Callable[[Replay], "Figure"],
) -> None:
    picture = choose_picture(options)
    page = spare_name(picture.with_suffix(".html"))
    check_writable(page)
    if options.save:
        check_writable(options.save)
        if Path(options.save).resolve() in (picture.resolve(), page.resolve()):
            raise ValueError(f"--save would replace the picture or the page, {options.save}")
    with warnings_as_lines():
        scenario = load()
        replay = scenario.run(options.seed)
    say(_report(replay))

    with warnings_as_lines():  # Such as a letter that the font lacks.
        figure = draw(replay)
        figure.suptitle(_headline(replay), parse_math=False)
        save_picture(figure, picture, dpi=120)
    replay.save_html(page)
    say(f"Saved {picture}, and {page} to watch in a browser")
    if options.save:
        scenario.save(options.save)
        say(f"Saved {options.save}")
