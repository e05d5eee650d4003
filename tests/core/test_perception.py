from math import inf, nan, pi, radians, tau

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tests.core.made_worlds import directions, field
from tests.core.queries import ask

import enfilade as ef

OPEN = ef.World()


def cone_in_space(origin, heading, target, **settings):
    """The flat test, put to the round cone in a tilted plane."""
    plane = np.array([(0, 0, -1), (0.6, 0.8, 0)])
    settings = {"fov": radians(120), "max_range": 1300, **settings}
    return ef.in_cone_3d(
        origin @ plane, 7 * directions(heading) @ plane, target @ plane, **settings
    )


def cone_of_turret(origin, heading, target, **settings):
    origin, heading, target = map(np.asarray, (origin, heading, target))
    found = ef.detect(
        OPEN, origin[..., None, :], heading[..., None], target[..., None, :], **settings
    )
    return found.seen[..., 0, 0]


each_cone = pytest.mark.parametrize("cone", [ef.in_cone, cone_in_space, cone_of_turret])


@each_cone
@pytest.mark.parametrize(
    ("target", "fov", "inside"),
    [
        ((0, 0), 0, True),
        ((5, 0), 0, True),
        ((-5, 0), 0, False),
        ((5, 1e-9), 0, False),
        ((1300, 0), 120, True),
        ((1300.001, 0), 120, False),
        ((1, 1), 90, True),
        ((1, -1), 90, True),
        ((1, 1.000001), 90, False),
        ((0, 1), 180, True),
        ((-1, 2), 270, True),
        ((-2, 1), 270, False),
        ((-1, 0), 359.999, False),
        ((-1, 0), 360, True),
        ((nan, 0), 360, False),
    ],
)
def test_a_cone_is_closed_at_any_width(cone, target, fov, inside):
    assert ask(cone, (0, 0), 0, target, fov=radians(fov)) == inside


@each_cone
@pytest.mark.parametrize(("degrees", "inside"), [(60, True), (-60, True), (60.001, False)])
def test_a_turret_sees_sixty_degrees_either_side(cone, degrees, inside):
    assert ask(cone, (0, 0), 0, 900 * directions(radians(degrees))) == inside


@each_cone
@pytest.mark.parametrize("fov", [tau, np.float32(tau), 6.2832])
def test_a_full_turn_as_people_write_it_sees_dead_astern(cone, fov):
    heading = np.linspace(-7, 7, 99)
    assert cone(np.zeros((99, 2)), heading, -directions(heading), fov=fov).all()


@each_cone
@pytest.mark.parametrize("fov", [1e-9, 1e-3, 1, pi, 5, tau - 1e-3])
def test_a_cone_parts_targets_a_hair_either_side_of_its_edge(cone, fov):
    rng = np.random.default_rng(0)
    heading, (side, hair) = rng.uniform(-7, 7, 500), rng.choice([-1, 1], (2, 500))
    target = directions(heading + side * (fov / 2 + hair * 1e-13))
    target *= rng.choice([1e-50, 1, 1e8], (500, 1))
    assert_array_equal(cone(0 * target, heading, target, fov=fov, max_range=inf), hair < 0)


@pytest.mark.parametrize("length", [1e-300, 1, 1e30])
def test_a_target_on_the_axis_of_a_narrow_cone_is_inside(length):
    assert ask(ef.in_cone_3d, (0, 0, 0), (length,) * 3, (1, 1, 1), fov=1e-6)


def test_round_cones_agree_with_the_angle_between_vectors():
    rng = np.random.default_rng(0)
    origin, axis, offset = rng.normal(size=(3, 3000, 3))
    fov, reach = rng.uniform(0, tau, 3000), rng.uniform(0, 4, 3000)
    distance = np.linalg.norm(offset, axis=1)
    angle = np.arccos((axis * offset).sum(1) / np.linalg.norm(axis, axis=1) / distance)
    inside = ef.in_cone_3d(origin, axis, origin + offset, fov=fov, max_range=reach)
    assert_array_equal(inside, (angle <= fov / 2) & (distance <= reach))


