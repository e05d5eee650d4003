"""No jams. `python -m benchmarks.mazes` runs the first test on 1,000 mazes."""

import pickle

import conduct
import numpy as np
import pytest
from benchmarks import arenas, mazes
from staging import wall_with_gap

import enfilade as ef


def road_left(replay, goals):
    places = replay.world.nearest_free(replay.position[-1], radius=38)
    return replay.world.path_length(places, goals, radius=38)


def tiles(rows, size):
    return ef.World.from_grid(np.array([[c == "#" for c in row] for row in rows]), cell_size=size)


@pytest.mark.parametrize("traffic", mazes.TRAFFIC)
@pytest.mark.parametrize("count", [2, 4, 8])
def test_platoons_cross_mazes(count, traffic):
    # In 700 a small tank is hemmed in by large ones. In the others past 12, tanks pack too tightly
    # to make way, or the two platoons halt among each other.
    for seed in [*range(12), 16, 30, 43, 54, 700]:
        world, posts, _ = mazes.maze(seed)
        assert mazes.cross(world, posts, count, traffic, seed) < 300, seed


def test_the_judge_of_mazes_notices_a_platoon_that_ends_elsewhere():
    world, posts, _ = mazes.maze(0)
    sim = mazes.crossing(world, posts, 4, "alone", 0).start()
    sim.step(ticks=9000)
    assert mazes.has_crossed(sim, world, posts[1:], 4)
    assert not mazes.has_crossed(sim, world, posts[:1], 4)


@pytest.mark.parametrize("switch", ["right_of_way", "following", "formation"])
def test_platoons_that_meet_in_a_maze_get_by_without_a_tactic(switch):
    for seed in range(6):
        world, posts, _ = mazes.maze(seed)
        battle = ef.Battle(world, 300)
        for start, end in (posts, posts[::-1]):
            battle.add_platoon("blue", start, objective=end, tactics=ef.Tactics(**{switch: False}))
        assert road_left(battle.run(), posts[::-1].repeat(4, axis=0)).max() < 450, seed


@pytest.mark.parametrize("ground", ["village", "field"])
def test_friendly_platoons_swap_places_among_obstacles(ground):
    for seed in range(4):
        posts = arenas.spawns(ground, seed)
        battle = ef.Battle(arenas.ground(ground), 150)
        for start, end in (posts, posts[::-1]):
            battle.add_platoon("blue", start, count=8, objective=end)
        replay = battle.run()
        assert replay.outcome == "arrived"
        assert conduct.hull_overlaps(replay).size == 0


@pytest.mark.parametrize("aside", [0, 60, 130])
@pytest.mark.parametrize("width", [90, 120, 165, 210])
def test_one_platoon_waits_outside_a_corridor_and_nobody_turns_back_in_it(width, aside):
    battle = ef.Battle(wall_with_gap(width, 1200), 120)
    for side in (-1, 1):
        heading = np.pi * (side > 0)
        start = (1050 * side, aside * side)
        battle.add_platoon("blue", start, heading=heading, count=8, objective=(-1600 * side, 0))
    replay = battle.run()
    x = replay.position[..., 0]
    inside = abs(x) < 550
    assert replay.outcome == "arrived"
    assert not (inside[:, :8].any(axis=1) & inside[:, 8:].any(axis=1)).any()
    assert (np.diff(x, axis=0) * np.repeat([1, -1], 8))[inside[1:]].min() > -0.5


@pytest.mark.parametrize("count", [2, 5])
def test_a_file_takes_an_objective_at_the_end_of_a_bent_lane(count):
    battle = ef.Battle(tiles(["....", "###.", "....", ".###", "...."], 96), 60)
    battle.add_platoon("blue", (336, 48), count=count, objective=(336, 432))
    replay = battle.run()
    assert replay.outcome == "arrived"
    assert (np.sort(road_left(replay, (336, 432))) < 40 + 125 * np.arange(count)).all()
    assert "arrived" in replay.events["kind"]


def test_a_tank_in_a_dead_end_is_let_out():
    battle = ef.Battle(tiles(["...#####", "........", "...#####"], 96), 60)
    battle.add_platoon("blue", (480, 144), count=1, objective=(720, 144))
    battle.add_platoon("blue", (720, 144), heading=np.pi, count=1, objective=(48, 48))
    assert road_left(battle.run(), [(720, 144), (48, 48)]).max() < 15


def test_a_platoon_that_is_parked_in_a_lane_lets_another_by_and_goes_back():
    battle = ef.Battle(wall_with_gap(100, 800), 120)
    battle.add_platoon("blue", (0, 0), count=3, formation="column", objective=(100, 0))
    battle.add_platoon("blue", (-900, 0), count=2, objective=(1500, 0))
    assert road_left(battle.run(), [(100, 0)] * 3 + [(1500, 0)] * 2).max() < 260


def doors(*blocked):
    """A wall with doors at y = 150, 350 and 550, and a tank that is to go through it."""
    battle = ef.Battle(tiles(["....#....", "........."] * 3 + ["....#...."], 100), 60)
    battle.add_platoon("blue", (60, 150), count=1, objective=(840, 150))
    for y in blocked:
        battle.add_platoon("blue", (450, y), count=1, tank=ef.Tank(top_speed=0))
    return battle


@pytest.mark.parametrize("blocked", [[150], [150, 350]])
def test_a_tank_takes_another_door_than_those_with_fixed_guns_in_them(blocked):
    assert road_left(doors(*blocked).run(), (840, 150))[0] < 15


def test_a_tank_waits_still_while_every_door_is_held_and_goes_when_a_player_leaves_one():
    battle = doors(150, 350)
    battle.add_platoon("blue", (450, 550), count=1)
    sim = battle.start()
    sim.step(ef.Controls(3), ticks=900)
    waiting = sim.position[0].copy()
    sim.step(ef.Controls(3), ticks=150)
    assert waiting[0] < 450
    assert sim.position[0] == pytest.approx(waiting, abs=1)
    sim.step(ef.Controls(3, throttle=1), ticks=450)
    assert sim.position[0] == pytest.approx((840, 150), abs=15)


def test_a_copy_made_while_tanks_give_way_continues_identically():
    world, posts, _ = mazes.maze(4)
    battle = mazes.crossing(world, posts, 8, "head on", 4)
    sim, behaviors = battle.start(), set()
    while not sim.done:
        sim.step(ticks=97)
        behaviors |= set(sim.behavior)
        sim = pickle.loads(pickle.dumps(sim))
    assert {"queue", "make_way"} <= behaviors
    assert sim.state_hash == battle.run().state_hash


def test_a_tank_stops_waiting_for_a_corridor_when_it_has_an_enemy_to_fight():
    battle = ef.Battle(wall_with_gap(100, 1200), 60)
    slow = ef.Tank(top_speed=20)
    battle.add_platoon("blue", (500, 0), heading=np.pi, count=1, tank=slow, objective=(-1500, 0))
    keen, restless = ef.Tank(hearing_range=700), ef.Tactics(pinning=False)
    battle.add_platoon("blue", (-900, 0), count=1, tank=keen, tactics=restless, objective=(1500, 0))
    battle.add_platoon("red", (1900, 900), count=1, tank=ef.Tank(top_speed=0))
    sim = battle.start()
    sim.step(ticks=240)
    assert sim.behavior[1] == "queue"
    sim.add_platoon("red", (-1100, 400), count=1, tank=ef.Tank(damage=0))
    sim.step(ticks=45)
    assert sim.behavior[1] == "attack"
