"""Stances, relations and armour that could hold a platoon for ever."""

from math import dist, pi

import pytest
from benchmarks.mazes import maze
from tests.battle.staging import events

import enfilade as ef

BOUNDS = (0, 0, 4000, 3000)


def lane(width):
    """A wall across the field, with a lane 600 long through its middle."""
    walls = ef.boxes([(2000, 700), (2000, 2300)], (600, 1600 - width))
    return ef.World(walls, bounds=BOUNDS)


def after(battle, seconds):
    sim = battle.start()
    sim.step(ticks=30 * seconds)
    return sim


@pytest.mark.parametrize(
    "restrain",
    [
        lambda battle: battle.set_stance(0, fire="hold"),
        lambda battle: battle.set_stance(0, fire="return"),
        lambda battle: battle.set_priority([3, 4], 0),
        lambda battle: battle.set_priority([3, 4], max_attackers=0),
    ],
)
def test_a_platoon_passes_between_silent_sentries_that_it_may_not_shoot(restrain):
    battle = ef.Battle(ef.World(bounds=BOUNDS), victory=None)
    battle.add_platoon("blue", (500, 1500), count=3, objective=(3500, 1500))
    for y in (1100, 1900):
        battle.set_stance(battle.add_platoon("red", (2000, y), count=1, heading=pi), fire="hold")
    restrain(battle)
    assert dist(after(battle, 40).position[0], (3500, 1500)) < 50


def test_a_platoon_that_holds_fire_still_evades_sentries_that_shoot():
    battle = ef.Battle(ef.World(bounds=BOUNDS), victory=None)
    battle.add_platoon("blue", (2000, 1500), count=1, tank=ef.Tank(health=1e6))
    battle.set_stance(0, fire="hold")
    for y, heading in ((1100, pi / 2), (1900, -pi / 2)):
        battle.add_platoon("red", (2000, y), count=1, heading=heading, tank=ef.Tank(top_speed=0))
    assert 0 in events(after(battle, 10), "crossfire")["unit"]


@pytest.mark.parametrize(("armor", "gives_up"), [(200, True), (10, False)])
def test_a_tank_gives_up_on_plates_that_its_shells_cannot_pierce(armor, gives_up):
    battle = ef.Battle(ef.World(bounds=BOUNDS), victory=None)
    battle.add_platoon("blue", (1000, 1500), count=1, objective=(1200, 2800))
    plates = dict.fromkeys(("front_armor", "side_armor", "rear_armor"), armor)
    bunker = ef.Tank(**plates, engine_share=0, top_speed=0, damage=0, health=1e6)
    battle.add_platoon("red", (1500, 1500), heading=pi, count=1, tank=bunker)
    sim = after(battle, 60)
    assert (0 in events(sim, "gave_up")["unit"]) == gives_up
    assert (dist(sim.position[0], (1200, 2800)) < 50) == gives_up


TRUCES = {
    "neutral": lambda battle, tanks: battle.set_relation("a", "b", "neutral"),
    "holding fire": lambda battle, tanks: battle.set_stance(tanks, fire="hold"),
    "returning fire": lambda battle, tanks: battle.set_stance(tanks, fire="return"),
    "spared": lambda battle, tanks: battle.set_priority(tanks, 0),
}


@pytest.mark.parametrize("truce", TRUCES)
@pytest.mark.parametrize("width", [120, 200])
def test_platoons_that_will_not_fight_pass_each_other_in_a_lane(width, truce):
    battle = ef.Battle(lane(width), victory=None)
    battle.add_platoon("a", (1000, 1500), count=3, objective=(3200, 1500))
    battle.add_platoon("b", (3000, 1500), heading=pi, count=1, objective=(800, 1500))
    TRUCES[truce](battle, range(4))
    assert len(events(after(battle, 90), "arrived")) == 2


def test_a_tank_does_not_make_way_for_an_enemy_that_it_may_shoot():
    battle = ef.Battle(lane(120), 60, victory=None)
    tank = ef.Tank(health=1e6)
    battle.add_platoon("a", (1000, 1500), count=1, objective=(3200, 1500), tank=tank)
    battle.add_platoon("b", (3000, 1500), heading=pi, count=1, objective=(800, 1500), tank=tank)
    battle.set_stance([0, 1], move="obey")
    battle.set_stance(0, fire="hold")
    assert "make_way" not in battle.run().behavior


# In the last five mazes, the platoon that is first through parks all round the other.
@pytest.mark.parametrize("truce", ["neutral", "holding fire"])
@pytest.mark.parametrize(
    ("seed", "count"),
    [*((seed, 3) for seed in range(55, 65)), (1000, 5), (1001, 6), (1006, 5), (1007, 6), (1103, 6)],
)
def test_platoons_that_will_not_fight_cross_a_maze_head_on(seed, count, truce):
    world, posts, _ = maze(seed)
    battle = ef.Battle(world, victory=None)
    for team, start, end in zip("ab", posts, posts[::-1], strict=True):
        battle.add_platoon(team, start, count=count, objective=end)
    TRUCES[truce](battle, range(2 * count))
    ends = after(battle, 170).position
    assert max(dist(end, posts[1 - tank // count]) for tank, end in enumerate(ends)) < 450


@pytest.mark.parametrize("fire", ["hold", "return"])
def test_an_elite_does_not_stop_to_parry_a_gun_that_never_fires(fire):
    battle = ef.Battle(ef.World(bounds=BOUNDS), victory=None)
    battle.add_platoon("blue", (1000, 1500), count=1, skill="elite", objective=(3000, 1500))
    battle.add_platoon("red", (1150, 1580), heading=pi, count=1)
    battle.set_stance([0, 1], fire=fire)
    assert dist(after(battle, 20).position[0], (3000, 1500)) < 50


def test_a_hurt_elite_does_not_hang_back_from_an_enemy_that_it_may_not_fight():
    battle = ef.Battle(ef.World(bounds=BOUNDS), victory=None)
    battle.add_platoon("blue", (1000, 1500), count=2, skill="elite", objective=(3000, 1500))
    battle.add_platoon("red", (2000, 1900), heading=pi, count=1)
    battle.set_stance([0, 2], fire="hold")
    sim = battle.start()
    sim.set_state(0, health=10)
    sim.step(ticks=30 * 30)
    assert dist(sim.position[0], (3000, 1500)) < 50


def test_an_escort_lets_a_neutral_ward_back_out_of_a_lane():
    battle = ef.Battle(lane(120), victory=None)
    battle.add_platoon("envoy", (500, 1500), count=1, patrol=[(2000, 1500), (500, 1500)])
    guards = battle.add_platoon("army", (300, 1500), count=3)
    battle.set_relation("army", "envoy", "neutral")
    sim = battle.start()
    sim.order(guards, escort=0)
    xs = [sim.step(ticks=30) or sim.position[0, 0] for _ in range(90)]
    assert min(xs[next(i for i, x in enumerate(xs) if x > 1850) :]) < 800


def test_a_guard_that_is_told_to_hold_while_suspicious_ends_at_its_post():
    battle = ef.Battle(ef.World(bounds=BOUNDS), victory=None)
    guard = battle.add_platoon("red", (1000, 1500), count=1, skill=ef.Skill(notice_time=10))
    battle.set_stance(battle.add_platoon("blue", (1600, 1700), count=1), fire="hold")
    sim = battle.start()
    sim.step(ticks=50)
    sim.set_state(1, position=(3900, 2900))
    sim.step(ticks=10)
    assert sim.behavior[0] == "investigate"
    sim.order(guard)
    sim.step(ticks=30 * 60)
    assert dist(sim.position[0], (1000, 1500)) < 20
