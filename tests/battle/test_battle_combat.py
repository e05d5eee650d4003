import numpy as np
import pytest
from benchmarks import arenas
from staging import DUMMY, HARMLESS, PERFECT, add_dummies, events, polar

import enfilade as ef

GUN = ef.Tank(top_speed=0)


def one_shot(world=None, *, gun=GUN, target=(400, 0), heading=np.pi, armor=DUMMY, throttle=0):
    """The caller fires once along +x. Returns the events that follow."""
    battle = ef.Battle(world or ef.World())
    battle.add_platoon("blue", (0, 0), count=1, tank=gun)
    add_dummies(battle, target, heading=heading, tank=armor)
    sim = battle.start()
    sim.step(ef.Controls([0, 1], throttle=[0, throttle], fire=[True, False]))
    sim.step(ef.Controls([0, 1], throttle=[0, throttle]), ticks=45)
    return sim.events[~np.isin(sim.events["kind"], ["fired", "spotted", "heard", "pinned"])]


@pytest.mark.parametrize(
    ("degrees", "kind", "damage"),
    [
        (180, "hit", 20 * 2 * (1 - 80 / 140)),
        (156, "hit", 20 * 2 * (1 - 80 / np.cos(np.radians(24)) / 140)),
        (90, "hit", 20),
        (0, "hit", 20),
    ],
)
def test_damage_depends_on_the_plate_and_the_angle(degrees, kind, damage):
    [event] = one_shot(heading=np.radians(degrees))
    assert (event["kind"], event["unit"], event["other"]) == (kind, 0, 1)
    assert event["value"] == pytest.approx(damage, rel=1e-3)


def test_the_side_of_an_angled_hull_turns_a_shell():
    [event] = one_shot(target=(400, 20), heading=np.radians(156))
    assert (event["kind"], event["value"]) == ("ricochet", 0)


def test_armour_thicker_than_the_penetration_stops_a_shell():
    [event] = one_shot(gun=ef.Tank(top_speed=0, penetration=79))
    assert (event["kind"], event["value"]) == ("stopped", 0)


def test_a_fast_shell_stops_at_a_thin_wall_but_not_at_tank_traps():
    fast = ef.Tank(top_speed=0, shell_speed=30_000)
    for blocks, kind in ((ef.Blocks.ALL, "impact"), (ef.Blocks.MOVEMENT, "hit")):
        wall = ef.boxes((200, 0), (0.125, 100), blocks=blocks)
        assert one_shot(ef.World([wall]), gun=fast)["kind"].tolist() == [kind]


def test_a_shell_hits_a_hull_that_crosses_its_path_within_one_tick():
    racer = ef.Tank(top_speed=9000, acceleration=1e6, gun_range=0)
    fast = ef.Tank(top_speed=0, shell_speed=24_000)
    [event] = one_shot(gun=fast, target=(400, -150), heading=np.pi / 2, armor=racer, throttle=1)
    assert event["tick"] == 1


def test_two_tanks_that_kill_each_other_in_one_tick_both_die():
    battle = ef.Battle(ef.World())
    frail = ef.Tank(health=1, top_speed=0)
    battle.add_platoon("blue", (-200, 0), count=1, skill=PERFECT, tank=frail)
    battle.add_platoon("red", (200, 0), heading=np.pi, count=1, skill=PERFECT, tank=frail)
    replay = battle.run()
    assert (replay.outcome, replay.winner) == ("draw", "")
    assert len(set(events(replay, "destroyed")["tick"])) == 1


def test_a_wreck_blocks_sight_and_shots_but_not_movement():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, (300, 0), tank=ef.Tank(health=1, top_speed=0, gun_range=0))
    add_dummies(battle, (700, 0))
    sim = battle.start()
    sim.step(ef.Controls(0, fire=True), ticks=200)
    assert sim.alive.tolist() == [True, False, True]
    assert sim.health[2] == 1e6
    assert 2 not in sim.events["other"][sim.events["unit"] == 0]
    sim.step(ef.Controls(0, throttle=1), ticks=100)
    assert sim.position[0, 0] > 400
    assert 2 in sim.events["other"][sim.events["kind"] == "spotted"]


