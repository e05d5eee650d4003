from cmath import phase, rect
from math import dist, inf, nan, pi

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from tests.tactics import plain_tactics as plain

import enfilade as ef

ENEMY, ANVIL = (0, 0), (-600, 0)
EIGHT = np.zeros((8, 2))


def test_the_crescent_lies_on_the_hammers_side():
    slots = ef.flank_crescent(ENEMY, ANVIL, [(-700, 100), (-700, -100), (-700, 0)], 2).round(2)
    assert slots[0].tolist() == [[141.64, 736.5], [-141.64, 736.5]]
    assert slots[1].tolist() == slots[2].tolist() == [[141.64, -736.5], [-141.64, -736.5]]


@pytest.mark.parametrize("count", [1, 3, 4])
def test_crescents_agree_with_the_plain_rule(count):
    points = np.random.default_rng(count).normal(0, 900, (3, 50, 2))
    expected = []
    for enemy, anvil, hammer in plain.as_complex(points).T:
        side = 1 if phase((hammer - enemy) / (anvil - enemy)) >= 0 else -1
        turns = [pi / 2 + ((count - 1) / 2 - i) * 0.38 for i in range(count)]
        expected.append([enemy + rect(750, phase(anvil - enemy) + side * turn) for turn in turns])
    assert_allclose(ef.flank_crescent(*points, count), plain.as_points(expected), atol=1e-9)


def test_at_the_edge_slots_are_pulled_inside_and_kept_apart():
    points = np.random.default_rng(0).uniform(0, 500, (3, 200, 2))
    slots = ef.flank_crescent(*points, 4, bounds=(0, 0, 500, 500))
    assert (slots.min(), slots.max()) == (0, 500)
    assert min(pdist(crescent).min() for crescent in slots) >= 80


def test_coincident_sections_have_a_crescent_and_absent_ones_none():
    assert_allclose(ef.flank_crescent(ENEMY, ENEMY, ENEMY, 1), [(0, 750)], atol=1e-9)
    assert np.isnan(ef.flank_crescent(ENEMY, ANVIL, (nan, 0), 2, bounds=(0, 0, 9, 9))).all()


@pytest.mark.parametrize(
    ("enemies", "pinned"),
    [([(649.9, 0)], True), ([(650, 0)], False), ([(0, 0)], True), ([(nan, 0)], False), ([], False)],
)
def test_an_enemy_pins_when_nearer_than_650(enemies, pinned):
    assert ef.is_pinned(ef.World(), (0, 0), enemies) == pinned


def test_a_hull_in_between_lifts_the_pin():
    hulls = ef.Hulls([(0, 0), (200, 0), (400, 0), (0, 400)], 0)
    pinned = ef.is_pinned(ef.World(), [(0, 0), (0, 400)], [(400, 0)], hulls=hulls)
    assert pinned.tolist() == [False, True]


def test_pinning_agrees_with_the_plain_rule():
    rng = np.random.default_rng(0)
    ground = plain.Ground(rng, 12)
    tanks, enemies = rng.uniform(0, 1500, (150, 2)), rng.uniform(0, 1500, (4, 2))
    engaged = rng.random(150) < 0.8
    exposed = [
        any(
            abs(tank - enemy) < 650 and ground.sees(tank, enemy)
            for enemy in plain.as_complex(enemies)
        )
        for tank in plain.as_complex(tanks)
    ]
    assert_array_equal(
        ef.is_pinned(ground.world, tanks, enemies, engaged=engaged), engaged & exposed
    )
    assert 30 < sum(exposed) < 130


@pytest.mark.parametrize("far", [500, 1e20])
def test_eight_tanks_put_at_most_three_on_each_of_three_targets(far):
    assert ef.assign_targets(EIGHT, [(far, 0), (300, 0), (400, 0)]).guns.tolist() == [2, 3, 3]


def test_with_one_target_all_eight_take_it():
    assert ef.assign_targets(EIGHT, [(nan, nan), (300, 0)]).target.tolist() == [1] * 8


def test_a_tank_that_is_absent_or_sees_nothing_has_no_target():
    choice = ef.assign_targets([(0, 0), (nan, 0), (0, 0)], [(0, 0)], [[False], [True], [True]])
    assert (choice.target.tolist(), choice.found.tolist()) == ([-1, -1, 0], [False, False, True])
    assert ef.assign_targets(EIGHT, []).target.tolist() == [-1] * 8
    assert ef.assign_targets([], [(0, 0)]).guns.tolist() == [0]


@pytest.mark.parametrize("penalty", [0, 300, inf])
def test_choices_agree_with_the_plain_rule(penalty):
    rng = np.random.default_rng(0)
    tanks, targets = rng.uniform(0, 900, (60, 12, 2)), rng.uniform(0, 900, (60, 3, 2))
    visible, priority = rng.random((60, 12, 3)) < 0.7, rng.uniform(0, 300, 3)
    choice = ef.assign_targets(tanks, targets, visible, priority=priority, overkill_penalty=penalty)
    for fight in range(60):
        chosen = []
        for tank, sees in zip(tanks[fight], visible[fight], strict=True):
            scores = {
                j: priority[j]
                - dist(tank, targets[fight, j])
                - min(penalty, 1e6) * max(chosen.count(j) - 2, 0)
                for j in np.flatnonzero(sees)
            }
            chosen.append(max(scores, key=scores.get, default=-1))
        assert choice.target[fight].tolist() == chosen
        assert choice.guns[fight].tolist() == [chosen.count(j) for j in range(3)]


@pytest.mark.parametrize("worthless", [nan, -inf])
def test_a_priority_can_rule_a_target_out(worthless):
    choice = ef.assign_targets(EIGHT, [(0, 0), (900, 0)], priority=[worthless, 0])
    assert choice.guns.tolist() == [0, 8]
    assert not ef.assign_targets(EIGHT, [(0, 0)], priority=worthless).found.any()
