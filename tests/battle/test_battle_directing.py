"""Relations, stances, priorities, orders, regrouping and retuning, as a game uses them."""

import json
import pickle
from dataclasses import astuple

import numpy as np
import pytest
from matplotlib.figure import Figure
from tests.battle.staging import DUMMY, HARMLESS, PERFECT, add_dummies, events

import enfilade as ef
from enfilade import plot

TOUGH = ef.Tank(health=1e6)
TURRET = ef.Tank(top_speed=0, health=1e6)


def field(victory=None, world=None):
    return ef.Battle(world or ef.World(bounds=(-3000, -3000, 3000, 3000)), 600, victory=victory)


def run(sim, seconds, each_tick=None):
    """Returns every tank's track."""
    track = []
    for _ in range(round(30 * seconds)):
        if each_tick:
            each_tick()
        sim.step()
        track.append(sim.position)
    return np.array(track)


def targets(sim, shooter=None):
    shots = events(sim, "fired")
    return shots["other"][shots["unit"] == shooter if shooter is not None else slice(None)].tolist()


def distance(a, b):
    return np.linalg.norm(np.subtract(a, b), axis=-1)


@pytest.mark.parametrize("relation", ["hostile", "neutral", "friendly"])
def test_only_hostile_teams_notice_and_fight_each_other(relation):
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1, objective=(1500, 0))
    add_dummies(battle, (700, 0))
    battle.set_relation("red", "blue", relation)
    sim = battle.start()
    run(sim, 20)
    is_hostile = relation == "hostile"
    assert bool(targets(sim)) == bool(len(events(sim, "spotted"))) == is_hostile
    assert (distance(sim.position[0], (1500, 0)) < 60) != is_hostile


def test_peace_stops_a_fight_at_once_and_war_starts_it_again():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=2, tank=TOUGH)
    battle.add_platoon("red", (900, 0), heading=np.pi, count=2, tank=TOUGH)
    sim = battle.start()
    run(sim, 8)
    sim.set_relation("blue", "red", "neutral")
    shots = len(targets(sim))
    assert shots > 0
    assert not len(sim.explain(0).contacts)
    run(sim, 20)
    assert len(targets(sim)) == shots
    assert distance(sim.position[[0, 2]], [(0, 0), (900, 0)]).max() < 60
    sim.set_relation("blue", "red", "hostile")
    run(sim, 5)
    assert len(targets(sim)) > shots


def test_a_neutral_is_kept_out_of_the_line_of_fire():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1, tank=TURRET, skill=PERFECT)
    [farmer] = add_dummies(battle, (400, 0), team="farm", heading=np.pi / 2)
    add_dummies(battle, (240, 0))
    battle.set_relation("blue", "farm", "neutral")
    sim = battle.start()
    sim.set_state([farmer, 2], position=[(120, 0), (240, 0)])  # The enemy is heard behind it.
    run(sim, 10)
    assert sim.health[farmer] == DUMMY.health
    sim.set_state(farmer, position=(120, 300))
    run(sim, 5)
    assert set(targets(sim)) == {2}


@pytest.mark.parametrize(
    ("relation", "chase_range", "comes"),
    [("friendly", 1200, True), ("friendly", 800, False), ("neutral", 1200, False)],
)
def test_a_friend_s_radio_draws_a_platoon_only_within_its_chase_range(relation, chase_range, comes):
    battle = field(world=ef.World(ef.boxes((300, 0), (20, 600))))
    doctrine = ef.Doctrine(chase_range=chase_range)
    battle.add_platoon("blue", (0, 0), count=1, doctrine=doctrine)
    add_dummies(battle, (600, 0), team="green")
    add_dummies(battle, (1000, 0))
    battle.set_relation("blue", "green", relation)
    sim = battle.start()
    run(sim, 20)
    assert bool(targets(sim, 0)) == comes == (distance(sim.position[0], (0, 0)) > 100)


def test_a_friend_s_enemy_need_not_be_one_s_own():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, (0, 200), team="green")
    add_dummies(battle, (500, 200))
    battle.set_relation("blue", "green", "friendly")
    battle.set_relation("blue", "red", "neutral")
    sim = battle.start()
    run(sim, 5)
    assert len(sim.explain(1).contacts) == 1
    assert len(sim.explain(0).contacts) == 0


