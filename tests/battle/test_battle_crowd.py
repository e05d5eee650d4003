"""Crowds, patrols in tight places, and changes to the world under moving tanks."""

import numpy as np
import pytest
from benchmarks import mazes, situations, workloads
from benchmarks.suites import crowd
from staging import HARMLESS, add_dummies, wall_with_gap

import enfilade as ef


def with_door(world, center, size):
    return world.with_obstacles(ef.boxes(center, size)).with_changeable(len(world))


def set_door(sim, blocks):
    sim.set_world(sim.world.with_blocks(len(sim.world) - 1, blocks))


@pytest.mark.parametrize("seed", range(3))
def test_a_door_on_nobodys_road_changes_no_track(seed):
    world, posts, _ = mazes.maze(seed)
    world = with_door(world, np.add(world.bounds[:2], 10), (10, 10))
    calm, busy = (mazes.crossing(world, posts, 4, "head on", seed).start() for _ in range(2))
    for turn in range(100):
        set_door(busy, (ef.Blocks.NONE, ef.Blocks.ALL)[turn % 2])
        calm.step(ticks=9), busy.step(ticks=9)
    assert busy.position == pytest.approx(calm.position, abs=1)


@pytest.mark.parametrize("opens", [True, False])
def test_a_door_on_the_road_changes_the_path(opens):
    wall = ef.boxes([(0, 450), (0, -550)], [(20, 700), (20, 900)])
    world = with_door(ef.World([wall], bounds=(-2000, -1000, 2000, 1000)), (0, 0), (20, 200))
    battle = ef.Battle(world, 60)
    battle.add_platoon("blue", (-600, 0), count=1, objective=(600, 0))
    sim = battle.start(record=True)
    for is_open in (not opens, opens):
        set_door(sim, ef.Blocks.NONE if is_open else ef.Blocks.ALL)
        sim.step(ticks=30)
    sim.step(ticks=1800)
    assert sim.outcome == "arrived"
    assert (sim.replay().position[:, 0, 1].max() < 200) == opens


@pytest.mark.parametrize(("width", "count"), [(95, 2), (140, 5), (210, 8)])
def test_a_patrol_with_a_point_in_a_corridor_keeps_going_round(width, count):
    battle = ef.Battle(wall_with_gap(width, 900), 400, victory=None)
    battle.add_platoon("blue", (-1200, 0), count=count, patrol=[(0, 0), (-1200, 0), (1200, 0)])
    x = battle.run().position[6000:, :, 0].mean(axis=1)
    assert x.min() < -600
    assert x.max() > 500


@pytest.mark.parametrize("length", [100, 250, 600])
def test_a_sentry_drives_most_of_a_short_beat(length):
    battle = ef.Battle(ef.World(), 60, victory=None)
    battle.add_platoon("blue", (0, 0), count=1, patrol=[(0, 0), (0, length)])
    assert np.ptp(battle.run().position[900:, 0, 1]) > 0.7 * length


def test_a_wingman_whose_place_is_taken_comes_to_rest_beside_it():
    battle = ef.Battle(ef.World(), 40)
    battle.add_platoon("blue", (-900, 0), count=3, formation="line", objective=(0, 0))
    add_dummies(battle, (0, 100), team="blue")
    replay = battle.run()
    assert replay.outcome == "arrived"
    assert np.linalg.norm(replay.position[-1], axis=1).max() < 260


def test_a_platoon_drives_round_another_that_is_parked_before_and_on_its_objective():
    battle = ef.Battle(ef.World(), 40)
    battle.add_platoon("blue", (-1200, 0), count=1, objective=(0, 0))
    battle.add_platoon("blue", (0, 0), formation="column")
    assert np.linalg.norm(battle.run().position[-1, 0]) < 200


@pytest.mark.parametrize("oncoming", [False, True])
def test_a_wedge_closes_into_file_only_for_traffic_that_is_not_going_its_way(oncoming):
    battle = ef.Battle(ef.World(), 60)
    battle.add_platoon("blue", (-1500, 0), objective=(3000, 0))
    start, end = (1500, -1500) if oncoming else (-1500, 3000)
    for y in range(3):
        x = start + 500 * y * oncoming
        battle.add_platoon(
            "blue",
            (x, 250 + 100 * y),
            heading=np.pi * oncoming,
            count=1,
            objective=(end, 300 * y + 300),
        )
    sim, in_file = battle.start(), False
    while sim.position[0, 0] < 2000:
        sim.step(ticks=6)
        in_file |= np.array_equal(sim.explain(1).goal, (3000, 0))
    assert in_file == oncoming
    assert not np.array_equal(sim.explain(1).goal, (3000, 0))


