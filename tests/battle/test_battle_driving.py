import os

import conduct
import numpy as np
import pytest
from benchmarks import arenas
from staging import HARMLESS, add_dummies, events, polar, wall_with_gap

import enfilade as ef

SEEDS = range(200 if os.environ.get("ENFILADE_FULL") else 10)


@pytest.mark.parametrize("ground", arenas.GROUNDS)
def test_tanks_never_overlap_or_stick_and_battles_are_decided(ground, request):
    if ground == "city":
        request.getfixturevalue("real_levels")
    obstacles = conduct.obstacle_tree(arenas.ground(ground))
    victories = 0
    for seed in SEEDS:
        replay = arenas.encounter(ground, seed).run(seed)
        assert conduct.ground_overlaps(replay, obstacles).tolist() == [], seed
        assert conduct.hull_overlaps(replay).tolist() == [], seed
        assert conduct.stuck(replay) == [], seed
        victories += replay.outcome == "victory"
    assert victories >= 0.9 * len(SEEDS)


def test_the_judge_notices_overlaps_and_stuck_tanks():
    battle = ef.Battle(wall_with_gap(100), 11)
    battle.add_platoon("blue", (-500, 300), count=2)
    replay = battle.run()
    replay._arrays["units.position"] = np.broadcast_to([(-40.0, 300), (-100, 300)], (331, 2, 2))
    replay._arrays["units.goal"] = np.zeros((331, 2, 2))
    assert len(conduct.ground_overlaps(replay, conduct.obstacle_tree(replay.world))) == 331
    assert len(conduct.hull_overlaps(replay)) == 331
    assert conduct.stuck(replay)


@pytest.mark.parametrize("thickness", [20, 400])
@pytest.mark.parametrize("formation", ["wedge", "line", "column"])
def test_eight_tanks_pass_a_gap_of_100_within_a_minute(formation, thickness):
    battle = ef.Battle(wall_with_gap(100, thickness), 60)
    battle.add_platoon("blue", (-600, 300), count=8, formation=formation, objective=(1300, 0))
    replay = battle.run()
    assert replay.outcome == "arrived"
    assert (replay.position[-1, :, 0] > thickness / 2).all()


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize(("gap", "thickness"), [(1500, 20), (100, 20), (100, 400)])
def test_platoons_swap_places_head_on(gap, thickness, count):
    battle = ef.Battle(wall_with_gap(gap, thickness), 120)
    for side, heading in ((-1, 0), (1, np.pi)):
        objective = (-1300 * side, 0)
        battle.add_platoon(
            "blue", (600 * side, 0), heading=heading, count=count, objective=objective
        )
    replay = battle.run()
    assert replay.outcome == "arrived"
    assert np.sign(replay.position[-1, :, 0]).tolist() == [1] * count + [-1] * count
    assert conduct.hull_overlaps(replay).size == 0


def test_platoons_that_start_on_one_spot_and_share_an_objective_all_arrive():
    battle = ef.Battle(ef.World(), 90)
    for count in (1, 1, 4, 8):
        battle.add_platoon("blue", (0, 0), count=count, objective=(1500, 0))
    replay = battle.run()
    assert replay.outcome == "arrived"
    assert conduct.hull_overlaps(replay).size == 0
    assert np.linalg.norm(replay.position[-1] - (1500, 0), axis=1).max() < 900


def test_a_platoon_at_its_goal_stays_still():
    battle = ef.Battle(ef.World(), 40)
    battle.add_platoon("blue", (0, 0), count=8, objective=(900, 500))
    battle.add_platoon("red", (90_000, 0), count=1)
    replay = battle.run()
    assert np.linalg.norm(replay.position[-1, 0] - (900, 500)) < 15
    assert (replay.position[-450:] == replay.position[-1]).all()
    assert (replay.heading[-450:] == replay.heading[-1]).all()


def test_a_patrol_visits_its_points_in_turn_for_ever():
    route = np.array([(800, 0), (800, 800), (0, 400)])
    battle = ef.Battle(ef.World(), 60)
    battle.add_platoon("blue", (0, 0), count=2, patrol=route)
    replay = battle.run()
    _, stops = np.nonzero(np.linalg.norm(replay.position[:, :1] - route, axis=-1) < 150)
    assert stops[np.diff(stops, prepend=-1) != 0][:5].tolist() == [0, 1, 2, 0, 1]
    assert replay.outcome == "timeout"


def test_a_patrol_goes_back_to_a_point_that_it_could_not_quite_reach():
    battle = ef.Battle(ef.World([ef.circles((1000, 0), 200)]), 60)
    battle.add_platoon("blue", (0, 0), count=1, patrol=[(950, 0), (0, 0)])
    assert np.diff(battle.run().position[:, 0, 0] > 600).sum() >= 6


