import numpy as np
import pytest
import shapely
from tests.core.made_worlds import LAYOUTS, scatter
from tests.view.cluttered_worlds import jumble, tiles

import enfilade as ef

TOLERANCE = 0.01


def assert_matches_sight(world, origin, rng, *, heading=0, fov=2 * np.pi, reach=400, **against):
    ring = world.visibility_polygon(
        origin, heading=heading, fov=fov, max_range=reach, tolerance=TOLERANCE, **against
    )
    region = shapely.Polygon(ring)
    assert region.is_valid
    scatter = rng.uniform(-1.1, 1.1, (600, 2)) * reach + origin
    points = np.concatenate([scatter, ring + rng.normal(0, 10 * TOLERANCE, ring.shape)])
    seen = ef.in_cone(origin, heading, points, fov=fov, max_range=reach)
    seen &= world.line_of_sight(origin, points, **against)
    differ = points[shapely.contains_xy(region, points) != seen]
    assert (shapely.distance(region.exterior, shapely.points(differ)) <= TOLERANCE).all()


@pytest.mark.parametrize("make_world", [jumble, tiles])
@pytest.mark.parametrize("against", [ef.Blocks.SIGHT, ef.Blocks.MOVEMENT])
@pytest.mark.parametrize("fov", [0.05, 2.1, np.pi, 5, 2 * np.pi])
def test_a_point_is_inside_exactly_when_the_cone_and_the_line_say_so(make_world, against, fov):
    rng = np.random.default_rng(0)
    for turn in range(12):
        world = make_world(rng)
        # Whole tiles and eighths of a turn put the eye in line with faces and corners.
        origin = rng.integers(-20, 21, 2) * 16 if turn % 2 else rng.uniform(-300, 300, 2)
        heading = rng.integers(-4, 5) * np.pi / 4 if turn % 2 else rng.uniform(-9, 9)
        assert_matches_sight(world, origin, rng, heading=heading, fov=fov, against=against)


DEEP_WORLDS = {
    "thicket": lambda rng: ef.World(scatter(rng, rng.uniform(0, 1000, (1500, 2)), 25)),
    "town": lambda rng: ef.World.from_grid(rng.random((100, 100)) < 0.08, cell_size=10),
    "clusters": lambda rng: ef.World(LAYOUTS["clusters"](rng)),
    "courtyards": lambda rng: ef.World(LAYOUTS["courtyards"](rng)),
}


@pytest.mark.parametrize("make_world", DEEP_WORLDS.values(), ids=DEEP_WORLDS)
def test_passing_over_what_is_hidden_loses_no_obstacle_that_shows(make_world):
    rng = np.random.default_rng(1)
    world = make_world(rng)
    for origin, heading, fov in rng.uniform((-100, -4, 0.1), (1100, 4, 9), (12, 3)):
        origin, view = np.array([origin, 1000 - origin / 2]).round(), {"fov": min(fov, 2 * np.pi)}
        for reach in (200, 1500):
            assert_matches_sight(world, origin, rng, heading=heading, reach=reach, **view)


@pytest.mark.parametrize("gap", [1e-3, 1e-9])
@pytest.mark.parametrize(
    "shape",
    [
        ef.circles((50, 0), 50),
        ef.boxes((50, 0), (100, 100)),
        ef.boxes((50, 50), (100, 100)),
        ef.walls((5, -100), (5, 100), thickness=10),
        ef.walls((0, 0), (100, 0)),
    ],
)
def test_an_eye_almost_touching_an_obstacle_sees_the_rest(shape, gap):
    assert_matches_sight(ef.World(shape), (-gap, 0), np.random.default_rng(0))


@pytest.mark.parametrize("origin", [(-192, 320), (-320, 208), (320, 320)])
def test_an_eye_on_the_bounds_has_a_valid_region_to_move_in(origin):
    for seed in (0, 808, 4084, 5956):
        rng = np.random.default_rng(seed)
        assert_matches_sight(jumble(rng), origin, rng, against=ef.Blocks.MOVEMENT)


@pytest.mark.parametrize("cell", [(16, 16), (0.1, 0.1), (3, 7.3)])
@pytest.mark.parametrize("corner", [0, -0.7, 12345.678])
def test_a_tile_map_shows_what_its_boxes_show_among_other_shapes(cell, corner):
    """Only a world of nothing but tiles is swept, so one far circle makes it use the shadow map."""
    rng, cell = np.random.default_rng(2), np.array(cell)
    for share in (0.05, 0.2, 0.45):
        solid = rng.random((45, 70)) < share
        solid[3, 20:68] = solid[5:40, 31] = True
        blocks = np.where(rng.random(solid.shape) < 0.9, ef.Blocks.ALL, ef.Blocks.MOVEMENT)
        world = ef.World.from_grid(solid, cell_size=cell, origin=(corner, corner), blocks=blocks)
        mixed = ef.World([*world.obstacles, ef.circles((corner + 1e4, 0), 1)])
        for turn in range(30):
            # Halves of tiles put the eye in line with faces and corners. Some are off the map.
            place = rng.uniform(-8, (78, 53))
            origin = corner + cell * (np.round(2 * place) / 2 if turn % 2 else place)
            view = {"max_range": rng.choice([9.13, 200]) * cell[0], "tolerance": 0.01 * cell[0]}
            if turn % 3:
                view |= {"heading": rng.integers(8) * np.pi / 4, "fov": rng.choice([1, np.pi, 6])}
            swept, expected = (
                shapely.Polygon(each.visibility_polygon(origin, **view)) for each in (world, mixed)
            )
            assert swept.is_valid
            assert swept.area == pytest.approx(expected.area, rel=1e-7)
            assert swept.length == pytest.approx(expected.length, rel=1e-7)  # It has no needle.


