import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tests.paths.path_checks import checked_path, length_of, turned

import enfilade as ef
from enfilade import _core
from enfilade._world.queries import path_map

ROOM = (0, 0, 100, 100)
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def test_a_clear_line_is_the_whole_path():
    assert ef.World().find_path((1, 2), (4, 6), radius=9).tolist() == [[1, 2], [4, 6]]
    assert ef.World().find_path((1, 2), (1, 2)).tolist() == [[1, 2], [1, 2]]


def test_a_path_bends_at_the_corners_of_the_shorter_side():
    path = checked_path(ef.World(ef.boxes((50, 10), (20, 60))), (0, 0), (100, 0))
    np.testing.assert_allclose(path, [(0, 0), (40, -20), (60, -20), (100, 0)], atol=1e-7)


@pytest.mark.parametrize(("tree", "radius"), [(30, 0), (0, 30), (10, 20)])
def test_the_way_round_a_circle_is_two_tangents_and_an_arc(tree, radius):
    tangents, arc = 2 * 40, 2 * 30 * np.arcsin(30 / 50)
    path = checked_path(ef.World(ef.circles((0, 0), tree)), (-50, 0), (50, 0), radius)
    assert tangents + arc <= length_of(path) <= tangents + 1.024 * arc


@pytest.mark.parametrize("radius", [0, 1e-12, 0.25])
def test_no_path_cuts_the_corner_between_diagonal_tiles(radius):
    world = ef.World.from_grid([[0, 1], [1, 0]])
    assert world.find_path((0.5, 0.5), (1.5, 1.5), radius=radius) is None


def test_only_what_blocks_movement_is_in_the_way():
    smoke = ef.World(ef.walls((50, 0), (50, 100), blocks=ef.Blocks.SIGHT), bounds=ROOM)
    assert smoke.path_length((10, 50), (90, 50)) == 80
    assert smoke.with_blocks(0, ef.Blocks.MOVEMENT).path_length((10, 50), (90, 50)) == np.inf


def test_the_bounds_are_one_side_of_a_gap():
    world = ef.World(ef.walls((50, 10), (50, 100)), bounds=ROOM)
    checked_path(world, (20, 50), (80, 50), 4.999)
    assert world.find_path((20, 50), (80, 50), radius=5) is None


def test_a_disc_larger_than_the_world_goes_nowhere():
    world = ef.World(ef.circles((20, 20), 5), bounds=ROOM)
    assert world.find_path((50, 50), (51, 50), radius=1e9) is None


def test_a_polygon_is_solid_and_its_hole_is_a_world_apart():
    world = ef.World([ef.polygon(SQUARE * 50, holes=[SQUARE * 20]), ef.circles((0, 0), 5)])
    checked_path(world, (-15, 0), (15, 0), 2)
    assert world.path_length((-15, 0), [(90, 0), (30, 0)]).tolist() == [np.inf, np.inf]
    assert world.find_path((30, 0), (40, 0)) is None


def test_a_blocked_end_has_no_length_and_an_absent_one_has_nan():
    world = ef.World(ef.circles((50, 50), 10), bounds=ROOM)
    ends = [(50, 60), (50, 50), (101, 0), (np.nan, 0)]
    np.testing.assert_equal(world.path_length((5, 5), ends), [np.inf, np.inf, np.inf, np.nan])
    assert all(world.find_path(end, (5, 5)) is None for end in ends)


# A finely traced outline, with a vertex at the origin and the rest beyond it.
TURNS = np.linspace(-np.pi, np.pi, 100, endpoint=False)
BULGE = 150 * np.c_[1 - np.cos(TURNS), np.sin(TURNS)]

# Each makes something whose nearest point to the origin is (x, 0), and that reaches past 200.
JAWS = {
    "circle": lambda x, a: ef.circles(turned((x + np.copysign(150, x), 0), a), 150),
    "corner": lambda x, a: ef.boxes(
        turned((x + np.copysign(150, x), 0), a), np.full(2, 150 * 2**0.5), a + np.pi / 4
    ),
    "face": lambda x, a: ef.boxes(turned((x + np.copysign(150, x), 0), a), (300, 40), a),
    "curve": lambda x, a: ef.polygon(turned(np.sign(x) * BULGE + (x, 0), a)),
    "wall": lambda x, a: ef.walls(turned((x, 0), a), turned((np.copysign(300, x), 9), a)),
}


