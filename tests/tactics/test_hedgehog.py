from cmath import phase, rect
from math import nan, pi, radians

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.queries import ask
from tests.tactics import plain_tactics as plain

import enfilade as ef

HERE = (0, 0)
WALL = ef.World(ef.walls((-200, -3000), (-200, 3000)))


def drive(start, end, heading):
    assert abs(((end - start) / rect(1, heading)).imag) < 1e-6, "a tank cannot slide sideways"
    return [shapely.GeometryCollection([plain.box(at, heading) for at in (start, end)]).convex_hull]


def pivot(at, start, end):
    return [plain.box(at, start + t) for t in np.linspace(0, plain.turn_between(start, end), 40)]


def swept(position, heading, via, end, end_heading):
    """All the ground that the hull covers on its way to a stance."""
    shapes = drive(position, via, heading)
    if end != via:
        approach = phase(via - end)
        shapes += pivot(via, heading, approach) + drive(via, end, approach)
        heading = approach
    return shapely.GeometryCollection(shapes + pivot(end, heading, end_heading))


@pytest.mark.parametrize("start", [0, -167.5])
@pytest.mark.parametrize("heading", [0, 0.01])
@pytest.mark.parametrize("bearing", range(-180, 180, 15))
def test_it_ends_angled_and_within_8_of_the_wall_without_touching(start, heading, bearing):
    attacker = -160 + rect(600, radians(bearing))
    stance = ef.hedgehog(WALL, (start, 0), heading, plain.as_points([attacker]))
    via, end = plain.as_complex([stance.via, stance.position])
    assert stance.found
    assert stance.angled
    assert abs(plain.turn_between(phase(attacker - end), stance.heading)) == pytest.approx(
        radians(24)
    )
    assert 0 < plain.box(end, stance.heading).bounds[0] + 200 <= 8
    assert swept(start, heading, via, end, stance.heading).bounds[0] > -200


def test_among_any_obstacles_it_does_what_it_reports():
    rng = np.random.default_rng(0)
    ground = plain.Ground(rng, 15)
    position, heading = rng.uniform(0, 1500, (250, 2)), rng.uniform(-pi, pi, 250)
    threats = position[:, None] + rng.uniform(-700, 700, (250, 3, 2))
    stance = ef.hedgehog(ground.world, position, heading, threats)
    backed = []
    for i, at in enumerate(plain.as_complex(position)):
        via, end = plain.as_complex([stance.via[i], stance.position[i]])
        if ground.clearance(plain.box(at, heading[i])) <= 0:
            assert (end, stance.found[i], stance.angled[i]) == (at, False, False)
            continue
        assert ground.clearance(swept(at, heading[i], via, end, stance.heading[i])) > 0
        if ground.clearance(*drive(at, at - rect(300, heading[i]), heading[i])) > 0:
            assert (end, stance.found[i]) == (at, False)
        else:
            backed.append(stance.found[i] and stance.angled[i])
            assert stance.found[i] == (ground.clearance(plain.box(end, stance.heading[i])) <= 8)
        nearest = min(plain.as_complex(threats[i]), key=lambda threat, at=at: abs(threat - at))
        off = abs(plain.turn_between(phase(nearest - end), stance.heading[i]))
        assert (
            off == pytest.approx(radians(24))
            if stance.angled[i]
            else stance.heading[i] == heading[i]
        )
    assert len(backed) > 50
    assert backed.count(False) <= 1  # One starts wedged between a tree and a trap.


def test_with_nothing_within_reach_it_angles_where_it_stands():
    stance = ask(ef.hedgehog, WALL, HERE, -0.1, [(nan, nan), (0, 900), (500, 0)], reach=160)
    assert (stance.found, stance.angled) == (False, True)
    assert_allclose([*stance.position, stance.heading], [0, 0, radians(-24)])


def test_the_edge_of_the_map_is_something_to_back_up_to():
    stance = ef.hedgehog(ef.World(bounds=(-200, -900, 900, 900)), HERE, 0, [(500, 0)])
    assert stance.found
    assert 0 < plain.box(plain.as_complex(stance.position), stance.heading).bounds[0] + 200 <= 8


def test_in_a_blind_alley_it_backs_up_without_pivoting():
    alley = ef.walls([(-200, 22), (-200, -22), (-200, -22)], [(200, 22), (200, -22), (-200, 22)])
    stance = ef.hedgehog(ef.World(alley), HERE, 0, [(500, 0)])
    assert (stance.found, stance.angled, stance.heading) == (True, False, 0)
    assert -168 < stance.position[0] <= -160


SWAMP = ef.World(ef.polygon([(-900, -900), (900, -900), (0, 900)]))


@pytest.mark.parametrize(
    ("world", "threats"),
    [(WALL, []), (WALL, [(nan, 0)]), (WALL, [HERE]), (SWAMP, [(500, 0)])],
)
def test_with_no_attacker_or_no_footing_it_stays(world, threats):
    stance = ef.hedgehog(world, HERE, 0.5, threats)
    assert (stance.found, stance.angled, stance.heading) == (False, False, 0.5)
    assert_array_equal(stance.position, HERE)


def test_it_angles_the_other_way_if_a_post_by_its_bow_is_in_the_way():
    stance = ef.hedgehog(ef.World(ef.circles((20, 26), 3)), HERE, 0, [(500, 0)])
    assert stance.angled
    assert stance.heading == pytest.approx(radians(-24))


def test_an_offset_is_checked_as_hull_angle_checks_it():
    with pytest.raises(ValueError, match="offset must be from 0 to π/2"):
        ef.hedgehog(WALL, HERE, 0, [(500, 0)], offset=2)
