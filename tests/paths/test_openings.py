import numpy as np
import pytest
from tests.paths.path_checks import turned

import enfilade as ef

ROAD = [(0, 0), (2000, 0)]


def door(x, width, depth=40):
    return ef.boxes([(x, -width / 2 - 200), (x, width / 2 + 200)], (depth, 400))


def rows_of(openings):
    fields = openings.center, openings.width, openings.distance, openings.enter, openings.leave
    return np.column_stack(fields)


def assert_openings(world, path, expected, **settings):
    found = rows_of(world.find_openings(path, **settings))
    np.testing.assert_allclose(found, np.reshape(expected, (-1, 6)), atol=1e-6)


def test_doors_come_in_the_order_of_the_path_and_wide_ones_not_at_all():
    world = ef.World([door(1500, 159), door(1000, 160), door(300, 100)])
    assert_openings(world, ROAD, [(300, 0, 100, 300, 280, 320), (1500, 0, 159, 1500, 1480, 1520)])
    assert world.find_openings(ROAD[::-1]).distance == pytest.approx([500, 1700])
    assert world.find_openings(ROAD, max_width=161).width.tolist() == [100, 160, 159]
    assert len(world.find_openings(ROAD, max_width=0)) == 0


@pytest.mark.parametrize("angle", [0, 0.3, 2, 4.5])
def test_a_corridor_of_many_blocks_counts_once(angle):
    blocks = [(x, y) for x in (600, 900, 1200) for y in (-80, 80)]
    world = ef.World(ef.boxes(turned(blocks, angle), (300, 60), angle))
    assert_openings(world, turned(ROAD, angle), [*turned((900, 0), angle), 100, 900, 450, 1350])


def test_a_corridor_is_placed_where_it_is_narrowest():
    world = ef.World([door(1000, 120, depth=600), ef.circles((800, 60), 20)])
    assert_openings(world, ROAD, [800, -10, 100, 800, 700, 1300])


def test_a_gap_is_measured_between_round_sides_and_to_the_bounds():
    trees = ef.circles([(500, 70), (500, -50), (1500, 100)], [30, 10, 20])
    world = ef.World(trees, bounds=(-200, -70, 2200, 500))
    assert_openings(world, ROAD, [(500, 0, 80, 500, 500, 500), (1500, 5, 150, 1500, 1500, 1500)])


def test_passing_a_door_a_corner_or_smoke_is_no_opening():
    assert_openings(ef.World(door(300, 100)), [(270, -500), (270, 500)], [])
    corner = ef.World(ef.walls([(0, 0), (0, 0)], [(500, 0), (0, 500)]))
    assert_openings(corner, [(400, 20), (20, 20), (20, 400)], [])
    assert_openings(ef.World(door(300, 100)).with_blocks(0, ef.Blocks.SIGHT), ROAD, [])


def test_a_bend_in_a_doorway_does_not_count_it_twice():
    world = ef.World(ef.walls([(300, 50), (300, -50)], [(300, 500), (300, -500)]))
    path = [(0, 400), (300, 0), (300, 0), (600, 400)]
    assert_openings(world, path, [300, 0, 100, 500, 500, 500])


def test_a_door_is_found_among_hundreds_of_tiles():
    solid = np.random.default_rng(0).random((60, 100)) < 0.5
    solid[20:40] = False
    solid[20:29, 50] = solid[32:40, 50] = True
    world = ef.World.from_grid(solid)
    openings = world.find_openings(world.find_path((5, 25), (95, 35), radius=1), max_width=15)
    np.testing.assert_allclose(rows_of(openings)[:, :3], [(50.5, 30.5, 3)])


def test_a_thousand_doors_all_come_back():
    world = ef.World([door(x, 100) for x in range(500, 500_001, 500)])
    openings = world.find_openings([(0, 0), (501_000, 0)])
    np.testing.assert_allclose(openings.distance, np.arange(500, 500_001, 500))


def test_bad_paths_and_widths_are_refused_by_name():
    with pytest.raises(TypeError, match="no way"):
        ef.World().find_openings(None)
    for path in [(0, 0), [(0, 0, 0)], [(0, 0), (np.nan, 0)]]:
        with pytest.raises(ValueError, match="path must be"):
            ef.World().find_openings(path)
    with pytest.raises(ValueError, match="max_width must be"):
        ef.World().find_openings(ROAD, max_width=-1)
