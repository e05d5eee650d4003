"""Tanks that are far from the standard one, and scenes that once ended in a stalemate."""

import pickle

import numpy as np
import pytest
import shapely
from conduct import hulls, obstacle_tree
from staging import add_dummies, events, polar

import enfilade as ef

KEEN = {"hearing_range": 900}
ONLY_HEDGEHOG = ef.Tactics(escape=False, cover=False)


def cornered(obstacle, bearing, **tank):
    """At the end of its hedgehog: its gap to the obstacle, and its angle off the attacker."""
    battle = ef.Battle(ef.World([obstacle]), 6.5)
    battle.add_platoon("blue", (0, 0), count=1, tactics=ONLY_HEDGEHOG, tank=ef.Tank(**KEEN | tank))
    add_dummies(battle, polar(400, bearing), polar(700, bearing - 120))
    replay = battle.run()
    gaps = shapely.distance(
        hulls(replay, slice(None), 0, 0), obstacle_tree(replay.world).geometries
    )
    settled = np.flatnonzero((replay.behavior[:, 0] == "hedgehog") & np.isnan(replay.goal[:, 0, 0]))
    tick = settled[np.argmax(np.diff(settled, append=10**6) > 1)]
    x, y = replay.position[tick, 1] - replay.position[tick, 0]
    assert gaps.min() > 0
    return gaps[tick], abs(np.degrees(np.arctan2(y, x) - replay.heading[tick, 0]))


@pytest.mark.parametrize("bearing", [20, 50, 80])
@pytest.mark.parametrize(
    "obstacle",
    [ef.circles((-110, 12), 15), ef.circles((-90, -25), 15), ef.boxes((-120, 20), (40, 40), 0.6)],
)
def test_a_hedgehog_ends_within_8_of_a_small_obstacle(obstacle, bearing):
    gap, off = cornered(obstacle, bearing)
    assert gap <= 8
    assert off == pytest.approx(24, abs=2)


def test_a_tank_with_no_reverse_gear_drives_forward_into_its_hedgehog():
    gap, off = cornered(ef.boxes((-110, 0), (20, 600)), 20, reverse_speed=0)
    assert gap <= 8
    assert off == pytest.approx(24, abs=2)


def test_fixed_guns_neither_escape_nor_hook():
    battle = ef.Battle(ef.World(), 4)
    battle.add_platoon("blue", (0, 0), count=8, tank=ef.Tank(top_speed=0, **KEEN))
    add_dummies(battle, polar(400, 70), polar(400, -70))
    behaviors = set(battle.run().behavior[:, :8].ravel())
    assert "pinned" in behaviors
    assert not behaviors & {"escape", "cover", "hedgehog", "hook"}


@pytest.mark.parametrize("gun_range", [120, 400])
def test_a_tank_closes_in_when_the_weakpoint_is_just_out_of_range(gun_range):
    battle = ef.Battle(ef.World(), 15)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(gun_range=gun_range))
    add_dummies(battle, (gun_range - 2, 0), heading=np.radians(110))
    assert len(events(battle.run(), "fired")) >= 3


def test_two_tanks_with_a_tree_between_them_find_a_shot():
    battle = ef.Battle(ef.World([ef.circles((0, 0), 5)]), 60)
    battle.add_platoon("blue", (-47, 0), count=1)
    battle.add_platoon("red", (47, 0), heading=np.pi, count=1)
    assert battle.run().outcome != "timeout"


@pytest.mark.parametrize(
    "tank",
    [
        {"length": 0.001, "width": 0.001},
        {"length": 900, "width": 3},
        {"top_speed": 1e6, "acceleration": 1e6, "turn_rate": 1e6},
        {"top_speed": 0.01, "reverse_speed": 0, "turret_rate": 0},
        {"gun_range": 0, "sight_range": 0, "hull_range": 0, "hearing_range": 1e6},
    ],
    ids=str,
)
def test_a_battle_of_extreme_tanks_pickles_at_any_tick(tank):
    battle = ef.Battle(ef.World([ef.boxes((0, 200), (100, 60))]), 10)
    battle.add_platoon("blue", (-300, 0), count=6, tank=ef.Tank(**tank), objective=(300, 0))
    battle.add_platoon("red", (300, 0), heading=np.pi, count=5)
    battle.add_platoon("green", (0, 500), count=2, tank=ef.Tank(**tank))
    sim = battle.start(3)
    while not sim.done:
        sim.step(ticks=23)
        sim = pickle.loads(pickle.dumps(sim))
    assert sim.state_hash == battle.run(3).state_hash == battle.run_many([9, 3]).state_hash[1]
