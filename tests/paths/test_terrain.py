"""Ground of other speeds, and the quickest paths over it."""

import copy
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar
from tests.paths.made_terrain import MAKERS, SIDE, Country, patches

import enfilade as ef

NORTH = ef.boxes((0, 500), (4000, 1000))


@pytest.mark.parametrize("maker", MAKERS)
def test_speeds_agree_with_shapely(maker):
    rng = np.random.default_rng(0)
    country, points = Country.made(maker, rng, 5), rng.uniform(-10, 110, (2000, 2))
    assert_array_equal(country.world().speed_at(points), country.speed_at(points))


@pytest.mark.parametrize("speed", [0.1, 0.5, 0.9, 1.5, 4])
@pytest.mark.parametrize("across", [30, 200, 600])
def test_a_path_refracts_by_snells_law(speed, across):
    world = ef.World().with_terrain(NORTH, speed)
    path = world.find_path((0, -200), (across, 300))
    least = minimize_scalar(lambda x: np.hypot(x, 200) + np.hypot(across - x, 300) / speed)
    assert world.path_cost((0, -200), (across, 300)) == pytest.approx(least.fun, rel=3e-4)
    legs = np.diff(path, axis=0)
    sines = legs[:, 0] / np.hypot(*legs.T)
    assert sines[0] == pytest.approx(sines[-1] / speed, abs=0.03)


def test_a_path_joins_faster_ground_at_the_critical_angle():
    world = ef.World().with_terrain(NORTH, 2)
    path = world.find_path((-600, -100), (600, -100))
    run_up = 100 * np.tan(np.arcsin(1 / 2))
    assert_allclose(path[1:-1], [(run_up - 600, 0), (600 - run_up, 0)], atol=4)
    assert world.path_cost(*path[[0, -1]]) == pytest.approx(600 + 100 * 3**0.5, rel=1e-3)
    assert world.path_cost((-90, -100), (90, -100)) == 180


@pytest.mark.parametrize(("obstacles", "radius"), [(0, 0), (14, 1.5)])
@pytest.mark.parametrize("maker", MAKERS)
def test_paths_are_within_three_percent_of_dijkstra_on_a_fine_grid(maker, obstacles, radius):
    rng = np.random.default_rng(obstacles)
    country = Country.made(maker, rng, obstacles)
    world, theirs = country.world(), list(country.grid_paths(radius, rng))
    starts, goals = np.transpose([path[[0, -1]] for path in theirs], (1, 0, 2))
    ours = [world.find_path(*ends, radius=radius) for ends in zip(starts, goals, strict=True)]
    costs = world.path_cost(starts, goals, radius=radius)
    assert (costs <= 1.03 * country.costs_of(theirs)).all()
    assert_allclose(costs, country.costs_of(ours), rtol=0.005)
    for path in ours:
        assert world.line_of_sight(path[:-1], path[1:], against=4, radius=radius).all()


def test_terrain_opens_and_closes_no_way_even_among_doors():
    rng = np.random.default_rng(3)
    country = Country.made(patches, rng, 70)
    world = country.world().with_changeable(range(20))
    ends = rng.uniform(0, SIDE, (2, 300, 2))
    for opened in ([], range(10), range(20)):
        changed = world.with_blocks(list(opened), ef.Blocks.NONE)
        bare = ef.World(changed.obstacles, bounds=world.bounds)
        afresh = bare.with_terrain(*regions_of(world)).path_cost(*ends, radius=2)
        assert_allclose(changed.path_cost(*ends, radius=2), afresh, rtol=0.03)
        assert_array_equal(np.isinf(afresh), np.isinf(bare.path_length(*ends, radius=2)))


def regions_of(world):
    shapes, speeds = zip(*world.terrain, strict=True)
    return shapes, np.concatenate(speeds)


def test_without_terrain_the_cost_is_the_length():
    world, ends = ef.village().world, np.random.default_rng(0).uniform(0, 2200, (2, 50, 2))
    assert_array_equal(world.path_cost(*ends, radius=9), world.path_length(*ends, radius=9))
    assert_array_equal(world.speed_at([(0, 0), (np.nan, 0)]), [1, np.nan])


def through_a_scenario(world, folder):
    ef.Battle(world).save(folder / "battle.json")
    return ef.Battle.load(folder / "battle.json").world


@pytest.mark.parametrize(
    "again",
    [
        lambda world, _: copy.deepcopy(world),
        lambda world, _: pickle.loads(pickle.dumps(world)),
        lambda world, _: ef.World.from_geo(json.loads(json.dumps(world.__geo_interface__))),
        lambda world, _: world.with_obstacles(ef.circles((0, 0), 5, blocks=ef.Blocks.SIGHT)),
        through_a_scenario,
    ],
)
def test_terrain_is_kept_bit_for_bit(again, tmp_path):
    rng = np.random.default_rng(1)
    world, ends = Country.made(patches, rng, 4).world(), rng.uniform(0, SIDE, (2, 50, 2))
    assert_array_equal(again(world, tmp_path).path_cost(*ends), world.path_cost(*ends))


@pytest.mark.parametrize(
    ("shapes", "speed", "error", "words"),
    [
        (NORTH, 0, ValueError, "is an obstacle"),
        (NORTH, np.nan, ValueError, "from 0.01 to 100, not nan"),
        (NORTH, 101, ValueError, "from 0.01 to 100"),
        (NORTH, [1, 2], ValueError, "2 numbers, but there are 1 shapes"),
        (NORTH, "slow", TypeError, "speed must be a number"),
        ([(0, 0)], 0.5, TypeError, "shapes must come from"),
        ([NORTH, ef.walls((0, 0), (9, 9))], 2, ValueError, "shape 1 covers no ground; give"),
    ],
)
def test_bad_terrain_is_refused(shapes, speed, error, words):
    with pytest.raises(error, match=words):
        ef.World().with_terrain(shapes, speed)
