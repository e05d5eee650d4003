from fractions import Fraction

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from tests.core import exact_geometry as exact
from tests.core.made_worlds import LAYOUTS, directions, field, lines_through, star
from tests.core.queries import assert_same_bits, one_by_one

import enfilade as ef

SIGHT = ef.Blocks.SIGHT
TOLERANCE = 1e-12
KINDS = ["box", "circle", "wall", "thick wall", "polygon"]
seeds = st.integers(0, 2**32)
each_layout = pytest.mark.parametrize("layout", LAYOUTS)


def make_obstacle(kind, rng, center, size):
    if kind == "box":
        return ef.boxes(center, rng.uniform(0, size, 2), rng.choice([0, rng.uniform(-7, 7)]))
    if kind == "circle":
        return ef.circles(center, size)
    if kind == "polygon":
        return ef.polygon(star(rng, center, size, 4), holes=[star(rng, center, size / 8, 3)])
    ends = center + rng.uniform(-size, size, (2, 2))
    return ef.walls(*ends, thickness=size / 4 * (kind == "thick wall"))


def grazing_line(rng, rings, reach, size):
    """A line that runs along the grown shape or ends on it, give or take a hair."""
    ring = np.array(rings[rng.integers(len(rings))], float)
    edge = ring[0] - ring[-1]
    angle = rng.choice([np.arctan2(edge[0], -edge[1]), rng.uniform(-4, 4)])
    outward, along = directions(np.array([angle, angle + np.pi / 2]))
    hair = rng.choice([0, 1e-16, -1e-16, -1e-15, -1e-9, 3e-12, 1e-9]) * abs(ring).max()
    touch = ring[(ring @ outward).argmax()] + outward * (reach + hair)
    before, after = size * rng.choice([0, 0.1, 3, 1e4], 2)
    ends = [touch - before * along, touch + after * (along if rng.random() < 0.7 else outward)]
    return np.clip(ends, -1e9, 1e9)


def assert_guarantee_holds(shapes, company, start, end, radius):
    rings, thickness = exact.skeleton(shapes)
    reach = thickness + Fraction(radius)
    largest = max(abs(np.concatenate([*rings, [start, end]]).astype(float)).max(), float(reach))
    squared = exact.squared_distance(rings, start, end)
    world = ef.World([shapes, *company])
    ends = np.array([start, end] * 2)
    answers = {
        world.line_of_sight(start, end, radius=radius),
        world.line_of_sight(end, start, radius=radius),
        not world.raycast(start, end, against=SIGHT, radius=radius).hit,
        *world.line_of_sight(ends, ends[::-1], radius=radius),
        *~world.raycast(ends, ends[::-1], against=SIGHT, radius=radius).hit,
    }
    assert len(answers) == 1
    if answers.pop():
        assert squared > reach**2
    else:
        assert squared <= (reach + Fraction(TOLERANCE * largest)) ** 2


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=120)
@given(
    seed=seeds,
    size=st.sampled_from([1e-100, 1e-30, 1e-6, 1, 50, 1e4, 1e7]),
    offset=st.sampled_from([0, 10, 1e4, 1e8]),
    thick=st.booleans(),
)
def test_a_grazing_line_is_judged_as_exact_arithmetic_would(kind, seed, size, offset, thick):
    rng = np.random.default_rng(seed)
    center = rng.uniform(-1, 1, 2) * min(offset * size, 8e8)
    shapes = make_obstacle(kind, rng, center, size)
    radius = thick * rng.uniform(0, size)
    rings, thickness = exact.skeleton(shapes)
    # These stop no sight, but they move the index's cells about.
    company = ef.circles(center + rng.uniform(-9, 9, (seed % 60, 2)) * size, size, blocks=2)
    start, end = grazing_line(rng, rings, float(thickness) + radius, size)
    assert_guarantee_holds(shapes, [company], start, end, radius)


lattice = st.tuples(st.integers(-4, 4), st.integers(-4, 4))
lengths = st.integers(0, 5)


@settings(max_examples=300)
@given(
    shapes=st.one_of(
        st.builds(ef.boxes, lattice, st.tuples(lengths, lengths)),
        st.builds(ef.circles, lattice, lengths),
        st.builds(ef.walls, lattice, lattice, thickness=lengths),
        st.builds(ef.polygon, st.lists(lattice, min_size=3, max_size=6)),
    ),
    start=lattice,
    end=lattice,
    radius=st.sampled_from([0, 0, 1, 2]),
)
def test_whole_numbers_that_touch_exactly_are_blocked(shapes, start, end, radius):
    assert_guarantee_holds(shapes, [], start, end, radius)


def shapely_obstacles(world):
    """Geometries, and the distance by which each is grown."""
    geometries, radii = [], []
    for shapes in one_by_one(world):
        rings, radius = exact.skeleton(shapes)
        outline, *holes = (np.array(ring, float) for ring in rings)
        solid = len(outline) > 2
        geometries.append(shapely.Polygon(outline, holes) if solid else segments(*outline[[0, -1]]))
        radii.append(float(radius))
    return np.array(geometries), np.array(radii)


def segments(start, end):
    return shapely.convex_hull(shapely.multipoints(np.stack([start, end], axis=-2)))


