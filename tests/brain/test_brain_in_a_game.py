"""Uneven frames, tanks that the game moves about, and what is left out of Units."""

import pickle
import re

import numpy as np
import pytest
from games import Kinematic, as_lists, edited
from tests.battle.staging import PERFECT, add_dummies, village_battle, wall_with_gap
from tests.saves.saved_columns import pack, unpack

import enfilade as ef

GOAL = (900, 400)


def through_a_gate(count=1):
    battle = ef.Battle(wall_with_gap(130, 60))
    battle.add_platoon("blue", (-600, 400), count=count, objective=GOAL)
    return Kinematic(battle)


def has_arrived(game):
    return np.hypot(*(game.position[0] - GOAL)) < 40 and (game.position[:, 0] > 300).all()


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("dt", [1 / 240, 1 / 60, 0.1, 0.37, 1, "uneven"])
def test_a_march_arrives_and_stops_at_any_frame_rate(dt, count):
    rng = np.random.default_rng(0)
    game = through_a_gate(count)
    dt = (lambda: rng.choice([0, 0.001, 0.02, rng.random(), 1])) if dt == "uneven" else dt
    game.play(75, dt)
    assert has_arrived(game)
    before = game.position.copy()
    game.play(3, dt)
    np.testing.assert_array_equal(game.position, before)


def test_a_tank_in_deep_mud_keeps_going():
    game = through_a_gate()
    game.pace = 0.1
    behaviors = set()
    while game.time < 170:
        game.frame(0.1)
        behaviors.add(game.brain.behavior[0])
    assert has_arrived(game)
    assert behaviors == {"advance", "hold"}


def test_a_tank_that_a_wind_pushes_still_arrives():
    game = through_a_gate()
    while game.time < 30:
        game.position[0, 1] += 1
        game.frame(1 / 30)
    assert has_arrived(game)


@pytest.mark.parametrize("when", [3, 25])
@pytest.mark.parametrize("place", [(-1500, -800), (-35, 500), (-10, 500), (1990, 0)])
def test_a_tank_that_is_teleported_even_into_a_wall_finds_its_way(place, when):
    game = through_a_gate()
    game.play(when)
    game.position[0] = place
    game.play(30)
    assert has_arrived(game)


def test_a_unit_that_does_not_steer_as_a_tank_follows_wanted_velocity():
    game = through_a_gate(4)
    for _ in range(900):
        game.brain.think(1 / 30, ef.Units(game.position, 0))
        game.position += game.brain.wanted_velocity / 30
        assert not game.world.contains(game.position, radius=20).any()
    assert has_arrived(game)
    assert not game.brain.wanted_velocity.any()


def duel(skill=PERFECT):
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1, skill=skill, tank=ef.Tank(top_speed=0))
    add_dummies(battle, (600, 0), heading=np.pi)
    return battle.brain()


@pytest.mark.parametrize("dt", [0.008, 1 / 30, 0.25])
def test_without_being_told_it_reloads_and_leads_a_moving_target(dt):
    brain, shots = duel(), []
    for time in np.arange(0, 8, dt):
        target = (600, 60 * time - 240)
        controls = brain.think(dt, ef.Units([(0, 0), target], [0, np.pi]), manual=1)
        if controls.fire[0]:
            shots.append(time)
            aim = ef.lead_point((0, 0), target, (0, 60), lead=1)
            assert time < 0.3 or controls.turret_heading[0] == pytest.approx(
                ef.bearing((0, 0), aim), abs=0.01
            )
    assert np.diff(shots) == pytest.approx([2.5] * 3, abs=dt)


@pytest.mark.parametrize("calls_per_move", [1, 2, 5])
def test_it_leads_a_target_that_the_game_moves_less_often_than_it_calls(calls_per_move):
    brain = duel()
    for call in range(200):
        target = (600, 100 * (call - call % calls_per_move - 200) / 120)
        controls = brain.think(1 / 120, ef.Units([(0, 0), target], [0, np.pi]), manual=1)
    assert controls.turret_heading[0] == pytest.approx(np.arctan(100 / 500), abs=0.05)


@pytest.mark.parametrize("rate", [30, 144])
@pytest.mark.parametrize("lag", [0.05, 0.3])
def test_it_fires_at_a_crossing_target_with_a_turret_that_trails(lag, rate):
    brain, turret, shots = duel(), 0.0, 0
    for time in np.arange(0, 11, 1 / rate):
        target = 400 * np.array([np.cos(time * 0.375), np.sin(time * 0.375)])
        units = ef.Units([(0, 0), target], 0, turret_heading=turret)
        controls = brain.think(1 / rate, units, manual=1)
        turret += ef.wrap_angle(controls.turret_heading[0] - turret) / (rate * lag)
        shots += controls.fire[0]
    assert shots >= 4


def test_the_reload_runs_from_a_shot_that_the_game_reports():
    brain = duel()
    brain.think(0.1, ef.Units(brain.position, brain.heading, fired=[True, False]), manual=0)
    units = ef.Units(brain.position, brain.heading, fired=False)
    fires = [brain.think(0.1, units).fire[0] for _ in range(30)]
    assert fires == [False] * 23 + [True] * 7  # A shot that is not reported was refused.


def test_the_shot_carries_the_gunners_error():
    brain = duel(ef.Skill(aim_error=0.03))
    units = ef.Units(brain.position, brain.heading, loaded=True)
    frames = [brain.think(0.1, units, manual=1) for _ in range(800)]
    shots = [controls.turret_heading[0] for controls in frames if controls.fire[0]]
    assert np.std(shots) == pytest.approx(0.03, rel=0.1)