def test_friends_take_turns_on_a_road_with_one_lane():
    walls = ef.boxes([(0, 560), (0, -560)], (600, 1000))
    battle = field(world=ef.World(walls, bounds=(-2000, -1000, 2000, 1000)))
    battle.add_platoon("blue", (-900, 0), objective=(1200, 0))
    battle.add_platoon("green", (900, 0), heading=np.pi, objective=(-1200, 0))
    battle.set_relation("blue", "green", "friendly")
    sim = battle.start()
    sim.step(ticks=30 * 90)
    assert sim.position[:4, 0].min() > 600
    assert sim.position[4:, 0].max() < -600


@pytest.mark.parametrize(
    ("dead", "ending"),
    [([], ("", "")), ([3], ("victory", "blue")), ([1, 3], ("victory", "green")),
     ([1, 2], ("victory", "red")), ([1, 2, 3], ("draw", ""))],
)  # fmt: skip
def test_a_battle_ends_when_no_two_living_teams_are_hostile(dead, ending):
    battle = field("last_team")
    for row, team in enumerate(["farm", "blue", "green", "red"]):
        add_dummies(battle, (0, 300 * row), team=team)
        if row:
            battle.set_relation("farm", team, "neutral")
    battle.set_relation("blue", "green", "friendly")
    sim = battle.start()
    sim.set_state(dead, health=0)
    sim.step()
    assert (sim.outcome, sim.winner) == ending


def test_a_bystander_s_objective_neither_wins_a_battle_nor_prolongs_it():
    battle = field("objective")
    battle.add_platoon("farmers", (0, 2000), count=1, objective=(200, 2000))
    battle.add_platoon("blue", (0, 0), count=1)
    red = battle.add_platoon("red", (2500, 0), count=1)
    for team in ("blue", "red"):
        battle.set_relation("farmers", team, "neutral")
    sim = battle.start()
    run(sim, 5)
    assert distance(sim.position[0], (200, 2000)) < 60
    assert not sim.done
    sim.set_state(red, health=0)
    sim.step()
    assert sim.winner == "blue"


def test_a_picture_marks_the_friends_and_the_neutrals_of_the_first_team():
    battle = field()
    for number, team in enumerate(("blue", "red", "allies", "farmers")):
        battle.add_platoon(team, (0, 700 * number), count=1)
    battle.set_relation("allies", "blue", "friendly")
    battle.set_relation("blue", "red", "neutral")
    sim = battle.start(record=True)
    sim.step()
    sim.set_relation("blue", "red", "hostile")
    sim.set_relation("farmers", "blue", "neutral")
    sim.step(ticks=2)
    ax = plot.battle_tracks(sim.replay(), ax=Figure().subplots())
    names = [label.split(":")[0] for label in ax.get_legend_handles_labels()[1]]
    assert names == ["blue", "red", "allies (friendly)", "farmers (neutral)"]


def test_a_platoon_that_has_won_its_fight_does_not_search_for_a_convoy_that_it_must_spare():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1, skill=PERFECT, objective=(0, -2500))
    battle.add_platoon("red", (300, -500), count=1, tank=HARMLESS.replace(health=1))
    battle.set_priority(battle.add_platoon("red", (200, 100), count=1, tank=HARMLESS), 0)
    sim = battle.start()
    seen = set()
    run(sim, 15, lambda: seen.add(sim.behavior[0]))
    assert sim.alive.tolist() == [True, False, True]
    assert "search" not in seen


def test_peace_ends_a_battle_only_if_there_was_a_war():
    battle = field("last_team")
    add_dummies(battle, (0, 0), team="blue")
    add_dummies(battle, (0, 500))
    battle.set_relation("blue", "red", "neutral")
    sim = battle.start()
    for relation in ("neutral", "hostile", "neutral"):
        assert not sim.done
        sim.set_relation("blue", "red", relation)
        sim.step(ticks=5)
    assert (sim.outcome, sim.winner) == ("victory", "blue")


