"""Chase assist, the orbit pilot and dogfights.

The two rules are timed for one of 1,000,000 ships with random poses, each with its own target 20 to
600 away; the pilots are armed, and have no rocks. The peers return the same fields. A dogfight is
timed for one tick, in a flat field with ten rocks for each ship. A third of the ships are pilots
that orbit the player, a third are pilots flown by a stick with the trigger held, and a third are
freighter cars scattered through the field for the bullets to hit.

`think` is timed frame by frame at 60 frames a second, from Python, once the sides have met. Pairs
of squadrons of four veterans fight among ten drifting rocks for each ship, which the brain is told
of in every frame. The tanks are pairs of platoons of eight, in the field of 200 obstacles that each
has in the battles above.
"""

import json
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import enfilade as ef
from benchmarks.harness import Row, best_times, if_available, race, scaled_row, seconds_for
from benchmarks.suites.battle import crowded
from benchmarks.suites.kernels import against_a_copy, agree, by_coordinate
from benchmarks.workloads import Floats

DT, GUN_RANGE = 1 / 30, 300.0
TICKS = 96


def against(ours: partial[Any], peer: str, *arguments: object) -> Row:
    name = ours.func.__name__
    module = import_module(f"benchmarks.peers.flight_with_{peer.lower()}")
    theirs = partial(getattr(module, name), *arguments)
    return race(name, ours, peer, theirs, agree=agree, count=len(ours.args[0]))


def rules(count: int) -> Iterator[Row]:
    rng = np.random.default_rng(0)
    position, direction = rng.uniform(-2000, 2000, (count, 3)), rng.normal(size=(count, 3))
    direction *= (rng.uniform(20, 600, count) / np.linalg.norm(direction, axis=1))[:, None]
    ships = position, rng.normal(size=(count, 4)), position + direction
    phase = rng.uniform(-np.pi, np.pi, count)
    calls = [
        (partial(ef.chase_assist, *ships), ()),
        (
            partial(ef.orbit_pilot, *ships, phase, dt=DT, gun_range=GUN_RANGE),
            (phase, DT, GUN_RANGE),
        ),
    ]
    for ours, rest in calls:
        for peer in ("Numba", "NumPy"):
            theirs = *by_coordinate(*ships), *rest
            yield if_available(ours.func.__name__, against, ours, peer, *theirs)
        yield against_a_copy(ours.func.__name__, ours, count)


def entity(tag: str, place: Floats, **components: object) -> dict[str, object]:
    transform = dict(zip("xyz", place, strict=True))
    return {"tags": [tag], "components": {"Transform6DOF": transform, **components}}


def ship(number: int, place: Floats) -> dict[str, object]:
    if number % 3 == 0:
        return entity("freighter" if number else "player", place if number else np.zeros(3))
    x, y, z = place
    radius = np.hypot(x, z)
    orbit = {"orbitRadius": radius, "orbitHeight": y, "orbitAngle": np.arctan2(z, x)}
    pilot = orbit | {"angularVel": (-1) ** number * 40 / radius}
    return entity("enemy", place, AiPilot=pilot, FlightIntent={}, MachineGun={"damage": 0})


def crowded_sky(ships: int) -> partial[None]:
    """Return a call that runs some ticks of a fight whose density does not depend on its size."""
    rng = np.random.default_rng(0)
    reach = np.array([150 * ships**0.5, 150, 150 * ships**0.5])
    places = enumerate(rng.uniform(-reach, reach, (ships, 3)))
    with TemporaryDirectory() as folder:
        path = Path(folder, "scene.json")
        path.write_text(json.dumps({number: ship(number, place) for number, place in places}))
        fight = ef.Dogfight.load(path)
    fight.crash_damage, fight.time_limit = 0, 3600
    rocks = 10 * ships, 3
    fight.add_rocks(rng.uniform(-reach, reach, rocks), rng.uniform(5, 20, rocks))
    sim = fight.start()
    gunners = ef.Stick(np.arange(1, ships, 3), yaw=0.2, throttle=0.4, fire=True)
    sim.step(gunners, ticks=60)
    return partial(sim.step, gunners, ticks=TICKS)


def scaling(ships: int) -> Row:
    small, large = (t / TICKS for t in best_times(crowded_sky(ships), crowded_sky(10 * ships)))
    name = f"a tick of {10 * ships:,} ships and {100 * ships:,} rocks"
    return scaled_row(name, large, "a tenth as many", small)


def squadrons(ships: int) -> ef.Dogfight:
    """Return fights side by side, each in a square of its own."""
    rng, fight = np.random.default_rng(0), ef.Dogfight()
    columns = int(np.ceil((ships / 8) ** 0.5))
    for pair in range(ships // 8):
        middle = 1500 * np.array([pair % columns, 0, pair // columns])
        for team, side in (("blue", 1), ("red", -1)):
            place = middle + rng.normal((0, 0, 400 * side), 60)
            fight.add_squadron(team, place, count=4, objective=middle)
        fight.add_rocks(
            middle + rng.uniform((-750, -200, -750), (750, 200, 750), (80, 3)),
            rng.uniform(5, 30, (80, 3)),
            orientation=rng.normal(size=(80, 4)),
            velocity=rng.normal(0, 2, (80, 3)),
        )
    return fight


def frame_times(fight: ef.Dogfight | ef.Battle, frames: int) -> Floats:
    """Return the least time of each frame, of three brains that are told the same."""
    sim: Any = fight.start()
    sim.step(ticks=240)
    first: Any = fight.brain()
    brains, times = [first, first.copy(), first.copy()], np.empty((frames + 12, 3))
    for frame, row in enumerate(times):
        sim.step(ticks=frame % 2)
        is_sky = isinstance(fight, ef.Dogfight)
        told, rocks = (sim.ships, {"rocks": sim.rocks}) if is_sky else (sim.units, {})
        row[:] = [seconds_for(partial(brain.think, 1 / 60, told, **rocks)) for brain in brains]
    return times[12:].min(axis=1)


def thinking(ships: int, frames: int) -> Iterator[Row]:
    few, many = (frame_times(squadrons(count), frames) for count in (ships // 10, ships))
    tanks = frame_times(crowded(ships // 16, 0), frames)
    name = f"`think` for {ships:,} fighters and {10 * ships:,} rocks"
    yield scaled_row(name, many.mean(), "as many tanks", tanks.mean())
    yield scaled_row("the same", many.mean(), "a tenth as many", few.mean())
    yield scaled_row("its worst frame", many.max(), "the mean", many.mean())


def run(quick: bool) -> Iterator[Row]:
    yield from rules(20_000 if quick else 1_000_000)
    for ships in (12,) if quick else (30, 300):
        yield scaling(ships)
    yield from thinking(*(80, 6) if quick else (1040, 240))
