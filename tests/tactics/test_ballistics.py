from math import nan, sqrt

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.queries import ask

import enfilade as ef

STILL = ORIGIN = (0, 0)
LOB = {"shell_speed": 10, "gravity": (0, -10)}


def exact_meetings(offset, velocity, acceleration, speed):
    """The positive real roots of |offset + velocity t + acceleration t² / 2|² = (speed t)²."""
    with mpmath.workdps(40):
        axes = [
            list(map(mpmath.mpf, axis))
            for axis in zip(acceleration / 2, velocity, offset, strict=True)
        ]
        quartic = sum(np.convolve(axis, axis) for axis in axes)
        quartic[2] -= mpmath.mpf(speed) ** 2
        companion = mpmath.matrix([list(-quartic[1:] / quartic[0]), *np.eye(3, 4).tolist()])
        roots = mpmath.eig(companion, right=False)
        return sorted(float(t.real) for t in roots if t.real > 0 and abs(t.imag) < 1e-20 * abs(t))


def test_the_low_arc_is_flat_and_the_high_one_takes_root_five_seconds():
    low = ask(ef.intercept, ORIGIN, (10, -5), STILL, **LOB)
    assert_allclose([low.time, *low.direction, *low.point], [1, 1, 0, 10, -5], atol=1e-14)
    high = ask(ef.intercept, ORIGIN, (10, -5), STILL, **LOB, arc="high")
    assert_allclose([high.time, *high.direction], [sqrt(5), 1 / sqrt(5), 2 / sqrt(5)], rtol=1e-14)


@pytest.mark.parametrize("arc", ["low", "high"])
def test_a_target_at_extreme_range_is_hit_at_45_degrees_and_one_beyond_is_not(arc):
    speed = np.arange(1.0, 200)
    target = np.outer(speed**2 / 8, (1, 0))
    settings = {"shell_speed": speed, "gravity": (0, -8), "arc": arc}
    assert_allclose(ef.intercept(ORIGIN, target, STILL, **settings).direction, sqrt(0.5), rtol=1e-7)
    assert not ef.intercept(ORIGIN, target * (1 + 1e-13), STILL, **settings).found.any()


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("decades", [0, 4])
def test_both_arcs_agree_with_exact_roots(dimensions, decades):
    rng = np.random.default_rng(dimensions + decades)
    scales = 10 ** rng.uniform(-decades, decades, (6, 60, 1))
    shooter, target, velocity, own, thrust, gravity = rng.normal(size=(6, 60, dimensions)) * scales
    speed = np.linalg.norm(velocity - own, axis=1) * rng.choice([0.5, 1, 2, 30], 60)
    meetings = list(map(exact_meetings, target - shooter, velocity - own, thrust - gravity, speed))
    assert 15 < sum(map(bool, meetings)) < 60
    motion = {"shooter_velocity": own, "target_acceleration": thrust, "gravity": gravity}
    for arc, pick in (("low", 0), ("high", -1)):
        shot = ef.intercept(shooter, target, velocity, shell_speed=speed, arc=arc, **motion)
        assert_allclose(shot.time, [times[pick] if times else nan for times in meetings], rtol=1e-7)
        time = shot.time[:, None]
        legs = [
            shooter + 0 * time,
            (own + speed[:, None] * shot.direction) * time,
            gravity * time**2 / 2,
        ]
        miss = np.linalg.norm(sum(legs) - shot.point, axis=1) / np.abs(legs).max(axis=(0, 2))
        assert miss[shot.found].max() < 1e-9


def test_of_four_meetings_the_arcs_are_the_first_and_the_last():
    offset, velocity, thrust = np.array([(12.0, 0), (-10, 0), (2, 0)])
    shot = {"shell_speed": 1, "gravity": -thrust}
    times = [
        ef.intercept(ORIGIN, offset, velocity, arc=arc, **shot).time for arc in ("low", "high")
    ]
    assert len(exact_meetings(offset, velocity, thrust, 1)) == 4
    assert_allclose(times, [(11 - sqrt(73)) / 2, (11 + sqrt(73)) / 2], rtol=1e-14)


@pytest.mark.parametrize("pull", [0, 1e-300, 1e-150, 1e-60, 1e-30])
def test_a_faint_pull_loses_no_root(pull):
    shot = ef.intercept(ORIGIN, (1, 0), (0, 1 - 2**-30), shell_speed=1, gravity=(pull, 0))
    assert shot.time == pytest.approx(23170.475)
    double = ef.intercept(ORIGIN, (16, 0), (-4, 3), shell_speed=3, gravity=(0, -pull))
    assert double.time == pytest.approx(4)


def test_the_shell_inherits_the_shooters_velocity():
    shot = ask(ef.intercept, ORIGIN, (1000, 0), (0, 150), shooter_velocity=(0, 150))
    assert_array_equal([shot.time, *shot.direction, *shot.point], [2, 1, 0, 1000, 300])


@pytest.mark.parametrize("arc", ["low", "high"])
def test_a_target_that_falls_like_the_shell_is_aimed_straight_at(arc):
    shot = ef.intercept(ORIGIN, (6, 8), STILL, target_acceleration=(0, -10), arc=arc, **LOB)
    assert_allclose([shot.time, *shot.direction, *shot.point], [1, 0.6, 0.8, 6, 3])


def test_a_target_at_the_muzzle_is_met_at_once_or_by_firing_straight_up():
    low, high = (ef.intercept(ORIGIN, ORIGIN, STILL, **LOB, arc=arc) for arc in ("low", "high"))
    assert_allclose([low.time, *low.direction, high.time, *high.direction], [0, 1, 0, 2, 0, 1])


def test_a_dropped_bomb_meets_only_what_it_falls_on():
    shot = ef.intercept(
        ORIGIN,
        [(3, -5), (3.001, -5)],
        STILL,
        shell_speed=0,
        shooter_velocity=(3, 0),
        gravity=(0, -10),
    )
    assert_allclose(shot.time, [1, nan])


@pytest.mark.parametrize("name", ["shooter_velocity", "target_acceleration"])
def test_a_nan_in_any_motion_finds_nothing(name):
    shot = ef.intercept(ORIGIN, (10, -5), STILL, **LOB, **{name: (nan, 0)})
    assert not shot.found
    assert np.isnan([shot.time, *shot.point, *shot.direction]).all()


@pytest.mark.parametrize(
    ("message", "settings"),
    [
        ("'low' or 'high'", {"arc": "lob"}),
        ("needs gravity", {"arc": "high"}),
        ("gravity must have shape", {"gravity": 9.8}),
    ],
)
def test_a_mistaken_arc_is_refused_with_the_cause(message, settings):
    with pytest.raises(ValueError, match=message):
        ef.intercept(ORIGIN, (1, 1), STILL, **settings)
