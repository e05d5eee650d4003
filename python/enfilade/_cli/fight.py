"""``enfilade battle`` and ``enfilade dogfight``: run a fight, report it and save it."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from enfilade._angles import bearing
from enfilade._battle.scenario import Battle
from enfilade._cli.ground import load_battle
from enfilade._cli.output import choose_picture, save_picture, say, spare_name, warnings_as_lines
from enfilade._dogfight.raid import convoy_raid
from enfilade._dogfight.scenario import Dogfight
from enfilade._files import check_writable
from enfilade._levels.load import is_level
from enfilade._replay.player.words import ending
from enfilade._replay.replay import Replay
from enfilade._results import Floats
from enfilade._world.world import World

_MOST_LOSSES = 20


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


def _run(options: argparse.Namespace, name: str, load: Callable[[], Battle | Dogfight]) -> None:
    picture = choose_picture(options.output, f"{name}.png")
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
        from enfilade._cli.fight_picture import draw_battle, draw_dogfight  # matplotlib is slow.

        figure = draw_battle(replay) if replay.world else draw_dogfight(replay)
        figure.suptitle(_headline(replay), parse_math=False)
        save_picture(figure, picture, dpi=120)
    replay.save_html(page)
    say(f"Saved {picture}, and {page} to watch in a browser")
    if options.save:
        scenario.save(options.save)
        say(f"Saved {options.save}")


def _meeting(world: World, blue: Floats, red: Floats, count: int) -> Battle:
    """Two platoons, each of which drives to where the other starts."""
    battle = Battle(world)
    for team, post, objective in (("blue", blue, red), ("red", red, blue)):
        heading = float(bearing(post, objective))
        battle.add_platoon(team, post, heading=heading, count=count, objective=objective)
    return battle


def run_battle(options: argparse.Namespace) -> None:
    file, save = options.file, options.save
    if file and save and is_level(file) and Path(save).resolve() == Path(file).resolve():
        raise ValueError(f"--save would replace the level, {file}")
    in_village, on_level = partial(_meeting, count=8), partial(_meeting, count=4)
    _run(options, "battle", lambda: load_battle(options, in_village, on_level))


def run_dogfight(options: argparse.Namespace) -> None:
    file = options.file
    _run(options, "dogfight", lambda: convoy_raid() if file is None else Dogfight.load(file))
