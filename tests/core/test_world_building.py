import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import inf, nan

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose, assert_array_equal
from tests.core.made_worlds import courtyards
from tests.core.queries import assert_same_bits

import enfilade as ef

NONE, SIGHT, ALL = ef.Blocks.NONE, ef.Blocks.SIGHT, ef.Blocks.ALL
TRIANGLE = [(0, 0), (4, 0), (0, 4)]
TOWN = ef.World(courtyards(np.random.default_rng(0)), bounds=(0, 0, 900, 900), y_down=True)
LINES = np.random.default_rng(0).uniform(0, 1000, (2, 3000, 2))


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (40, 1), (23, 37)])
@pytest.mark.parametrize("density", [0, 0.3, 0.9, 1])
def test_merged_boxes_cover_each_solid_cell_once_with_its_own_flags(shape, density):
    rng = np.random.default_rng(0)
    solid, blocks = rng.random(shape) < density, rng.choice([0, 1, 6, 7, 7, 7, 7], shape)
    world = ef.World.from_grid(
        np.asfortranarray(solid), cell_size=(2, 3), origin=(-5, 7), blocks=blocks
    )
    centers = (np.dstack(np.indices(shape)[::-1]) + 0.5) * (2, 3) + (-5, 7)
    for against in map(ef.Blocks, (1, 2, 4)):
        assert_array_equal(world.contains(centers, against=against), solid & (blocks & against > 0))
    assert world.obstacles[0].values[:, 2:4].prod(axis=1).sum() == 6 * (solid & (blocks > 0)).sum()
    assert world.bounds == (-5, 7, -5 + 2 * shape[1], 7 + 3 * shape[0])


@pytest.mark.parametrize("solid", [[[2, 2], [2, 2]], [[256, -1]], [[0.5]], np.ones((99, 99), bool)])
def test_a_block_of_any_nonzero_cells_is_one_box(solid):
    (merged,) = ef.World.from_grid(solid).obstacles
    assert merged.values[:, 2:4].tolist() == [list(np.shape(solid)[::-1])]


@pytest.mark.parametrize("cell_size", [0.1, 1 / 3, 0.7])
def test_no_line_slips_between_tiles_far_from_the_maps_origin(cell_size):
    rows = 10_000
    world = ef.World.from_grid(
        np.ones((rows, 1)),
        cell_size=cell_size,
        origin=(0, -rows / 2 * cell_size),
        blocks=np.resize([1, 3], (rows, 1)),
    )
    y = (np.arange(-20, 20)[:, None] * cell_size + np.linspace(-1e-12, 1e-12, 101)).ravel()
    start = np.column_stack([np.full_like(y, -1), y])
    assert not world.line_of_sight(start, start * (-1, 1)).any()


def test_opening_doors_keeps_the_indices_and_leaves_the_old_world_alone():
    shut = ef.World([ef.circles([(10, 0), (20, 0)], 1), ef.polygon(np.add(TRIANGLE, (30, -1)))])
    worlds = [
        shut.with_blocks([], NONE),
        shut.with_blocks(0, NONE),
        shut.with_blocks([True, True, False], NONE),
        shut.with_blocks(range(3), NONE),
        shut.with_blocks(range(3), NONE).with_blocks([2, 0], [SIGHT, ef.Blocks.SHOTS]),
        shut,
    ]
    first = [world.raycast((0, 0), (99, 0), against=SIGHT).obstacle for world in worlds]
    assert first == [0, 1, 2, -1, 2, 0]


def test_a_world_keeps_its_own_copy_of_the_numbers():
    center, blocks = np.zeros((1, 2)), np.array([7], np.uint8)
    world = ef.World(ef.circles(center, 1, blocks=blocks))
    center[:], blocks[:], world.blocks[:] = 50, 0, 0
    assert copy.deepcopy(world).contains((0, 0))
    with pytest.raises(ValueError, match="read-only"):
        world.obstacles[0].values[0] = 1


def pickled(protocol):
    return lambda thing: pickle.loads(pickle.dumps(thing, protocol))


@pytest.mark.parametrize(
    "duplicate", [*map(pickled, (2, 5)), copy.copy, copy.deepcopy], ids=["2", "5", "copy", "deep"]
)
def test_worlds_and_hulls_survive_pickling_and_stay_frozen(duplicate):
    hulls = ef.Hulls(LINES[0, :9], 1)
    twin, twin_hulls = duplicate(TOWN), duplicate(hulls)
    assert (twin.bounds, twin.y_down, len(twin)) == (TOWN.bounds, True, 55)
    assert_same_bits(
        twin.raycast(*LINES, against=ALL, hulls=twin_hulls),
        TOWN.raycast(*LINES, against=ALL, hulls=hulls),
    )
    assert not twin.obstacles[0].values.flags.writeable
    assert not twin_hulls.position.flags.writeable


def test_threads_can_share_a_world():
    expected = TOWN.raycast(*LINES, against=ALL)
    with ThreadPoolExecutor(4) as pool:
        for hit in pool.map(lambda _: TOWN.raycast(*LINES, against=ALL), range(12)):
            assert_same_bits(hit, expected)


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        (ef.boxes((1, 2), (4, 2), np.pi / 2), shapely.box(0, 0, 2, 4)),
        (ef.circles((1, 2), 3), shapely.Point(1, 2).buffer(3, 8)),
        (ef.walls((0, 0), (3, 4), thickness=2), shapely.LineString([(0, 0), (3, 4)]).buffer(1, 8)),
        (ef.polygon([*TRIANGLE, (0, 0)]), shapely.Polygon(TRIANGLE)),
    ],
)
def test_an_outline_is_the_shape_that_shapely_draws(shapes, expected):
    ((ring,),) = shapes.outlines()
    assert len(ring) == len(expected.exterior.coords) - 1
    assert shapely.Polygon(ring).hausdorff_distance(expected) < 1e-12


