"""One fight of squadrons: a scene of version 3, a replay of version 2, and saved games.

Never regenerate these files. Two elites escort a freighter against two recruits, and a veteran
joins those after 6 s. The simulator and a twin brain were saved at 5 s, and the replay ends at 7 s.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tests.stored.stored_replays import about, assert_has_every_array
from tests.stored.test_stored_dogfights import leaves
from tests.stored.test_stored_saves import assert_keeps_what_lasts

import enfilade as ef

HERE = Path(__file__).parent
SCENE, REPLAY = HERE / "scene_v3.json", HERE / "dogfight_v2.npz"
SAVES = [
    (ef.DogfightSimulation, HERE / "dogfight_v1.save"),
    (ef.ShipBrain, HERE / "ship_brain_v1.save"),
]
TEAMS = ["player", "blå", "blå", "red", "red", "red"]


def assert_is_the_stored_fight(fight, time):
    assert fight.time == pytest.approx(time)
    assert fight.team.tolist() == TEAMS
    escort, raider = fight.settings(1), fight.settings(3)
    assert (escort.model.min_speed, escort.model.yaw_rate, escort.skill.dodge) == (30, 0.5, True)
    assert (raider.gun.damage, raider.model.yaw_rate, raider.skill.lead) == (2, None, 0)
    assert (fight.explain(0).priority, fight.explain(0).max_attackers) == (2, 1)
    assert (fight.explain(1).move, fight.explain(1).escorts) == ("defend", 0)
    starts = np.array([(150, 0, -200), (-120, 30, -300)])
    drifted = time - isinstance(fight, ef.ShipBrain) / 30  # A brain is told before the step.
    assert_allclose(fight.rocks.center, starts + np.multiply(drifted, (1, 0, -2)))
    assert_array_equal(fight.rocks.orientation, [(0, 1, 0, 2), (0, 0, 0, 1)])


def test_the_stored_scene_keeps_every_property(tmp_path):
    fight = ef.Dogfight.load(SCENE)
    assert_is_the_stored_fight(fight.start(), 0)
    fight.save(tmp_path / "again.json")
    stored, again = (leaves(json.loads(p.read_bytes())) for p in (SCENE, tmp_path / "again.json"))
    assert stored.pop(("$enfilade", "version")) == 3
    assert {path: again[path] for path in stored} == stored


def test_the_stored_replay_has_its_wave_and_every_array(tmp_path):
    replay = ef.Replay.load(REPLAY)
    assert (replay.seed, replay.duration, replay.team.tolist()) == (5, 7, TEAMS)
    assert replay.alive[[179, 181], 5].tolist() == [False, True]
    assert_array_equal(replay.health[-1], [88, 30, 30, 14, 16, 20])
    replay.save(tmp_path / "again.npz")
    with np.load(REPLAY) as stored, np.load(tmp_path / "again.npz") as again:
        assert about(stored)["version"] == 2
        assert_has_every_array(replay, stored, again, ["orientation"])
    replay.save_html(tmp_path / "player.html")
    assert "red 5" in (tmp_path / "player.html").read_text("utf-8")


@pytest.mark.parametrize(("kind", "path"), SAVES)
def test_a_saved_game_has_its_squadrons_and_what_they_know(kind, path, tmp_path):
    fight = kind.load(path)
    assert_is_the_stored_fight(fight, 5)
    assert fight.explain(1).contacts["ship"].tolist() == [3, 4]
    assert_keeps_what_lasts(kind, path, tmp_path)


@pytest.mark.parametrize("has_brain", [False, True])
def test_the_saved_dogfight_goes_on_and_its_wave_arrives(has_brain):
    sim, brain = (kind.load(path) for kind, path in SAVES)
    while not sim.done:
        sim.step(brain.think(1 / 30, sim.ships) if has_brain else None)
    events = sim.events_since(5)
    assert events["unit"][events["kind"] == "joined"].tolist() == [5]
    assert sim.health[3:].sum() < 40
