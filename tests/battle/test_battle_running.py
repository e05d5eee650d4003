import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from staging import village_battle

import enfilade as ef
from enfilade._cli import main


def test_each_run_of_a_batch_equals_the_single_run_with_its_seed():
    battle, seeds = village_battle(), [0, 1, 2, 2**64 - 1]
    replays = [battle.run(seed) for seed in seeds]
    for workers in (1, 3):
        many = battle.run_many(seeds, workers)
        for field in ("seed", "winner", "outcome", "duration", "state_hash"):
            assert getattr(many, field).tolist() == [getattr(replay, field) for replay in replays]
    assert len({replay.duration for replay in replays}) == len(seeds)


def test_stepping_gives_the_replay_of_the_same_seed():
    battle = village_battle(15)
    replay, sim = battle.run(3), battle.start(3)
    while not sim.done:
        np.testing.assert_array_equal(sim.position, replay.position[sim.tick])
        sim.step()
    assert (sim.state_hash, sim.outcome, sim.time) == (replay.state_hash, "timeout", 15)
    assert sim.events.tobytes() == replay.events.tobytes()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda sim: pickle.loads(pickle.dumps(sim))]
)
def test_a_copy_taken_at_any_tick_continues_identically(clone):
    battle = village_battle()
    replay, sim = battle.run(5), battle.start(5)
    original = sim
    while not sim.done:
        sim = clone(sim)
        sim.step(ticks=47)
    assert sim.state_hash == replay.state_hash
    assert sim.events.tobytes() == replay.events.tobytes()
    assert original.tick == 0


def test_arrays_that_were_kept_do_not_change():
    sim = village_battle().start()
    kept, before = sim.position, sim.position.copy()
    sim.step(ticks=30)
    np.testing.assert_array_equal(kept, before)
    assert not kept.flags.writeable
    assert (sim.position != before).any()


def test_a_replay_has_every_tick_and_a_table_for_pandas():
    replay = village_battle().run()
    frames = round(replay.duration * 30) + 1
    assert replay.position.shape == replay.goal.shape == (frames, 16, 2)
    assert replay.behavior.shape == replay.heading.shape == replay.alive.shape == (frames, 16)
    assert set(replay.behavior[-1, ~replay.alive[-1]]) == {"destroyed"}
    table = pd.DataFrame(replay.events)
    assert list(table) == ["time", "tick", "kind", "unit", "other", "x", "y", "value"]
    assert (table.kind == "destroyed").sum() == (~replay.alive[-1]).sum()
    assert table.time.is_monotonic_increasing


def test_the_caller_drives_a_tank_and_hands_it_back():
    battle = ef.Battle(ef.World([ef.walls((500, -900), (500, 900))]))
    player = battle.add_platoon("blue", (0, 0), count=1, objective=(0, -600))
    sim = battle.start()
    sim.step(ef.Controls(player, throttle=5, turret_heading=1, fire=True), ticks=15)
    assert (sim.speed[0], sim.turret_heading[0]) == pytest.approx((100, 1))
    assert (sim.behavior[0], len(sim.shells)) == ("manual", 1)
    sim.step(ef.Controls(player, throttle=1), ticks=150)
    assert 460 < sim.position[0, 0] < 468
    sim.step(ef.Controls(player, throttle=-1, steer=0.5), ticks=30)
    assert (sim.heading[0], sim.speed[0]) == pytest.approx((1, -75))
    sim.step(ticks=900)
    assert sim.outcome == "arrived"


