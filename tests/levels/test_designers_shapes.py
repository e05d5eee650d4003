"""An object's size, heading and points, and a level's regions."""

import math
import pickle

import numpy as np
import pytest
from level_files import MAPS, rectangle, things, tiles

import enfilade as ef


def path(*points):
    return [{"x": x, "y": y} for x, y in points]


@pytest.mark.parametrize(
    ("shape", "size", "heading", "points"),
    [
        (rectangle(5, 6, 10, 4, rotation=90), (10, 4), 90, [(5, 6), (5, 16), (1, 16), (1, 6)]),
        (rectangle(5, 6, -3, -4), (3, 4), 0, [(2, 2), (5, 2), (5, 6), (2, 6)]),
        (rectangle(0, 8, 4, 8, gid=1), (4, 8), 0, [(0, 0), (4, 0), (4, 8), (0, 8)]),
        ({"x": 3, "y": 4, "point": True, "rotation": 270}, (0, 0), -90, [(3, 4)]),
        (
            {"x": 1, "rotation": -180, "polyline": path((0, 0), (4, 3))},
            (4, 3),
            180,
            [(1, 0), (-3, -3)],
        ),
        ({"polygon": path((0, 0), (4, 0), (0, 3))}, (4, 3), 0, [(0, 0), (4, 0), (0, 3)]),
    ],
)
def test_an_object_keeps_its_shape_in_the_world(load, shape, size, heading, points):
    (thing,) = load(things(shape, offsetx=100), scale=2, blocks={}).objects
    assert thing.size == pytest.approx(np.multiply(size, 2))
    assert thing.heading == pytest.approx(math.radians(heading))
    np.testing.assert_allclose(thing.points, 2 * np.add(points, (100, 0)))


def test_an_ellipses_points_are_on_its_curve(load):
    (pond,) = load(things(rectangle(-40, -10, 80, 20, ellipse=True)), blocks={}).objects
    assert (pond.size, pond.points.shape) == ((80, 20), (64, 2))
    np.testing.assert_allclose(np.hypot(*(pond.points / (40, 10)).T), 1)


def test_an_object_made_by_hand_is_a_point():
    assert ef.LevelObject(1, "a", "", "", (3, 4)).points.tolist() == [[3, 4]]


def test_a_tank_drives_round_a_polyline_that_ends_where_it_began(load):
    line = {"x": 200, "y": 200, "polyline": path((0, 0), (500, 0), (500, 400), (0, 0))}
    level = load(things(line), width=100, height=100, blocks={})
    (beat,) = level.objects
    battle = ef.Battle(level.world, time_limit=60)
    battle.add_platoon("red", beat.points[0], count=1, patrol=beat.points)
    track = battle.run().position[100:, 0]
    assert np.linalg.norm(track[:, None] - beat.points, axis=-1).min(axis=0).max() < 100


def test_a_region_has_the_objects_and_tiles_of_its_name_and_no_bounds(load):
    patch = things(rectangle(20, 10, name="Mud", ellipse=True), rectangle(0, 10), name="things")
    level = load(tiles([[1]]), tiles([[0, 1]], name="mud"), patch, scale=2)
    points = [(10, 10), (30, 10), (50, 30), (41, 21), (10, 30), (-99, 0)]
    assert np.flatnonzero(level.region("mud").contains(points)).tolist() == [1, 2]
    assert np.flatnonzero(level.region("walls").contains(points)).tolist() == [0]
    assert len(level.world) == 1


def test_regions_outlive_the_files_and_a_pickle(maps):
    level = ef.load_level(maps / "outpost.tmx")
    for file in maps.rglob("*.t*"):
        file.unlink()
    water = pickle.loads(pickle.dumps(level)).region("water")
    assert water.contains([(144, 48), (100, 48)]).tolist() == [True, False]


@pytest.mark.parametrize("name", ["outpost.tmx", "ford.map"])
def test_a_region_that_the_level_lacks_lists_what_it_has(name):
    with pytest.raises(ValueError, match=r"(?i)nothing matches 'mud' in region.*'water'"):
        ef.load_level(MAPS / name).region("mud")
    with pytest.raises(ValueError, match="only a level from load_level"):
        ef.village().region("mud")
