"""A scene and a replay of each format version. Every later release must open them as they are.

Never regenerate these files: add new ones beside them. Nothing here runs a tick.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tests.stored.stored_replays import assert_has_every_array

import enfilade as ef

SCENE = Path(__file__).with_name("scene_v1.json")
REPLAY = Path(__file__).with_name("dogfight_v1.npz")

NAMES = ("Héro", "Freighter", "Freighter car 1", "Raider 1", "Raider 2", "Reserve")
TEAMS = ["player"] * 3 + ["enemy"] * 3
POSITIONS = [(0, 10, 120), (100, 0, 0), (100, 0, 30), (5, 10, -30), (250, 0, 60), (0, 90, 0)]
ORIENTATIONS = [(0, 1, 0, 0) if name == "Raider 1" else (0, 0, 0, 1) for name in NAMES]
EVENTS = [  # tick, kind, unit, other, value
    (1, "target_acquired", 0, 3, 0),
    (1, "fired", 0, 3, 0),
    (1, "fired", 3, 0, 0),
    (11, "waypoint", 0, -1, 0),
    (11, "fired", 0, 3, 0),
    (16, "fired", 3, 0, 0),
    (18, "hit", 0, 3, 20),
    (21, "fired", 0, 3, 0),
    (22, "hit", 3, 0, 1),
    (25, "waypoint", 1, -1, 0),
    (31, "fired", 0, 3, 0),
    (31, "fired", 3, 0, 0),
    (35, "hit", 0, 3, 20),
    (35, "destroyed", 3, 0, 0),
    (35, "hit", 3, 0, 1),
    (36, "target_lost", 0, 3, 0),
]


@pytest.fixture
def fight():
    with pytest.warns(UserWarning, match="'Mesh'"):
        return ef.Dogfight.load(SCENE)


def leaves(value, path=()):
    if not isinstance(value, dict) or not value:
        return {path: value}
    return {k: v for key in value for k, v in leaves(value[key], (*path, key)).items()}


def assert_at_the_start(position, orientation, health, alive):
    assert_array_equal(position, POSITIONS)
    assert_array_equal(orientation, ORIENTATIONS)
    assert_array_equal(health, [80, 150, 150, 40, 100, 100])
    assert_array_equal(alive, [True] * 5 + [False])


def test_the_stored_scene_has_its_settings_and_ships(fight):
    assert (fight.time_limit, fight.crash_damage) == (4, 0.25)
    assert (fight.lead, fight.avoid_rocks) == (True, False)
    assert fight.piloting == ef.Piloting(turn_gain=2.5, fire_angle=0.3)
    sim = fight.start()
    assert (sim.names, sim.team.tolist()) == (NAMES, TEAMS)
    assert_at_the_start(sim.position, sim.orientation, sim.health, sim.alive)


def test_the_stored_scene_keeps_every_property(fight, tmp_path):
    fight.save(tmp_path / "again.json")
    stored, again = (
        leaves(json.loads(path.read_bytes())) for path in (SCENE, tmp_path / "again.json")
    )
    del stored["$enfilade", "version"]
    assert {path: again[path] for path in stored} == stored


def test_the_scene_of_version_2_keeps_its_time_between_passes(tmp_path):
    path = SCENE.with_name("scene_v2.json")
    fight = ef.Dogfight.load(path)
    assert fight.piloting == ef.Piloting(circle_time=5)
    fight.start().save(tmp_path / "again.json")
    stored, again = (leaves(json.loads(p.read_bytes())) for p in (path, tmp_path / "again.json"))
    del stored["$enfilade", "version"]
    assert {key: again[key] for key in stored} == stored
    assert again["Raider", "components", "AiPilot", "circlingFor"] == 3.5


def test_the_stored_replay_has_its_ending_and_events():
    replay = ef.Replay.load(REPLAY)
    assert (replay.outcome, replay.winner, replay.seed, replay.world) == ("timeout", "", 5, None)
    assert (replay.names, replay.team.tolist()) == (NAMES, TEAMS)
    assert replay.state_hash == 7146551173162475864
    assert_array_equal(replay.times, np.arange(121) / 30)
    assert replay.events[["tick", "kind", "unit", "other", "value"]].tolist() == EVENTS
    assert_at_the_start(
        replay.position[0], replay.orientation[0], replay.health[0], replay.alive[0]
    )
    assert_array_equal(replay.health[-1], [78, 150, 150, 0, 100, 100])


def test_the_stored_replay_has_every_array_as_numpy_reads_it(tmp_path):
    replay = ef.Replay.load(REPLAY)
    replay.save(tmp_path / "again.npz")
    with np.load(REPLAY) as stored, np.load(tmp_path / "again.npz") as again:
        assert_has_every_array(replay, stored, again, ["orientation"])
        for axis in "xyz":
            assert_array_equal(replay.events[axis], stored["events"][axis])


def test_the_stored_replay_plays(tmp_path):
    ef.Replay.load(REPLAY).save_html(tmp_path / "player.html")
    assert "Freighter car 1" in (tmp_path / "player.html").read_text("utf-8")
