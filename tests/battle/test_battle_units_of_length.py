"""No length is built in, and each setting says how it scales."""

import numpy as np
import pytest
from benchmarks import arenas

import enfilade as ef
from enfilade._state_layout import layout_of


def scaled_world(world, factor):
    def scaled(shapes):
        values = shapes.values * factor
        if shapes.kind == "box":
            values[:, 4] = shapes.values[:, 4]
        return type(shapes)(shapes.kind, values, shapes.blocks, shapes.ring_sizes)

    return ef.World(map(scaled, world.obstacles), bounds=np.multiply(world.bounds, factor))


def scaled_battle(ground, seed, factor):
    battle = ef.Battle(scaled_world(arenas.ground(ground), factor), 100)
    settings = {"tank": ef.Tank().scaled(factor), "doctrine": ef.Doctrine().scaled(factor)}
    own, other = arenas.spawns(ground, seed) * factor
    battle.add_platoon("blue", own, count=8, objective=other, **settings)
    battle.add_platoon(
        "red", other, count=6, formation="line", objective=own, skill="elite", **settings
    )
    battle.add_platoon("red", other, count=3, formation="column", patrol=[own, other], **settings)
    return battle


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("ground", ["village", "field"])
def test_a_battle_scaled_by_a_power_of_two_is_the_same_battle(ground, seed):
    plain = scaled_battle(ground, seed, 1).run(seed)
    assert (plain.events["kind"] == "destroyed").any()
    for factor in (1 / 64, 64):
        replay = scaled_battle(ground, seed, factor).run(seed)
        np.testing.assert_array_equal(replay.position / factor, plain.position)
        for name in ("heading", "turret_heading", "health", "behavior", "outcome"):
            np.testing.assert_array_equal(getattr(replay, name), getattr(plain, name))


def test_a_tank_in_metres_passes_a_gate_of_ten():
    wall = ef.boxes([(100, 22.5), (100, 77.5)], (4, 45))
    battle = ef.Battle(ef.World(wall, bounds=(0, 0, 200, 100)), 60)
    metres = {"tank": ef.Tank().scaled(0.1), "doctrine": ef.Doctrine().scaled(0.1)}
    battle.add_platoon("blue", (30, 20), objective=(170, 20), **metres)
    assert battle.run().outcome == "arrived"


def test_scaled_changes_lengths_and_speeds_alone():
    tank, doctrine = ef.Tank(fov=1).scaled(2), ef.Doctrine(spacing=50).scaled(2)
    assert (tank.length, tank.acceleration, tank.gunfire_range) == (128, 400, 3000)
    assert (tank.fov, tank.front_armor, tank.penetration, tank.turn_rate) == (1, 80, 140, 2)
    assert (doctrine.spacing, doctrine.cover_rings[0], doctrine.waiting_speed) == (100, 240, 70)
    assert (doctrine.distance_weight, doctrine.hidden_weight, doctrine.slow_at) == (0.25, 1000, 2)
    assert tank.scaled(0.5) == ef.Tank(fov=1)


@pytest.mark.parametrize("factor", [0, -1, np.nan, 1e9])
def test_a_factor_that_gives_no_tank_is_refused(factor):
    with pytest.raises(ValueError, match=r"(factor|length) must be"):
        ef.Tank().scaled(factor)


@pytest.mark.parametrize(
    ("tank", "doctrine", "advice"),
    [
        (ef.Tank().scaled(0.1), ef.Doctrine(), "0.1"),
        (ef.Tank(length=6.4, width=4, top_speed=15), ef.Doctrine(), "0.1"),
        (ef.Tank(top_speed=0).scaled(0.1), ef.Doctrine(standoff=70), "0.1"),
        (ef.Tank(), ef.Doctrine().scaled(0.1), "10"),
    ],
)
def test_a_tank_and_a_doctrine_in_different_units_draw_a_warning(tank, doctrine, advice):
    with pytest.warns(UserWarning, match=rf"different units.*scaled\({advice}\)") as caught:
        ef.Battle(ef.World()).add_platoon("blue", (0, 0), tank=tank, doctrine=doctrine)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("settings", [ef.Tank, ef.Skill, ef.Tactics, ef.Doctrine])
def test_a_settings_class_has_the_fields_of_its_table_and_documents_them(settings):
    table = settings.__name__.lower()
    names = [name for name in layout_of("battle").fields if name.startswith(f"{table}.")]
    assert names == [f"{table}.{name}" for name in settings.__struct_fields__]
    assert [name for name in settings.__struct_fields__ if name not in settings.__doc__] == []


def test_replace_checks_and_leaves_the_original():
    skill = ef.Skill(lead=1)
    assert (skill.replace(aim_error=0), skill.aim_error) == (ef.Skill(1, 0.5, 0), 0.025)
    with pytest.raises(ValueError, match="lead"):
        skill.replace(lead=-1)
    with pytest.raises(AttributeError, match="immutable"):
        skill.lead = 0


def test_a_battles_world_and_time_limit_can_be_assigned():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1, objective=(900, 0))
    assert battle.run().outcome == "arrived"
    battle.time_limit = 2
    assert battle.run().duration == 2
    battle.world = walled = ef.World([ef.circles((0, 10), 60)])
    assert battle.start().position[0] == pytest.approx((0, -90), abs=1)
    with pytest.raises(ValueError, match="cannot place blue"):
        battle.world = ef.World([ef.circles((0, 0), 9000)])
    with pytest.raises(ValueError, match="time_limit"):
        battle.time_limit = 0
    assert (battle.world, battle.time_limit) == (walled, 2)


def test_a_large_tank_needs_no_more_room_round_its_circle_than_a_standard_one():
    battle = ef.Battle(ef.World(bounds=(0, 0, 3000, 157)), 60)  # Its circle is 151 across.
    battle.add_platoon(
        "blue", (500, 78), count=1, tank=ef.Tank(length=128, width=80), objective=(2500, 78)
    )
    assert battle.run().outcome == "arrived"
