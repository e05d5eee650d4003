"""A battle and a replay of version 2, in which things change. Never regenerate these files."""

import json
from pathlib import Path

import numpy as np
from tests.stored.stored_replays import about, assert_has_every_array
from tests.stored.test_stored_battles import assert_kept

import enfilade as ef

BATTLE = Path(__file__).with_name("battle_v2.json")
REPLAY = Path(__file__).with_name("battle_v2.npz")
DOOR = 2


def test_the_stored_battle_keeps_every_figure(tmp_path):
    battle = ef.Battle.load(BATTLE)
    battle.save(tmp_path / "again.json")
    assert_kept(*(json.loads(path.read_bytes()) for path in (BATTLE, tmp_path / "again.json")))
    sim = battle.start()
    assert (battle.victory, battle.world.changeable.sum()) == ("objective", 5)
    assert sim.health.tolist() == [200, 100, 100, 100, 250, 250, 0, 0, 0, 0]
    assert sim.position[4:6].tolist() == [[930, 500], [1700, 800]]


def test_the_stored_battle_is_won_only_through_its_door_and_past_both_waves():
    def siege(door):
        battle = ef.Battle.load(BATTLE)
        battle.add_destructibles(DOOR, door)
        return battle

    battle, seeds = ef.Battle.load(BATTLE), range(24)
    outcomes = battle.run_many(seeds, workers=2)
    table = ef.sweep(siege, {"door": [40, 1e6]}, seeds=seeds).table
    assert table["state_hash"][table["door"] == 40].tolist() == outcomes.state_hash.tolist()
    assert "blue" not in table["winner"][table["door"] == 1e6]

    won = np.flatnonzero(outcomes.winner == "blue")[0]
    replay = battle.run(won)
    events = replay.events
    assert replay.state_hash == outcomes.state_hash[won]
    assert events["time"][events["kind"] == "joined"].tolist() == [15, 15, 30, 30]
    [breach] = events[(events["kind"] == "demolished") & (events["value"] == DOOR)]
    assert replay.position[: breach["tick"], :4, 0].max() < 1000
    assert np.linalg.norm(replay.position[-1, :4] - (1850, 500), axis=1).min() < 150


def test_the_stored_battle_survives_a_save_and_a_load_at_any_tick(tmp_path, monkeypatch):
    """It is reloaded all along, and on both sides of each tick in which something changes."""
    monkeypatch.setattr("os.fsync", lambda file: None)
    battle = ef.Battle.load(BATTLE)
    seed = np.flatnonzero(battle.run_many(range(24)).winner == "blue")[0]
    replay, sim = battle.run(seed), battle.start(seed)
    changes = replay.events["tick"][np.isin(replay.events["kind"], ["joined", "demolished"])]
    last = len(replay.times) - 1
    for tick in sorted({*range(0, last, 31), *(changes - 1), *changes, last}):
        sim.step(ticks=tick - sim.tick)
        sim.save(tmp_path / "game.save")
        sim = ef.BattleSimulation.load(tmp_path / "game.save")
    assert (sim.state_hash, sim.winner) == (replay.state_hash, "blue")
    assert sim.events.tobytes() == replay.events.tobytes()


def test_the_stored_replay_has_its_tanks_worlds_and_every_array(tmp_path):
    replay = ef.Replay.load(REPLAY)
    assert (replay.outcome, replay.seed, replay.duration) == ("", 7, 1)
    assert replay.names == ("Blå 0", "Blå 1", "green 2", "green 3")
    assert np.isnan(replay.position[5, 2]).all()
    assert replay.position[[6, 21], 2].tolist() == [[800, 500], [900, -300]]
    worlds = [replay._ground.world_at(replay._arrays, tick) for tick in (16, 17, 21)]
    assert [world.blocks.tolist() for world in worlds] == [[7, 7], [0, 7], [0, 7, 1]]
    assert [world.bounds[2] for world in worlds] == [900, 900, 1000]
    assert replay.explain(0, 0.5).contacts["tank"].tolist() == [2]
    replay.save(tmp_path / "again.npz")
    with np.load(REPLAY) as stored, np.load(tmp_path / "again.npz") as again:
        assert_has_every_array(replay, stored, again, ["turret_heading"])
        assert_kept(about(stored), about(again))
    replay.save_html(tmp_path / "player.html")
    assert "red 2" in (tmp_path / "player.html").read_text("utf-8")