@pytest.mark.parametrize(("move", "is_lured"), [("roam", True), ("defend", False)])
def test_a_guard_that_defends_cannot_be_lured_away(move, is_lured):
    battle = field()
    guards = battle.add_platoon("red", (-2000, 0), count=2, doctrine=ef.Doctrine(chase_range=500))
    [bait] = battle.add_platoon("blue", (-1600, 0), count=1, tank=HARMLESS)
    battle.set_stance(guards, move=move)
    sim = battle.start()
    track = []
    for _ in range(60):
        sim.step(ef.Controls(bait, throttle=0.4), ticks=30)
        track.append(distance(sim.position[guards], (-2000, 0)).max())
    assert targets(sim)
    assert max(track) > 2000 if is_lured else max(track) < 560
    assert is_lured or distance(sim.position[0], (-2000, 0)) < 60


def test_a_hurt_tank_leaves_its_fight_to_be_repaired_and_rejoins():
    battle = field()
    *others, hurt = battle.add_platoon("blue", (0, 0), count=3, tank=TOUGH)
    battle.add_platoon("red", (600, 0), heading=np.pi, count=1, tank=TURRET)
    sim, pad = battle.start(), (-500, 1000)
    run(sim, 6)

    def go():
        sim.regroup([hurt])
        sim.set_stance(hurt, move="obey")
        sim.order(hurt, patrol=[pad])

    run(sim, 18, go)
    assert distance(sim.position[hurt], pad) < 60
    assert [sim.explain(tank).move for tank in range(3)] == ["roam", "roam", "obey"]
    assert distance(sim.position[others], (600, 0)).max() < 900
    sim.regroup([*others, hurt])
    run(sim, 20)
    assert distance(sim.position[hurt], (600, 0)) < 900


def test_a_platoon_that_obeys_drives_on_as_if_alone_and_still_fires():
    tracks = []
    for relation in ("neutral", "hostile"):
        battle = field()
        blue = battle.add_platoon("blue", (-1200, 0), objective=(1500, 0), tank=TOUGH)
        for side in (1, -1):
            battle.add_platoon("red", (0, 500 * side), heading=np.pi, count=1, tank=TURRET)
        battle.set_relation("blue", "red", relation)
        battle.set_stance(blue, move="obey")
        sim = battle.start()
        tracks.append(run(sim, 25))
    assert targets(sim, 0)
    assert distance(*tracks).max() < 1


@pytest.mark.parametrize(("fire", "shot_at"), [("free", {1, 2}), ("return", {2}), ("hold", set())])
def test_a_stance_says_who_is_fired_at(fire, shot_at):
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1, tank=TURRET, skill=PERFECT)
    add_dummies(battle, (400, -100))
    battle.add_platoon("red", (900, 200), heading=np.pi, count=1, tank=TURRET, arrival=5)
    battle.set_stance(0, fire=fire)
    battle.set_priority(2, 2)
    sim = battle.start()
    run(sim, 20)
    assert set(targets(sim, 0)) == shot_at


@pytest.mark.parametrize(("degrees", "is_answered"), [(8, True), (12, False)])
def test_a_near_miss_is_answered_until_it_is_forgotten(degrees, is_answered):
    battle = field()
    doctrine = ef.Doctrine(memory_time=10)
    battle.add_platoon("blue", (800, 0), heading=np.pi, count=1, tank=TURRET, doctrine=doctrine)
    battle.add_platoon("red", (0, 0), heading=np.radians(degrees), count=1, tank=TURRET)
    battle.set_stance(0, fire="return")
    sim = battle.start()
    sim.step(ef.Controls(1, fire=True))
    sim.step(ef.Controls(1), ticks=600)
    shots = events(sim, "fired")
    assert (len(shots) > 2) == is_answered
    assert shots["time"].max() < 10.2


def test_an_ambush_waits_as_long_as_it_is_told_to_and_then_attacks():
    battle = field()
    blue = battle.add_platoon("blue", (0, 0), count=2)
    add_dummies(battle, (1100, 0))
    battle.set_stance(blue, fire="hold")
    sim = battle.start()
    track = run(sim, 40)
    assert set(sim.events["kind"]) == {"spotted"}
    assert distance(track[0], track[-1]).max() < 20
    sim.set_stance(blue, fire="free")
    run(sim, 5)
    assert targets(sim)
    assert sim.position[0, 0] > 200


