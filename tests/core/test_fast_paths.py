"""Shortcuts that only large batches take must answer as single queries do."""

import numpy as np
import pytest
from tests.core.batch_calls import take
from tests.core.made_worlds import LAYOUTS, lines_through
from tests.core.queries import assert_same_bits

import enfilade as ef


@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("longest", ["max_range", "hull_range", "hearing_range"])
def test_a_crowd_is_detected_as_its_members_are_one_by_one(longest, stride):
    rng = np.random.default_rng(0)
    world = ef.World(ef.circles(rng.uniform(-400, 400, (20, 2)), 10))
    targets = rng.uniform(-500, 500, (1101 * stride, 2))[::stride]
    targets[:2] = (300, 0), (340, 0)  # On the rims, from the centre and from the pivot.
    senses = {"max_range": 100, "hull_range": 100, "hearing_range": 100, longest: 300}
    senses |= {"pivots": (40, 0), "hull_headings": 0.5}
    crowd = ef.detect(world, (0, 0), 0, targets, **senses)
    singles = [ef.detect(world, (0, 0), 0, target, **senses) for target in targets]
    assert crowd.seen.tolist() == [single.seen for single in singles]
    assert crowd.heard.tolist() == [single.heard for single in singles]


def fights(rng, n, m):
    """Two fights, with absent units, in which every observer has senses of its own."""
    observers, targets = rng.uniform(-2000, 2000, (2, n, 2)), rng.uniform(-2000, 2000, (2, m, 2))
    observers[0, 1], targets[1, 2], targets[0, 3, 0] = np.nan, np.nan, np.nan
    senses = {
        "fov": rng.uniform(0, 6, (2, n)),
        "max_range": rng.choice([0, 300, 900, np.inf], (2, n)),
        "pivots": observers + rng.uniform(-90, 90, (2, n, 2)),
        "hull_headings": rng.uniform(-3, 3, (2, n)),
        "hearing_range": rng.uniform(0, 600, (2, n)),
    }
    return observers, rng.uniform(-3, 3, (2, n)), targets, senses


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize("shared_targets", [False, True])
@pytest.mark.parametrize(("n", "m", "workers"), [(5, 33, 1), (700, 45, 1), (90, 1100, 2)])
def test_many_observers_detect_what_each_pair_does_alone(n, m, workers, shared_targets, layout):
    rng = np.random.default_rng(n)
    world = ef.World(ef.circles(rng.uniform(-2000, 2000, (40, 2)), 60))
    observers, headings, targets, senses = fights(rng, n, m)
    targets = targets[0] if shared_targets else targets
    tanks = rng.uniform(-2000, 2000, (2, 4, 2))
    found = ef.detect(
        world,
        layout(observers),
        headings,
        layout(targets),
        hulls=ef.Hulls(tanks, 0, (400, 200)),
        walls_stop_sound=True,
        workers=workers,
        **senses,
    )

    # The same from cones and lines, which know nothing of pairing.
    each = {name: value[:, :, None] for name, value in senses.items()}
    center, ends = observers[:, :, None], targets[..., None, :, :]
    hulls = ef.Hulls(tanks[:, None, None], 0, (400, 200))
    pivots, hull_cone = each["pivots"], {"fov": np.pi / 2, "max_range": 500}
    cone = {"fov": each["fov"], "max_range": each["max_range"]}
    seen = ef.in_cone(pivots, headings[..., None], ends, **cone)
    seen &= world.line_of_sight(pivots, ends, hulls=hulls)
    by_hull = ef.in_cone(center, each["hull_headings"], ends, **hull_cone)
    seen |= by_hull & world.line_of_sight(center, ends, hulls=hulls)
    heard = np.linalg.norm(ends - center, axis=-1) <= each["hearing_range"]
    heard &= world.line_of_sight(center, ends)
    assert seen.any()
    assert heard.any()
    assert np.array_equal(found.seen, seen)
    assert np.array_equal(found.heard, heard)
    assert np.array_equal(found.detected, seen | heard)


@pytest.mark.parametrize("spacing", [0, 1e-200, 100])
def test_a_rank_of_targets_is_heard_up_to_the_very_rim(spacing):
    rank = np.column_stack([np.arange(200) * spacing, np.zeros(200)])
    heard = ef.detect(ef.World(), rank, 0, rank, max_range=0, hearing_range=300).heard
    assert np.array_equal(heard, abs(rank[:, None, 0] - rank[:, 0]) <= 300)


