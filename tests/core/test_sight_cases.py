from math import atan2, inf, nan, sqrt

import numpy as np
import pytest
from tests.core.queries import ask, cast

import enfilade as ef

SIGHT, SHOTS, MOVEMENT = ef.Blocks.SIGHT, ef.Blocks.SHOTS, ef.Blocks.MOVEMENT
BOX = ef.boxes((3, 1), (2, 2))
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
SOLIDS = {  # Each covers x from −2 to 2 on the axis.
    "box": ef.boxes((0, 0), (4, 4)),
    "circle": ef.circles((0, 0), 2),
    "wall": ef.walls((0, -1), (0, 1), thickness=4),
    "polygon": ef.polygon(2 * SQUARE),
    "clockwise polygon": ef.polygon(2 * SQUARE[::-1]),
}
each_solid = pytest.mark.parametrize("solid", SOLIDS.values(), ids=SOLIDS)


def tiles(*cells, origin=(0, 0)):
    solid = np.zeros((5, 5), bool)
    solid[tuple(np.transpose(cells)[::-1])] = True
    return ef.World.from_grid(solid, origin=origin).obstacles


FRACTIONS = {
    "along the lower face": (BOX, (0, 0), (8, 0), 0.25),
    "through the middle": (BOX, (0, 1), (8, 1), 0.25),
    "along the upper face": (BOX, (0, 2), (8, 2), 0.25),
    "parallel to a face": (BOX, (0, 3), (8, 3), inf),
    "no length, inside": (BOX, (3, 1), (3, 1), 0),
    "no length, outside": (BOX, (0, 0), (0, 0), inf),
    "a shared corner": (tiles((1, 0), (0, 1)), (0.5, 0.5), (1.5, 1.5), 0.5),
    "a seam": (tiles((1, 0), (1, 1)), (0, 1), (4, 1), 0.25),
    "a seam that is not merged": (ef.boxes([(1.5, 0.5), (1.5, 1.5)], (1, 1)), (0, 1), (4, 1), 0.25),
    "one way": (tiles((2, 0)), (0.5, 0.5), (4.5, 1.5), 0.375),
    "the other way": (tiles((2, 0)), (4.5, 1.5), (0.5, 0.5), 0.5),
    "ending on a corner": (tiles((3, 2)), (0.5, 0.5), (3, 2), 1),
    "negative cells": (tiles((3, 2), origin=(-10, -10)), (-9.5, -9.5), (-7, -8), 1),
    "a long ray": (ef.circles((1e4, 1.25), 1), (0, 0), (2e4, 0), inf),
    "a very long ray": (ef.circles((1e8, 1.25), 1), (0, 0), (2e8, 0), inf),
    "a very long tangent": (ef.circles((1e8, 1), 1), (0, 0), (2e8, 0), 0.5),
    "a rotated box": (ef.boxes((5, 0), (5, 1), atan2(3, 4)), (0, 1), (10, 1), 0.55),
    "a thin wall": (ef.boxes((4.0625, 0), (0.125, 2)), (0, 0), (10, 0), 0.4),
    "a wall end on": (ef.walls((4, 0), (6, 0)), (0, 0), (10, 0), 0.4),
    "a wall of no length": (ef.walls((4, 0), (4, 0)), (0, 0), (10, 0), 0.4),
    "a circle of no size": (ef.circles((4, 4), 0), (0, 0), (10, 10), 0.4),
    "a box of no size": (ef.boxes((4, 4), (0, 0), 1), (0, 0), (10, 10), 0.4),
    "a flat polygon": (ef.polygon([(4, -1), (4, 0), (4, 1)]), (0, 0), (10, 0), 0.4),
    "open ground": ((), (0, 0), (1, 1), inf),
}


@pytest.mark.parametrize(("shapes", "start", "end", "fraction"), FRACTIONS.values(), ids=FRACTIONS)
def test_a_ray_stops_where_it_first_touches(shapes, start, end, fraction):
    assert cast(ef.World(shapes), start, end).fraction == pytest.approx(fraction, abs=1e-14)


@each_solid
@pytest.mark.parametrize("end", [(0, 0), (1, 0), (9, 0)])
def test_starting_inside_hits_at_once_with_no_normal(solid, end):
    hit = cast(ef.World(solid), (0, 0), end)
    assert (hit.fraction, hit.obstacle, *hit.point, *hit.normal) == (0, 0, 0, 0, 0, 0)


@each_solid
@pytest.mark.parametrize("radius", [0, 2])
def test_a_hit_has_the_discs_centre_and_the_outward_normal(solid, radius):
    hit = cast(ef.World(solid), (8, 0), (0, 0), radius=radius)
    assert (*hit.point, *hit.normal, hit.obstacle, hit.hull) == (2 + radius, 0, 1, 0, 0, -1)


@each_solid
def test_a_unit_is_stuck_at_a_hit_and_free_just_short_of_it(solid):
    world = ef.World(solid)
    hit = cast(world, (9, 1), (0, 0), radius=1)
    assert ask(world.contains, hit.point, radius=1)
    assert not ask(world.contains, hit.point + 0.01 * hit.normal, radius=1)


@each_solid
@pytest.mark.parametrize(
    ("x", "radius", "touches"), [(0, 0, True), (2, 0, True), (2.001, 0, False), (3, 1, True)]
)
def test_shapes_contain_their_edges(solid, x, radius, touches):
    assert ask(ef.World(solid).contains, (x, 0), radius=radius) == touches


