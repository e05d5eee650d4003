"""A battle and a replay that the first release saved. Every later one must open them as they are.

Never regenerate these files: add new ones beside them. Nothing here runs a tick.
"""

import json
from pathlib import Path

import numpy as np
from numpy.testing import assert_array_equal
from tests.stored.stored_replays import about, assert_has_every_array

import enfilade as ef

BATTLE = Path(__file__).with_name("battle_v1.json")
REPLAY = Path(__file__).with_name("battle_v1.npz")

NAMES = ("Blå 0", "Blå 1", "red 2")
TEAMS = ["Blå", "Blå", "red"]
EVENTS = [  # tick, kind, unit, other
    (1, "spotted", 0, 2),
    (1, "spotted", 2, 0),
    (1, "spotted", 2, 1),
    (1, "pinned", 2, 0),
    (8, "fired", 0, 2),
    (9, "fired", 1, 2),
    (21, "fired", 2, 0),
    (36, "hit", 0, 2),
    (37, "pinned", 0, 2),
    (37, "hit", 1, 2),
    (38, "fired", 0, 2),
    (39, "fired", 1, 2),
    (41, "hit", 2, 0),
    (43, "pinned", 1, 2),
    (59, "hit", 0, 2),
    (59, "destroyed", 2, 0),
]


def assert_kept(stored, again):
    """A later version may write more keys, but must keep all of these."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"version"}:
            assert_kept(stored[key], again[key])
    elif isinstance(stored, list):
        for pair in zip(stored, again, strict=True):
            assert_kept(*pair)
    else:
        assert again == stored


def assert_is_the_ground(world):
    assert (world.bounds, world.y_down) == ((0, 0, 1000, 600), True)
    assert [shapes.kind for shapes in world.obstacles] == ["box", "circle", "wall", "polygon"]
    screen = ef.Blocks.SIGHT | ef.Blocks.SHOTS
    assert world.blocks.tolist() == [ef.Blocks.ALL, ef.Blocks.MOVEMENT, screen, ef.Blocks.ALL]
    box, circle, wall, polygon, hole = (550, 455), (450, 54), (800, 503), (120, 550), (120, 475)
    solid = world.contains([box, circle, wall, polygon, hole], against=ef.Blocks.ALL)
    assert solid.tolist() == [True, True, True, True, False]


def assert_at_the_start(position, heading, health):
    assert_array_equal(position, [(250, 200), (250, 300), (750, 200)])
    assert_array_equal(heading, [0, 0, 3])
    assert_array_equal(health, [100, 100, 60])


def test_the_stored_battle_has_its_ground_and_tanks():
    battle = ef.Battle.load(BATTLE)
    assert_is_the_ground(battle.world)
    sim = battle.start()
    assert (battle.time_limit, sim.names, sim.team.tolist()) == (4, NAMES, TEAMS)
    assert_at_the_start(sim.position, sim.heading, sim.health)


def test_the_stored_battle_keeps_every_figure(tmp_path):
    ef.Battle.load(BATTLE).save(tmp_path / "again.json")
    assert_kept(*(json.loads(path.read_bytes()) for path in (BATTLE, tmp_path / "again.json")))


def test_the_stored_replay_has_its_ground_ending_and_events():
    replay = ef.Replay.load(REPLAY)
    assert_is_the_ground(replay.world)
    assert (replay.outcome, replay.winner, replay.seed) == ("victory", "Blå", 7)
    assert (replay.names, replay.team.tolist()) == (NAMES, TEAMS)
    assert replay.state_hash == 11032108368642954266
    assert_array_equal(replay.times, np.arange(62) / 30)
    assert replay.events[["tick", "kind", "unit", "other"]].tolist() == EVENTS
    assert_at_the_start(replay.position[0], replay.heading[0], replay.health[0])
    assert replay.behavior[-1].tolist() == ["search", "follow", "destroyed"]


def test_the_stored_replay_has_every_array_as_numpy_reads_it(tmp_path):
    replay = ef.Replay.load(REPLAY)
    replay.save(tmp_path / "again.npz")
    with np.load(REPLAY) as stored, np.load(tmp_path / "again.npz") as again:
        assert_has_every_array(replay, stored, again, ["turret_heading"])
        assert_kept(about(stored), about(again))
        kinds = np.array(about(stored)["header"]["event_kinds"])[stored["events"]["kind"]]
        events = stored["events"][~np.char.startswith(kinds, "note:")]
        for column in ("x", "y", "value"):
            assert_array_equal(replay.events[column], events[column])


def test_the_stored_replay_plays(tmp_path):
    ef.Replay.load(REPLAY).save_html(tmp_path / "player.html")
    assert "red 2" in (tmp_path / "player.html").read_text("utf-8")


def test_the_tanks_of_version_1_keep_their_open_engines(tmp_path):
    ef.Battle.load(BATTLE).save(tmp_path / "again.json")
    tanks = [p["tank"] for p in json.loads((tmp_path / "again.json").read_bytes())["platoons"]]
    assert {(tank["engine_guard_angle"], tank["engine_shield_gap"]) for tank in tanks} == {(0, 0)}
