from math import nan

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from tests.core.queries import ask

import enfilade as ef

each_dimension = pytest.mark.parametrize("dimensions", [2, 3])
CROSSING = (0, 0), (1000, 0), (0, 150)


@pytest.mark.parametrize(("lead", "ahead"), [(0, 0), (0.65, 195), (1, 300)])
def test_a_better_gunner_leads_by_more(lead, ahead):
    assert_allclose(ask(ef.lead_point, *CROSSING, lead=lead), (1000, ahead))


def test_the_true_meeting_is_later_than_the_estimate():
    shot = ask(ef.intercept, *CROSSING)
    assert (shot.time.round(5), *shot.point.round(3)) == (2.09657, 1000, 314.485)
    assert_allclose(ask(ef.lead_point, *CROSSING, exact=True), shot.point)


def test_an_exact_lead_falls_back_on_the_estimate():
    assert_allclose(ask(ef.lead_point, (0, 0), (1000, 0), (600, 0), exact=True), (2200, 0))


@each_dimension
@pytest.mark.parametrize(
    ("distance", "velocity", "speed", "time"),
    [
        (6, (-3, 4), 5, 1),
        (6, (0, 5), 5, nan),
        (6, (3, 4), 5, nan),
        (1, (0, 1 - 2**-30), 1, 23170.475),
        (12, (-5, 0), 1, 2),
        (12, (5, 0), 1, nan),
        (12, (0, 5), 1, nan),
        (16, (-4, 3), 3, 4),
        (16, (0, 0), 4, 4),
        (16, (0, 0), 0, nan),
        (16, (-4, 0), 0, 4),
        (0, (9, 9), 1, 0),
        (0, (0, 0), 0, 0),
        (0, (nan, 0), 1, nan),
    ],
)
def test_an_intercept_is_the_earliest_true_root(dimensions, distance, velocity, speed, time):
    plane = np.eye(dimensions)[-2:]
    target, velocity = (distance, 0) @ plane, velocity @ plane
    shot = ask(ef.intercept, 0 * target, target, velocity, shell_speed=speed)
    assert shot.found == (not np.isnan(time))
    assert_allclose(shot.time, time)
    assert_allclose(shot.point, target + time * velocity)
    assert_allclose(np.linalg.norm(shot.direction), 1 + 0 * time)


def earliest_root(offset, velocity, speed):
    with mpmath.workprec(300):
        a = mpmath.fdot(velocity, velocity) - mpmath.mpf(speed) ** 2
        b, c = mpmath.fdot(offset, velocity), mpmath.fdot(offset, offset)
        if b * b < a * c:
            return nan
        roots = [(-b + sign * mpmath.sqrt(b * b - a * c)) / a for sign in (-1, 1)]
        return float(min((root for root in roots if root >= 0), default=nan))


@each_dimension
@settings(max_examples=200)
@given(
    seed=st.integers(0, 2**32),
    distance=st.sampled_from([1e-20, 1, 1e3, 1e20]),
    speed=st.sampled_from([1e-20, 1, 500, 1e9]),
    ratio=st.sampled_from([0, 1e-9, 0.3, 0.9, 1 - 1e-6, 1 + 1e-6, 1.1, 3, 1e3]),
    head_on=st.booleans(),
)
def test_intercepts_agree_with_mpmath(dimensions, seed, distance, speed, ratio, head_on):
    offset, course = np.random.default_rng(seed).normal(size=(2, dimensions))
    course = course / (1 + ratio) - offset if head_on else course
    offset, velocity = offset * distance, course / np.linalg.norm(course) * ratio * speed
    time = earliest_root(offset, velocity, speed)
    shot = ef.intercept(-offset, 0 * offset, velocity, shell_speed=speed)
    # The problem itself is ill-conditioned when the speeds nearly match or are far apart.
    tolerance = 1e-13 * max(1 / abs(1 - ratio), ratio)
    assert_allclose(shot.time, time, tolerance)
    assert_allclose(shot.point, velocity * time, tolerance)
    assert_allclose(shot.direction, (offset / time + velocity) / speed, 0, tolerance)
