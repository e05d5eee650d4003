import math
from dataclasses import astuple

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation
from tests.flight import flight_references as plain
from tests.flight.flight_references import LEVEL, ORIGIN, random_poses

import enfilade as ef

MANUAL, ASSIST, LOST = ef.ChaseMode
ABSENT = (np.nan, 0, 0)


def assert_rows_match(result, rows):
    for ours, theirs in zip(astuple(result), zip(*rows, strict=True), strict=True):
        assert_allclose(ours, np.array(theirs, float), atol=1e-9)


def chase(target, **settings):
    return ef.chase_assist(ORIGIN, LEVEL, target, **settings)


def pilot(target, **settings):
    return ef.orbit_pilot(ORIGIN, LEVEL, target, 0, 0, **settings)


def right_of_nose(degrees, distance=100):
    angle = math.radians(degrees)
    return distance * math.sin(angle), 0, -distance * math.cos(angle)


@pytest.mark.parametrize("smooth", [False, True])
def test_chase_assist_agrees_with_the_reference_on_random_poses(smooth):
    poses, follow = random_poses(1, 603), np.linspace(0, 700, 603)
    result = ef.chase_assist(*poses, smooth=smooth, follow_distance=follow)
    assert set(result.mode) == {MANUAL, ASSIST, LOST}
    rows = zip(*poses, [smooth] * 603, follow, strict=True)
    assert_rows_match(result, [plain.chase(*row) for row in rows])


@pytest.mark.parametrize("rock_count", [0, 4])
def test_the_pilot_agrees_with_the_reference_on_random_poses(rock_count):
    count, rng = 403, np.random.default_rng(2)
    poses, phase = random_poses(3, count), rng.uniform(-10, 10, count)
    settings = {
        "orbit_radius": rng.uniform(0, 300, count),
        "orbit_height": rng.uniform(-50, 50, count),
        "angular_velocity": rng.uniform(-1, 1, count),
        "gun_range": rng.choice([0, 300, 600], count),
        "blend": rng.random(count) < 0.8,
        "rocks": poses[0][:, None] + rng.uniform(-120, 120, (count, rock_count, 3)),
        "rock_half_extents": rng.uniform(0, 30, (count, rock_count, 3)),
    }
    result = ef.orbit_pilot(*poses, phase, 0.1, **settings)
    assert result.fire.sum() > 30
    assert (np.sum(result.throttle < 0.42) > 50) == (rock_count > 0)
    rows = zip(*poses, phase, *settings.values(), strict=True)
    assert_rows_match(result, [plain.pilot(*row) for row in rows])


@pytest.mark.parametrize("scale", [1, -1, 1e30, 1e-170, 5e-324])
def test_a_quaternion_of_any_length_or_sign_is_the_same_rotation(scale):
    result = ef.chase_assist(ORIGIN, np.array([0, 0, 1, 1]) * scale, (0, 5, 0))
    quarter_turn = Rotation.from_euler("z", 90, degrees=True)
    assert_allclose(result.local_direction, quarter_turn.inv().apply((0, 1, 0)), atol=1e-15)


def test_each_chase_angle_belongs_to_the_mode_above_it():
    target = (30, -40, -100)
    angle = chase(target).angle
    above = np.nextafter(angle, 4)
    assert_array_equal(chase(target, assist_angle=[above, angle]).mode, [MANUAL, ASSIST])
    assert_array_equal(chase(target, lost_angle=[above, angle]).mode, [ASSIST, LOST])


def test_the_default_chase_thresholds_are_5_and_60_degrees_and_1000():
    targets = [right_of_nose(degrees) for degrees in (4.999, 5.001, 59.999, 60.001)]
    result = chase([*targets, (0, 0, -1000), (0, 0, np.nextafter(-1000, -2000))])
    assert_array_equal(result.mode, [MANUAL, ASSIST, ASSIST, LOST, MANUAL, LOST])
    assert_array_equal(result.yaw, [0, 0.6, 0.6, 0, 0, 0])
    assert_array_equal(result.pitch, 0)


def test_the_smooth_stick_ramps_from_zero_up_to_the_step():
    result = chase([right_of_nose(degrees) for degrees in (5.0001, 7, 9, 50)], smooth=True)
    assert_allclose(result.yaw, [*(3 * np.radians([0.0001, 2, 4])), 0.6])


def test_chase_speed_closes_on_the_follow_distance_within_its_limits():
    behind = (0, 0, -160)
    assert chase(behind, cruise_speed=200, weight=2).speed == 230
    assert chase(behind, target_speed=50).speed == 80
    assert_array_equal(chase(behind, min_speed=[0, 250], max_speed=[220, 300]).speed, [220, 250])


def test_a_target_on_top_of_the_ship_is_dead_ahead():
    result = chase(ORIGIN, smooth=True)
    assert (result.mode, result.angle, result.yaw, result.speed) == (MANUAL, 0, 0, 150)
    assert_array_equal(result.local_direction, (0, 0, -1))
    assert astuple(pilot(ORIGIN, gun_range=300)) == (0, 0, 0, 0.42, False, False, 0)


def test_the_worked_example():
    result = pilot((10, 0, -100), gun_range=300)
    assert_allclose([result.yaw, result.pitch, result.roll], [0.19934, 0, -0.13954], atol=5e-6)
    assert (result.fire, result.boost, result.throttle) == (True, False, 0.42)


