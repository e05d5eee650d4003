"""Guns that cannot turn far, and tanks that have none."""

import numpy as np
import pytest
from staging import DUMMY, HARMLESS, add_dummies, events, polar, wall_with_gap

import enfilade as ef

ARCS = [0, np.radians(20), np.radians(120)]


def hits(replay):
    return len(events(replay, "hit")) + len(events(replay, "engine_hit"))


def against_a_crossing_target(tank):
    battle = ef.Battle(ef.World(), 30)
    battle.add_platoon("blue", (0, 0), heading=0.9, count=1, tank=tank, skill="ace")
    target = HARMLESS.replace(top_speed=60, side_armor=0, front_armor=0, ricochet_angle=1.57)
    battle.add_platoon("red", (450, 0), count=1, tank=target, patrol=[(450, -400), (450, 400)])
    battle.set_stance(1, move="obey")
    return battle


@pytest.mark.parametrize("traverse", ARCS)
def test_a_narrow_gun_stays_in_its_arc_and_hits_nearly_as_often_as_a_turret(traverse):
    turret = against_a_crossing_target(ef.Tank()).run()
    replay = against_a_crossing_target(ef.Tank(traverse=traverse)).run()
    offsets = abs(ef.wrap_angle(replay.turret_heading[:, 0] - replay.heading[:, 0]))
    assert offsets.max() <= traverse / 2 + 1e-9
    assert hits(replay) >= 0.8 * hits(turret) > 5


@pytest.mark.parametrize("traverse", ARCS)
@pytest.mark.parametrize("dt", [1 / 20, 1 / 144])
def test_the_hull_lays_the_gun_in_a_games_own_lagging_physics(traverse, dt):
    tank = ef.Tank(top_speed=0, traverse=traverse)
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1, tank=tank, skill=ef.Skill(aim_error=0))
    add_dummies(battle, polar(200, 170))
    brain, heading, spin, barrel, misses = battle.brain(), 0.0, 0.0, 0.0, []
    for _ in range(round(12 / dt)):
        units = ef.Units([(0, 0), polar(200, 170)], [heading, 0], turret_heading=[barrel, 0])
        controls = brain.think(dt, units)
        spin += (controls.steer[0] * tank.turn_rate - spin) * min(dt / 0.15, 1)
        wanted = ef.wrap_angle(controls.turret_heading[0] - heading)
        assert not abs(wanted) > traverse / 2 + 1e-9
        heading += spin * dt
        barrel = heading + np.nan_to_num(wanted)
        misses += [abs(ef.wrap_angle(barrel - np.radians(170)))] * int(controls.fire[0])
    assert len(misses) >= 4
    assert max(misses) < 0.1


def test_a_turret_does_not_swing_through_the_part_outside_its_arc():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(traverse=np.radians(300)))
    sim, bearings = battle.start(), []
    for wanted in [140] * 60 + [-140] * 90:
        sim.step(ef.Controls(0, turret_heading=np.radians(wanted)))
        bearings.append(np.degrees(sim.turret_heading[0]))
    assert (bearings[59], bearings[-1]) == pytest.approx((140, -140))
    assert np.abs(bearings).max() < 140.001


def convoy(world, enemy, count=1):
    battle = ef.Battle(world, 90, victory=None)
    battle.add_platoon("blue", (-1900, 0), count=count, tank=HARMLESS, objective=(1900, 0))
    add_dummies(battle, enemy, tank=DUMMY.replace(gun_range=700, turret_rate=3, fov=6.28))
    return battle


@pytest.mark.parametrize("count", [1, 3])
def test_an_unarmed_platoon_drives_round_a_gun_and_arrives(count):
    replay = convoy(ef.World(), (0, 30), count).run()
    assert np.linalg.norm(replay.position[:, 0] - (0, 30), axis=1).min() > 700
    assert "avoid" in replay.behavior[:, 0]
    assert len(events(replay, "arrived")) == 1


def test_an_unarmed_tank_runs_the_gauntlet_where_there_is_no_other_way():
    assert len(events(convoy(wall_with_gap(200), (200, 300)).run(), "arrived")) == 1


def test_an_unarmed_tank_that_must_obey_keeps_to_its_road():
    battle = convoy(ef.World(), (0, 300))
    battle.set_stance(0, move="obey")
    assert abs(battle.run().position[:, 0, 1]).max() < 5


def test_an_unarmed_tank_leaves_its_post_when_an_enemy_comes_for_it():
    battle = ef.Battle(ef.World(), 15)
    battle.add_platoon("blue", (0, 0), count=1, tank=HARMLESS)
    slow = ef.Tank(top_speed=70, gun_range=400)
    battle.add_platoon("red", (1100, 0), heading=np.pi, count=1, tank=slow)
    position = battle.run().position
    assert np.linalg.norm(position[:, 0] - position[:, 1], axis=1).min() > 400


@pytest.mark.parametrize(("gun_range", "is_crossfire"), [(0, False), (1300, True)])
def test_spared_enemies_make_a_crossfire_only_if_they_shoot(gun_range, is_crossfire):
    battle = ef.Battle(ef.World(), 10)  # Long enough for those with guns to fire.
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(fov=2 * np.pi))
    around = [(400, 0), (-200, 350), (-200, -350)]
    battle.add_platoon("red", positions=around, tank=HARMLESS.replace(gun_range=gun_range))
    battle.set_priority([1, 2, 3], 0)
    assert (0 in events(battle.run(), "crossfire")["unit"]) == is_crossfire


def test_an_unarmed_tank_does_not_report_giving_up_a_fight_that_it_never_sought():
    battle = ef.Battle(ef.World(), 20)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(gun_range=0))
    add_dummies(battle, (600, 0))
    replay = battle.run()
    assert 0 in events(replay, "spotted")["unit"]
    assert 0 not in events(replay, "gave_up")["unit"]


def test_an_unarmed_leader_s_platoon_gives_up_at_once_on_an_enemy_behind_glass():
    glass = ef.boxes((900, 0), (20, 2000), blocks=ef.Blocks.SHOTS | ef.Blocks.MOVEMENT)
    battle = ef.Battle(ef.World([glass], bounds=(-500, -1000, 1500, 1000)), 5)
    battle.add_platoon("blue", (0, 0), tank=[ef.Tank(gun_range=0), ef.Tank()])
    add_dummies(battle, (1100, 0))
    assert events(battle.run(), "gave_up")["time"] == pytest.approx([0], abs=0.5)


def test_a_turretless_tank_that_was_held_fast_drives_on_past_an_enemy_that_it_must_spare():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(traverse=0.3), objective=(1500, 0))
    add_dummies(battle, (600, 300))
    battle.set_stance(0, fire="hold")
    sim, brain = battle.start(), battle.brain()
    while sim.time < 20:
        controls = brain.think(1 / 30, sim.units)
        controls.throttle[0] *= sim.time > 5
        sim.step(controls)
    assert sim.position[0] == pytest.approx((1500, 0), abs=40)
