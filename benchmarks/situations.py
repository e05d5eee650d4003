"""Seeded scenes of the kinds that the tactics are for. Blue is the side that is studied."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

import enfilade as ef
from benchmarks import arenas
from benchmarks.workloads import Floats

Side: TypeAlias = Mapping[str, Any]  # Keywords of add_platoon.

FIXED_GUN = ef.Tank(top_speed=0)


def _polar(distance: Floats | float, bearing: Floats | float) -> Floats:
    return np.stack([distance * np.cos(bearing), distance * np.sin(bearing)], axis=-1)


def _one_against(
    world: ef.World, at: Floats, heading: float, foes: Floats, blue: Side
) -> ef.Battle:
    battle = ef.Battle(world, 30)
    battle.add_platoon("blue", at, heading=heading, count=1, **blue)
    for post in foes:
        battle.add_platoon("red", post, heading=ef.bearing(post, at), count=1)
    return battle


def meeting(ground: str, count: int, seed: int, blue: Side, red: Side) -> ef.Battle:
    """Two platoons drive at each other's post, on a mirrored "field" or on one of the arenas."""
    if ground == "field":
        world, posts = arenas.mirrored(seed)
    else:
        world, posts = arenas.ground(ground), arenas.spawns(ground, seed)
    sides = ({"count": count, **side} for side in (blue, red))
    return arenas.face_off(world, posts[::-1] if seed % 2 else posts, *sides, time_limit=180)


def ambush(seed: int, blue: Side) -> ef.Battle:
    """In the village, two tanks have a clear shot from 400 to 600, and are 120° to 170° apart."""
    world, rng = arenas.ground("village"), np.random.default_rng(seed)
    while True:
        at, heading = rng.uniform((500, 500), (2700, 1700)), rng.uniform(-np.pi, np.pi)
        bearings = heading + np.radians(rng.uniform(60, 85)) * np.array([-1, 1])
        foes = at + _polar(rng.uniform(400, 600, 2), bearings)
        if (
            world.line_of_sight(at, foes, radius=10).all()
            and not world.contains([at, *foes], radius=45).any()
        ):
            return _one_against(world, at, heading, foes, blue)


def dead_end(seed: int, blue: Side) -> ef.Battle:
    """Two tanks stand in the mouth of a yard that is 320 wide, with blue at its far end."""
    rng = np.random.default_rng(seed)
    corners = np.array([(650, 160), (0, 160), (0, -160), (650, -160)])
    world = ef.World(ef.walls(corners[:-1], corners[1:], thickness=24))
    foes = np.array([(660, -80), (660, 80)]) + rng.uniform(-30, 30, (2, 2))
    return _one_against(
        world, rng.uniform((110, -50), (210, 50)), rng.uniform(-0.9, 0.9), foes, blue
    )


def trapped(seed: int, blue: Side) -> ef.Battle:
    """Blue is in a crossfire, with a wall behind it and a fence that stops only tanks all round."""
    rng = np.random.default_rng(seed)
    corners = np.array([(-110, 170), (170, 170), (170, -170), (-110, -170)])
    fence = ef.walls(corners[:-1], corners[1:], blocks=ef.Blocks.MOVEMENT)
    world = ef.World([fence, ef.boxes((-130, 0), (40, 900))])
    foes = _polar(rng.uniform(400, 600, 2), np.radians(rng.uniform(60, 75)) * np.array([-1, 1]))
    return _one_against(world, rng.uniform(-15, 15, 2), rng.uniform(-0.5, 0.5), foes, blue)


def crossing_target(seed: int, blue: Side) -> ef.Battle:
    """A fixed gun fires at an unarmed tank that drives past, 200 to 500 away."""
    distance = np.random.default_rng(seed).uniform(200, 500)
    blind = ef.Tank(health=1e6, gun_range=0, sight_range=0, hull_range=0)
    battle = ef.Battle(ef.World(), 8)
    battle.add_platoon("blue", (0, 0), count=1, tank=FIXED_GUN, **blue)
    battle.add_platoon(
        "red",
        (distance, -500),
        heading=np.pi / 2,
        count=1,
        tank=blind.replace(gunfire_range=0, hearing_range=0),
        objective=(distance, 2000),
    )
    return battle


def march(seed: int, blue: Side) -> ef.Battle:
    """Eight tanks cross the village."""
    start, goal = arenas.spawns("village", seed)
    battle = ef.Battle(arenas.ground("village"))
    battle.add_platoon(
        "blue", start, heading=ef.bearing(start, goal), count=8, objective=goal, **blue
    )
    return battle


def march_with_a_straggler(seed: int, blue: Side) -> ef.Battle:
    return march(
        seed, {"tank": [ef.Tank()] * 3 + [ef.Tank(top_speed=90)] + [ef.Tank()] * 4, **blue}
    )


def gate(seed: int, blue: Side) -> ef.Battle:
    """Two platoons of four make for one gate, 100 wide, from different sides of a yard."""
    rng = np.random.default_rng(seed)
    battle = ef.Battle(
        ef.World(ef.boxes([(0, 550), (0, -550)], (60, 1000)), bounds=(-1500, -1000, 1500, 1000))
    )
    for side in (1, -1):
        start = rng.uniform((-700, 200), (-500, 500)) * (1, side)
        battle.add_platoon("blue", start, objective=(1000, 400 * side), **blue)
    return battle
