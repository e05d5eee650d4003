"""How squadrons fly and fight."""

import numpy as np
import pytest
from benchmarks.pilots import PHYSICS, RADIUS, STYLES, Games, meeting
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from tests.flight.skies import face_off, of_kind

import enfilade as ef
from enfilade._dogfight.raid import convoy_raid

ORIGIN, ABOUT_FACE = (0, 0, 0), (0, 1, 0, 0)
DUMMY = {"count": 1, "gun": None, "model": ef.FlightModel(top_speed=0), "health": 1e6}


def gallery(seconds, *places, **blue):
    """A squadron at the origin, and after it parked enemies that cannot shoot."""
    fight = ef.Dogfight(seconds)
    fight.add_squadron("blue", ORIGIN, **{"count": 1} | blue)
    for place in places:
        fight.add_squadron("red", place, **DUMMY)
    return fight


def victims(fight):
    return set(of_kind(fight.run(), "hit")["other"].tolist())


@pytest.mark.parametrize(
    ("better", "worse"), [("veteran", "recruit"), ("ace", "veteran"), ("elite", "ace")]
)
def test_each_skill_beats_the_one_below(better, worse):
    winners = [face_off(better, worse, layout=n).run_many(range(4)).winner for n in range(24)]
    assert np.mean(np.array(winners) == "blue") > 0.7


def test_two_aces_without_teamwork_lose_to_two_with_it():
    fights = [face_off("ace", "ace", 2, layout=n, teamwork=False) for n in range(24)]
    assert np.mean([fight.run_many(range(4)).winner == "red" for fight in fights]) > 0.65


