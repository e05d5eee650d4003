"""One example of each call that reaches the core. Every safety test runs them all.

Batch functions come from tests/core/batch_calls.py. Anything else needs a line in OTHER_CALLS, and
a test fails until it has one.
"""

import tempfile
from dataclasses import astuple, is_dataclass

import numpy as np
import pytest
from tests.core.batch_calls import CALLS as BATCH_CALLS
from tests.core.batch_calls import GROUP, HULLS, POINT, WORLD, Call, Uniform

import enfilade as ef
from enfilade import _core, rl
from enfilade._world.queries import path_map

SCATTER = np.random.default_rng(1).uniform(0, 1000, (80, 2))


def make_world():
    """Every kind of obstacle, and one far enough away that the index has to split."""
    corners = np.array([(0, 0), (200, 0), (200, 200), (100, 60), (0, 200)])
    hole = np.array([(20, 20), (40, 20), (30, 40)])
    return ef.World(
        [
            ef.boxes(SCATTER[:20], (60, 30), np.arange(20)),
            ef.circles(SCATTER[20:], 4),
            ef.circles((1e7, 1e7), 8),
            ef.walls([(100, 400), (260, 400)], [(200, 400), (400, 400)], thickness=4),
            ef.polygon(corners + 700, holes=[hole + 700]),
        ],
        bounds=(-50, -50, 1050, 1050),
    )


def make_battle(time_limit):
    battle = ef.Battle(make_world(), time_limit=time_limit)
    battle.add_platoon("red", (200, 200), count=3, objective=(900, 600))
    battle.add_platoon("blue", (800, 500), heading=np.pi, count=3)
    return battle


def make_dogfight(time_limit):
    fight = ef.Dogfight(time_limit=time_limit)
    fight.add_player((0, 0, 0), waypoints=[(0, 0, -300), (200, 50, 0)], loop=True)
    fight.add_wing((0, 0, 0), 3)
    fight.add_squadron("enemy", (0, 90, -400), count=2, skill="elite")
    fight.add_squadron("player", (0, 90, 90), count=2, escort=0, arrival=0.1)
    rocks = [(90, 0, -150), (-160, 20, 60)], (25, 15, 20)
    fight.add_rocks(*rocks, orientation=(1, 2, 3, 4), velocity=(1, 0, 2))
    return fight


def make_endless_fight():
    """A dogfight whose sides never meet, for a day."""
    peace = ef.Dogfight(time_limit=86400)
    peace.add_player((0, 0, 0), waypoints=[(0, 0, -300), (200, 50, 0)], loop=True)
    peace.add_wing((1e6, 0, 0), 60)
    return peace


# How to make each kind of fight, and controls for its first unit.
FIGHTS = {
    "battle": (make_battle, lambda: ef.Controls(0, throttle=1, fire=True)),
    "dogfight": (make_dogfight, lambda: ef.Stick(0, throttle=1, fire=True)),
}


def fight_calls(name, make, controls):
    def step_and_copy():
        simulation = make(1).start(seed=1)
        simulation.step(controls(), ticks=5)
        twin = simulation.copy()
        twin.step()
        return twin.state_hash, twin.position, len(twin.events)

    return {
        f"{name}, run": serial(lambda: make(1).run(seed=1).position),
        f"{name}, run_many": Call(lambda workers: make(0.2).run_many(range(3), workers=workers)),
        f"{name}, step": serial(step_and_copy),
    }


def think_and_copy():
    battle = make_battle(1)
    simulation, brain = battle.start(), battle.brain()
    for _ in range(3):
        simulation.step(brain.copy().think(0.2, simulation.units, manual=[0]), ticks=6)
        brain.think(0.2, ef.Units(simulation.position.tolist(), 0))
    return simulation.state_hash, brain.wanted_velocity, len(brain.events)


def change_a_fight():
    battle = ef.Battle(ef.World(ef.circles((100, 0), 9)))
    battle.add_destructibles(0, 1)
    battle.add_platoon("red", (0, 0), count=2)
    simulation = battle.start(record=True)
    simulation.step(ef.Controls(0, fire=True), ticks=9)
    simulation.remove(1)
    simulation.add_platoon("blue", (0, 500), count=1, arrival=0.5)
    simulation.order(0, patrol=[(0, 0), (90, 90)])
    simulation.set_relation("red", "blue", "neutral")
    simulation.add_platoon("red", (0, -300), count=2)
    simulation.regroup([2, 0])
    simulation.order(2, target=3)
    simulation.set_stance(0, move="defend")
    simulation.set_priority(1, 2, max_attackers=1)
    simulation.retune(0, skill="ace", tank=simulation.settings(0).tank.replace(reload_time=0.5))
    simulation.report_noise((0, 0), 50)
    simulation.set_state(0, health=5)
    simulation.set_world(battle.world.with_blocks(0, ef.Blocks.SIGHT))
    simulation.forget_events(0.1)
    simulation.step(ticks=9)
    simulation.events_since(0.2)
    return simulation.replay().state_hash, simulation.world.blocks, simulation.explain(0).path


def fly_and_change_ships():
    fight = ef.Dogfight()
    fight.add_squadron("red", (0, 0, 0), count=2)
    simulation, brain = fight.start(), fight.brain()
    simulation.step(brain.think(0.2, simulation.ships, rocks=ef.Rocks((0, 0, 90), 9), manual=0))
    simulation.remove(1)
    simulation.add_squadron("blue", (0, 0, -200), count=2)
    simulation.regroup(2)
    simulation.order(0, patrol=[(0, 0, 0), (90, 0, 0)])
    simulation.retune(0, skill="ace", gun=ef.MachineGun(fire_rate=30))
    with tempfile.TemporaryDirectory() as folder:
        simulation.save_game(f"{folder}/game.save")
        loaded = ef.DogfightSimulation.load(f"{folder}/game.save")
    loaded.step()
    return loaded.state_hash, loaded.explain(0).goal