@pytest.mark.parametrize(
    ("priorities", "is_behind_glass", "chosen"),
    [((1, 1), False, {1}), ((1, 2), False, {2}), ((0, 0.1), False, {2}), ((0, 0), False, set()),
     ((1, 2), True, {1})],
)  # fmt: skip
def test_the_highest_priority_that_can_be_shot_is_shot(priorities, is_behind_glass, chosen):
    blocks = ef.Blocks.SHOTS if is_behind_glass else ef.Blocks.NONE
    battle = field(world=ef.World(ef.boxes((800, 200), (10, 200), blocks=blocks)))
    battle.add_platoon("blue", (0, 0), count=1, tank=TURRET)
    for tank, priority in zip(add_dummies(battle, (400, -80), (900, 220)), priorities, strict=True):
        battle.set_priority(tank, priority)
    sim = battle.start()
    run(sim, 12)
    assert set(targets(sim)) == chosen


@pytest.mark.parametrize("most", [0, 1, 2])
def test_attackers_take_turns_and_each_gets_one(most):
    battle = field()
    add_dummies(battle, (0, 0), team="blue")
    for angle in np.linspace(0, 2, 5):
        at = 500 * np.cos(angle), 500 * np.sin(angle)
        battle.add_platoon("red", at, heading=angle + np.pi, count=1, tank=TURRET)
    battle.set_priority(0, max_attackers=most)
    sim = battle.start()
    run(sim, 40)
    shots, reload = events(sim, "fired"), TURRET.reload_time
    assert len(shots) >= 0.8 * most * 40 / reload
    assert (shots["time"][most:] - shots["time"][: len(shots) - most] > reload - 0.04).all()
    assert set(shots["unit"]) == ({1, 2, 3, 4, 5} if most else set())


def test_a_turretless_tank_does_not_stop_for_one_that_allows_no_attackers():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(traverse=0.3), objective=(1500, 0))
    battle.set_priority(add_dummies(battle, (600, 150)), max_attackers=0)
    sim = battle.start()
    run(sim, 13)  # The drive takes ten seconds at top speed.
    assert sim.position[0] == pytest.approx((1500, 0), abs=40)


def test_a_hunter_is_not_told_where_its_target_is_but_finds_it_and_then_holds():
    tracks = []
    for place in [(-2200, 1500), (1800, -2000)]:
        battle = field()
        blue = battle.add_platoon("blue", (0, 0), count=2, skill="ace")
        add_dummies(battle, place, (300, 400), team="farm", tank=DUMMY.replace(health=30))
        battle.set_relation("blue", "farm", "neutral")
        battle.set_priority(2, 0)
        sim = battle.start()
        sim.order(blue, target=2)
        tracks.append(run(sim, 5)[:, blue])
        assert (sim.behavior[0], sim.explain(0).hunts) == ("hunt", 2)
        sim.step(ticks=30 * 200)
        assert sim.alive.tolist() == [True, True, False, True]
        assert set(targets(sim)) == {2}
        assert (sim.behavior[0], sim.explain(0).hunts) == ("hold", -1)
    np.testing.assert_array_equal(*tracks)


@pytest.mark.parametrize("seed", range(6))
def test_a_hunter_finds_a_target_that_hides_among_houses(seed):
    level, rng = ef.village(), np.random.default_rng(seed)
    spot = rng.uniform(level.world.bounds[:2], level.world.bounds[2:])
    battle = field(world=level.world)
    battle.add_platoon("blue", level.markers["west"], count=1)
    add_dummies(battle, level.world.nearest_free(spot, radius=45), tank=DUMMY.replace(health=20))
    sim = battle.start(seed)
    sim.order(0, target=1)
    sim.step(ticks=30 * 400)
    assert not sim.alive[1]


def test_an_order_to_hunt_does_not_override_holding_fire():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, (900, 0))
    sim = battle.start()
    sim.set_stance(0, fire="hold")
    sim.order(0, target=1)
    run(sim, 15)
    assert not targets(sim)
    assert distance(*sim.position) < 700


