"""``enfilade survey``: who sees whom on a level, which way is out, where to hide and to aim."""

import argparse
from typing import Any

import numpy as np

from enfilade._cli.output import (
    add_picture_option,
    check_picture_name,
    save_picture,
    warnings_as_lines,
)
from enfilade._cli.skirmish import ENEMIES, NAMES, SPEED, Skirmish, stage
from enfilade._levels import load_level, parse_blocks
from enfilade._levels.village import village
from enfilade._results import Bools, Floats
from enfilade._world.world import World


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "survey",
        help="place two teams on a level and explain their position",
        description="Places four tanks a side on a level. Prints who detects whom, who is in a "
        "crossfire, and where each should drive, hide and aim, and saves a picture of it.",
    )
    parser.add_argument(
        "level", nargs="?", metavar="LEVEL", help="a Tiled or Moving AI map (default: the village)"
    )
    parser.add_argument(
        "--scale", type=float, default=1, help="multiplies LEVEL's size; a tank is 64 by 40"
    )
    parser.add_argument(
        "--blocks",
        action="append",
        metavar="NAME=FLAGS",
        help="what a layer or class of LEVEL stops, such as hedge=sight+movement; may be repeated",
    )
    parser.add_argument("--seed", type=int, default=0, help="picks the placement (default: 0)")
    add_picture_option(parser, "survey.png")
    parser.set_defaults(run=_run)


def _load(options: argparse.Namespace) -> World:
    if options.level is None:
        if options.blocks or options.scale != 1:
            raise ValueError("--scale and --blocks need a LEVEL")
        return village().world
    with warnings_as_lines():
        level = load_level(options.level, blocks=parse_blocks(options.blocks), scale=options.scale)
    return level.world


def _point(point: Floats) -> str:
    return f"({round(point[0])}, {round(point[1])})"


def _degrees(angle: Floats) -> str:
    return f"{round(float(np.degrees(angle)))}°"


def _enemies(tank: int, chosen: Bools) -> str:
    return " ".join(NAMES[enemy] for enemy in ENEMIES[tank] if chosen[tank, enemy]) or "-"


def _row(fight: Skirmish, tank: int) -> dict[str, str]:
    row = {
        "tank": NAMES[tank],
        "at": _point(fight.position[tank]),
        "sees": _enemies(tank, fight.detection.seen),
        "hears": _enemies(tank, fight.detection.heard),
        "crossfire": _degrees(fight.arc.span[tank]) if fight.arc.crossfire[tank] else "-",
        "way out": "trapped" if fight.escape.trapped[tank] else "-",
        "cover": "-",
        "aim": "-",
    }
    if fight.escape.found[tank]:
        row["way out"] = _degrees(fight.escape.heading[tank])
    if fight.cover.found[tank]:
        row["cover"] = f"{_point(fight.cover.point[tank])} from {fight.cover.hidden_from[tank]}"
    if fight.target[tank] >= 0:
        row["aim"] = f"{_point(fight.aim[tank])} for {NAMES[fight.target[tank]]}"
    return row


def _table(fight: Skirmish) -> str:
    rows = [_row(fight, tank) for tank in range(len(NAMES))]
    rows.insert(0, {title: title for title in rows[0]})
    widths = {title: max(len(row[title]) for row in rows) for title in rows[0]}
    return "\n".join(
        "  ".join(row[title].ljust(width) for title, width in widths.items()).rstrip()
        for row in rows
    )


def _run(options: argparse.Namespace) -> None:
    if options.seed < 0:
        raise ValueError(f"--seed must be 0 or more, not {options.seed}")
    check_picture_name(options.output)
    world = _load(options)
    fight = stage(world, options.seed)
    print(f"{options.level or 'The village'}: {world!r}, seed {options.seed}\n")
    print(_table(fight))
    print(
        "\nCrossfire is the angle that the threats span. Headings grow from +x toward +y. Cover "
        f"hides\nfrom that many enemies. Gunners lead targets that drive at {SPEED:g} px/s."
    )

    from enfilade._cli.survey_picture import draw  # matplotlib is slow to import.

    save_picture(draw(fight), options.output, dpi=100)
    print(f"Saved {options.output}")
