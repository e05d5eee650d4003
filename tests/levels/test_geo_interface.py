import json

import numpy as np
import pytest
import shapely
from shapely.geometry import shape

import enfilade as ef
from enfilade import Blocks

YARD = [(0, 0), (40, 0), (40, 40), (0, 40)]
WELL = [(10, 10), (20, 10), (20, 20), (10, 20)]
WORLD = ef.World(
    [
        ef.boxes([(60, 5), (70, 30), (90, 0)], [(10, 4), (8, 2), (6, 0)], [0, 0.3, 0]),
        ef.circles([(60, 60), (5, 60)], [10, 0], blocks=[Blocks.MOVEMENT, Blocks.NONE]),
        ef.walls([(0, 80), (0, 90)], [(30, 80), (30, 95)], thickness=[4, 0], blocks=Blocks.SIGHT),
        ef.polygon(YARD, holes=[WELL], blocks=Blocks.SHOTS),
    ]
)


def arguments(world):
    return [
        (s.kind, s.values.tolist(), s.blocks.tolist(), s.ring_sizes.tolist())
        for s in world.obstacles
    ]


def test_shapely_reads_a_world_with_one_geometry_for_each_obstacle():
    parts = list(shape(WORLD).geoms)
    assert all(shapely.is_valid(parts))
    areas = [40, 16, 0, 100 * np.pi, 0, 120 + 4 * np.pi, 0, 1500]
    assert shapely.area(parts) == pytest.approx(areas, rel=2e-3)
    assert parts[0].equals(shapely.box(55, 3, 65, 7))
    assert parts[2].equals(shapely.LineString([(87, 0), (93, 0)]))
    assert parts[4].equals(shapely.Point(5, 60))
    assert shape(ef.World()).is_empty


def test_a_world_survives_its_own_interface_and_json_exactly():
    assert arguments(ef.World.from_geo(WORLD)) == arguments(WORLD)
    text = json.dumps(WORLD.__geo_interface__)
    assert arguments(ef.World.from_geo(json.loads(text))) == arguments(WORLD)


def test_bounds_and_y_down_survive_too_unless_the_caller_gives_others():
    world = ef.World(WORLD.obstacles, bounds=(0, 0, 99, 98), y_down=True)
    same, other = ef.World.from_geo(world), ef.World.from_geo(world, y_down=False)
    assert (same.bounds, same.y_down, other.y_down) == ((0, 0, 99, 98), True, False)
    assert ef.World.from_geo(world, bounds=(1, 2, 3, 4)).bounds == (1, 2, 3, 4)


def test_edited_coordinates_beat_the_exact_shape_that_came_with_them():
    geometry = WORLD.__geo_interface__["geometries"][3] | {"coordinates": [YARD]}
    assert shape(ef.World.from_geo(geometry)).equals(shapely.Polygon(YARD))


def test_imported_geometry_blocks_the_lines_that_shapely_says_it_meets():
    geometry = shapely.GeometryCollection(
        [
            shapely.MultiPolygon([(YARD, [WELL]), ([(50, 0, 9), (70, 0, 9), (60, 30, 9)], [])]),
            shapely.MultiLineString([[(0, 50), (30, 70), (60, 50)]]),
            shapely.LinearRing([(70, 70), (90, 70), (90, 90)]),
            shapely.Polygon(),
        ]
    )
    lines = np.add(np.random.default_rng(0).uniform(0, 100, (2000, 1, 2)), [(0, 0), (4, 3)])
    world = ef.World.from_geo(geometry)
    meets = [shapely.intersects(part, shapely.linestrings(lines)) for part in geometry.geoms]
    assert len(world) == 2 + 2 + 3
    np.testing.assert_array_equal(~world.line_of_sight(lines[:, 0], lines[:, 1]), np.any(meets, 0))


def test_an_array_of_geometries_may_have_missing_ones():
    world = ef.World.from_geo(np.array([shapely.Point(1, 2), None, shapely.MultiPoint(WELL)]))
    assert world.obstacles[0].values.tolist() == [[x, y, 0] for x, y in [(1, 2), *WELL]]


