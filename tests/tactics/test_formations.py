from math import dist, nan

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tests.tactics import plain_tactics as plain

import enfilade as ef

FIRST_FOUR = {
    "wedge": [0, -80 + 90j, -80 - 90j, -160],
    "line": [0, 100j, -100j, 200j],
    "column": [0, -90, -180, -270],
}
NEXT_SLOT = {
    "wedge": lambda slots: slots[-3] - 160,
    "line": lambda slots: -slots[-1] + 100j * (len(slots) % 2),
    "column": lambda slots: slots[-1] - 90,
}
SLOTS = [(0, 0), (-90, 0)]


@pytest.mark.parametrize("formation", FIRST_FOUR)
def test_the_first_four_slots_are_as_tabled(formation):
    slots = ef.formation_slots((0, 0), 0, 4, formation=formation)
    assert_array_equal(plain.as_complex(slots), FIRST_FOUR[formation])


@pytest.mark.parametrize("formation", FIRST_FOUR)
@pytest.mark.parametrize("count", [1, 2, 5, 14])
def test_the_pattern_continues_and_turns_with_the_leader(formation, count):
    rng = np.random.default_rng(count)
    leader, heading = rng.normal(0, 500, (20, 2)), rng.uniform(-9, 9, 20)
    offsets = FIRST_FOUR[formation][:count]
    while len(offsets) < count:
        offsets.append(NEXT_SLOT[formation](offsets))
    expected = plain.as_complex(leader)[:, None] + np.outer(np.exp(1j * heading), offsets)
    slots = ef.formation_slots(leader, heading, count, formation=formation)
    assert_allclose(slots, plain.as_points(expected), atol=1e-9)


def test_spacing_and_depth_can_be_changed():
    column = ef.formation_slots((0, 0), 0, 3, formation="column", spacing=95)
    assert column.tolist() == [[0, 0], [-95, 0], [-190, 0]]
    assert ef.formation_slots((0, 0), 0, 2, spacing=5, wedge_depth=7)[1].tolist() == [-7, 5]


@pytest.mark.parametrize("name", ["vee", "", None, ["line"]])
def test_a_bad_formation_name_lists_the_good_ones(name):
    with pytest.raises(ValueError, match="'wedge', 'line', 'column'"):
        ef.formation_slots((0, 0), 0, 4, formation=name)


@pytest.mark.parametrize("count", [0, -1, 2.5, nan, 10**7, [2, 3]])
def test_a_bad_count_is_refused(count):
    with pytest.raises(ValueError, match=r"^count must be"):
        ef.formation_slots((0, 0), 0, count)


def test_the_leader_waits_from_beyond_240_until_within_80():
    speeds, waiting = [], False
    for lag in (100, 240, 240.01, 200, 80.01, 80, 200):
        leash = ef.leash_speed([(0, 0), (-90, lag)], SLOTS, 120, waiting=waiting)
        speeds.append(leash.speed)
        waiting = leash.waiting
    assert speeds == [120, 120, 35, 35, 35, 120, 120]


@pytest.mark.parametrize("exempt", [[False, True], [True, False], True])
def test_an_exempt_tank_neither_waits_nor_is_waited_for(exempt):
    leash = ef.leash_speed([(0, 0), (-900, 0)], SLOTS, 120, waiting=True, exempt=exempt)
    assert (leash.speed, leash.waiting) == (120, False)


def test_leashes_agree_with_the_plain_rule():
    rng = np.random.default_rng(0)
    slots = rng.normal(0, 500, (400, 4, 2))
    positions = slots + rng.normal(size=slots.shape) * rng.choice([30, 150], (400, 1, 1))
    positions[:, 1:][rng.random((400, 3)) < 0.2] = nan
    speed, waiting, exempt = (
        rng.uniform(0, 150, 400),
        rng.random(400) < 0.5,
        rng.random((400, 4)) < 0.2,
    )
    leash = ef.leash_speed(positions, slots, speed, waiting=waiting, exempt=exempt)
    for i in range(400):
        lags = [dist(positions[i, j], slots[i, j]) for j in (1, 2, 3) if not exempt[i, j]]
        waits = not exempt[i, 0] and any(lag > (80 if waiting[i] else 240) for lag in lags)
        assert (leash.waiting[i], leash.speed[i]) == (
            waits,
            min(speed[i], 35) if waits else speed[i],
        )


def test_a_squad_of_nobody_has_no_speed():
    assert np.isnan(ef.leash_speed([], [], 120).speed)


def test_a_leash_that_would_flicker_is_refused():
    with pytest.raises(ValueError, match="formed_distance must not be more"):
        ef.leash_speed(SLOTS, SLOTS, 120, stray_distance=50)