@pytest.mark.parametrize("count", [4, 6, 8])
@pytest.mark.parametrize("formation", ["wedge", "line", "column"])
def test_a_platoon_sets_off_in_any_direction_without_crawling(formation, count):
    """The drive takes 16 s at cruising speed, and 57 s on the leash."""
    for degrees in range(0, 360, 20):
        battle = ef.Battle(ef.World(), 32)
        objective = polar(2000, degrees)
        battle.add_platoon("blue", (0, 0), count=count, formation=formation, objective=objective)
        assert battle.run_many([0]).outcome == ["arrived"], degrees


@pytest.mark.parametrize("formation", ["wedge", "line"])
def test_on_an_about_face_wingmen_keep_to_their_side(formation):
    battle = ef.Battle(ef.World(), 12)
    battle.add_platoon("blue", (0, 0), count=3, formation=formation, objective=(-3000, 0))
    position = battle.run().position
    aside = position[:, 1:, 1] - position[:, :1, 1]
    assert (aside * (1, -1) > 0).all()
    assert (position[-1, 1:, 0] > position[-1, 0, 0] - 20).all()


def pinned_in_a_lane(length, start, formation):
    """Alpha is pinned at the far end of a lane that is one tank wide, with Bravo behind it."""
    middle = -600 - length / 2
    battle = ef.Battle(ef.World([ef.boxes([(middle, 110), (middle, -110)], (length, 120))]), 32)
    battle.add_platoon("blue", start, count=5, formation=formation, objective=(0, 0))
    add_dummies(battle, (0, 0), heading=np.pi)
    return battle.run()


def test_bravo_backs_out_of_a_lane_that_alpha_blocks_and_hooks_by_another_way():
    replay = pinned_in_a_lane(650, (-1550, 150), "wedge")
    hooks = events(replay, "hook")
    slots = np.column_stack([hooks["x"], hooks["y"]])
    assert hooks["unit"].tolist() == [3, 4]
    assert replay.position[hooks["tick"][0] + 45, 3, 0] > -1100
    assert np.linalg.norm(replay.position[:, 3:5] - slots, axis=-1).min(axis=0).max() < 40


def test_tanks_behind_a_pinned_leader_in_a_lane_go_round_and_get_a_shot():
    replay = pinned_in_a_lane(500, (-1500, 0), "column")
    assert set(events(replay, "fired")["unit"]) == set(range(5))


def test_an_unreachable_objective_is_approached_and_never_reached():
    battle = ef.Battle(wall_with_gap(60), 20)
    battle.add_platoon("blue", (-600, 200), count=1, objective=(100, 200))
    replay = battle.run()
    assert replay.outcome == "timeout"
    assert -70 < replay.position[-1, 0, 0] < -42


def test_an_objective_in_a_wall_is_reached_at_the_wall():
    battle = ef.Battle(ef.World([ef.circles((600, 0), 100)]))
    battle.add_platoon("blue", (0, 0), count=1, objective=(580, 0))
    replay = battle.run()
    assert replay.outcome == "arrived"
    assert replay.position[-1, 0] == pytest.approx((460, 0), abs=15)


@pytest.mark.parametrize(
    ("formation", "count", "slots"),
    [
        ("wedge", 4, [(0, 0), (-80, 90), (-80, -90), (-160, 0)]),
        ("line", 4, [(0, 0), (0, 100), (0, -100), (0, 200)]),
        ("column", 4, [(0, 0), (-90, 0), (-180, 0), (-270, 0)]),
        ("column", 3, [(0, 0), (-95, 0), (-190, 0)]),
    ],
)
def test_tanks_start_in_formation(formation, count, slots):
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=count, formation=formation)
    np.testing.assert_allclose(battle.start().position, slots, atol=1e-9)


def test_a_spawn_in_a_wall_moves_to_the_nearest_free_spot_or_is_refused():
    battle = ef.Battle(ef.World([ef.boxes((0, 0), (2000, 2000))]))
    battle.add_platoon("blue", (950, 0), count=1)
    assert battle.start().position[0] == pytest.approx((1040, 0), abs=1)
    with pytest.raises(ValueError, match=r"cannot place red at \(0, 0\).*no free spot"):
        battle.add_platoon("red", (0, 0))
    assert len(battle.start().position) == 1


def test_a_detour_does_not_try_a_second_gate_that_a_fighting_friend_fills():
    """The gates at 0 and 300 are taken, and the one at -700 is open."""
    ends = np.array([-3000, -755, -645, -55, 55, 245, 355, 3000]).reshape(-1, 2)
    wall = ef.boxes(np.c_[[0] * 4, ends.mean(axis=1)], np.c_[[60] * 4, np.ptp(ends, axis=1)])
    battle = ef.Battle(ef.World(wall), 30, victory=None)
    battle.add_platoon("blue", (-600, 0), count=1, tank=HARMLESS, objective=(300, -100))
    battle.set_stance(0, move="obey")
    for y in (0, 300):
        battle.add_platoon("blue", (0, y), count=1, tactics=ef.Tactics(cover=False))
        add_dummies(battle, (500, y))
    replay = battle.run()
    assert (replay.behavior[90, [1, 3]] == "pinned").all()
    assert replay.position[:, 0, 1].max() < 60
    assert np.linalg.norm(replay.position[-1, 0] - (300, -100)) < 50
