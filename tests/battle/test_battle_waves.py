"""Platoons that are mixed, placed by hand, come late, and go."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import enfilade as ef

HEAVY = ef.Tank(length=90, width=56, top_speed=110, health=200)
QUICK_GUN = ef.Tank(reload_time=0.3, damage=2)


def test_lists_give_each_tank_its_own_design_skill_and_place():
    battle = ef.Battle(ef.World(), 20)
    places = [(0, 0), (900, 40), (-300, 700)]
    tanks = battle.add_platoon(
        "blue", positions=places, tank=[HEAVY, ef.Tank(), HEAVY], skill=("ace", "recruit", "ace")
    )
    replay = battle.run()
    assert tanks.tolist() == [0, 1, 2]
    assert replay.health[0].tolist() == [200, 100, 200]
    assert_array_equal(replay.position[[0, -1]], [places, places])
    with pytest.raises(ValueError, match="tank lists 2, but the platoon has 4"):
        battle.add_platoon("blue", (0, 0), count=4, tank=[HEAVY, HEAVY])
    with pytest.raises(TypeError, match="tank must be a Tank"):
        battle.add_platoon("blue", (0, 0), tank=[HEAVY, "light"])
    with pytest.raises(ValueError, match="needs a `position`"):
        battle.add_platoon("blue")


def test_a_mixed_platoon_still_hooks():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), tank=[HEAVY] * 4 + [ef.Tank()] * 4, objective=(2000, 0))
    battle.add_platoon("red", (2000, 0), heading=np.pi, tank=ef.Tank(top_speed=0, health=400))
    events = battle.run().events
    assert set(events["unit"][events["kind"] == "hook"]) == {4, 5, 6, 7}


def test_a_large_wingman_starts_behind_a_small_leader_that_is_hard_by_a_wall():
    battle = ef.Battle(ef.World([ef.walls((42, -900), (42, 900))]))
    battle.add_platoon("blue", (0, 0), tank=[ef.Tank(), HEAVY])
    assert (battle.start().position[:, 0] <= 0).all()


def test_a_platoon_is_absent_until_it_arrives_and_its_team_is_not_beaten_meanwhile():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), count=1)
    late = battle.add_platoon("red", (0, 0), count=2, arrival=3)
    sim = battle.start()
    sim.step(ticks=89)
    assert np.isnan(sim.position[late]).all()
    assert (sim.done, sim.alive.sum(), set(sim.behavior[late])) == (False, 1, {"absent"})
    sim.step()
    assert sim.events[["time", "kind", "unit"]].tolist() == [(3, "joined", 1), (3, "joined", 2)]
    assert (sim.health.tolist(), set(sim.behavior)) == ([100] * 3, {"hold"})
    assert np.linalg.norm(sim.position[late], axis=1).min() > np.hypot(64, 40)
    sim.step(ticks=3000)
    assert sim.outcome in ("victory", "draw")
    assert "new_leader" not in sim.events_since(0)["kind"][:4]


def test_an_arrival_waits_for_room():
    battle = ef.Battle(ef.World(bounds=(0, 0, 100, 100)), victory=None)
    battle.add_platoon("blue", (50, 50), count=1)
    battle.add_platoon("blue", (50, 50), count=1, arrival=1)
    sim = battle.start()
    sim.step(ticks=100)
    assert sim.alive.tolist() == [True, False]
    sim.remove(0)
    sim.step(ticks=30)
    assert sim.alive.tolist() == [False, True]


def test_a_platoon_added_before_the_first_step_fights_as_one_of_the_scenario():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), objective=(900, 0))
    sim = battle.start(5)
    for each in (sim, battle):
        each.add_platoon("red", (900, 0), heading=3, tank=[HEAVY, QUICK_GUN], patrol=[(0, 0)] * 3)
    sim.step(ticks=10_000)
    assert sim.state_hash == battle.run(5).state_hash


def test_shells_in_flight_carry_on_when_a_quicker_gun_joins():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("blue", (0, 0), count=3)
    sim = battle.start()
    sim.step(ef.Controls([0, 1, 2], fire=True), ticks=5)
    twin = sim.copy()
    sim.add_platoon("red", (0, 9000), tank=QUICK_GUN)
    sim.step(ticks=20), twin.step(ticks=20)
    assert len(sim.shells) == 3
    assert_array_equal(sim.shells, twin.shells)
    assert_array_equal(sim.units.shell_shooter, [0, 1, 2])


def test_removed_rows_are_forgotten_and_used_again():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("blue", (0, 0), count=1, tank=ef.Tank(health=1e6))
    battle.add_platoon("red", (500, 0), heading=np.pi, count=3, tank=ef.Tank(health=1e6))
    sim = battle.start()
    sim.step(ticks=30)
    enemy = int(sim.target[0])
    sim.remove(enemy)
    sim.remove(~sim.alive)
    assert (sim.behavior[enemy], sim.target[0]) == ("absent", -1)
    assert np.isnan(sim.position[enemy]).all()
    tanks = sim.add_platoon("green", (0, 9000), count=2, tank=HEAVY, objective=(900, 9000))
    assert tanks.tolist() == [enemy, 4]
    assert (sim.names[enemy], sim.team[enemy], sim.health[enemy]) == (
        f"green {enemy}",
        "green",
        200,
    )
    sim.step(ticks=400)
    assert sim.target[0] in {1, 2, 3} - {enemy}
    assert np.linalg.norm(sim.position[enemy] - (900, 9000)) < 60


def test_a_platoon_added_after_the_verdict_gives_a_warning():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0))
    battle.add_platoon("red", (0, 5000), count=1)
    sim = battle.start()
    sim.remove(4)
    sim.step()
    with pytest.warns(UserWarning, match="victory=None"):
        sim.add_platoon("red", (0, 5000))


def busy_battle(scale=1):
    crates = ef.boxes(
        np.array([(700, y) for y in range(100, 1000, 130)]) * scale, (60 * scale,) * 2
    )
    battle = ef.Battle(ef.World(crates, bounds=np.array([0, 0, 1600, 1000]) * scale), victory=None)
    battle.add_destructibles(range(7), 2)
    for team, x, arrival in [("blue", 200, 0), ("red", 1400, 0), ("red", 1400, 4)]:
        add(battle, scale, team, (x, 500), count=3, arrival=arrival)
    return battle


def add(fight, scale, team, position, tank=QUICK_GUN, **more):
    return fight.add_platoon(
        team,
        np.multiply(position, scale),
        objective=np.multiply((800, 500), scale),
        tank=tank.scaled(scale),
        doctrine=ef.Doctrine().scaled(scale),
        **more,
    )


def meddle(rng, sim, fights, scale=1):
    """Makes one change at random, to each of the fights."""
    kind, point = rng.integers(6), rng.uniform(100, 900, 2)
    tanks = np.flatnonzero(sim.alive)
    tank = rng.choice(tanks) if len(tanks) else []
    count, heavy = rng.integers(1, 9), rng.random() < 0.3
    rubble = sim.world.with_obstacles(ef.circles(point * scale, 30 * scale))
    if kind == 5:
        sim.set_state(tank, position=point * scale, health=30)
    for fight in fights:
        if kind == 0 and len(tanks) < 14:
            team = ("blue", "red")[count % 2]
            add(fight, scale, team, point, HEAVY if heavy else QUICK_GUN, count=count)
        elif kind == 1:
            fight.remove(tank)
        elif kind == 2:
            fight.order(tank, patrol=np.array([point, point[::-1]] * count) * scale)
        elif kind == 3:
            fight.report_noise(point * scale, 700 * scale, team="red")
        elif kind == 4:
            fight.set_world(rubble)


@pytest.mark.parametrize("seed", range(3))
def test_a_brain_that_is_told_of_each_change_fights_as_the_battle_does(seed):
    battle, rng = busy_battle(), np.random.default_rng(seed)
    own, driven, brain = battle.start(seed), battle.start(seed), battle.brain(seed)
    for tick in range(900):
        if tick % 25 == 24:
            twin = pickle.loads(pickle.dumps(rng))
            meddle(rng, own, [own])
            meddle(twin, driven, [driven, brain])
        own.step()
        driven.step(brain.think(1 / 30, driven.units))
        if brain.world is not driven.world:
            brain.set_world(driven.world)
        assert_array_equal(driven.position, own.position)
    assert_array_equal(driven.health, own.health)
    assert {"demolished", "joined"} <= set(own.events["kind"])


def test_a_fight_that_changes_scales_exactly_and_survives_a_pickle_at_any_time():
    ends = []
    for scale in (1, 64):
        sim, rng = busy_battle(scale).start(3), np.random.default_rng(3)
        for _ in range(40):
            meddle(rng, sim, [sim], scale)
            sim = pickle.loads(pickle.dumps(sim)) if scale > 1 else sim
            sim.step(ticks=25)
        ends.append((sim.position / scale, sim.health, sim.world.blocks))
    for small, large in zip(*ends, strict=True):
        assert_array_equal(small, large)


def test_an_hour_of_waves_does_not_grow():
    battle = ef.Battle(ef.World(bounds=(0, 0, 2000, 1000)), 3600, victory=None)
    hero = battle.add_platoon("blue", (200, 500), skill="ace", tank=ef.Tank(damage=60))
    sim, sizes, kills = battle.start(), [], 0
    for wave in range(120):
        tank = ef.Tank(length=50 + wave % 7, damage=1)
        stops = [(200, 500), (1000, 100 + wave)] * (1 + wave % 3)
        sim.add_platoon("red", (1800, 500), heading=3, count=1 + wave % 8, tank=tank, patrol=stops)
        sim.step(ticks=900)
        kills += np.sum(sim.events["kind"] == "destroyed")
        sim.set_state(hero, health=100)
        sim.remove(~sim.alive)
        sim.forget_events(np.inf)
        sizes.append(len(pickle.dumps(sim)))
    assert (sim.time, kills > 400) == (3600, True)
    assert max(sizes[60:]) < 1.3 * max(sizes[:20])
