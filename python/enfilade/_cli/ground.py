"""Opening a level from the command line, at a scale that has room for tanks."""

import argparse
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

import numpy as np

from enfilade._battle.scenario import Battle
from enfilade._cli.output import say, warnings_as_lines
from enfilade._levels.load import is_level, load_level
from enfilade._levels.rules import parse_blocks
from enfilade._levels.speeds import parse_speeds
from enfilade._levels.village import village
from enfilade._results import Floats
from enfilade._world.shapes import MAX_COORDINATE
from enfilade._world.world import World

CLEARANCE = 40.0  # A hull can pivot in this radius.
_SCALES = [2**power for power in range(13)]
_LEAST_AREA = 700.0**2
_LEAST_SHARE = 0.4  # Of the open ground. A corridor of 133 leaves this much for a tank's centre.
_LONGEST_DRIVE = 2400.0  # Platoons this far apart meet well within the time limit.
_SHORTEST_DRIVE = 400.0
_SAMPLES = 200
_TRIES = 8

Fight = TypeVar("Fight")


class NoRoomError(ValueError):
    def __init__(self, world: World) -> None:
        super().__init__(
            f"found no room for 8 tanks of 64 by 40 in {world!r}; enlarge the level with --scale, "
            "or open it up with --blocks"
        )
        self.world = world


def refuse_level_options(options: argparse.Namespace) -> None:
    if (
        options.blocks
        or options.speed
        or options.level is not None
        or options.scale not in (None, 1)
    ):
        raise ValueError("--scale, --blocks, --speed and --level need a LEVEL")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise ValueError(f"--seed must be 0 or more, not {seed}")


def set_up_on_level(
    options: argparse.Namespace, set_up: Callable[[World], Fight], *, drives: bool
) -> Fight:
    """Sets up a fight at the given scale, or the least that fits. Driving needs more room."""
    name, blocks, speeds = options.level, parse_blocks(options.blocks), parse_speeds(options.speed)
    level = int(name) if name and name.removeprefix("-").isdecimal() else name

    def load(scale: float) -> World:
        return load_level(
            options.file, blocks=blocks, speeds=speeds, scale=scale, level=level
        ).world

    with warnings_as_lines():
        world = load(1 if options.scale is None else options.scale)
    if options.scale is not None:
        return set_up(world)
    if not drives:
        with suppress(NoRoomError):
            return set_up(world)
    for scale in _roomy_scales(world):
        with suppress(NoRoomError):
            with warnings.catch_warnings(action="ignore"):  # They have been shown.
                scaled = load(scale) if scale > 1 else world
            fight = set_up(scaled)
            if scale > 1:
                say(f"Tanks of 64 by 40 do not fit this level at scale 1, so using --scale {scale}")
            return fight
    raise NoRoomError(world)


def load_battle(
    options: argparse.Namespace,
    in_village: Callable[[World, Floats, Floats], Battle],
    on_level: Callable[[World, Floats, Floats], Battle],
) -> Battle:
    """The scenario in the file, or else a battle that is set up between two posts."""
    if options.file is None or not is_level(options.file):
        refuse_level_options(options)
        if options.file is not None:
            return Battle.load(options.file)
        level = village()
        return in_village(level.world, level.markers["west"][0], level.markers["east"][0])

    def set_up(world: World) -> Battle:
        for posts in _choose_posts(world, np.random.default_rng(options.seed)):
            with suppress(ValueError):  # There is room for the leader, but not for the rest.
                return on_level(world, *posts)
        raise NoRoomError(world)

    check_seed(options.seed)
    return set_up_on_level(options, set_up, drives=True)


def corners(world: World) -> Floats:
    """Of its bounds, which every level has."""
    return np.reshape(world.bounds or (), (2, 2))


def _free_points(
    world: World, box: Floats, radius: float, rng: np.random.Generator
) -> tuple[Floats, float]:
    """Random points in a box where a disc fits, and the area that each stands for."""
    points = rng.uniform(box[0], box[1], (100 * _SAMPLES, 2))
    free = points[~world.contains(points, radius=radius)]
    area = float(np.ptp(box, axis=0).prod()) * len(free) / len(points)
    return free[:_SAMPLES], area / max(len(free[:_SAMPLES]), 1)


def _main_ground(world: World, radius: float, rng: np.random.Generator) -> tuple[Floats, float]:
    """Points in the largest stretch of ground that a disc can drive over, and its area."""
    points, area_each = _free_points(world, corners(world), radius, rng)
    largest = points[:0]
    while len(points) > len(largest):
        joined = np.isfinite(world.path_length(points[0], points, radius=radius))
        joined[0] = True
        largest, points = max(largest, points[joined], key=len), points[~joined]
    return largest, area_each * len(largest)


def _roomy_scales(world: World) -> Iterator[int]:
    """The scales at which a tank can reach enough ground, and a fair share of what is open."""
    rng = np.random.default_rng(0)  # The scale belongs to the level, whatever the seed.
    _, open_area = _main_ground(world, CLEARANCE / _SCALES[-1], rng)
    for scale in _SCALES:
        needed = max(_LEAST_SHARE * open_area, _LEAST_AREA / scale**2)
        is_possible = needed <= open_area and abs(corners(world)).max() * scale <= MAX_COORDINATE
        if is_possible and _main_ground(world, CLEARANCE / scale, rng)[1] >= needed:
            yield scale


def _choose_posts(world: World, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    """Pairs of places to start from, with a way between them."""
    for start in _main_ground(world, CLEARANCE, rng)[0][:_TRIES]:
        first, _ = _far_from(world, start, rng)
        second, drive = _far_from(world, first, rng)
        if drive >= _SHORTEST_DRIVE:
            yield first, second


def _far_from(world: World, start: Floats, rng: np.random.Generator) -> tuple[Floats, float]:
    """A distant place, roomy and out of sight if possible, and the length of the drive to it."""
    box = np.clip([start - _LONGEST_DRIVE, start + _LONGEST_DRIVE], *corners(world))
    points = np.concatenate([[start], _free_points(world, box, CLEARANCE, rng)[0]])
    drives = world.path_length(start, points, radius=CLEARANCE)
    drives = np.where(drives <= _LONGEST_DRIVE, drives, 0)
    is_cramped = world.contains(points, radius=3 * CLEARANCE)
    best = np.argmax(drives / (1 + is_cramped + world.line_of_sight(start, points)))
    return points[best], float(drives[best])
