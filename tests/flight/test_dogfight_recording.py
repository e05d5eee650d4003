"""A dogfight that a game steps is recorded as one that is run."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import enfilade as ef


def skirmish():
    fight = ef.Dogfight(time_limit=6)
    fight.add_squadron("red", (0, 0, 0), count=2)
    fight.add_squadron("blue", (0, 0, -400), orientation=(0, 1, 0, 0), count=2)
    fight.add_rocks((200, 0, -100), 20, velocity=(3, 0, 0))
    return fight


def assert_same(replay, other):
    assert (replay.state_hash, replay.names) == (other.state_hash, other.names)
    np.testing.assert_equal(replay._arrays, other._arrays)
    assert replay.events.tobytes() == other.events.tobytes()


def test_stepping_records_what_running_does():
    sim = skirmish().start(seed=3, record=True)
    assert len(sim.replay().position) == 1
    sim.step(ticks=50)
    assert len(sim.replay().position) == 51
    sim.forget_events(sim.time)
    for twin in (sim.copy(), pickle.loads(pickle.dumps(sim)), sim):
        twin.step(ticks=1000)
        assert_same(twin.replay(), skirmish().run(seed=3))
    assert len(sim.replay().events) > len(sim.events) > 0


def test_a_replay_has_what_a_player_did_and_the_squadrons_that_came(tmp_path):
    sim = skirmish().start(record=True)
    seen = [sim.position]
    for tick in range(90):
        if tick == 30:
            late = sim.add_squadron("green", (300, 50, 0), count=2)
            assert sim.replay().names == sim.names
        if tick == 40:
            sim.retune(0, gun=ef.MachineGun(fire_rate=30))
        sim.step(ef.Stick(0, yaw=0.2, throttle=1, fire=True))
        seen.append(sim.position)
        assert len(sim.replay().position) == len(seen)
    sim.replay().save(tmp_path / "stepped.npz")
    replay = ef.Replay.load(tmp_path / "stepped.npz")
    for recorded, position in zip(replay.position, seen, strict=True):
        assert_array_equal(recorded[: len(position)], position)
    assert replay.team[late].tolist() == ["green"] * 2
    assert_array_equal(replay.alive[30:32, late], [[False] * 2, [True] * 2])
    assert (replay.behavior[:31, late] == "absent").all()
    assert (replay.position[:31, late[0]] == (300, 50, 0)).all()
    assert (replay.behavior[1:, 0] == "manual").all()
    assert replay.events.tobytes() == sim.events.tobytes()


def test_a_recording_ends_when_a_removed_ships_row_is_used_again():
    sim = skirmish().start(record=True)
    sim.remove(3)
    sim.step(ticks=5)
    names = sim.names
    with pytest.raises(ValueError, match="spell them alike"):
        sim.add_squadron("Red", (0, 90, 0))
    sim.step(ticks=25)
    with pytest.warns(UserWarning, match="removed ship's row .* ends at 1.0 s") as caught:
        sim.add_squadron("green", (0, 90, 0))
    sim.step()
    assert caught[0].filename == __file__
    assert (len(sim.replay().position), sim.replay().names) == (31, names)


def test_a_dogfight_that_was_not_recorded_says_so(tmp_path):
    with pytest.raises(ValueError, match=r"start\(record=True\)"):
        skirmish().start().replay()
    skirmish().start(record=True).save_game(tmp_path / "game.save")
    with pytest.raises(ValueError, match="a loaded game has no replay"):
        ef.DogfightSimulation.load(tmp_path / "game.save").replay()


def test_a_step_that_is_refused_leaves_the_controls_as_they_were():
    fight = ef.Dogfight()
    player = fight.add_player((0, 0, 0))
    sim = fight.start()
    before = sim.state_hash
    with pytest.raises(ValueError, match="ticks"):
        sim.step(ef.Stick(player, throttle=1), ticks=-1)
    assert sim.state_hash == before
