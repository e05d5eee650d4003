"""Tanks in mud and on roads."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import enfilade as ef

START, GOAL = (200, 200), (2800, 200)
PROBES = np.random.default_rng(0).uniform(0, (3000, 1500), (200, 2))


def fen(scale=1):
    """Mud, with a road that bends far aside on its way across."""
    road = scale * np.array([START, (700, 900), (2300, 900), GOAL])
    world = ef.World(bounds=scale * np.array([0, 0, 3000, 1500]))
    world = world.with_terrain(
        ef.boxes((1500 * scale, 700 * scale), (2200 * scale, 2000 * scale)), 0.3
    )
    return world.with_terrain(ef.walls(road[:-1], road[1:], thickness=110 * scale), 1.5)


def march(world, count=1, scale=1, goal=GOAL, time_limit=60):
    battle = ef.Battle(world, time_limit, victory=None)
    settings = {"tank": ef.Tank().scaled(scale), "doctrine": ef.Doctrine().scaled(scale)}
    start, goal = np.multiply([START, goal], scale)
    battle.add_platoon("blue", start, count=count, objective=goal, **settings)
    return battle


def arrival_time(replay, goal=GOAL, within=60):
    near = np.hypot(*(replay.position[:, 0] - goal).T) < within
    assert near.any()
    return near.argmax() / 30


@pytest.mark.parametrize(("throttle", "top"), [(1, 150), (-1, -75)])
@pytest.mark.parametrize("speed", [0.01, 0.5, 2])
def test_the_ground_multiplies_a_tanks_top_speed(speed, throttle, top):
    sim = march(ef.World().with_terrain(ef.circles(START, 5000), speed)).start()
    sim.step(ef.Controls(0, throttle=throttle), ticks=120)
    assert sim.velocity[0] == pytest.approx((top * speed, 0))


@pytest.mark.parametrize("count", [1, 4, 8])
def test_a_platoon_takes_the_road_and_stays_on_it(count):
    world = fen()
    replay = march(world, count).run()
    least = world.path_cost(START, GOAL, radius=40) / 150
    assert arrival_time(replay, within=150) < (1.15 if count == 1 else 1.8) * least
    in_mud = (world.speed_at(replay.position[: int(30 * least)]) < 1).mean()
    assert in_mud < (0.03 if count < 8 else 0.2)  # Eight jostle where they join the road.
    assert np.hypot(*(replay.position[-1] - GOAL).T).max() < 600


@pytest.mark.parametrize("speed", [0.02, 0.2, 5])
def test_a_crew_arrives_and_stops_on_any_ground(speed):
    goal = np.add(START, (100 + 1500 * speed, 0))
    world = ef.World().with_terrain(ef.circles(START, 20000), speed)
    replay = march(world, goal=goal).run()
    assert arrival_time(replay, goal) < (goal[0] - START[0]) / (150 * speed) + 4
    assert np.hypot(*(replay.position[-60:, 0] - goal).T).max() < 30


def past_a_parked_tank(mud, y):
    """The track of a tank that drives along y = 1000, with mud on one side or both."""
    world = ef.World(bounds=(0, 0, 4000, 2000)).with_terrain(mud, 0.3)
    battle = ef.Battle(world, 60, victory=None)
    battle.add_platoon("blue", (200, 1000), count=1, objective=(3800, 1000))
    battle.add_platoon("blue", (900, y), count=1, tank=ef.Tank(top_speed=0))
    return world, battle.run().position[:, 0]


@pytest.mark.parametrize("side", [1, -1])
def test_a_tank_passes_another_on_the_side_that_has_no_mud(side):
    mud = ef.boxes((2000, 1000 + 530 * side), (3400, 1000))
    world, track = past_a_parked_tank(mud, 1000 - 10 * side)
    assert world.speed_at(track).min() == 1
    assert track[-1, 0] > 3700


def test_a_tank_that_has_swerved_into_mud_goes_back_to_the_road():
    world, track = past_a_parked_tank(ef.boxes([(2000, 470), (2000, 1530)], (3400, 1000)), 1000)
    assert 900 < track[world.speed_at(track) < 1, 0].max() < 1200
    assert track[-1, 0] > 3700


def test_a_platoon_closes_on_an_enemy_across_mud_and_wins():
    battle = ef.Battle(fen(), 120)
    battle.add_platoon("blue", START, count=4, objective=GOAL)
    battle.add_platoon("red", (2800, 700), count=1, heading=np.pi, skill="recruit")
    assert set(battle.run_many(range(4)).winner) == {"blue"}


def test_a_battle_is_the_same_in_another_unit_of_length():
    small, usual = (march(fen(scale), 4, scale, time_limit=20).run() for scale in (1 / 32, 1))
    assert_array_equal(small.position * 32, usual.position)


def test_a_copy_and_a_saved_game_go_on_alike(tmp_path):
    sim = march(fen(), 4).start()
    sim.step(ticks=150)
    sim.save(tmp_path / "game")
    others = [sim.copy(), ef.BattleSimulation.load(tmp_path / "game")]
    sim.step(ticks=200)
    for other in others:
        assert_array_equal(other.world.speed_at(PROBES), fen().speed_at(PROBES))
        other.step(ticks=200)
        assert_array_equal(other.position, sim.position)


def test_a_replay_keeps_terrain_that_is_laid_and_taken_up(tmp_path):
    sim = march(fen()).start(record=True)
    bare = ef.World(bounds=sim.world.bounds)
    worlds = [sim.world, sim.world.with_terrain(ef.circles(START, 900), 0.1), bare]
    speeds = []
    for world in worlds:
        sim.world = world
        sim.step(ef.Controls(0, throttle=1), ticks=60)
        speeds.append(sim.velocity[0, 0])
    assert speeds[1:] == pytest.approx([15, 150])
    sim.replay().save(tmp_path / "fight.npz")
    replay = ef.Replay.load(tmp_path / "fight.npz")
    for tick, world in zip((30, 90, 150), worlds, strict=True):
        shown = replay._ground.world_at(replay._arrays, tick)
        assert_array_equal(shown.speed_at(PROBES), world.speed_at(PROBES))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"speed": 0}, r"from 0.01 to 100.*\$.world.terrain"),
        ({"shapes": [{"shape": "circle", "center": [0, 0], "radius": -1}]}, r"terrain\[1\].shapes"),
    ],
)
def test_a_scenario_says_where_its_terrain_is_wrong(damage, words, tmp_path):
    march(fen()).save(file := tmp_path / "battle.json")
    document = json.loads(file.read_text())
    document["world"]["terrain"][1] |= damage
    file.write_text(json.dumps(document))
    with pytest.raises(ValueError, match=words):
        ef.Battle.load(file)
