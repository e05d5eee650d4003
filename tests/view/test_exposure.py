import sys

import numpy as np
import pytest
import shapely
from tests.core.fresh_python import run_python
from tests.core.made_worlds import LAYOUTS, lines_through
from tests.view.cluttered_worlds import jumble, tiles

import enfilade as ef

CORNERS = np.array([(-20, -20), (20, -20), (20, 20), (-20, 20)])
CENTERS = np.random.default_rng(0).uniform(0, 1000, (25, 2))
WORLD = ef.World(ef.boxes(CENTERS, (40, 40)))
SOLID = shapely.union_all(shapely.polygons(CENTERS[:, None] + CORNERS))
shapely.prepare(SOLID)


def reference(observers, points, headings, fov, max_range):
    start, end = np.broadcast_arrays(observers, points[..., None, :])
    dx, dy = np.moveaxis(end - start, -1, 0)
    off_axis = abs(np.angle(np.exp(1j * (np.arctan2(dy, dx) - headings))))
    blocked = shapely.intersects(SOLID, shapely.linestrings(np.stack([start, end], axis=-2)))
    return ((off_axis <= fov / 2) & (np.hypot(dx, dy) <= max_range) & ~blocked).sum(axis=-1)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize(
    ("group", "shape"),
    [((5,), (40, 60)), ((1500,), (3,)), ((90, 4), (90,)), ((3, 1, 50), (3, 7)), ((6,), ())],
)
def test_counts_match_shapely_with_and_without_cones(group, shape, workers):
    rng = np.random.default_rng(1)
    observers, points = rng.uniform(0, 1000, (*group, 2)), rng.uniform(0, 1000, (*shape, 2))
    headings, fov, reach = (rng.uniform(0, high, group) for high in (9, 2 * np.pi, 1200))
    np.testing.assert_array_equal(
        WORLD.exposure(
            observers, points, headings=headings, fov=fov, max_range=reach, workers=workers
        ),
        reference(observers, points, headings, fov, reach),
    )
    np.testing.assert_array_equal(
        WORLD.exposure(observers, points, max_range=500),
        reference(observers, points, 0, 2 * np.pi, 500),
    )


def one_line_at_a_time(world, observers, points, headings=0, fov=2 * np.pi, max_range=1300):
    pairs = observers, points[..., None, :]
    inside = ef.in_cone(pairs[0], headings, pairs[1], fov=fov, max_range=max_range)
    return (inside & world.line_of_sight(*pairs)).sum(axis=-1)


@pytest.mark.parametrize("make_world", [jumble, tiles])
@pytest.mark.parametrize("max_range", [320, np.inf])
def test_a_large_map_equals_its_sight_lines_even_where_they_graze(make_world, max_range):
    rng = np.random.default_rng(2)
    points = np.stack(np.meshgrid(*[np.arange(-320.0, 321, 4)] * 2), axis=-1)
    points[::7, ::5, 0] = points[::5, ::7, 1] = np.nan
    for _ in range(4):
        world = make_world(rng)
        wall = world.raycast((0, 0), rng.normal(0, 900, (2, 2)), against=ef.Blocks.SIGHT)
        beside_walls = wall.point + wall.normal * [[1e-10], [1e-4]]
        observers = np.vstack([rng.integers(-20, 21, (9, 2)) * 16, beside_walls, (np.nan, 0)])
        view = {
            "headings": rng.integers(-4, 5, 12) * np.pi / 4,
            "fov": rng.integers(0, 5, 12) * np.pi / 2,
            "max_range": max_range,
        }
        np.testing.assert_array_equal(
            world.exposure(observers, points, **view),
            one_line_at_a_time(world, observers, points, **view),
        )


@pytest.mark.parametrize(("group", "shape"), [((3, 1, 4), (3, 9000)), ((300,), (4000,))])
def test_separate_fights_and_crowds_of_observers_equal_their_sight_lines(group, shape):
    rng = np.random.default_rng(3)
    observers, points = rng.uniform(0, 1000, (*group, 2)), rng.uniform(0, 1000, (*shape, 2))
    expected = one_line_at_a_time(WORLD, observers, points)
    np.testing.assert_array_equal(WORLD.exposure(observers, points), expected)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("against", [ef.Blocks.SIGHT, ef.Blocks.MOVEMENT])
def test_a_map_equals_its_sight_lines_in_any_layout_and_past_hulls(layout, against):
    rng = np.random.default_rng(4)
    world = ef.World(LAYOUTS[layout](rng), bounds=(0, 0, 9e8, 9e8))
    observers, points, sizes = lines_through(rng, world, 2000)
    for hulls in (None, ef.Hulls(observers[:30], 1, sizes[:30, None] * (1, 0.5))):
        settings = {"against": against, "hulls": hulls}
        np.testing.assert_array_equal(
            world.exposure(observers[:12], points, max_range=np.inf, **settings),
            world.line_of_sight(observers[:12], points[:, None], **settings).sum(axis=1),
        )


def test_absent_observers_and_points_count_for_nothing():
    counts = ef.World().exposure([(0, 0), (np.nan, 0)], [(5, 5), (np.nan, np.nan)])
    assert counts.tolist() == [1, 0]
    assert ef.World().exposure(np.empty((0, 2)), [(5, 5)]).tolist() == [0]


def test_the_apex_and_the_rim_are_seen():
    points = [(0, 0), (-1300, 0), (-1300.001, 0)]
    assert ef.World().exposure([(0, 0)], points).tolist() == [1, 1, 0]


def test_hulls_hide_ground_and_a_hedge_does_not_stop_fire():
    world = ef.World(ef.walls((-50, 50), (50, 50), blocks=ef.Blocks.SIGHT))
    points, hulls = [(300, 0), (0, 100)], ef.Hulls([(0, 0), (150, 0)], 0)
    assert world.exposure([(0, 0)], points).tolist() == [1, 0]
    assert world.exposure([(0, 0)], points, hulls=hulls, against=ef.Blocks.SHOTS).tolist() == [0, 1]


# The process's own peak, since tracemalloc cannot see what C allocates.
SPARE_MEMORY = """
import numpy as np, enfilade as ef
from pathlib import Path
def peak():
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
world, points = ef.village().world, np.full(({points}, 2), 900.0)
before = peak()
counts = world.exposure(points[:{observers}] + 500, points, max_range=300)
print(peak() - before - counts.nbytes)
"""


@pytest.mark.unsanitized
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory figures")
@pytest.mark.parametrize(
    ("observers", "points", "most"), [(16, 3_000_000, 3e6), (1000, 300_000, 3e6)]
)
def test_memory_beyond_the_result_is_bounded(observers, points, most):
    script = SPARE_MEMORY.format(observers=observers, points=points)
    assert -1e6 < int(run_python("-c", script).stdout) < most


@pytest.mark.parametrize("settings", [{"fov": 120}, {"max_range": -1}, {"headings": [0, 1, 2]}])
def test_a_bad_argument_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        WORLD.exposure([(0, 0), (1, 1)], (5, 5), **settings)