@pytest.mark.parametrize("bad_row", [0, 1, 299])
def test_observers_that_share_their_targets_are_all_checked(bad_row):
    fov = np.ones(300)
    fov[bad_row] = 120
    with pytest.raises(ValueError, match="fov must be"):
        ef.detect(ef.World(), np.zeros((300, 2)), 0, np.zeros((50, 2)), fov=fov)


@pytest.mark.parametrize("bad_row", [0, 20, 1499])
def test_targets_that_every_observer_shares_are_all_checked(bad_row):
    targets = np.zeros((1500, 2))
    targets[bad_row] = np.inf
    with pytest.raises(ValueError, match="targets must be finite"):
        ef.detect(ef.World(), np.zeros((3, 2)), np.zeros(3), targets)


def test_grazing_lines_at_the_far_end_of_a_long_level_match_single_queries():
    rng = np.random.default_rng(1)
    posts = np.arange(2500)[:, None] * (10.0, 0.0)
    world = ef.World(ef.boxes(posts, (2, 2)))
    corners = posts[-400:] + rng.choice([-1, 1], (400, 2))
    corners += rng.choice([0, 1e-6, -1e-6, 1e-3, -1e-3], (400, 2))
    step = rng.integers(-1, 2, (400, 2)) * rng.choice([1, 3e4], (400, 1))
    start, end = corners - step, corners + step
    hits = world.raycast(start, end, against=ef.Blocks.ALL)
    singles = [world.raycast(a, b, against=ef.Blocks.ALL) for a, b in zip(start, end, strict=True)]
    assert hits.hit.any()
    assert not hits.hit.all()
    assert hits.fraction.tolist() == [single.fraction for single in singles]
    assert np.array_equal(world.line_of_sight(start, end), ~hits.hit)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_thick_lines_in_a_batch_match_single_queries(layout):
    rng = np.random.default_rng(2)
    world = ef.World(LAYOUTS[layout](rng))
    start, end, sizes = lines_through(rng, world, 600)
    radius = np.minimum(sizes * rng.choice([0, 0.01, 0.5, 2, 8, 40], 600), 1e9)
    lines = {"start": start, "end": end, "radius": radius}
    hits, clear = world.raycast(**lines, against=1), world.line_of_sight(**lines)
    singles = [world.raycast(**take(lines, row), against=1) for row in range(600)]
    assert hits.fraction.tolist() == [single.fraction for single in singles]
    assert hits.obstacle.tolist() == [single.obstacle for single in singles]
    assert clear.tolist() == [world.line_of_sight(**take(lines, row)) for row in range(600)]


@pytest.mark.parametrize("radius", [0, 8])
@pytest.mark.parametrize("spread", [0, 100, 1000, 1e6])
def test_indexed_hulls_block_as_when_each_is_tried(spread, radius):
    rng = np.random.default_rng(3)
    world = ef.World(ef.circles(rng.uniform(0, 1000, (9, 2)), 20))
    # Whole numbers make lines that graze a hull, end on its edge, or hit two at once.
    tanks = rng.integers(0, 40, (2, 1, 90, 2)) * 8.0 + rng.integers(0, 3, (2, 1, 90, 1)) * spread
    tanks[:, :, ::9] = np.nan
    headings = rng.choice([0, 0, 1.0, np.nan], (2, 1, 90))
    ends = np.nan_to_num(tanks[:, 0, rng.integers(90, size=(2, 700))])
    start, end = np.moveaxis(ends + rng.integers(-6, 7, ends.shape) * 4, 1, 0)
    shared = ef.Hulls(tanks, headings, (32, 16))
    own = ef.Hulls(np.repeat(tanks, 700, axis=1), headings, (32, 16))
    clear = world.line_of_sight(start, end, radius=radius, hulls=shared)
    assert 0 < clear.sum() < world.line_of_sight(start, end, radius=radius).sum()
    assert_same_bits(clear, world.line_of_sight(start, end, radius=radius, hulls=own))
    assert_same_bits(
        *(world.raycast(start, end, against=2, radius=radius, hulls=h) for h in (shared, own))
    )


@pytest.mark.parametrize("rows", [1, 9])
@pytest.mark.parametrize(("radius", "is_clear"), [(7e7, True), (7.1e7, False)])
def test_a_huge_disc_passes_a_speck_as_geometry_says(radius, is_clear, rows):
    speck = ef.World(ef.circles((0, 0), 1e-30))  # The line passes 1e8 / √2 from it.
    clear = speck.line_of_sight([(-4e8, 5e8)] * rows, (5e8, -4e8), radius=radius)
    assert clear.tolist() == [is_clear] * rows
