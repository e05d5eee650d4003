"""``enfilade survey``: who sees whom on a level, which way is out, where to hide and to aim."""

import argparse

import numpy as np

from enfilade._cli import ground
from enfilade._cli.output import choose_picture, save_picture, say
from enfilade._cli.skirmish import ENEMIES, NAMES, SPEED, Skirmish, stage
from enfilade._levels.village import village
from enfilade._results import Bools, Floats


def _stage(options: argparse.Namespace) -> Skirmish:
    if options.file is None:
        ground.refuse_level_options(options)
        return stage(village().world, options.seed)
    return ground.set_up_on_level(options, lambda world: stage(world, options.seed), drives=False)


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


def run(options: argparse.Namespace) -> None:
    ground.check_seed(options.seed)
    picture = choose_picture(options.output, "survey.png")
    from enfilade._cli.survey_picture import draw, draw_level  # matplotlib is slow to import.

    try:
        fight = _stage(options)
    except ground.NoRoomError as error:
        save_picture(draw_level(error.world), picture, dpi=100)
        raise ValueError(f"{error}. {picture} shows the level as it loaded") from None
    say(f"{options.file or 'The village'}: {fight.world!r}, seed {options.seed}\n")
    say(_table(fight))
    say(
        "\nCrossfire is the angle that the threats span. Headings grow from +x toward +y. Cover "
        f"hides\nfrom that many enemies. Gunners lead targets that drive at {SPEED:g} px/s."
    )
    save_picture(draw(fight), picture, dpi=100)
    say(f"Saved {picture}")
