"""No search offers a spot that its unit has no way to."""

import numpy as np
import pytest
import shapely
from scipy import ndimage
from tests.tactics.plain_tactics import Ground

import enfilade as ef

WALLED = ef.World([ef.boxes((230, 0), (10, 2000))], bounds=(-1000, -500, 1000, 500))


def can_reach(world, units, spots, radius):
    """Shape (units, spots), from a search in which smoke hides every spot."""
    smoky = world.with_obstacles(ef.circles((-1e5, 0), 1, blocks=ef.Blocks.SIGHT))
    report = ef.explain_cover(smoky, units, [(-1e5, 0)], candidates=spots, radius=radius)
    assert np.isin(report.verdict, [ef.CoverVerdict.KEPT, ef.CoverVerdict.UNREACHABLE]).all()
    return report.verdict == ef.CoverVerdict.KEPT


def regions(ground, room, radius, points):
    """Which of Shapely's pieces of the free ground each point is in, or -1."""
    pieces = ground.pieces(radius, room)
    inside = shapely.contains_xy(pieces[:, None], *points.T)
    return np.where(inside.any(axis=0), inside.argmax(axis=0), -1)


@pytest.mark.parametrize("is_bounded", [False, True])
@pytest.mark.parametrize(("radius", "count"), [(0, 190), (8, 170), (20, 90), (45, 45)])
def test_a_spot_is_kept_if_it_is_in_the_units_piece_of_free_ground(radius, count, is_bounded):
    rng = np.random.default_rng(radius)
    ground = Ground(rng, count)
    bounds = (100, 100, 1400, 1400) if is_bounded else None
    world = ef.World(ground.world.obstacles, bounds=bounds)
    room = bounds or (-999, -999, 2500, 2500)
    points = rng.uniform(0, 1500, (500, 2))
    # Shapely's arcs are chords, so only what holds for a slightly wider disc too is compared.
    points = points[regions(ground, room, radius + 0.02, points) >= 0]
    narrow, wide = (regions(ground, room, r, points) for r in (radius, radius + 0.02))
    joined, parted = wide[:, None] == wide, narrow[:, None] != narrow
    assert min(joined.mean(), parted.mean()) > 0.02
    reached = can_reach(world, points, points, radius)
    assert reached[joined].all()
    assert not reached[parted].any()


@pytest.mark.parametrize("radius", [0, 3])
@pytest.mark.parametrize("density", [0.3, 0.4, 0.5])
def test_tiles_that_meet_at_a_corner_part_the_ground(density, radius):
    rng = np.random.default_rng(1)
    solid = rng.random((40, 40)) < density
    cells = rng.permutation(np.argwhere(~solid))[:150]
    pieces = ndimage.label(~solid)[0][tuple(cells.T)]
    points = (cells[:, ::-1] + 0.5) * 10
    reached = can_reach(ef.World.from_grid(solid, cell_size=10), points, points, radius)
    assert (reached == (pieces[:, None] == pieces)).all()


@pytest.mark.parametrize("seed", range(20))
def test_it_agrees_with_paths_where_shapes_touch_exactly(seed):
    rng = np.random.default_rng(seed)
    at, size = rng.integers(0, 21, (3, 20, 2)) * 10, rng.integers(0, 4, (20, 2)) * 10
    shapes = [
        ef.boxes(at[0], size, rng.choice([0, np.pi / 2, np.pi / 4], 20)),
        ef.circles(at[1], 5),
        ef.walls(at[2], at[2] + rng.integers(-4, 5, (20, 2)) * 10),
    ]
    world, radius = ef.World(shapes, bounds=(0, 0, 200, 200)), seed % 3 * 2.5
    points = rng.integers(0, 41, (60, 2)) * 5
    points = points[~world.contains(points, radius=radius)]
    has_path = np.isfinite(world.path_length(points[:, None], points, radius=radius))
    assert (can_reach(world, points, points, radius) == has_path).all()


def test_a_polygons_holes_are_apart_from_each_other_and_from_the_outside():
    turns = np.exp(2j * np.pi * np.arange(300) / 300)
    rings = [(0, 500), (-200, 150), (200, 150)]
    outer, *holes = (np.c_[(x + r * turns).real, (x + r * turns).imag] for x, r in rings)
    points = [(-600, 0), (600, 0), (-250, 0), (-150, 30), (200, 0)]
    pieces = np.array([0, 0, 1, 1, 2])
    reached = can_reach(ef.World([ef.polygon(outer, holes=holes)]), points, points, 20)
    assert (reached == (pieces[:, None] == pieces)).all()


