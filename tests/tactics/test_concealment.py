"""Cover for a whole disc, and from shells."""

import numpy as np
import pytest
import shapely
from numpy.testing import assert_array_equal
from tests.tactics import plain_tactics as plain

import enfilade as ef

EYE = (-400, 0)


def is_hidden(world, eye, center, radius, **settings):
    eye, center = np.broadcast_arrays(eye, center)
    spot = {"candidates": center[..., None, :], "hide_radius": radius}
    report = ef.explain_cover(world, center, eye[..., None, :], **spot, **settings)
    return report.hidden_from[..., 0] == 1


def lit_area(convex_shapes, eye, center, radius):
    """How much of a disc lies outside every shadow."""
    disc = shapely.Point(center).buffer(radius, quad_segs=64)
    cone = shapely.convex_hull(shapely.union(disc, shapely.Point(eye)))
    shadows = []
    for shape in convex_shapes[shapely.intersects(convex_shapes, cone)]:
        outline = shapely.get_coordinates(shape)
        far = eye + (outline - eye) * 1e4
        shadows.append(shapely.multipoints([*outline, *far]).convex_hull)
    return disc.difference(shapely.union_all(shadows)).area


@pytest.mark.parametrize(("count", "reach"), [(25, 600), (120, 150)])
def test_a_disc_is_hidden_when_the_shadows_leave_none_of_it_lit(count, reach):
    rng = np.random.default_rng(count)
    ground = plain.Ground(rng, count)
    cores, radii = ground.cores[ground.opaque], ground.radii[ground.opaque]
    shapes = np.where(radii > 0, shapely.buffer(cores, radii, quad_segs=64), cores)
    center = rng.uniform(0, 1500, (2500, 2))
    eye, radius = center + rng.uniform(-reach, reach, (2500, 2)), rng.uniform(1, 50, 2500)
    hidden = is_hidden(ground.world, eye, center, radius)
    in_doubt = ~ground.world.line_of_sight(eye, center)
    assert not hidden[~in_doubt].any()
    rows = np.flatnonzero(in_doubt)[:300]
    expected = [lit_area(shapes, eye[i], center[i], radius[i]) < 1e-9 for i in rows]
    assert_array_equal(hidden[rows], expected)
    assert 50 < sum(expected) < 250


@pytest.mark.parametrize("y", [0, 0.3, -7, 9.9])
def test_a_slit_between_two_walls_exposes_a_disc(y):
    def slit(width):
        return ef.World(ef.walls([(-200, -90), (-200, y + width)], [(-200, y), (-200, 90)]))

    assert is_hidden(slit(0), EYE, (0, 0), 20)
    assert not is_hidden(slit(1e-4), EYE, (0, 0), 20)


def test_tiles_and_the_edges_of_a_polygon_hide_a_disc_together():
    eyes = np.random.default_rng(0).uniform((-500, -60), (-60, 60), (200, 2))
    bricks = ef.boxes([(-50, y) for y in range(-400, 400, 8)], (8, 8))
    saw = ef.polygon([(-30, -400), *[(-50 + y % 10, y) for y in range(-400, 401, 5)], (-30, 400)])
    for screen in (bricks, saw):
        assert is_hidden(ef.World(screen), eyes, (0, 0), 25).all()


def test_a_disc_that_pokes_through_a_wall_is_exposed():
    wall = ef.World(ef.walls((-20, -500), (-20, 500), thickness=10))
    assert is_hidden(wall, EYE, (0, 0), [10, 24.99, 25.01]).tolist() == [True, True, False]


def test_smoke_hides_what_is_wholly_in_it_and_blinds_an_eye():
    smoke = ef.World(ef.circles((0, 0), 50, blocks=ef.Blocks.SIGHT))
    assert is_hidden(smoke, EYE, (-20, 0), [29.9, 30.1]).tolist() == [True, False]
    assert is_hidden(smoke, (0, 0), (100, 0), [10, 500]).all()


def test_an_eye_on_the_disc_sees_it():
    assert not is_hidden(ef.World(ef.walls((5, -99), (5, 99))), (10, 0), (0, 0), [10, 11]).any()


@pytest.mark.parametrize("hide_radius", [0, 10])
@pytest.mark.parametrize("against", range(8))
def test_only_what_is_asked_about_hides(against, hide_radius):
    for blocks in ef.Blocks.SIGHT, ef.Blocks.SHOTS, ef.Blocks.MOVEMENT:
        world = ef.World(ef.boxes((-100, 0), (20, 90), blocks=blocks))
        assert is_hidden(world, EYE, (0, 0), hide_radius, against=against) == bool(against & blocks)


@pytest.mark.parametrize("distance", ["straight", "path"])
def test_the_quick_search_finds_what_the_full_one_does(distance):
    rng = np.random.default_rng(1)
    world = plain.Ground(rng, 20).world
    position = rng.uniform(0, 1500, (300, 2))
    threats = position[:, None] + rng.uniform(-500, 500, (300, 4, 2))
    threats[::3, 1] = np.nan
    settings = {"against": ef.Blocks.SHOTS, "hide_radius": 38, "radius": 20, "distance": distance}
    cover = ef.find_cover(world, position, threats, **settings)
    best = ef.explain_cover(world, position, threats, **settings).best
    for field in ("index", "score", "hidden_from"):
        assert_array_equal(getattr(cover, field), getattr(best, field))
    assert cover.found.sum() > 100
