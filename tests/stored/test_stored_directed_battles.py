"""One fight with terrain and directions: a scenario and a replay of version 3, and saved games.

Never regenerate these files. After ten ticks, tank 2 left its platoon to hunt tank 3, tank 1 was
retuned, and tank 5 began to escort tank 0. After twenty, more mud was laid, and the ally made peace
with red. The replay ends after thirty, when the battle and a twin brain were saved.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from tests.saves.saved_columns import unpack
from tests.stored.stored_replays import about, assert_has_every_array
from tests.stored.test_stored_battles import assert_kept
from tests.stored.test_stored_saves import assert_keeps_what_lasts, values_of

import enfilade as ef

HERE = Path(__file__).parent
BATTLE, REPLAY = HERE / "battle_v3.json", HERE / "battle_v3.npz"
SAVES = [
    (ef.BattleSimulation, HERE / "directed_battle_v1.save"),
    (ef.Brain, HERE / "directed_brain_v1.save"),
]
PROBES = [(300, 400), (1500, 1000), (1500, 400), (2500, 1000)]  # Grass, mud, road and later mud.


def assert_is_directed_as_at_first(explain):
    assert (explain(0).priority, explain(0).max_attackers) == (2, 1)
    assert (explain(3).move, explain(3).fire, explain(5).fire) == ("defend", "return", "hold")


def assert_is_directed_as_at_last(explain):
    assert_is_directed_as_at_first(explain)
    assert (explain(2).move, explain(2).hunts, explain(1).hunts) == ("obey", 3, -1)
    assert (explain(5).escorts, explain(3).face, explain(3).priority) == (0, -2, 0.5)


def assert_has_its_settings(fight):
    blue, red = fight.settings(0), fight.settings(3)
    assert (blue.tank.radio_range, blue.doctrine.chase_range) == (900, 500)
    assert (red.tank.traverse, red.skill.notice_time, red.tank.radio_range) == (0.5, 5, None)


def test_the_stored_battle_keeps_every_figure(tmp_path):
    battle = ef.Battle.load(BATTLE)
    battle.save(tmp_path / "again.json")
    stored, again = (json.loads(path.read_bytes()) for path in (BATTLE, tmp_path / "again.json"))
    assert stored["version"] == 3
    assert_kept(stored, again)
    assert battle.world.speed_at(PROBES).tolist() == [1, 0.5, 1.5, 1]
    sim = battle.start()
    assert_has_its_settings(sim)
    assert_is_directed_as_at_first(sim.explain)
    sim.set_state([0, 1, 2, 5], health=0)
    sim.step()
    assert sim.winner == "red"  # The farmers live, and are nobody's enemy.


def test_the_stored_replay_has_its_directions_its_terrain_and_every_array(tmp_path):
    replay = ef.Replay.load(REPLAY)
    assert (replay.seed, replay.duration) == (7, 1)
    assert_is_directed_as_at_first(lambda tank: replay.explain(tank, 0.2))
    assert replay.explain(2, 0.2).hunts == -1
    assert_is_directed_as_at_last(lambda tank: replay.explain(tank, 1))
    worlds = [replay._ground.world_at(replay._arrays, tick) for tick in (20, 21)]
    assert [world.speed_at(PROBES[-1]) for world in worlds] == [1, 0.25]
    replay.save(tmp_path / "again.npz")
    with np.load(REPLAY) as stored, np.load(tmp_path / "again.npz") as again:
        assert about(stored)["version"] == 3
        assert_has_every_array(replay, stored, again, ["turret_heading"])
        assert_kept(about(stored), about(again))
    replay.save_html(tmp_path / "player.html")
    assert "farmers 4" in (tmp_path / "player.html").read_text("utf-8")


@pytest.mark.parametrize(("kind", "path"), SAVES)
def test_a_saved_game_has_its_directions_and_its_terrain(kind, path, tmp_path):
    fight = kind.load(path)
    assert fight.time == pytest.approx(1)
    assert fight.world.speed_at(PROBES).tolist() == [1, 0.5, 1.5, 0.25]
    assert_has_its_settings(fight)
    assert (fight.settings(1).tank.top_speed, fight.settings(1).skill.peek) == (90, True)
    assert_is_directed_as_at_last(fight.explain)
    assert_keeps_what_lasts(kind, path, tmp_path)
    columns, _ = unpack((tmp_path / "again.save").read_bytes())
    relations = np.ravel(values_of(columns, "relations.relation")).tolist()
    assert relations == ["neutral", "friendly", "neutral", "neutral", "neutral"]
    assert np.ravel(values_of(columns, "crews.visibility")).tolist() == [1, 1, 1, 0.25, 1, 1]


@pytest.mark.parametrize("has_brain", [False, True])
def test_the_saved_battle_goes_on_as_it_was_directed(has_brain):
    sim, brain = (kind.load(path) for kind, path in SAVES)
    while not sim.done and sim.time < 20:
        sim.step(brain.think(1 / 30, sim.units) if has_brain else None)
    assert sim.position[0, 0] > 1000
    assert np.linalg.norm(sim.position[5] - sim.position[0]) < 500
    assert (brain if has_brain else sim).explain(2).hunts == 3
    assert 4 not in sim.events["other"][sim.events["kind"] == "spotted"]