def test_a_features_property_gives_its_flags_unless_the_caller_does():
    features = [
        {"type": "Feature", "geometry": shapely.Point(0, 0), "properties": properties}
        for properties in [{"blocks": "sight+shots"}, {"blocks": 0}, {}, None]
    ]
    collection = {"type": "FeatureCollection", "features": features}
    assert ef.World.from_geo(collection).blocks.tolist() == [3, 0, 7, 7]
    assert ef.World.from_geo(collection, blocks=Blocks.MOVEMENT).blocks.tolist() == [4] * 4


def features_that_block(*values):
    point = shapely.Point(0, 0)
    return [{"type": "Feature", "geometry": point, "properties": {"blocks": v}} for v in values]


@pytest.mark.parametrize("own", ["player", "sigth", 12, 0.5, ["a", "b"]])
def test_a_games_own_blocks_property_stops_everything_and_draws_one_warning(own):
    features = features_that_block(own, "sight", own)
    with pytest.warns(UserWarning, match="stops everything") as caught:
        assert ef.World.from_geo(features).blocks.tolist() == [7, 1, 7]
    assert [warning.filename for warning in caught] == [__file__]
    assert ef.World.from_geo(features, blocks=Blocks.SIGHT).blocks.tolist() == [1] * 3


def test_a_column_of_flags_with_gaps_is_read_as_a_data_frame_gives_it():
    assert ef.World.from_geo(features_that_block(4.0, np.nan, 0.0)).blocks.tolist() == [4, 7, 0]


@pytest.mark.parametrize(
    ("geometry", "error", "message"),
    [
        ("POINT (0 0)", TypeError, "__geo_interface__.* not str"),
        (YARD, TypeError, "not int"),
        ({"type": "Circle"}, ValueError, "'Circle' is not a type"),
        ({"type": "Polygon"}, ValueError, "needs a list of coordinates"),
        ({"type": "Polygon", "coordinates": YARD}, ValueError, "must be positions"),
        ({"type": "LineString", "coordinates": [(0, 0), (1,)]}, ValueError, "must be positions"),
        (shapely.Point(np.inf, 0), ValueError, "1e9"),
    ],
)
def test_what_is_no_geometry_is_refused(geometry, error, message):
    with pytest.raises(error, match=message):
        ef.World.from_geo(geometry)


def test_a_list_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(ValueError, match="nested more than 64 deep"):
        ef.World.from_geo(loop)


def test_empty_polygons_are_dropped():
    shrunk = json.loads(shapely.to_geojson(shapely.Point(0, 0).buffer(-1)))
    several = shapely.from_wkt("MULTIPOLYGON (EMPTY, ((0 0, 1 0, 1 1, 0 0)))")
    others = [shapely.from_wkt(f"{kind} EMPTY") for kind in ("POINT", "LINESTRING", "MULTIPOINT")]
    assert len(ef.World.from_geo([shrunk, several, *others])) == 1
    with pytest.raises(ValueError, match="holes, but no outline"):
        ef.World.from_geo({"type": "Polygon", "coordinates": [[], [(0, 0), (1, 0), (1, 1)]]})


def test_a_list_of_shapely_polygons_gives_the_world_that_their_geojson_does():
    discs = shapely.buffer(shapely.points([(0, 0), (50, 0), (99, 9)]), 9, quad_segs=2)
    ring = discs[0].buffer(9).difference(discs[0])
    for polygons in (discs, [*discs, ring], [shapely.Polygon(), ring], [shapely.force_3d(ring)]):
        ours = ef.World.from_geo(polygons, blocks=ef.Blocks.SIGHT)
        slow = ef.World.from_geo([p.__geo_interface__ for p in polygons], blocks=ef.Blocks.SIGHT)
        assert ours.__geo_interface__ == slow.__geo_interface__
    with pytest.raises(ValueError, match="vertices"):
        ef.World.from_geo([shapely.box(0, 0, 1, 1e12)])
