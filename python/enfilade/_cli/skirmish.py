"""Two teams placed on a level by seed, and what each tank makes of its position."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from enfilade._angles import bearing
from enfilade._cli.ground import CLEARANCE, NoRoomError, corners
from enfilade._results import Floats, Ints
from enfilade._tactics.cover import Cover, find_cover
from enfilade._tactics.escape import Escape, EscapeArc, escape_arc, plan_escape
from enfilade._tactics.gunnery import intercept
from enfilade._tactics.perception import Detection, detect
from enfilade._world.shapes import Blocks, Hulls
from enfilade._world.world import World

TEAMS = ("blue", "red")
NAMES = ("B1", "B2", "B3", "B4", "R1", "R2", "R3", "R4")
TEAM = np.repeat([0, 1], 4)
ENEMIES = np.array([np.flatnonzero(team != TEAM) for team in TEAM])

SPEED = 100.0
_SPACING = 150.0
_RINGS = np.array([(0.0, 380.0), (400.0, 800.0)])[TEAM]  # Blue has driven into an ambush.
_TRIALS = 400
_TRIES_FOR_A_TANK = 32


@dataclass(frozen=True)
class Skirmish:
    """Arrays of shape (..., 8), with blue's tanks first. Leading axes are separate placements."""

    world: World
    position: Floats
    heading: Floats
    turret_heading: Floats
    threats: Floats  # Shape (..., 8, 4, 2): each tank's enemies.
    detection: Detection  # Shape (..., 8, 8).
    arc: EscapeArc
    escape: Escape
    cover: Cover
    target: Ints  # The nearest enemy that is seen and open to fire, or −1.
    aim: Floats  # Where the shell meets it, or NaN.


def _vectors(length: Floats | float, heading: Floats) -> Floats:
    return np.stack([length * np.cos(heading), length * np.sin(heading)], axis=-1)


def _distances(position: Floats) -> Floats:
    distances: Floats = np.linalg.norm(position[..., None, :] - position[..., None, :, :], axis=-1)
    return distances


def _assess(world: World, position: Floats, heading: Floats, turret_heading: Floats) -> Skirmish:
    # Paths are too slow for hundreds of trials, but the one that is shown counts the real drive.
    distance: Literal["straight", "path"] = "path" if position.ndim == 2 else "straight"
    threats, hulls = position[..., ENEMIES, :], Hulls(position, heading)
    detection = detect(
        world, position, turret_heading, position, hull_headings=heading, hulls=hulls
    )
    velocity = _vectors(SPEED, heading)[..., None, :, :]
    guns = position[..., None, :]
    aims = intercept(guns, position[..., None, :, :], velocity).point
    can_fire = detection.seen & (TEAM[:, None] != TEAM)
    can_fire &= world.line_of_sight(guns, aims, against=Blocks.SHOTS)
    nearest = np.where(can_fire, _distances(position), np.inf).argmin(axis=-1)
    armed = can_fire.any(axis=-1)
    aim = np.take_along_axis(aims, nearest[..., None, None], axis=-2)[..., 0, :]
    return Skirmish(
        world,
        position,
        heading,
        turret_heading,
        threats,
        detection,
        escape_arc(position, threats),
        plan_escape(world, position, threats, radius=CLEARANCE),
        find_cover(world, position, threats, radius=CLEARANCE, distance=distance),
        np.where(armed, nearest, -1),
        np.where(armed[..., None], aim, np.nan),
    )


def _placements(world: World, rng: np.random.Generator) -> Floats:
    """Shape (trials, 8, 2): those trials in which every tank found room."""
    low, high = corners(world)
    centers = rng.uniform(low, high, (_TRIALS, 2))
    position = np.empty((_TRIALS, 0, 2))
    for nearest, farthest in _RINGS:
        shape = (len(centers), _TRIES_FOR_A_TANK)
        offsets = _vectors(rng.uniform(nearest, farthest, shape), rng.uniform(-np.pi, np.pi, shape))
        tries = centers[:, None] + offsets
        apart = np.linalg.norm(tries[:, :, None] - position[:, None], axis=-1) >= _SPACING
        free = apart.all(axis=-1) & ~world.contains(tries, against=Blocks.ALL, radius=CLEARANCE)
        chosen = np.take_along_axis(tries, free.argmax(axis=1)[:, None, None], axis=1)
        placed = free.any(axis=1)
        centers, position = centers[placed], np.concatenate([position, chosen], axis=1)[placed]
    if len(position) == 0:
        raise NoRoomError(world)
    return position


def _clear_headings(
    world: World, position: Floats, near: Floats, rng: np.random.Generator
) -> Floats:
    """Headings with room to drive on where there is any, so that no aim is led into a wall."""
    tries = near[..., None] + rng.uniform(-2, 2, (*near.shape, _TRIES_FOR_A_TANK))
    start = position[..., None, :]
    room = world.raycast(start, start + _vectors(2.5 * SPEED, tries), against=Blocks.MOVEMENT)
    return np.take_along_axis(tries, room.fraction.argmax(axis=-1)[..., None], axis=-1)[..., 0]


def _interest(trials: Skirmish) -> Floats:
    """Scores each trial: best with one escapable crossfire near cover, and about five shots."""
    lesson = trials.arc.crossfire & (trials.escape.gap == trials.arc.gap) & trials.cover.found
    on_view = (trials.detection.seen & (TEAM[:, None] != TEAM)).sum(axis=-2)
    in_reach = trials.world.line_of_sight(
        trials.position, trials.cover.point, against=Blocks.MOVEMENT
    )
    drama = np.where(lesson, 4.0 + on_view + trials.cover.hidden_from + 2 * in_reach, 0)
    gunners, crossfires = (trials.target >= 0).sum(axis=-1), trials.arc.crossfire.sum(axis=-1)
    interest: Floats = drama.max(axis=-1) - abs(gunners - 5) - abs(crossfires - 1)
    return interest


def stage(world: World, seed: int) -> Skirmish:
    """The most instructive of a few hundred random placements."""
    rng = np.random.default_rng(seed)
    position = _placements(world, rng)
    to_enemy = bearing(position, position[:, ENEMIES[:, 0] + np.arange(len(TEAM)) % 4])
    turret_heading = to_enemy + rng.uniform(-0.4, 0.4, to_enemy.shape)
    heading = _clear_headings(world, position, to_enemy, rng)
    best = np.argmax(_interest(_assess(world, position, heading, turret_heading)))
    return _assess(world, position[best], heading[best], turret_heading[best])
