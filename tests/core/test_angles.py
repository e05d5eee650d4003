from math import inf, nan, pi, radians, remainder, tau

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.core.made_worlds import directions
from tests.core.queries import ask

import enfilade as ef

angles = st.floats(-1e9, 1e9) | st.floats(-7, 7) | st.integers(-99, 99).map(lambda n: n * pi)


def worst_ulps(values, function, *arguments):
    with mpmath.workprec(120):
        truths = map(function, *arguments)
        return max(
            abs(value - truth) / np.spacing(abs(float(truth)))
            for value, truth in zip(values.tolist(), truths, strict=True)
        )


def test_sine_and_cosine_are_within_two_ulp():
    rng = np.random.default_rng(0)
    scales = rng.choice([1e-200, 1e-8, 1, 7, 1e3, 1e9], 1500)
    quarters = np.r_[-40:40, rng.integers(-6e8, 6e8, 200)] * pi / 2
    angle = np.r_[rng.uniform(-1, 1, 1500) * scales, quarters, quarters + pi / 4]
    # The only place where they can be read unscaled is a hull's axis.
    cosine, sine = ef.Hulls((0, 0), angle)._packed[:, 2:4].T
    assert worst_ulps(cosine, mpmath.cos, angle) <= 2
    assert worst_ulps(sine, mpmath.sin, angle) <= 2


def test_a_bearing_is_within_three_ulp():
    rng = np.random.default_rng(0)
    seams = np.arange(-7, 8) * pi / 8 + rng.normal(0, 1e-9, (20, 1))
    target = directions(np.r_[rng.uniform(-pi, pi, 1500), seams.ravel()])
    target *= rng.choice([1e-300, 1e-20, 1, 1e29], (len(target), 1))
    target[:200, 1] *= 1e-7
    assert worst_ulps(ef.bearing((0, 0), target), mpmath.atan2, *target.T[::-1]) <= 3


@pytest.mark.parametrize(
    ("target", "eighths"),
    [
        *[((1, 0), 0), ((1, 1), 1), ((0, 1), 2), ((-1, 1), 3), ((-1, 0), 4), ((0, -1), -2)],
        *[((0, 0), 0), ((-0.0, -0.0), 0), ((-1, -0.0), 4), ((-1, -1e-300), 4), ((0, 5e-324), 2)],
    ],
)
def test_compass_bearings_are_exact_and_astern_is_positive(target, eighths):
    assert ask(ef.bearing, (0, 0), target) == eighths * pi / 4


@given(angles)
def test_wrapping_is_the_exact_remainder_with_half_a_turn_positive(angle):
    rest = remainder(angle, tau)
    assert ask(ef.wrap_angle, angle) == (pi if rest == -pi else rest)


@pytest.mark.parametrize(
    ("heading", "goal", "max_turn", "expected"),
    [
        (170, -170, 5, 175),
        (170, -170, 15, -175),
        (-170, 170, 15, 175),
        (170, -170, 21, -170),
        (0, 180, 10, 10),
        (0, -180, 10, 10),
        (180, 0, 10, -170),
        (30, 90, 0, 30),
        (750, -450, inf, -90),
    ],
)
def test_a_turn_takes_the_short_way(heading, goal, max_turn, expected):
    turned = ask(ef.turn_toward, *map(radians, (heading, goal, max_turn)))
    assert turned == pytest.approx(radians(expected), abs=1e-14)


@given(angles, angles, st.floats(0, 4))
def test_a_turn_spends_its_allowance_on_closing_the_gap(heading, goal, max_turn):
    def apart(a, b):
        return abs(remainder(remainder(a, tau) - remainder(b, tau), tau))

    turned = ask(ef.turn_toward, heading, goal, max_turn)
    assert -pi < turned <= pi
    assert apart(heading, turned) <= max_turn + 1e-14
    assert apart(turned, goal) == pytest.approx(max(apart(heading, goal) - max_turn, 0), abs=1e-14)
    if max_turn > apart(heading, goal) + 1e-14:
        assert turned == ef.wrap_angle(goal)


@pytest.mark.parametrize("max_turn", [0, 0.1, inf])
@pytest.mark.parametrize(("heading", "goal"), [(nan, 1), (1, nan)])
def test_a_turn_from_or_to_no_heading_is_nan(heading, goal, max_turn):
    assert np.isnan(ask(ef.turn_toward, heading, goal, max_turn))
