from cmath import rect
from math import acos, cos, nan, pi, radians

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.queries import ask
from tests.tactics import plain_tactics as plain

import enfilade as ef


def test_the_weakpoint_of_a_hull_of_64_is_14_08_behind_its_centre():
    assert_allclose(ask(ef.weakpoint, (100, 50), pi / 2), (100, 50 - 14.08))


def test_weakpoints_agree_with_the_plain_rule():
    rng = np.random.default_rng(0)
    target, (heading, length) = rng.normal(0, 500, (99, 2)), rng.uniform(0, 90, (2, 99))
    expected = plain.as_complex(target) - list(map(rect, 0.22 * length, heading))
    assert_allclose(ef.weakpoint(target, heading, length=length), plain.as_points(expected))


@pytest.mark.parametrize(("degrees", "effective"), [(0, 50), (45, 70.71), (60, 100), (-60, 100)])
def test_a_plate_of_50_thickens_with_the_angle(degrees, effective):
    impact = ask(ef.armor_impact, 50, radians(degrees))
    assert (round(impact.effective, 2), impact.ricochet) == (effective, False)


@pytest.mark.parametrize(("angle", "slope"), [(60, 0), (0, 60), (45, 45), (120, 0)])
def test_a_shell_ricochets_above_60_degrees_and_not_at_it(angle, slope):
    limits = [radians(60), radians(60) - 1e-12]
    impact = ef.armor_impact(50, radians(angle), slope=radians(slope), ricochet_angle=limits)
    assert impact.ricochet.tolist() == [False, True]


def test_impacts_agree_with_the_plain_rule():
    thickness, angle, slope = (
        np.random.default_rng(0).uniform([9, -1.5, 0], [99, 1.5, 1], (300, 3)).T
    )
    true_angle = np.array([acos(cos(a) * cos(s)) for a, s in zip(angle, slope, strict=True)])
    impact = ef.armor_impact(thickness, angle, slope=slope)
    assert_allclose(impact.effective, thickness / np.cos(true_angle))
    assert_array_equal(impact.ricochet, true_angle > pi / 3)


def test_an_angled_hull_thickens_its_front_and_turns_shells_off_its_side():
    heading = ask(ef.hull_angle, (0, 0), 0, (500, 0))
    assert heading == pytest.approx(radians(24))
    impact = ef.armor_impact(100, [heading, pi / 2 - heading])
    assert (impact.effective[0].round(1), *impact.ricochet) == (109.5, False, True)
    assert ef.armor_impact(100, heading, slope=radians(57)).ricochet


def test_hull_angles_agree_with_the_plain_rule():
    rng = np.random.default_rng(0)
    (position, threat), heading = rng.normal(0, 500, (2, 300, 2)), rng.uniform(-9, 9, 300)
    expected = map(plain.hull_angle, plain.as_complex(position), heading, plain.as_complex(threat))
    assert_allclose(ef.hull_angle(position, heading, threat), list(expected), atol=1e-12)


def test_a_threat_with_no_bearing_leaves_the_hull_and_an_absent_one_gives_nan():
    assert_array_equal(ef.hull_angle((3, 4), 0.5, [(3, 4), (nan, 4)]), [0.5, nan])


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: ef.armor_impact(50, 45),
        lambda: ef.armor_impact(50, 0, slope=30),
        lambda: ef.armor_impact(50, 0, ricochet_angle=60),
        lambda: ef.hull_angle((0, 0), 0, (1, 1), offset=24),
    ],
)
def test_degrees_are_refused(mistake):
    with pytest.raises(ValueError, match="radians"):
        mistake()
