"""Replays of stepped battles, and the explanations that they share with the live fight."""

import copy
import pickle
from dataclasses import astuple

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal
from staging import village_battle
from test_battle_waves import busy_battle, meddle

import enfilade as ef
from enfilade import plot

FIELDS = ("position", "heading", "health", "behavior", "goal", "target", "alive")


def assert_same_explanation(first, second):
    for a, b in zip(astuple(first), astuple(second), strict=True):
        assert np.asarray(a).tobytes() == np.asarray(b).tobytes(), (first, second)


def test_a_stepped_recording_is_the_replay_of_a_run(tmp_path):
    battle = busy_battle()
    battle.time_limit = 20
    sim = battle.start(4, record=True)
    assert (sim.replay().duration, sim.replay().outcome) == (0, "")
    while not sim.done:
        sim.step(ticks=7)
        sim.forget_events(np.inf)
        sim = pickle.loads(pickle.dumps(sim)) if sim.tick == 70 else sim.copy()
    sim.replay().save(tmp_path / "stepped.npz")
    battle.run(4).save(tmp_path / "run.npz")
    with np.load(tmp_path / "stepped.npz") as stepped, np.load(tmp_path / "run.npz") as run:
        assert {name: stepped[name].tobytes() for name in stepped} == {
            name: run[name].tobytes() for name in run
        }


@pytest.mark.parametrize("seed", range(3))
def test_a_saved_replay_has_all_that_a_changing_fight_showed(seed, tmp_path):
    sim, rng = busy_battle().start(seed, record=True), np.random.default_rng(seed)
    plain, same_rng = busy_battle().start(seed), np.random.default_rng(seed)
    probes, seen = rng.uniform(0, 1000, (4000, 2)), {}
    same_rng.uniform(0, 1000, (4000, 2))
    plain.explain(0)
    for _ in range(60):
        meddle(rng, sim, [sim]), meddle(same_rng, plain, [plain])
        for ticks in (1, 16):
            sim.step(ticks=ticks), plain.step(ticks=ticks)
            fields = {name: getattr(sim, name) for name in FIELDS}
            reasons = [plain.explain(tank) for tank in range(len(sim.names))]
            seen[sim.tick] = fields, sim.units.shells, sim.world.contains(probes), reasons
    assert sim.state_hash == plain.state_hash
    meddle(rng, sim, [sim])
    sim.replay().save(tmp_path / "fight.npz")
    replay = ef.Replay.load(tmp_path / "fight.npz")
    assert replay.names == plain.names
    assert replay.events.tobytes() == plain.events.tobytes()
    for tick, (fields, shells, solid, reasons) in seen.items():
        for name, values in fields.items():
            assert_array_equal(getattr(replay, name)[tick, : len(values)], values)
        assert set(replay.behavior[tick, len(reasons) :]) <= {"absent"}
        flying = replay._arrays["shells.position"][tick]
        assert_array_equal(flying[~np.isnan(flying[:, 0])], shells)
        assert_array_equal(replay._ground.world_at(replay._arrays, tick).contains(probes), solid)
        for tank, why in enumerate(reasons):
            assert_same_explanation(replay.explain(tank, tick / 30), why)
    replay.save_html(tmp_path / "fight.html")
    plot.battle_tracks(replay, ax=Figure().subplots())


def test_an_explanation_has_the_path_round_a_wall_and_the_enemy_in_view():
    battle = ef.Battle(ef.World(ef.walls((400, -300), (400, 900))))
    battle.add_platoon("blue", (0, 0), count=1, objective=(800, 0))
    brain = battle.brain()
    brain.think(0.1, ef.Units(brain.position, brain.heading))
    why = brain.explain(0)
    assert (why.behavior, why.target, len(why.contacts)) == ("advance", -1, 0)
    assert why.reason == "It leads the way to where it was sent."
    assert why.path[[0, -1]].tolist() == [[0, 0], [800, 0]]
    assert why.path[:, 1].min() == pytest.approx(-340, abs=5)
    brain.add_platoon("red", (300, 100), count=1)
    brain.think(0.3, ef.Units(brain.position, brain.heading))
    why = brain.explain(0)
    assert (why.contacts.tolist(), why.target) == ([(1, 300, 100, True, False)], 1)
    assert why.aim == pytest.approx((300, 100), abs=30)
    with pytest.raises(ValueError, match="tank must be an index from 0 to 1"):
        brain.explain(2)


def test_a_long_path_is_explained_whole_all_the_way():
    x = np.arange(300, 3000, 300)
    low = np.where(np.arange(len(x)) % 2, 0, 200)
    walls = ef.walls(np.column_stack([x, low]), np.column_stack([x, low + 400]))
    battle = ef.Battle(ef.World(walls, bounds=(0, 0, 3300, 600)))
    battle.add_platoon("blue", (100, 300), count=1, objective=(3200, 300))
    sim, longest = battle.start(record=True), 0
    while not sim.done:
        sim.step(ticks=60)
        why = sim.explain(0)
        assert battle.world.line_of_sight(why.path[:-1], why.path[1:]).all()
        assert_same_explanation(sim.replay().explain(0, sim.time), why)
        longest = max(longest, len(why.path))
    assert (sim.outcome, longest > 20) == ("arrived", True)