@pytest.mark.parametrize(
    ("controls", "message"),
    [
        (ef.Controls(16), "from 0 to 15"),
        (ef.Controls(-1), "from 0 to 15"),
        (ef.Controls([1, 1]), "twice"),
        (ef.Controls([1, 2], throttle=[1, 1, 1]), "throttle has shape"),
        (ef.Controls(1, steer=np.nan), "steer must be numbers"),
        (ef.Controls(1, turret_heading=np.inf), "turret_heading"),
    ],
)
def test_bad_controls_are_refused_and_change_nothing(controls, message):
    sim = village_battle().start()
    before = sim.state_hash
    with pytest.raises(ValueError, match=message):
        sim.step(controls)
    assert sim.state_hash == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"count": 9}, "count must be a whole number from 1 to 8"),
        ({"count": 2.5}, "count must be a whole number"),
        ({"heading": 2e9}, "heading must be .* radians"),
        ({"skill": "hero"}, "recruit, veteran, ace, elite"),
        ({"formation": "vee"}, "wedge"),
        ({"objective": (np.nan, 0)}, "objective must be one point"),
        ({"objective": [(0, 0), (1, 1)]}, "objective must be one point"),
        ({"patrol": (1, 2)}, "patrol must be points"),
        ({"objective": (0, 0), "patrol": [(1, 2)]}, "not both"),
        ({"tank": ef.Tank(shell_speed=1)}, "shells in the air"),
        ({"team": ""}, "team must be a name"),
        ({"team": "Blue"}, "spell them alike"),
    ],
)
def test_a_bad_platoon_is_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        village_battle().add_platoon(**{"team": "red", "position": (500, 500)} | arguments)


@pytest.mark.parametrize(
    ("settings", "arguments", "error"),
    [
        (ef.Tank, {"fov": 120}, ValueError),
        (ef.Tank, {"top_speed": -1}, ValueError),
        (ef.Tank, {"health": np.nan}, ValueError),
        (ef.Skill, {"lead": "1"}, TypeError),
        (ef.Tactics, {"hook": "no"}, TypeError),
        (ef.Doctrine, {"cover_rings": ()}, ValueError),
        (ef.Doctrine, {"max_guns": 1.5}, ValueError),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, arguments, error):
    with pytest.raises(error, match=next(iter(arguments))):
        settings(**arguments)


def test_a_battle_needs_tanks_a_time_limit_and_whole_seeds():
    with pytest.raises(ValueError, match="no tanks"):
        ef.Battle(ef.World()).run()
    with pytest.raises(ValueError, match="time_limit"):
        ef.Battle(ef.World(), time_limit=0)
    with pytest.raises(TypeError, match=r"range\(100\)"):
        village_battle().run_many(100)
    with pytest.raises(ValueError, match="seed"):
        village_battle().run(-1)


def test_the_command_runs_the_village_and_then_the_file_that_it_saved(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert main(["battle", "--save", "own.json"]) == 0
    ending = capsys.readouterr().out.splitlines()[0]
    assert main(["battle", "own.json", "-o", "again.png"]) == 0
    assert capsys.readouterr().out.splitlines()[0] == ending
    assert (tmp_path / "battle.png").read_bytes() == (tmp_path / "again.png").read_bytes()
    assert "<canvas" in (tmp_path / "battle.html").read_text(encoding="utf-8")


def test_a_replay_that_would_be_too_large_is_refused(monkeypatch):
    monkeypatch.setattr("enfilade._replay.recorder.MAX_RECORDED_BYTES", 100_000)
    with pytest.raises(ValueError, match="use run_many"):
        village_battle().run()


def test_a_simulation_names_its_units_as_its_replay_does():
    battle = ef.Battle(ef.World(), 1)
    battle.add_platoon("blue", (0, 0), count=2)
    assert battle.start().names == battle.run().names == ("blue 0", "blue 1")


def test_settings_show_only_what_differs_from_the_default():
    assert repr(ef.Doctrine(standoff=700)) == "Doctrine(standoff=700.0)"
    assert repr(ef.Doctrine(cover_rings=[90])) == "Doctrine(cover_rings=(90.0,))"
    assert repr(ef.Tank(length=64, width=41)) == "Tank(width=41.0)"
    assert repr(pickle.loads(pickle.dumps(ef.Doctrine()))) == "Doctrine()"
