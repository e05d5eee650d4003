"""Each of the elite's abilities, alone, and then all together."""

import numpy as np
import pytest
from benchmarks import players, situations
from staging import PERFECT, add_dummies, events, polar

import enfilade as ef

ACE = ef.Skill(1, 0.25, 0.012)
GUN = ef.Tank(top_speed=0, health=1e6)
TOUGH = ef.Tank(health=1e6)


def strikes_on(replay_or_sim, tank):
    log = replay_or_sim.events
    return log[np.isin(log["kind"], ["hit", "engine_hit", "ricochet"]) & (log["other"] == tank)]


def under_a_gun(skill, world=None, gunner=PERFECT):
    battle = ef.Battle(world or ef.World(), 30)
    battle.add_platoon("blue", (0, 0), count=1, skill=skill, tank=TOUGH)
    battle.add_platoon("red", (620, 0), heading=np.pi, count=1, skill=gunner, tank=GUN)
    return battle


def test_a_crew_that_dodges_keeps_moving_and_is_missed():
    still, dodging = (under_a_gun(ACE.replace(dodge=on)).run() for on in (False, True))
    assert len(strikes_on(still, 0)) >= 11
    assert len(strikes_on(dodging, 0)) <= 1
    assert np.linalg.norm(np.diff(dodging.position[:, 0], axis=0), axis=1).sum() > 1500


def first_move(skill, shell, start=0.5):
    """When a guard with no enemy in sight first reacts to a shell that appears at `start`."""
    battle = ef.Battle(ef.World([ef.walls((300, 50), (300, 400), blocks=ef.Blocks.SIGHT)]))
    battle.add_platoon("blue", (0, 0), heading=0.5, count=1, skill=skill)
    brain, velocity = battle.brain(), -500 * np.divide(shell, np.hypot(*shell))
    for time in np.arange(0, start + 0.6, 0.01):
        shells = [shell + velocity * (time - start) if time >= start else (np.nan, np.nan)]
        units = ef.Units(
            [(0, 0)], 0.5, turret_heading=0.5, shells=shells, shell_velocity=[velocity]
        )
        if brain.think(0.01, units).throttle[0]:
            return time - start
    return None


@pytest.mark.parametrize("reaction_time", [0.1, 0.4])
def test_it_reacts_to_a_shell_that_it_sees_after_its_reaction_time(reaction_time):
    skill = ef.Skill(reaction_time=reaction_time, dodge=True)
    assert first_move(skill, (800, 0)) == pytest.approx(reaction_time, abs=0.021)


@pytest.mark.parametrize("shell", [(-800, 0), (700, 400)], ids=["from behind", "behind smoke"])
def test_it_does_not_react_to_a_shell_that_it_cannot_see(shell):
    assert first_move(ef.Skill(reaction_time=0.1, dodge=True), shell) is None


def ricochet_share(replay_or_sim, tank):
    return (strikes_on(replay_or_sim, tank)["kind"] == "ricochet").mean()


def fight_at_close_range(distance, hold=0, ahead=0):
    """A player keeps that far from an elite at an angle, and aims `ahead` of its middle."""
    battle = ef.Battle(ef.World(), 100)
    battle.add_platoon("blue", (0, 0), count=1, skill="elite", tank=TOUGH)
    battle.add_platoon("red", (distance, 0), heading=np.pi, count=1, tank=TOUGH)
    sim, rng, ready_at = battle.start(), np.random.default_rng(0), 1
    while not sim.done:
        elite, own = sim.position
        course = ef.bearing(own, elite) + np.radians(28)
        steer = 5 * ef.wrap_angle(course - sim.heading[1])
        throttle = (np.linalg.norm(elite - own) - distance) / 20
        mark = elite + polar(ahead, np.degrees(sim.heading[0]))
        aim = ef.bearing(own, ef.lead_point(own, mark, sim.velocity[0], lead=0.65))
        fire = sim.time >= ready_at
        ready_at = sim.time + TOUGH.reload_time + rng.uniform(0, hold) if fire else ready_at
        sim.step(ef.Controls(1, throttle, steer, aim, fire), ticks=3)
    return sim


@pytest.mark.parametrize(("distance", "hold"), [(170, 0), (240, 0), (240, 1)])
def test_an_elite_wins_an_exchange_of_shots_that_are_too_near_to_dodge(distance, hold):
    sim = fight_at_close_range(distance, hold)
    taken, dealt = (strikes_on(sim, tank)["value"].sum() for tank in (0, 1))
    assert ricochet_share(sim, 0) > 0.4
    assert taken < dealt / 2


def test_it_slants_its_front_plate_to_a_gun_that_aims_at_that():
    """By the armour's figures, a shell does 13.6 to that plate at 30°, and 11.4 at 37°."""
    assert strikes_on(fight_at_close_range(150, ahead=30), 0)["value"].mean() < 11.4


def throttle_before_a_gun(fired_from, turret_heading=np.pi):
    """A crew's throttle by the time since a gun fired, which then stands 200 away."""
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), heading=0.5, count=1, skill=ACE.replace(dodge=True))
    battle.add_platoon("red", (200, 0), heading=np.pi, count=1)
    brain, throttle = battle.brain(), {}
    for tick in range(-50, 270):
        gun = fired_from if fired_from and tick < 30 else (200, 0) if tick >= 30 else (9000, 0)
        fired = [False, bool(fired_from) and tick == 0]
        units = ef.Units(
            [(0, 0), gun], [0.5, np.pi], turret_heading=[0, turret_heading], fired=fired
        )
        throttle[tick / 100] = brain.think(0.01, units).throttle[0]
    return throttle