@pytest.mark.parametrize(("dt", "loaded"), [(0, True), (0.1, False)])
def test_nobody_fires_in_a_pause_or_with_an_empty_gun(dt, loaded):
    brain = duel()
    brain.think(0.1, ef.Units(brain.position, brain.heading, loaded=False))
    units = ef.Units(brain.position, brain.heading, loaded=loaded)
    assert not any(brain.think(dt, units).fire[0] for _ in range(50))
    assert brain.think(0.1, ef.Units(brain.position, brain.heading, loaded=True)).fire[0]


def test_dead_absent_and_manual_tanks_get_neutral_controls_until_they_are_back():
    battle = ef.Battle(ef.World())
    for y in range(4):
        battle.add_platoon("blue", (0, 300 * y), count=1, objective=(900, 300 * y))
    brain, units = battle.brain(), battle.start().units
    changed = edited(edited(units, "health", 0, -5), "position", 1, np.nan)
    controls = brain.think(0.2, edited(changed, "heading", 1, np.nan), manual=[2])
    assert brain.behavior.tolist() == ["destroyed", "absent", "manual", "advance"]
    assert (controls.tanks.tolist(), controls.throttle.tolist()) == ([0, 1, 2, 3], [0, 0, 0, 1])
    assert np.isnan(controls.turret_heading).tolist() == [True, True, True, False]
    assert brain.position[1].tolist() == [0, 300]
    controls.throttle[2] = 0.5
    assert brain.think(0.2, units).throttle.tolist() == [1] * 4


@pytest.mark.parametrize("hitch", [1.01, 5, 3600, 1e300])
def test_a_march_goes_on_after_hitches_in_which_the_game_stood_still(hitch):
    game = through_a_gate(4)
    for _ in range(8):
        game.play(2)
        before = game.brain.time
        game.brain.think(hitch, ef.Units(game.position, game.heading))
        assert game.brain.time - before == pytest.approx(min(hitch, 1e6))
    game.play(15)
    assert has_arrived(game)


def test_a_brain_that_has_thought_for_ages_still_saves_and_loads(tmp_path):
    battle, path = village_battle(), tmp_path / "game.save"
    units, brain = battle.start().units, battle.brain()
    for _ in range(3000):
        controls = brain.think(1e308, units)
    assert (abs(controls.turret_heading) <= np.pi).all()
    brain.save(path)
    columns, digest = unpack(path.read_bytes())
    columns["match.tick"].values[:] = 10**8
    path.write_bytes(pack(columns, digest))
    brain = ef.Brain.load(path)
    brain.report_noise(units.position[0], 500)
    brain.think(0.1, units)
    brain.save(path)
    assert ef.Brain.load(path).events["tick"].max() == 10**8


def test_a_brain_has_the_kinds_of_event_that_its_docstring_lists():
    battle = village_battle()
    sim, brain = battle.start(), battle.brain()
    while not sim.done:
        sim.step(brain.think(1 / 30, sim.units))
    listed = set(re.findall(r'"(\w+)"', ef.Brain.events.__doc__))
    assert {"spotted", "pinned"} <= set(brain.events["kind"]) <= listed
    assert "fired" in set(sim.events["kind"]) - listed


NAN_ROW = np.where(np.arange(16) == 5, np.nan, 0)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"dt": -0.1}, ValueError, "dt must be a finite number of seconds, 0 or more"),
        ({"dt": np.inf}, ValueError, "dt must be a finite number of seconds, 0 or more"),
        ({"dt": np.nan}, ValueError, "dt must be"),
        ({"dt": "1"}, TypeError, "dt must be"),
        ({"manual": 16}, ValueError, "manual must be indices from 0 to 15"),
        ({"manual": [True]}, ValueError, "manual must be indices"),
        ({"position": np.zeros((15, 2))}, ValueError, r"position has shape \(15, 2\).*\(16, 2\)"),
        ({"position": np.zeros((2, 16))}, ValueError, "position has shape"),
        ({"position": np.full((16, 2), np.inf)}, ValueError, "position must be within"),
        ({"position": [(0, 0), 1]}, TypeError, "position must be numbers"),
        ({"heading": None}, TypeError, "heading must be numbers"),
        ({"heading": NAN_ROW}, ValueError, "heading must be a finite angle in radians; row 5"),
        ({"health": NAN_ROW}, ValueError, "health must be a number; row 5"),
        ({"fired": NAN_ROW}, ValueError, "fired must be"),
        ({"velocity": 0}, ValueError, "velocity has shape"),
        ({"hit_from": np.inf}, ValueError, "hit_from must be"),
        ({"shells": [(0, 0)]}, ValueError, "shell_velocity"),
        ({"shells": [(0, 0)], "shell_velocity": []}, ValueError, "shell_velocity has shape"),
        (
            {"shells": [(0, 0)], "shell_velocity": [(1, 0)], "shell_shooter": 16},
            ValueError,
            "shell_shooter must be a tank's index",
        ),
    ],
)
def test_wrong_input_is_named_and_leaves_the_brain_as_it_was(change, error, message):
    brain = village_battle().brain()
    arguments = {"dt": 0.3, "manual": (), "position": brain.position + 1, "heading": 0} | change
    dt, manual = arguments.pop("dt"), arguments.pop("manual")
    before = pickle.dumps(brain)
    with pytest.raises(error, match=message):
        brain.think(dt, ef.Units(**arguments), manual=manual)
    assert pickle.dumps(brain) == before


def test_lists_and_any_real_arrays_give_the_same_controls():
    battle = village_battle()
    position = battle.brain().position.round()
    forms = [position, position.tolist(), position.astype(">f4"), np.asfortranarray(position, int)]
    results = [
        as_lists(battle.brain().think(0.1, ef.Units(form, [0] * 16, shells=[], shell_velocity=[])))
        for form in forms
    ]
    assert results == results[:1] * 4
