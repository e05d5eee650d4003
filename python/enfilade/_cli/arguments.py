"""The commands, and the arguments that each takes."""

import argparse
from importlib.metadata import version
from pathlib import Path

from enfilade._battle.settings import SKILLS
from enfilade._cli import fight, play, survey


def _add_level_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scale",
        type=float,
        help="multiplies the level's size; a tank is 64 by 40 (default: the least that fits)",
    )
    parser.add_argument(
        "--blocks",
        action="append",
        metavar="NAME=FLAGS",
        help="what a layer or class stops, such as hedge=sight+movement; may be repeated",
    )
    parser.add_argument(
        "--speed",
        action="append",
        metavar="NAME=FACTOR",
        help="how fast tanks drive on a layer or class, such as mud=0.5; may be repeated",
    )
    parser.add_argument("--level", metavar="NAME", help="an LDtk level's name or index")


def _add_picture_option(parser: argparse.ArgumentParser, default: str, note: str = "") -> None:
    text = f"a .png, .svg or .pdf file{note} (default: {default})"
    parser.add_argument("-o", "--output", type=Path, metavar="PICTURE", help=text)


def _add_survey_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Places four tanks a side on a level. Prints who detects whom, who is in a crossfire, and "
        "where each should drive, hide and aim, and saves a picture of that and of the whole level."
    )
    file_help = "a Tiled, LDtk or Moving AI level (default: the village)"
    parser.add_argument("file", nargs="?", metavar="LEVEL", help=file_help)
    _add_level_options(parser)
    parser.add_argument("--seed", type=int, default=0, help="picks the placement (default: 0)")
    _add_picture_option(parser, "survey.png")
    parser.set_defaults(run=survey.run)


def _add_fight_arguments(parser: argparse.ArgumentParser, picture: str, file_help: str) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help=file_help)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    _add_picture_option(parser, picture, "; the page goes beside it, as .html")
    parser.add_argument("--save", metavar="JSON", help="also write the scenario, to edit")


def _add_battle_arguments(parser: argparse.ArgumentParser) -> None:
    file_help = (
        "a scenario, as --save writes it, or a Tiled, LDtk or Moving AI level to fight on "
        "(default: eight against eight in the village)"
    )
    _add_fight_arguments(parser, "battle.png", file_help)
    _add_level_options(parser)
    parser.set_defaults(run=fight.run_battle)


def _add_dogfight_arguments(parser: argparse.ArgumentParser) -> None:
    file_help = "a scenario, as --save writes it (default: a raid on a convoy)"
    _add_fight_arguments(parser, "dogfight.png", file_help)
    parser.set_defaults(run=fight.run_dogfight)


def _add_play_arguments(parser: argparse.ArgumentParser) -> None:
    file_help = "a scenario, or a Tiled, LDtk or Moving AI level (default: the village)"
    skill_help = "your enemies' (default: veteran, or as the scenario says)"
    output_help = "an .html page to watch, or an .npz file for Replay.load (default: play.html)"
    parser.add_argument("file", nargs="?", metavar="FILE", help=file_help)
    parser.add_argument("--skill", type=str.lower, choices=SKILLS, help=skill_help)
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument("-o", "--output", type=Path, metavar="REPLAY", help=output_help)
    _add_level_options(parser)
    parser.set_defaults(run=play.run)


def make_parser() -> argparse.ArgumentParser:
    """The options that it gives have a `run`, which takes them and carries out the command."""
    parser = argparse.ArgumentParser(prog="enfilade", description="Combat AI for games.")
    parser.add_argument("--version", action="version", version=f"enfilade {version('enfilade')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    results = "print how it ended, and save a picture and a page that plays it"
    for name, summary, add_arguments in (
        ("survey", "place two teams on a level and explain their position", _add_survey_arguments),
        ("battle", f"run a battle, {results}", _add_battle_arguments),
        ("dogfight", f"run a dogfight, {results}", _add_dogfight_arguments),
        ("play", "drive a tank against waves of crews, and save the replay", _add_play_arguments),
    ):
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    return parser
