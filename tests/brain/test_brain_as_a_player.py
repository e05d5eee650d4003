"""The brain has no way into the physics but Controls, and no knowledge but what is perceived."""

import copy
import pickle

import numpy as np
import pytest
from benchmarks import arenas, situations
from games import as_lists, edited
from tests.battle.staging import add_dummies, village_battle, wall_with_gap

import enfilade as ef


def march(count):
    battle = ef.Battle(wall_with_gap(100), 90)
    battle.add_platoon("blue", (-600, 300), count=count, objective=(1300, 0))
    battle.add_platoon("blue", (900, -300), heading=np.pi, count=2, objective=(-900, 0))
    return battle


@pytest.mark.parametrize(
    ("battle", "seed", "outcome"),
    [
        (village_battle(), 1, "victory"),
        (arenas.encounter("field", 3), 3, "victory"),
        (situations.meeting("village", 4, 1, *[{"skill": "elite"}] * 2), 1, "victory"),
        (village_battle(9), 2, "timeout"),
        (march(1), 0, "arrived"),
        (march(8), 5, "arrived"),
    ],
)
def test_a_lone_brain_that_plays_every_tank_fights_the_same_fight(battle, seed, outcome):
    replay, sim, brain = battle.run(seed), battle.start(seed), battle.brain(seed)
    np.testing.assert_array_equal(brain.position, sim.position)
    while not sim.done:
        sim.step(brain.think(1 / 30, sim.units))
        assert sim.position.tobytes() == replay.position[sim.tick].tobytes()
    assert (sim.outcome, sim.winner, sim.time) == (outcome, replay.winner, replay.duration)
    np.testing.assert_array_equal(sim.health, replay.health[-1])
    own = replay.events[np.isin(replay.events["kind"], brain.events["kind"])]
    columns = ["tick", "kind", "unit", "other", "x", "y"]
    assert brain.events[columns].tolist() == own[columns].tolist()
    assert brain.events["time"] == pytest.approx(own["time"])


@pytest.mark.parametrize("hearing", [250, 0])
@pytest.mark.parametrize("skill", ["veteran", "elite"])
def test_an_enemy_that_nobody_sees_or_hears_changes_no_control(skill, hearing):
    """The lurker keeps turning up among the platoon, wherever `detect` says that it is missed."""
    world = ef.World([ef.boxes([(700, 100), (300, -250)], (80, 80))])
    battle = ef.Battle(world, 25)
    tank = ef.Tank(hearing_range=hearing, health=1e6)
    battle.add_platoon("blue", (0, 0), count=8, objective=(1900, 0), tank=tank, skill=skill)
    battle.add_platoon("red", (1700, -100), heading=np.pi, count=2, tank=tank)
    [lurker] = add_dummies(battle, (0, 5000))
    sim, brains, rng = battle.start(), [battle.brain(), battle.brain()], np.random.default_rng(0)
    shots, nearest = 0, np.inf
    while not sim.done:
        units, blue = sim.units, sim.position[:8]
        spots = blue[0] + rng.uniform(-900, 900, (20, 2))
        noticed = ef.detect(
            world,
            blue,
            sim.turret_heading[:8],
            spots,
            hull_headings=sim.heading[:8],
            hearing_range=hearing,
        )
        # A hull that is itself unnoticed could still hide another enemy.
        apart = np.linalg.norm(spots[:, None] - blue, axis=-1).min(axis=1)
        in_the_way = [
            not ef.World(ef.circles(spot, 38))
            .line_of_sight(blue[:, None], sim.position[8:10])
            .all()
            for spot in spots
        ]
        missed = np.flatnonzero(~noticed.detected.any(axis=0) & ~np.array(in_the_way))
        spot = spots[missed[apart[missed].argmin()]] if len(missed) else np.nan
        nearest = apart[missed].min(initial=nearest)
        moved = edited(edited(units, "position", lurker, spot), "heading", lurker, rng.random())
        plain, other = (
            brain.think(1 / 30, told, manual=[8, 9, lurker])
            for brain, told in zip(brains, (units, moved), strict=True)
        )
        assert as_lists(plain) == as_lists(other)
        shots += plain.fire.sum()
        sim.step(plain)
    assert shots > 0
    assert nearest < hearing + 80


def test_an_enemy_in_plain_view_does_change_them():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, (500, 0))
    units = battle.start().units
    turrets = [
        battle.brain().think(0.1, edited(units, "position", 1, (500, y))).turret_heading[0]
        for y in (-300, 300)
    ]
    assert turrets == pytest.approx([-0.54, 0.54], abs=0.1)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda brain: pickle.loads(pickle.dumps(brain))]
)
def test_a_copy_of_a_brain_continues_identically(clone):
    battle = village_battle(40)
    sim, brain, twin = battle.start(4), battle.brain(4), battle.brain(4)
    while not sim.done:
        twin = clone(twin) if sim.tick % 37 == 0 else twin
        units = ef.Units(sim.position, sim.heading, health=sim.health)
        controls = brain.think(1 / 30, units)
        assert as_lists(twin.think(1 / 30, units)) == as_lists(controls)
        sim.step(controls)
    assert twin.events.tobytes() == brain.events.tobytes()
    assert len(brain.events) > 10


@pytest.mark.parametrize(("aim_high", "damage"), [(False, 20), (True, 45)])
def test_a_player_may_aim_at_the_engine_as_a_crew_does(aim_high, damage):
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, (400, 0))
    sim = battle.start()
    sim.step(ef.Controls([0, 1], fire=[True, False], aim_high=aim_high), ticks=40)
    assert sim.health[1] == 1e6 - damage


def test_units_tell_what_happened_in_the_whole_of_the_last_step():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), heading=np.pi / 2, count=1)
    add_dummies(battle, (0, 400), heading=np.pi / 2)
    sim = battle.start()
    sim.step(ef.Controls([0, 1], fire=[True, False]), ticks=6)
    units = sim.units
    assert (units.fired.tolist(), units.loaded.tolist()) == ([True, False], [False, True])
    np.testing.assert_allclose(
        [*units.shells, *units.shell_velocity], [(0, 100), (0, 500)], atol=1e-9
    )
    assert units.shell_shooter.tolist() == [0]
    sim.step(ef.Controls([0, 1]), ticks=30)
    assert not sim.units.fired.any()
    np.testing.assert_allclose(sim.units.hit_from, [np.nan, -np.pi / 2])
    sim.step(ef.Controls([0, 1]))
    assert np.isnan(sim.units.hit_from).all()
