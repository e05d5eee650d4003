"""Worlds with changeable obstacles, against plain worlds built afresh in the same state."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pytest
from tests.paths.made_obstacles import MAKERS, jumble
from tests.paths.path_checks import checked_path

import enfilade as ef
from enfilade import _core
from enfilade._world.queries import path_map
from enfilade._world.record import WorldRecord

NONE, SIGHT, ALL = ef.Blocks.NONE, ef.Blocks.SIGHT, ef.Blocks.ALL
ROOM = (0, 0, 100, 100)
SMOKE = ef.circles((50, 50), 30, blocks=SIGHT)


def made_world(make, rng, bounds=ROOM):
    return ef.World([shapes for shapes, _, _ in make(rng)], bounds=bounds)


def all_paths(world, radius=1):
    ends = np.random.default_rng(5).uniform(0, 100, (60, 2, 2))
    return [world.find_path(*pair, radius=radius) for pair in ends]


def count_preparations(worlds, radius):
    maps = [path_map(world, radius) for world in worlds]
    return len({_core.preparation_of(each) for each in maps})


@pytest.mark.parametrize("radius", [0, 0.1, 2.5])
@pytest.mark.parametrize("make", MAKERS)
def test_every_state_has_the_paths_and_free_spots_of_a_plain_world(make, radius):
    rng = np.random.default_rng(0)
    connected = 0
    for bounds, share in [(ROOM, 0.2), (None, 0.5), (ROOM, 1)]:
        world = made_world(make, rng, bounds)
        marked = np.flatnonzero(rng.random(len(world)) < share)
        world = world.with_changeable(marked)
        for _ in range(4):
            world = world.with_blocks(marked, rng.choice([SIGHT, ALL], len(marked)))
            plain = ef.World(world.obstacles, bounds=bounds)
            points = rng.uniform(0, 100, (20, 2))
            ours, theirs = (
                w.path_length(points[:, None], points, radius=radius) for w in (world, plain)
            )
            np.testing.assert_allclose(ours, theirs, rtol=0.015)
            for start, goal in points[np.argwhere(np.isfinite(ours))[::10]]:
                checked_path(world, start, goal, radius)
            connected += np.triu(np.isfinite(ours), 1).sum()

            spots, expected = (w.nearest_free(points, radius=radius) for w in (world, plain))
            assert not world.contains(spots, radius=radius).any()
            moves = [np.hypot(*(found - points).T) for found in (spots, expected)]
            assert np.mean(np.isclose(*moves, atol=0.6)) >= 0.9  # Crevices may be passed over.
    assert connected > 200


@pytest.mark.parametrize("radius", [0, 4])
def test_a_door_flush_with_its_wall_opens_and_shuts(radius):
    wall = ef.boxes([(50, 20), (50, 80), (50, 50)], [(10, 40), (10, 40), (10, 20)])
    shut = ef.World(wall, bounds=ROOM).with_changeable(2)
    opened = shut.with_blocks(2, NONE)
    assert shut.find_path((10, 10), (90, 10), radius=radius) is None
    path = checked_path(opened, (10, 10), (90, 10), radius)
    assert path[:, 1].max() == pytest.approx(40 + radius)
    assert opened.with_blocks(2, ALL).find_path((10, 10), (90, 10), radius=radius) is None
    np.testing.assert_allclose(shut.nearest_free((48, 50), radius=radius), (45 - radius, 50))


def test_a_changeable_polygon_is_solid_only_while_it_blocks():
    lid = ef.polygon([(-900, -900), (900, -900), (900, 900), (-900, 900)])
    world = ef.World([lid, ef.boxes((50, 50), (20, 60))], bounds=ROOM).with_changeable(0)
    assert np.isnan(world.nearest_free((10, 50))).all()
    assert world.with_blocks(0, NONE).path_length((0, 50), (100, 50)) == pytest.approx(120)


def test_paths_depend_on_the_state_and_not_on_how_it_came_about():
    first = made_world(jumble, np.random.default_rng(3)).with_changeable(range(10))
    direct = first.with_blocks([1, 4, 7], NONE)
    expected = all_paths(direct)
    assert sum(path is not None and len(path) > 2 for path in expected) > 5

    roundabout = made_world(jumble, np.random.default_rng(3)).with_changeable(range(10))
    for index, blocks in [(7, NONE), (2, NONE), (4, SIGHT), (1, NONE), (2, ALL), (4, NONE)]:
        roundabout = roundabout.with_blocks(index, blocks)
        all_paths(roundabout)
    saved = msgspec.json.encode(WorldRecord.of(roundabout))
    loaded = msgspec.json.decode(saved, type=WorldRecord).to_world()
    smoky = roundabout.with_obstacles(SMOKE)
    for world in (roundabout, loaded, smoky, pickle.loads(pickle.dumps(smoky))):
        assert np.flatnonzero(world.changeable).tolist() == [*range(10)]
        np.testing.assert_equal(all_paths(world), expected)


def test_only_an_unmarked_change_to_movement_prepares_again():
    world = made_world(jumble, np.random.default_rng(3)).with_changeable([0, 3])
    sharing = [
        world.with_blocks(0, NONE),
        world.with_blocks(3, NONE).with_obstacles(SMOKE).with_blocks(20, NONE),
        world.with_blocks(5, ef.Blocks.MOVEMENT),
        world.with_changeable(3),
        world,
    ]
    others = [
        world.with_blocks(5, SIGHT),
        world.with_changeable(5),
        world.with_obstacles(ef.circles((5, 5), 1)),
    ]
    assert count_preparations(others + sharing, 1) == len(others) + 1
    assert count_preparations(sharing, 1) == 1


def test_a_battle_shares_its_worlds_paths_and_so_does_a_world_with_its_destructibles_marked():
    shapes = ef.circles([(0, 900), (0, -900)], 30)
    battle = ef.Battle(ef.World(shapes), 2)
    battle.add_destructibles(0, 5)
    radii = [np.sqrt((64 + size) ** 2 + 40**2) / 2 + 2 for size in range(12)]
    maps = [path_map(battle.world, radius) for radius in radii]
    for size in range(12):
        battle.add_platoon("red", (600 * size, 0), tank=ef.Tank(length=64 + size))
    sim = battle.start()
    sim.set_world(ef.World(shapes))
    for radius, first in zip(radii, maps, strict=True):
        assert _core.preparation_of(path_map(sim.world, radius)) == _core.preparation_of(first)


def test_threads_may_each_change_one_world():
    world = made_world(jumble, np.random.default_rng(3)).with_changeable(range(20))
    all_paths(world)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda i: all_paths(world.with_blocks(i, NONE)), range(20)))
    alone = [all_paths(pickle.loads(pickle.dumps(world.with_blocks(i, NONE)))) for i in range(20)]
    np.testing.assert_equal(found, alone)


def test_added_obstacles_are_numbered_after_the_old_and_leave_the_old_world_alone():
    old = ef.World([ef.polygon([(0, 0), (9, 0), (0, 9)]), ef.circles([(20, 0), (30, 0)], 2)])
    new = old.with_changeable(1).with_obstacles([SMOKE, ef.polygon([(0, 20), (9, 20), (0, 29)])])
    inside = [(2, 2), (30, 0), (50, 50), (2, 22)]
    assert new.raycast(inside, inside, against=ALL).obstacle.tolist() == [0, 2, 3, 4]
    assert old.raycast(inside, inside, against=ALL).obstacle.tolist() == [0, 2, -1, -1]
    assert new.changeable.tolist() == [False, True, False, False, False]
    changed = new.with_blocks([2, 4], [NONE, SIGHT])
    assert [shapes.blocks.tolist() for shapes in changed.obstacles] == [[7], [7, 0], [1], [1]]
    assert len(old.with_obstacles([])) == 3


def test_bad_obstacles_and_indices_are_refused_by_name():
    with pytest.raises(TypeError, match="must come from boxes"):
        ef.World().with_obstacles([(0, 0)])
    with pytest.raises(ValueError, match="indices must be"):
        ef.World(SMOKE).with_changeable(1)