def test_hulls_give_back_what_they_were_made_from():
    hulls = ef.Hulls([(1, 2), (3, 4)], [np.pi, 7])
    assert_array_equal(hulls.position, [(1, 2), (3, 4)])
    assert_allclose(hulls.heading, [np.pi, 7 - 2 * np.pi])
    assert_array_equal(hulls.size, [(64, 40)] * 2)


@pytest.mark.parametrize("nothing", [[], (), np.empty((0, 2))], ids=["list", "tuple", "array"])
def test_a_level_may_have_none_of_a_kind(nothing):
    world = ef.World(
        [ef.boxes(nothing, (4, 2)), ef.circles(nothing, []), ef.walls(nothing, nothing)]
    )
    assert len(world) == 0
    assert world.line_of_sight((0, 0), (1, 1), hulls=ef.Hulls(nothing, []))


def damaged(shapes, **changes):
    return ef.World(replace(shapes, **{name: np.array(v) for name, v in changes.items()}))


REFUSALS = [
    ("center .* finite", lambda: ef.boxes((nan, 0), (1, 1))),
    ("center .* ±1e9", lambda: ef.circles((2e9, 0), 1)),
    ("size .* from 0", lambda: ef.boxes((0, 0), (1, -1))),
    (r"size .* \(\.\.\., 2\)", lambda: ef.boxes((0, 0), 5)),
    ("angle .* finite", lambda: ef.boxes((0, 0), (1, 1), nan)),
    ("radius .* from 0", lambda: ef.circles((0, 0), -1)),
    ("radius .* does not fit", lambda: ef.circles(TRIANGLE, [[1], [2], [3]])),
    ("thickness .* from 0", lambda: ef.walls((0, 0), (1, 1), thickness=-1)),
    ("end .* finite", lambda: ef.walls((0, 0), (inf, 1))),
    ("vertices .* at least 3", lambda: ef.polygon(TRIANGLE[:2])),
    ("vertices .* finite", lambda: ef.polygon([*TRIANGLE, (nan, 0)])),
    (r"holes .* \(k, 2\)", lambda: ef.polygon(TRIANGLE, holes=TRIANGLE)),
    ("holes.* finite", lambda: ef.polygon(TRIANGLE, holes=[[*TRIANGLE, (nan, 0)]])),
    ("blocks .* Blocks", lambda: ef.circles((0, 0), 1, blocks=8)),
    ("blocks .* Blocks", lambda: ef.circles((0, 0), 1, blocks="sight")),
    ("blocks has shape", lambda: ef.circles(TRIANGLE, 1, blocks=[1, 2])),
    ("bounds", lambda: ef.World(bounds=(0, 10, 0, 10))),
    ("bounds", lambda: ef.World(bounds=(0, 0, inf, 10))),
    ("bounds", lambda: ef.World(bounds=(0, nan, 10, 10))),
    ("bounds", lambda: ef.World(bounds=(10, 10))),
    ("solid", lambda: ef.World.from_grid([1, 0])),
    ("solid", lambda: ef.World.from_grid([[]])),
    ("solid", lambda: ef.World.from_grid([["#", "."]])),
    ("solid has a NaN", lambda: ef.World.from_grid([[nan]])),
    ("cell_size", lambda: ef.World.from_grid([[1]], cell_size=0)),
    ("cell_size", lambda: ef.World.from_grid([[1]], cell_size=(1, 2, 3))),
    ("cell_size", lambda: ef.World.from_grid([[0, 1]], cell_size=9e8)),
    ("cell_size", lambda: ef.World.from_grid([[0, 1]], cell_size=1e308)),
    ("origin", lambda: ef.World.from_grid([[1]], origin=(nan, 0))),
    ("indices", lambda: TOWN.with_blocks(-1, NONE)),
    ("indices", lambda: TOWN.with_blocks(55, NONE)),
    ("indices", lambda: TOWN.with_blocks(0.5, NONE)),
    ("indices", lambda: TOWN.with_blocks([True], NONE)),
    ("size .* from 0", lambda: ef.Hulls(TRIANGLE, 0, (-1, 1))),
    ("heading .* does not fit", lambda: ef.Hulls(TRIANGLE, [0, 1])),
    ("damaged", lambda: damaged(ef.polygon(TRIANGLE), ring_sizes=[4])),
    ("damaged", lambda: damaged(ef.circles((0, 0), 1), values=[[0, 0, -1.0]])),
    ("damaged", lambda: damaged(ef.circles((0, 0), 1), values=[[0, 0, 1.0]] * 2)),
]


@pytest.mark.parametrize(("message", "make"), REFUSALS)
def test_a_bad_world_is_refused_with_the_cause(message, make):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("obstacles must come from", lambda: ef.World(TRIANGLE)),
        ("hulls must be Hulls", lambda: TOWN.line_of_sight((0, 0), (1, 1), hulls=TRIANGLE)),
        ("world must be a World", lambda: ef.plan_escape(None, (0, 0), TRIANGLE)),
    ],
)
def test_the_wrong_kind_of_thing_is_refused_by_name(message, call):
    with pytest.raises(TypeError, match=message):
        call()