def test_enemies_that_are_nose_to_nose_fight_across_a_wreck():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1)
    frail = ef.Tank(health=1, top_speed=0, gun_range=0)
    add_dummies(battle, (300, 0), heading=np.pi / 2, tank=frail)
    add_dummies(battle, (380, 0))
    sim = battle.start()
    sim.step(ef.Controls([0, 1], fire=[True, False]), ticks=200)
    assert (sim.alive[1], sim.health[2]) == (False, 1e6)
    while sim.position[0, 0] < 220:
        sim.step(ef.Controls(0, throttle=0.2))
    sim.step(ticks=90)
    assert sim.position[0, 0] < 260
    assert sim.health[2] < 1e6


@pytest.mark.parametrize(
    ("place", "kinds"),
    [
        (polar(1290, 0), ["spotted"]),
        (polar(1310, 0), []),
        (polar(900, 58), ["spotted"]),
        (polar(900, 62), []),
        (polar(240, 180), ["heard"]),
        (polar(260, 180), []),
    ],
)
def test_tanks_perceive_by_the_rules(place, kinds):
    battle = ef.Battle(ef.World(), 1 / 30)
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, place)
    own = battle.run().events
    assert [kind for kind in own["kind"][own["unit"] == 0] if kind != "pinned"] == kinds


def test_a_tank_that_is_shot_from_behind_turns_on_its_attacker():
    battle = ef.Battle(ef.World(), 8)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(health=1000))
    battle.add_platoon("red", (-900, 0), count=1, tank=GUN)
    assert 0 in events(battle.run(), "fired")["unit"]


def test_no_tank_acts_on_an_enemy_that_its_side_has_not_perceived():
    def tracks(hideout):
        battle = ef.Battle(ef.World([ef.walls((-3000, 400), (3000, 400))]), 15)
        battle.add_platoon("blue", (0, 0), count=8, objective=(1500, -300))
        add_dummies(battle, (1400, 0), hideout)
        replay = battle.run()
        return replay.position[:, :8], replay.turret_heading[:, :8]

    np.testing.assert_equal(tracks((300, 700)), tracks((-2000, 900)))


def test_a_platoon_shares_what_one_tank_hears():
    battle = ef.Battle(ef.World([ef.walls((120, -900), (120, 900))]), 3)
    battle.add_platoon("blue", (0, 0), count=4, formation="column", tank=GUN)
    add_dummies(battle, (170, 170))
    replay = battle.run()
    assert events(replay, "heard")["unit"].tolist() == [0, 4]
    assert replay.turret_heading[-1, 3] == pytest.approx(np.arctan2(170, 440))


def test_the_next_tank_leads_when_the_leader_dies():
    battle = ef.Battle(ef.World(), 40)
    mute = ef.Tank(gun_range=0, health=1, gunfire_range=0, sight_range=0, hull_range=0)
    battle.add_platoon(
        "blue", (0, 0), count=3, objective=(-2000, 0), tank=mute, tactics=ef.Tactics(search=False)
    )
    sniper = ef.Tank(top_speed=0, reload_time=1000, shell_speed=20_000)
    battle.add_platoon("red", (600, 0), heading=np.pi, count=1, skill=PERFECT, tank=sniper)
    replay = battle.run()
    assert events(replay, "new_leader")[["unit", "other"]].tolist() == [(1, 0)]
    assert replay.position[-1, 1] == pytest.approx((-2000, 0), abs=15)


@pytest.mark.parametrize(("skill", "seconds"), [("recruit", 1), ("veteran", 0.5), ("ace", 0.25)])
def test_reaction_time_and_aim_error_follow_the_skill(skill, seconds):
    battle = ef.Battle(ef.World(), 60)
    rapid = ef.Tank(top_speed=0, reload_time=0.1)
    battle.add_platoon("blue", (0, 0), count=1, skill=skill, tank=rapid)
    add_dummies(battle, (232, 0), heading=np.pi)
    replay = battle.run()
    assert 0.7 * seconds <= events(replay, "fired")["time"][0] - 1 / 30 <= 1.3 * seconds + 1 / 30
    error = {"recruit": 0.04, "veteran": 0.025, "ace": 0.012}[skill]
    assert events(replay, "hit")["y"].std() / 200 == pytest.approx(error, rel=0.12)