@pytest.mark.parametrize(("radius", "fits"), [(19, True), (21, False)])
def test_a_finely_traced_ring_lets_in_only_a_disc_that_fits_its_gap(radius, fits):
    half_gap = np.arcsin(20 / 100)  # Its two ends are 40 apart.
    angles = np.linspace(half_gap, 2 * np.pi - half_gap, 600)
    ring = 100 * np.column_stack([np.cos(angles), np.sin(angles)])
    world = ef.World(ef.walls(ring[:-1], ring[1:]))
    inside, outside = 0.6 * ring[::100], 1.5 * ring[50::100]
    assert (can_reach(world, outside, inside, radius) == fits).all()
    assert can_reach(world, outside, outside, radius).all()


def test_a_door_must_be_open_and_wider_than_each_units_disc():
    wall = ef.boxes([(0, -265), (0, 265), (0, 0)], [(10, 470), (10, 470), (10, 60)])
    shut = ef.World([wall], bounds=(-500, -500, 500, 500))
    units, spots, radii = [(-200, 300)] * 3, [(200, 300)], [0, 29.999, 30]
    assert not can_reach(shut, units, spots, radii).any()
    opened = shut.with_blocks(2, ef.Blocks.SIGHT)
    assert can_reach(opened, units, spots, radii).ravel().tolist() == [True, True, False]


@pytest.mark.parametrize("distance", ["straight", "path"])
def test_nothing_is_found_beyond_a_wall_with_no_way_round(distance):
    assert not ef.find_cover(WALLED, (0, 0), [(-400, 0)], distance=distance).found
    assert not ef.find_firing_position(WALLED, (0, 0), (500, 0), distance=distance).found


def test_a_spot_that_is_cut_off_does_not_condemn_those_after_it():
    spots = [(300, 0), (300, 100), (0, 100), (400, 100), (100, -100)]
    assert can_reach(WALLED, (0, 0), spots, 5).tolist() == [False, False, True, False, True]


def test_a_way_round_counts_however_long_it_is():
    cover = ef.find_cover(ef.World(WALLED.obstacles), (0, 0), [(-400, 0)])
    assert (cover.point.tolist(), cover.score) == ([280, 0], 1000 - 0.5 * 280)


def test_the_best_spot_within_reach_wins():
    world = WALLED.with_obstacles(ef.circles((-200, 300), 30))
    cover = ef.find_cover(world, (0, 0), [(-400, 300)], candidates=[(250, 0), (-150, 300)])
    assert cover.index == 1


@pytest.mark.parametrize("distance", ["straight", "path"])
def test_a_unit_that_overlaps_a_wall_steps_clear_on_its_own_side(distance):
    against_it, in_the_corner, within_it = (215, 0), (215, 490), (230, 0)
    units = [against_it, in_the_corner, within_it]
    search = {"radius": 38, "distance": distance}
    near_side = ef.find_firing_position(WALLED, units, (-300, 0), **search)
    assert near_side.found.tolist() == [True, True, False]
    assert not ef.find_firing_position(WALLED, units, (600, 0), **search).found.any()


def test_a_hull_beside_a_wall_escapes_along_it_to_cover():
    world = WALLED.with_obstacles(ef.circles((150, 100), 40, blocks=ef.Blocks.SIGHT))
    beside, within, threats = (200, 0), (230, 0), [(200, -400)]
    way = ef.plan_escape(world, [beside, within], threats, radius=38)
    assert (way.heading[0], way.trapped.tolist()) == (np.pi / 2, [False, True])
    cover = ef.find_cover(world, beside, threats, radius=38)
    assert cover.point == pytest.approx([200 - 120 * np.sin(0.38), 120 * np.cos(0.38)])


def test_a_unit_in_a_passage_narrower_than_its_disc_goes_nowhere():
    passage = ef.World([ef.boxes([(0, -40), (0, 40)], (900, 20))])
    reached = can_reach(passage, [(0, 5)] * 2, [(0, 300)], [29, 31])
    assert reached.ravel().tolist() == [True, False]
