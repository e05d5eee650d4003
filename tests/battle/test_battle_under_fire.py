"""Each tactic does what it exists for."""

import numpy as np
import pytest
from benchmarks import situations
from staging import DUMMY, PERFECT, add_dummies, events, polar

import enfilade as ef

SKILLS = ["recruit", "veteran", "ace"]


def off_nose(replay, tank, other):
    bearing = ef.bearing(replay.position[:, tank], replay.position[:, other])
    return np.degrees(abs(ef.wrap_angle(bearing - replay.heading[:, tank])))


@pytest.mark.parametrize("skill", SKILLS)
def test_a_tank_whose_way_out_is_behind_it_reverses_with_its_front_to_the_threats(skill):
    battle = ef.Battle(ef.World(), 2.5)
    battle.add_platoon("blue", (0, 0), count=1, skill=skill)
    add_dummies(battle, polar(500, 58), polar(520, -58))
    replay = battle.run()
    assert replay.position[-1, 0, 0] < -140
    assert max(off_nose(replay, 0, 1).max(), off_nose(replay, 0, 2).max()) < 60


@pytest.mark.parametrize("skill", SKILLS)
def test_a_tank_that_is_outnumbered_in_a_dead_end_hedgehogs(skill):
    for seed in range(5):
        replay = situations.dead_end(seed, {"skill": skill}).run(seed)
        assert "hedgehog" in replay.behavior[:150, 0]


@pytest.mark.parametrize("enemies", [1, 2])
def test_a_wall_behind_a_tank_is_no_dead_end(enemies):
    battle = ef.Battle(ef.World(ef.walls((-100, -900), (-100, 900))), 3)
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, *[(500, 60), (500, -60)][:enemies], heading=np.pi)
    assert set(battle.run().behavior[1:, 0]) == {"pinned"}


def test_a_pinned_tank_takes_cover_that_is_a_length_away_and_keeps_firing():
    world = ef.World(ef.boxes((40, 100), (70, 30)))
    battle = ef.Battle(world, 10)
    battle.add_platoon("blue", (0, 0), heading=0.3, count=1)
    add_dummies(battle, (450, 0), polar(620, 38), heading=np.pi)
    replay = battle.run()
    assert world.line_of_sight(replay.position[0, 0], replay.position[0, 1:]).all()
    assert world.line_of_sight(replay.position[-1, 0], replay.position[0, 1:]).tolist() == [
        True,
        False,
    ]
    assert np.linalg.norm(replay.position[-1, 0]) < 80
    assert events(replay, "fired")["time"][-1] > 7


def test_a_platoon_deploys_without_pinning():
    battle = ef.Battle(ef.World(), 15)
    battle.add_platoon(
        "blue", (-900, 0), count=8, formation="column", tactics=ef.Tactics(pinning=False)
    )
    add_dummies(battle, (0, 0), heading=np.pi)
    replay = battle.run()
    assert "follow" not in replay.behavior[-1]
    assert set(events(replay, "fired")["unit"]) == set(range(8))


def test_bravo_makes_no_engine_hits_until_it_is_round():
    battle = ef.Battle(ef.World(), 25)
    battle.add_platoon("blue", (-900, 0), count=8, skill=PERFECT)
    add_dummies(battle, (0, 0), heading=np.pi)
    replay = battle.run()
    hits = events(replay, "engine_hit")
    assert set(hits["unit"]) == {4, 5, 6, 7}
    assert min(off_nose(replay, 8, hit["unit"])[hit["tick"]] for hit in hits) > 45


def test_the_crescent_follows_an_enemy_that_moves():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (-900, 0), count=8)
    add_dummies(battle, (0, 0), tank=DUMMY.replace(top_speed=60))
    sim = battle.start()
    sim.step(ef.Controls(8, throttle=1), ticks=360)
    sim.step(ef.Controls(8), ticks=600)
    x, y = (sim.position[4:8] - sim.position[8]).T
    assert set(sim.behavior[4:8]) == {"flank"}
    assert (abs(y) > abs(x) * 0.7).all()


def test_bravo_spreads_out_beside_alpha_where_no_flank_can_be_reached():
    walls = ef.boxes([(0, 450), (0, -450)], (6000, 100))
    battle = ef.Battle(ef.World(walls), 20)
    battle.add_platoon("blue", (-900, 0), count=8)
    add_dummies(battle, (0, 0), heading=np.pi)
    replay = battle.run()
    assert len(events(replay, "hook")) == 0
    assert set(events(replay, "fired")["unit"]) == set(range(8))


@pytest.mark.parametrize("gun_range", [60, 100])
def test_a_short_gun_drives_up_until_it_reaches(gun_range):
    battle = ef.Battle(ef.World(), 20)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(gun_range=gun_range))
    add_dummies(battle, (900, 0), heading=np.pi)
    assert battle.run().health[-1, 1] < 1e6


def test_a_fixed_gun_answers_a_hit_from_just_beyond_its_sight():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1)
    battle.add_platoon(
        "red", (1315, 0), heading=2, count=1, skill=PERFECT, tank=ef.Tank(top_speed=0)
    )
    sim = battle.start()
    sim.step(ef.Controls(0, fire=True), ticks=300)
    assert (sim.health < 100).all()