WALL = ef.World(ef.walls((100, -50), (100, 50)))
TRAPS = ef.World(ef.circles((100, 0), 20, blocks=ef.Blocks.MOVEMENT))
TANKS = ef.Hulls([(0, 0), (100, 0), (200, 0)], 0)
SENSES = {
    "behind, in earshot": (OPEN, (-250, 0), {}, "heard"),
    "behind, out of earshot": (OPEN, (-250.001, 0), {}, ""),
    "at the apex": (OPEN, (0, 0), {}, "seen heard"),
    "through a wall": (WALL, (200, 0), {}, "heard"),
    "through a soundproof wall": (WALL, (200, 0), {"walls_stop_sound": True}, ""),
    "over a tank trap": (TRAPS, (200, 0), {"walls_stop_sound": True}, "seen heard"),
    "the next tank": (OPEN, (100, 0), {"hulls": TANKS}, "seen heard"),
    "behind a tank": (OPEN, (200, 0), {"hulls": TANKS, "walls_stop_sound": True}, "heard"),
    "along the hull": (OPEN, (-500, 0), {"hull_headings": pi}, "seen"),
    "beyond the hull's range": (OPEN, (-501, 0), {"hull_headings": pi}, ""),
    "beside the hull's cone": (OPEN, (-300, 301), {"hull_headings": pi}, ""),
    "in range of the pivot": (OPEN, (1310, 0), {"pivots": (10, 0)}, "seen"),
    "in earshot of the pivot only": (OPEN, (-260, 0), {"pivots": (-10, 0)}, ""),
    "round a wall from the pivot": (WALL, (400, 200), {"pivots": (0, 5)}, "seen"),
    "absent": (OPEN, (nan, nan), {"hull_headings": 0, "hearing_range": inf}, ""),
}


@pytest.mark.parametrize(("world", "target", "settings", "senses"), SENSES.values(), ids=SENSES)
@pytest.mark.parametrize("copies", [(), (5,)])
def test_a_target_is_detected_if_seen_or_heard(world, target, settings, senses, copies):
    observers, targets = np.zeros((*copies, 2)), np.full((*copies, 2), target)
    found = ef.detect(world, observers, 0, targets, **settings)
    assert found.seen.shape == copies * 2
    assert (found.seen == ("seen" in senses)).all()
    assert (found.heard == ("heard" in senses)).all()
    assert (found.detected == bool(senses)).all()


def test_an_absent_observer_sees_nothing_from_its_pivot():
    observers = np.array([(0.0, 0.0)] + [(nan, nan)] * 40)
    for pivots in [(0, 0), observers[0]]:
        found = ef.detect(OPEN, observers, 0, (50, 0), pivots=pivots)
        assert found.detected.tolist() == [True] + [False] * 40


@pytest.mark.parametrize(("n", "m"), [(0, 3), (3, 0), (1, 1), (7, 7), (40, 3), (2, 1100)])
def test_detection_is_cones_and_sight_lines_for_every_pair_in_every_fight(n, m):
    rng = np.random.default_rng(n)
    world = ef.World(field(rng, count=45))
    observers, targets = rng.uniform(0, 1000, (3, n, 2)), rng.uniform(0, 1000, (3, m, 2))
    pivots = observers + rng.normal(0, 9, observers.shape)
    headings, hull_headings, fov, hull_fov = rng.uniform(0, tau, (4, 3, n))
    max_range, hull_range, hearing_range = rng.uniform(100, 900, (3, 3, n))
    tanks = rng.uniform(0, 1000, (3, 5, 2))
    found = ef.detect(
        *(world, observers, headings, targets),
        **{"fov": fov, "max_range": max_range, "pivots": pivots, "hull_fov": hull_fov},
        **{"hull_headings": hull_headings, "hull_range": hull_range},
        **{"hearing_range": hearing_range, "hulls": ef.Hulls(tanks, 1)},
    )

    def sees(at, eyes, facing, width, reach):
        offset = (targets[at[0]] - eyes[at]) @ (1, 1j) / np.exp(1j * facing[at])
        clear = world.line_of_sight(eyes[at], targets[at[0]], hulls=ef.Hulls(tanks[at[0]], 1))
        return clear & (abs(np.angle(offset)) <= width[at] / 2) & (abs(offset) <= reach[at])

    assert found.seen.shape == (3, n, m)
    for at in np.ndindex(3, n):
        by_turret = sees(at, pivots, headings, fov, max_range)
        by_hull = sees(at, observers, hull_headings, hull_fov, hull_range)
        distance = np.linalg.norm(targets[at[0]] - observers[at], axis=1)
        assert_array_equal(found.seen[at], by_turret | by_hull)
        assert_array_equal(found.heard[at], distance <= hearing_range[at])
    assert_array_equal(found.detected, found.seen | found.heard)
