"""Noticing takes time, darkness shortens sight, and a suspicious guard goes to see."""

from dataclasses import replace

import numpy as np
import pytest
from staging import DUMMY, add_dummies, events

import enfilade as ef

WATCHMAN = ef.Tank(top_speed=0, fov=2 * np.pi)


def watched(distance, notice_time, guard=WATCHMAN, world=None):
    battle = ef.Battle(world or ef.World(), 120)
    battle.add_platoon("blue", (0, 0), count=1, tank=guard, skill=ef.Skill(notice_time=notice_time))
    add_dummies(battle, (distance, 0))
    return battle


@pytest.mark.parametrize(("distance", "seconds"), [(1299, 6), (650, 3), (325, 1.5)])
def test_the_time_to_notice_is_in_proportion_to_the_distance(distance, seconds):
    replay = watched(distance, 6).run()
    assert events(replay, "spotted")["time"][0] == pytest.approx(seconds, abs=0.25)
    assert events(replay, "suspicious")["time"] == pytest.approx([0.3 * seconds], abs=0.25)
    assert events(replay, "fired")["time"][0] > seconds


def test_each_enemy_is_noticed_in_its_own_time():
    battle = watched(325, 8)
    add_dummies(battle, (0, 1299))
    spotted = events(battle.run(), "spotted")
    assert spotted["time"][spotted["unit"] == 0][:2] == pytest.approx([2, 8], abs=0.25)


@pytest.mark.parametrize(
    ("visibility", "is_seen"), [(1, True), (0.51, True), (0.49, False), (0, False)]
)
def test_visibility_is_the_share_of_the_range_at_which_a_tank_is_seen(visibility, is_seen):
    battle = watched(650, 0)
    sim, brain = battle.start(), battle.brain()
    sim.set_state(1, visibility=visibility)
    for _ in range(30):
        brain.think(1 / 30, sim.units)
        sim.step()
    assert (sim.awareness[0], brain.awareness[0]) == (is_seen, is_seen)


@pytest.mark.parametrize("bad", [-0.1, 1.1, np.nan])
def test_a_visibility_outside_its_range_is_refused(bad):
    battle = watched(650, 0)
    sim = battle.start()
    with pytest.raises(ValueError, match="visibility must be from 0 to 1"):
        sim.set_state(1, position=(900, 0), visibility=bad)
    assert sim.position[1, 0] == 650
    with pytest.raises(ValueError, match="visibility must be from 0 to 1"):
        battle.brain().think(0.1, replace(sim.units, visibility=bad))


def test_a_shot_gives_a_tank_away_at_once():
    battle = ef.Battle(ef.World(), 3)
    battle.add_platoon("blue", (0, 0), count=1, tank=WATCHMAN, skill=ef.Skill(notice_time=100))
    battle.add_platoon("red", (900, 0), heading=np.pi, count=1)
    replay = battle.run()
    spotted = events(replay, "spotted")
    delay = spotted["time"][spotted["unit"] == 0][0] - events(replay, "fired")["time"][0]
    assert 0 < delay < 0.25


def glimpsed(move="roam"):
    """An intruder shows itself for three seconds, 30° off the guard's nose, and is gone."""
    battle = ef.Battle(ef.World(), 120)
    battle.add_platoon("blue", (0, 0), count=1, skill=ef.Skill(notice_time=10))
    battle.set_stance(0, move=move)
    add_dummies(battle, (780, 450), tank=DUMMY)
    sim = battle.start(record=True)
    sim.step(ticks=90)
    sim.set_state(1, position=(9000, 9000))
    return sim


def test_a_suspicious_guard_turns_goes_to_see_and_returns_to_its_post_and_heading():
    sim = glimpsed()
    sim.step(ticks=1200)
    replay = sim.replay()
    assert replay.events["kind"][replay.events["unit"] == 0].tolist() == ["suspicious", "gave_up"]
    assert np.degrees(replay.heading[120, 0]) == pytest.approx(30, abs=1)
    assert np.linalg.norm(replay.position[120, 0]) < 1
    assert np.linalg.norm(replay.position[:, 0] - (780, 450), axis=1).min() < 60
    assert np.linalg.norm(sim.position[0]) < 60
    assert abs(sim.heading[0]) < 0.02
    assert sim.awareness[0] == 0


@pytest.mark.parametrize("move", ["defend", "obey"])
def test_a_guard_does_not_go_to_see_farther_than_its_stance_allows(move):
    sim = glimpsed(move)
    sim.step(ticks=900)
    assert np.linalg.norm(sim.replay().position[:, 0], axis=1).max() < 1


def test_awareness_and_visibility_are_kept_by_a_saved_game(tmp_path):
    sim = watched(900, 10).start()
    sim.set_state(1, visibility=0.8)
    sim.step(ticks=100)
    sim.save(tmp_path / "game")
    loaded = ef.BattleSimulation.load(tmp_path / "game")
    assert 0.3 < loaded.awareness[0] < 0.5
    assert loaded.units.visibility.tolist() == [1, 0.8]
    for fight in (sim, loaded):
        fight.step(ticks=300)
    assert loaded.state_hash == sim.state_hash


def test_explain_gives_the_awareness_now_and_in_a_replay():
    battle = ef.Battle(ef.World(), 10)
    battle.add_platoon("red", (0, 0), count=1, skill=ef.Skill(notice_time=8))
    battle.set_stance(battle.add_platoon("blue", (650, 0), count=1), move="obey", fire="hold")
    sim = battle.start(record=True)
    sim.step(ticks=60)
    assert sim.explain(0).awareness == sim.awareness[0] == pytest.approx(0.5, abs=0.06)
    assert sim.replay().explain(0, sim.time).awareness == pytest.approx(sim.awareness[0])


def test_the_last_shell_of_a_dead_enemy_starts_no_search():
    battle = ef.Battle(ef.World(), 10, victory=None)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(damage=0))
    battle.add_platoon("red", (600, 0), heading=np.pi, count=1, skill=ef.Skill(aim_error=0))
    sim = battle.start()
    while 1 not in events(sim, "fired")["unit"]:
        sim.step()
    sim.set_state(1, health=0)
    sim.step(ticks=90)
    assert sim.health[0] < 100
    assert -1 not in events(sim, "heard")["other"]
    assert sim.behavior[0] == "hold"


def test_a_guard_stays_at_its_post_when_it_glimpses_what_it_has_no_way_to():
    glass = ef.boxes((900, 0), (20, 2000), blocks=ef.Blocks.SHOTS | ef.Blocks.MOVEMENT)
    world = ef.World([glass], bounds=(-500, -1000, 1500, 1000))
    replay = watched(1200, 20, guard=ef.Tank(), world=world).run()
    assert "investigate" in replay.behavior[:, 0]
    assert np.abs(replay.position[:, 0]).max() < 1