def test_it_backs_and_then_lunges_as_a_near_gun_is_reloaded():
    throttle = throttle_before_a_gun((200, 0))
    assert [throttle[time] for time in (2.0, 2.3, 2.45, 2.6)] == [-1, -1, 1, 1]


def test_it_does_not_lunge_at_a_gun_that_points_elsewhere():
    assert max(throttle_before_a_gun((200, 0), turret_heading=2).values()) <= 0


def test_it_counts_a_reload_only_from_a_shot_that_it_noticed():
    no_shot = throttle_before_a_gun(None)
    assert throttle_before_a_gun((9000, 0)) == no_shot
    assert throttle_before_a_gun((-1000, 0))[2.45] == 1 != no_shot[2.45]


@pytest.mark.parametrize("distance", [150, 220, 350])
def test_a_near_gun_that_holds_its_fire_does_not_stop_a_retreat(distance):
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", positions=[(0, 0), (-300, 200)], skill="elite")
    battle.add_platoon("red", (distance, 0), heading=np.pi, count=1, tank=GUN)
    sim = battle.start()
    sim.set_state(0, health=20)
    for _ in range(200):
        aim = ef.bearing(sim.position[2], sim.position[0])
        sim.step(ef.Controls(2, turret_heading=aim), ticks=3)
    assert sim.behavior[0] == "retreat"
    assert np.hypot(*(sim.position[0] - sim.position[2])) > 450


def close_fight(scale=1):
    sized = {"tank": TOUGH.scaled(scale), "doctrine": ef.Doctrine().scaled(scale)}
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=2, skill="elite", **sized)
    battle.add_platoon("red", (220 * scale, 0), heading=3, count=2, skill="elite", **sized)
    return battle.start()


@pytest.mark.parametrize("scale", [2**-10, 2**10])
def test_a_parry_has_no_length_built_in(scale):
    plain, scaled = close_fight(), close_fight(scale)
    plain.step(ticks=300)
    scaled.step(ticks=300)
    np.testing.assert_array_equal(scaled.position / scale, plain.position)


def test_a_game_that_is_saved_during_a_parry_goes_on_the_same(tmp_path):
    whole, resumed = close_fight(), close_fight()
    for _ in range(20):
        resumed.step(ticks=10)
        resumed.save(tmp_path / "parry.save")
        resumed = ef.BattleSimulation.load(tmp_path / "parry.save")
    whole.step(ticks=200)
    np.testing.assert_array_equal(resumed.position, whole.position)


def test_a_crew_that_adapts_learns_to_hit_a_target_that_shuttles():
    def hits(adapt):
        battle = ef.Battle(ef.World())
        battle.add_platoon("blue", (0, 0), count=1, skill=ACE.replace(adapt=adapt), tank=GUN)
        add_dummies(battle, (700, 0), heading=np.pi / 2, tank=TOUGH)
        sim = battle.start()
        for throttle in (0.5, -1) * 25:
            sim.step(ef.Controls(1, throttle), ticks=33)
        return len(strikes_on(sim, 1)) / (sim.events["kind"] == "fired").sum()

    assert hits(False) < 0.4
    assert hits(True) > 0.75


def test_a_crew_that_peeks_reloads_out_of_sight_and_still_fires():
    world = ef.World(ef.boxes((130, 65), (40, 100)))
    still, peeking = (
        under_a_gun(ACE.replace(peek=on), world, "veteran").run() for on in (False, True)
    )
    hidden = ~world.line_of_sight(peeking.position[:, 0], (620, 0))
    assert hidden.mean() > 0.4
    assert len(strikes_on(peeking, 1)) >= 7
    assert len(strikes_on(peeking, 0)) < len(strikes_on(still, 0)) / 2


@pytest.mark.parametrize(("share", "falls_back"), [(0, False), (0.4, False), (0.6, True)])
def test_a_hurt_tank_falls_back_behind_its_friends_and_fights_on(share, falls_back):
    battle = ef.Battle(ef.World())
    skill, abreast = ef.Skill(retreat_health=share), ef.Tactics(split=False)
    battle.add_platoon("blue", (0, 0), count=3, formation="line", skill=skill, tactics=abreast)
    add_dummies(battle, (500, 0), heading=np.pi)
    sim = battle.start()
    sim.set_state(0, health=50)
    sim.step(ticks=450)
    ranges = np.linalg.norm(sim.position[:3] - (500, 0), axis=1)
    assert (ranges[0] > ranges[1:].max() + 100) == falls_back
    assert (sim.behavior[0] == "retreat") == falls_back
    assert events(sim, "fired")[-3:]["unit"].tolist().count(0) == 1


@pytest.mark.parametrize("count", [1, 4, 8])
@pytest.mark.parametrize("ground", ["field", "village"])
def test_elites_beat_aces(ground, count):
    sides = {"skill": "elite"}, {"skill": "ace"}
    winners = [
        situations.meeting(ground, count, seed, *sides).run_many([seed]).winner[0]
        for seed in range(10)
    ]
    assert winners.count("blue") >= 9


def test_a_player_that_dodges_beats_aces_but_not_elites():
    def wins(skill):
        crews = {"skill": skill, "tactics": ef.Tactics(split=False, reposition=False)}
        battles = [
            situations.meeting("field", 4, seed, {"formation": "line"}, crews) for seed in range(8)
        ]
        return [
            players.Player(battle, players.STYLES["dodger"], 0).play().winner for battle in battles
        ].count("blue")

    assert wins("ace") >= 5
    assert wins("elite") == 0
