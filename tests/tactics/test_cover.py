from inspect import signature
from math import inf, nan

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.made_worlds import LAYOUTS, lines_through
from tests.core.queries import ask, assert_same_bits
from tests.tactics import plain_tactics as plain

import enfilade as ef

HERE = (0, 0)
SHED = ef.World(ef.boxes((160, 0), (20, 60)))
PAIR = [(-400, 20), (-400, -20)]


def skirmishes(rng, count, side=1500):
    position = rng.uniform(0, side, (count, 2))
    return position, position[:, None] + rng.uniform(-500, 500, (count, 3, 2))


def verdicts(report):
    return [ef.CoverVerdict(verdict).name for verdict in report.verdict]


def assert_no_cover(cover):
    assert (cover.found, cover.index, cover.hidden_from) == (False, -1, 0)
    assert np.isnan([cover.score, *cover.point]).all()


def test_candidates_run_ring_by_ring_with_plus_before_minus():
    rng = np.random.default_rng(0)
    position, heading = rng.uniform(-900, 900, (30, 2)), rng.uniform(-9, 9, 30)
    expected = list(map(plain.cover_spots, plain.as_complex(position), heading))
    spots = ef.cover_candidates(position, heading)
    assert_allclose(spots, plain.as_points(np.array(expected)[..., 0]), atol=1e-9)


@pytest.mark.parametrize(("rings", "angles"), [(0, 3), (3, 0), (1, 1), (40, 1), (3, 45), (11, 6)])
def test_a_pattern_of_any_size_is_searched_spot_for_spot(rings, angles):
    pattern = {"rings": 50.0 + 30 * np.arange(rings), "angles": np.linspace(-3, 3, angles)}
    spots = ef.cover_candidates((5, 7), 1, **pattern)
    expected = 5 + 7j + np.outer(pattern["rings"], np.exp(1j * (1 + pattern["angles"]))).ravel()
    assert_allclose(spots, plain.as_points(expected), atol=1e-9)
    report = ef.explain_cover(SHED, (5, 7), PAIR, escape_heading=1, **pattern)
    assert_array_equal(report.points, spots)
    assert_array_equal(report.distance, np.repeat(pattern["rings"], angles))


def test_a_spot_at_200_that_hides_from_two_scores_1900():
    cover = ask(ef.find_cover, SHED, HERE, PAIR, escape_heading=0)
    assert (cover.found, cover.score, cover.hidden_from, cover.index) == (True, 1900, 2, 7)
    assert_array_equal(cover.point, (200, 0))


def test_of_equal_spots_the_first_wins():
    screen = ef.World(ef.walls((60, -900), (60, 900)))
    for distance in ("straight", "path"):
        for heading in np.linspace(-0.2, 0.2, 9):
            settings = {"escape_heading": heading, "distance": distance}
            assert ef.find_cover(screen, (100, 0), PAIR, **settings).index == 0
    assert ef.find_cover(screen, HERE, PAIR, candidates=[(90, 0)] * 70).index == 0


@pytest.mark.parametrize(("count", "radius"), [(12, 0), (12, 30), (150, 0)])
def test_the_search_agrees_with_a_plain_one(count, radius):
    rng = np.random.default_rng(count + radius)
    ground = plain.Ground(rng, count)
    position, threats = skirmishes(rng, 50)
    heading = rng.uniform(-4, 4, 50)
    settings = {"escape_heading": heading, "radius": radius}
    cover = ef.find_cover(ground.world, position, threats, **settings)
    report = ef.explain_cover(ground.world, position, threats, **settings)
    pieces = ground.pieces(radius)
    for unit, at in enumerate(plain.as_complex(position)):
        spots, home = plain.cover_spots(at, heading[unit]), ground.home(at, pieces)
        scores = plain.cover_scores(ground, spots, plain.as_complex(threats[unit]), home)
        assert_array_equal(report.score[unit], np.where(scores > -inf, scores, nan))
        assert cover.index[unit] == (scores.argmax() if scores.max() > -inf else -1)
    assert cover.found.sum() > 15


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_spot_is_hidden_exactly_when_its_sight_line_is_blocked(layout):
    rng = np.random.default_rng(3)
    world = ef.World(LAYOUTS[layout](rng))
    start, end, size = lines_through(rng, world, 600)
    jitter = rng.normal(size=(600, 6, 2)) * size[:, None, None] * [[0], [0], [1e-7], [1], [1], [3]]
    spots, threats = np.clip([end[:, None] + jitter, start[:, None] + jitter], -1e9, 1e9)
    report = ef.explain_cover(world, end, threats[:, 1:4], candidates=spots)
    seen = world.line_of_sight(spots[:, :, None], threats[:, None, 1:4])
    assert_array_equal(report.hidden_from, (~seen).sum(axis=-1))


def test_hundreds_of_threats_all_count():
    threats = np.linspace((-400, -300), (-400, 300), 600)
    cover = ef.find_cover(SHED, HERE, threats, candidates=[(300, 0)])
    assert 0 < cover.hidden_from == (~SHED.line_of_sight((300, 0), threats)).sum() < 600