def test_a_miss_has_an_infinite_fraction_and_no_indices():
    hit = cast(ef.World(BOX), (0, 5), (8, 5))
    assert (hit.hit, hit.fraction, hit.obstacle, hit.hull) == (False, inf, -1, -1)
    assert np.isnan([hit.point, hit.normal]).all()


def test_the_nearest_hit_wins_whatever_the_order():
    hit = cast(ef.World([ef.walls((1, 0), (15, 2)), ef.circles((6, 1), 1)]), (0, 1), (10, 1))
    assert (hit.obstacle, hit.fraction) == (1, 0.5)


@each_solid
@pytest.mark.parametrize("start", [(8, 0), (0, 0)])
def test_of_equal_hits_the_lowest_index_wins(solid, start):
    world = ef.World([ef.circles((50, 50), 1), solid, *list(SOLIDS.values()) * 5])
    assert cast(world, start, (0, 0)).obstacle == 1


def test_the_index_allows_for_the_radius():
    world = ef.World(ef.circles((5, 4.5), 0.25))
    assert cast(world, (0, 3.75), (10, 3.75), radius=1).fraction == pytest.approx(0.4)


def test_a_disc_rounds_the_corner_of_a_box():
    world = ef.World(SOLIDS["box"])
    assert not ask(world.contains, (2.8, 2.8), radius=1)
    hit = cast(world, (9, 9), (0, 0), radius=1)
    assert (*hit.point, *hit.normal) == pytest.approx([2 + sqrt(0.5)] * 2 + [sqrt(0.5)] * 2)


def test_a_courtyard_is_open_and_its_building_is_one_obstacle():
    world = ef.World([ef.polygon(4 * SQUARE, holes=[2 * SQUARE]), ef.circles((9, 0), 1)])
    assert not cast(world, (-1, 0), (1, 1)).hit
    hit = cast(world, (0, 0), (8, 0))
    assert (hit.fraction, hit.obstacle, *hit.normal) == (0.25, 0, -1, 0)
    assert cast(world, (5, 0), (9, 0)).obstacle == 1


@pytest.mark.parametrize("blocks", range(8))
def test_an_obstacle_counts_if_it_stops_anything_asked_about(blocks):
    for shapes in [ef.circles((0, 0), 2, blocks=blocks), ef.polygon(2 * SQUARE, blocks=blocks)]:
        world = ef.World(shapes)
        for against in map(ef.Blocks, range(8)):
            for start in [(-9, 0), (-1, 0)]:
                assert cast(world, start, (1, 0), against=against).hit == bool(blocks & against)


def test_by_default_sight_passes_a_tank_trap_and_a_unit_does_not():
    world = ef.World(ef.circles((0, 0), 2, blocks=MOVEMENT))
    assert ask(world.line_of_sight, (-9, 0), (9, 0))
    assert ask(world.contains, (0, 0))


@pytest.mark.parametrize("outward", [(1, 0), (-1, 0), (0, 1), (0, -1)])
@pytest.mark.parametrize("radius", [0, 2])
def test_bounds_stop_movement_alone(outward, radius):
    world, outward = ef.World(bounds=(-10, -10, 10, 10)), np.array(outward)
    moving = {"against": MOVEMENT, "radius": radius}
    hit = cast(world, (0, 0), 20 * outward, **moving)
    assert (hit.fraction, hit.obstacle, hit.hull) == ((10 - radius) / 20, -1, -1)
    assert (hit.normal == -outward).all()
    assert cast(world, 20 * outward, (0, 0), **moving).fraction == 0
    assert not cast(world, (0, 0), (10 - radius) * outward, **moving).hit
    assert not cast(world, (0, 0), 20 * outward, against=SIGHT | SHOTS, radius=radius).hit


TANKS = ef.Hulls([(0, 0), (200, 0), (nan, nan), (400, 0)], 0)


def test_a_hull_hides_what_is_behind_it_but_not_itself():
    assert ask(ef.World().line_of_sight, (0, 0), (200, 0), hulls=TANKS)
    assert not ask(ef.World().line_of_sight, (0, 0), (400, 0), hulls=TANKS)


def test_a_shell_leaves_its_own_hull_and_hits_its_target():
    hit = ask(ef.World().raycast, (200, 0), (400, 0), against=SHOTS, hulls=TANKS)
    assert (hit.hull, hit.obstacle, *hit.point, *hit.normal) == (3, -1, 368, 0, -1, 0)


@pytest.mark.parametrize(("wall", "expected"), [(100, (0, -1)), (168, (0, -1)), (169, (-1, 1))])
def test_a_hull_is_hit_only_if_it_is_nearer_than_every_obstacle(wall, expected):
    world = ef.World(ef.walls((wall, -8), (wall, 8)))
    hit = ask(world.raycast, (0, 0), (256, 0), against=SHOTS, hulls=TANKS)
    assert (hit.obstacle, hit.hull) == expected


def test_each_fight_has_its_own_hulls():
    hulls = ef.Hulls([[(100, 25)]] * 4, [[0], [np.pi / 2], [np.pi], [nan]])
    clear = ef.World().line_of_sight([(0, 0)] * 4, (200, 0), hulls=hulls)
    assert clear.tolist() == [True, False, True, True]


@pytest.mark.parametrize("absent", [(nan, nan), (nan, 0), (0, nan)])
def test_an_absent_end_is_neither_clear_nor_a_hit(absent):
    world = ef.World(SOLIDS.values(), bounds=(-5, -5, 5, 5))
    assert not ask(world.contains, absent)
    for ends in [(absent, (0, 0)), ((4, 4), absent)]:
        assert not ask(ef.World().line_of_sight, *ends)
        assert not ask(world.raycast, *ends, against=ef.Blocks.ALL).hit