def test_an_escort_stays_by_its_ward_defends_it_and_holds_once_it_is_gone():
    battle = field()
    [truck] = battle.add_platoon(
        "blue", (-2500, 0), count=1, objective=(2500, 0), tank=HARMLESS.replace(top_speed=90)
    )
    guards = battle.add_platoon("blue", (-2500, 300), count=3, skill="ace")
    [raider] = battle.add_platoon("red", (0, 500), heading=np.pi, count=1, skill="recruit")
    battle.set_stance(truck, move="obey")
    sim = battle.start()
    sim.order(guards, escort=truck)
    track = run(sim, 50)
    apart = distance(track[:, guards], track[:, [truck]])
    assert not sim.alive[raider]
    assert sim.position[truck, 0] > 1800
    assert apart.max() < 1200
    assert apart[-1].max() < 400
    sim.remove(truck)
    run(sim, 15)
    assert (sim.behavior[1], sim.explain(1).escorts) == ("hold", -1)


def test_an_escort_clears_the_way_of_a_ward_that_a_player_drives():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=1)
    guards = battle.add_platoon("blue", positions=[(160, 0), (260, 10)], heading=np.pi)
    sim = battle.start()
    sim.order(guards, escort=0)
    sim.step(ef.Controls(0), ticks=150)
    assert abs(sim.position[guards, 1]).min() > 80
    sim.step(ef.Controls(0, throttle=1), ticks=150)
    assert sim.position[0, 0] > 650  # Alone, it covers 694.


@pytest.mark.parametrize("orders", [{}, {"objective": (600, 0)}, {"patrol": [(600, 0)]}])
def test_a_platoon_faces_as_ordered_once_it_is_there(orders):
    battle = field()
    blue = battle.add_platoon("blue", (0, 0), count=3)
    sim = battle.start()
    sim.order(blue, face=2, **orders)
    run(sim, 30)
    assert abs(sim.heading - 2).max() < 0.2


def test_a_guard_that_went_to_look_comes_back_to_its_heading():
    battle = field()
    battle.add_platoon("red", (0, 0), heading=0.5, count=1)
    sim = battle.start()
    sim.report_noise((1000, 0), 2000)
    assert run(sim, 90)[:, 0, 0].max() > 800
    assert distance(sim.position[0], (0, 0)) < 60
    assert abs(sim.heading[0] - 0.5) < 0.1


@pytest.mark.parametrize(
    "orders",
    [{}, {"face": 1}, {"objective": (900, 900)}, {"patrol": [(0, 500), (500, 0)]}, {"target": 4},
     {"escort": 3}],
)  # fmt: skip
def test_to_repeat_every_call_in_every_frame_changes_nothing(orders):
    battle = field()
    blue = battle.add_platoon("blue", (0, 0), count=3)
    battle.add_platoon("green", (0, -300), count=1, objective=(900, -300))
    battle.add_platoon("red", (1600, 0), heading=np.pi, count=1, objective=(0, 0))
    once, often = battle.start(), battle.start()

    def direct(sim):
        sim.set_relation("blue", "green", "friendly")
        sim.regroup(blue[:2])
        sim.order(blue[:2], formation="line", **orders)
        sim.set_stance(blue, move="defend", fire="free")
        sim.set_priority(4, 3, max_attackers=2)
        sim.retune(blue, skill="ace", doctrine=ef.Doctrine(chase_range=600), tank=ef.Tank(damage=9))

    direct(once)
    np.testing.assert_array_equal(run(once, 25), run(often, 25, lambda: direct(often)))
    assert targets(once) == targets(often) != []


def test_a_new_platoon_has_what_the_first_tank_s_had():
    battle = field()
    doctrine = ef.Doctrine(max_guns=1)
    battle.add_platoon("blue", (0, 0), count=2, doctrine=doctrine, objective=(0, 1500))
    battle.add_platoon("blue", (-2000, 0), count=2, skill="ace")
    add_dummies(battle, (900, 0))
    battle.set_stance(0, fire="hold")
    sim = battle.start()
    run(sim, 1)
    sim.regroup([1, 3, 1])
    assert sim.settings(3).doctrine == doctrine != sim.settings(2).doctrine
    assert sim.settings(3).skill == sim.settings(2).skill != sim.settings(1).skill
    assert (sim.explain(3).fire, sim.explain(3).contacts["tank"].tolist()) == ("hold", [4])
    run(sim, 50)
    assert (distance(sim.position[:4], (0, 1500)) < 400).tolist() == [True, True, False, True]


