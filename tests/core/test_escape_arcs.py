from math import atan2, dist, nan, pi, radians, remainder, tau

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.made_worlds import directions, field
from tests.core.queries import ask, assert_same_bits

import enfilade as ef

HERE = (0, 0)


def at(*degrees, distance=300):
    return distance * directions(np.radians(degrees))


def posts(*degrees, **flags):
    return ef.World(ef.circles(at(*degrees, distance=100), 3, **flags))


@pytest.mark.parametrize(
    ("threats", "heading", "gap", "crossfire"),
    [
        (at(135, 225), 0, 270, False),
        (at(30), -150, 360, False),
        (at(30, 30, 30), -150, 360, False),
        (at(10, -10), 180, 340, False),
        (at(170, -170), 0, 340, False),
        (at(0, 109.99), -125.005, 250.01, False),
        (at(0, 110.01), -124.995, 249.99, True),
        ([(750, 0), (0, 750.001)], 180, 360, False),
        ([(0, 0), (nan, 5), (0, 5)], -90, 360, False),
        ([(1e-200, 0)], 180, 360, False),
        ([(1, 0), (0, 1), (-1, 0), (0, -1)], -45, 90, True),
        ([(751, 0)], nan, 360, False),
        ([(0, 0)], nan, 360, False),
        (np.empty((0, 2)), nan, 360, False),
    ],
)
def test_the_way_out_bisects_the_widest_gap(threats, heading, gap, crossfire):
    arc = ask(ef.escape_arc, HERE, threats)
    assert_allclose(
        np.degrees([arc.heading, arc.gap, arc.span]), [heading, gap, 360 - gap], 0, 1e-12
    )
    assert (arc.found, arc.crossfire) == (not np.isnan(heading), crossfire)
    way = ask(ef.plan_escape, ef.World(), HERE, threats)
    assert_array_equal(
        [way.found, way.heading, way.gap, way.crossfire, way.trapped],
        [arc.found, arc.heading, arc.gap, crossfire, False],
    )


def test_an_even_ring_has_one_way_out_whatever_its_order():
    arc = ask(ef.escape_arc, HERE, at(0, 120, 240))
    assert np.degrees(arc.heading).round(9) in (60, 180, -60)
    assert_allclose(np.degrees([arc.gap, arc.span]), [120, 240])
    assert arc.crossfire
    for order in [(240, 0, 120), (120, 0, 240)]:
        assert_same_bits(ef.escape_arc(HERE, at(*order)), arc)


def test_threats_either_side_of_east_send_a_unit_to_plus_half_a_turn():
    threats = directions(np.linspace(0, 1.5, 500)[:, None] * (1, -1))
    assert (ef.escape_arc(np.zeros((500, 2)), threats).heading == pi).all()


def test_an_empty_list_is_no_threat():
    assert ef.escape_arc([HERE] * 3, []).gap.tolist() == [tau] * 3


def plain_gaps(position, threats):
    """(width, middle), from the widest."""
    near = [threat - position for threat in threats if 0 < dist(threat, position) <= 750]
    bearings = sorted(atan2(y, x) for x, y in near)
    ends = bearings[1:] + [first + tau for first in bearings[:1]]
    gaps = [(b - a, remainder((a + b) / 2, tau)) for a, b in zip(bearings, ends, strict=True)]
    return sorted(gaps, reverse=True)


def surrounded(rng, units, count):
    position = rng.uniform(0, 1000, (units, 2))
    threats = position[:, None] + rng.uniform(-700, 700, (units, count, 2))
    threats[rng.random((units, count)) < 0.1] = nan
    return position, threats


@pytest.mark.parametrize("count", [*range(41), 63, 64, 65, 300])
def test_escape_arcs_agree_with_a_plain_sort(count):
    position, threats = surrounded(np.random.default_rng(count), 21, count)
    widest = [(*plain_gaps(*unit), (tau, nan))[0] for unit in zip(position, threats, strict=True)]
    gap, heading = np.transpose(widest)
    arc = ef.escape_arc(position, threats)
    assert_allclose([arc.gap, arc.heading, arc.span], [gap, heading, tau - gap], 0, 1e-14)
    assert_array_equal(arc.crossfire, tau - gap > radians(110))


WEST = at(135, 225)
THIN_WALL = ef.World(ef.walls((100, -9), (100, 9)))
PLANS = {
    "plus before minus": (posts(0), WEST, {}, 25, 270),
    "minus last": (posts(0, 25), WEST, {}, -25, 270),
    "the next gap": (posts(0, 25, -25), WEST, {}, 180, 90),
    "a side probe that wraps": (posts(180), at(0), {}, -155, 360),
    "trapped": (posts(0, 25, -25, 180, 155, 205), WEST, {}, nan, nan),
    "side probes outside the gap": (posts(0, 25, -25, 180), at(160, 200), {}, nan, nan),
    "all three demanded": (posts(-25), WEST, {"all_probes": True}, 180, 90),
    "a thin wall": (THIN_WALL, WEST, {}, 25, 270),
    "a short probe": (THIN_WALL, WEST, {"probe_length": 99}, 0, 270),
    "a wide probe": (THIN_WALL, WEST, {"probe_angle": radians(40)}, 40, 270),
    "a wall at the probe's end": (ef.World(ef.walls((200, -9), (200, 9))), WEST, {}, 25, 270),
    "a wall beyond it": (ef.World(ef.walls((201, -9), (201, 9))), WEST, {}, 0, 270),
    "smoke": (posts(0, blocks=ef.Blocks.SIGHT), WEST, {}, 0, 270),
    "a tank trap": (posts(0, blocks=ef.Blocks.MOVEMENT), WEST, {}, 25, 270),
    "no clearance": (posts(-10), WEST, {"radius": 20}, 25, 270),
    "the map's edge": (ef.World(bounds=(-900, -900, 50, 900)), WEST, {}, 180, 90),
    "inside a building": (ef.World(ef.circles(HERE, 5)), WEST, {}, nan, nan),
}


@pytest.mark.parametrize(("world", "threats", "keys", "heading", "gap"), PLANS.values(), ids=PLANS)
def test_a_plan_takes_the_first_clear_probe_in_the_widest_gap(world, threats, keys, heading, gap):
    way = ask(ef.plan_escape, world, HERE, threats, **keys)
    assert_allclose(np.degrees([way.heading, way.gap]), [heading, gap], atol=1e-12)
    assert way.trapped == np.isnan(heading) == (not way.found)


def plain_plan(world, position, threats, all_probes):
    start = position if world.contains(position) else world.nearest_free(position, radius=5)
    for width, middle in plain_gaps(position, threats):
        turns = np.radians([0, 25, -25])
        ends = start + 200 * directions(middle + turns)
        clear = world.line_of_sight(start, ends, against=ef.Blocks.MOVEMENT, radius=5)
        usable = turns[(clear.all() if all_probes else clear) & (abs(turns) < width / 2)]
        if len(usable):
            return remainder(middle + usable[0], tau)
    return nan


@settings(max_examples=30)
@given(st.integers(0, 40), st.booleans())
def test_plans_agree_with_a_plain_search(count, all_probes):
    rng = np.random.default_rng(count)
    world = ef.World(field(rng), bounds=(0, 0, 1000, 1000))
    units = surrounded(rng, 15, count)
    expected = [plain_plan(world, *unit, all_probes) for unit in zip(*units, strict=True)]
    way = ef.plan_escape(world, *units, all_probes=all_probes, radius=5)
    assert_allclose(way.heading, expected, 0, 1e-14)