@pytest.mark.parametrize("radius", [0, 0.01, 20])
@pytest.mark.parametrize("right", JAWS)
@pytest.mark.parametrize("left", JAWS)
def test_a_gap_a_hair_wider_than_the_disc_is_open_and_a_hair_narrower_is_shut(left, right, radius):
    hair = 1e-9 * 300
    for angle in np.linspace(0, 6, 8):
        pen = ef.polygon(turned(SQUARE * 210, angle), holes=[turned(SQUARE * 200, angle)])
        start, goal = turned([(-100, -178), (70, 178)], angle)
        half = radius + hair / 2
        checked_path(
            ef.World([pen, JAWS[left](-half, angle), JAWS[right](half, angle)]), start, goal, radius
        )
        if half > hair:
            shut = ef.World([pen, JAWS[left](-half, angle), JAWS[right](half - 2 * hair, angle)])
            assert shut.find_path(start, goal, radius=radius) is None


def test_a_path_leaves_from_anywhere_along_a_round_side():
    world = ef.World([ef.circles([(0, 0), (23.6, 0)], [8.1, 19.2])])
    for angle in np.linspace(0, 2 * np.pi, 720):
        for start in turned([(8.10001, 0), (19.20001, 0)], angle) + np.array([(0, 0), (23.6, 0)]):
            if not world.contains(start):
                checked_path(world, start, (60, 3))


def test_a_path_leaves_from_beside_faces_that_are_in_line_but_for_rounding():
    for angle in np.linspace(0.1, 6, 60):
        centers = turned([(x, 0) for x in range(0, 100, 20)], angle) + 1e6
        world = ef.World(ef.boxes(centers, (10, 10), angle))
        for x in range(0, 100, 20):
            checked_path(world, *turned([(x + 1, 5.00001), (x + 1, -5.00001)], angle) + 1e6)


def test_a_path_can_be_planned_again_from_each_of_its_bends():
    world = ef.World.from_grid(np.pad(np.random.default_rng(1).random((28, 28)) < 0.15, 1))
    path = checked_path(world, (0.5, 0.5), (29.5, 29.5), 0.3)
    assert len(path) > 5
    for index, bend in enumerate(path):
        assert length_of(checked_path(world, bend, path[-1], 0.3)) <= 1.01 * length_of(path[index:])


def test_ends_and_obstacles_may_be_very_far_away():
    world = ef.World([ef.boxes((0, 0), (20, 60)), ef.circles((1e6, 1e6), 16)])
    assert length_of(checked_path(world, (-50, 0), (50, 0))) == pytest.approx(120, abs=1e-3)
    assert length_of(checked_path(world, (-1e9, 0), (50, 0))) == pytest.approx(1e9 + 60, abs=1e-3)
    checked_path(ef.World(ef.boxes((0, 0), (1e-3, 1e-3))), (-1e9, 0), (1e9, 0))


def test_a_maze_with_a_thousand_bends_comes_back_whole():
    x = np.arange(1, 1001)
    low = np.where(x % 2, 0, 1)
    world = ef.World(ef.walls(np.c_[x, low], np.c_[x, low + 3]), bounds=(0, 0, 1001, 4))
    path = checked_path(world, (0, 1), (1001, 3))
    assert length_of(path) == pytest.approx(1001 * 5**0.5)


def test_the_way_past_finely_traced_circles_is_their_common_tangent():
    turns = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    ring = 80 * np.c_[np.cos(turns), np.sin(turns)]
    world = ef.World([ef.polygon(ring + np.array([x, 0])) for x in (0, 500, 1000)])
    tangent, arc = 200 * np.cos(np.pi / 6), 100 * np.pi / 6
    path = checked_path(world, (-200, 0), (1200, 0), 20)
    assert length_of(path) == pytest.approx(1000 + 2 * (tangent + arc), rel=1e-4)


