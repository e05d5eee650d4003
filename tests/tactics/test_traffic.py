from cmath import rect
from math import dist, nan

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from tests.tactics import plain_tactics as plain

import enfilade as ef

DOOR = (0, 0)


@pytest.mark.parametrize("bounds", [None, (-150, -120, 170, 400)])
def test_each_destination_moves_to_the_nearest_free_point(bounds):
    wishes = np.random.default_rng(0).uniform(-1, 1, (25, 7, 2)) * 110 + (80, -40)
    for wished, placed in zip(wishes, ef.separate_destinations(wishes, bounds=bounds), strict=True):
        room = free = shapely.box(*bounds or (-1e4, -1e4, 1e4, 1e4))
        assert pdist(placed).min() >= 80
        for wish, point in zip(shapely.points(wished), shapely.points(placed), strict=True):
            inside = shapely.get_point(shapely.shortest_line(room, wish), 0)
            assert room.covers(point)
            assert inside.distance(point) == pytest.approx(inside.distance(free), abs=0.1)
            free -= point.buffer(80, quad_segs=128)


@pytest.mark.parametrize("spot", [(0, 0), (1e9, -1e9), (0.1, 0.7)])
def test_a_crowd_on_one_spot_packs_round_it(spot):
    placed = ef.separate_destinations([spot] * 100)
    assert pdist(placed).min() >= 80
    assert_allclose(placed[:2] - spot, [(0, 0), (80, 0)], atol=1e-4)
    assert np.hypot(*(placed - spot).T).max() < 6 * 80


def test_destinations_that_are_apart_or_absent_stay():
    points = [(0, 0), (nan, nan), (80, 0), (0, -80)]
    assert_array_equal(ef.separate_destinations(points), points)
    assert ef.separate_destinations([]).shape == (0, 2)


def test_bounds_with_no_room_left_still_hold_every_destination():
    placed = ef.separate_destinations([(5, 5), (99, 5)], bounds=(0, 0, 10, 10))
    assert placed.tolist() == [[5, 5], [10, 5]]


def test_too_many_destinations_and_bad_bounds_are_refused():
    with pytest.raises(ValueError, match="at most 500"):
        ef.separate_destinations(np.zeros((501, 2)))
    with pytest.raises(ValueError, match="each min below its max"):
        ef.separate_destinations([(0, 0)], bounds=(0, 0, -1, 1))


def test_a_follower_slows_from_two_lengths_and_has_matched_by_one():
    behind = [(-gap, 0) for gap in (200, 128, 96, 64, 10)]
    speeds = ef.following_speed(behind, 0, 120, [(0, 0)], [(40, 0)])
    assert speeds.tolist() == [120, 120, 80, 40, 40]


def test_a_hulls_size_sets_the_following_distance_and_the_lane():
    sizes = [(100, 100), (100, 80), (50, 100)]
    speeds = ef.following_speed((-120, 90), 0, 120, [(0, 0)], [(40, 0)], size=sizes)
    assert speeds.tolist() == [80, 120, 120]


@pytest.mark.parametrize(
    ("teammate", "velocity", "speed"),
    [
        ((60, 0), (200, 0), 120),
        ((60, 0), (-50, 0), 0),
        ((60, 0), (nan, nan), 0),
        ((60, 41), (0, 0), 120),
        ((-60, 0), (0, 0), 120),
        ((0, 0), (0, 0), 120),
        ((nan, nan), (0, 0), 120),
    ],
)
def test_only_a_slower_teammate_in_the_lane_ahead_slows_a_tank(teammate, velocity, speed):
    assert ef.following_speed((0, 0), 0, 120, [teammate], [velocity]) == speed


def test_following_agrees_with_the_plain_rule():
    rng = np.random.default_rng(0)
    team, heading, speed = (
        rng.uniform(0, 700, (80, 2)),
        rng.uniform(-4, 4, 80),
        rng.uniform(0, 150, 80),
    )
    tanks, velocities = plain.as_complex(team), speed * np.exp(1j * heading)
    expected = speed.copy()
    for i, j in np.ndindex(80, 80):
        offset, velocity = np.array([tanks[j] - tanks[i], velocities[j]]) / rect(1, heading[i])
        if offset.real > 0 and abs(offset.imag) <= 40:
            allowed = np.interp(abs(offset), [64, 128], [max(velocity.real, 0), speed[i]])
            expected[i] = min(expected[i], allowed)
    actual = ef.following_speed(team, heading, speed, team, plain.as_points(velocities))
    assert_allclose(actual, expected, atol=1e-9)
    assert 20 < (expected < speed).sum() < 80


def test_an_opening_is_narrow_under_160():
    turn = ef.right_of_way([(-150, 0), (-100, 0)], (500, 0), DOOR, [159.9, 160])
    assert turn.first.tolist() == [1, -1]
    assert turn.wait.tolist() == [[True, False], [False, False]]


def test_of_tanks_on_one_spot_the_first_goes():
    turn = ef.right_of_way([(nan, nan), (-99, 0), (-99, 0)], (500, 0), DOOR, 100)
    assert (turn.first, *turn.wait) == (1, False, False, True)
    assert ef.right_of_way([], [], DOOR, 100).first == -1


def test_tanks_from_both_sides_pass_one_at_a_time_and_all_arrive():
    x, goals = np.array([-300.0, -300, -420, 300, 350]), np.array([400, 30, 600, -400, -500])
    for _ in range(1000):
        turn = ef.right_of_way(plain.as_points(x), plain.as_points(goals), DOOR, 60)
        x += np.where(turn.wait, 0, np.clip(goals - x, -4, 4))
        assert ((abs(x) < 80) & (x != goals)).sum() <= 1
    assert_array_equal(x, goals)


def test_right_of_way_agrees_with_the_plain_rule():
    positions, goals = np.random.default_rng(0).uniform(-220, 220, (2, 300, 4, 2))
    turn = ef.right_of_way(positions, goals, DOOR, 100)
    for i in range(300):
        near, beyond = ([dist(point, DOOR) for point in points[i]] for points in (positions, goals))
        due = [
            dist(positions[i, j], goals[i, j]) ** 2 > near[j] ** 2 + beyond[j] ** 2
            for j in range(4)
        ]
        users = [j for j in range(4) if due[j] or near[j] < 80 <= beyond[j]]
        first = min(users, key=near.__getitem__, default=-1)
        assert turn.first[i] == first
        assert turn.wait[i].tolist() == [due[j] and near[j] <= 160 and j != first for j in range(4)]
