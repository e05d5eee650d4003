from cmath import phase, rect
from math import inf, nan, tau

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.queries import ask
from tests.tactics import plain_tactics as plain

import enfilade as ef

TARGET = (0, 0)
SHED = ef.boxes((200, 0), (20, 60))


def best_score(ground, unit, target, threats, pieces, low, high):
    """Of every spot, with three rings and twelve bearings."""
    best, home = -inf, ground.home(unit, pieces)
    for ring in [np.clip(abs(unit - target), low, high), *np.linspace(low, high, 4)[1:]]:
        for step in range(12):
            spot = target + rect(ring, phase(unit - target) + step * tau / 12)
            point = shapely.Point(spot.real, spot.imag)
            if ground.sees(spot, target) and home.contains(point):
                hidden = sum(not ground.sees(threat, spot) for threat in threats)
                best = max(best, 1000 * hidden - 0.5 * abs(spot - unit))
    return best if best > -inf else nan


@pytest.mark.parametrize(("threat_count", "radius", "low"), [(0, 0, 0), (0, 25, 200), (3, 25, 90)])
def test_the_search_agrees_with_trying_every_spot(threat_count, radius, low):
    rng = np.random.default_rng(radius + threat_count)
    ground = plain.Ground(rng, 20)
    position, target = rng.uniform(300, 1200, (2, 30, 2))
    threats = rng.uniform(0, 1500, (30, threat_count, 2))
    settings = {"radius": radius, "min_range": low, "max_range": 500}
    pattern = {"ring_count": 3, "bearing_count": 12}
    spot = ef.find_firing_position(
        ground.world, position, target, threats=threats, **settings, **pattern
    )
    rows = zip(*map(plain.as_complex, (position, target, threats)), strict=True)
    pieces = ground.pieces(radius)
    expected = [best_score(ground, *row, pieces, low, 500) for row in rows]
    assert_allclose(spot.score, expected, atol=1e-9)
    assert_array_equal(ground.world.line_of_sight(spot.point, target), spot.found)
    assert spot.found.sum() > 15


@pytest.mark.parametrize("offset", [0, 1e8])
def test_rounding_puts_no_spot_out_of_range(offset):
    position, target = np.random.default_rng(0).uniform(0, 900, (2, 2000, 2)) + offset
    spot = ef.find_firing_position(ef.World(), position, target, min_range=300, max_range=400)
    ranges = np.linalg.norm(spot.point - target, axis=1)
    assert ((ranges >= 300) & (ranges <= 400)).all()
    assert_allclose(ranges, np.linalg.norm(position - target, axis=1).clip(300, 400), atol=1e-5)


@pytest.mark.parametrize("position", [(0.1, 333.3), (0, 650), TARGET])
def test_a_unit_with_a_shot_stays_exactly_where_it_is(position):
    spot = ask(ef.find_firing_position, ef.World(SHED), position, TARGET)
    assert (tuple(spot.point), spot.score) == (position, 0)


@pytest.mark.parametrize(
    ("blocks", "moves"), [("SIGHT", True), ("SHOTS", True), ("MOVEMENT", False)]
)
def test_it_must_both_see_and_hit(blocks, moves):
    world = ef.World(ef.boxes((200, 0), (20, 60), blocks=ef.Blocks[blocks]))
    assert (ef.find_firing_position(world, (400, 0), TARGET).point[1] > 0) == moves
    lobbed = ef.find_firing_position(world, (400, 0), TARGET, against=ef.Blocks.SIGHT)
    assert (lobbed.point[1] > 0) == (blocks == "SIGHT")


def test_it_takes_the_side_that_hides_its_hull_from_another_threat():
    # The nearest spots are at (386, ±104). A post hides the first's centre, and a wall the second.
    screens = ef.boxes([(489, 52), (489, -52)], [(4, 4), (4, 60)])
    threats = [(592, 0), TARGET, (nan, nan)]
    for hide_radius, side in [(0, 1), (38, -1)]:
        spot = ef.find_firing_position(
            ef.World([SHED, screens]), (400, 0), TARGET, threats=threats, hide_radius=hide_radius
        )
        assert_allclose(spot.score, 1000 - 400 * np.sin(tau / 48))
        assert np.sign(spot.point[1]) == side


def test_by_path_it_shuns_a_spot_behind_a_fence():
    fence = ef.walls((300, 40), (900, 40), blocks=ef.Blocks.MOVEMENT)
    world = ef.World([SHED, fence])
    assert ef.find_firing_position(world, (400, 0), TARGET).point[1] > 40
    assert ef.find_firing_position(world, (400, 0), TARGET, distance="path").point[1] < 0
    pen = ef.walls([(390, -9), (410, -9), (400, 9)], [(410, -9), (400, 9), (390, -9)])
    assert not ef.find_firing_position(ef.World(pen), (400, 0), TARGET, distance="path").found


@pytest.mark.parametrize(
    ("position", "target"), [((nan, 0), TARGET), ((400, 0), (0, nan)), ((400, 0), (200, 0))]
)
def test_there_is_no_spot_for_the_absent_or_at_a_target_indoors(position, target):
    spot = ask(ef.find_firing_position, ef.World(SHED), position, target)
    assert not spot.found
    assert np.isnan([*spot.point, spot.score]).all()


@pytest.mark.parametrize("scale", [2.0**-12, 2.0**9])
def test_no_length_is_built_in(scale):
    def search(unit):
        rng = np.random.default_rng(2)
        centers, position, target = rng.uniform(0, 1500, (3, 80, 2)) * unit
        world = ef.World(ef.boxes(centers, rng.uniform(9, 120, (80, 2)) * unit, rng.random(80)))
        lengths = {"radius": 20 * unit, "hide_radius": 38 * unit, "max_range": 650 * unit}
        return ef.find_firing_position(
            world, position, target, threats=target[:3], hidden_weight=1000 * unit, **lengths
        )

    assert_array_equal(search(scale).point, search(1).point * scale)
    assert_array_equal(search(scale).score, search(1).score * scale)


@pytest.mark.parametrize(
    "bad",
    [
        {"min_range": 700},
        {"max_range": inf},
        {"ring_count": 65},
        {"bearing_count": 0},
        {"hide_radius": -1},
        {"distance": "far"},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ef.find_firing_position(ef.World(), (1, 1), TARGET, **bad)