def scene(layout, seed, count):
    rng = np.random.default_rng(seed)
    world = ef.World(LAYOUTS[layout](rng))
    start, end, sizes = lines_through(rng, world, count)
    return world, start, end, sizes * rng.uniform(0, 0.5, count)


@each_layout
@settings(max_examples=2)
@given(seed=seeds)
def test_sight_agrees_with_shapely(layout, seed):
    world, start, end, radii = scene(layout, seed, 200)
    geometries, grown = shapely_obstacles(world)
    distances = shapely.distance(segments(start, end)[:, None], geometries)
    largest = np.maximum(
        abs(np.hstack([start, end])).max(axis=1)[:, None], abs(shapely.bounds(geometries)).max(1)
    )
    for against in (SIGHT, ef.Blocks.SHOTS | ef.Blocks.MOVEMENT):
        for radius in (0 * radii, radii):
            gaps = (distances - grown - radius[:, None]) / largest
            gap = gaps[:, world.blocks & against != 0].min(axis=1, initial=np.inf)
            clear = world.line_of_sight(start, end, against=against, radius=radius)
            assert (gap[clear] > 0).all()
            assert (gap[~clear] <= TOLERANCE).all()


@each_layout
@pytest.mark.parametrize("thick", [False, True])
@settings(max_examples=2)
@given(seed=seeds)
def test_the_index_never_changes_an_answer(layout, thick, seed):
    world, start, end, radii = scene(layout, seed, 600)
    query = {"against": SIGHT, "radius": thick * radii}
    apart = np.array(
        [ef.World(shapes).raycast(start, end, **query).fraction for shapes in one_by_one(world)]
    )
    hit = world.raycast(start, end, **query)
    assert_array_equal(hit.fraction, apart.min(axis=0))
    assert_array_equal(hit.obstacle, np.where(hit.hit, apart.argmin(axis=0), -1))
    assert_array_equal(world.line_of_sight(start, end, **query), ~hit.hit)
    assert_array_equal(world.line_of_sight(end, start, **query), ~hit.hit)


@each_layout
def test_a_line_alone_gives_the_same_bits_as_in_a_wave(layout):
    world, start, end, _ = scene(layout, 1, 700)
    hit = world.raycast(start, end, against=SIGHT)
    alone = [world.raycast(*ends, against=SIGHT) for ends in zip(start, end, strict=True)]
    for name in ["fraction", "point", "normal", "obstacle"]:
        assert_same_bits(np.array([getattr(one, name) for one in alone]), getattr(hit, name))
    assert_array_equal(list(map(world.line_of_sight, start, end)), ~hit.hit)
    assert_array_equal(world.contains(start, against=SIGHT), ~world.line_of_sight(start, start))


@pytest.mark.parametrize("layout", ["field", "courtyards", "spokes"])
@pytest.mark.parametrize("radius", [0, 4])
def test_a_hit_is_on_its_obstacle_with_nothing_before_it(layout, radius):
    rng = np.random.default_rng(2)
    world = ef.World(LAYOUTS[layout](rng))
    start, end = rng.uniform(0, 1000, (2, 300, 2))
    hit = world.raycast(start, end, against=SIGHT, radius=radius)
    met = hit.hit & (hit.fraction > 0)
    assert met.sum() > 100
    point, normal, obstacle = hit.point[met], hit.normal[met], hit.obstacle[met]
    geometries, grown = shapely_obstacles(world)

    def gap(geometry, which):
        return shapely.distance(geometry, geometries[which]) - grown[which] - radius

    assert_allclose(point, start[met] + hit.fraction[met, None] * (end - start)[met], atol=1e-9)
    assert_allclose(gap(shapely.points(point), obstacle), 0, atol=1e-9)
    assert_allclose(gap(shapely.points(point + 1e-5 * normal), obstacle), 1e-5, rtol=1e-5)
    approach = segments(start[met], point + 1e-6 * (start[met] - point))
    assert (gap(approach[:, None], world.blocks & SIGHT != 0) > 0).all()


@pytest.mark.parametrize("radius", [0, 10])
def test_hulls_block_as_boxes_do_unless_they_hold_an_end(radius):
    rng = np.random.default_rng(3)
    position, heading = rng.uniform(0, 500, (13, 2)), rng.uniform(-4, 4, 13)
    start, end = rng.uniform(0, 500, (2, 2000, 2))
    query = {"against": SIGHT, "radius": radius}
    boxes = [ef.World(ef.boxes(p, (64, 40), h)) for p, h in zip(position, heading, strict=True)]
    fractions = np.array([box.raycast(start, end, **query).fraction for box in boxes])
    fractions[np.array([box.contains(start) for box in boxes])] = np.inf
    hides = np.isfinite(fractions) & ~np.array([box.contains(end) for box in boxes])
    world = ef.World(field(rng, count=30))
    unhulled = world.raycast(start, end, **query)

    query["hulls"] = ef.Hulls(position, heading)
    assert_array_equal(world.line_of_sight(start, end, **query), ~unhulled.hit & ~hides.any(axis=0))
    hit = world.raycast(start, end, **query)
    nearer = fractions.min(axis=0) < unhulled.fraction
    assert_array_equal(hit.hull, np.where(nearer, fractions.argmin(axis=0), -1))
    assert_array_equal(hit.fraction, np.minimum(fractions.min(axis=0), unhulled.fraction))