@pytest.mark.parametrize(
    ("count", "bravo"), [(1, []), (2, [1]), (3, [2]), (4, [2, 3]), (5, [3, 4]), (7, [4, 5, 6])]
)
def test_alpha_takes_the_odd_tank_and_only_bravo_hooks(count, bravo):
    battle = ef.Battle(ef.World(), 1)
    battle.add_platoon("blue", (0, 0), count=count)
    add_dummies(battle, (600, 0), tank=HARMLESS)
    assert events(battle.run(), "hook")["unit"].tolist() == bravo


@pytest.mark.parametrize(("better", "worse"), [("ace", "veteran"), ("veteran", "recruit")])
def test_skill_wins(better, worse):
    battle = arenas.face_off(*arenas.mirrored(0), {"skill": worse}, {"skill": better})
    assert (battle.run_many(range(40), workers=-1).winner == "red").mean() >= 0.6


def test_three_teams_fight_until_one_is_left():
    battle = ef.Battle(ef.World(), 300)
    for team, degrees in (("a", 0), ("b", 120), ("c", 240)):
        heading = np.radians(degrees - 180)
        battle.add_platoon(team, polar(900, degrees), heading=heading, objective=(0, 0))
    replays = [battle.run(seed) for seed in range(5)]
    for replay in replays:
        assert replay.outcome == ("victory" if replay.alive[-1].any() else "draw")
        assert set(replay.team[replay.alive[-1]]) == {replay.winner} - {""}
    assert any(replay.winner for replay in replays)


def high_shot(degrees_off_nose, world=None, **tank):
    """The damage of a player's high shell at the weakpoint of a tank that is 400 away."""
    heading = np.pi - np.radians(degrees_off_nose)
    aim = ef.bearing((0, 0), ef.weakpoint((400, 0), heading))
    battle = ef.Battle(world or ef.World())
    battle.add_platoon("blue", (0, 0), heading=aim, count=1, tank=GUN)
    add_dummies(battle, (400, 0), heading=heading, tank=DUMMY.replace(**tank))
    sim = battle.start()
    sim.step(ef.Controls([0, 1], fire=[True, False], aim_high=True), ticks=40)
    return 1e6 - sim.health[1]


@pytest.mark.parametrize(
    ("degrees", "guard", "reaches_engine"),
    [
        (0, 45, False),
        (42, 45, False),
        (48, 45, True),
        (180, 45, True),
        (0, 0, True),
        (80, 90, False),
    ],
)
def test_a_high_shell_from_near_the_nose_strikes_the_plates(degrees, guard, reaches_engine):
    damage = high_shot(degrees, engine_guard_angle=np.radians(guard))
    assert damage == 45 if reaches_engine else 0 < damage <= 20


@pytest.mark.parametrize(
    ("gap", "blocks", "shield", "damage"),
    [(11, "ALL", 12, 20), (13, "ALL", 12, 45), (11, "MOVEMENT", 12, 45), (11, "ALL", 0, 45)],
)
def test_an_obstacle_that_stops_shots_shields_an_engine_that_is_backed_up_to_it(
    gap, blocks, shield, damage
):
    wall = ef.walls((300, -32 - gap), (500, -32 - gap), blocks=ef.Blocks[blocks])
    assert high_shot(90, ef.World([wall]), engine_shield_gap=shield) == damage


def test_gunfire_gives_a_rough_place_and_never_the_exact_one():
    battle = ef.Battle(ef.World([ef.walls((300, -900), (300, 900))]))
    battle.add_platoon("blue", (0, 0), count=1)
    add_dummies(battle, (1000, 0), tank=GUN)
    errors = []
    for seed in range(30):
        sim = battle.start(seed)
        sim.step(ef.Controls(1, fire=True), ticks=200)
        [heard] = sim.events[sim.events["kind"] == "heard"]
        errors.append((heard["x"] - 1000, heard["y"]))
    assert (np.abs(errors).max(axis=0) <= (250, 100)).all()
    assert (np.std(errors, axis=0) > (100, 30)).all()


def test_a_platoon_that_is_shelled_from_beyond_earshot_goes_after_the_gun():
    battle = ef.Battle(ef.World(), 60)
    battle.add_platoon("blue", (0, 0), heading=2)
    long_gun = ef.Tank(top_speed=0, gun_range=2000, sight_range=2000)
    battle.add_platoon("red", (1700, 0), heading=np.pi, count=1, skill="ace", tank=long_gun)
    assert battle.run().winner == "blue"