def test_regrouping_for_ever_does_not_grow():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=8, patrol=[(0, 0), (900, 0), (0, 900)])
    sim, rng, sizes = battle.start(), np.random.default_rng(0), []
    for _ in range(400):
        sim.regroup(rng.choice(8, rng.integers(1, 9)))
        sim.step()
        sim.forget_events(sim.time + 1)
        sizes.append(len(pickle.dumps(sim)))
    assert sizes[-1] < 1.2 * sizes[100]


def test_retuned_settings_read_back_and_take_effect():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=2, tank=TURRET)
    add_dummies(battle, (1200, 0))
    sim = battle.start()
    run(sim, 3)
    quick = TURRET.replace(reload_time=0.25, radio_range=5)
    given = PERFECT, ef.Tactics(hook=False), ef.Doctrine(cover_rings=(9, 99), chase_range=7), quick
    sim.retune(0, **dict(zip(["skill", "tactics", "doctrine", "tank"], given, strict=True)))
    assert astuple(sim.settings(0)) == given
    assert astuple(sim.settings(1))[1:] == (*given[1:3], TURRET)
    run(sim, 12)
    assert len(targets(sim, 0)) > 30 > 7 > len(targets(sim, 1))


def test_chase_range_is_a_length():
    assert ef.Doctrine(chase_range=400).scaled(0.5).chase_range == 200
    assert ef.Doctrine().scaled(0.5).chase_range is None


BAD_CALLS = [
    (
        lambda f: f.set_relation("blue", "rde", "neutral"),
        "other must be a team that has been added .blue, red., not",
    ),
    (lambda f: f.set_relation("blue", "blue", "neutral"), "two different teams"),
    (lambda f: f.set_relation("blue", "red", "allied"), "hostile, neutral, friendly, not 'allied'"),
    (lambda f: f.set_stance(0, move="obey", fire="never"), "fire must be one of"),
    (lambda f: f.set_stance([0, 99], move="obey"), "indices from 0 to 10"),
    (lambda f: f.set_priority(0, -1), "priority must be from 0"),
    (lambda f: f.set_priority(0, np.nan), "priority must be from 0"),
    (lambda f: f.set_priority(0, 2, max_attackers=1.5), "max_attackers must be a whole number"),
]
BAD_CALLS_AS_IT_RUNS = [
    (lambda f: f.order(0, target=9, escort=8), "only one of"),
    (lambda f: f.order(0, target=9, objective=(0, 0)), "only one of"),
    (lambda f: f.order(0, target=-1), "target must be an index"),
    (lambda f: f.order(0, target=10), "removed"),
    (lambda f: f.order([9, 0], escort=1), "cannot escort its own tank 1"),
    (lambda f: f.order(0, face=np.inf), "face must be"),
    (lambda f: f.regroup(range(9)), "from 1 to 8 tanks"),
    (lambda f: f.regroup([0, 9]), "of one team"),
    (lambda f: f.retune(0, skill="ace", tank=ef.Tank(length=70)), "keeps its size"),
    (
        lambda f: f.retune(0, skill="ace", tank=ef.Tank(reload_time=1e-3, shell_speed=9)),
        "64 shells",
    ),
    (lambda f: f.retune(0, skill="god"), "skill must be"),
    (lambda f: f.settings(11), "tank must be an index"),
]


@pytest.mark.parametrize("row", range(len(BAD_CALLS + BAD_CALLS_AS_IT_RUNS)))
def test_bad_input_is_named_and_changes_nothing(row):
    call, message = (BAD_CALLS + BAD_CALLS_AS_IT_RUNS)[row]
    battle = field()
    for team, count, x in [("blue", 8, -900), ("blue", 1, 0), ("red", 2, 900)]:
        battle.add_platoon(team, (x, 0), count=count)
    fights, first = [battle.start(), battle.brain()], battle.start().state_hash
    for fight in fights:
        fight.remove(10)
    before = pickle.dumps(fights)
    for fight in fights + [battle] * (row < len(BAD_CALLS)):
        with pytest.raises(ValueError, match=message):
            call(fight)
    assert pickle.dumps(fights) == before
    assert battle.start().state_hash == first