@pytest.mark.parametrize("odd_one", [((55.01, 5), (10, 10), 0), ((55, 5), (10, 10), 0.01)])
def test_a_box_that_is_nearly_a_tile_is_not_taken_for_one(odd_one):
    posts = ef.boxes([(20 * i + 5, 45) for i in range(20)], (10, 10))
    world = ef.World([posts, ef.boxes((5, -45), (10, 10)), ef.boxes(*odd_one)])
    ring = world.visibility_polygon((0, 5), max_range=70)
    for corner in ef.boxes(*odd_one).outlines()[0][0]:
        assert (np.hypot(*(ring - corner).T).min() < 1e-9) == (corner[0] < 55)


def test_a_box_casts_the_shadow_that_its_corners_give():
    room = ef.polygon(
        [(-200, -200), (200, -200), (200, 200), (-200, 200)],
        holes=[[(-100, -100), (100, -100), (100, 100), (-100, 100)]],
    )
    ring = ef.World([room, ef.boxes((30, 0), (20, 20))]).visibility_polygon((0, 0))
    shadow = (20 + 100) / 2 * 80
    assert shapely.Polygon(ring).area == pytest.approx(200**2 - shadow, rel=1e-12)
    assert shapely.LinearRing(ring).is_ccw


def test_crossing_walls_meet_in_a_vertex():
    world = ef.World(ef.walls([(5, -10), (15, -10)], [(15, 10), (5, 10)]))
    ring = world.visibility_polygon((0, 0), heading=0, fov=np.pi / 2)
    np.testing.assert_allclose(
        ring, [(0, 0), (20 / 3, -20 / 3), (10, 0), (20 / 3, 20 / 3)], atol=1e-12
    )


@pytest.mark.parametrize("shift", [0, 1e4, 1e7])
def test_no_needle_of_light_leaves_a_closed_room(shift):
    rng = np.random.default_rng(0)
    bearings = np.sort(rng.uniform(0, 2 * np.pi, 200))
    corners = shift + rng.uniform(50, 100, (200, 1)) * np.c_[np.cos(bearings), np.sin(bearings)]
    ring = ef.World(ef.walls(corners, np.roll(corners, 1, 0))).visibility_polygon((shift, shift))
    assert np.hypot(*(ring - shift).T).max() <= 100


def test_a_slit_far_narrower_than_any_fan_of_rays_lets_light_through():
    world = ef.World(ef.walls([(100, -900), (100, 7.000001)], [(100, 7), (100, 900)]))
    assert world.visibility_polygon((0, 0), heading=0)[:, 0].max() > 1290


@pytest.mark.parametrize("tolerance", [5, 0.1, 1e-3])
def test_arcs_keep_to_the_tolerance_without_waste(tolerance):
    ring = ef.World().visibility_polygon((0, 0), max_range=1000, tolerance=tolerance)
    middles = (ring + np.roll(ring, 1, axis=0)) / 2
    np.testing.assert_allclose(np.hypot(*ring.T), 1000)
    assert tolerance / 2 < 1000 - np.hypot(*middles.T).min() <= tolerance


def test_a_tiny_tolerance_stops_at_the_stated_number_of_sides():
    assert len(ef.World().visibility_polygon((0, 0), tolerance=1e-300)) == 4096


@pytest.mark.parametrize(
    ("origin", "settings"),
    [
        ((0, 0), {}),
        ((10, 0), {}),
        ((np.nan, 0), {}),
        ((50, 0), {"heading": np.nan}),
        ((50, 0), {"heading": 0, "fov": 0}),
        ((50, 0), {"max_range": 0}),
    ],
)
def test_a_blocked_absent_or_flat_view_is_empty(origin, settings):
    assert ef.World(ef.circles((0, 0), 10)).visibility_polygon(origin, **settings).shape == (0, 2)


@pytest.mark.parametrize(
    "settings",
    [{"fov": 120}, {"max_range": np.inf}, {"tolerance": 0}, {"origin": [(0, 0), (1, 1)]}],
)
@pytest.mark.parametrize("heading", [0, None])
def test_a_bad_argument_is_named(settings, heading):
    with pytest.raises(ValueError, match=next(iter(settings))):
        ef.World().visibility_polygon(**{"origin": (0, 0), "heading": heading} | settings)