@pytest.mark.parametrize("distance", ["straight", "path"])
@pytest.mark.parametrize("own", [False, True])
def test_skipping_the_losers_never_changes_the_winner(distance, own):
    rng = np.random.default_rng(5)
    world = plain.Ground(rng, 20).world
    position, threats = skirmishes(rng, 120)
    spots = position[:, None] + rng.integers(-4, 5, (120, 75, 2)) * 60 if own else None
    extra = rng.choice([0, 0, 0, 40, -1000, nan, -inf], (120, 75 if own else 28))
    settings = {"candidates": spots, "extra_score": extra, "distance": distance, "radius": 10}
    report = ef.explain_cover(world, position, threats, **settings)
    cover = ef.find_cover(world, position, threats, **settings)
    assert_same_bits(cover, report.best)
    kept = report.verdict == ef.CoverVerdict.KEPT
    terms = report.hidden_score + report.distance_score + report.extra_score
    assert_array_equal(report.score, np.where(kept, terms, nan))
    best = np.where(kept, report.score, -inf).argmax(axis=1)
    assert_array_equal(cover.index, np.where(kept.any(axis=1), best, -1))
    assert cover.found.mean() > 0.5


def test_the_search_that_explains_itself_takes_the_same_arguments():
    assert signature(ef.explain_cover).parameters == signature(ef.find_cover).parameters


@pytest.mark.parametrize("probes", [{}, {"probe_length": 90, "probe_angle": 0.9}])
def test_the_heading_comes_from_plan_escape(probes):
    rng = np.random.default_rng(6)
    world, (position, threats) = plain.Ground(rng, 20).world, skirmishes(rng, 200)
    heading = ef.plan_escape(world, position, threats, radius=15, **probes).heading
    assert_same_bits(
        ef.find_cover(world, position, threats, radius=15, **probes),
        ef.find_cover(world, position, threats, radius=15, escape_heading=heading),
    )


def test_a_long_way_round_loses_to_a_short_drive():
    world = ef.World([ef.walls((50, -400), (50, 400)), ef.circles((-100, 250), 30)])
    search = {"candidates": [(100, 0), (-60, 290)]}
    assert ef.find_cover(world, HERE, [(-350, 0)], **search).index == 0
    report = ef.explain_cover(world, HERE, [(-350, 0)], distance="path", **search)
    assert report.best.index == 1
    assert_allclose(report.distance, [2 * np.hypot(50, 400), np.hypot(60, 290)], rtol=0.01)


def test_every_reason_to_drop_a_spot_is_told():
    yard = ef.polygon(
        [(-50, 150), (50, 150), (50, 250), (-50, 250)], holes=[[(-30, 170), (30, 170), (0, 240)]]
    )
    world = ef.World([*SHED.obstacles, yard], bounds=(-500, -500, 500, 500))
    spots = [(200, 0), (nan, 0), (210, 0), (160, 0), (600, 0), (0, -90), (0, 200)]
    extra = [0, 0, -inf, 0, 0, 1e6, 0]
    report = ef.explain_cover(
        world, HERE, PAIR, candidates=spots, extra_score=extra, distance="path"
    )
    reasons = "KEPT ABSENT EXCLUDED BLOCKED BLOCKED EXPOSED UNREACHABLE"
    assert verdicts(report) == reasons.split()
    assert (report.best.index, report.distance[-1]) == (0, inf)


def test_weights_and_extra_scores_change_the_choice():
    def choice(**settings):
        return ef.find_cover(SHED, HERE, PAIR, candidates=[(200, 0), (300, 0)], **settings)

    assert choice(extra_score=[0, 50]).index == 0
    assert choice(extra_score=[0, 51]).index == 1
    assert choice(hidden_weight=10, distance_weight=2).score == -380


@pytest.mark.parametrize("threats", [[], [(nan, nan)], np.empty((0, 2)), [HERE]])
def test_without_a_threat_to_flee_there_is_no_cover(threats):
    assert_no_cover(ef.find_cover(SHED, HERE, threats))
    assert set(verdicts(ef.explain_cover(SHED, HERE, threats))) == {"ABSENT"}


def test_padding_never_counts_as_a_threat_hidden_from():
    padded = [(nan, nan), *PAIR, (nan, 5)]
    assert_same_bits(ef.find_cover(SHED, HERE, padded), ef.find_cover(SHED, HERE, PAIR))
    assert_no_cover(ef.find_cover(SHED, HERE, [(nan, nan)], escape_heading=0))


def test_open_ground_and_a_full_one_have_no_cover():
    assert_no_cover(ef.find_cover(ef.World(), HERE, PAIR))
    assert_no_cover(ef.find_cover(SHED, HERE, PAIR, candidates=[]))
    cell = ef.World(ef.walls((-60, -60), (-60, 60)), bounds=(-60, -60, 60, 60))
    assert_no_cover(ef.find_cover(cell, HERE, PAIR, escape_heading=0))
    assert_no_cover(ef.find_cover(cell, HERE, PAIR))


def test_a_far_threat_needs_a_longer_range():
    assert_no_cover(ef.find_cover(SHED, HERE, [(-900, 0), (-900, 1)]))
    world = ef.World(ef.circles((-100, 0), 30))
    assert ef.find_cover(world, HERE, [(-900, 0)], max_range=inf).found


@pytest.mark.parametrize(
    ("message", "settings"),
    [
        ("'straight' or 'path'", {"distance": "road"}),
        ("radius", {"distance": "path", "radius": [1, 2]}),
        ("not both", {"candidates": [(1, 1)], "escape_heading": 0}),
        ("extra_score must have one value for each spot", {"extra_score": [1, 2]}),
        ("extra_score must have shape", {"extra_score": [1, 2], "candidates": [(1, 1)]}),
        ("extra_score must be at most", {"extra_score": [inf] * 28}),
        ("angles .* radians", {"angles": [0, 45]}),
        ("at most 1048576 spots", {"rings": np.ones(2000), "angles": np.ones(2000)}),
    ],
)
def test_a_mistaken_search_is_refused_with_the_cause(message, settings):
    with pytest.raises(ValueError, match=message):
        ef.find_cover(SHED, HERE, PAIR, **settings)
