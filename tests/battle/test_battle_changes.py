"""Worlds, orders and states that change while a battle runs."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import enfilade as ef

RADIUS = np.hypot(64, 40) / 2
DOOR = 2
MINIGUN = ef.Tank(reload_time=0.05, shell_speed=50)
UNARMED = ef.Tank(gun_range=0)


def yard(*more):
    """Two halves, with a door between them at (1000, 500)."""
    walls = ef.walls([(1000, 0), (1000, 600)], [(1000, 400), (1000, 1000)], thickness=20)
    door = ef.boxes((1000, 500), (20, 200))
    return ef.World([walls, door, *more], bounds=(0, 0, 2000, 1000)).with_changeable(DOOR)


def opened(world):
    return world.with_blocks(DOOR, ef.Blocks.NONE)


def of_kind(fight, kind):
    return fight.events[fight.events["kind"] == kind]


def shoot(sim, tank=0, heading=0, ticks=75):
    sim.step(ef.Controls(tank, turret_heading=heading, fire=True))
    sim.step(ef.Controls(tank), ticks=ticks)


def test_a_platoon_waits_at_a_shut_door_and_drives_through_once_it_opens():
    battle = ef.Battle(yard())
    battle.add_platoon("blue", (300, 200), count=3, objective=(1700, 200))
    sim = battle.start()
    sim.step(ticks=600)
    [event] = of_kind(sim, "unreachable")
    assert (event["unit"], event["x"], event["y"]) == (0, 1700, 200)
    assert (sim.position[:, 0] < 1000).all()
    sim.world = world = opened(sim.world)
    assert sim.world is world
    sim.step(ticks=1500)
    assert sim.outcome == "arrived"
    assert len(of_kind(sim, "unreachable")) == 1


def test_a_door_that_shuts_ahead_of_a_platoon_cuts_it_off():
    battle = ef.Battle(opened(yard()))
    battle.add_platoon("blue", (200, 500), count=1, patrol=[(300, 500), (1700, 500)])
    sim = battle.start()
    sim.step(ticks=60)
    assert not len(of_kind(sim, "unreachable"))
    sim.set_world(yard())
    sim.step(ticks=300)
    assert of_kind(sim, "unreachable")["value"].tolist() == [1]
    assert sim.position[0, 0] <= 990 - RADIUS + 1e-6


@pytest.mark.parametrize("offset", [-30, 0, 5])
def test_tanks_that_a_closing_door_catches_end_beside_it_and_apart(offset):
    battle = ef.Battle(opened(yard()), victory=None)
    places = [(1000 + offset, 455), (1000 + offset, 545), (915 + offset, 455), (1090, 545)]
    battle.add_platoon("blue", positions=places)
    sim = battle.start()
    sim.set_world(yard())
    assert not sim.world.contains(sim.position, radius=RADIUS * 0.999).any()
    gaps = np.linalg.norm(sim.position[:, None] - sim.position, axis=-1)[np.triu_indices(4, 1)]
    assert gaps.min() >= 2 * RADIUS * 0.999
    assert np.linalg.norm(sim.position - places, axis=1).max() < 4 * RADIUS


def test_a_world_with_no_room_is_refused_and_nothing_changes():
    battle = ef.Battle(yard())
    battle.add_platoon("blue", (300, 200), objective=(800, 800))
    sim, twin = battle.start(), battle.start()
    with pytest.raises(ValueError, match="no room"):
        sim.set_world(ef.World(bounds=(0, 0, 100, 100)))
    with pytest.raises(TypeError, match="must be a World"):
        sim.world = None
    sim.step(ticks=100), twin.step(ticks=100)
    assert (sim.world, sim.state_hash) == (battle.world, twin.state_hash)


@pytest.mark.parametrize("shuts", [True, False])
def test_a_shell_in_flight_meets_the_new_world(shuts):
    before, after = (opened(yard()), yard())[:: 1 if shuts else -1]
    battle = ef.Battle(before)
    battle.add_platoon("blue", (500, 500), count=1)
    battle.add_platoon(
        "red", (1500, 500), heading=np.pi, count=1, tank=UNARMED.replace(top_speed=0)
    )
    sim = battle.start()
    shoot(sim, ticks=10)
    sim.set_world(after)
    sim.step(ef.Controls([0, 1]), ticks=60)
    impacts = of_kind(sim, "impact")[["x", "value"]].tolist()
    assert impacts == ([(pytest.approx(990), DOOR)] if shuts else [])
    assert len(of_kind(sim, "hit")) == (not shuts)


def test_smoke_in_every_frame_does_not_hold_a_platoon_up():
    battle = ef.Battle(opened(yard()))
    battle.add_platoon("blue", (300, 200), objective=(1700, 200))
    sim, twin = battle.start(), battle.start()
    for frame in range(200):
        smoke = ef.circles((frame, 900), 50, blocks=ef.Blocks.SIGHT)
        sim.set_world(battle.world.with_obstacles(smoke))
        sim.step(), twin.step()
    assert_array_equal(sim.position, twin.position)


def breachable():
    battle = ef.Battle(yard(), victory=None)
    battle.add_destructibles(DOOR, 50)
    battle.add_platoon("blue", (500, 500), count=1)
    battle.add_platoon("blue", (300, 200), count=1, objective=(1700, 200))
    return battle


def test_shells_wear_a_destructible_down_and_crews_use_the_gap():
    sim = breachable().start()
    for _ in range(3):  # At 20 a shell.
        assert sim.world.blocks[DOOR] == ef.Blocks.ALL
        shoot(sim)
    assert of_kind(sim, "impact")["value"].tolist() == [DOOR] * 3
    assert of_kind(sim, "demolished")[["unit", "value"]].tolist() == [(0, DOOR)]
    assert sim.world.blocks.tolist() == [7, 7, 0]
    twins = sim.copy(), pickle.loads(pickle.dumps(sim))
    for each in (sim, *twins):
        each.step(ticks=900)
    assert np.linalg.norm(sim.position[1] - (1700, 200)) < RADIUS
    assert {twin.state_hash for twin in twins} == {sim.state_hash}


def test_what_is_demolished_stays_down_unless_the_new_world_has_another_shape_there():
    battle = breachable()
    sim = battle.start()
    for _ in range(3):
        shoot(sim)
    sim.set_world(yard(ef.circles((100, 100), 10)))
    assert sim.world.blocks.tolist() == [7, 7, 0, 7]
    sim.set_world(ef.World([ef.circles([(100, 100), (100, 200), (900, 500)], 10)]))
    for _ in range(4):
        shoot(sim)
    assert sim.world.blocks.tolist() == [7, 7, 7]
    assert battle.start().world.blocks.tolist() == [7, 7, 7]


def test_orders_send_a_whole_platoon_elsewhere_and_none_make_it_hold():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("blue", (0, 0), objective=(5000, 0))
    battle.add_platoon("blue", (0, 2000), count=1, patrol=[(0, 2500), (0, 2000)])
    sim = battle.start()
    sim.step(ticks=60)
    sim.order(2, objective=(0, -900), formation="Line")
    sim.step(ticks=900)
    assert np.linalg.norm(sim.position[0] - (0, -900)) < RADIUS
    ahead = (sim.position[:4] - sim.position[0]) @ [np.cos(sim.heading[0]), np.sin(sim.heading[0])]
    assert abs(ahead).max() < 2 * RADIUS
    stops = [(600, -900), (600, -300), (0, -300)]
    sim.order([0, 1], patrol=stops)
    goals = set()
    for _ in range(40):
        sim.step(ticks=30)
        goals |= {tuple(sim.goal[0]), tuple(sim.goal[4])}
    assert goals >= {*stops, (0, 2500), (0, 2000)}
    sim.order(0)
    here = sim.position[0]
    sim.step(ticks=300)
    assert sim.behavior[0] == "hold"
    assert np.linalg.norm(sim.position[0] - here) < 2 * RADIUS


def test_an_order_repeated_in_every_frame_changes_nothing():
    stops = [(500, 0), (500, 500), (0, 0)]
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0), patrol=stops)
    sim, twin = battle.start(), battle.start()
    for _ in range(450):
        sim.order(0, patrol=stops)
        sim.step(), twin.step()
    assert_array_equal(sim.position, twin.position)


def test_a_point_outside_the_bounds_gives_a_warning_at_the_callers_line():
    battle = ef.Battle(yard())
    with pytest.warns(UserWarning, match=r"objective \(18000, 500\) is outside") as caught:
        battle.add_platoon("blue", (200, 500), objective=(18000, 500))
    sim = battle.start()
    with pytest.warns(UserWarning, match="patrol point") as ordered:
        sim.order(0, patrol=[(5, 5), (-1, 5)])
    with pytest.warns(UserWarning, match="objective") as added:
        sim.add_platoon("blue", (200, 800), objective=(0, 1001))
    assert {each.filename for each in (*caught, *ordered, *added)} == {__file__}


def test_crews_within_a_noise_go_to_look_unless_their_team_made_it():
    battle = ef.Battle(ef.World(), victory=None)
    blind = ef.Tank(sight_range=0, hull_range=0, hearing_range=0)
    for team, position in [("blue", (0, 0)), ("blue", (-2000, 0)), ("red", (0, 1500))]:
        battle.add_platoon(team, position, count=1, tank=blind)
    sim = battle.start()
    start, noise = sim.position, (1000, 700)
    sim.report_noise(noise, 2000, team="red")
    sim.step()
    assert sim.events_since(0)[["tick", "kind", "unit"]].tolist() == [(1, "heard", 0)]
    assert sim.explain(0).contacts[["tank", "x", "y"]].tolist() == [(-1, *noise)]
    nearest = np.inf
    for _ in range(60):
        sim.step(ticks=15)
        nearest = min(nearest, np.linalg.norm(sim.position[0] - noise))
    assert nearest < 300
    assert_array_equal(sim.position[1:], start[1:])


def test_set_state_moves_kills_and_revives():
    battle = ef.Battle(yard())
    battle.add_platoon("blue", positions=[(200, 200), (400, 200)])
    battle.add_platoon("red", (1800, 900), count=1)
    sim = battle.start()
    sim.set_state([0, 1], position=sim.position[1::-1], heading=[1, 2], health=[250, 0])
    assert sim.position[:2].tolist() == [[400, 200], [200, 200]]
    assert (sim.heading[:2].tolist(), sim.health[:2].tolist()) == ([1, 2], [250, 0])
    assert sim.behavior[1] == "destroyed"
    sim.set_state(0, position=(200, 200))
    sim.set_state(1, health=10)
    assert np.linalg.norm(sim.position[0] - sim.position[1]) >= 2 * RADIUS
    sim.set_state(0, position=(995, 100))
    assert sim.position[0] == pytest.approx((990 - RADIUS, 100), abs=3)
    sim.set_state(sim.team == "red", health=-5)
    sim.step()
    assert (sim.winner, sim.alive.tolist()) == ("blue", [True, True, False])


def test_a_teleported_tank_stops_at_the_wall_that_is_now_in_front_of_it():
    battle = ef.Battle(yard())
    battle.add_platoon("blue", (200, 200), count=1)
    sim = battle.start()
    sim.step(ef.Controls(0, throttle=1), ticks=20)
    sim.set_state(0, position=(989 - RADIUS, 200))
    sim.step(ef.Controls(0, throttle=1), ticks=20)
    assert sim.position[0, 0] == pytest.approx(990 - RADIUS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sim: sim.remove(3), "indices from 0 to 2"),
        (lambda sim: sim.order(-1), "indices from 0 to 2"),
        (lambda sim: sim.order(0.5), "indices"),
        (lambda sim: sim.order(1), "tank 1 has been removed"),
        (lambda sim: sim.order(0, objective=(1, 1), patrol=[(2, 2)]), "not both"),
        (lambda sim: sim.order(0, formation="ring"), "formation must be"),
        (lambda sim: sim.set_state([0, 0], health=1), "named twice"),
        (lambda sim: sim.set_state([0, 2], health=1), "tank 2 has yet to arrive"),
        (lambda sim: sim.set_state(0, health=np.nan), "health must be"),
        (lambda sim: sim.set_state(0, heading=np.inf), "heading must be"),
        (lambda sim: sim.set_state(0, position=(np.nan, 0)), "position must be"),
        (lambda sim: sim.set_state(0, position=5), "position must be"),
        (lambda sim: sim.report_noise((0, 0), -1), "radius must be"),
        (
            lambda sim: sim.report_noise((0, 0), 1, team="green"),
            "team must be a team that .*blue, red",
        ),
        (lambda sim: sim.add_platoon("Blue", (200, 800)), "spell them alike"),
        (lambda sim: sim.add_platoon("green", (9000, 0)), "cannot place green"),
        (lambda sim: sim.add_platoon("red", (200, 800), tank=MINIGUN), "cannot add red: .*shells"),
        (lambda sim: sim.events_since(np.nan), "time must be"),
    ],
)
def test_a_bad_change_is_named_and_changes_nothing(change, message):
    battle = ef.Battle(yard())
    battle.add_platoon("blue", (200, 200), count=2)
    battle.add_platoon("red", (1800, 900), count=1, arrival=9)
    sim = battle.start()
    sim.remove(1)
    before = sim.state_hash, sim.names
    with pytest.raises(ValueError, match=message):
        change(sim)
    assert (sim.state_hash, sim.names) == before


def test_a_mask_passes_over_the_tanks_that_a_change_cannot_reach():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("red", (0, 0), count=3)
    battle.add_platoon("red", (0, 900), count=1, arrival=1)
    sim, brain = battle.start(), battle.brain()
    for fight in (sim, brain):
        fight.remove(1)
        fight.order(fight.team != "blue", objective=(3000, 0), patrol=None)
    sim.set_state(sim.team != "blue", health=[10, 20, 30, 40])
    assert sim.health.tolist() == [10, 0, 30, 0]
    sim.step(ticks=45)
    brain.think(0.1, ef.Units(brain.position, brain.heading))
    assert sim.goal[[0, 3]].tolist() == [[3000, 0]] * 2
    assert brain.goal[0].tolist() == [3000, 0]


def test_removing_the_destroyed_leaves_a_waiting_wave_to_come():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("blue", (0, 0), count=1)
    battle.add_platoon("red", (500, 0), count=1, tank=UNARMED.replace(health=1))
    battle.add_platoon("red", (9000, 0), count=1, arrival=30)
    sim = battle.start()
    while sim.alive[1]:
        sim.step()
    sim.remove(sim.behavior == "destroyed")
    assert np.isnan(sim.position[1:]).all()
    sim.step(ticks=900)
    assert sim.alive.tolist() == [True, False, True]


@pytest.mark.parametrize(("kind", "winner"), [("objective", "red"), ("patrol", "")])
def test_an_ordered_objective_wins_and_a_patrol_of_one_point_does_not(kind, winner):
    battle = ef.Battle(ef.World(), 20, victory="objective")
    battle.add_platoon("blue", (-9000, 0), count=1)
    red = battle.add_platoon("red", (0, 0), count=1)
    sim = battle.start()
    sim.order(red, **{kind: [(600, 0)]})
    sim.step(ticks=600)
    assert sim.winner == winner
    assert sim.position[1] == pytest.approx((600, 0), abs=3 * RADIUS)


def test_a_demolished_crate_stays_down_and_a_new_obstacle_fills_its_gap():
    crate = ef.boxes((300, 0), (60, 60))
    battle = ef.Battle(ef.World(crate), victory=None)
    battle.add_destructibles(0, health=1)
    battle.add_platoon("blue", (0, 0), count=1)
    sim = battle.start()
    sim.step(ef.Controls(0, fire=True), ticks=120)
    sim.world = sim.world.with_blocks(0, ef.Blocks.ALL)
    assert sim.world.blocks.tolist() == [ef.Blocks.NONE]
    sim.world = sim.world.with_obstacles(crate)
    sim.step(ef.Controls(0, fire=True), ticks=120)
    assert sim.world.blocks.tolist() == [ef.Blocks.NONE, ef.Blocks.ALL]


def test_the_events_of_a_pause_are_given_once_when_it_ends():
    battle = ef.Battle(ef.World(), victory=None)
    battle.add_platoon("blue", (0, 0), count=1)
    battle.add_platoon("red", (500, 0), heading=np.pi, count=1)
    brain, sim = battle.brain(), battle.start()
    units = ef.Units(brain.position, brain.heading)
    for fight, step in [
        (brain, lambda ticks: brain.think(ticks / 30, units)),
        (sim, lambda ticks: sim.step(ticks=ticks)),
    ]:
        fight.report_noise((0, 800), 900)
        pieces = []
        for ticks in (0, 0, 0, 1, 0, 1):
            before = fight.time
            step(ticks)
            pieces.append(fight.events_since(before))
        assert {"heard", "spotted"} <= set(pieces[3]["kind"])
        assert np.concatenate(pieces).tobytes() == fight.events.tobytes()


def test_a_time_limit_that_is_no_number_is_named():
    with pytest.raises(TypeError, match="time_limit must be a number of seconds, not None"):
        ef.Battle(ef.World(), time_limit=None)


def test_events_since_gives_each_event_once_and_forgetting_drops_only_the_old():
    battle = ef.Battle(ef.World())
    battle.add_platoon("blue", (0, 0))
    battle.add_platoon("red", (600, 0), heading=np.pi)
    sim, pieces = battle.start(), []
    while not sim.done:
        time = sim.time
        sim.step()
        pieces.append(sim.events_since(time))
    everything = sim.events
    assert_array_equal(np.concatenate(pieces), everything)
    assert_array_equal(everything["time"], everything["tick"] / 30)
    middle = everything["time"][len(everything) // 2]
    sim.forget_events(middle)
    assert_array_equal(sim.events, everything[everything["time"] >= middle])
    assert_array_equal(sim.copy().events, sim.events)


def race(victory, blue=900, red=2000):
    battle = ef.Battle(ef.World(), 30, victory=victory)
    battle.add_platoon("blue", (0, 0), count=1, objective=(blue, 0))
    battle.add_platoon("red", (0, 5000), count=1, objective=(red, 5000))
    return battle


def test_the_first_team_at_its_objective_wins_whoever_drives():
    assert race("objective").run().winner == "blue"
    assert race("objective", blue=3000).run().winner == "red"
    assert race("objective", red=900).run().outcome == "draw"
    assert race("last_team").run().outcome == "timeout"
    sim = race("objective").start()
    sim.step(ef.Controls(0, throttle=1), ticks=900)
    assert (sim.winner, sim.position[0, 0]) == ("blue", pytest.approx(900 - 3 * RADIUS, abs=5))


def test_an_objective_is_not_taken_through_a_wall():
    battle = ef.Battle(yard(), 10, victory="objective")
    battle.add_platoon("blue", (800, 200), count=1, objective=(1055, 200))
    sim = battle.start()
    sim.step(ef.Controls(0, throttle=1), ticks=300)
    assert np.linalg.norm(sim.position[0] - (1055, 200)) < 3 * RADIUS
    assert sim.outcome == "timeout"


def test_the_last_team_must_still_reach_an_objective_if_it_has_one():
    sim = race("objective").start()
    sim.set_state(0, health=0)
    defenders = sim.copy()
    defenders.order(1)
    sim.step(ticks=900), defenders.step(ticks=900)
    assert (sim.winner, defenders.winner, defenders.tick) == ("red", "red", 1)
    assert sim.position[1, 0] > 1800


def test_with_no_victory_only_the_time_limit_ends_it():
    sim = race(None).start()
    sim.set_state([0, 1], health=0)
    sim.step(ticks=1000)
    assert (sim.outcome, sim.time) == ("timeout", 30)
    with pytest.raises(ValueError, match="victory must be"):
        race("")


def test_a_tank_that_a_new_wall_covers_is_put_beyond_it_if_the_near_side_is_full():
    battle = ef.Battle(ef.World(bounds=(0, 0, 1000, 90)))
    battle.add_platoon("blue", positions=[(45, 45), (140, 45)])
    sim = battle.start()
    sim.set_world(sim.world.with_obstacles(ef.boxes((200, 45), (200, 200))))
    assert sim.position[0].tolist() == [45, 45]
    assert 337 < sim.position[1, 0] < 380