def mission():
    battle = field()
    battle.add_platoon("blue", (0, 0), count=4, objective=(1500, 0))
    battle.add_platoon("green", (0, 500), count=2)
    battle.add_platoon("red", (1500, 0), heading=np.pi, count=3)
    battle.set_relation("green", "blue", " Friendly ")
    battle.set_stance(5, move="obey", fire="return")
    battle.set_stance(4, move="defend")
    battle.set_priority([6, 7], 0.5, max_attackers=1)
    battle.set_priority(7, max_attackers=np.inf)
    return battle


def test_a_scenario_s_file_keeps_its_directions(tmp_path):
    path = tmp_path / "mission.json"
    mission().save(path)
    brain = ef.Battle.load(path).brain()
    assert (brain.explain(5).move, brain.explain(4).fire) == ("defend", "return")
    assert [astuple(brain.explain(tank))[-3:-1] for tank in (6, 7, 8)] == [
        (0.5, 1), (0.5, np.inf), (1, np.inf)
    ]  # fmt: skip
    assert ef.Battle.load(path).start().state_hash == mission().start().state_hash
    document = json.loads(path.read_bytes())
    document["directions"]["stances"].append({"units": 99, "move": "obey"})
    path.write_text(json.dumps(document))
    with pytest.raises(ValueError, match=r"0 to 8.*`\$.directions.stances\[\d\]`"):
        ef.Battle.load(path)


def direct_at_random(sim, rng):
    tanks = np.flatnonzero(~np.isnan(sim.position[:, 0]))
    one, other = rng.choice(tanks, 2).tolist()
    own = tanks[sim.team[tanks] == sim.team[one]]
    calls = [
        lambda: sim.set_relation("green", "red", rng.choice(["hostile", "neutral", "friendly"])),
        lambda: sim.set_stance(one, move=rng.choice(["roam", "defend", "obey"])),
        lambda: sim.set_stance(one, fire=rng.choice(["free", "return", "hold"])),
        lambda: sim.set_priority(one, rng.integers(3), max_attackers=rng.integers(3)),
        lambda: (sim.regroup(one), sim.order(one, **{rng.choice(["target", "escort"]): other})),
        lambda: sim.order(one, patrol=rng.uniform(0, 900, (rng.integers(6), 2)), face=1),
        lambda: sim.regroup(rng.choice(own, 3)),
        lambda: sim.retune(one, skill="elite", tank=ef.Tank(reload_time=rng.uniform(0.3, 3))),
        lambda: sim.retune(one, doctrine=ef.Doctrine(chase_range=rng.uniform(0, 900))),
        lambda: sim.add_platoon(sim.team[one], rng.uniform(0, 900, 2), count=2),
        lambda: sim.remove(one),
        lambda: sim.set_world(sim.world.with_obstacles(ef.circles(rng.uniform(0, 900, 2), 9))),
    ]
    if one != other:
        calls[rng.integers(len(calls))]()


@pytest.mark.parametrize("seed", range(4))
def test_copies_saved_games_and_replays_keep_all_that_a_game_directs(seed, tmp_path):
    sim, rng, views = mission().start(seed, record=True), np.random.default_rng(seed), []
    for step in range(40):
        for _ in range(3):
            direct_at_random(sim, rng)
        sim.save(tmp_path / "game.save")
        twins = [sim.copy(), ef.BattleSimulation.load(tmp_path / "game.save")] * (step % 4 == 0)
        for each in (sim, *twins):
            each.step(ticks=15)
        assert {twin.state_hash for twin in twins} <= {sim.state_hash}
        views += [(tank, sim.time, sim.explain(tank)) for tank in np.flatnonzero(sim.alive)]
    sim.replay().save(tmp_path / "replay.npz")
    replay = ef.Replay.load(tmp_path / "replay.npz")
    for tank, time, view in views:
        recorded = replay.explain(tank, time)
        np.testing.assert_equal(astuple(recorded)[-7:], astuple(view)[-7:])
        assert recorded.contacts.tolist() == view.contacts.tolist()


def test_a_brain_obeys_as_a_simulation_s_crews_do():
    battle = mission()
    own, driven, brain = battle.start(), battle.start(), battle.brain()
    for fight in (own, brain):
        fight.regroup([3])
        fight.order(3, escort=4)
    for _ in range(600):
        own.step()
        driven.step(brain.think(1 / 30, driven.units))
    assert targets(own)
    np.testing.assert_array_equal(driven.position, own.position)
