"""move_tank and shell_strike, against worked values and against the battles that run on them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tests.battle.staging import DUMMY, add_dummies, events, polar

import enfilade as ef

KIND = ef.StrikeKind
FLAT = ef.Tank(flat_damage=True)


def strike_from(degrees, aim=(0, 0), **keywords):
    """A shell from that far round the nose of a tank at the origin, which faces +x."""
    return ef.shell_strike(polar(300, degrees) + aim, aim, (0, 0), 0, **keywords)


@pytest.mark.parametrize(
    ("degrees", "keywords", "kind", "damage"),
    [
        (0, {}, KIND.HIT, 20 * 2 * (1 - 80 / 140)),
        (24, {}, KIND.HIT, 20 * 2 * (1 - 80 / np.cos(np.radians(24)) / 140)),
        (90, {}, KIND.HIT, 20),
        (180, {"shooter": ef.Tank(damage=8, penetration=40)}, KIND.HIT, 4),
        (0, {"shooter": ef.Tank(penetration=80)}, KIND.STOPPED, 0),
        (24, {"aim": (-20, 20)}, KIND.RICOCHET, 0),
        (0, {"tank": ef.Tank(armor_slope=1.1)}, KIND.RICOCHET, 0),
        (90, {"aim": (-14, 0), "aim_high": True}, KIND.ENGINE_HIT, 45),
        (90, {"aim": (-14, 0)}, KIND.HIT, 20),
        (90, {"aim": (14, 0), "aim_high": True}, KIND.HIT, 20),
        (0, {"aim_high": True, "tank": ef.Tank(engine_guard_angle=0)}, KIND.ENGINE_HIT, 45),
        (24, {"aim": (-20, 20), "tank": FLAT}, KIND.HIT, 20),
        (90, {"aim": (-14, 0), "aim_high": True, "tank": FLAT}, KIND.HIT, 20),
        (0, {"aim": (0, 21)}, KIND.MISS, 0),
    ],
)
def test_worked_strikes(degrees, keywords, kind, damage):
    strike = strike_from(degrees, **keywords)
    assert (strike.kind, strike.damage) == (kind, pytest.approx(damage))


def test_a_strike_says_where():
    strike = ef.shell_strike((132, 5), [(-68, 5), (33, 5), (132, 5)], (0, 0), 0)
    assert_allclose(strike.fraction, [0.5, np.inf, np.inf])
    assert_allclose(strike.point, [(32, 5), (np.nan, np.nan), (np.nan, np.nan)])


def test_an_absent_shell_or_tank_gives_no_damage():
    here, absent = (0, 0), (np.nan, 0)
    strike = ef.shell_strike([absent, (99, 0), (99, 0)], here, [here, absent, here], [0, 0, np.nan])
    assert strike.damage.tolist() == strike.kind.tolist() == [0, 0, 0]


def test_a_wall_just_behind_shields_the_engine():
    for gap, kind in [(11, KIND.HIT), (13, KIND.ENGINE_HIT)]:
        world = ef.World(ef.walls((-32 - gap, -99), (-32 - gap, 99)))
        assert strike_from(90, (-14, 0), aim_high=True, world=world).kind == kind


def test_a_list_gives_each_row_its_own_type():
    tanks = [ef.Tank(front_armor=0, top_speed=10), ef.Tank(front_armor=105)]
    assert strike_from(0, tank=tanks).damage.tolist() == [20, 10]
    moved = ef.move_tank([(0, 0)] * 2, 0, (0, 0), 1, 0, 9, tank=tanks)
    assert moved.velocity[:, 0].tolist() == [10, 150]
    assert strike_from(0, shooter=[]).damage.shape == (0,)
    for wrong in [None, "heavy", [ef.Skill()]]:
        with pytest.raises(TypeError, match="tank must be a Tank or a list of them"):
            strike_from(0, tank=wrong)


def test_a_list_of_the_wrong_length_is_named():
    three, two = np.zeros((3, 2)), [ef.Tank(), ef.Tank(top_speed=9, damage=1, length=9)]
    complaint = r"^{} has leading shape \(2,\), which does not broadcast with that of position"
    with pytest.raises(ValueError, match=complaint.format("tank")):
        ef.move_tank(three, 0, (0, 0), 1, 0, 0.1, tank=two)
    for name in ("shooter", "tank"):
        with pytest.raises(ValueError, match=complaint.format(name)):
            ef.shell_strike((9, 9), (0, 0), three, 0, **{name: two})
    still = (0, 0, 0, 1), (0, 0, 0), 0, 0, 0, 0, 0.1
    with pytest.raises(ValueError, match=complaint.format("model")):
        ef.move_ship(np.zeros((3, 3)), *still, model=[ef.FlightModel()] * 2)


def test_worked_moves():
    speeds = np.array([0, 140, 100, 0, -70])
    moved = ef.move_tank((0, 0), 0, np.c_[speeds, speeds * 0 + 30], [1, 7, 0, -1, -1], 0, 0.1)
    assert_allclose(moved.velocity, np.c_[[20, 150, 60, -20, -75], speeds * 0])
    turned = ef.move_tank((0, 0), 3, (0, 0), 0, [9, -0.5], 0.1, turret_goal=[-1, np.nan])
    assert_allclose(turned.heading, [3.2 - 2 * np.pi, 2.9])
    assert_allclose(turned.turret_heading, [-0.2, 0])


@pytest.mark.parametrize("tank", [ef.Tank(), ef.Tank(acceleration=70, turn_rate=0.8, traverse=1)])
def test_a_battle_moves_a_tank_by_the_same_rule(tank):
    world = ef.World().with_terrain(ef.boxes((0, 0), (60, 999)), 0.4)
    battle = ef.Battle(world, victory=None)
    battle.add_platoon("blue", (0, 0), count=1, tank=tank)
    sim, rng, grounds = battle.start(), np.random.default_rng(0), set()
    for throttle, steer, goal in rng.uniform(-1.5, 1.5, (20, 3)).repeat(15, axis=0):
        now = sim.units
        grounds.add(world.speed_at(now.position[0]))
        expected = ef.move_tank(
            *(now.position, now.heading, now.velocity, throttle, steer, 1 / 30),
            turret_heading=now.turret_heading,
            turret_goal=2 * goal,
            tank=tank,
            world=world,
        )
        sim.step(ef.Controls(0, throttle, steer, 2 * goal))
        for name in ("position", "heading", "velocity", "turret_heading"):
            assert_allclose(getattr(sim.units, name), getattr(expected, name), atol=1e-9)
    assert grounds == {0.4, 1}


def test_a_battle_does_damage_by_the_same_rule():
    rng, kinds = np.random.default_rng(0), set()
    for number in range(60):
        heading, aim, is_high = rng.uniform(-3, 3), rng.uniform(-0.09, 0.09), number % 2 == 0
        target = DUMMY.replace(front_armor=150, flat_damage=number % 10 == 0)
        battle = ef.Battle(ef.World())
        battle.add_platoon("blue", (0, 0), heading=aim, count=1)
        add_dummies(battle, (200, 0), heading=heading, tank=target)
        sim = battle.start()
        sim.step(ef.Controls([0, 1], fire=[True, False], aim_high=is_high), ticks=20)
        end = polar(400, np.degrees(aim))
        strike = ef.shell_strike((0, 0), end, (200, 0), heading, aim_high=is_high, tank=target)
        kinds.add(kind := KIND(strike.kind).name.lower())
        [event] = events(sim, kind)
        assert_allclose([event["value"], event["x"], event["y"]], [strike.damage, *strike.point])
    assert kinds == {"ricochet", "stopped", "hit", "engine_hit"}


@pytest.mark.parametrize("skill", ["veteran", "elite"])
@pytest.mark.parametrize("is_flat", [False, True])
def test_with_flat_damage_a_crew_neither_angles_nor_aims_at_the_engine(skill, is_flat):
    battle = ef.Battle(ef.World())
    # An elite would stand side on to shells that are slow enough to dodge.
    tank = ef.Tank(flat_damage=is_flat, shell_speed=5000)
    battle.add_platoon("blue", (0, 0), heading=0.2, count=1, skill=skill, tank=tank)
    add_dummies(battle, (200, 0), heading=np.pi / 2, tank=DUMMY.replace(flat_damage=is_flat))
    sim, brain = battle.start(), battle.brain()
    aimed_high = False
    for _ in range(150):
        sim.step(controls := brain.think(1 / 30, sim.units))
        aimed_high |= controls.aim_high[0]
    off = abs(ef.wrap_angle(sim.heading[0] - ef.bearing(*sim.position)))
    assert (off < 0.05, not aimed_high) == (is_flat, is_flat)
    assert sim.health[1] < 1e6