def save_and_load():
    simulation = make_battle(1).start()
    simulation.step(ticks=3)
    with tempfile.TemporaryDirectory() as folder:
        simulation.save(f"{folder}/game.save")
        return ef.BattleSimulation.load(f"{folder}/game.save").state_hash


def learn_and_replay(workers):
    battle = ef.Battle(ef.World(ef.circles((100, 0), 9)), time_limit=0.4)
    battle.add_platoon("red", (0, 0), count=1)
    arena = rl.Arena(battle, 1, workers=workers)
    arena.reset()
    steps = [arena.step([[[1, 0]]]).final_state for _ in range(2)]
    return steps, arena.state(), arena.replay().state_hash, arena._snapshot(0).position


class NewWorld(Uniform):
    """An argument that is a world with nothing cached yet."""

    def __init__(self):
        pass

    def draw(self, rng, shape):
        return make_world()


def serial(function, **arguments):
    """A call that takes no `workers`."""
    return Call(lambda workers, **drawn: function(**drawn), **arguments)


def change_and_find_path(world):
    shut = world.with_changeable([0, 1, 81, 83])
    opened = shut.with_blocks([1, 83], ef.Blocks.NONE)
    smoky = opened.with_obstacles(ef.circles((9, 9), 50, blocks=ef.Blocks.SIGHT))
    return [changed.find_path((0, 0), (990, 990), radius=9) for changed in (shut, smoky)][-1]


RING = np.random.default_rng(4).uniform(-900, 900, (300, 2))
CONVOY = ef.Hulls(RING[:30] / 2, 0)

OTHER_CALLS = {
    "World": serial(lambda at: make_world().contains(at), at=POINT),
    "from_grid": serial(lambda: ef.World.from_grid(np.eye(6)).contains(SCATTER / 200)),
    "Hulls": serial(lambda at: ef.Hulls(at, 0)._packed, at=POINT),
    "outlines": serial(lambda at: ef.circles(at[:4], 5).outlines(), at=POINT),
    "odd strides": serial(lambda at, k: ef.escape_arc(at[::-1], k[..., ::-1]), at=POINT, k=GROUP),
    "shared group": serial(lambda at: ef.escape_arc(at, at[:4, ::-1]), at=POINT),
    "tuples": serial(
        lambda world: world.line_of_sight((1.5, 2), [900, 700.5], hulls=HULLS), world=NewWorld()
    ),
    "find_path": serial(
        lambda world: world.find_openings(world.find_path((0, 0), (990, 990), radius=9)),
        world=NewWorld(),
    ),
    "preparation": serial(lambda: _core.preparation_of(path_map(WORLD, 0)) != 0),
    "terrain": serial(
        lambda: (
            ef.World(ef.circles((0, 0), 9))
            .with_changeable(0)
            .with_terrain(
                [ef.circles((0, 0), 50), ef.polygon([(0, 0), (99, 0), (0, 99)])], [0.5, 2]
            )
            .find_path((-70, -9), (70, 9))
        )
    ),
    "changed world": serial(change_and_find_path, world=NewWorld()),
    "path_length, new map": Call(
        lambda world, **ends: world.path_length(**ends), world=NewWorld(), start=POINT, goal=(0, 0)
    ),
    "cover by path": Call(
        ef.find_cover, world=NewWorld(), position=POINT, threats=SCATTER[:2], distance="path"
    ),
    "firing position by path": Call(
        ef.find_firing_position, world=NewWorld(), position=POINT, target=(0, 0), distance="path"
    ),
    "visibility_polygon": serial(lambda: WORLD.visibility_polygon((-20, -20), max_range=400)),
    "exposure": Call(WORLD.exposure, observers=SCATTER[:3], points=POINT, hulls=HULLS),
    "indexed hulls": serial(lambda: WORLD.raycast(RING, -RING, against=1, hulls=CONVOY)),
    "float32": serial(lambda at: ef.bearing(np.float32(at)[:, None], np.float32(at[:3])), at=POINT),
    "brain": serial(think_and_copy),
    "ships": serial(fly_and_change_ships),
    "changes": serial(change_a_fight),
    "simulator": serial(lambda: (_core.describe_simulator("brain"), _core.default_spacings())),
    "mapped exposure": serial(lambda: WORLD.exposure(RING[:3], np.tile(RING, (9, 1)))),
    "configuration": serial(lambda: (_core.build_facts(), _core.has_avx2())),
    "threads": serial(lambda: _core.count_threads(-1)),
    "defaults": serial(lambda: (_core.defaults(), _core.describe_behaviors(False))),
    "arena": Call(learn_and_replay),
    "saved game": serial(save_and_load),
}
for name, fight in FIGHTS.items():
    OTHER_CALLS |= fight_calls(name, *fight)

CALLS = BATCH_CALLS | OTHER_CALLS
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
MANY_ROWS = 2100  # Enough to release the GIL and to start a second worker.


def with_arrays(arguments, change):
    return {k: change(v) if isinstance(v, np.ndarray) else v for k, v in arguments.items()}


def assert_same(result, expected):
    np.testing.assert_equal(*(astuple(r) if is_dataclass(r) else r for r in (result, expected)))