def test_no_path_in_a_village_fight_goes_through_a_wall():
    level = ef.village()
    battle, (west, east) = ef.Battle(level.world), (level.markers[k] for k in ("west", "east"))
    battle.add_platoon("blue", west, count=6, skill="elite", objective=east)
    battle.add_platoon("red", east, heading=np.pi, count=6, skill="elite", objective=west)
    replay, stale = battle.run(1), 0
    for time in np.arange(0, min(replay.duration, 30), 0.4):
        for tank in range(12):
            why = replay.explain(tank, time)
            legs = why.path[:-1], why.path[1:]
            assert level.world.line_of_sight(*legs, against=ef.Blocks.MOVEMENT).all(), (time, tank)
            stale += (why.path[-1:] != why.goal).any()
    assert stale > 10


def test_the_path_to_an_unreachable_objective_ends_at_the_wall():
    battle = ef.Battle(ef.World(ef.walls((500, 0), (500, 600)), bounds=(0, 0, 1000, 600)))
    tank = battle.add_platoon("blue", (100, 300), count=1, objective=(900, 300))
    sim = battle.start(record=True)
    sim.step(ticks=10)
    why = sim.explain(tank)
    assert why.goal.tolist() == [900, 300]
    assert 400 < why.path[:, 0].max() < 500
    assert_same_explanation(sim.replay().explain(tank, sim.time), why)


def test_a_saved_game_is_not_mistaken_for_a_recording_or_a_scenario(tmp_path):
    sim = busy_battle().start(record=True)
    sim.save(tmp_path / "game")
    sim.replay().save(tmp_path / "replay.npz")
    with pytest.raises(ValueError, match="a saved game holds no recording"):
        ef.BattleSimulation.load(tmp_path / "game").copy().replay()
    for load in (ef.Battle.load, ef.Dogfight.load):
        with pytest.raises(ValueError, match=r"opens with BattleSimulation\.load"):
            load(tmp_path / "game")
        with pytest.raises(ValueError, match=r"opens with Replay\.load"):
            load(tmp_path / "replay.npz")


def test_an_explanation_has_the_gap_in_a_crossfire_and_the_search_for_cover():
    battle = ef.Battle(ef.World(ef.boxes((0, -350), (300, 40))))
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(fov=2 * np.pi, health=1e4))
    for x in (-450, 450):
        battle.add_platoon("red", (x, 250), count=1, tank=ef.Tank(top_speed=0))
    sim = battle.start(record=True)
    sim.step()
    why = sim.explain(0)
    assert why.escape_heading == pytest.approx(-np.pi / 2)
    assert why.escape_gap == pytest.approx(np.pi + 2 * np.arctan2(250, 450))
    while sim.behavior[0] != "cover" and sim.time < 20:
        sim.step()
    why = sim.explain(0)
    best = why.cover[np.nanargmax(why.cover["score"])]
    assert (best["x"], best["y"]) == pytest.approx(why.goal)
    assert_same_explanation(sim.replay().explain(0, sim.time), why)


def test_a_recording_ends_at_its_limit_and_the_fight_goes_on(monkeypatch, tmp_path):
    monkeypatch.setattr("enfilade._replay.recorder.MAX_RECORDED_BYTES", 200_000)
    sim = busy_battle().start(record=True)
    with pytest.warns(UserWarning, match="recording has reached its limit"):
        sim.step(ticks=300)
    sim.step(ticks=30)
    sim.replay().save(tmp_path / "part.npz")
    assert (sim.time, 0 < ef.Replay.load(tmp_path / "part.npz").duration < 10) == (11, True)
    with pytest.raises(ValueError, match=r"start\(record=True\)"):
        busy_battle().start().replay()


def test_a_run_that_ends_within_the_limit_is_kept_whatever_its_time_limit(monkeypatch):
    battle = ef.Battle(ef.World(), 86400)
    battle.add_platoon("blue", (0, 0), count=1, objective=(3000, 0))
    whole = battle.run()
    size = sum(array.nbytes for array in whole._arrays.values())
    monkeypatch.setattr("enfilade._replay.recorder.MAX_RECORDED_BYTES", size)
    assert_array_equal(battle.run().position, whole.position)


def test_copies_share_their_past_frames_and_record_apart():
    sim = village_battle().start(record=True)
    sim.step(ticks=300)
    twin, straight = copy.deepcopy(sim), village_battle().start(record=True)
    assert twin._recorder._stretches[0][1] is sim._recorder._stretches[0][1]
    assert twin.world._native is copy.deepcopy(sim.world)._native
    sim.step(ef.Controls(0, throttle=-1), ticks=40)
    twin.step(ticks=20)
    straight.step(ticks=320)
    assert_array_equal(twin.replay().position, straight.replay().position)
    assert_array_equal(sim.replay().position[:301], straight.replay().position[:301])