def test_an_objective_that_is_cut_off_is_approached_round_what_is_in_the_way():
    battle = ef.Battle(wall_with_gap(40).with_obstacles(ef.boxes((-1200, 300), (80, 500))), 30)
    battle.add_platoon("blue", (-1600, 300), count=1, objective=(900, 300))
    assert battle.run().position[-1, 0] == pytest.approx((-50, 300), abs=20)


def test_a_tank_that_fights_in_the_only_gate_lets_a_friend_through():
    battle = ef.Battle(wall_with_gap(100, 200), 40, victory=None)
    battle.add_platoon("blue", (0, 0), count=1)
    friend = battle.add_platoon("blue", (-700, 0), count=1, objective=(400, 700))
    battle.set_stance(friend, move="obey")
    add_dummies(battle, (500, 0), heading=np.pi)
    replay = battle.run()
    assert replay.behavior[60, 0] == "pinned"
    assert replay.position[-1, 1] == pytest.approx((400, 700), abs=20)


def test_a_tank_far_outside_the_bounds_makes_for_the_nearest_edge():
    battle = ef.Battle(wall_with_gap(200))
    battle.add_platoon("blue", (-900, 0), count=1, tank=HARMLESS, objective=(900, 0))
    brain = battle.brain()
    brain.think(0.2, ef.Units([(-1e6, 0)], [0.0]))
    assert brain.think(0.2, ef.Units([(-1e6, 0)], [0.0])).throttle[0] > 0


def test_platoons_on_one_post_start_clear_of_each_other_whatever_their_sizes():
    battle = ef.Battle(ef.World(), victory=None)
    scales = np.resize([0.5, 1, 2], 12)
    for scale in scales:
        battle.add_platoon("blue", (0, 0), tank=ef.Tank().scaled(scale))
    position, radius = battle.start().position, np.hypot(32, 20) * scales.repeat(4)
    one, other = np.triu_indices(len(position), 1)
    assert (np.hypot(*(position[one] - position[other]).T) > radius[one] + radius[other]).all()


def test_taking_turns_at_a_gate_costs_no_time():
    def seconds(right_of_way):
        side = {"tactics": ef.Tactics(right_of_way=right_of_way)}
        return sum(situations.gate(seed, side).run().duration for seed in range(60))

    assert seconds(True) <= seconds(False)


@pytest.mark.parametrize("size", [1, 4])
def test_every_tank_of_a_crowd_arrives(size):
    field = workloads.field(600)
    battle, goals = crowd.marches(field.world((0, 0, field.side, field.side)), 120, size)
    assert np.isfinite(crowd.arrival_times(crowd.stepper(battle), goals, 180)).all()


def test_a_large_crowd_gets_its_paths_over_several_decisions_and_waits_for_them():
    battle = ef.Battle(ef.World([ef.boxes((0, 0), (20, 40_000))]), victory=None)
    for y in range(-12_000, 12_000, 300):
        battle.add_platoon("blue", (-900, y), count=1, objective=(900, y))
    brain = battle.brain()
    units, planned = ef.Units(brain.position, brain.heading), []
    for _ in range(5):
        throttle = brain.think(0.4, units).throttle
        has_path = np.array([len(brain.explain(tank).path) > 2 for tank in range(80)])
        assert not throttle[~has_path].any()
        planned.append(has_path.sum())
    assert planned == [16, 32, 48, 64, 80]


def test_a_platoon_of_a_large_army_misses_one_turn_at_most_in_a_busy_frame():
    posts = range(0, 40_000, 1000)
    battle = ef.Battle(ef.World(ef.boxes([(0, y) for y in posts], (20, 150))), victory=None)
    for y in posts:
        battle.add_platoon("blue", (-200, y), count=4, objective=(200, y))
    brain = battle.brain()
    units = ef.Units(brain.position, brain.heading)
    brain.think(0.4, units)
    assert 0.2 < (brain.behavior == "hold").mean() < 0.8
    brain.think(0.4, units)
    assert "hold" not in brain.behavior
