"""Shortcuts that only large batches take must answer as single queries do."""

import numpy as np
import pytest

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