def test_the_steering_point_slides_between_the_range_and_half_of_it():
    distances = np.array([400, 300, 225, 150, 100])
    targets = distances[:, None] * plain.NOSE
    high = {"orbit_radius": 0, "orbit_height": 40, "gun_range": 300}
    assert_allclose(pilot(targets, **high).pitch, 2 * np.arctan2([40, 40, 20, 0, 0], distances))
    assert_allclose(pilot(targets, **high, blend=False).pitch, 2 * np.arctan2(40, distances))
    assert_allclose(
        pilot(targets, **high, full_blend=1).pitch, 2 * np.arctan2([40, 40, 0, 0, 0], distances)
    )


@pytest.mark.parametrize(
    ("target", "fires"),
    [
        (right_of_nose(20), True),
        (right_of_nose(20.000001), False),
        ((0, 0, -300), True),
        ((0, 0, np.nextafter(-300, -400)), False),
        ((0, 0, -1), False),
        ((0, 0, np.nextafter(-1, -2)), True),
        ((0, 0, 100), False),
    ],
)
def test_the_edges_of_the_fire_gate(target, fires):
    assert_array_equal(pilot(target, gun_range=[300, 0]).fire, [fires, False])


def test_each_ship_can_have_its_own_fire_angle():
    angles = np.linspace(0.01, 1, 101)
    fire = pilot(right_of_nose(30), gun_range=300, fire_angle=angles).fire
    assert_array_equal(fire, angles >= math.radians(30))


@pytest.mark.parametrize("fire_angle", [math.pi, 3.1416])
def test_the_widest_fire_angle_fires_in_every_direction(fire_angle):
    targets = [right_of_nose(degrees) for degrees in range(0, 360, 45)]
    assert pilot(targets, gun_range=300, fire_angle=fire_angle).fire.all()


def test_a_fire_angle_of_zero_fires_only_dead_ahead():
    targets = [right_of_nose(degrees) for degrees in (0, 1e-6, 180)]
    assert_array_equal(pilot(targets, gun_range=300, fire_angle=0).fire, [True, False, False])


def test_a_target_dead_astern_turns_the_pilot_in_any_orientation():
    turns = Rotation.concatenate([Rotation.create_group("O"), Rotation.random(200, 4)])
    astern = turns.apply((0, 0, 100))
    result = ef.orbit_pilot(ORIGIN, turns.as_quat(), astern, 0, 0.1, gun_range=300)
    assert_array_equal(abs(result.yaw), 1)
    assert_allclose(result.pitch, 0, atol=1e-12)


def test_a_rock_dead_ahead_is_dodged_and_one_behind_is_not():
    ahead, behind = (
        pilot((0, 0, -140), gun_range=300, rocks=[(0, 0, z)], rock_half_extents=(10, 10, 10))
        for z in (-70, 70)
    )
    assert (ahead.pitch, behind.pitch, behind.throttle) == (1, 0, 0.42)
    assert ahead.throttle == pytest.approx(0.42 * (1 - 0.7 * 0.5))


def test_padding_among_the_rocks_changes_nothing():
    rock, half = (9, 2, -90), (5, 5, 5)
    alone = pilot((0, 0, -500), rocks=[rock], rock_half_extents=[half])
    padded = pilot((0, 0, -500), rocks=[ABSENT, rock, ABSENT], rock_half_extents=[half] * 3)
    assert astuple(alone) == astuple(padded) != astuple(pilot((0, 0, -500)))


def test_an_absent_target_gives_neutral_sticks():
    result = chase(ABSENT)
    assert (result.mode, result.yaw, result.pitch, result.speed) == (LOST, 0, 0, 200)
    dodging = {"rocks": [(1, 0, -30)], "rock_half_extents": (9, 9, 9)}
    assert astuple(pilot(ABSENT, gun_range=300, **dodging)) == (0, 0, 0, 0, False, False, 0)


@pytest.mark.parametrize("pose", [(ABSENT, LEVEL), (ORIGIN, (0, 0, 0, np.nan))])
@pytest.mark.parametrize("target", [(0, 0, -50), ORIGIN])
def test_an_absent_ship_gives_nan_and_false(pose, target):
    result = ef.chase_assist(*pose, target)
    assert result.mode == LOST
    assert np.isnan([result.angle, result.yaw, result.pitch, result.speed]).all()
    result = ef.orbit_pilot(*pose, target, 0, 0.1, gun_range=300)
    assert np.isnan([result.yaw, result.pitch, result.roll, result.throttle]).all()
    assert not result.fire


@pytest.mark.parametrize(
    ("rule", "settings", "message"),
    [
        (chase, {"lost_angle": 60}, "lost_angle.*radians"),
        (chase, {"assist_angle": [0.1, 2]}, "assist_angle must be at most lost_angle"),
        (chase, {"min_speed": 500}, "min_speed must be at most max_speed"),
        (chase, {"weight": 0}, "weight"),
        (pilot, {"fire_angle": 20}, "fire_angle.*radians"),
        (pilot, {"gun_range": -1}, "gun_range"),
        (pilot, {"rocks": [ORIGIN]}, "together"),
        (pilot, {"rocks": [ORIGIN], "rock_half_extents": (1, -1, 1)}, "rock_half_extents"),
    ],
)
def test_a_bad_setting_is_named(rule, settings, message):
    with pytest.raises(ValueError, match=message):
        rule((0, 0, -9), **settings)