def test_each_lane_between_long_slanting_walls_is_open_to_its_end():
    y = np.arange(300) * 10.0
    world = ef.World(ef.walls(np.c_[0 * y, y], np.c_[0 * y + 3000, y + 3000]))
    lengths = world.path_length(np.c_[0 * y + 20, y + 25][:-1], np.c_[0 * y + 20, y + 35][:-1])
    np.testing.assert_allclose(lengths, np.hypot(20, 15) + np.hypot(20, 25), rtol=1e-6)


def test_answers_depend_on_neither_earlier_queries_nor_threads():
    rng = np.random.default_rng(2)
    solid = rng.random((40, 40)) < 0.2
    starts, goals = rng.uniform(0, 40, (2, 200, 2))
    first, second = ef.World.from_grid(solid), ef.World.from_grid(solid)
    forward = [first.find_path(*ends, radius=0.1) for ends in zip(starts, goals, strict=True)]
    with ThreadPoolExecutor(4) as pool:
        backward = pool.map(
            lambda *ends: second.find_path(*ends, radius=0.1), starts[::-1], goals[::-1]
        )
    np.testing.assert_equal(list(backward)[::-1], forward)
    assert sum(path is not None for path in forward) > 50


def test_the_last_few_radii_are_kept():
    world = ef.World(ef.circles((0, 0), 1))
    maps = [path_map(world, radius) for radius in range(64)]

    def is_kept(radius):
        return _core.preparation_of(path_map(world, radius)) == _core.preparation_of(maps[radius])

    assert is_kept(0)
    path_map(world, 98)
    path_map(world, 99)
    assert is_kept(0)
    assert not is_kept(1)


def test_a_map_outlives_its_world_without_keeping_it():
    world = ef.World(ef.walls((4, -3), (4, 3)))
    prepared, alive = path_map(world, 0), weakref.ref(world)
    del world
    gc.collect()
    assert alive() is None
    assert _core.path_length(prepared, (0, 0), (8, 0), 1) == pytest.approx(10)


def test_there_is_no_free_spot_for_a_disc_wider_than_the_room():
    assert np.isnan(ef.World([], bounds=ROOM).nearest_free((50, 50), radius=500)).all()


def test_the_nearest_free_spot_is_just_clear_of_the_nearest_side():
    world = ef.World([ef.boxes((50, 50), (40, 20)), ef.circles((20, 80), 5)], bounds=ROOM)
    points = [(10, 10), (50, 47), (74.99, 50), (-30, 20), (np.nan, 0)]
    spots = world.nearest_free(points, radius=5)
    np.testing.assert_allclose(
        spots, [(10, 10), (50, 35), (75, 50), (5, 20), [np.nan] * 2], 0, 1e-6
    )
    assert not world.contains(spots, radius=5).any()
    assert np.isnan(world.nearest_free((50, 47), radius=5, reach=11.9)).all()

    grazing = np.array([20, 80]) + [turned((9.999, 0), angle) for angle in np.arange(60)]
    for spot in world.nearest_free(grazing, radius=5, reach=0.002):
        checked_path(world, spot, (90, 10), 5)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"start": [(0, 0), (1, 1)]}, ValueError, "start must be one point"),
        ({"start": [0, [1, 1]]}, ValueError, "start must be one point"),
        ({"goal": (0, 0, 0)}, ValueError, "goal must be one point"),
        ({"goal": ("1", "2")}, TypeError, "goal must be one point"),
        ({"goal": None}, TypeError, "goal must be one point"),
        ({"goal": (np.inf, 0)}, ValueError, "goal must be"),
        ({"radius": -1}, ValueError, "radius must be"),
        ({"radius": np.nan}, ValueError, "radius must be"),
        ({"radius": [1, 2]}, TypeError, "radius must be one number"),
        ({"radius": "1"}, TypeError, "radius must be one number"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, error, message):
    with pytest.raises(error, match=message):
        ef.World().find_path(**{"start": (0, 0), "goal": (1, 1), **arguments})