def test_a_fight_has_the_moves_of_a_dogfight_and_no_accidents():
    replays = [face_off("elite", skill).run() for skill in ("recruit", "veteran", "ace", "elite")]
    seen = set(np.concatenate([np.unique(replay.behavior) for replay in replays]))
    assert seen >= {
        "pursue",
        "bracket",
        "break_turn",
        "jink",
        "extend",
        "withdraw",
        "defend",
        "dodge",
    }
    events = np.concatenate([replay.events for replay in replays])
    is_own_side = (events["other"] < 0) | (events["unit"] // 3 == events["other"] // 3)
    assert np.sum(events["kind"] == "hit") > 200
    assert np.sum(np.isin(events["kind"], ["hit", "collision"]) & is_own_side) <= 1


@pytest.mark.parametrize(
    ("distance", "rock", "is_seen"), [(1150, 0, True), (1500, 0, False), (900, 300, False)]
)
def test_a_pilot_sees_within_its_range_and_not_through_rocks(distance, rock, is_seen):
    fight = gallery(5, (0, 0, distance))
    fight.add_rocks((0, 0, 500), (rock, rock, 10))
    sim = fight.start()
    sim.step(ticks=15)
    assert (sim.target[0], sim.awareness[0]) == ((1, 1) if is_seen else (-1, 0))
    assert sim.explain(0).contacts["ship"].tolist() == [1] * is_seen


@pytest.mark.parametrize(("relation", "behavior"), [("friendly", "search"), ("neutral", "hold")])
def test_only_friends_pass_on_what_they_see(relation, behavior):
    fight = gallery(5, (0, 0, 1800))
    fight.add_squadron("scouts", (0, 0, 900), sensor_range=1000, **DUMMY)
    fight.set_relation("blue", "scouts", relation)
    sim = fight.start()
    sim.step(ticks=30)
    assert sim.behavior[0] == behavior


def test_a_pilot_that_is_hit_from_nowhere_breaks_and_then_goes_to_look():
    def fly(hit_from):
        fight = gallery(60, objective=(0, 0, -5000))
        sim, brain, seen = fight.start(), fight.brain(), []
        for tick in range(240):
            ships = sim.ships
            ships.hit_from = [hit_from if 30 < tick < 60 else (np.nan,) * 3]
            sim.step(brain.think(1 / 30, ships))
            seen.append(str(brain.behavior[0]))
        return list(dict.fromkeys(seen))

    assert fly((np.nan,) * 3) == ["advance"]
    assert {"break_turn", "search"} <= set(fly((0, 0, 1)))


def test_a_big_slow_ship_is_strafed_again_and_again_without_being_rammed():
    fight = ef.Dogfight(90)
    fight.add_squadron("raiders", (0, 0, 700), count=2)
    fight.add_freighter(ORIGIN, [(9000, 0, 0)], cars=0, radius=60, health=1e6)
    replay = fight.run()
    assert np.histogram(of_kind(replay, "hit")["time"], 4, (10, 90))[0].min() > 30
    assert {"strafe", "extend"} <= set(replay.behavior[:, 0])
    assert np.linalg.norm(replay.position[:, :2] - replay.position[:, 2:], axis=-1).min() > 66


def test_a_chase_that_gains_no_ground_is_given_up():
    fight = gallery(40, model=ef.FlightModel(boost_factor=1, speed=90))
    fight.add_player(
        (0, 0, -600), waypoints=[(0, 0, -1e6)], speed=90, model=ef.FlightModel(speed=90)
    )
    assert fight.run().behavior[[300, 900], 0].tolist() == ["pursue", "hold"]


@pytest.mark.parametrize(
    ("formation", "slots"),
    [
        ("wedge", [(-42, 42), (42, 42)]),
        ("line", [(-42, 0), (42, 0)]),
        ("column", [(0, 42), (0, 84)]),
    ],
)
def test_wingmen_take_their_slots(formation, slots):
    fight = ef.Dogfight()
    places = [ORIGIN, (200, 90, 0), (-30, -70, -90)]
    fight.add_squadron("blue", positions=places, formation=formation, objective=(0, 0, -9000))
    sim = fight.start()
    sim.step(ticks=900)
    offsets = (sim.position[1:] - sim.position[0])[:, ::2]
    assert_allclose(sorted(offsets.round().tolist()), slots, atol=3)


def test_a_patrol_goes_round_and_an_objective_is_reached_and_held():
    points = [(0, 0, -400), (400, 90, 0), (0, 0, 400)]
    assert of_kind(gallery(50, patrol=points).run(), "waypoint")["value"][:4].tolist() == [
        0,
        1,
        2,
        0,
    ]
    replay = gallery(60, objective=(900, 200, 0)).run()
    assert len(of_kind(replay, "arrived")) == 1
    assert np.linalg.norm(replay.position[900:, 0] - (900, 200, 0), axis=1).max() < 220


@pytest.mark.parametrize("speed", [10, 60])
def test_an_escort_stays_by_its_ward_and_passes_over_a_far_enemy(speed):
    fight = ef.Dogfight(60)
    [ward] = fight.add_freighter(ORIGIN, [(0, 0, -1e5)], cars=0, speed=speed)
    guards = fight.add_squadron("player", (0, 90, 90), escort=ward)
    fight.add_squadron("red", (1000, 0, -300), **DUMMY)
    replay = fight.run()
    assert (
        np.linalg.norm(replay.position[300:, guards] - replay.position[300:, :1], axis=-1).max()
        < 300
    )
    assert len(of_kind(replay, "spotted")) > 0 == len(of_kind(replay, "fired"))


@pytest.mark.parametrize("seed", range(8))
def test_a_squadron_gets_past_a_box_of_any_size_turn_and_drift(seed):
    rng = np.random.default_rng(seed)
    model = ef.FlightModel(min_speed=40, yaw_rate=0.3 if seed % 2 else None)
    fight = gallery(120, count=3, objective=(0, 0, -2400), model=model)
    half = rng.choice([1, 40, 500], 3)
    fight.add_rocks(
        (0, 0, -1200), half, orientation=rng.normal(size=4), velocity=rng.normal(0, 3, 3)
    )
    assert fight.run().events["kind"].tolist() == ["arrived"]


@pytest.mark.parametrize("count", [1, 3])
def test_squadrons_that_cross_miss_each_other(count):
    fight = ef.Dogfight(30)
    for place in 500 * np.r_[np.eye(3), -np.eye(3)]:
        fight.add_squadron("blue", place, count=count, objective=-place)
    assert set(fight.run().events["kind"]) == {"arrived"}


@pytest.mark.parametrize("scale", [1 / 64, 16])
def test_a_fight_is_the_same_in_any_unit_of_length(scale):
    plain, scaled = face_off("elite").start(), face_off("elite", scale=scale).start()
    for sim in (plain, scaled):
        sim.step(ticks=600)
    assert plain.health.min() < 20
    assert_array_equal(scaled.position / scale, plain.position)


def test_relations_and_priorities_say_who_is_shot():
    def arranged(direct):
        fight = gallery(20, (0, 0, -300), (700, 0, -700))
        direct(fight)
        return victims(fight)

    assert arranged(lambda fight: None) == {1}
    assert arranged(lambda fight: fight.set_priority(2, 5)) == {2}
    assert arranged(lambda fight: fight.set_priority([1, 2], 0)) == set()
    assert arranged(lambda fight: fight.set_relation("red", "blue", "neutral")) == set()
    assert arranged(lambda fight: fight.set_stance(0, fire="hold")) == set()
    assert arranged(lambda fight: fight.set_stance(0, fire="return")) == set()


def test_a_target_overrides_neutrality_and_the_squadron_holds_once_it_is_gone():
    fight = gallery(60)
    fight.add_squadron("traders", (0, 0, -500), **DUMMY | {"health": 5})
    fight.set_relation("blue", "traders", "neutral")
    sim = fight.start()
    sim.order(0, target=1)
    assert sim.explain(0).hunts == 1
    sim.step(ticks=600)
    assert (sim.behavior.tolist(), sim.explain(0).hunts) == (["hold", "destroyed"], -1)


def test_a_squadron_that_returns_fire_shoots_only_its_attacker():
    fight = gallery(40, (0, 0, -200), health=1e6)
    fight.add_squadron("red", (0, 0, 700), count=1, health=1e6)
    fight.set_stance(0, fire="return")
    shots = of_kind(fight.run(), "fired")
    assert shots["unit"][0] == 2
    assert set(shots["other"][shots["unit"] == 0]) == {2}


@pytest.mark.parametrize(
    ("move", "aside", "turns"),
    [("roam", 900, True), ("defend", 900, False), ("defend", 400, True), ("obey", 400, False)],
)
def test_a_stance_says_how_far_a_squadron_leaves_its_road(move, aside, turns):
    fight = gallery(20, (aside, 0, -300), objective=(0, 0, -3000))
    fight.set_stance(0, move=move)
    assert (abs(fight.run().position[:, 0, 0]).max() > 50) == turns


@pytest.mark.parametrize(("most", "expected"), [(1, 1), (2, 2), (None, 4)])
def test_no_more_than_max_attackers_fire_at_once_and_each_gets_turns(most, expected):
    fight = gallery(40, (0, 0, -500), count=4, teamwork=False)
    fight.set_priority(4, max_attackers=most)
    sim, firing = fight.start(), []
    while not sim.done:
        sim.step()
        firing.append(sim.stick.fire[:4])
    assert np.sum(firing, axis=1).max() == expected
    assert np.any(firing, axis=0).all()


def test_a_fighter_holds_its_fire_for_a_friend_and_its_bullets_would_hurt_one():
    fight = gallery(3, (0, 0, -200), skill="ace", model=ef.FlightModel(top_speed=0))
    assert victims(fight) == {1}
    fight.add_squadron("blue", (0, 0, -100), **DUMMY)
    assert len(of_kind(fight.run(), "fired")) == 0
    sim = fight.start()
    sim.step(ef.Stick(0, fire=True), ticks=30)
    assert set(of_kind(sim, "hit")["other"]) == {2}


def test_fighters_that_meet_head_on_both_take_the_closing_speed_as_damage():
    fight, model = ef.Dogfight(), ef.FlightModel(top_speed=30, speed=30)
    fight.add_squadron("blue", ORIGIN, count=1, model=model, health=100)
    fight.add_squadron(
        "blue", (0, 0, -100), orientation=ABOUT_FACE, count=1, model=model, health=100
    )
    sim = fight.start()
    sim.step(ef.Stick([0, 1], throttle=1), ticks=90)
    assert_allclose(sim.health, 100 - 0.5 * 60)
    assert of_kind(sim, "collision")[["unit", "other"]].tolist() == [(0, 1), (1, 0)]
    assert sim.position[0, 2] > sim.position[1, 2]


def test_a_turned_drifting_rock_stops_a_ship_where_it_is():
    fight, turn = ef.Dogfight(crash_damage=0), Rotation.from_euler("y", 90, degrees=True)
    fight.add_player(ORIGIN, model=ef.FlightModel(speed=90))
    fight.add_rocks((80, 0, -150), (5, 50, 100), orientation=turn.as_quat(), velocity=(0, 0, -10))
    sim = fight.start()
    sim.step(ef.Stick(0, throttle=1), ticks=150)
    assert_allclose(sim.rocks.center, [(80, 0, -200)])
    assert_allclose(sim.position[0], (0, 0, -200 + 5 + 6), atol=0.01)


def test_a_wave_is_absent_until_it_is_due_and_keeps_its_team_in_the_fight():
    fight = gallery(60, skill="elite")
    for arrival in (0, 20):
        fight.add_squadron("red", (0, 0, -400), arrival=arrival, **DUMMY | {"health": 1})
    sim = fight.start()
    sim.step(ticks=590)
    assert (sim.behavior[1:].tolist(), sim.done) == (["destroyed", "absent"], False)
    assert np.isnan(sim.position[2]).all()
    sim.step(ticks=9999)
    assert (of_kind(sim, "joined")[["time", "unit"]].tolist(), sim.winner) == ([(20, 2)], "blue")


def test_the_last_side_of_several_teams_wins():
    fight = gallery(120, count=2, skill="elite")
    for team, x in (("red", 400), ("green", -400), ("allies", 900)):
        fight.add_squadron(team, (x, 0, -400), **DUMMY | {"health": 2})
    fight.set_relation("blue", "allies", "friendly")
    replay = fight.run()
    assert (replay.winner, replay.alive[-1].tolist()) == ("blue", [True, True, False, False, True])


def test_in_the_default_raid_the_escort_meets_both_waves():
    replay = convoy_raid().run()
    assert len(of_kind(replay, "joined")) == 3
    assert {"escort", "pursue", "waypoints"} <= set(replay.behavior.ravel())
    assert np.sum(replay.team[of_kind(replay, "destroyed")["unit"]] == "raiders") > 3


@pytest.mark.parametrize("skill", ["veteran", "ace", "elite"])
def test_enemies_that_meet_head_on_seldom_collide(skill):
    duels = [face_off(skill, skill, 1, rocks=0, layout=n).run() for n in range(30)]
    assert sum(len(of_kind(duel, "collision")) > 0 for duel in duels) <= 2


def test_neither_side_gains_from_being_added_first():
    recruits = {"skill": "recruit"}
    winners = [meeting(seed, 3, recruits, recruits).run_many([seed]).winner for seed in range(400)]
    # Three standard deviations of a fair coin.
    assert abs(np.mean(np.concatenate(winners) == "blue") - 0.5) < 0.075


def test_a_scene_loads_after_a_team_with_relations_was_removed(tmp_path):
    fight = face_off()
    traders = fight.add_squadron("traders", (900, 0, 0), count=1)
    fight.set_relation("traders", "blue", "neutral")
    fight.set_relation("red", "blue", "neutral")
    sim = fight.start()
    sim.remove(traders)
    sim.save(tmp_path / "scene.json")
    assert "fired" not in ef.Dogfight.load(tmp_path / "scene.json").run().events["kind"]


def test_a_saved_dogfight_names_its_own_loader(tmp_path):
    face_off().start().save_game(tmp_path / "game")
    for wrong in (ef.Brain, ef.BattleSimulation, ef.Dogfight):
        with pytest.raises(ValueError, match=r"DogfightSimulation\.load"):
            wrong.load(tmp_path / "game")


def test_an_elite_outfights_a_player_whose_ship_drifts():
    games = Games(PHYSICS["drifting"], "elite", 1, [STYLES["chaser"]] * 30)
    games.play()
    players, pilots = games.survivors()
    assert np.mean(pilots & ~players) > 0.7


def test_wingmen_in_drifting_ships_keep_clear_of_each_other_in_a_fight():
    class Watched(Games):
        least = np.inf

        def fly(self, controls, is_flying, dt):
            super().fly(controls, is_flying, dt)
            places = np.where(is_flying[..., None], self.position, np.nan)[:, 3:]
            gaps = np.linalg.norm(places - np.roll(places, 1, axis=1), axis=2)
            self.least = np.fmin(self.least, gaps)

    games = Watched(PHYSICS["drifting"]._replace(drift=1.2), "elite", 3, [STYLES["chaser"]] * 60)
    games.play()
    assert np.sum(games.least < 3 * RADIUS) <= 2
